"""The window and its OpenGL context. The loop decides when to poll and flip."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import nullcontext

import pygame

from game.actions import Input
from game.desktop import sdl
from game.desktop.controls import Controls
from game.desktop.placement import Placement, place
from game.desktop.pointers import is_mouse
from game.desktop.pygames import open_window
from game.errors import BadInput

_TITLE = "Block Dash"
_GL_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    # macOS offers core contexts only with this flag.
    pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
    pygame.GL_RED_SIZE: 8,
    pygame.GL_GREEN_SIZE: 8,
    pygame.GL_BLUE_SIZE: 8,
    pygame.GL_DEPTH_SIZE: 0,
    sdl.GL_CONTEXT_RESET_NOTIFICATION: 1,  # SDL leaves this out if the driver lacks it
}
_VANISHED = (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)
_APPEARED = (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN)
_MOVED = (pygame.WINDOWMOVED, pygame.WINDOWSIZECHANGED, *_APPEARED)
_POINTER_IDLE_NS = 2 * 10**9

_log = logging.getLogger(__name__)


def _start_video() -> None:
    # Without DPI scaling, Windows stretches a low-resolution picture on a HiDPI screen. With it,
    # we need SDL's library to read the size in pixels, or we would draw into a corner.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1" if sdl.library() else "0")
    # On Wayland, SDL would wait for a refresh and only then hand the picture over, for the next.
    os.environ.setdefault("SDL_VIDEO_DOUBLE_BUFFER", "1")
    pygame.display.init()  # pygame.init() would also wait for the sound card


def has_display() -> bool:
    """Whether a window could be seen. With no display, SDL silently uses an invisible driver."""
    try:
        # If DISPLAY is set, Xlib's error messages are useful, so they are not silenced.
        with nullcontext() if os.environ.get("DISPLAY") else sdl.hushed():
            _start_video()
    except pygame.error:
        return False
    if pygame.display.get_driver() not in ("offscreen", "dummy", "evdev"):
        return True
    return os.environ.get("SDL_VIDEODRIVER") == "offscreen"


class Window:
    """A resizable window whose OpenGL 3.3 core context is current from the start.

    It opens at `position` if that is on a screen, and else centred. With `fit`, a `size` that is
    too large for the screen is scaled down. `now` gives real nanoseconds.
    """

    def __init__(
        self,
        size: tuple[int, int],
        *,
        fit: bool = False,
        position: tuple[int, int] | None = None,
        maximised: bool = False,
        now: Callable[[], int] = time.perf_counter_ns,
    ) -> None:
        try:
            _start_video()
            for attribute, value in _GL_ATTRIBUTES.items():
                pygame.display.gl_set_attribute(attribute, value)
            rect = place(size, position, sdl.usable_areas(), fit)
            high_dpi = sdl.library() is not None
            if not high_dpi:
                _log.warning("SDL is out of reach, so vsync and HiDPI are not set up")
            self._window, self._flip = open_window(_TITLE, rect.size, rect.topleft, high_dpi)
        except pygame.error as error:
            pygame.display.quit()
            raise BadInput(
                f"Cannot open a {size[0]}x{size[1]} window with OpenGL 3.3 ({error}). "
                "Check the graphics driver, or run with --headless."
            ) from error
        self._window.set_icon(_icon())
        self._window.show()
        # On X11 a new window is placed by the corner of its frame, and would creep down each run.
        self._window.position = rect.topleft
        if maximised:
            self._window.maximize()
        pygame.key.stop_text_input()  # or an input method would swallow keys
        self.controls = Controls(lambda: self._window.size, now)
        self.placement = Placement(rect.size, rect.topleft, maximised)
        """Where the window is, as of the last poll. Fullscreen and minimising leave it alone."""
        self.graphics_reset = False
        """True from the poll that learns of a reset of the GPU, until `replace_context`."""
        self._reset_status = sdl.reset_status_function()
        self._context: int | None = None  # pygame owns the first context, and we own later ones
        self._vsync = False  # as last asked for; a new context must be asked again
        self._shown = True  # neither minimised nor hidden
        self._now = now
        self._pointer_used_ns = now()  # when the mouse last moved or was held

    @property
    def size(self) -> tuple[int, int]:
        """The drawable's size in pixels. Either number may be 0."""
        return sdl.drawable_size(self._window)

    @property
    def visible(self) -> bool:
        """False while the window is minimised, hidden or empty, as of the last poll."""
        return self._shown and all(self.size)

    @property
    def refresh_rate(self) -> int | None:
        """The refresh rate of the window's monitor in Hz, or None if it is unknown."""
        rate = sdl.refresh_rate(self._window)
        return rate if rate > 1 else None  # Windows says 0 or 1 for "the hardware's default"

    def set_fullscreen(self, on: bool) -> None:
        """A refusal is only logged: the option is saved, so an error would stop every start."""
        try:
            if on:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
                if self.placement.maximised:  # On X11, SDL forgets this while in fullscreen.
                    self._window.maximize()
        except pygame.error as error:
            _log.warning("Cannot switch fullscreen: %s", error)
        self._keep_context()

    def set_vsync(self, on: bool) -> None:
        """Ask for vsync. Some drivers accept but never wait, so the loop keeps its own limiter."""
        self._vsync = on
        sdl.set_swap_interval(int(on))

    def replace_context(self) -> None:
        """Make a new GL context current. Release GL objects before, and make them again after."""
        try:
            new = sdl.create_context(self._window)
        except pygame.error as error:
            raise BadInput(f"Cannot make a new OpenGL context ({error}).") from error
        sdl.delete_context(self._context)
        self._context = new
        self.graphics_reset = False
        self._reset_status = sdl.reset_status_function()
        self.set_vsync(self._vsync)

    def poll(self) -> list[Input]:
        """All that the user has done since the last poll, in order."""
        events = pygame.event.get()
        self._keep_context()
        for event in events:
            if event.type in _VANISHED or event.type in _APPEARED:
                self._shown = event.type in _APPEARED
        if any(event.type in _MOVED for event in events):
            self._note_placement()
        if self._reset_status():  # SDL's own reset events come only from Direct3D and Android.
            self.graphics_reset = True
        inputs = self.controls.translate(events)
        self._hide_idle_pointer(inputs)
        return inputs

    def flip(self) -> None:
        self._flip()

    def close(self) -> None:
        self.controls.close()
        sdl.delete_context(self._context)
        self._context = None
        self._window.destroy()
        pygame.display.quit()

    def _keep_context(self) -> None:
        """On every resize, pygame makes its first context current, even if we have replaced it."""
        sdl.make_current(self._window, self._context)

    def _is_fullscreen(self) -> bool:
        """SDL's flag is not set if the desktop's own shortcut made the window fill its screen."""
        flags = sdl.window_flags(self._window)
        fills_screen = self._window.size == sdl.screen_size(self._window)
        maximised = flags & sdl.WINDOW_MAXIMISED
        return bool(flags & sdl.WINDOW_FULLSCREEN or (fills_screen and not maximised))

    def _note_placement(self) -> None:
        flags = sdl.window_flags(self._window)
        if flags & sdl.WINDOW_MINIMISED or self._is_fullscreen():
            return
        if flags & sdl.WINDOW_MAXIMISED:
            self.placement = self.placement._replace(maximised=True)
        elif all(self._window.size):
            self.placement = Placement(self._window.size, self._window.position)

    def _hide_idle_pointer(self, inputs: list[Input]) -> None:
        """In fullscreen the pointer cannot be moved off the picture, so it hides when idle."""
        now_ns = self._now()
        if any(map(is_mouse, inputs)):
            self._pointer_used_ns = now_ns
        idle = now_ns - self._pointer_used_ns >= _POINTER_IDLE_NS
        visible = not (idle and self._is_fullscreen())
        if visible != pygame.mouse.get_visible():
            pygame.mouse.set_visible(visible)


def _icon() -> pygame.Surface:
    """The player, dashing: drawn large and scaled down for smooth edges."""
    icon = pygame.Surface((256, 256), pygame.SRCALPHA)
    pygame.draw.rect(icon, (9, 18, 44), icon.get_rect(), border_radius=56)
    for left, top in ((40, 84), (20, 120), (48, 156)):
        pygame.draw.rect(icon, (255, 170, 70), (left, top, 84 - left, 16), border_radius=8)
    pygame.draw.rect(icon, (26, 209, 235), (96, 64, 128, 128), border_radius=28)
    for left in (156, 190):
        pygame.draw.rect(icon, (9, 18, 44), (left, 100, 16, 36), border_radius=8)
    return pygame.transform.smoothscale(icon, (64, 64))
