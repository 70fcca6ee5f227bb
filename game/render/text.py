"""An atlas of the words and digits in use, each at its exact size in pixels."""

import moderngl
import numpy as np

from game.render.batch import packed
from game.render.gl import Context
from game.view.draw import Layer, Text, Typeface

_FIRST_SIDE = 1024
_LARGEST_SIDE = 8192
_MOST_QUADS = 1024  # cached; without a limit, text that moves would grow the cache for ever
# A piece of text is a row as long as a shape.
_TEXT_FORM = (0, 0, 0, -1)
_UNUSED = (0,) * 9


class _Full(Exception):
    pass


class TextAtlas:
    """Images are packed in rows from the top. When it is full, it is emptied and refilled."""

    def __init__(self, ctx: Context, typeface: Typeface) -> None:
        self._ctx = ctx
        self._typeface = typeface
        self.texture = self._blank(_FIRST_SIDE)
        self._empty()

    def _blank(self, side: int) -> moderngl.Texture:
        texture = self._ctx.texture((side, side), 1, bytes(side * side))
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return texture

    def _empty(self) -> None:
        self._placed: dict[tuple[str, int, bool], tuple[int, int, int, int, int]] = {}
        self._x = 0  # where the next image goes
        self._y = 0
        self._shelf_height = 0  # of the tallest image in that row
        self._quads: dict[tuple[object, ...], bytes] = {}  # for each word or digit in each place
        # By id. Holding the layer as well keeps that id from being reused.
        self._layers: dict[int, tuple[Layer, bytes]] = {}

    def quads(self, layers: list[Layer]) -> list[bytes]:
        """Each layer's rows for overlay.vert. One that was there last time is not made again."""
        emptied = False
        while True:
            try:
                self._layers = {
                    id(layer): self._layers.get(id(layer)) or (layer, self._layer(layer))
                    for layer in layers
                }
                return [self._layers[id(layer)][1] for layer in layers]
            except _Full:
                if emptied:
                    if self.texture.width == _LARGEST_SIDE:
                        return [packed(layer.shapes) for layer in layers]
                    side = 2 * self.texture.width
                    self.texture.release()
                    self.texture = self._blank(side)
                emptied = True
                self._empty()

    def _layer(self, layer: Layer) -> bytes:
        if len(self._quads) > _MOST_QUADS:
            self._quads.clear()
        parts = [packed(layer.shapes)]
        for words, x, y, size_px, bold, colour in layer.texts:
            for piece, along in self._typeface.pieces(words, size_px, bold):
                key = piece, x + along, y, size_px, bold, colour
                parts.append(self._quads.get(key) or self._quad(Text(*key)))
        return b"".join(parts)

    def _quad(self, piece: Text) -> bytes:
        key = piece.words, piece.size_px, piece.bold
        width, height, u, v, middle = self._placed.get(key) or self._place(key)
        across, down = width / 2, height / 2
        box = piece.x + across, piece.y - middle + down, across, down
        row = *box, *_TEXT_FORM, *piece.colour, u + across, v + down, *_UNUSED
        self._quads[piece] = packed([row])
        return self._quads[piece]

    def _place(self, key: tuple[str, int, bool]) -> tuple[int, int, int, int, int]:
        coverage, middle = self._typeface.picture(*key)
        inked = np.flatnonzero(coverage.any(axis=1))
        if len(inked):  # Blank rows above and below would cost fill and shelf space.
            coverage = coverage[inked[0] : inked[-1] + 1]
            middle -= int(inked[0])
        height, width = coverage.shape
        if self._x + width > self.texture.width:
            self._x = 0
            self._y += self._shelf_height
            self._shelf_height = 0
        if width > self.texture.width or self._y + height > self.texture.height:
            raise _Full
        self.texture.write(coverage.tobytes(), (self._x, self._y, width, height))
        self._placed[key] = width, height, self._x, self._y, middle
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return self._placed[key]

    def release(self) -> None:
        self.texture.release()
