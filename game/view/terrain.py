"""The cells near the camera as instances, rebuilt only when the camera enters another patch."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.view import palette
from game.view.draw import Frustum, Ground, Rows, faded, glow, shape
from game.world.collision import spike_direction
from game.world.level import Cell, Level

_PATCH_TILES = 6
_NEIGHBOURS = (0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, -1), (1, 1), (-1, 1)  # ground.vert
_SIDES = 0b1111  # the first four of them


class Terrain:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._cells = np.frombuffer(level.cells, np.uint8).reshape(level.height, level.width)
        self._built: tuple[tuple[int, ...], Ground] | None = None

    def within(self, view: Frustum) -> Ground:
        box = (
            _patch(view.x - view.width / 2 - 1),
            _patch(view.y - view.height / 2 - 1),
            _patch(view.x + view.width / 2 + 1) + _PATCH_TILES,
            _patch(view.y + view.height / 2 + 1) + _PATCH_TILES,
        )
        if self._built is None or self._built[0] != box:
            self._built = box, self._build(*box)
        return self._built[1]

    def _build(self, left: int, top: int, right: int, bottom: int) -> Ground:
        padded = self._window(left - 1, top - 1, right + 1, bottom + 1)
        cells = padded[1:-1, 1:-1]
        exposed = _neighbours(padded < Cell.SOLID)
        solid = cells >= Cell.SOLID
        rock = solid & (exposed == 0)
        rows, columns = np.nonzero(solid & ~rock)
        edges = np.column_stack([columns + left, rows + top, exposed[rows, columns]])

        # Masonry goes on behind spikes and walls, or the sky would show round their edges.
        decor = padded == Cell.DECOR
        adjoins = decor[:-2, 1:-1] | decor[2:, 1:-1]
        behind = decor[1:-1, 1:-1] | (adjoins & (cells == Cell.SPIKES))
        masonry = _neighbours(decor)
        behind |= solid & ~rock & ((masonry & _SIDES > 0) | (masonry == exposed))

        def runs(mask: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
            return ((x + left, y + top, length) for x, y, length in _runs(mask))

        ground = Ground(
            gaps=np.array(_boxes(runs(~behind & ~rock)), "f4"),
            edges=edges.astype("f4"),
            rock=np.array(list(runs(rock)), "f4"),
            decor=np.array(list(runs(behind)), "f4"),
            spikes=[],
            glows=[
                glow(x + length / 2, y, 0.5, faded(palette.CYAN, 0.075), along=length / 2 - 0.2)
                for x, y, length in runs((cells == Cell.SOLID) & (exposed & 1 > 0))
            ],
            conveyors=[(*run, -1) for run in runs(cells == Cell.CONVEYOR_LEFT)]
            + [(*run, 1) for run in runs(cells == Cell.CONVEYOR_RIGHT)],
        )
        for x, y, length in runs(cells == Cell.SPIKES):
            ember = faded(palette.EMBER, 0.06)
            ground.glows.append(glow(x + length / 2, y + 0.5, 0.9, ember, along=length / 2 - 0.5))
            for column in range(x, x + length):
                ground.spikes += _spikes(column, y, *spike_direction(self._level, column, y))
        return ground

    def _window(self, left: int, top: int, right: int, bottom: int) -> NDArray[np.uint8]:
        """Cells as `Level.cell` gives them, but with solid ground continued below the map."""
        height, width = self._cells.shape
        rows, columns = np.arange(top, bottom), np.arange(left, right)
        cells: NDArray[np.uint8] = self._cells[
            np.ix_(rows.clip(0, height - 1), columns.clip(0, width - 1))
        ]
        cells[rows < 0] = Cell.EMPTY
        cells[(rows >= height)[:, None] & (cells < Cell.SOLID)] = Cell.EMPTY
        cells[:, (columns < 0) | (columns >= width)] = Cell.SOLID
        return cells


def _patch(tiles: float) -> int:
    return math.floor(tiles / _PATCH_TILES) * _PATCH_TILES


def _neighbours(padded: NDArray[np.bool_]) -> NDArray[np.int32]:
    """For each cell inside the border, a bit for each of its eight neighbours that is marked."""
    height, width = padded[1:-1, 1:-1].shape
    bits = np.zeros((height, width), np.int32)
    for bit, (dx, dy) in enumerate(_NEIGHBOURS):
        bits |= padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width].astype(np.int32) << bit
    return bits


def _runs(mask: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """Column, row and length of each unbroken stretch along a row."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    starts, ends = columns[::2], columns[1::2]
    return zip(starts.tolist(), rows[::2].tolist(), (ends - starts).tolist(), strict=True)


def _boxes(runs: Iterator[tuple[int, int, int]]) -> list[list[int]]:
    """Left, top, right and bottom of the boxes made by stacking runs that are alike."""
    boxes, growing = [], dict[tuple[int, int, int], list[int]]()
    for x, y, length in runs:
        box = growing.pop((x, y, length), None)
        if box is None:
            boxes.append(box := [x, y, x + length, y])
        box[3] = y + 1
        growing[x, y + 1, length] = box
    return boxes


def _spikes(column: int, row: int, dx: int, dy: int) -> Rows:
    x, y = column + 0.5 - dx * 0.19, row + 0.5 - dy * 0.19
    return [
        shape(
            x + side * dy,
            y + side * dx,
            0.5,
            0.64,
            palette.CHARRED,
            rim=palette.EMBER,
            rim_width=0.055,
            angle=math.atan2(dx, -dy),
            pointed=True,
        )
        for side in (-0.25, 0.25)
    ]
