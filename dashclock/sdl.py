"""Reaches SDL, the C library under pygame, for the calls that pygame does not wrap."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType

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
    if sdl := _find("SDL2", pygame.base, "SDL_WasInit"):
        for name in _RETURN_POINTERS:
            getattr(sdl, name).restype = ctypes.c_void_p
    return sdl


@cache
def mixer_library() -> ctypes.CDLL | None:
    """The SDL_mixer that pygame has loaded."""
    return _find("SDL2_mixer", pygame.mixer, "Mix_Paused")


def _find(name: str, user: ModuleType, function: str) -> ctypes.CDLL | None:
    """The C library that has this function, and that this module of pygame links to."""
    places: list[str | None] = []
    for folder in map(Path, pygame.__path__):
        places += map(str, [folder / f"{name}.dll", *folder.glob(f".dylibs/lib{name}-2*")])
    if sys.platform != "win32":
        # A library's functions are found through any module that links to it. In a static build
        # the module has no file, and None stands for the program itself.
        places.append(getattr(user, "__file__", None))
    for place in places:
        with suppress(OSError):
            if hasattr(found := ctypes.CDLL(place), function):
                return found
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


def open_pygames_mixer() -> bool:
    """Whether it is open now. This does nothing if the game has opened it."""
    try:
        with hushed():
            pygame.mixer.init()
    except pygame.error:
        return False
    return True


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
