"""Rectangles that split the picture, so that each part is drawn with the cheapest shader.

An `if` in one shader could not skip the places with no ice: llvmpipe runs both sides of every `if`.
"""

import math
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

PixelBox = tuple[int, int, int, int]  # left, bottom, right and top, in pixels


def parts(
    size: Size, reach: float, wiped: NDArray[np.bool_], tile: tuple[float, float]
) -> dict[str, list[PixelBox]]:
    """The whole picture in a few boxes, sorted into BARE, ICED, and iced but maybe WIPED.

    Ice lies within `reach` picture heights of an edge. `tile` is a tile of `wiped`, in pixels.
    """
    width, height = size
    band = math.ceil(reach * height)
    bare, iced = _split((0, 0, width, height), (band, band, width - band, height - band))
    boxes: dict[str, list[PixelBox]] = {"WIPED": [], "ICED": [], "BARE": bare}
    wipes = _bounds(wiped, tile)
    for box in iced:
        inside, outside = _split(box, wipes)
        boxes["WIPED"] += inside
        boxes["ICED"] += outside
    return boxes


def _split(box: PixelBox, other: PixelBox) -> tuple[list[PixelBox], list[PixelBox]]:
    """The part of `box` that is inside `other`, if any, and up to four parts around it."""
    left, bottom, right, top = box
    x0, y0 = max(left, other[0]), max(bottom, other[1])
    x1, y1 = min(right, other[2]), min(top, other[3])
    if x0 >= x1 or y0 >= y1:
        return [], [box]
    below = (left, bottom, right, y0)
    above = (left, y1, right, top)
    around = below, above, (left, y0, x0, y1), (x1, y0, right, y1)
    return [(x0, y0, x1, y1)], [part for part in around if part[0] < part[2] and part[1] < part[3]]


def _bounds(tiles: NDArray[np.bool_], tile: tuple[float, float]) -> PixelBox:
    """The smallest box that holds all the marked tiles."""
    rows, columns = (indices.tolist() for indices in tiles.nonzero())
    if not rows:
        return 0, 0, 0, 0
    left = round(min(columns) * tile[0])
    right = round((max(columns) + 1) * tile[0])
    return left, round(rows[0] * tile[1]), right, round((rows[-1] + 1) * tile[1])


def runs(tiles: NDArray[np.bool_], tile: tuple[float, float]) -> list[PixelBox]:
    """One box for each run of marked tiles in a row. Rows that are alike share their boxes."""
    tile_width, tile_height = tile
    boxes = []
    rows = 0
    for marks, alike in groupby(tiles.tolist()):
        bottom = round(rows * tile_height)
        rows += len(list(alike))
        top = round(rows * tile_height)
        changes = [n for n, (a, b) in enumerate(pairwise([False, *marks, False])) if a != b]
        edges = [round(column * tile_width) for column in changes]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            boxes.append((left, bottom, right, top))
    return boxes
