"""Joins pointer samples into line segments, and finds the tiles that each segment touches."""

import math

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

TILE_TEXELS = 16  # texels a side
BIN_SEGMENTS = 32  # segments per pass: a tile lists those that touch it in a 32-bit mask, its bin
FAR = 100.0  # a pointer is clamped to this many pictures away, to keep float32 precise enough

Point = tuple[float, float, float, float]  # time, x and y in heights from the bottom left, pressure
Segments = NDArray[np.float64]  # (count, 2, 4): the two ends of each, as points
TIME, PLACE = 0, slice(1, 3)


def no_segments() -> Segments:
    return np.empty((0, 2, 4))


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
        self._queue = [(finger, at) for finger, at in self._queue if not at or at[TIME] <= t]

    def join(self) -> tuple[Segments, bool]:
        """The segments that the queue completes, and whether a stroke went back in time."""
        ends: list[tuple[Point, Point]] = []
        went_back = False
        for finger, point in self._queue:
            head = self._heads.pop(finger, None)
            if point is None:
                continue
            if head and point[TIME] < head[TIME]:
                went_back = True
                ends.clear()
                self._heads.clear()
            elif head and point[TIME] > head[TIME] and (head[3] > 0 or point[3] > 0):
                ends.append((head, point))
            self._heads[finger] = point
        self._queue.clear()
        return np.array(ends).reshape(-1, 2, 4), went_back

    @property
    def known_until(self) -> float:
        """The time up to which all input is known: that of the stalest unfinished stroke."""
        return min((head[TIME] for head in self._heads.values()), default=math.inf)


def cut(segments: Segments, t: float) -> tuple[Segments, Segments]:
    """Split the segments into their parts before and after time `t`."""
    before = segments[segments[:, 0, TIME] < t]
    after = segments[segments[:, 1, TIME] > t]
    for part, end, crosses in ((before, 1, np.greater), (after, 0, np.less)):
        which = crosses(part[:, end, TIME], t)
        if which.any():
            first, last = part[which, 0], part[which, 1]
            along = (t - first[:, :1]) / (last[:, :1] - first[:, :1])
            part[which, end] = first + along * (last - first)
            part[which, end, TIME] = t
    return before, after


class Tiles:
    """The grid of tiles over a history, as flat arrays in rows from the bottom left."""

    def __init__(self, size: Size) -> None:
        width, height = size
        self.shape = (math.ceil(height / TILE_TEXELS), math.ceil(width / TILE_TEXELS))
        y, x = np.indices(self.shape).reshape(2, -1) * TILE_TEXELS
        self.corners = np.stack([x, y], axis=1)
        self.texels = np.minimum(TILE_TEXELS, width - x) * np.minimum(TILE_TEXELS, height - y)
        self._centres = (self.corners + TILE_TEXELS / 2) / height
        # A margin of two texels, because the composite's filtering reads across a tile's edge.
        self._half_diagonal = (TILE_TEXELS * math.sqrt(0.5) + 2) / height

    def touched(self, segments: Segments, reach: float) -> NDArray[np.bool_]:
        """For each tile and each segment, whether the brush can get to the tile."""
        start = segments[:, 0, PLACE]
        travel = segments[:, 1, PLACE] - start
        offset = self._centres[:, None] - start
        along = (offset * travel).sum(2) / np.maximum((travel * travel).sum(1), 1e-30)
        miss = offset - along.clip(0, 1)[..., None] * travel
        near: NDArray[np.bool_] = (miss * miss).sum(2) <= (reach + self._half_diagonal) ** 2
        return near
