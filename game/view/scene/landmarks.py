"""What stands in the sky: the moon's dial and one landmark for each theme.

Lengths are in the sky's units (see shaders/frame.glsl). So that nothing here can be mistaken for
a platform or a spike, it is all hazy, and has no flat tops, bright rims or rows of points.
"""

import math
from random import Random

from game.view.draw import (
    ROUND,
    Backdrop,
    Colour,
    Motion,
    Row,
    Rows,
    Space,
    animated,
    faded,
    gear,
    glow,
    placed,
    shape,
)

MOON = 10.0, -3.5
_LAMP: Colour = (1.0, 0.6, 0.2, 0.8)
_DIAL_INK: Colour = (0.02, 0.04, 0.12, 1.0)


def moon(radius: float) -> Rows:
    x, y = MOON
    rows = [_disc(x, y, radius, (1.15, 1.12, 1.05, 0.9))]
    for dx, dy, size in (-0.35, -0.3, 0.26), (0.38, 0.12, 0.2), (-0.08, 0.48, 0.15):  # its seas
        rows.append(_disc(x + dx * radius, y + dy * radius, size * radius, faded(_DIAL_INK, 0.1)))
    return placed(Space.SKY, rows)


def moon_dial(radius: float, counts_down: bool) -> Rows:
    """The moon as a clock face. With a deadline, a ring of lights shows the time that is left."""
    x, y = MOON

    def mark(width: float, length: float, reach: float, colour: Colour, turn: float = 0) -> Row:
        """A bar whose middle is `reach` from the centre. All lengths are in radii."""
        size = width * radius, length * radius
        bar = shape(x, y, *size, colour, radius=ROUND, angle=math.tau * turn)
        return animated(bar, Motion.STILL, arm=reach * radius)

    rows = moon(radius)
    for hour in range(12):
        length = 0.1 if hour % 3 else 0.2
        rows.append(mark(0.045, length, 0.92 - length / 2, faded(_DIAL_INK, 0.7), hour / 12))
    if counts_down:
        rows.append(mark(0.09, 0.55, 0.22, _DIAL_INK, -0.004))  # The hour hand is almost at twelve.
        rows += countdown_lights(x, y, 1.14 * radius, (0.07 * radius, 0.15 * radius))
    hand = animated(mark(0.055, 0.9, 0, _DIAL_INK), Motion.HAND, arm=0.33 * radius)
    return placed(Space.SKY, [*rows, hand, _disc(x, y, 0.08 * radius, _DIAL_INK)])


def countdown_lights(x: float, y: float, reach: float, size: tuple[float, float]) -> Rows:
    """A ring of sixty lights, which go out one by one as the deadline comes nearer."""
    rows = []
    for tick in range(60):
        colour = (1.5, 0.9, 0.25, 1.0) if tick < 50 else (1.6, 0.2, 0.1, 1.0)
        light = shape(x, y, *size, colour, radius=ROUND, angle=math.tau * ((tick + 0.5) / 60))
        rows.append(animated(light, Motion.COUNTDOWN, 0, (tick + 0.999) / 60, reach))
    return rows


def windmill(out: Backdrop) -> None:
    x, y = -5.5, -2.4
    body = (0.085, 0.045, 0.13, 1.0)
    cloth = (0.16, 0.075, 0.17, 0.8)
    rows = [
        shape(x, y + 2.6, 3.0, 6.4, body, pointed=True),
        shape(x, y + 0.3, 1.25, 1.9, body, radius=0.6),
        *(_window(x + dx, y + dy) for dx, dy in ((0.0, 1.7), (-0.2, 3.0))),
    ]
    for sail in range(4):
        for width, length, arm, colour in (0.8, 2.5, 2.15, cloth), (0.09, 3.6, 1.8, body):
            part = shape(x, y, width, length, colour, radius=0.08)
            rows.append(animated(part, Motion.SPIN, 4, sail / 4 + 0.1, arm))
    out.shapes += placed(Space.HORIZON, [*rows, _disc(x, y, 0.2, cloth)])


def hourglass(out: Backdrop) -> None:
    """A colossal one, leaning where it has sunk into the hills. Its sand glows."""
    x, y = -3.5, -0.6
    lean = 0.2
    frame = (0.04, 0.008, 0.025, 1.0)
    glass = (0.5, 0.12, 0.07, 0.16)
    sand = (0.8, 0.25, 0.05, 0.6)

    def at(dx: float, dy: float) -> tuple[float, float]:
        cos, sin = math.cos(lean), math.sin(lean)
        return x + dx * cos - dy * sin, y + dx * sin + dy * cos

    upside_down = lean + math.pi
    rows = [
        shape(*at(0, -1.75), 3.6, 3.7, glass, angle=upside_down, pointed=True, radius=0.9),
        shape(*at(0, 1.9), 3.9, 4.0, glass, angle=lean, pointed=True, radius=0.9),
        shape(*at(0, -0.85), 1.65, 1.7, sand, angle=upside_down, pointed=True),
        shape(*at(0, 4.2), 3.8, 4.6, faded(sand, 0.8), angle=lean, radius=ROUND),
        *(shape(*at(side * 2.0, 2.0), 0.24, 11.4, frame, angle=lean) for side in (-1, 1)),
        shape(*at(0, -3.8), 4.8, 0.5, frame, angle=lean, radius=ROUND),
        _disc(*at(0, -4.2), 0.45, frame),
    ]
    grain = shape(x, y, 0.07, 0.5, sand, angle=math.pi, radius=ROUND)
    rows += [animated(grain, Motion.RISE, 40, n / 5, 2.0) for n in range(5)]
    chance = Random(2)
    for _ in range(24):  # embers on the wind
        ember = shape(chance.uniform(-14, 20), 3, 0.07, 0.07, sand, radius=ROUND, angle=0.4)
        rows.append(animated(ember, Motion.RISE, chance.randint(4, 9), chance.random(), 9))
    out.shapes += placed(Space.HORIZON, rows)


def observatory(out: Backdrop) -> None:
    """A dome whose telescope sweeps the sky, under a ringed planet."""
    x, y = -2.5, 0.2
    body = (0.018, 0.055, 0.16, 1.0)
    planet = (0.30, 0.22, 0.30, 1.0)
    ring = (0.50, 0.42, 0.42, 0.6)
    rings = [  # seen almost edge on
        animated(shape(-9, -4.2, 0.3, 2.4, ring, angle=angle, pointed=True), Motion.STILL, arm=1.2)
        for angle in (1.2, 1.2 + math.pi)
    ]
    out.shapes += placed(Space.SKY, [_disc(-9, -4.2, 1.0, planet), *rings])
    tubes = (0.55, 2.6, 2.0), (0.75, 0.9, 3.3)
    rows = [
        *(
            animated(shape(x, y, w, h, body, radius=0.08, angle=0.75), Motion.SWING, 3, 0, arm)
            for w, h, arm in tubes
        ),
        shape(x, y + 2.0, 4.2, 8.0, body, radius=2.1),
        shape(x - 2.7, y + 3.0, 2.0, 6.0, body, radius=1.0),
        shape(x + 0.55, y - 0.95, 0.22, 1.5, faded(_LAMP, 0.15), radius=ROUND, angle=0.5),
        *(_window(x + dx, y + 0.9) for dx in (-2.7, -1.1, 0, 1.1)),
    ]
    out.shapes += placed(Space.HORIZON, rows)


def great_clock(out: Backdrop) -> None:
    """Gears as tall as the mountains, and a pendulum that hangs from the sky."""
    brass = (0.075, 0.085, 0.04, 1.0)
    dark = (0.02, 0.055, 0.045, 1.0)
    wheels = gear_pair(-5.5, -0.2, 3.8, -0.6, brass) + gear_pair(7.5, 2.0, 2.4, 3.6, dark)
    out.gears += placed(Space.HORIZON, wheels)
    parts = (0.16, 8.0, 4.0, brass), (2.6, 2.6, 8.6, brass), (2.0, 2.0, 8.6, faded(dark, 0.4))
    pendulum = [
        animated(shape(5, -12, w, h, colour, radius=ROUND, angle=math.pi), Motion.SWING, 15, 0, arm)
        for w, h, arm, colour in parts
    ]
    out.shapes += placed(Space.HORIZON, pendulum)


def lighthouse(out: Backdrop) -> None:
    x, y = -4.5, -3.0
    body = (0.20, 0.33, 0.52, 1.0)
    band = (0.05, 0.11, 0.25, 1.0)
    rows = [
        animated(
            glow(x, y, width, (0.9, 0.85, 0.6, 0.8 * light), up=reach / 3),
            Motion.SPIN,
            3,
            turn,
            reach,
        )
        for turn in (0.2, 0.7)
        for width, reach, light in ((0.6, 1.0, 0.2), (1.0, 2.2, 0.11), (1.6, 4.0, 0.06))
    ]
    rows += [
        shape(x, y + 1.1 + n * 1.05, 0.95 + 0.13 * n, 1.1, band if n % 2 else body, radius=0.05)
        for n in range(7)
    ]
    rows += [
        shape(x, y - 0.1, 0.9, 1.4, band, radius=0.45),
        shape(x, y, 0.4, 0.6, (0.9, 0.85, 0.7, 0.8), radius=ROUND),
        animated(glow(x, y, 1.8, faded(_LAMP, 0.3)), Motion.PULSE, 12),
    ]
    out.shapes += placed(Space.HORIZON, rows)


def clock_tower(out: Backdrop) -> None:
    """The moon is its face."""
    x, y = MOON
    body = (0.016, 0.028, 0.13, 1.0)
    rows = [
        shape(x, y - 3.9, 4.6, 4.0, body, pointed=True),
        shape(x, y + 6.5, 3.8, 10.0, body),
        shape(x, y, 5.3, 5.5, body, radius=1.3),
        *(_window(x + dx, y + dy) for dx in (-0.9, 0, 0.9) for dy in (3.6, 5.2)),
    ]
    out.shapes += placed(Space.SKY, rows)


def town(out: Backdrop) -> None:
    """A sleeping town of domes."""
    body = (0.014, 0.027, 0.148, 1.0)
    chance = Random(4)
    rows = []
    for left in range(-12, 20, 2):
        x = left + chance.random()
        top = chance.uniform(-1.8, 1.2)
        width = chance.uniform(0.9, 1.7)
        rows += [
            shape(x, top + 3, width, 6, body, radius=ROUND),
            shape(x, top, 0.06, 1.0, body),
            _window(x, top + 1),
        ]
    out.shapes += placed(Space.HORIZON, rows)


def gear_pair(x: float, y: float, radius: float, angle: float, colour: Colour) -> Rows:
    """A large gear, and a small one that meshes with it in the direction of `angle`."""
    apart = 1.41 * radius
    small = x + apart * math.cos(angle), y + apart * math.sin(angle)
    turn = angle / math.tau  # Where they meet, one starts with a tooth and the other with a gap.
    return [
        animated(gear(x, y, radius, colour, large=True), Motion.SPIN, 3, turn),
        animated(gear(*small, 0.53 * radius, colour, large=False), Motion.SPIN, -6, turn + 1 / 16),
    ]


def _disc(x: float, y: float, radius: float, colour: Colour) -> Row:
    return shape(x, y, 2 * radius, 2 * radius, colour, radius=ROUND)


def _window(x: float, y: float) -> Row:
    return shape(x, y, 0.16, 0.36, faded(_LAMP, 0.5), radius=ROUND)
