"""The sound card, as a queue of samples whose unplayed part can be replaced.

A long queue survives a slow frame, but delays new sounds. So this one is long, and whenever
something changes, all that has not been played yet is mixed again. pygame's mixer cannot do that,
and its callbacks need Python's GIL. SDL plays this queue on its own thread, without the GIL.
"""

import ctypes
import sys
from collections.abc import Callable

import numpy as np

from game.desktop import sdl
from game.desktop.mixer import RATE, Stereo

_SDL_INIT_AUDIO = 0x10
_SDL_AUDIO_STOPPED = 0
_SDL_FLOAT32 = 0x8120 if sys.byteorder == "little" else 0x9120
_DEVICE_FRAMES = 256  # the card's buffer: a new sound is delayed by at most these 11 ms
_FRAME_BYTES = 8
# Each block crossfades with the one it replaces, and fades out at its end in case none follows.
# That prevents clicks at a pause, a rewind, a volume change, a restart or a stall.
_FADE_FRAMES = RATE * 5 // 1000
_FADE_IN = (np.sin(np.linspace(0, np.pi / 2, _FADE_FRAMES)) ** 2).astype(np.complex64)
_FADE_OUT = 1 - _FADE_IN
_FIRST_RETRY_POLLS = 30  # the system needs a moment to choose another default device


class _AudioSpec(ctypes.Structure):
    _fields_ = (
        ("freq", ctypes.c_int),
        ("format", ctypes.c_uint16),
        ("channels", ctypes.c_uint8),
        ("silence", ctypes.c_uint8),
        ("samples", ctypes.c_uint16),
        ("padding", ctypes.c_uint16),
        ("size", ctypes.c_uint32),
        ("callback", ctypes.c_void_p),
        ("userdata", ctypes.c_void_p),
    )


class AudioDevice:
    """The default device. Raises OSError if there is none."""

    def __init__(self) -> None:
        library = sdl.library()
        spec = _AudioSpec(freq=RATE, format=_SDL_FLOAT32, channels=2, samples=_DEVICE_FRAMES)
        with sdl.hushed():
            if library is None or library.SDL_InitSubSystem(_SDL_INIT_AUDIO) != 0:
                raise OSError("no sound device was found")
            self._device = library.SDL_OpenAudioDevice(None, 0, ctypes.byref(spec), None, 0)
        if not self._device:
            library.SDL_QuitSubSystem(_SDL_INIT_AUDIO)
            raise OSError("no sound device would open")
        self._sdl = library
        self._block: Stereo = np.zeros(0, np.complex64)
        library.SDL_PauseAudioDevice(self._device, 0)

    @property
    def lost(self) -> bool:
        """Whether it has been unplugged. SDL then goes on emptying the queue, in silence."""
        return bool(self._sdl.SDL_GetAudioDeviceStatus(self._device) == _SDL_AUDIO_STOPPED)

    @property
    def queued_frames(self) -> int:
        return int(self._sdl.SDL_GetQueuedAudioSize(self._device)) // _FRAME_BYTES

    def replace(self, mix: Callable[[int], Stereo]) -> None:
        """Replace the queue with `mix(n)`, where n frames of the last block have been played."""
        heard = len(self._block) - self.queued_frames
        block = mix(heard)  # outside the lock, so that playback never waits for mixing
        block[-_FADE_FRAMES:] *= _FADE_OUT
        # Locked so that SDL's thread never sees the queue empty. The calls below lock it again.
        self._sdl.SDL_LockAudioDevice(self._device)
        try:
            playhead = len(self._block) - self.queued_frames
            old, new = self._block[playhead:][:_FADE_FRAMES], block[playhead - heard :]
            new[:_FADE_FRAMES] *= _FADE_IN[: len(new)]
            both = min(len(old), len(new))
            new[:both] += old[:both] * _FADE_OUT[:both]
            self._block = block
            self._sdl.SDL_ClearQueuedAudio(self._device)
            self._sdl.SDL_QueueAudio(self._device, new.tobytes(), new.nbytes)
        finally:
            self._sdl.SDL_UnlockAudioDevice(self._device)

    def close(self) -> None:
        self._sdl.SDL_CloseAudioDevice(self._device)
        self._sdl.SDL_QuitSubSystem(_SDL_INIT_AUDIO)


class DeviceSearch:
    """Looks for a sound device while there is none. Poll it once a frame.

    A failed try can delay a frame, so the gap between tries doubles each time. It is short again
    whenever SDL's list of devices changes, which costs nothing to watch.
    """

    def __init__(self) -> None:
        self._sdl: ctypes.CDLL | None = None
        self._device_count = 0
        self._gap = self._polls_left = _FIRST_RETRY_POLLS
        self._start_watching()

    def poll(self) -> AudioDevice | None:
        """Once this has returned a device, the search is closed."""
        if (count := self._count_devices()) != self._device_count:
            self._device_count = count
            self._gap = self._polls_left = _FIRST_RETRY_POLLS
        self._polls_left -= 1
        if self._polls_left:
            return None
        self.close()  # so that SDL also connects afresh to a sound server that has restarted
        try:
            return AudioDevice()
        except OSError:
            self._gap = self._polls_left = 2 * self._gap
            self._start_watching()
            return None

    def close(self) -> None:
        if self._sdl:
            self._sdl.SDL_QuitSubSystem(_SDL_INIT_AUDIO)
        self._sdl = None

    def _start_watching(self) -> None:
        library = sdl.library()
        with sdl.hushed():
            started = library and library.SDL_InitSubSystem(_SDL_INIT_AUDIO) == 0
        self._sdl = library if started else None
        self._device_count = self._count_devices()

    def _count_devices(self) -> int:
        return int(self._sdl.SDL_GetNumAudioDevices(0)) if self._sdl else 0
