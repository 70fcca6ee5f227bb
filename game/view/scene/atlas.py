"""Scrolling textures, generated into one atlas, and the quads that show them.

Each region is padded with what lies beyond its own edge: its far side if it is tileable, and the
edge itself if not. Bilinear filtering then meets no seam and never reads a neighbour.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.view.draw import Colour

Image = NDArray[np.uint8]
_PADDING = 1


class Region(NamedTuple):
    """A rectangle of the atlas, in texture coordinates."""

    u: float
    v: float
    width: float
    height: float
    tileable: bool


class Atlas:
    """Grey images side by side, each given as (pixels, whether it is tileable)."""

    def __init__(self, images: Mapping[str, tuple[Image, bool]]) -> None:
        width = sum(image.shape[1] + 2 * _PADDING for image, _ in images.values())
        height = max(image.shape[0] + 2 * _PADDING for image, _ in images.values())
        self.pixels: Image = np.zeros((height, width), np.uint8)
        self.regions: dict[str, Region] = {}
        left = 0
        for name, (image, tileable) in images.items():
            padded = np.pad(image, _PADDING, mode="wrap" if tileable else "edge")
            self.pixels[: padded.shape[0], left : left + padded.shape[1]] = padded
            corner = (left + _PADDING) / width, _PADDING / height
            extent = image.shape[1] / width, image.shape[0] / height
            self.regions[name] = Region(*corner, *extent, tileable)
            left += padded.shape[1]


def flow(
    box: tuple[float, float, float, float],
    region: Region,
    repeats: tuple[float, float],
    scrolls: tuple[float, float],
    light: Colour,
) -> tuple[float, ...]:
    """An additive quad that shows a region. `box` is its left, top, width and height.

    Its UV offset is the conveyors' offset times `scrolls[0]`, plus the field's times `scrolls[1]`.
    """
    return *box, *region[:4], *repeats, *scrolls, *light, region.tileable


@cache
def game_atlas() -> Atlas:
    v, u = (np.mgrid[0:64, 0:64] + 0.5) / 64
    chevron = np.abs((u + 0.7 * np.abs(v - 0.5)) % 1 - 0.5)
    turn = 2 * np.pi
    ripple = np.sin(turn * (2 * v + 0.16 * np.sin(turn * u))) * 0.5 + 0.5
    threads = np.sin(turn * (3 * u + 0.2 * np.sin(turn * v))) * 0.5 + 0.5
    images = {
        "conveyor": (np.clip((0.2 - chevron) * 20, 0.02, 1), True),
        "field": (0.1 + 0.35 * ripple**3 + 0.55 * threads**6 * ripple, True),
        "beam": (v**3 * np.sin(np.pi * u) ** 2, False),
    }
    return Atlas({name: ((a * 255).astype(np.uint8), t) for name, (a, t) in images.items()})
