"""Sound that follows the clock. It needs pygame and numpy.

    audio = Audio()
    audio.play_music("theme.ogg")
    audio.play(jump)                       # a pygame Sound or a path
    audio.play(click, real_time=True)      # for menus: it ignores the speed
    audio.update(clock.effective_scale)    # once a frame

Length and pitch follow the speed, after a short glide. At speed 0 there is silence, and every
sound later continues from where it stopped. A negative speed plays backwards, including effects
that had ended. pygame's own channels and music are left alone, and play beside this.
"""

import logging
import math
import os
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ..state import OutsideWorld
from .decode import SILENCE, read_file, read_sound
from .device import AudioDevice, DeviceSearch
from .mixer import Mixer, Samples, Stereo, Voice

__all__ = ["Audio"]

Source = pygame.mixer.Sound | str | os.PathLike[str]

_REFILL_SECONDS = 0.1  # refill when less than this is queued, to outlast a slow frame
_OPENING_UPDATE = 2  # a sound card can be slow to open: let the first frame show
_MAX_SPEED = 8.0  # the cost of mixing grows with the speed
_KNEE = 0.8  # the level above which peaks are compressed

_log = logging.getLogger(__name__)


class Audio(OutsideWorld):
    """Calls take effect at the next `update`. With no sound device, it warns once and waits."""

    def __init__(self, rate: int = 44_100, rewind_seconds: float = 12) -> None:
        """It mixes `rate` frames a second, and can play `rewind_seconds` of effects backwards."""
        self._rate = round(_within("rate", rate, 8_000, 192_000))
        self._world = Mixer(self._rate, _within("rewind_seconds", rewind_seconds, 0, math.inf))
        self._real = Mixer(self._rate)
        self._real.set_speed(1.0)
        self._speed = 0.0  # the last one given to `update`
        self._changes: list[Callable[[], None]] = []  # to make in the mixers, at the next update
        self._files: dict[Path, Samples] = {}
        self._sounds: WeakKeyDictionary[pygame.mixer.Sound, Samples] = WeakKeyDictionary()
        self._music: Voice | None = None
        self._retry_music: Callable[[], None] | None = None  # if decoding it needs a device
        self._updates = 0
        self._device: AudioDevice | None = None
        self._search: DeviceSearch | None = None  # while there is no device

    def load(self, sound: Source) -> None:
        """Decode an effect now, so that its first `play` need not."""
        self._samples(sound)

    def play(
        self,
        sound: Source,
        loops: int = 0,
        *,
        volume: float = 1.0,
        pan: float = 0.0,
        pitch: float = 1.0,
        real_time: bool = False,
    ) -> None:
        """Start an effect, and repeat it `loops` times (-1 for ever). `pan` is -1 at the left."""
        plays = _plays(loops)
        volume = _within("volume", volume, 0, 1)
        pan = _within("pan", pan, -1, 1)
        pitch = _within("pitch", pitch, 0.25, 4)
        samples = self._samples(sound)
        if len(samples):
            effect = Voice(samples, plays, volume * _own_volume(sound), pan, pitch)
            self._change(partial((self._real if real_time else self._world).add, effect))

    def stop(self, sound: Source) -> None:
        """Stop an effect, wherever it is playing."""
        samples = self._samples(sound)
        for mixer in self._world, self._real:
            self._change(partial(mixer.stop, samples))

    def clear(self) -> None:
        """For a restart: stop the world's effects, and forget them. The music goes on."""
        self._change(self._world.clear)

    def play_music(
        self, sound: Source, loops: int = -1, *, widen: bool = False, brighten: bool = False
    ) -> None:
        """Start music, in place of any that is playing. Only this music is kept in memory.

        `widen` spreads mono music between the speakers. `brighten` raises the treble in slow
        motion, to keep the music audible on a small speaker.
        """
        plays = _plays(loops)
        samples = self._decode(sound)
        self.stop_music()
        if len(samples):
            self._music = Voice(samples, plays, _own_volume(sound), widen=widen, brighten=brighten)
            self._change(partial(self._world.set_music, self._music))
        else:
            self._retry_music = partial(
                self.play_music, sound, loops, widen=widen, brighten=brighten
            )

    def stop_music(self) -> None:
        """Stop the music, and free its samples."""
        self._music = None
        self._retry_music = None
        self._change(partial(self._world.set_music, None))

    @property
    def music_playing(self) -> bool:
        """True from `play_music` until it is stopped or has all been heard, in a pause too."""
        if self._music:
            return not self._world.has_finished(self._music)
        return self._retry_music is not None

    def set_volumes(self, music: float = 1.0, effects: float = 1.0) -> None:
        """Each from 0 to 1. They apply to what is already playing too."""
        music = _within("music", music, 0, 1)
        effects = _within("effects", effects, 0, 1)

        def apply() -> None:
            self._world.music_gain = music
            self._world.effects_gain = effects
            self._real.effects_gain = effects

        self._change(apply)

    def update(self, speed: float) -> None:
        """Call once a frame with the world's speed. 0 pauses its sound; below 0 reverses it."""
        speed = min(max(_within("speed", speed, -math.inf, math.inf), -_MAX_SPEED), _MAX_SPEED)
        if speed != self._speed:
            self._speed = speed
            self._change(partial(self._world.set_speed, speed))
        self._updates += 1
        self._keep_a_device()
        device = self._device
        if device and (self._changes or device.queued_seconds < _REFILL_SECONDS):
            device.replace(self._mix)

    def close(self) -> None:
        """Give up the sound device. `pygame.quit()` does this too."""
        if self._device:
            self._device.close()
        if self._search:
            self._search.close()
        self._device = None
        self._search = None

    def _samples(self, sound: Source) -> Samples:
        """An effect's samples. They are decoded once."""
        if isinstance(sound, pygame.mixer.Sound):
            if sound not in self._sounds:
                self._sounds[sound] = self._decode(sound)
            return self._sounds[sound]
        path = _path(sound)
        if path not in self._files:
            self._files[path] = self._decode(path)
        return self._files[path]

    def _decode(self, sound: Source) -> Samples:
        if isinstance(sound, pygame.mixer.Sound):
            return read_sound(sound, self._rate)
        return read_file(_path(sound), self._rate)

    def _change(self, change: Callable[[], None]) -> None:
        """A change waits for `_mix`, which first moves the playheads to what has been heard."""
        self._changes.append(change)
        if not self._device:
            self._make_changes()

    def _make_changes(self) -> None:
        for change in self._changes:
            change()
        self._changes.clear()

    def _mix(self, heard_frames: int) -> Stereo:
        self._world.advance(heard_frames)
        self._real.advance(heard_frames)
        self._make_changes()
        block = self._world.block()
        block += self._real.block()
        _round_off_peaks(block)
        return block

    def _keep_a_device(self) -> None:
        """Open the device, and look for another whenever it goes."""
        if self._updates == _OPENING_UPDATE or (self._device and self._device.closed):
            self.close()
            try:
                self._device = AudioDevice(self._rate)
            except OSError as error:
                _log.warning("Playing without sound: %s", error)
                self._search = DeviceSearch(self._rate)
        elif self._device and self._device.lost:
            self.close()
            self._search = DeviceSearch(self._rate)
        elif self._search:
            self._world.keep_only_endless()  # The rest would be out of date when sound returns.
            self._real.keep_only_endless()
            if device := self._search.poll():
                self._device = device
                self._search = None
                self._files = {p: s for p, s in self._files.items() if s is not SILENCE}
                self._start_waiting_music()

    def _start_waiting_music(self) -> None:
        try:
            if self._retry_music:
                self._retry_music()
        except OSError as error:  # The call that asked for it is long over.
            _log.warning("Playing without music: %s", error)


def _within(name: str, value: float, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not -math.inf < value < math.inf:
        raise ValueError(f"{name} must be finite, not {value!r}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value!r}")
    return float(value)


def _plays(loops: int) -> float:
    """How many times a sound is heard, from pygame's count of repeats."""
    if isinstance(loops, bool) or not isinstance(loops, (int, Integral)):
        raise TypeError(f"loops must be a whole number, not {loops!r}")
    if loops < -1:
        raise ValueError(f"loops must be 0 or more, or -1 for ever, not {loops!r}")
    return math.inf if loops == -1 else int(loops) + 1


def _path(sound: object) -> Path:
    if not isinstance(sound, (str, os.PathLike)):
        raise TypeError(f"sound must be a pygame Sound or a path, not {sound!r}")
    return Path(sound).absolute()


def _own_volume(sound: Source) -> float:
    """What the game gave to `Sound.set_volume`."""
    return sound.get_volume() if isinstance(sound, pygame.mixer.Sound) else 1.0


def _round_off_peaks(block: Stereo) -> None:
    """Soft clipping: when many sounds overlap, compress the peaks so that they stay below 1."""
    samples = block.view(np.float32)
    if samples.max() > _KNEE or samples.min() < -_KNEE:
        within = samples.clip(-_KNEE, _KNEE)
        samples[:] = within + (1 - _KNEE) * np.tanh((samples - within) / (1 - _KNEE))
