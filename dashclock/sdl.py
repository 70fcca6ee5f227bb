"""Reaches SDL, the C library under pygame, for the calls that pygame does not wrap."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pygame

__all__ = ["hushed", "library"]

_RETURN_POINTERS = (
    "SDL_GetCurrentAudioDriver",
    "SDL_GetWindowFromID",
    "SDL_GL_CreateContext",
    "SDL_GL_GetProcAddress",
    "SDL_LoadWAV_RW",
    "SDL_RWFromFile",
)


@cache
def library() -> ctypes.CDLL | None:
    """The SDL that pygame has loaded. Another copy would not know its window or its devices."""
    folder = Path(pygame.__file__).parent
    # On Linux, SDL's symbols can be found through any extension module that links to it.
    places = (folder / "SDL2.dll", *folder.glob(".dylibs/libSDL2-2*"), pygame.base.__file__)
    for place in places:
        try:
            sdl = ctypes.CDLL(str(place))
            for name in _RETURN_POINTERS:
                getattr(sdl, name).restype = ctypes.c_void_p
        except (OSError, AttributeError):
            continue
        return sdl
    return None


class AudioSpec(ctypes.Structure):
    """SDL_AudioSpec: the format of a device or of a file."""

    _fields_ = (
        ("freq", ctypes.c_int),
        ("format", ctypes.c_uint16),
        ("channels", ctypes.c_uint8),
        ("silence", ctypes.c_uint8),
        ("samples", ctypes.c_uint16),
        ("padding", ctypes.c_uint16),
        ("size", ctypes.c_uint32),
        ("callback", ctypes.c_void_p),
        ("userdata", ctypes.c_void_p),
    )


def audio_format(bits: int, *, signed: bool) -> int:
    """SDL's code for samples in this machine's byte order. 32 bits means floats, as in pygame."""
    is_float = bits == 32
    big_endian = bits > 8 and sys.byteorder == "big"
    return bits | is_float << 8 | big_endian << 12 | signed << 15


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
