"""The start and the goals of a map that has no `spawn` or no `goal` of its own."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.levels.conventions import Guess
from game.levels.regions import SKY, Regions, floors
from game.levels.tiled import Layer
from game.world.level import TILE, Cell, LevelObject


class Candidate(NamedTuple):
    """An object or a tile that may be the start, or a goal."""

    obj: LevelObject
    label: str  # how a warning names it
    layer: Layer
    guess: Guess
    name: str = ""  # its own, if that is what the guess went by
    by_layer: bool = False  # Only its layer's name says what it is.
    shown: bool = True


def likeliest_start(candidates: list[Candidate]) -> Candidate | None:
    """A map has one start, so many "meteor spawns" are never taken for it."""
    alike = Counter(one.guess for one in candidates)
    return min(
        (one for one in candidates if alike[one.guess] == 1 or not one.guess.is_doubtful),
        key=lambda one: (one.guess.is_doubtful, one.by_layer, not one.shown, one.guess.place),
        default=None,
    )


def likeliest_goals(candidates: list[Candidate]) -> list[Candidate]:
    """A hidden one may be left from a draft, so it counts only if there is no other."""
    shown = [one for one in candidates if one.shown]
    return [one for one in shown or candidates if not one.guess.is_doubtful] or shown


def default_start(cells: NDArray[np.uint8], objects: list[LevelObject]) -> tuple[int, int]:
    """The column and row of the leftmost safe floor, lowest first; or else on top of the map."""
    safe = floors(cells >= Cell.SOLID) & (cells != Cell.SPIKES)
    if not safe.any():
        return int((cells[0] >= Cell.SOLID).argmax()), -1
    regions = Regions(cells)
    safe &= regions.numbers == _main_region(regions, safe, objects)
    column = int(safe.any(axis=0).argmax())
    return column, int(np.flatnonzero(safe[:, column])[-1])


def _main_region(regions: Regions, safe: NDArray[np.bool_], objects: list[LevelObject]) -> int:
    """Where the level is played: not in a pocket in the rock, and not on a closed room's roof."""
    floor_cells = np.bincount(regions.numbers[safe])
    large = np.flatnonzero(3 * floor_cells >= floor_cells.max()).tolist()
    places = [regions.at(x // TILE, y // TILE) for x, y in (obj.centre for obj in objects)]
    objects_in = np.bincount(np.array(places, int), minlength=len(floor_cells))
    return int(max(large, key=lambda one: (objects_in[one], one != SKY, floor_cells[one])))
