"""Turns a level's cells into a few large boxes for the ground shaders.

Only what can be stood on has a hard, bright top. Decor is drawn as masonry with ragged edges, and
is left out where it is one cell thick with sky on both sides. Gears go wherever they fit.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.view.draw import Ground, Rows
from game.view.scene.landmarks import gear_pair
from game.view.scene.themes import Theme
from game.world.level import TILE, Cell, Level

Mask = NDArray[np.bool_]

_NEIGHBOURS = (0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, -1), (1, 1), (-1, 1)  # ground.vert
_SIDES = 0b1111  # the first four of them
_HALF_DIAGONAL = 0.9  # of a cell, and a little more for a face's soft edge
_GEAR_PLOT = 12, 7  # Each plot of this many tiles has at most one pair of gears.
_GEAR_ROOM = 5, 3  # the tiles that a pair needs


class Area(NamedTuple):
    """A rectangle of whole cells. It may reach beyond the map."""

    left: int
    top: int
    right: int
    bottom: int


def cells_in(level: Level, area: Area) -> NDArray[np.uint8]:
    """Cells as `Level.cell` gives them, but with solid ground continued below the map."""
    grid = np.frombuffer(level.cells, np.uint8).reshape(level.height, level.width)
    rows = np.arange(area.top, area.bottom)
    columns = np.arange(area.left, area.right)
    cells: NDArray[np.uint8] = grid.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
    cells[rows < 0] = Cell.EMPTY
    cells[(rows >= level.height)[:, None] & (cells < Cell.SOLID)] = Cell.EMPTY
    cells[:, (columns < 0) | (columns >= level.width)] = Cell.SOLID
    return cells


def build_ground(level: Level, area: Area, theme: Theme) -> Ground:
    left, top, right, bottom = area
    padded = cells_in(level, Area(left - 2, top - 2, right + 2, bottom + 2))
    solid = padded[1:-1, 1:-1] >= Cell.SOLID
    decor = padded == Cell.DECOR
    # The wall continues behind spikes, or the sky would show between them.
    spiked = (padded[1:-1, 1:-1] == Cell.SPIKES) & (decor[:-2, 1:-1] | decor[2:, 1:-1])
    wall = decor[1:-1, 1:-1] | spiked
    exposed = _neighbours(~solid)
    to_sky = _neighbours(~solid & ~wall) & _SIDES
    beside_wall = _neighbours(wall)
    solid = solid[1:-1, 1:-1]
    wall = wall[1:-1, 1:-1]

    rock = solid & (exposed == 0)
    # Rock has soft edges and round corners, so what is beside it must continue behind it.
    behind_rock = solid & ~rock & ((beside_wall & _SIDES > 0) | (beside_wall == exposed))
    full_wall = wall & (to_sky == 0)
    # Masonry one cell thick, with sky on both sides, would pass for a platform. It is left out.
    thin = (to_sky & 0b0101 == 0b0101) | (to_sky & 0b1010 == 0b1010)
    beyond_face = _tiles_beyond_clock_faces(level, area)
    seen = beyond_face > -_HALF_DIAGONAL  # What the glass hides is not drawn.
    return Ground(
        gaps=[box[:4] for box in boxes(seen & ~(full_wall | behind_rock | rock), area)],
        walls=boxes(seen & (full_wall | behind_rock), area),
        wall_edges=boxes(to_sky * (wall & ~thin), area),
        rock=boxes(rock, area),
        rock_edges=boxes(exposed * solid, area),
        gears=_gears((rock, full_wall & (beyond_face > _HALF_DIAGONAL)), area, theme),
    )


def _tiles_beyond_clock_faces(level: Level, area: Area) -> NDArray[np.float64]:
    """For each cell, how far its middle is outside the nearest face. Inside one, it is negative."""
    rows, columns = np.ogrid[area.top : area.bottom, area.left : area.right]
    beyond = np.full((len(rows), columns.size), np.inf)
    for hub in (obj for obj in level.objects if obj.clock_radius):
        x, y = hub.centre
        to_hub = np.hypot(columns + 0.5 - x / TILE, rows + 0.5 - y / TILE)
        beyond = np.minimum(beyond, to_hub - hub.clock_radius / TILE)
    return beyond


def runs(values: NDArray[np.generic], area: Area) -> Iterator[tuple[int, int, int, int]]:
    """The left, right, row and value of each stretch of equal values in a row, other than 0."""
    numbers = np.pad(values.astype(np.int16), ((0, 0), (1, 1)))
    rows, columns = np.nonzero(np.diff(numbers))
    found = numbers[rows, columns + 1]
    starts = np.flatnonzero(found)
    parts = columns[starts] + area.left, columns[starts + 1] + area.left, rows[starts] + area.top
    return zip(*(part.tolist() for part in parts), found[starts].tolist(), strict=True)


def boxes(values: NDArray[np.generic], area: Area) -> Rows:
    """The left, top, right, bottom and value of the boxes made by stacking equal runs."""
    tops: dict[tuple[int, int, int, int], int] = {}
    for left, right, row, value in runs(values, area):
        tops[left, right, row + 1, value] = tops.pop((left, right, row, value), row)
    return [(left, top, right, bottom, value) for (left, right, bottom, value), top in tops.items()]


def _neighbours(padded: Mask) -> NDArray[np.int16]:
    """For each cell inside the border, a bit for each of its eight neighbours that is marked."""
    height, width = padded[1:-1, 1:-1].shape
    bits = np.zeros((height, width), np.int16)
    for bit, (dx, dy) in enumerate(_NEIGHBOURS):
        bits |= padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width].astype(np.int16) << bit
    return bits


def _gears(surfaces: tuple[Mask, ...], area: Area, theme: Theme) -> Rows:
    """Pairs of gears, buried in the rock and hung on the walls wherever one fits whole."""
    across, down = _GEAR_PLOT
    width, height = _GEAR_ROOM
    rows = []
    colour = theme.gear_colour
    for left in range(-area.left % across, area.right - area.left - across + 1, across):
        for top in range(-area.top % down, area.bottom - area.top - down + 1, down):
            chance = Random((area.left + left) * 10_007 + area.top + top)
            if chance.random() > theme.gear_share:
                continue
            x = left + chance.randint(0, across - width)
            way = chance.choice((-1, 1))
            for y in range(top, top + down - height + 1):
                if any(surface[y : y + height, x : x + width].all() for surface in surfaces):
                    centre = area.left + x + width / 2 - 0.8 * way, area.top + y + height / 2
                    angle = np.pi * (way < 0) + chance.uniform(-0.3, 0.3)
                    rows += gear_pair(*centre, 1.5, angle, colour)
                    break
    return rows
