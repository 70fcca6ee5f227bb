"""Rectangles that split the picture, so that each part is drawn with the cheapest shader."""

import math
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from game.render.gl import Size

PixelBox = tuple[int, int, int, int]  # left, bottom, width and height, in pixels


def parts(
    size: Size, reach: float, wiped: NDArray[np.bool_], tile: tuple[float, float]
) -> dict[str, list[PixelBox]]:
    """The whole picture in at most five boxes, sorted into BARE, ICED, and iced but WIPED.

    Ice lies within `reach` picture heights of an edge. `tile` is a tile of `wiped`, in pixels.
    """
    width, height = size
    band = math.ceil(reach * height)
    iced, bare = [(0, 0, width, height)], []
    if 2 * band < min(size):
        middle = height - 2 * band
        iced = [(0, y, width, band) for y in (0, height - band)]
        iced += [(x, band, band, middle) for x in (0, width - band)]
        bare = [(band, band, width - 2 * band, middle)]
    boxes: dict[str, list[PixelBox]] = {"WIPED": [], "ICED": [], "BARE": bare}
    for x, y, box_width, box_height in iced:
        rows = slice(int(y / tile[1]), math.ceil((y + box_height) / tile[1]))
        columns = slice(int(x / tile[0]), math.ceil((x + box_width) / tile[0]))
        part = "WIPED" if np.count_nonzero(wiped[rows, columns]) else "ICED"
        boxes[part].append((x, y, box_width, box_height))
    return boxes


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
            boxes.append((left, bottom, right - left, top - bottom))
    return boxes
