"""The frost's render targets, and a way to sample a caller's texture without changing it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

import moderngl

from game.render.gl import Context, Size, Target

BLUR_ROWS = 60  # fixed, so that the blur looks the same at every resolution


class Targets(NamedTuple):
    field: Target
    blur_x: Target
    blur_y: Target

    @classmethod
    def make(cls, ctx: Context, size: Size) -> Self:
        width, height = size
        small = (math.ceil(BLUR_ROWS * width / max(height, BLUR_ROWS)), BLUR_ROWS)
        made = cls(Target(ctx, size, "f1"), Target(ctx, small, "f4"), Target(ctx, small, "f4"))
        for target in made:
            target.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        return made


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
