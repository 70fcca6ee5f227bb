"""Draws the HUD and menus over the finished picture, at full size and in display colours."""

import moderngl
from pyglm import glm

from game.render.batch import SHAPE, Batch
from game.render.gl import Context, Pass, Size, program, set_uniforms
from game.render.text import TextAtlas
from game.view.draw import EnergyBar, Layer, Typeface

_TEXT = {"in_box": 4, "in_texel": 2, "in_ink": 4}


class EnergyBarPainter:
    def __init__(self, ctx: Context) -> None:
        self._pass = Pass(ctx, "energy_bar.frag")

    def draw(self, bar: EnergyBar, target: moderngl.Framebuffer, size: Size) -> None:
        left, top, width, height = bar.rect
        target.viewport = left, size[1] - top - height, width, height
        self._pass.draw(
            offset=bar.offset, repeat=bar.repeat, fill=bar.fill, size_px=(width, height)
        )
        target.viewport = 0, 0, *size

    def release(self) -> None:
        self._pass.release()


class LayerPainter:
    def __init__(self, ctx: Context, typeface: Typeface) -> None:
        self._ctx = ctx
        self._atlas = TextAtlas(ctx, typeface)
        self._shapes = program(ctx, "shape.vert", "shape.frag")
        self._text = program(ctx, "text.vert", "text.frag")
        self._batches: list[tuple[Batch, Batch]] = []

    def draw(self, layers: list[Layer], size: Size) -> None:
        ctx, camera = self._ctx, glm.ortho(0, size[0], size[1], 0, -1, 1).to_bytes()
        while len(self._batches) < len(layers):
            self._batches.append((Batch(ctx, self._shapes, SHAPE), Batch(ctx, self._text, _TEXT)))
        quads = self._atlas.rows([layer.texts for layer in layers])
        set_uniforms(self._shapes, {"camera": camera, "pixel": 1.0})
        set_uniforms(self._text, {"camera": camera, "atlas": self._atlas.texture})
        ctx.enable(moderngl.BLEND)
        for layer, words, (shapes, text) in zip(layers, quads, self._batches, strict=False):
            shapes.draw(layer.shapes)
            text.draw(words)
        ctx.disable(moderngl.BLEND)

    def release(self) -> None:
        for shapes, text in self._batches:
            shapes.release()
            text.release()
        for owned in self._atlas, self._shapes, self._text:
            owned.release()
