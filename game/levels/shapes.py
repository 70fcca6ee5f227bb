"""The cells that a rectangle, a polygon or a line covers, for maps that draw their walls so."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from game.files import limits
from game.levels.tiled import Map, Object, check_size


class Shape:
    """The constructor only checks the map's limits. The slow work is left to `cells`."""

    def __init__(self, tiled: Map, item: Object) -> None:
        self._points = tiled.corners(item)
        self._closed = item.closed
        xs, ys = zip(*self._points, strict=True)
        left, right = _span(min(xs), max(xs))
        top, bottom = _span(min(ys), max(ys))
        if not item.closed:  # A line is a surface to stand on, so its cells lie below it.
            top, bottom = math.floor(min(ys) + 0.5), math.floor(max(ys) + 1.5)
        if not tiled.infinite:  # Authors often fence a map in with walls that lie outside it.
            left, right = max(left, 0), min(right, tiled.size[0])
            top, bottom = max(top, 0), min(bottom, tiled.size[1])
        self.left, self.top = left, top
        self.width = max(right - left, 0)
        self.height = max(bottom - top, 0)
        self.box = left, top, right, bottom
        self.is_box = item.closed and len(xs) == 4 and len(set(xs)) == len(set(ys)) == 2
        work = self.width * self.height
        if not self.is_box:
            work += math.ceil(sum(math.dist(*edge) for edge in pairwise(self._points)))
        tiled.count(work, limits.MAX_LAYER_CELLS, "cells in layers")
        if tiled.infinite:
            check_size(self.width, self.height)

    def cells(self) -> NDArray[np.bool_]:
        """Which cells of its box it covers. If it holds no cell's centre, it counts as a line."""
        if self.is_box or min(self.width, self.height) <= 1:
            return np.ones((self.height, self.width), bool)
        points = np.array(self._points) - (self.left, self.top)
        if self._closed and (inside := self._inside(points)).any():
            return inside
        return self._along(points)

    def _inside(self, starts: NDArray[np.float64]) -> NDArray[np.bool_]:
        """A cell is inside if an odd number of edges cross its row to the left of its centre."""
        ends = np.roll(starts, -1, axis=0)
        edge_rows = np.sort(np.stack([starts[:, 1], ends[:, 1]]), axis=0)
        first, last = (edge_rows + 0.5).clip(0, self.height).astype(int)
        edges = np.repeat(np.arange(len(starts)), last - first)  # once for each row that it crosses
        rows = first[edges] + np.arange(len(edges)) - np.searchsorted(edges, edges)
        x0, y0 = starts[edges].T
        x1, y1 = ends[edges].T
        xs = x0 + (rows + 0.5 - y0) * (x1 - x0) / (y1 - y0)
        crossings = np.zeros((self.height, self.width + 1), bool)
        np.logical_xor.at(crossings, (rows, (xs + 0.5).clip(0, self.width).astype(int)), True)
        return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]

    def _along(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        distances = np.hypot(*np.diff(points, axis=0, prepend=points[:1]).T).cumsum()
        steps = np.arange(0, distances[-1] + 0.5, 0.5)
        xs, ys = (np.interp(steps, distances, at) for at in points.T)
        near = (xs >= -0.5) & (xs <= self.width + 0.5) & (ys >= -1) & (ys <= self.height + 0.5)
        rows = (ys[near] + 0.5).clip(0, self.height - 1)
        columns = xs[near].clip(0, self.width - 1)
        cells = np.zeros((self.height, self.width), bool)
        cells[rows.astype(int), columns.astype(int)] = True
        return cells


def _span(start: float, end: float) -> tuple[int, int]:
    """Each end goes to the nearest line between cells. A thin shape still gets one cell."""
    first, last = math.floor(start + 0.5), math.floor(end + 0.5)
    middle = math.floor((start + end) / 2)
    return (first, last) if first < last else (middle, middle + 1)
