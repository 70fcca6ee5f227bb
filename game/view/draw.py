"""The draw list: one frame as plain numbers. The view fills it in and the renderer reads it.

World lengths are tiles and screen lengths are pixels; y points down in both.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from game.view.glass import GlassFrame

Size = tuple[int, int]
Rect = tuple[int, int, int, int]
Colour = tuple[float, float, float, float]
Floats = NDArray[np.float32]
Rows = list[tuple[float, ...]]
"""Instances of one shader, a tuple of attributes each."""

CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)


def shape(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: Colour,
    *,
    radius: float = 0.0,
    rim: Colour = CLEAR,
    rim_width: float = 0.0,
    angle: float = 0.0,
    pointed: bool = False,
    flash: float = 0.0,
    dissolve: float = 0.0,
) -> tuple[float, ...]:
    """A rounded box centred on (x, y); `pointed` makes it a triangle with its tip up."""
    form = radius, angle, rim_width, pointed
    return x, y, width / 2, height / 2, *form, *fill, *rim, flash, dissolve


def glow(
    x: float, y: float, radius: float, colour: Colour, along: float = 0.0, up: float = 0.0
) -> tuple[float, ...]:
    """Additive light round a point, or round a box with half sizes `along` and `up`."""
    red, green, blue, strength = colour
    return x, y, along, up, radius, red * strength, green * strength, blue * strength


def faded(colour: Colour, opacity: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * opacity


def mixed(start: Colour, end: Colour, amount: float) -> Colour:
    red, green, blue, alpha = (a + (b - a) * amount for a, b in zip(start, end, strict=True))
    return red, green, blue, alpha


class Text(NamedTuple):
    """(x, y) is the left end of the line, half way up a capital letter."""

    words: str
    x: int
    y: int
    size_px: int
    bold: bool
    colour: Colour


class Typeface(Hashable, Protocol):
    def width(self, words: str, size_px: int, bold: bool) -> int: ...

    def pieces(self, words: str, size_px: int, bold: bool) -> tuple[tuple[str, int], ...]:
        """The words and digits that are each cached as one image, and the x of each."""

    def picture(self, piece: str, size_px: int, bold: bool) -> tuple[NDArray[np.uint8], int]:
        """A piece's alpha mask, and the row that is half way up a capital letter."""


@dataclass(slots=True)
class Layer:
    """Shapes, then text, in display colours. Reuse the object to avoid uploading it again."""

    shapes: Rows = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


class Frustum(NamedTuple):
    """The part of the world that is in the picture: its centre and size."""

    x: float
    y: float
    width: float
    height: float

    def uv(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) / self.width + 0.5, (y - self.y) / self.height + 0.5

    def sees(self, x: float, y: float, margin: float = 2.0) -> bool:
        across, down = self.width / 2 + margin, self.height / 2 + margin
        return abs(x - self.x) < across and abs(y - self.y) < down


class Sky(NamedTuple):
    scroll: tuple[float, float]  # the camera, in tiles from the level's bottom left
    variety: float  # 0 to 1: each level has its own ridges and aurora
    drift: float  # 0 to 1, periodic: the aurora, the stars and the snow
    dial: float  # 0 to 1, periodic: the hand on the moon


@dataclass(eq=False, slots=True)
class Ground:
    """The part of a level that never moves. It is the same object until the camera moves on."""

    gaps: Floats  # where the sky can be seen
    edges: Floats
    rock: Floats
    decor: Floats
    spikes: Rows
    glows: Rows
    conveyors: list[tuple[int, int, int, int]]  # column, row, length, direction


class Sparks(NamedTuple):
    """Bursts of particles, which are uploaded only when `bursts` is a new array."""

    bursts: Floats
    seconds: float  # since the epoch from which their births are counted


@dataclass(slots=True)
class Scenery:
    """The world, in linear light, from back to front."""

    frustum: Frustum
    sky: Sky
    ground: Ground
    sparks: Sparks
    snow: list[tuple[float, float, float, float]] = field(default_factory=list)  # box corners
    glows: Rows = field(default_factory=list)
    flows: Rows = field(default_factory=list)
    shapes: Rows = field(default_factory=list)
    colour_grade: tuple[float, float] = (0.0, 0.0)  # the slow-motion and rewind looks


class EnergyBar(NamedTuple):
    rect: Rect
    fill: float
    offset: tuple[float, float]
    repeat: bool = True


@dataclass(slots=True)
class DrawList:
    size: Size
    scenery: Scenery
    glass: GlassFrame
    layers: list[Layer]
    energy_bar: EnergyBar
