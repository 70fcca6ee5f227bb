"""An optimisation for Mesa's software GL."""

import ctypes
import sys
from contextlib import suppress

import moderngl

_TEXTURE_2D = 0x0DE1
_RGBA = 0x1908
_BGRA = 0x80E1
_UNSIGNED_BYTE = 0x1401


def use_bgra(texture: moderngl.Texture) -> None:
    """Have llvmpipe keep a blank RGBA8 texture as BGRA. Shaders and readers see no difference.

    Between two such pictures it copies with memcpy and scales with a loop of its own, which is
    about three times quicker than running a shader. moderngl has no way to ask for this layout.
    """
    if sys.platform == "linux" and "llvmpipe" in texture.ctx.info["GL_RENDERER"]:
        with suppress(OSError):
            specify = ctypes.CDLL("libGL.so.1").glTexImage2D
            texture.use(texture.ctx.default_texture_unit)
            zeros = bytes(4 * texture.width * texture.height)
            specify(_TEXTURE_2D, 0, _RGBA, *texture.size, 0, _BGRA, _UNSIGNED_BYTE, zeros)
