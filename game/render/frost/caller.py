"""What FrostFilter and FrostHistory owe a caller: clear errors, and its OpenGL state back."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import moderngl


def require_context(ctx: moderngl.Context) -> None:
    if not isinstance(ctx, moderngl.Context):
        raise TypeError(f"ctx must be a moderngl Context, not {ctx!r}")
    if ctx.version_code < 330:
        raise ValueError(
            "ctx is older than OpenGL 3.3. Ask for a 3.3 core context before opening the window."
        )


def finite(name: str, value: float) -> float:
    """Any kind of number, such as numpy's, as a Python float."""
    try:
        usable = math.isfinite(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    if not usable:
        raise ValueError(f"{name} must be finite, not {value!r}")
    return float(value)


def not_negative(name: str, value: float) -> float:
    if finite(name, value) < 0:
        raise ValueError(f"{name} must not be negative, but is {value!r}")
    return float(value)


@contextmanager
def keeping_state(ctx: moderngl.Context, target: moderngl.Framebuffer) -> Iterator[None]:
    """Bind `target` with nothing enabled, and then restore the framebuffer and the enable flags.

    A scope is moderngl's only way to restore the flags. It leaves `ctx.fbo` to us.
    """
    bound = ctx.fbo
    scope = ctx.scope(target, moderngl.NOTHING)
    try:
        with scope:
            ctx.fbo = target
            yield
    finally:
        ctx.fbo = bound
        scope.release()


@contextmanager
def filtered(texture: moderngl.Texture, kind: int) -> Iterator[None]:
    """Set a texture's filter and clamp its edges, then restore the caller's settings."""
    wanted = {"filter": (kind, kind), "repeat_x": False, "repeat_y": False}
    before = {name: old for name, new in wanted.items() if (old := getattr(texture, name)) != new}
    for name in before:
        setattr(texture, name, wanted[name])
    yield
    for name, old in before.items():
        setattr(texture, name, old)
