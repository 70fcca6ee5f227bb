"""The sound card, as a queue of samples whose unplayed part can be replaced.

A long queue survives a slow frame, but delays new sounds. So this one is long, and whenever
something changes, all that has not been played yet is mixed again. pygame's mixer cannot do that,
and its callbacks need Python's GIL. So this is a stream of its own, beside pygame's, which SDL
plays on its own thread.
"""

import ctypes
import math
from collections.abc import Callable

import numpy as np
import pygame

from .. import sdl
from .convert import convert
from .mixer import Stereo

_SDL_INIT_AUDIO = 0x10
_SDL_AUDIO_STOPPED = 0
_FRAME_BYTES = 8  # two floats
# SDL takes about this much from the queue at a time. A new sound waits for that, and for the
# buffers that the system already holds: on macOS SDL keeps four of them, so about 45 ms in all.
_BUFFER_SECONDS = 0.011
# Each block crossfades with the one it replaces, and fades out at its end in case none follows.
# That prevents clicks at a pause, a rewind, a volume change, a restart or a stall.
_FADE_SECONDS = 0.005
_FIRST_RETRY_POLLS = 30  # the system needs a moment to choose another default device

_open_devices: set["AudioDevice"] = set()


class AudioDevice:
    """The default device. Raises OSError if there is none."""

    def __init__(self, rate: int) -> None:
        if (library := _start_driver()) is None:
            raise OSError("no sound device was found")
        self._mix_rate = rate
        self._queue_rate = _queue_rate(library, rate)
        spec = _stereo_floats(self._queue_rate)
        spec.samples = 2 ** round(math.log2(self._queue_rate * _BUFFER_SECONDS))
        with sdl.hushed():
            self._id = library.SDL_OpenAudioDevice(None, 0, ctypes.byref(spec), None, 0)
        if not self._id:
            reason = pygame.get_error()
            _stop_driver_if_idle()
            raise OSError(f"no sound device would open ({reason})")
        self._sdl = library
        self._beside_pygame = bool(pygame.mixer.get_init())  # whether pygame's mixer was open
        self._block: Stereo = np.zeros(0, np.complex64)  # the last one queued
        quarter_turn = np.linspace(0, np.pi / 2, round(self._queue_rate * _FADE_SECONDS))
        self._fade_in = (np.sin(quarter_turn) ** 2).astype(np.complex64)
        self._fade_out = 1 - self._fade_in
        _open_devices.add(self)
        pygame.register_quit(self.close)
        library.SDL_PauseAudioDevice(self._id, 0)

    @property
    def closed(self) -> bool:
        """SDL closes every device when pygame opens or shuts its mixer. It may reuse our id."""
        return self not in _open_devices or bool(pygame.mixer.get_init()) != self._beside_pygame

    @property
    def lost(self) -> bool:
        """Whether it has been unplugged. SDL then goes on emptying the queue, in silence."""
        return bool(self._sdl.SDL_GetAudioDeviceStatus(self._id) == _SDL_AUDIO_STOPPED)

    @property
    def queued_seconds(self) -> float:
        """How much of the last block has not been played yet."""
        return self._queued_frames() / self._queue_rate

    def replace(self, mix: Callable[[int], Stereo]) -> None:
        """Replace the queue with `mix(n)`, where n frames of the last block have been played."""
        fade_frames = len(self._fade_in)
        heard = len(self._block) - self._queued_frames()
        # Outside the lock, so that playback never waits for mixing.
        block = self._resampled(mix(round(heard * self._mix_rate / self._queue_rate)))
        block[-fade_frames:] *= self._fade_out
        # Locked so that SDL's thread never sees the queue empty. The calls below lock it again.
        self._sdl.SDL_LockAudioDevice(self._id)
        try:
            playhead = len(self._block) - self._queued_frames()
            old = self._block[playhead:][:fade_frames]
            new = block[playhead - heard :]
            new[:fade_frames] *= self._fade_in[: len(new)]
            both = min(len(old), len(new))
            new[:both] += old[:both] * self._fade_out[:both]
            self._block = block
            self._sdl.SDL_ClearQueuedAudio(self._id)
            self._sdl.SDL_QueueAudio(self._id, new.tobytes(), new.nbytes)
        finally:
            self._sdl.SDL_UnlockAudioDevice(self._id)

    def close(self) -> None:
        """Give up the device. Closing it again does nothing."""
        if not self.closed:
            self._sdl.SDL_CloseAudioDevice(self._id)
        _open_devices.discard(self)
        _stop_driver_if_idle()

    def _queued_frames(self) -> int:
        return int(self._sdl.SDL_GetQueuedAudioSize(self._id)) // _FRAME_BYTES

    def _resampled(self, block: Stereo) -> Stereo:
        if self._queue_rate == self._mix_rate:
            return block
        specs = _stereo_floats(self._mix_rate), _stereo_floats(self._queue_rate)
        frames = len(block) * self._queue_rate // self._mix_rate
        return np.frombuffer(convert(block.tobytes(), *specs), np.complex64)[:frames].copy()


class DeviceSearch:
    """Looks for a sound device while there is none. Poll it once a frame.

    A failed try can delay a frame, so the gap between tries doubles each time. It is short again
    whenever SDL's list of devices changes, which costs nothing to watch.
    """

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._gap = _FIRST_RETRY_POLLS  # polls from one try to the next
        self._polls_left = self._gap
        self._sdl: ctypes.CDLL | None = None
        self._device_count = 0
        self._start_watching()

    def poll(self) -> AudioDevice | None:
        """Once this has returned a device, the search is over."""
        if (count := self._count_devices()) != self._device_count:
            self._device_count = count
            self._gap = _FIRST_RETRY_POLLS
            self._polls_left = self._gap
        self._polls_left -= 1
        if self._polls_left:
            return None
        self.close()  # so that SDL also connects afresh to a sound server that has restarted
        try:
            return AudioDevice(self._rate)
        except OSError:
            self._gap *= 2
            self._polls_left = self._gap
            self._start_watching()
            return None

    def close(self) -> None:
        """Stop watching SDL's list of devices."""
        _stop_driver_if_idle()

    def _start_watching(self) -> None:
        self._sdl = _start_driver()
        self._device_count = self._count_devices()

    def _count_devices(self) -> int:
        return int(self._sdl.SDL_GetNumAudioDevices(0)) if self._sdl else 0


def _stereo_floats(rate: int) -> sdl.AudioSpec:
    return sdl.AudioSpec(rate, sdl.audio_format(32, signed=True), channels=2)


def _is_sdl2_compat() -> bool:
    """Whether SDL 2 is the layer of that name over SDL 3. Its patch numbers begin at 50."""
    return pygame.get_sdl_version()[2] >= 50


def _queue_rate(library: ctypes.CDLL, mix_rate: int) -> int:
    """sdl2-compat's resampler clicks whenever the queue is replaced, so it must not be needed."""
    device = sdl.AudioSpec()
    if _is_sdl2_compat():
        library.SDL_GetDefaultAudioInfo(None, ctypes.byref(device), 0)
    return int(device.freq) or mix_rate


def _start_driver() -> ctypes.CDLL | None:
    """SDL with its audio driver running, or None.

    SDL's audio subsystem must not count as started unless pygame has started it. pygame would take
    that to mean that its own mixer is open, and a later `pygame.mixer.init()` would do nothing.
    """
    library = sdl.library()
    if library is None or library.SDL_GetCurrentAudioDriver():
        return library
    if _is_sdl2_compat():  # It cannot start the driver without the subsystem.
        return library if sdl.open_pygames_mixer() else None
    with sdl.hushed():
        return library if library.SDL_AudioInit(None) == 0 else None


def _stop_driver_if_idle() -> None:
    library = sdl.library()
    if library and not _open_devices and not library.SDL_WasInit(_SDL_INIT_AUDIO):
        library.SDL_AudioQuit()
