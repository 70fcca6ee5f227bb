"""The composite as one compute dispatch: an alternative to the fragment passes on some GPUs."""

import moderngl

from game.render.gl import Context, compute_program, set_uniforms

_GROUP = 16  # pixels a side, as in composite.comp
_EXTENSIONS = {"GL_ARB_compute_shader", "GL_ARB_shader_image_load_store"}


def is_offered(ctx: Context) -> bool:
    return ctx.extensions >= _EXTENSIONS


def pays_off(ctx: Context) -> bool:
    """Compute measured faster on NVIDIA's driver, but not on software GL. Others are untried."""
    return "NVIDIA" in ctx.info["GL_VENDOR"] and is_offered(ctx)


class ComputeComposite:
    def __init__(self, ctx: Context, *defines: str) -> None:
        self._ctx = ctx
        self._shader = compute_program(ctx, "frost/composite.comp", "COLD", "WIPED", *defines)

    def draw(self, picture: moderngl.Texture, uniforms: dict[str, object]) -> None:
        set_uniforms(self._shader, uniforms)
        picture.bind_to_image(0, read=False, write=True)
        self._shader.run(*(-(-side // _GROUP) for side in picture.size))
        self._ctx.memory_barrier()

    def release(self) -> None:
        self._shader.release()
