"""Sound as a function of time: a tape that plays at any speed, either way. It has no clock.

Nothing is recorded. The tape is a loop of music and a list of what began when, and a stretch of
it is mixed when it is read. Positions are in frames. A stereo frame is one complex number, left
plus i times right, so that panning is a product and numpy works on flat arrays.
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
_GLIDE_FRAMES = RATE * 0.04  # slow motion sinks in like a record under a finger
_FRAMES = np.arange(BLOCK_FRAMES + 1, dtype=np.float32)
# After n frames of a glide: the share of the change still to come, and the distance that it added.
_GLIDE_LEFT = np.exp(-_FRAMES / np.float32(_GLIDE_FRAMES))
_GLIDE_TRAVEL = np.float32(_GLIDE_FRAMES) * (1 - _GLIDE_LEFT)


class _Cue(NamedTuple):
    start: int
    end: int
    name: str
    samples: Mono
    gains: complex


class Mixer:
    def __init__(self) -> None:
        self.music: NDArray[np.int16] | None = None  # a row for each frame; it loops
        self.music_gain = self.effects_gain = 1.0
        self._cues: list[_Cue] = []
        self._head = 0.0
        self._speed = 0.0
        self._glide = 0.0  # how far the speed that is heard still lies above `_speed`

    def set_speed(self, speed: float) -> None:
        # Stopping, starting and turning are instant, so that the tape keeps in step with the world.
        gliding = speed > 0 and self._speed > 0
        self._glide = self._glide + self._speed - speed if gliding else 0.0
        self._speed = speed

    def add(self, name: str, samples: Mono, pan: float = 0.0, pitch: float = 1.0) -> None:
        """Begin a sound at the head. The same sound twice at one instant would only be louder."""
        start = math.floor(self._head)
        if any(cue.start == start and cue.name == name for cue in self._cues):
            return
        if pitch != 1:
            places = np.arange(int((len(samples) - 2) / pitch), dtype=np.float32)
            samples = _between(samples, places * np.float32(pitch))
        gains = complex(min(1.0, 1.0 - pan), min(1.0, 1.0 + pan))
        self._cues.append(_Cue(start, start + len(samples), name, samples, gains))

    def clear(self) -> None:
        self._cues = []

    def advance(self, frames: int) -> None:
        """Move the head past that much of the last block: it has been heard."""
        self._head += self._speed * frames + self._glide * float(_GLIDE_TRAVEL[frames])
        self._glide *= float(_GLIDE_LEFT[frames])
        if abs(self._glide) < 1e-3:
            self._glide = 0.0
        # What began after the head has been rewound over, and so has not happened.
        oldest = self._head - _KEPT_FRAMES
        self._cues = [cue for cue in self._cues if cue.start <= self._head and cue.end > oldest]

    def block(self) -> Stereo:
        """What will be heard next if nothing changes. The head stays where it is."""
        if self._speed == 0:
            return np.zeros(BLOCK_FRAMES, np.complex64)
        if self._speed == 1 and not self._glide:
            return self._mix(math.floor(self._head), BLOCK_FRAMES)
        travel = (self._speed * _FRAMES + self._glide * _GLIDE_TRAVEL)[:BLOCK_FRAMES]
        reach = float(travel[-1])
        first = math.floor(self._head + min(reach, 0.0)) - 1
        stretch = self._mix(first, math.ceil(abs(reach)) + 4)
        return _between(stretch, travel + np.float32(self._head - first))

    def _mix(self, first: int, frames: int) -> Stereo:
        if self.music is None:
            mix = np.zeros(frames, np.complex64)
        else:
            at = first % len(self.music)
            rows = self.music[at : at + frames]
            if len(rows) < frames:
                rows = self.music.take(np.arange(at, at + frames), axis=0, mode="wrap")
            mix = (rows.ravel() * np.float32(self.music_gain / 32768)).view(np.complex64)
        last = first + frames
        for start, end, _, samples, gains in self._cues:
            if start < last and end > first:
                low, high = max(start, first), min(end, last)
                scale = np.complex64(gains * self.effects_gain)
                mix[low - first : high - first] += samples[low - start : high - start] * scale
        return mix


def _between(samples: NDArray[_Sample], places: Mono) -> NDArray[_Sample]:
    """Read at fractional places, along straight lines. `np.interp` takes several times as long."""
    whole = np.floor(places)
    index = whole.astype(np.intp)
    before = samples.take(index)
    result: NDArray[_Sample] = samples[1:].take(index)
    result -= before
    result *= places - whole
    result += before
    return result
