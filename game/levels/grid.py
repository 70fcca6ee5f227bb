"""A map's tile layers, merged into one grid of `Cell`s."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.files.limits import MAX_MAP_CELLS
from game.files.text import canonical, naming, quote
from game.levels.tiled import GID_MASK, Map, check_size
from game.world.level import TILE, Cell, LevelObject

_CLASSES = {cell.name.lower(): cell for cell in Cell if cell not in (Cell.EMPTY, Cell.SOLID)}
_MIRRORED = {Cell.CONVEYOR_LEFT: Cell.CONVEYOR_RIGHT, Cell.CONVEYOR_RIGHT: Cell.CONVEYOR_LEFT}
_MIRROR_BIT = 2**31


class Grid(NamedTuple):
    """Cells, and the column and row of the first one as the editor counts them."""

    left: int
    top: int
    cells: NDArray[np.uint8]


def make_grid(tiled: Map, objects: list[LevelObject]) -> Grid:
    if chunks := [chunk for layer in tiled.layers for chunk in layer.chunks]:
        # The gap between the outermost chunks can refuse a map before the slow unpacking.
        across = max(one.x for one in chunks) - min(one.x + one.width for one in chunks)
        down = max(one.y for one in chunks) - min(one.y + one.height for one in chunks)
        check_size(max(across, 1), max(down, 1))
    patches = list(_patches(tiled))
    left, top, right, bottom = _bounds(tiled, patches, objects)
    check_size(right - left, bottom - top)
    cells = np.zeros((bottom - top, right - left), np.uint8)
    for patch in patches:
        height, width = patch.cells.shape
        under = cells[patch.top - top :, patch.left - left :][:height, :width]
        # The higher `Cell` wins, so decor never hides a wall, whatever the order of the layers.
        np.maximum(under, patch.cells, out=under)
    return Grid(left, top, cells)


def _cell_named(*names: str) -> Cell | None:
    return next(filter(None, (_CLASSES.get(canonical(name[:50])) for name in names)), None)


def _patches(tiled: Map) -> Iterator[Grid]:
    """Each chunk that holds a tile, cropped to its tiles."""
    special, meanings = _special_tiles(tiled)
    for layer in tiled.layers:
        left, top = (math.floor(layer.offset[i] / tiled.tile_size[i] + 0.5) for i in (0, 1))
        cell = _cell_named(*layer.names)
        for chunk in layer.chunks:
            with naming(f"layer {quote(layer.names[1])}"):
                gids = chunk.gids() & (GID_MASK | _MIRROR_BIT)
            filled = (gids & GID_MASK) > 0
            rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
            if rows.size:
                nearest = np.searchsorted(special, gids, side="right") - 1
                by_tile = np.where(special[nearest] == gids, meanings[nearest], Cell.SOLID)
                cells = np.where(filled, cell or by_tile, Cell.EMPTY).astype(np.uint8)
                cropped = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
                yield Grid(left + chunk.x + int(columns[0]), top + chunk.y + int(rows[0]), cropped)


def _special_tiles(tiled: Map) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The gids of the tiles that have a class of ours, in order, and the `Cell` of each."""
    table = {0: Cell.EMPTY}
    for tileset in tiled.tilesets:
        for gid, tile in tileset.tiles.items():
            cell = _cell_named(tile.class_)
            if cell and 0 < gid <= GID_MASK and tiled.tileset_of(gid) is tileset:
                # A conveyor runs the way that its arrow points in the editor.
                table |= {gid: cell, gid | _MIRROR_BIT: _MIRRORED.get(cell, cell)}
    gids = sorted(table)
    return np.array(gids, np.int64), np.array([table[gid] for gid in gids], np.uint8)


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
