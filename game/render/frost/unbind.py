"""Letting go of a render target that may still be bound. It uses no time."""

from game.render.gl import Context, Target


def release_targets(ctx: Context, *targets: Target) -> None:
    """moderngl rebinds the last framebuffer used even once it is deleted, which is a GL error."""
    for target in targets:
        if ctx.fbo is target.framebuffer:
            (ctx.screen or ctx.detect_framebuffer(0)).use()
        target.release()
