"""The one difference between pygame-ce and plain pygame: how an OpenGL window is opened.

Only pygame-ce has `pygame.Window`, which can ask for HiDPI. Plain pygame has `display.set_mode`,
and a wrapper for that window with the same methods, except for `flip`.
"""

from collections.abc import Callable

import pygame


def open_window(
    title: str, size: tuple[int, int], position: tuple[int, int], high_dpi: bool
) -> tuple["pygame.Window", Callable[[], None]]:
    """A resizable window, still hidden, whose GL context is current; and its flip function."""
    if hasattr(pygame, "Window"):
        window = pygame.Window(
            title, size, position, opengl=True, resizable=True, hidden=True, allow_high_dpi=high_dpi
        )
        return window, window.flip

    from pygame._sdl2.video import Window

    pygame.display.set_caption(title)
    flags = pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE | pygame.HIDDEN
    pygame.display.set_mode(size, flags)
    window = Window.from_display_module()
    window.position = position
    return window, pygame.display.flip
