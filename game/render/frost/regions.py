"""The parts of the picture that the composite has to pay for. It uses no time."""

import math

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

Box = tuple[int, int, int, int]  # left, bottom, width and height, in pixels


def border(size: Size, heights: float) -> tuple[list[Box], list[Box]]:
    """The boxes within `heights` of an edge, and the box inside them if there is one."""
    width, height = size
    band = math.ceil(heights * height)
    if 2 * band >= min(size):
        return [(0, 0, width, height)], []
    middle = height - 2 * band
    outer = [
        (0, 0, width, band),
        (0, height - band, width, band),
        (0, band, band, middle),
        (width - band, band, band, middle),
    ]
    return outer, [(band, band, width - 2 * band, middle)]


def runs(tiles: NDArray[np.bool_], tile_width: float, tile_height: float) -> list[Box]:
    """One box for each run of marked tiles in a row."""
    rows, columns = np.nonzero(np.diff(tiles, axis=1, prepend=False, append=False))
    boxes = []
    for row, first, last in zip(rows[::2], columns[::2], columns[1::2], strict=True):
        left, bottom = round(first * tile_width), round(row * tile_height)
        right, top = round(last * tile_width), round((row + 1) * tile_height)
        boxes.append((left, bottom, right - left, top - bottom))
    return boxes
