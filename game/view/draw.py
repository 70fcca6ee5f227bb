"""The draw list: one frame as plain numbers. The view fills it in and the renderer reads it.

World lengths are tiles and screen lengths are pixels; y points down in both.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from game.view.glass import GlassFrame
from game.world.level import TILE
from game.world.state import Actor, Event

Size = tuple[int, int]
Rect = tuple[int, int, int, int]
Colour = tuple[float, float, float, float]
Floats = NDArray[np.float32]
Row = tuple[float, ...]
Rows = list[Row]
"""Instances of one shader, a tuple of attributes each."""
Placed = TypeVar("Placed", Actor, Event)

CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)
ROUND = 99.0
"""A corner radius that makes a circle or a capsule of any box."""
SKY_SIZE = 30.0, 17.0
"""The picture shows at least this many of the sky's units, as in shaders/frame.glsl."""

_STILL = (0.0,) * 5  # no motion, in world space
# Where these columns start in a row.
_MOTION = 16
_SPACE = 20


class Motion(IntEnum):
    """How shaders/sprite.vert animates a row."""

    STILL = 0
    SPIN = 1
    SWING = 2
    COIN = 3  # turns over and bobs
    PULSE = 4
    RISE = 5  # travels along its arm, fading in and out
    HAND = 6  # turns with the moon's dial
    COUNTDOWN = 7  # goes out once the dial has passed its phase


class Space(IntEnum):
    """What a row's position is measured from. The last two are in the units of the sky."""

    WORLD = 0
    SKY = 1  # the picture's centre
    HORIZON = 2  # the same, but it slides a little with the camera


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
    pointed: int = 0,
    flash: float = 0.0,
    dissolve: float = 0.0,
) -> Row:
    """A rounded box centred on (x, y), or a row of `pointed` triangles with their tips up."""
    form = radius, angle, rim_width, pointed
    return x, y, width / 2, height / 2, *form, *fill, *rim, *_STILL, flash, dissolve


def glow(x: float, y: float, radius: float, colour: Colour, along: float = 0, up: float = 0) -> Row:
    """Additive light round a point, or round a box with half sizes `along` and `up`."""
    radius *= 0.92  # The rest would be too faint to be worth its pixels.
    box = x, y, along + radius, up + radius
    return *box, radius, 0, 0, -1, *colour[:3], 1.6 * colour[3], *CLEAR, *_STILL, 0, 0


def gear(x: float, y: float, radius: float, colour: Colour, large: bool) -> Row:
    """For shaders/gear.frag. A large gear has 16 teeth, and a small one 8."""
    return shape(x, y, 2 * radius, 2 * radius, colour, pointed=large)


def animated(
    row: Row, motion: Motion, per_minute: int = 0, phase: float = 0, arm: float = 0
) -> Row:
    """The row with a motion. `arm` moves it that far up from the point that it turns about."""
    return *row[:_MOTION], motion, per_minute, phase, arm, *row[_SPACE:]


def placed(space: Space, rows: Rows) -> Rows:
    return [(*row[:_SPACE], space, *row[_SPACE + 1 :]) for row in rows]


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
    energy_bars: list["EnergyBar"] = field(default_factory=list)  # only in the lab's overlay


class Sign(NamedTuple):
    """A layer that was laid out once, and is moved by whole pixels and faded when it is drawn."""

    layer: Layer
    x: int
    y: int
    opacity: float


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

    def overlaps(self, left: float, top: float, right: float, bottom: float) -> bool:
        x, y, width, height = self
        across, down = width / 2, height / 2
        return left - across < x < right + across and top - down < y < bottom + down

    def cull(self, items: Iterable[Placed], margin: float = 2.0) -> list[Placed]:
        """The actors or events that it sees. Their places are in sub-pixels, as in the world."""
        x, y = self.x * TILE, self.y * TILE
        across = (self.width / 2 + margin) * TILE
        down = (self.height / 2 + margin) * TILE
        return [item for item in items if abs(item.y - y) < down and abs(item.x - x) < across]


class Phases(NamedTuple):
    """All that the shaders know of time. Every value stays small, so float32 holds it exactly."""

    drift: float = 0.0  # the effect clock, from 0 to 1 in a minute
    machine: float = 0.0  # the same from the run's step, so it turns back in a rewind
    dial: float = 0.0  # the hand on the moon, in turns
    flows: tuple[float, ...] = (0.0,) * 4  # the UV offsets of conveyors and of the goal's field


@dataclass(slots=True)
class Backdrop:
    """What is in the sky. It is built once for each level."""

    dial: tuple[float, float, float]  # the moon's x, y and outer radius, which hints keep clear of
    aurora: bool = False  # instead of clouds
    gears: Rows = field(default_factory=list)
    shapes: Rows = field(default_factory=list)
    deadline_dial: Rows = field(default_factory=list)  # It shows in front of walls, too.


class ClockFaces(NamedTuple):
    """The great clocks in view, which are behind the ground. Their parts go from back to front."""

    glass: Rows  # for shaders/clock_face.frag
    gears: Rows
    marks: Rows


class Sky(NamedTuple):
    backdrop: Backdrop
    colours: Floats  # the theme's part of shaders/frame.glsl
    scroll: tuple[float, float] = (0.0, 0.0)  # the camera, in tiles from the level's bottom left
    progress: float = 0.0  # how far the camera is across the level, from 0 to 1
    brightness: float = 1.0


class Ground(NamedTuple):
    """A level's cells, as boxes for shaders/ground.vert. It is built once for each level."""

    gaps: Rows  # where the sky can be seen
    walls: Rows
    wall_edges: Rows
    rock: Rows
    rock_edges: Rows
    gears: Rows


class Sparks(NamedTuple):
    """Bursts of particles, which are uploaded only when `bursts` is a new object."""

    bursts: Rows | Floats
    seconds: float  # since the epoch from which their births are counted


@dataclass(slots=True, kw_only=True)
class Sprites:
    """Glows are drawn first, and shapes over them."""

    glows: Rows = field(default_factory=list)
    shapes: Rows = field(default_factory=list)


class Fixtures(NamedTuple):
    """Objects that stay in one place, such as coins and flags. The shaders animate them."""

    cold_zones: Rows  # the corners of each
    snowflakes: Rows  # the large ones that mark those zones
    flows: Rows
    sprites: Rows


@dataclass(slots=True)
class Scenery(Sprites):
    """The world, in linear light, from back to front. Only its own sprites are new each frame."""

    frustum: Frustum
    phases: Phases
    sky: Sky
    ground: Ground
    fixtures: Fixtures
    sparks: Sparks
    clock_faces: ClockFaces
    colour_grade: tuple[float, float] = (0.0, 0.0)  # the strengths of the focus and rewind looks
    wash: Colour = CLEAR  # slow motion's tint for the sky and the ground, and its strength
    letterbox: Rows = field(default_factory=list)  # over the ground, and under all that matters


class EnergyBar(NamedTuple):
    rect: Rect
    fill: float
    offset: tuple[float, float]
    repeat: bool = True
    drain: float = 0.0  # from 0 to 1: how strongly to show that energy is being spent
    opacity: float = 1.0


@dataclass(slots=True)
class DrawList:
    size: Size
    scenery: Scenery
    glass: GlassFrame
    signs: list[Sign]
    layers: list[Layer]  # over the signs
    energy_bar: EnergyBar
