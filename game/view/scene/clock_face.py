"""The face of a great clock, round a goal that is its hub. It is only scenery.

The hub itself is drawn with the machinery, because a switch unlocks it.
"""

import math
from functools import lru_cache

from game.view.draw import (
    ROUND,
    ClockFaces,
    Colour,
    Frustum,
    Motion,
    Row,
    Rows,
    animated,
    faded,
    mixed,
    shape,
)
from game.view.scene.landmarks import countdown_lights, gear_pair
from game.world.layout import Layout
from game.world.level import TILE, LevelObject

_NUMERALS = ["XII", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI"]
_NUMERAL_REACH = 0.825  # This and the next two are in radii of the face.
_NUMERAL_HEIGHT = 0.13
_LETTER_WIDTHS = {"I": 0.036, "V": 0.078, "X": 0.078}
_MOONLIGHT: Colour = (0.15, 0.26, 0.56, 1.0)
_SUNLIGHT: Colour = (1.15, 0.74, 0.34, 1.0)
_INK: Colour = (0.006, 0.010, 0.035, 1.0)
_BRASS: Colour = (0.36, 0.24, 0.085, 1.0)
_WORKS: Colour = (0.035, 0.06, 0.14, 0.55)  # the gears, seen through the glass


def hubs_in_view(layout: Layout, view: Frustum) -> tuple[LevelObject, ...]:
    """Those whose faces are in the picture."""
    return tuple(h for h in layout.hubs if view.sees(h.x / TILE, h.y / TILE, h.clock_radius / TILE))


def clock_faces(hubs: tuple[LevelObject, ...], brightness: float, dawn: float) -> ClockFaces:
    """`dawn`, from 0 to 1, turns their light from the moon's to the sun's."""
    # It dims only half as much as the rest of the scenery, so that its numerals can still be read.
    lamp = faded(mixed(_MOONLIGHT, _SUNLIGHT, dawn), (1 + brightness) / 2)
    circles = tuple((hub.x / TILE, hub.y / TILE, hub.clock_radius / TILE) for hub in hubs)
    glass = [shape(x, y, 2 * radius, 2 * radius, lamp) for x, y, radius in circles]
    return ClockFaces(glass, *_gears_and_marks(circles))


@lru_cache(maxsize=1)
def _gears_and_marks(circles: tuple[tuple[float, float, float], ...]) -> tuple[Rows, Rows]:
    """They are the same objects from frame to frame, so they are uploaded only once."""
    gears: Rows = []
    marks: Rows = []
    for x, y, radius in circles:
        gears += gear_pair(x - 0.27 * radius, y - 0.27 * radius, 0.27 * radius, -0.5, _WORKS)
        gears += gear_pair(x + 0.2 * radius, y + 0.36 * radius, 0.24 * radius, 3.0, _WORKS)
        for hour in range(12):
            marks += _numeral(x, y, radius, hour)
        marks += countdown_lights(x, y, 0.961 * radius, (0.05 * radius, 0.02 * radius))
        marks += _hand(x, y, 0.72 * radius, 0.05 * radius, turns=-1 / 60)
        marks += _hand(x, y, 0.48 * radius, 0.075 * radius, turns=0)
        second_hand = shape(x, y, 0.009 * radius, 1.08 * radius, _BRASS, radius=ROUND)
        marks.append(animated(second_hand, Motion.HAND, arm=0.38 * radius))
    return gears, marks


def _numeral(x: float, y: float, radius: float, hour: int) -> Rows:
    """Roman, with its foot towards the hub."""
    turn = math.tau * hour / 12

    def stroke(across: float, up: float, width: float, height: float, lean: float = 0) -> Row:
        reach = _NUMERAL_REACH + up
        dx = across * math.cos(turn) + reach * math.sin(turn)
        dy = across * math.sin(turn) - reach * math.cos(turn)
        box = x + dx * radius, y + dy * radius, width * radius, height * radius
        return shape(*box, _INK, angle=turn + lean)

    height = _NUMERAL_HEIGHT
    thick = 0.019
    thin = 0.009
    width = sum(_LETTER_WIDTHS[letter] for letter in _NUMERALS[hour])
    rows = [stroke(0, end * height / 2, width + thin, thin) for end in (-1, 1)]
    left = -width / 2
    for letter in _NUMERALS[hour]:
        middle = left + _LETTER_WIDTHS[letter] / 2
        left += _LETTER_WIDTHS[letter]
        if letter == "I":
            rows.append(stroke(middle, 0, thick, height))
        else:
            apart, lean = (0.014, 0.2) if letter == "V" else (0, 0.38)
            rows.append(stroke(middle - apart, 0, thick, height, -lean))
            rows.append(stroke(middle + apart, 0, thin, height, lean))
    return rows


def _hand(x: float, y: float, length: float, width: float, turns: float) -> Rows:
    """A tapering hand with a ring near its tip, as on a Breguet watch."""
    angle = math.tau * turns
    blade = shape(x, y, width, length, _BRASS, angle=angle, pointed=True)
    size = 1.5 * width
    ring = shape(x, y, size, size, _INK, radius=ROUND, rim=_BRASS, rim_width=size / 5, angle=angle)
    return [
        animated(blade, Motion.STILL, arm=length / 2),
        animated(ring, Motion.STILL, arm=0.68 * length),
    ]
