"""Each level's palette, sky and landmark, chosen by the map's `theme` property."""

from collections.abc import Callable
from operator import add
from typing import NamedTuple

import numpy as np

from game.files.text import canonical
from game.view.draw import Backdrop, Colour, Floats
from game.view.scene import landmarks
from game.world.level import Level


class Colours(NamedTuple):
    """Each is 0xRRGGBB, roughly as it will be displayed."""

    zenith: int
    sky: int
    horizon: int
    halo: int  # added round the sun or the moon
    cloud: int  # added for clouds or the aurora
    far_hills: int
    middle_hills: int
    near_hills: int
    wall: int
    rock: int
    topsoil: int  # added to rock near the air
    ledge: int  # the line along whatever can be stood on


class Theme(NamedTuple):
    colours: Colours
    landmark: Callable[[Backdrop], None] | None
    sun: tuple[float, float, float] = (*landmarks.MOON, 0.0)  # x, y, radius: with 0, only a halo
    starlight: float = 1.0
    aurora: bool = False
    gear_share: float = 0.4  # of the places that have room for gears
    has_clock_tower: bool = False

    @property
    def gear_colour(self) -> Colour:
        red, green, blue = map(add, _linear(self.colours.topsoil), _linear(self.colours.wall))
        return red, green, blue, 0.6

    def packed(self) -> Floats:
        """Its part of the uniform block in shaders/frame.glsl. A vec3 there takes four floats."""
        rows = [(*_linear(colour), 0) for colour in self.colours]
        return np.array([*rows, (*self.sun, self.starlight)], np.float32)


def _linear(colour: int) -> list[float]:
    return [(byte / 255) ** 2 for byte in colour.to_bytes(3)]


def _colours(sky: str, hills: str, ground: str) -> Colours:
    """Each string holds colours in hexadecimal, in the order of the fields of `Colours`."""
    return Colours(*(int(word, 16) for word in f"{sky} {hills} {ground}".split()))


THEMES = {
    "": Theme(
        _colours(
            "080e2a 14285e 1e5890 223c5c 00525a",
            "17376a 102550 0b1838",
            "1c2e52 121e3a 1a3860 40d0e8",
        ),
        None,
        aurora=True,
    ),
    "dusk": Theme(
        _colours(
            "23366e 6a548c dc8a68 a87840 b87060",
            "7c4c78 50386a 30284e",
            "624a78 30223c 54403c ffd8a0",
        ),
        landmarks.windmill,
        sun=(2.0, -0.3, 1.7),
        starlight=0.0,
        gear_share=0.3,
    ),
    "ember": Theme(
        _colours(
            "180c26 481838 a83c30 783818 a04020",
            "4a1a34 301430 1e0e22",
            "4c2a42 281828 48282c f8d8c8",
        ),
        landmarks.hourglass,
        sun=(-5.0, 1.5, 0.0),
        starlight=0.3,
    ),
    "twilight": Theme(
        _colours(
            "0a1a40 1a4878 78a0a0 604838 906068",
            "28507a 1a3460 122244",
            "2c4870 18223c 1c4050 a0f0d8",
        ),
        landmarks.observatory,
        sun=(-1.0, 2.0, 0.0),
        starlight=0.8,
    ),
    "clockwork": Theme(
        _colours(
            "06161e 0c3438 387058 384830 485838",
            "144440 0e3032 0a2026",
            "244846 22221e 443a20 f0d090",
        ),
        landmarks.great_clock,
        starlight=0.6,
        gear_share=1.0,
    ),
    "frost": Theme(
        _colours(
            "061228 10345c 3878a8 284460 109070",
            "5080b0 305888 1c3860",
            "305480 182a48 385878 e8f8ff",
        ),
        landmarks.lighthouse,
        aurora=True,
        gear_share=0.25,
    ),
    "midnight": Theme(
        _colours(
            "060a20 142058 3c54a0 485888 6070a8",
            "283878 1e2a62 162050",
            "303a6c 16182c 2c3050 d0dcff",
        ),
        landmarks.town,
        starlight=1.4,
        gear_share=0.7,
        has_clock_tower=True,
    ),
}

DAWN = Theme(
    _colours(
        "3868a8 88a0c0 ffc890 b09050 c09078", "9080a0 686490 444870", "6c6488 383050 6c5448 fff0c0"
    ),
    None,
    sun=(-10.5, -0.6, 1.7),
    starlight=0.0,
)
"""The colours that a level fades to when the player stops its clock."""


def theme_of(level: Level) -> Theme:
    return THEMES.get(canonical(level.theme), THEMES[""])
