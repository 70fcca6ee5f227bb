"""A map's tile layers, flattened into one grid of `Cell`s. It uses no time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pytiled_parser import Layer, LayerGroup, OrderedPair, TileLayer

from game.files.limits import MAX_MAP_CELLS
from game.files.text import canonical
from game.levels.objects import find_tile
from game.levels.tiled import GID_MASK, Map, check_size
from game.world.level import TILE, Cell, LevelObject

_CLASSES = {
    cell.name.lower(): cell
    for cell in (Cell.DECOR, Cell.SPIKES, Cell.CONVEYOR_LEFT, Cell.CONVEYOR_RIGHT)
}
_MIRRORED = {Cell.CONVEYOR_LEFT: Cell.CONVEYOR_RIGHT, Cell.CONVEYOR_RIGHT: Cell.CONVEYOR_LEFT}
_MIRROR_BIT = 2**31
_NO_OFFSET = OrderedPair(0, 0)


class Grid(NamedTuple):
    """Cells, and the column and row of the first one as the editor counts them."""

    left: int
    top: int
    cells: NDArray[np.uint8]


def flatten(
    layers: list[Layer], offset: OrderedPair = _NO_OFFSET, cell: Cell | None = None
) -> Iterator[tuple[Layer, OrderedPair, Cell | None]]:
    """Each layer, with the offset and the class that it and its groups give it."""
    for layer in layers:
        moved = OrderedPair(offset.x + layer.offset.x, offset.y + layer.offset.y)
        own = _cell_named(layer.class_) or _cell_named(layer.name) or cell
        if isinstance(layer, LayerGroup):
            yield from flatten(layer.layers or [], moved, own)
        else:
            yield layer, moved, own


def make_grid(tiled: Map, objects: list[LevelObject]) -> Grid:
    patches = list(_patches(tiled))
    left, top, right, bottom = _bounds(tiled, patches, objects)
    check_size(right - left, bottom - top)
    cells = np.zeros((bottom - top, right - left), np.uint8)
    for patch in patches:
        height, width = patch.cells.shape
        under = cells[patch.top - top :, patch.left - left :][:height, :width]
        # `Cell` is in order of strength, so decor never hides a wall, whatever the layers' order.
        np.maximum(under, patch.cells, out=under)
    return Grid(left, top, cells)


def _cell_named(name: str | None) -> Cell | None:
    return _CLASSES.get(canonical((name or "")[:50]))


def _patches(tiled: Map) -> Iterator[Grid]:
    """Each chunk that holds a tile, cut down to its tiles."""
    special, meanings = _special_tiles(tiled)
    for layer, offset, cell in flatten(tiled.layers):
        if not isinstance(layer, TileLayer):
            continue
        left = math.floor(offset.x / tiled.tile_size.width + 0.5)
        top = math.floor(offset.y / tiled.tile_size.height + 0.5)
        for chunk in layer.chunks or ():
            gids = np.array(chunk.data, np.uint32) & np.uint32(GID_MASK | _MIRROR_BIT)
            filled = (gids & GID_MASK) > 0
            rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
            if not rows.size:
                continue
            nearest = np.searchsorted(special, gids, side="right") - 1
            by_tile = np.where(special[nearest] == gids, meanings[nearest], Cell.SOLID)
            cells = np.where(filled, cell or by_tile, Cell.EMPTY).astype(np.uint8)
            x, y = map(int, chunk.coordinates)
            cut = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield Grid(left + x + int(columns[0]), top + y + int(rows[0]), cut)


def _special_tiles(tiled: Map) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """The numbers of the tiles that are not plainly solid, in order, and what each one is."""
    table = {0: Cell.EMPTY}
    for tileset in tiled.tilesets:
        for tile in (tileset.tiles or {}).values():
            gid, cell = tileset.firstgid + tile.id, _cell_named(tile.class_)
            if cell and gid <= GID_MASK and find_tile(tiled, gid)[1] is tile:
                # A conveyor runs the way that its arrow points in the editor.
                table |= {gid: cell, gid | _MIRROR_BIT: _MIRRORED.get(cell, cell)}
    gids = sorted(table)
    return np.array(gids, np.uint32), np.array([table[gid] for gid in gids], np.uint8)


def _bounds(
    tiled: Map, patches: list[Grid], objects: list[LevelObject]
) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, in cells."""
    width, height = map(int, tiled.size)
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
