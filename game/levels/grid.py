"""The grid that a map's layers are merged into.

An infinite map keeps its declared size while everything fits in it. Otherwise it becomes the box
around its tiles and objects, with sky added up to the declared height. Any map grows to hold tiles
that a layer's offset moves off it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.files.limits import MAX_MAP_CELLS
from game.levels.tiled import Map, check_size
from game.world.level import TILE, LevelObject

Box = tuple[int, int, int, int]  # left, top, right and bottom, in cells


class Grid(NamedTuple):
    """Cells, and the column and row of the first one as the editor counts them."""

    left: int
    top: int
    cells: NDArray[Any]

    @property
    def box(self) -> Box:
        height, width = self.cells.shape
        return self.left, self.top, self.left + width, self.top + height

    def under(self, patch: "Grid") -> NDArray[Any]:
        """A view of the cells that a smaller grid covers."""
        left, top, right, bottom = patch.box
        return self.cells[top - self.top : bottom - self.top, left - self.left : right - self.left]


def empty_grid(tiled: Map, boxes: list[Box], objects: list[LevelObject]) -> Grid:
    """A grid that is large enough for the boxes."""
    left, top, right, bottom = _bounds(tiled, boxes.copy(), objects)
    check_size(right - left, bottom - top)
    return Grid(left, top, np.zeros((bottom - top, right - left), np.uint8))


def _bounds(tiled: Map, boxes: list[Box], objects: list[LevelObject]) -> Box:
    width, height = tiled.size
    if tiled.infinite:
        centres = [(x // TILE, y // TILE) for x, y in (obj.centre for obj in objects)]
        boxes += [(x, y, x + 1, y + 1) for x, y in centres]
        if not 0 < width * height <= MAX_MAP_CELLS:
            width, height = 1, 1
    if not tiled.infinite or not boxes:
        boxes.append((0, 0, width, height))
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left = min(lefts)
    top = min(tops)
    right = max(rights)
    bottom = max(bottoms)
    # Ticking "Infinite" must not change a level: keep the declared size if everything fits in it.
    if left >= 0 and top >= 0 and right <= width and bottom <= height:
        return 0, 0, width, height
    return left, min(top, bottom - height), right, bottom
