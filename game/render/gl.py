"""The small pieces that every pass needs: a context, programs from files, and render targets."""

import ctypes
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import moderngl

from game.errors import BadInput
from game.resources import SHADERS

Context = moderngl.Context
Size = tuple[int, int]
Shader = TypeVar("Shader", moderngl.Program, moderngl.ComputeShader)

_UNIFORM = re.compile(r"^[^/\n]*\buniform\b[\w ]* (\w+)[;[]", re.MULTILINE)
_INCLUDE = re.compile(r'#include "(.+)"')
# Drivers write a place as 0:12(3), 0(12) or 0:12, where 0 is the number that `#line` gave.
_PLACE = re.compile(r"^(?:ERROR: )?(\d+)(?::(\d+)(?:\(\d+\))?|\((\d+)\))", re.MULTILINE)

# macOS is left out: a flush makes its tiled GPUs store the picture and load it again.
_LIBRARIES = {"win32": "opengl32", "linux": "libGL.so.1"}


class ShaderError(BadInput):
    """A shader that this driver refuses. The message names the file and the line."""


def headless_context() -> Context:
    """An OpenGL 3.3 context with no window: EGL on Linux, the system's own elsewhere."""
    options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(require=330, standalone=True, **options)
    except Exception as error:  # glcontext raises plain Exception
        raise BadInput(_no_gl(error)) from error


def window_context() -> Context:
    """The context that the window has just made current."""
    try:
        moderngl.init_context()
        ctx = moderngl.get_context()
    except Exception as error:
        raise BadInput(_no_gl(error)) from error
    if ctx.version_code < 330:
        raise BadInput(_no_gl(f"it offers {ctx.info['GL_VERSION']}"))
    return ctx


def _no_gl(cause: object) -> str:
    advice = "On Debian or Ubuntu: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"
    if sys.platform != "linux":
        advice = "A newer graphics driver may have it."
    return f"OpenGL 3.3 is not available on this machine ({cause}). {advice}"


def flush() -> None:
    """Start the GPU on what has been drawn so far, so that it works while Python prepares more."""
    if library := _library():
        library.glFlush()  # moderngl has only `finish`, which waits.


@cache
def _library() -> ctypes.CDLL | None:
    with suppress(KeyError, OSError):
        return ctypes.CDLL(_LIBRARIES[sys.platform])
    return None


def program(ctx: Context, vertex: str, fragment: str, *defines: str) -> moderngl.Program:
    """Compile two files of shaders/. They may `#include "file"`, and have no `#version` line."""
    return _compile(ctx.program, (vertex, fragment), defines)


def compute_program(ctx: Context, name: str, *defines: str) -> moderngl.ComputeShader:
    return _compile(ctx.compute_shader, (name,), defines)


def _compile(
    make: Callable[..., Shader], names: tuple[str, ...], defines: tuple[str, ...]
) -> Shader:
    files: list[str] = []
    head = "#version 330 core\n" + "".join(f"#define {name}\n" for name in defines)
    sources = [head + _expand(name, files) for name in names]
    try:
        shader = make(*sources)
    except moderngl.Error as error:

        def name_place(found: re.Match[str]) -> str:
            number, line = divmod(int(found[2] or found[3]), _LINES_PER_FILE)
            return f"shaders/{files[number]}:{line}"

        log = _PLACE.sub(name_place, str(error)).strip()
        raise ShaderError(f"{' with '.join(names)} does not compile: {log}") from error
    # For `set_uniforms`. A driver drops the uniforms that go unused, and those stay None.
    members = dict.fromkeys(_UNIFORM.findall("\n".join(sources)))
    shader.extra = members | {name: shader[name] for name in shader}, {}, names
    return shader


# Mesa forgets the file number of a `#line` in some messages, so the line number carries it.
_LINES_PER_FILE = 1000


def _expand(name: str, files: list[str]) -> str:
    first = len(files) * _LINES_PER_FILE + 1
    files.append(name)
    lines = [f"#line {first}"]
    # GLSL 3.30 allows only ASCII, even in a comment. Any other character becomes a question mark.
    text = (SHADERS / name).read_text("utf-8-sig", "replace").encode("ascii", "replace").decode()
    for number, line in enumerate(text.splitlines(), first):
        if found := _INCLUDE.match(line):
            line = f"{_expand(found[1], files)}\n#line {number + 1}"
        lines.append(line)
    return "\n".join(lines)


class Pass:
    """A fragment shader run over the whole viewport. It gets `in vec2 uv`, from the bottom left."""

    def __init__(self, ctx: Context, fragment: str, *defines: str) -> None:
        self.program = program(ctx, "screen.vert", fragment, *defines)
        self._corners = ctx.vertex_array(self.program, [], mode=moderngl.TRIANGLE_STRIP)
        self._corners.vertices = 4 if "QUAD" in defines else 3

    def draw(self, **uniforms: object) -> None:
        set_uniforms(self.program, uniforms)
        self._corners.render()

    def release(self) -> None:
        self._corners.release()
        self.program.release()


def set_uniforms(shader: Shader, uniforms: dict[str, object]) -> None:
    """Set uniforms by name, binding textures in turn. A name that the source lacks is an error.

    A value that is already there is not sent again, so values must not be changed in place.
    """
    members, sent, files = shader.extra
    unit = 8  # Units 0 to 7 are left to the program around a FrostFilter.
    for name, value in uniforms.items():
        if name not in members:
            raise KeyError(f"there is no uniform named {name!r} in {' or '.join(files)}")
        if members[name] is None:
            continue
        if isinstance(value, moderngl.Texture):
            value.use(unit)
            value = unit
            unit += 1
        if sent.get(name) != value:
            sent[name] = value
            if isinstance(value, bytes):
                members[name].write(value)
            else:
                members[name].value = value


class Target:
    """A texture to draw into. It clamps at its edges and filters bilinearly.

    It starts as zeros. OpenGL allows a new texture to hold anything, and a NaN would survive all
    blending, even under an opaque colour.
    """

    def __init__(self, ctx: Context, size: Size, dtype: str, components: int = 4) -> None:
        self.size = size
        self.bytes = size[0] * size[1] * components * int(dtype[-1])
        self.texture = ctx.texture(size, components, bytes(self.bytes), dtype=dtype)
        self.texture.repeat_x = False
        self.texture.repeat_y = False
        self.framebuffer = ctx.framebuffer(self.texture)

    def release(self) -> None:
        """moderngl rebinds the last framebuffer used even once it is deleted: a GL error."""
        ctx = self.texture.ctx
        if ctx.fbo is self.framebuffer:
            (ctx.screen or ctx.detect_framebuffer(0)).use()
        self.framebuffer.release()
        self.texture.release()
