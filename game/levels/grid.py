"""The cells of a map's layers, merged into one grid."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.files.limits import MAX_MAP_CELLS
from game.levels.tiled import Map, check_size
from game.world.level import TILE, LevelObject


class Grid(NamedTuple):
    """Cells, and the column and row of the first one as the editor counts them."""

    left: int
    top: int
    cells: NDArray[np.uint8]


def make_grid(tiled: Map, patches: list[Grid], objects: list[LevelObject]) -> Grid:
    left, top, right, bottom = _bounds(tiled, patches, objects)
    check_size(right - left, bottom - top)
    cells = np.zeros((bottom - top, right - left), np.uint8)
    for patch in patches:
        height, width = patch.cells.shape
        under = cells[patch.top - top :, patch.left - left :][:height, :width]
        # The higher `Cell` wins, so decor never hides a wall, whatever the order of the layers.
        np.maximum(under, patch.cells, out=under)
    return Grid(left, top, cells)


def _bounds(
    tiled: Map, patches: list[Grid], objects: list[LevelObject]
) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, in cells."""
    width, height = tiled.size
    boxes = [(x, y, x + cells.shape[1], y + cells.shape[0]) for x, y, cells in patches]
    if tiled.infinite:
        centres = [(x // TILE, y // TILE) for x, y in (obj.centre for obj in objects)]
        boxes += [(x, y, x + 1, y + 1) for x, y in centres]
        if not 0 < width * height <= MAX_MAP_CELLS:
            width = height = 1
    if not tiled.infinite or not boxes:
        boxes.append((0, 0, width, height))
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    # Ticking "Infinite" must not change a level, so its declared size holds while it fits in that.
    if left >= 0 and top >= 0 and right <= width and bottom <= height:
        return 0, 0, width, height
    return left, min(top, bottom - height), right, bottom
