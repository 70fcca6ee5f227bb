"""Mixes music and sound effects at any speed, forwards or backwards.

It keeps each sound's start position and mixes on demand, so rewinding needs no recording.
Positions are in audio frames. A stereo frame is one complex number, left plus i times right, so
that numpy works on flat arrays.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.int16]  # one row for each frame, of one or two channels
Stereo = NDArray[np.complex64]

BLOCK_SECONDS = 0.15  # how much is mixed at once
_FULL_SCALE = 32768
_GLIDE_SECONDS = 0.04  # time constant of the pitch slide after a change of speed
# Mono music is widened by a short echo, added on the left and subtracted on the right.
_WIDENING_SECONDS = 0.017
_WIDENING_GAIN = 0.35
# Slow motion lowers most of the music below what a small speaker can play. To brighten it, the
# treble is raised and the bass cut, by a filter that applies in full at this speed and below.
_BRIGHTEST_SPEED = 0.3
_TREBLE_GAIN = 3.6
_BASS_GAIN = 0.1
_TREBLE_HZ = 1_100


@dataclass(slots=True, eq=False)
class Voice:
    """One playing of a sound."""

    samples: Samples
    plays: float  # how many times it is heard; math.inf for ever
    volume: float = 1.0
    pan: float = 0.0  # from -1, left, to 1
    pitch: float = 1.0  # a factor on the playhead's speed
    widen: bool = False  # music only: see `_WIDENING_SECONDS`
    brighten: bool = False  # music only: see `_BRIGHTEST_SPEED`
    start: int = 0  # the position of the playhead at which it begins
    end: float = math.inf  # and at which it ends
    stopped: bool = False  # whether `end` was brought forward
    # Effects only: see `Mixer.undo_after`.
    started_by: int = 0  # the number of the call that started it
    stopped_by: int = 0  # and of the call that stopped it
    undone: bool = False  # whether the call that started it has been undone

    def place(self, start: int) -> None:
        """Play in full, from `start`."""
        self.start = start
        self.end = start + self.plays * len(self.samples) / self.pitch
        self.stopped = False


class Mixer:
    """One playhead, with the sounds that lie along it."""

    def __init__(self, rate: int, rewind_seconds: float = 0) -> None:
        self.music_gain = 1.0
        self.effects_gain = 1.0
        # If true, `undo_after` says which loops and stops a rewind undoes, and not the playhead.
        self.follows_steps = False
        self.block_frames = round(rate * BLOCK_SECONDS)
        self._kept_frames = rate * rewind_seconds  # how long an effect is kept after its end
        self._music: Voice | None = None
        self._effects: list[Voice] = []
        self._playhead = 0.0  # the position at which the next block begins
        self._speed = 0.0
        self._glide = 0.0  # the audible speed minus `_speed`; it decays to 0

        self._frames = np.arange(self.block_frames + 1, dtype=np.float32)
        # After n frames of a glide: the share of it that is left, and the extra distance played.
        glide_frames = np.float32(rate * _GLIDE_SECONDS)
        self._glide_left = np.exp(-self._frames / glide_frames)
        self._glide_travel = glide_frames * (1 - self._glide_left)
        self._widening_frames = round(rate * _WIDENING_SECONDS)
        window = np.hanning(2 * round(rate / _TREBLE_HZ / 2) + 1)
        self._low_pass = window / window.sum()  # its gain is a half at _TREBLE_HZ

    def place(self, voice: Voice) -> None:
        """Make it begin at the playhead."""
        voice.place(math.floor(self._playhead))

    def set_music(self, music: Voice | None) -> None:
        """Replace the music. It stays where it was placed, so earlier music is still in time."""
        self._music = music

    def has_finished(self, music: Voice) -> bool:
        """Whether this is the present music, and the playhead has passed its end."""
        return music is self._music and self._playhead >= music.end

    def set_speed(self, speed: float) -> None:
        """1 is normal, 0 is silent, and below 0 plays backwards."""
        # Stopping, starting and reversing do not glide, so that sound stays in sync with the world.
        gliding = speed > 0 and self._speed > 0
        self._glide = self._glide + self._speed - speed if gliding else 0.0
        self._speed = speed

    def add(self, effect: Voice) -> None:
        """Start an effect at the playhead."""
        self.place(effect)
        # `Rewind`'s check undoes each step and runs it again. Only the second run is heard.
        self._effects = [
            old
            for old in self._effects
            if not (old.undone and old.start == effect.start and old.samples is effect.samples)
        ]
        self._effects.append(effect)

    def stop(self, samples: Samples, call: int = 0) -> None:
        """End every playing of this effect at the playhead."""
        for effect in self._effects:
            if effect.samples is samples and effect.end > self._playhead:
                effect.end = math.floor(self._playhead)
                effect.stopped = True
                effect.stopped_by = call

    def undo_after(self, call: int) -> None:
        """Undo the calls with a higher number. What they started is still heard backwards."""
        for effect in self._effects:
            if effect.started_by > call:
                effect.undone = True
            if effect.stopped and effect.stopped_by > call:
                effect.place(effect.start)

    def end_rewind(self) -> None:
        """Call before playing forwards. The playhead may not have gone back as far as the steps
        did, or may have gone further."""
        self._effects = [effect for effect in self._effects if not effect.undone]
        for effect in self._effects:
            if effect.stopped:
                effect.end = min(effect.end, math.floor(self._playhead))
            elif effect.start > self._playhead:
                self.place(effect)

    def clear(self) -> None:
        """Forget every effect, so that not even a rewind plays it."""
        self._effects = []

    def keep_only_endless(self) -> None:
        """Forget every effect that does not loop for ever."""
        self._effects = [e for e in self._effects if e.end == math.inf and not e.undone]

    def advance(self, frames: int) -> None:
        """Move the playhead on, once this many frames of the last block have been played."""
        self._playhead += self._speed * frames + self._glide * float(self._glide_travel[frames])
        self._glide *= float(self._glide_left[frames])
        if abs(self._glide) < 1e-3:
            self._glide = 0.0
        self._effects = list(filter(self._is_kept, self._effects))
        if not self.follows_steps:
            for effect in self._effects:
                if effect.stopped and effect.end > self._playhead:  # A rewind undoes a stop too.
                    effect.place(effect.start)

    def block(self) -> Stereo:
        """Mix the next block of output, without moving the playhead."""
        if self._speed == 0 or not (self._music or self._effects):
            return np.zeros(self.block_frames, np.complex64)
        if self._speed == 1 and not self._glide:
            return self._mix(math.floor(self._playhead), self.block_frames)
        travel = (self._speed * self._frames + self._glide * self._glide_travel)[:-1]
        reach = float(travel[-1])
        first = math.floor(self._playhead + min(reach, 0.0)) - 1
        stretch = self._mix(first, math.ceil(abs(reach)) + 4)
        return _interpolate(stretch, travel + np.float32(self._playhead - first))

    def _is_kept(self, effect: Voice) -> bool:
        """Not if it is too old to rewind to, or was rewound past its start."""
        if effect.end <= self._playhead - self._kept_frames:
            return False
        return effect.start <= self._playhead or (self.follows_steps and effect.plays == math.inf)

    def _mix(self, first: int, frames: int) -> Stereo:
        """What lies along this stretch, at normal speed."""
        mix = np.zeros(frames, np.complex64)
        last = first + frames
        if music := self._music:
            # Endless music has no beginning either: a rewind goes round the loop.
            low = first if music.plays == math.inf else max(music.start, first)
            high = int(min(music.end, last))
            if low < high:
                mix[low - first : high - first] = self._read_music(music, low, high - low)
        for effect in self._effects:
            if effect.end <= first:  # Most have ended, and are kept only for a rewind.
                continue
            low = max(effect.start, first)
            high = int(min(effect.end, last))
            if low < high:
                mix[low - first : high - first] += self._read_effect(effect, low, high - low)
        return mix

    def _read_effect(self, effect: Voice, first: int, frames: int) -> Stereo:
        first -= effect.start
        if effect.pitch == 1:
            sound = _looped(effect.samples, first, frames)
        else:
            whole, part = divmod(first * effect.pitch, 1)
            places = np.arange(frames, dtype=np.float32) * effect.pitch + part
            sound = _interpolate(_looped(effect.samples, int(whole), int(places[-1]) + 2), places)
        gain = effect.volume * self.effects_gain / _FULL_SCALE
        sound.real *= gain * min(1, 1 - effect.pan)
        sound.imag *= gain * min(1, 1 + effect.pan)
        return sound

    def _read_music(self, music: Voice, first: int, frames: int) -> Stereo:
        gain = music.volume * self.music_gain / _FULL_SCALE
        speed = max(abs(self._speed), self._speed + self._glide)
        slowness = min((1 - speed) / (1 - _BRIGHTEST_SPEED), 1)
        if slowness <= 0 or not music.brighten:
            return self._widened(music, first, frames) * np.float32(gain)
        treble = _TREBLE_GAIN**slowness
        bass = _BASS_GAIN**slowness
        margin = len(self._low_pass) // 2
        kernel = (bass - treble) * self._low_pass
        kernel[margin] += treble
        sound = self._widened(music, first - margin, frames + 2 * margin)
        return np.convolve(sound, (gain * kernel).astype(np.complex64), "valid")

    def _widened(self, music: Voice, first: int, frames: int) -> Stereo:
        first -= music.start
        sound = _looped(music.samples, first, frames)
        if music.widen and music.samples.shape[1] == 1:
            echo = _looped(music.samples, first - self._widening_frames, frames)
            sound += echo.conj() * np.float32(_WIDENING_GAIN)
        return sound


def _looped(samples: Samples, first: int, frames: int) -> Stereo:
    """A stretch of the samples, which repeat without end in both directions."""
    first %= len(samples)
    rows = samples[first : first + frames]
    if len(rows) < frames:
        rows = samples.take(np.arange(first, first + frames) % len(samples), axis=0)
    values = rows.ravel().astype(np.float32)
    return values.view(np.complex64) if samples.shape[1] == 2 else values * np.complex64(1 + 1j)


def _interpolate(sound: Stereo, places: NDArray[np.floating]) -> Stereo:
    """Read at fractional indices by linear interpolation. `np.interp` is several times slower."""
    whole = np.floor(places)
    index = whole.astype(np.intp)
    before = sound.take(index)
    result: Stereo = sound[1:].take(index)
    result -= before
    result *= places - whole
    result += before
    return result
