"""A texture that layers are painted into now and then, and shown from every frame. No time.

A software GL spends the host's time on every quad. This turns hundreds of them into a few.
"""

from typing import NamedTuple

import moderngl
from pyglm import glm

from game.render.batch import Batch
from game.render.gl import Context, Size, Target, program
from game.render.overlay import LayerPainter
from game.view.draw import Layer, Rect, Rows, Typeface

_PIECE = {"in_box": 4, "in_texel": 2, "in_ink": 4}


class Piece(NamedTuple):
    """Both places are in pixels from the top left."""

    rect: Rect  # on the screen
    source: tuple[int, int]  # on the sheet
    opacity: float


class Sheet:
    def __init__(self, ctx: Context, typeface: Typeface) -> None:
        self._ctx = ctx
        self._painter = LayerPainter(ctx, typeface)
        self._shader = program(ctx, "text.vert", "sheet.frag")
        self._batch = Batch(ctx, self._shader, _PIECE)
        self._target = Target(ctx, (1, 1), "f1")

    def resize(self, size: Size) -> None:
        """Whatever was painted must be painted again."""
        if size != self._target.size:
            self._target.release()
            self._target = Target(self._ctx, size, "f1")

    def paint(self, layer: Layer, rect: Rect) -> None:
        """Replace what is in `rect`. This leaves the sheet's framebuffer bound."""
        left, top, width, height = rect
        framebuffer, size = self._target.framebuffer, self._target.size
        framebuffer.scissor = left, size[1] - top - height, width, height
        framebuffer.use()
        framebuffer.clear()
        self._painter.draw([layer], size)

    def show(self, pieces: list[Piece], size: Size) -> None:
        """Draw over the framebuffer that is bound, which has this size."""
        rows: Rows = [(*rect, *source, 1, 1, 1, opacity) for rect, source, opacity in pieces]
        camera = glm.ortho(0, size[0], size[1], 0, -1, 1).to_bytes()
        texture = self._target.texture
        self._ctx.enable(moderngl.BLEND)
        self._batch.draw(rows, camera=camera, sheet=texture, last_row=texture.height - 1)
        self._ctx.disable(moderngl.BLEND)

    def release(self) -> None:
        for owned in self._target, self._painter, self._batch, self._shader:
            owned.release()
