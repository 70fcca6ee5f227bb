"""Turns a file or a pygame Sound into 16-bit samples, mono or stereo, at the rate that we mix."""

import ctypes
import os
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray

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
        elif sdl.open_pygames_mixer():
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
    kind = np.dtype("float32" if abs(bits) == 32 else f"int{abs(bits)}")
    # A Sound that was made from raw bytes may end partway through a frame.
    raw = sound.get_raw()
    count = len(raw) // (kind.itemsize * channels) * channels
    frames = _without_padding(np.frombuffer(raw, kind, count).reshape(-1, channels))
    spec = sdl.AudioSpec(mixer_rate, sample_format, frames.shape[1])
    return _convert(frames.tobytes(), spec, rate)


def _without_padding(frames: NDArray[np.generic]) -> NDArray[np.generic]:
    """On a surround device, pygame pads a sound with silent channels. SDL would average them in."""
    for channels in 2, 6:  # stereo, and 5.1 within 7.1
        rest = frames[:, channels:]
        if (rest == rest[:1]).all():  # Silence is not 0 in an unsigned format.
            return frames[:, :channels]
    return frames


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
