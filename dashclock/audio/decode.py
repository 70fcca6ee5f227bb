"""Turns a file or a pygame Sound into 16-bit samples, mono or stereo, at the rate that we mix."""

import ctypes
import os
from pathlib import Path

import numpy as np
import pygame

from .. import sdl
from .mixer import Samples

SILENCE: Samples = np.zeros((0, 1), np.int16)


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


def read_file(path: Path, rate: int) -> Samples:
    """Raises OSError for a bad file. Gives SILENCE if pygame's decoders need a sound device."""
    path.open("rb").close()  # Python says best why a file will not open.
    if (library := sdl.library()) is None:
        return SILENCE
    # pygame decodes only while its mixer has a device open, and into that device's format.
    # SDL reads a WAV file without either.
    spec = sdl.AudioSpec()
    data = ctypes.c_void_p()
    size = ctypes.c_uint32()
    file = ctypes.c_void_p(library.SDL_RWFromFile(os.fsencode(path), b"rb"))
    try:
        if library.SDL_LoadWAV_RW(file, 1, *map(ctypes.byref, (spec, data, size))):
            samples = _convert(ctypes.string_at(data, size.value), spec, rate)
        elif _open_mixer():
            samples = read_sound(pygame.mixer.Sound(path), rate)
        else:
            return SILENCE
    except (pygame.error, ValueError) as error:
        raise OSError(f"cannot play {path}: {error}") from error
    finally:
        library.SDL_FreeWAV(data)
    if not len(samples):
        raise OSError(f"cannot play {path}: it holds no sound")
    return samples


def read_sound(sound: pygame.mixer.Sound, rate: int) -> Samples:
    """The samples of a Sound, which pygame holds in its own mixer's format."""
    if (mixer := pygame.mixer.get_init()) is None:
        raise ValueError("sound cannot be played, because pygame's mixer has been shut")
    mixer_rate, bits, channels = mixer  # negative bits are signed
    sample_format = sdl.audio_format(abs(bits), signed=bits < 0)
    return _convert(sound.get_raw(), sdl.AudioSpec(mixer_rate, sample_format, channels), rate)


def _open_mixer() -> bool:
    try:
        with sdl.hushed():
            pygame.mixer.init()  # It does nothing if the game has opened it.
    except pygame.error:
        return False
    return True


def _convert(data: bytes, spec: sdl.AudioSpec, rate: int) -> Samples:
    if (library := sdl.library()) is None or not data:
        return SILENCE
    job = _Conversion()
    channels = min(spec.channels, 2)
    source = spec.format, spec.channels, spec.freq
    target = sdl.audio_format(16, signed=True), channels, rate
    if library.SDL_BuildAudioCVT(ctypes.byref(job), *source, *target) < 0:
        raise ValueError(pygame.get_error())
    if job.needed:
        room = len(data) * job.len_mult  # SDL converts in place
        if room >= 2**31:
            raise ValueError("the sound is too long to convert")
        buffer = np.empty(room, np.uint8)
        job.buf = buffer.ctypes.data
        job.len = len(data)
        ctypes.memmove(job.buf, data, len(data))
        if library.SDL_ConvertAudio(ctypes.byref(job)) < 0:
            raise ValueError(pygame.get_error())
        data = buffer[: job.len_cvt].tobytes()
    frames = len(data) // (2 * channels)
    return np.frombuffer(data, np.int16, frames * channels).reshape(frames, channels)
