"""Joins pointer samples into line segments, and finds the tiles that each segment touches."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

TILE_TEXELS = 16  # texels a side
BIN_SEGMENTS = 32  # segments per pass: a tile lists those that touch it in a 32-bit mask, its bin
FAR = 100.0  # a pointer is clamped to this many pictures away, to keep float32 precise enough
_MARGIN_TEXELS = 2  # the composite's filtering reads this far across a tile's edge


class Point(NamedTuple):
    time: float
    x: float  # in picture heights, from the bottom left
    y: float
    pressure: float


Segment = tuple[Point, Point]  # position and pressure are linear in time between the two


class Strokes:
    """The samples not yet joined, and the last sample of each finger that is down."""

    def __init__(self) -> None:
        self._queue: list[tuple[int, Point | None]] = []
        self._heads: dict[int, Point] = {}

    def add(self, finger: int, point: Point | None) -> None:
        """Queue a sample, or with None the end of a stroke."""
        self._queue.append((finger, point))

    def restart(self, t: float) -> None:
        """Time went back to `t`: end all strokes, and drop the samples that are later than `t`."""
        self._heads.clear()
        self._queue = [(finger, at) for finger, at in self._queue if not at or at.time <= t]

    def join(self) -> tuple[list[Segment], bool]:
        """The segments that the queue completes, and whether a stroke went back in time."""
        segments: list[Segment] = []
        went_back = False
        for finger, point in self._queue:
            head = self._heads.pop(finger, None)
            if point is None:
                continue
            if head and point.time < head.time:
                went_back = True
                segments.clear()
                self._heads.clear()
            elif head and point.time > head.time and (head.pressure > 0 or point.pressure > 0):
                segments.append((head, point))
            self._heads[finger] = point
        self._queue.clear()
        return segments, went_back

    @property
    def first_time(self) -> float:
        """Of the samples not yet joined."""
        return min((point.time for _, point in self._queue if point), default=math.inf)

    @property
    def known_until(self) -> float:
        """The time up to which all input is known: that of the stalest unfinished stroke."""
        return min((head.time for head in self._heads.values()), default=math.inf)


def cut(segments: list[Segment], t: float) -> tuple[list[Segment], list[Segment]]:
    """Split the segments into their parts before and after time `t`."""
    before, after = [], []
    for start, end in segments:
        if end.time <= t:
            before.append((start, end))
        elif start.time >= t:
            after.append((start, end))
        else:
            along = (t - start.time) / (end.time - start.time)
            middle = Point(t, *(start[n] + along * (end[n] - start[n]) for n in (1, 2, 3)))
            before.append((start, middle))
            after.append((middle, end))
    return before, after


class Tiles:
    """The grid of tiles over a history. Arrays are indexed by row, from the bottom, and column."""

    def __init__(self, size: Size) -> None:
        width, self._height = size
        self.shape = (math.ceil(self._height / TILE_TEXELS), math.ceil(width / TILE_TEXELS))
        y, x = np.indices(self.shape) * TILE_TEXELS
        self.texels = np.minimum(TILE_TEXELS, width - x) * np.minimum(TILE_TEXELS, self._height - y)

    def bins(self, segments: list[Segment], radius: float) -> NDArray[np.uint32]:
        """For each tile, bit n is set if the tile is in the bounding box of segment n's brush."""
        bins = np.zeros(self.shape, np.uint32)
        for n, (start, end) in enumerate(segments):
            bins[self._span(start.y, end.y, radius), self._span(start.x, end.x, radius)] |= 1 << n
        return bins

    def _span(self, a: float, b: float, radius: float) -> slice:
        first = ((min(a, b) - radius) * self._height - _MARGIN_TEXELS) // TILE_TEXELS
        last = ((max(a, b) + radius) * self._height + _MARGIN_TEXELS) // TILE_TEXELS
        return slice(max(int(first), 0), max(int(last) + 1, 0))
