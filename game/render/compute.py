"""The two largest passes, the sky and the frost, can also run as compute shaders.

A data-centre GPU runs graphics on a few of its cores, and compute shaders on all of them.
"""

import logging

import moderngl

from game.render.gl import Context, ShaderError, compute_program, set_uniforms

_GROUP = 16  # pixels a side, as in shaders/compute.glsl
_EXTENSIONS = {"GL_ARB_compute_shader", "GL_ARB_shader_image_load_store"}

_log = logging.getLogger(__name__)


def is_offered(ctx: Context) -> bool:
    return ctx.extensions >= _EXTENSIONS


class ComputePass:
    """A compute shader that fills a texture. Each variant is compiled when it is first needed."""

    def __init__(self, ctx: Context, name: str) -> None:
        # Compute measured faster on NVIDIA's driver, but not on software GL. Others are untried.
        self.enabled = "NVIDIA" in ctx.info["GL_VENDOR"] and is_offered(ctx)
        self._ctx = ctx
        self._name = name
        self._shaders: dict[tuple[str, ...], moderngl.ComputeShader] = {}

    def draw(self, picture: moderngl.Texture, *defines: str, **uniforms: object) -> bool:
        """False means that nothing was drawn, and the caller must use its fragment shader."""
        if self.enabled and defines not in self._shaders:
            self._compile(defines)
        if not self.enabled:
            return False
        shader = self._shaders[defines]
        set_uniforms(shader, uniforms)
        picture.bind_to_image(0, read=False, write=True)
        shader.run(*(-(-side // _GROUP) for side in picture.size))
        self._ctx.memory_barrier()
        return True

    def release(self) -> None:
        while self._shaders:
            self._shaders.popitem()[1].release()

    def _compile(self, defines: tuple[str, ...]) -> None:
        try:
            self._shaders[defines] = compute_program(self._ctx, self._name, *defines)
        except ShaderError as error:  # GLSL 3.30 has compute only by extension.
            _log.warning("using a fragment shader instead: %s", error)
            self.enabled = False
