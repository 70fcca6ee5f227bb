"""Turns a file or a pygame Sound into 16-bit samples, mono or stereo, at the rate that we mix."""

import ctypes
import os
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from numpy.typing import NDArray

from .. import sdl
from ..state import OutsideWorld
from .convert import convert
from .mixer import Samples

Source = pygame.mixer.Sound | str | os.PathLike[str]

SILENCE: Samples = np.zeros((0, 1), np.int16)


class Decoder(OutsideWorld):
    """Keeps the samples of effects, so that each is decoded once."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._files: dict[Path, Samples] = {}
        self._sounds: WeakKeyDictionary[pygame.mixer.Sound, Samples] = WeakKeyDictionary()

    def effect(self, sound: Source) -> Samples:
        """The same array every time."""
        if isinstance(sound, pygame.mixer.Sound):
            if sound not in self._sounds:
                self._sounds[sound] = self.decode(sound)
            return self._sounds[sound]
        path = _path(sound)
        if path not in self._files:
            self._files[path] = self.decode(path)
        return self._files[path]

    def decode(self, sound: Source) -> Samples:
        """Samples that are not kept here."""
        if isinstance(sound, pygame.mixer.Sound):
            return _read_sound(sound, self._rate)
        return _read_file(_path(sound), self._rate)

    def forget_silent_files(self) -> None:
        """Those could not be decoded for lack of a sound device."""
        self._files = {path: kept for path, kept in self._files.items() if kept is not SILENCE}


def _path(sound: object) -> Path:
    if not isinstance(sound, (str, os.PathLike)):
        raise TypeError(f"sound must be a pygame Sound or a path, not {sound!r}")
    return Path(sound).absolute()


def _read_file(path: Path, rate: int) -> Samples:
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
            samples = _to_samples(ctypes.string_at(data, size.value), spec, rate)
        elif sdl.open_pygames_mixer():
            samples = _read_sound(pygame.mixer.Sound(path), rate)
        else:
            return SILENCE
    except (pygame.error, ValueError) as error:
        raise OSError(f"cannot play {path}: {error}") from error
    finally:
        library.SDL_FreeWAV(data)
    if not len(samples):
        raise OSError(f"cannot play {path}: it holds no sound")
    return samples


def _read_sound(sound: pygame.mixer.Sound, rate: int) -> Samples:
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
    return _to_samples(frames.tobytes(), spec, rate)


def _without_padding(frames: NDArray[np.generic]) -> NDArray[np.generic]:
    """On a surround device, pygame pads a sound with silent channels. SDL would average them in."""
    for channels in 2, 6:  # stereo, and 5.1 within 7.1
        rest = frames[:, channels:]
        if (rest == rest[:1]).all():  # Silence is not 0 in an unsigned format.
            return frames[:, :channels]
    return frames


def _to_samples(data: bytes, spec: sdl.AudioSpec, rate: int) -> Samples:
    if sdl.library() is None or not data:
        return SILENCE
    channels = min(spec.channels, 2)
    data = convert(data, spec, sdl.AudioSpec(rate, sdl.audio_format(16, signed=True), channels))
    frames = len(data) // (2 * channels)
    return np.frombuffer(data, np.int16, frames * channels).reshape(frames, channels)
