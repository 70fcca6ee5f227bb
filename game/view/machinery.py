"""How switches, doors, blades and chargers look. They move on the machinery's local time.

A wire joins a switch to its doors. Whatever is timeless is green-gold and bears an hourglass.
"""

import math

from game.view import palette, sprites
from game.view.draw import CLEAR, ROUND, Colour, Scenery, faded, glow, shape
from game.world.cold import FULL_RATE
from game.world.level import STEPS_PER_SECOND, TILE, Kind, LevelObject
from game.world.machinery import blade_at, machinery_of, time_left
from game.world.run import Run
from game.world.state import EventKind

VIOLET: Colour = (0.80, 0.36, 1.70, 1.0)
GREEN_GOLD: Colour = (0.72, 1.45, 0.10, 1.0)

_DIAL_TICKS = 12
_TOOTH_TILES = 0.6  # from one to the next
_TOOTH_SPEED = 1.6  # tiles a second: under three teeth, so that they do not flicker
_RING_STEPS = 45
_RINGS = {EventKind.SWITCH: palette.WHITE, EventKind.DOOR_SHUT: VIOLET}
_RINGS[EventKind.RETURN] = palette.EMBER


def add_machinery(out: Scenery, run: Run, alpha: float) -> None:
    layout, before, state = run.layout, run.previous, run.state
    step = before.step + (state.step - before.step) * alpha
    for event in state.recent:
        if event.kind in _RINGS and 0 <= (progress := (step - event.step) / _RING_STEPS) < 1:
            sprites.ring(out, event.x / TILE, event.y / TILE, 3.0, _RINGS[event.kind], progress)
    if not layout.has_machinery:
        return
    near = layout.around(state.player.x, state.player.y)
    switches, doors, blades, chargers = (
        [layout.objects[index] for index in near[kind]]
        for kind in (Kind.SWITCH, Kind.DOOR, Kind.BLADE, Kind.CHARGER)
    )
    feeders = {switch.link: switch for switch in switches}
    for door in doors:
        switch, left = feeders.get(door.link), time_left(layout, state, door.link) / FULL_RATE
        if _seen(out, door):
            _door(out, door, left, timeless=bool(switch and switch.timeless))
    for switch in switches:
        left = time_left(layout, state, switch.link) / FULL_RATE
        for door in doors:
            if door.link == switch.link:
                _wire(out, switch, door, lit=left > 0)
        if _seen(out, switch):
            _switch(out, switch, left)
    for blade in blades:
        if _seen(out, blade):
            start, end = machinery_of(before, blade).time, machinery_of(state, blade).time
            _blade(out, blade, round(start + (end - start) * alpha))
    for charger in chargers:
        if _seen(out, charger):
            _charger(out, charger, step / STEPS_PER_SECOND)


def _centre(obj: LevelObject) -> tuple[float, float]:
    return obj.centre[0] / TILE, obj.centre[1] / TILE


def _seen(out: Scenery, obj: LevelObject) -> bool:
    reach = max(obj.width // 2 + abs(obj.dx), obj.height // 2 + abs(obj.dy))
    return out.frustum.sees(*_centre(obj), margin=3 + reach / TILE)


def _colour(timeless: bool) -> Colour:
    return GREEN_GOLD if timeless else VIOLET


def _hourglass(out: Scenery, x: float, y: float, size: float) -> None:
    for way, angle in (1, 0.0), (-1, math.pi):
        bulb = x, y + way * 0.22 * size, 0.7 * size, 0.5 * size
        out.shapes.append(shape(*bulb, GREEN_GOLD, angle=angle, pointed=True))
        out.shapes.append(shape(x, y + way * 0.52 * size, 0.86 * size, 0.09 * size, GREEN_GOLD))


def _dial(out: Scenery, x: float, y: float, left: float, timeless: bool) -> None:
    """A clock face whose ticks go out as the time does. A timeless one is a diamond."""
    colour = _colour(timeless)
    out.glows.append(glow(x, y, 1.6, faded(colour, 0.3 if left else 0.15)))
    radius, angle = (0.12, math.pi / 4) if timeless else (ROUND, 0.0)
    out.shapes.append(
        shape(x, y, 1.3, 1.3, palette.NIGHT, radius=radius, angle=angle, rim=colour, rim_width=0.06)
    )
    for tick in range(_DIAL_TICKS):
        turn, lit = math.tau * (tick + 0.5) / _DIAL_TICKS, left * _DIAL_TICKS - tick
        place = x + 0.47 * math.sin(turn), y - 0.47 * math.cos(turn)
        ink = faded(colour, min(max(lit, 0.1), 1))
        out.shapes.append(shape(*place, 0.1, 0.15, ink, radius=ROUND, angle=turn))
    if timeless:
        _hourglass(out, x, y, 0.48)
    else:
        out.shapes.append(shape(x, y, 0.36, 0.36, palette.WHITE if left else colour, radius=ROUND))


def _switch(out: Scenery, switch: LevelObject, left: float) -> None:
    x, y = _centre(switch)
    if not left:  # A halo tells a switch, which is to be touched, from a door's dial.
        halo = faded(_colour(switch.timeless), 0.6)
        out.shapes.append(shape(x, y, 1.9, 1.9, CLEAR, radius=ROUND, rim=halo, rim_width=0.05))
    _dial(out, x, y, left, switch.timeless)


def _dial_place(door: LevelObject) -> tuple[float, float]:
    """Above an upright door, and at the left end of a trapdoor."""
    x, y = _centre(door)
    return (x, door.y / TILE - 0.9) if door.height >= door.width else (door.x / TILE - 0.9, y)


def _wire(out: Scenery, switch: LevelObject, door: LevelObject, lit: bool) -> None:
    """It runs up or down from the switch, and then across to the door's dial."""
    (x, y), (end_x, end_y) = _centre(switch), _dial_place(door)
    colour = faded(_colour(switch.timeless), 0.75 if lit else 0.4)
    y += math.copysign(0.7, end_y - y)
    end_x -= math.copysign(0.7, end_x - x)
    out.shapes += [
        shape(x, (y + end_y) / 2, 0.05, abs(end_y - y), colour),
        shape((x + end_x) / 2, end_y, abs(end_x - x), 0.05, colour),
        shape(x, end_y, 0.18, 0.18, colour, radius=ROUND),
    ]


def _door(out: Scenery, door: LevelObject, left: float, timeless: bool) -> None:
    """Shut, it is a barred slab. Open, a faint shutter comes down as its time runs out."""
    (x, y), colour = _centre(door), _colour(timeless)
    upright = door.height >= door.width
    thickness, length = sorted((door.width / TILE, door.height / TILE))

    def part(along: float, size: tuple[float, float], fill: Colour, rim: Colour = CLEAR) -> None:
        box = (x, y + along, *size) if upright else (x + along, y, size[1], size[0])
        out.shapes.append(shape(*box, fill, radius=0.05, rim=rim, rim_width=0.07))

    if left:
        down = length * (1 - left)
        part((down - length) / 2, (thickness - 0.2, down), faded(colour, 0.13))
        for end in -1, 1:
            part(end * (length / 2 - 0.06), (thickness, 0.12), colour)
    else:
        across, up = door.width / TILE / 2, door.height / TILE / 2
        out.glows.append(glow(x, y, 1.0, faded(colour, 0.1), along=across, up=up))
        part(0, (thickness, length), palette.STEEL, colour)
        for bar in range(1, round(2 * length)):
            part((bar - length) / 2, (thickness - 0.36, 0.09), faded(colour, 0.55))
    _dial(out, *_dial_place(door), left, timeless)


def _blade(out: Scenery, blade: LevelObject, time: int) -> None:
    """A saw, round or long, with teeth that run round its edge."""
    width, height = blade.width / TILE, blade.height / TILE
    corner = blade_at(blade, time)
    x, y = corner[0] / TILE + width / 2, corner[1] / TILE + height / 2
    radius = min(width, height) / 2
    across, up = width / 2 - radius, height / 2 - radius
    out.glows.append(glow(x, y, radius + 0.9, faded(palette.EMBER, 0.1), along=across, up=up))

    straight, bend = 2 * (across + up), math.pi * radius
    teeth = max(round((straight + bend) / _TOOTH_TILES), 3)  # on each half of the edge
    travel = time / FULL_RATE / STEPS_PER_SECOND * _TOOTH_SPEED / _TOOTH_TILES % 1
    pitch = (straight + bend) / teeth
    in_line = math.ceil(straight / pitch - travel)  # Those on the straight side are one shape.
    groups = [((in_line - 1) / 2, in_line)] * (in_line > 0) + [
        (n, 1) for n in range(in_line, teeth)
    ]
    for tooth, count in groups:
        along = (tooth + travel) * pitch
        turn = max(along - straight, 0) / (radius or 1) + (math.pi / 2 if up else 0)
        slide = min(along, straight) - straight / 2
        dx = (radius - 0.08) * math.sin(turn) + (0 if up else slide)
        dy = -(radius - 0.08) * math.cos(turn) + (slide if up else 0)
        for way, angle in (1, turn), (-1, turn + math.pi):
            box = x + way * dx, y + way * dy, count * pitch, 0.4
            out.shapes.append(shape(*box, palette.EMBER, angle=angle, pointed=count))
    rim, body = GREEN_GOLD if blade.timeless else palette.EMBER, (width - 0.3, height - 0.3)
    out.shapes.append(shape(x, y, *body, palette.CHARRED, radius=ROUND, rim=rim, rim_width=0.07))
    for dx, dy in {(-across, -up), (across, up)}:
        if blade.timeless:
            _hourglass(out, x + dx, y + dy, 0.8 * radius)
        else:
            out.shapes.append(shape(x + dx, y + dy, 0.3, 0.3, VIOLET, radius=ROUND))


def _charger(out: Scenery, charger: LevelObject, seconds: float) -> None:
    """A pad in the energy bar's colour, with plus signs rising from it."""
    x, ground, width = (
        _centre(charger)[0],
        (charger.y + charger.height) / TILE,
        charger.width / TILE,
    )
    out.glows.append(glow(x, ground - 0.3, 1.6, faded(palette.CYAN, 0.2), along=width / 2 - 0.5))
    out.shapes.append(shape(x, ground, width, 0.24, palette.CYAN_LIGHT, radius=ROUND))
    for number in range(4):
        rise = (0.45 * seconds + number * 3 / 4) % 1
        place = x + (number - 1.5) * width / 4.5, ground - 0.3 - 1.6 * rise
        colour = faded(palette.CYAN, math.sin(math.pi * rise))
        out.shapes += [shape(*place, 0.36, 0.1, colour), shape(*place, 0.1, 0.36, colour)]
