"""`pygame.display`, and the other ways to show a picture. Showing one ends a frame."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import pygame
from pygame.display import flip, set_caption, set_mode, update

from ..recording import NO_SURFACE, checksum
from ..tape import Tape
from . import replace

_USUAL_MASKS = 0xFF0000, 0xFF00, 0xFF, 0  # a window's on Linux and Windows, and with no window
_QUESTIONS = (
    "get_active get_current_refresh_rate get_desktop_refresh_rates get_desktop_sizes"
    " get_num_displays get_window_position get_window_size is_fullscreen is_vsync list_modes"
)
_INFO = (
    "current_w current_h bitsize bytesize masks shifts losses pixel_format hw wm video_mem"
    " blit_hw blit_hw_CC blit_hw_A blit_sw blit_sw_CC blit_sw_A"
)


@dataclass
class Picture:
    surface: pygame.Surface | None  # None where it cannot be read, as with OpenGL
    show: Callable[[], object]  # as the game asked, which may be only some parts
    show_whole: Callable[[], object]
    set_title: Callable[[str], object]
    get_title: Callable[[], str]


class Screen:
    def __init__(self, tape: Tape, headless: bool, shown: Callable[[Picture], None]) -> None:
        self._tape = tape
        self._headless = headless
        self._shown = shown
        self._size = (0, 0)  # of the display's surface, as the game last had it
        self._flags = 0

    def install(self) -> None:
        display, ask = pygame.display, self._tape.ask
        real_info, real_toggle = display.Info, display.toggle_fullscreen

        def info() -> dict[str, Any]:
            facts = real_info()
            return {name: getattr(facts, name, None) for name in _INFO.split()}

        def asking(name: str, real: Callable[..., Any]) -> Callable[..., Any]:
            return lambda *arguments, **options: _listed_again(
                name, ask(name, partial(real, *arguments, **options))
            )

        names = [name for name in _QUESTIONS.split() if hasattr(display, name)]
        replace(display, **{name: asking(name, getattr(display, name)) for name in names})
        replace(
            display,
            set_mode=self._set_mode,
            flip=lambda: self._show_display(flip),
            update=lambda *parts: self._show_display(partial(update, *parts)),
            toggle_fullscreen=lambda: ask("toggle_fullscreen", real_toggle, lambda: 1),
            Info=lambda: SimpleNamespace(**ask("display info", info)),
        )
        for name, module in ("key", pygame.key), ("mouse", pygame.mouse):
            replace(
                module, get_focused=partial(ask, f"{name} focus", module.get_focused, lambda: True)
            )
        self._install_windows()

    def checksum(self, picture: Picture) -> int:
        """A window with other masks, as on macOS, differs from a headless one in unseen bytes."""
        surface = picture.surface
        if surface is None:
            return NO_SURFACE
        if self._tape.ask("usual pixels", lambda: surface.get_masks() == _USUAL_MASKS):
            return checksum(surface.get_buffer())
        return checksum(pygame.image.tobytes(surface, "RGB"))

    def follow_size(self) -> None:
        """pygame resizes the surface when the player resizes the window. So must a replay."""
        if size := self._tape.news("resize", self._new_size):
            self._size = tuple(size)
        if self._tape.replaying and self._new_size():  # Nor may a replay's own window resize it.
            set_mode(self._size, self._flags)

    def _new_size(self) -> tuple[int, int] | None:
        surface = pygame.display.get_surface()
        return surface.get_size() if surface and surface.get_size() != self._size else None

    def _set_mode(
        self, size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = -1, vsync: int = 0
    ) -> pygame.Surface:
        options = {"vsync": vsync} | ({"display": display} if display >= 0 else {})
        if self._headless:
            flags &= ~(pygame.FULLSCREEN | pygame.SCALED)
            options = {}
        self._flags = flags
        if self._tape.replaying:  # A full screen is as large as the recorded one was.
            size = self._tape.news("resize", self._new_size) or size
        surface = set_mode(size, flags, depth, **options)
        if not self._tape.replaying:
            self._size = (int(size[0]), int(size[1]))
            self.follow_size()
        self._size = surface.get_size()
        return surface

    def _show_display(self, show: Callable[[], None]) -> None:
        surface = pygame.display.get_surface()
        if surface is None:
            show()  # which raises pygame's own error
            return
        readable = None if self._flags & pygame.OPENGL else surface
        self._shown(Picture(readable, show, flip, set_caption, _caption))

    def _install_windows(self) -> None:
        """pygame-ce's `Window` and the experimental `Renderer` show pictures by themselves."""
        shown = self._shown
        video: Any = importlib.import_module("pygame._sdl2.video")

        def picture(window: Any, surface: pygame.Surface | None, show: Any) -> Picture:
            set_title = partial(setattr, window, "title")
            return Picture(surface, show, show, set_title, lambda: window.title)

        class Renderer(video.Renderer):  # type: ignore[misc]
            def __init__(self, window: Any, *arguments: Any, **options: Any) -> None:
                super().__init__(window, *arguments, **options)
                self._window = window

            def present(self) -> None:
                shown(picture(self._window, None, super().present))

        class Window(video.Window):  # type: ignore[misc]
            _has_surface = False

            def get_surface(self) -> Any:
                self._has_surface = True
                return super().get_surface()

            def flip(self) -> None:
                shown(
                    picture(self, self.get_surface() if self._has_surface else None, super().flip)
                )

        replace(video, Renderer=Renderer)
        if hasattr(video.Window, "flip"):
            replace(video, Window=Window)
            replace(importlib.import_module("pygame.window"), Window=Window)


def _caption() -> str:
    return (*pygame.display.get_caption(), "")[0]


def _listed_again(name: str, answer: Any) -> Any:
    """The questions that end in an s return lists, which a recording gives back as tuples."""
    return list(answer) if name.endswith("s") and isinstance(answer, tuple) else answer
