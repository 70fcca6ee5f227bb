"""Draws the HUD and menus over the finished picture, at full size and in display colours."""

import moderngl
import numpy as np

from game.render.batch import SPRITE, Batch
from game.render.gl import Context, Pass, Size, program, set_uniforms
from game.render.text import TextAtlas
from game.view.draw import EnergyBar, Layer, Sign, Typeface

_ALPHA_COLUMNS = slice(11, 16, 4)  # of a row's fill and of its rim


class EnergyBarPainter:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._pass = Pass(ctx, "energy_bar.frag")

    def draw(self, bar: EnergyBar, target: moderngl.Framebuffer, size: Size) -> None:
        left, top, width, height = bar.rect
        target.viewport = left, size[1] - top - height, width, height
        self._ctx.enable(moderngl.BLEND)
        self._pass.draw(
            offset=bar.offset,
            repeat=bar.repeat,
            fill=bar.fill,
            drain=bar.drain,
            opacity=bar.opacity,
            size_px=(width, height),
        )
        self._ctx.disable(moderngl.BLEND)
        target.viewport = 0, 0, *size

    def release(self) -> None:
        self._pass.release()


class LayerPainter:
    """Draws the shapes and text of all layers, in order, with one draw call."""

    def __init__(self, ctx: Context, typeface: Typeface) -> None:
        self._ctx = ctx
        self._atlas = TextAtlas(ctx, typeface)
        self._shader = program(ctx, "overlay.vert", "overlay.frag")
        self._batch = Batch(ctx, self._shader, SPRITE)

    def draw(self, signs: list[Sign], layers: list[Layer], size: Size) -> None:
        quads = self._atlas.quads([sign.layer for sign in signs] + layers)
        for number, sign in enumerate(signs):
            rows = np.frombuffer(quads[number], np.float32).reshape(-1, self._batch.floats).copy()
            rows[:, :2] += sign.x, sign.y
            rows[:, _ALPHA_COLUMNS] *= sign.opacity
            quads[number] = rows.tobytes()
        atlas = self._atlas.texture
        set_uniforms(self._shader, {"size_px": size, "atlas": atlas, "atlas_px": atlas.size})
        self._ctx.enable(moderngl.BLEND)
        self._batch.draw(b"".join(quads))
        self._ctx.disable(moderngl.BLEND)

    def release(self) -> None:
        for owned in self._atlas, self._batch, self._shader:
            owned.release()
