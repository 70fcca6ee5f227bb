"""Rectangles that split the picture, so that each part is drawn with the cheapest shader."""

import math
from itertools import groupby, pairwise, product

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

PixelBox = tuple[int, int, int, int]  # left, bottom, width and height, in pixels


def border(size: Size, heights: float) -> tuple[list[PixelBox], list[PixelBox]]:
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


def runs(tiles: NDArray[np.bool_], tile_width: float, tile_height: float) -> list[PixelBox]:
    """One box for each run of marked tiles in a row. Rows that are alike share their boxes."""
    boxes = []
    rows = 0
    for marks, alike in groupby(tiles.tolist()):
        bottom = round(rows * tile_height)
        rows += len(list(alike))
        top = round(rows * tile_height)
        changes = [n for n, (a, b) in enumerate(pairwise([False, *marks, False])) if a != b]
        edges = [round(column * tile_width) for column in changes]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            boxes.append((left, bottom, right - left, top - bottom))
    return boxes


def overlaps(these: list[PixelBox], those: list[PixelBox]) -> list[PixelBox]:
    """The intersections of two lists of boxes."""
    boxes = []
    for (x, y, width, height), (other_x, other_y, other_width, other_height) in product(
        these, those
    ):
        left, right = max(x, other_x), min(x + width, other_x + other_width)
        bottom, top = max(y, other_y), min(y + height, other_y + other_height)
        if left < right and bottom < top:
            boxes.append((left, bottom, right - left, top - bottom))
    return boxes
