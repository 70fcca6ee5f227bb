"""The frost's render targets."""

import math
from typing import NamedTuple, Self

import moderngl

from game.render.gl import Context, Size, Target

BLUR_ROWS = 60  # fixed, so that the blur looks the same at every resolution


class Targets(NamedTuple):
    field: Target  # the crystals, fitted to the picture
    blur_x: Target
    blur_y: Target

    @classmethod
    def make(cls, ctx: Context, size: Size, blurs: int) -> Self:
        """The blur targets hold `blurs` small pictures, one above the other."""
        width, height = size
        small = (math.ceil(BLUR_ROWS * width / max(height, BLUR_ROWS)), blurs * BLUR_ROWS)
        made = cls(Target(ctx, size, "f1"), Target(ctx, small, "f4"), Target(ctx, small, "f4"))
        for target in made:
            target.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        return made
