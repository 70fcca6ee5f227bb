"""Mixes looping music and sound effects at any speed, forwards or backwards.

It keeps each effect's start position and mixes on demand, so rewinding needs no recording.
Positions are in audio frames. A stereo frame is one complex number, left plus i times right, so
that panning is a multiplication and numpy works on flat arrays.
"""

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

RATE = 24_000
BLOCK_FRAMES = RATE * 150 // 1000
Mono = NDArray[np.float32]
Stereo = NDArray[np.complex64]
_Sample = TypeVar("_Sample", np.float32, np.complex64)

_KEPT_FRAMES = 12 * RATE  # a little more than the world can rewind
_GLIDE_FRAMES = RATE * 0.04  # time constant of the pitch slide after a change of speed
_FRAMES = np.arange(BLOCK_FRAMES + 1, dtype=np.float32)
# After n frames of a glide: the fraction of it that is left, and the extra distance it has played.
_GLIDE_LEFT = np.exp(-_FRAMES / np.float32(_GLIDE_FRAMES))
_GLIDE_TRAVEL = np.float32(_GLIDE_FRAMES) * (1 - _GLIDE_LEFT)
# Mono music is widened by a short echo, added on the left and subtracted on the right.
_WIDENING_FRAMES, _WIDENING = RATE * 17 // 1000, 0.35
# Slow motion lowers most of the music below what a small speaker can play. To make up for it, the
# treble is raised and the bass cut, by a filter that applies in full at this speed and below.
_TREBLE_SPEED, _TREBLE_GAIN, _BASS_GAIN = 0.3, 3.6, 0.1
_LOW_PASS = np.hanning(23) / np.hanning(23).sum()  # its gain is a half at 1,100 Hz


class _Effect(NamedTuple):
    start: int
    end: int
    name: str
    samples: Mono
    gains: complex


class Mixer:
    def __init__(self) -> None:
        self.music_gain = self.effects_gain = 1.0
        self._music: NDArray[np.int16] | None = None
        self._music_start = 0
        self._effects: list[_Effect] = []
        self._playhead = 0.0
        self._speed = 0.0
        self._glide = 0.0  # the audible speed minus `_speed`; it decays to 0

    def set_music(self, samples: NDArray[np.int16]) -> None:
        """Start a loop at the playhead. It has one row per frame, of one or two channels."""
        self._music, self._music_start = samples, math.floor(self._playhead)

    def set_speed(self, speed: float) -> None:
        # Stopping, starting and reversing do not glide, so that sound stays in sync with the world.
        gliding = speed > 0 and self._speed > 0
        self._glide = self._glide + self._speed - speed if gliding else 0.0
        self._speed = speed

    def add(self, name: str, samples: Mono, pan: float = 0.0, pitch: float = 1.0) -> None:
        """Start an effect at the playhead, unless the same one already starts there."""
        start = math.floor(self._playhead)
        if any(old.start == start and old.name == name for old in self._effects):
            return
        if pitch != 1:
            places = np.arange(int((len(samples) - 2) / pitch), dtype=np.float32)
            samples = _interpolate(samples, places * np.float32(pitch))
        gains = complex(min(1.0, 1.0 - pan), min(1.0, 1.0 + pan))
        self._effects.append(_Effect(start, start + len(samples), name, samples, gains))

    def clear(self) -> None:
        self._effects = []

    def advance(self, frames: int) -> None:
        """Move the playhead on, once this many frames of the last block have been played."""
        self._playhead += self._speed * frames + self._glide * float(_GLIDE_TRAVEL[frames])
        self._glide *= float(_GLIDE_LEFT[frames])
        if abs(self._glide) < 1e-3:
            self._glide = 0.0
        # Drop effects that were rewound past their start, and those too old to rewind to.
        oldest = self._playhead - _KEPT_FRAMES
        self._effects = [e for e in self._effects if e.start <= self._playhead and e.end > oldest]

    def block(self) -> Stereo:
        """Mix the next block of output, without moving the playhead."""
        if self._speed == 0:
            return np.zeros(BLOCK_FRAMES, np.complex64)
        if self._speed == 1 and not self._glide:
            return self._mix(math.floor(self._playhead), BLOCK_FRAMES)
        travel = (self._speed * _FRAMES + self._glide * _GLIDE_TRAVEL)[:BLOCK_FRAMES]
        reach = float(travel[-1])
        first = math.floor(self._playhead + min(reach, 0.0)) - 1
        stretch = self._mix(first, math.ceil(abs(reach)) + 4)
        return _interpolate(stretch, travel + np.float32(self._playhead - first))

    def _mix(self, first: int, frames: int) -> Stereo:
        mix = self._mix_music(first, frames)
        last = first + frames
        for start, end, _, samples, gains in self._effects:
            if start < last and end > first:
                low, high = max(start, first), min(end, last)
                scale = np.complex64(gains * self.effects_gain)
                mix[low - first : high - first] += samples[low - start : high - start] * scale
        return mix

    def _mix_music(self, first: int, frames: int) -> Stereo:
        if self._music is None:
            return np.zeros(frames, np.complex64)
        first -= self._music_start
        gain = self.music_gain / 32768
        speed = max(abs(self._speed), self._speed + self._glide)
        slowness = min((1 - speed) / (1 - _TREBLE_SPEED), 1)
        if slowness <= 0:
            return _looped(self._music, first, frames) * np.float32(gain)
        treble, bass = _TREBLE_GAIN**slowness, _BASS_GAIN**slowness
        kernel, margin = (bass - treble) * _LOW_PASS, len(_LOW_PASS) // 2
        kernel[margin] += treble
        music = _looped(self._music, first - margin, frames + 2 * margin)
        return np.convolve(music, (gain * kernel).astype(np.complex64), "valid")


def _looped(music: NDArray[np.int16], first: int, frames: int) -> Stereo:
    def read(start: int) -> Mono:
        start %= len(music)
        rows = music[start : start + frames]
        if len(rows) < frames:
            rows = music.take(np.arange(start, start + frames), axis=0, mode="wrap")
        return rows.ravel().astype(np.float32)

    if music.shape[1] == 2:
        return read(first).view(np.complex64)
    echo = read(first - _WIDENING_FRAMES) * np.complex64(_WIDENING * (1 - 1j))
    return read(first) * np.complex64(1 + 1j) + echo


def _interpolate(samples: NDArray[_Sample], places: Mono) -> NDArray[_Sample]:
    """Read at fractional indices by linear interpolation. `np.interp` is several times slower."""
    whole = np.floor(places)
    index = whole.astype(np.intp)
    before = samples.take(index)
    result: NDArray[_Sample] = samples[1:].take(index)
    result -= before
    result *= places - whole
    result += before
    return result
