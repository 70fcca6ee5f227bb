"""Keeps a sound device open, and fed from two mixers: one on world time and one on real time."""

import logging
from collections.abc import Callable
from functools import partial

import numpy as np

from ..state import OutsideWorld
from .device import AudioDevice, DeviceSearch
from .mixer import Mixer, Stereo

_REFILL_SECONDS = 0.1  # refill when less than this is queued, to outlast a slow frame
_OPENING_UPDATE = 2  # a sound card can be slow to open: let the first frame show
_MAX_SPEED = 8.0  # the cost of mixing grows with the speed
_KNEE = 0.8  # the level above which peaks are compressed

_log = logging.getLogger(__name__)


class Output(OutsideWorld):
    """`on_device_found` is called whenever a device turns up, after a time without one."""

    def __init__(
        self, rate: int, rewind_seconds: float, on_device_found: Callable[[], None]
    ) -> None:
        self.world = Mixer(rate, rewind_seconds)
        self.real = Mixer(rate)
        self.real.set_speed(1.0)
        self._rate = rate
        self._on_device_found = on_device_found
        self._speed = 0.0  # the last one given to `update`
        self._changes: list[Callable[[], None]] = []  # to make in the mixers, at the next update
        self._updates = 0
        self._device: AudioDevice | None = None
        self._search: DeviceSearch | None = None  # while there is no device

    def change(self, change: Callable[[], None]) -> None:
        """A change to a mixer waits for `_mix`, which first moves on to what has been heard."""
        self._changes.append(change)
        if not self._device:
            self._make_changes()

    def set_gains(self, music: float, effects: float) -> None:
        self.world.music_gain = music
        self.world.effects_gain = effects
        self.real.effects_gain = effects

    def update(self, speed: float) -> None:
        """Call once a frame with the world's speed."""
        speed = min(max(speed, -_MAX_SPEED), _MAX_SPEED)
        if speed != self._speed:
            self._speed = speed
            self.change(partial(self.world.set_speed, speed))
        self._updates += 1
        self._keep_a_device()
        device = self._device
        if device and (self._changes or device.queued_seconds < _REFILL_SECONDS):
            device.replace(self._mix)

    def close(self) -> None:
        """Give up the sound device."""
        if self._device:
            self._device.close()
        if self._search:
            self._search.close()
        self._device = None
        self._search = None

    def _make_changes(self) -> None:
        for change in self._changes:
            change()
        self._changes.clear()

    def _mix(self, heard_frames: int) -> Stereo:
        self.world.advance(heard_frames)
        self.real.advance(heard_frames)
        self._make_changes()
        if self._speed > 0 and self.world.follows_steps:
            self.world.end_rewind()
        block = self.world.block()
        block += self.real.block()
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
            self.world.keep_only_endless()  # The rest would be out of date when sound returns.
            self.real.keep_only_endless()
            if device := self._search.poll():
                self._device = device
                self._search = None
                self._on_device_found()


def _round_off_peaks(block: Stereo) -> None:
    """Soft clipping: when many sounds overlap, compress the peaks so that they stay below 1."""
    samples = block.view(np.float32)
    if samples.max() > _KNEE or samples.min() < -_KNEE:
        within = samples.clip(-_KNEE, _KNEE)
        samples[:] = within + (1 - _KNEE) * np.tanh((samples - within) / (1 - _KNEE))
