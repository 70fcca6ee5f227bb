"""No driver here can reset its GPU, so this stands in for `glGetGraphicsResetStatusARB`."""

import ctypes

from game.desktop import sdl

GL_INNOCENT_CONTEXT_RESET = 0x8254


class GpuResets:
    """Make it before the window, which then finds this function where it looks for the driver's."""

    def __init__(self, patch=setattr):
        self._statuses = []
        self._function = ctypes.CFUNCTYPE(ctypes.c_uint)(self._status)
        self._find = sdl.library().SDL_GL_GetProcAddress
        patch(sdl.library(), "SDL_GL_GetProcAddress", self._address)

    def reset(self):
        """As a driver does, it reports the reset only for a moment."""
        self._statuses.append(GL_INNOCENT_CONTEXT_RESET)

    def _status(self):
        return self._statuses.pop() if self._statuses else 0

    def _address(self, name):
        real = self._find(name)
        if real and name == b"glGetGraphicsResetStatusARB":
            return ctypes.cast(self._function, ctypes.c_void_p).value
        return real
