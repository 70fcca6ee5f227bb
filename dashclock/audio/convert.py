"""Changes the rate, sample format and channels of raw sound, by SDL's own converter."""

import ctypes

import numpy as np
import pygame

from .. import sdl


class _Conversion(ctypes.Structure):
    """SDL_AudioCVT."""

    _fields_ = (
        ("needed", ctypes.c_int),
        ("formats", ctypes.c_uint16 * 2),
        ("rate_incr", ctypes.c_double),
        ("buf", ctypes.c_void_p),
        ("len", ctypes.c_int),
        ("len_cvt", ctypes.c_int),
        ("len_mult", ctypes.c_int),
        ("rest", ctypes.c_byte * 128),  # only SDL reads these
    )


def convert(data: bytes, source: sdl.AudioSpec, target: sdl.AudioSpec) -> bytes:
    """Raises ValueError if SDL cannot do it."""
    library = sdl.library()
    assert library
    job = _Conversion()
    before = source.format, source.channels, source.freq
    after = target.format, target.channels, target.freq
    if library.SDL_BuildAudioCVT(ctypes.byref(job), *before, *after) < 0:
        raise ValueError(pygame.get_error())
    if not job.needed:
        return data
    room = len(data) * job.len_mult  # SDL converts in place
    if room >= 2**31:
        raise ValueError("the sound is too long to convert")
    buffer = np.empty(room, np.uint8)
    job.buf = buffer.ctypes.data
    job.len = len(data)
    ctypes.memmove(job.buf, data, len(data))
    if library.SDL_ConvertAudio(ctypes.byref(job)) < 0:
        raise ValueError(pygame.get_error())
    return buffer[: job.len_cvt].tobytes()
