"""The frost's render targets, and the care that a borrowed texture needs. No time."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

import moderngl

from game.render.gl import Context, Size, Target

BLUR_ROWS = 60  # fixed, so that the blur is the same part of the picture at every size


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
    """Sample a caller's texture this way, clamped, and then give it its own settings back."""
    before = texture.filter, texture.repeat_x, texture.repeat_y
    texture.filter, texture.repeat_x, texture.repeat_y = (kind, kind), False, False
    yield
    texture.filter, texture.repeat_x, texture.repeat_y = before
