"""The sound card, as a queue that can be rewritten until it is heard. It runs on the card's time.

A queue must be long to outlast a slow frame, and short for a jump to sound at once. This one is
long, and is replaced from the playhead on whenever something changes. pygame's mixer cannot do
that, and its callbacks wait for the interpreter; SDL drains this queue without it.
"""

import ctypes
import sys
from collections.abc import Callable

import numpy as np

from game.desktop import sdl
from game.desktop.mixer import RATE, Stereo

_SDL_INIT_AUDIO = 0x10
_SDL_FLOAT32 = 0x8120 if sys.byteorder == "little" else 0x9120
_DEVICE_FRAMES = 256  # 11 ms: the longest that a new sound waits for the card to take it
_FRAME_BYTES = 8
# Every block fades in over the one that it replaces, and out at its end in case none follows.
# So no change can click: not a pause, a turn, a volume, a restart or a stall.
_FADE_FRAMES = RATE * 5 // 1000
_FADE_IN = (np.sin(np.linspace(0, np.pi / 2, _FADE_FRAMES)) ** 2).astype(np.complex64)
_FADE_OUT = 1 - _FADE_IN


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
    def queued_frames(self) -> int:
        return int(self._sdl.SDL_GetQueuedAudioSize(self._device)) // _FRAME_BYTES

    def replace(self, mix: Callable[[int], Stereo]) -> None:
        """Swap what is queued for `mix(frames heard of the last block)`."""
        heard = len(self._block) - self.queued_frames
        block = mix(heard)  # before the lock, for which the card would have to wait
        block[-_FADE_FRAMES:] *= _FADE_OUT
        # SDL's lock is recursive. Held here, it keeps the card from finding the queue empty.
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
