"""An atlas of the words and digits in use, each at its exact size in pixels."""

import numpy as np

from game.render.gl import Context
from game.view.draw import Rows, Text, Typeface

_FIRST_SIDE, _LARGEST_SIDE = 1024, 8192
_MOST_LINES = 256  # cached lines; without a limit, timers would grow the cache for ever


class _Full(Exception):
    pass


class TextAtlas:
    """Images are packed in rows from the top. When it is full, it is emptied and refilled."""

    def __init__(self, ctx: Context, typeface: Typeface) -> None:
        self._ctx = ctx
        self._typeface = typeface
        self.texture = ctx.texture((_FIRST_SIDE, _FIRST_SIDE), 1)
        self._empty()

    def _empty(self) -> None:
        self._placed: dict[tuple[str, int, bool], tuple[int, int, int, int, int]] = {}
        self._x = self._y = self._shelf_height = 0
        self._lines: dict[Text, Rows] = {}
        self._laid_out: dict[int, tuple[list[Text], Rows]] = {}

    def rows(self, layers: list[list[Text]]) -> list[Rows]:
        """The quads for every layer of a frame. A layer seen last frame gives the same object."""
        emptied = False
        while True:
            try:
                self._laid_out = {
                    id(texts): self._laid_out.get(id(texts)) or (texts, self._quads(texts))
                    for texts in layers
                }
                return [self._laid_out[id(texts)][1] for texts in layers]
            except _Full:
                if emptied:
                    if self.texture.width == _LARGEST_SIDE:
                        return [[] for _ in layers]
                    side = 2 * self.texture.width
                    self.texture.release()
                    self.texture = self._ctx.texture((side, side), 1)
                emptied = True
                self._empty()

    def _quads(self, texts: list[Text]) -> Rows:
        if len(self._lines) > _MOST_LINES:
            self._lines.clear()
        quads: Rows = []
        for text in texts:
            quads += self._lines.get(text) or self._line(text)
        return quads

    def _line(self, text: Text) -> Rows:
        words, x, y, size_px, bold, colour = text
        quads: Rows = []
        for piece, along in self._typeface.pieces(words, size_px, bold):
            key = piece, size_px, bold
            width, height, u, v, middle = self._placed.get(key) or self._place(key)
            quads.append((x + along, y - middle, width, height, u, v, *colour))
        self._lines[text] = quads
        return quads

    def _place(self, key: tuple[str, int, bool]) -> tuple[int, int, int, int, int]:
        coverage, middle = self._typeface.picture(*key)
        inked = np.flatnonzero(coverage.any(axis=1))
        if len(inked):  # Blank rows above and below would cost fill and shelf space.
            coverage, middle = coverage[inked[0] : inked[-1] + 1], middle - int(inked[0])
        height, width = coverage.shape
        if self._x + width > self.texture.width:
            self._x, self._y, self._shelf_height = 0, self._y + self._shelf_height, 0
        if width > self.texture.width or self._y + height > self.texture.height:
            raise _Full
        self.texture.write(coverage.tobytes(), (self._x, self._y, width, height))
        self._placed[key] = width, height, self._x, self._y, middle
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return self._placed[key]

    def release(self) -> None:
        self.texture.release()
