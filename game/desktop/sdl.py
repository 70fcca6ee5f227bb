"""The few SDL calls that pygame does not wrap, each with a fallback."""

import ctypes
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pygame


@cache
def library() -> ctypes.CDLL | None:
    """The SDL library that pygame has loaded. Another copy would not know about our window."""
    folder = Path(pygame.__file__).parent
    # On Linux, SDL's symbols can be found through any extension module that links to it.
    places = (folder / "SDL2.dll", *folder.glob(".dylibs/libSDL2-2*"), pygame.base.__file__)
    for place in places:
        try:
            sdl = ctypes.CDLL(str(place))
            sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
        except (OSError, AttributeError):
            continue
        return sdl
    logging.getLogger(__name__).warning("SDL is out of reach, so vsync and HiDPI are not set up")
    return None


def drawable_size(window: pygame.Window) -> tuple[int, int]:
    """The window's size in pixels. pygame gives it in points, which are larger under HiDPI."""
    if (sdl := library()) is None:
        return window.size
    width, height = ctypes.c_int(), ctypes.c_int()
    handle = ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))
    sdl.SDL_GL_GetDrawableSize(handle, ctypes.byref(width), ctypes.byref(height))
    return width.value, height.value


def display_index(window: pygame.Window) -> int:
    """The monitor that shows most of the window."""
    if (sdl := library()) is None:
        return 0
    handle = ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))
    return max(0, int(sdl.SDL_GetWindowDisplayIndex(handle)))


def set_swap_interval(frames: int) -> None:
    if sdl := library():
        sdl.SDL_GL_SetSwapInterval(frames)


def layout_key(scancode: int) -> int:
    """The key code that the user's layout puts at that position, or 0."""
    sdl = library()
    return int(sdl.SDL_GetKeyFromScancode(scancode)) if sdl else 0


@contextmanager
def hushed() -> Iterator[None]:
    """Silence standard error, where ALSA and Wayland print errors if they find no device."""
    if sys.platform != "linux":
        yield
        return
    with Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(2), "wb") as original:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)
