"""The parts of a level that walls separate from each other."""

import numpy as np
from numpy.typing import NDArray

from game.world.level import Cell

SKY = 1  # the number of the open air above the map, and of all that is joined to it


class Regions:
    """Numbers the cells, so that two have the same number if no wall lies between them.

    A wall has the number 0.
    """

    def __init__(self, cells: NDArray[np.uint8]) -> None:
        is_open = np.pad(cells < Cell.SOLID, ((1, 0), (0, 0)), constant_values=True)
        self.numbers = _connected(is_open)[1:]

    def at(self, column: int, row: int) -> int:
        """Beyond the map's sides and bottom, the nearest cell counts."""
        if row < 0:
            return SKY
        height, width = self.numbers.shape
        return int(self.numbers[min(row, height - 1), min(max(column, 0), width - 1)])


def _connected(is_open: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Union-find over the runs of open cells in each row, in numpy: a map has up to a million."""
    begins_run = is_open.copy()
    begins_run[:, 1:] &= ~is_open[:, :-1]
    runs = begins_run.cumsum().reshape(is_open.shape) * is_open
    touching = is_open[:-1] & is_open[1:] & (begins_run[:-1] | begins_run[1:])
    pairs = np.stack([runs[:-1][touching], runs[1:][touching]])
    roots = np.arange(runs.max() + 1)
    while pairs.size:
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while (roots != roots[roots]).any():
            roots = roots[roots]
        pairs = roots[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    return np.asarray(roots[runs])


def floors(is_solid: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The open cells that have a solid one below them."""
    found = np.zeros_like(is_solid)
    found[:-1] = ~is_solid[:-1] & is_solid[1:]
    return found
