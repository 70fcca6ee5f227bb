"""The window and its OpenGL context. The loop decides when to poll and flip."""

import logging
import os
from contextlib import nullcontext

import pygame

from game.actions import Input
from game.desktop import sdl
from game.desktop.controls import Controls
from game.errors import BadInput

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
}
_VANISHED = (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN)
_APPEARED = (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN)


def _start_video() -> None:
    # Without DPI scaling, Windows stretches a low-resolution picture on a HiDPI screen. With it,
    # we need SDL's library to read the size in pixels, or we would draw into a corner.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1" if sdl.library() else "0")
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
    """A resizable window whose OpenGL 3.3 core context is current from the start."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        try:
            _start_video()
            for attribute, value in _GL_ATTRIBUTES.items():
                pygame.display.gl_set_attribute(attribute, value)
            dense = sdl.library() is not None
            self._window = pygame.Window(
                title, size, opengl=True, resizable=True, allow_high_dpi=dense
            )
        except pygame.error as error:
            pygame.display.quit()
            raise BadInput(
                f"Cannot open a {size[0]}x{size[1]} window with OpenGL 3.3 ({error}). "
                "Check the graphics driver, or run with --headless."
            ) from error
        self._window.set_icon(_icon())
        pygame.key.stop_text_input()  # or an input method would swallow keys
        self._shown = True
        self.controls = Controls(lambda: self._window.size)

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
        rates = pygame.display.get_desktop_refresh_rates()
        index = sdl.display_index(self._window)
        return rates[index] if index < len(rates) and rates[index] > 0 else None

    def set_fullscreen(self, on: bool) -> None:
        """A refusal is only logged: the option is saved, so an error would stop every start."""
        try:
            if on:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
        except pygame.error as error:
            logging.getLogger(__name__).warning("Cannot switch fullscreen: %s", error)

    def set_vsync(self, on: bool) -> None:
        """Ask for vsync. Some drivers accept but never wait, so the loop keeps its own limiter."""
        sdl.set_swap_interval(int(on))

    def poll(self) -> list[Input]:
        """All that the user has done since the last poll, in order."""
        events = pygame.event.get()
        for event in events:
            if event.type in _VANISHED or event.type in _APPEARED:
                self._shown = event.type in _APPEARED
        return self.controls.translate(events)

    def flip(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self.controls.close()
        self._window.destroy()
        pygame.display.quit()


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
