"""How switches, doors, blades and chargers look. They move on the machinery's local time.

A wire joins a switch to its doors. Whatever is timeless is green-gold and bears an hourglass.
Only the blades, and the dials and shutters that show the time left, are built for each frame.
"""

import math
from functools import lru_cache

from game.view import palette
from game.view.draw import (
    CLEAR,
    ROUND,
    Colour,
    Motion,
    Row,
    Rows,
    Scenery,
    Sprites,
    animated,
    faded,
    glow,
    shape,
)
from game.view.scene import sprites
from game.world.cold import FULL_RATE
from game.world.layout import Layout
from game.world.level import STEPS_PER_SECOND, TILE, Kind, LevelObject
from game.world.machinery import blade_at, is_open, machinery_of, time_left
from game.world.run import Run
from game.world.state import EventKind, State

VIOLET: Colour = (0.80, 0.36, 1.70, 1.0)
GREEN_GOLD: Colour = (0.72, 1.45, 0.10, 1.0)

_DIAL_TICKS = 12
_TOOTH_TILES = 0.6  # from one to the next
_TOOTH_SPEED = 1.6  # tiles a second: under three teeth, so that they do not flicker
_RING_STEPS = 45
_RINGS = {
    EventKind.SWITCH: palette.WHITE,
    EventKind.DOOR_SHUT: VIOLET,
    EventKind.RETURN: palette.EMBER,
}


def add_machinery(out: Scenery, run: Run, alpha: float) -> None:
    layout = run.layout
    before = run.previous
    state = run.state
    step = before.step + (state.step - before.step) * alpha
    for event in state.recent:
        if event.kind in _RINGS and 0 <= (progress := (step - event.step) / _RING_STEPS) < 1:
            sprites.ring(out, event.x / TILE, event.y / TILE, 3.0, _RINGS[event.kind], progress)
    if not layout.has_machinery:
        return
    near = layout.around(state.player.x, state.player.y)
    for link in _open_links(layout, state):
        left = time_left(layout, state, link) / FULL_RATE
        for obj in (layout.objects[index] for index in near[Kind.SWITCH] + near[Kind.DOOR]):
            if obj.link == link and _seen(out, obj):
                _time_left(out, obj, left, _is_timeless(layout, near[Kind.SWITCH], obj))
    for blade in (layout.objects[index] for index in near[Kind.BLADE]):
        if _seen(out, blade):
            start = machinery_of(before, blade).time
            end = machinery_of(state, blade).time
            _blade(out, blade, round(start + (end - start) * alpha))


def still_machinery(layout: Layout, state: State) -> Rows:
    """The same rows until a door opens or shuts, or other machinery comes near."""
    near = layout.around(state.player.x, state.player.y)
    indexes = near[Kind.SWITCH], near[Kind.DOOR], near[Kind.CHARGER]
    touched = layout.at(state.player.x, state.player.y)[Kind.DOOR]
    held = tuple(index for index in touched if _is_held(layout, state, layout.objects[index]))
    return _still_rows(layout, *indexes, _open_links(layout, state), held)


def _is_held(layout: Layout, state: State, door: LevelObject) -> bool:
    """Whether only the player, standing in it, keeps it open."""
    return is_open(layout, state, door) and not time_left(layout, state, door.link)


def _open_links(layout: Layout, state: State) -> tuple[str, ...]:
    pressed = state.machinery.on + state.timeless.on
    return tuple(sorted({layout.objects[index].link for index, _ in pressed}))


@lru_cache(maxsize=1)
def _still_rows(
    layout: Layout,
    switches: tuple[int, ...],
    doors: tuple[int, ...],
    chargers: tuple[int, ...],
    open_links: tuple[str, ...],
    held_doors: tuple[int, ...],
) -> Rows:
    out = Sprites()
    objects = layout.objects
    for index in doors:
        door = objects[index]
        timeless = _is_timeless(layout, switches, door)
        _door(out, door, door.link in open_links or index in held_doors, timeless)
        if index in held_doors:
            _time_left(out, door, 0, timeless)
    for switch in (objects[index] for index in switches):
        for lock in (*(objects[index] for index in doors), *layout.hubs):
            if lock.link == switch.link:
                _wire(out, switch, lock, switch.link in open_links)
        _switch(out, switch, switch.link in open_links)
    for hub in layout.hubs:
        is_locked = bool(hub.link) and hub.link not in open_links
        _hub(out, hub, is_locked, _is_timeless(layout, switches, hub))
    for index in chargers:
        _charger(out, objects[index])
    return out.glows + out.shapes


def _is_timeless(layout: Layout, switches: tuple[int, ...], obj: LevelObject) -> bool:
    """A door is drawn as timeless if a switch that opens it is."""
    if obj.kind is Kind.SWITCH:
        return obj.timeless
    return any(layout.objects[i].timeless and layout.objects[i].link == obj.link for i in switches)


def _centre(obj: LevelObject) -> tuple[float, float]:
    return obj.centre[0] / TILE, obj.centre[1] / TILE


def _seen(out: Scenery, obj: LevelObject) -> bool:
    reach = max(obj.width // 2 + abs(obj.dx), obj.height // 2 + abs(obj.dy))
    return out.frustum.sees(*_centre(obj), margin=3 + reach / TILE)


def _colour(timeless: bool) -> Colour:
    return GREEN_GOLD if timeless else VIOLET


def _hourglass(out: Sprites, x: float, y: float, size: float) -> None:
    for way, angle in (1, 0.0), (-1, math.pi):
        bulb = x, y + way * 0.22 * size, 0.7 * size, 0.5 * size
        out.shapes.append(shape(*bulb, GREEN_GOLD, angle=angle, pointed=True))
        out.shapes.append(shape(x, y + way * 0.52 * size, 0.86 * size, 0.09 * size, GREEN_GOLD))


def _dial(out: Sprites, x: float, y: float, on: bool, timeless: bool) -> None:
    """A clock face with dim ticks, which `_time_left` lights. A timeless one is a diamond."""
    colour = _colour(timeless)
    out.glows.append(glow(x, y, 1.6, faded(colour, 0.3 if on else 0.15)))
    radius, angle = (0.12, math.pi / 4) if timeless else (ROUND, 0.0)
    out.shapes.append(
        shape(x, y, 1.3, 1.3, palette.NIGHT, radius=radius, angle=angle, rim=colour, rim_width=0.06)
    )
    out.shapes += _ticks(x, y, faded(colour, 0.1))
    if timeless:
        _hourglass(out, x, y, 0.48)
    else:
        out.shapes.append(shape(x, y, 0.36, 0.36, palette.WHITE if on else colour, radius=ROUND))


@lru_cache(maxsize=64)
def _ticks(x: float, y: float, colour: Colour) -> Rows:
    turns = (math.tau * (tick + 0.5) / _DIAL_TICKS for tick in range(_DIAL_TICKS))
    places = ((x + 0.47 * math.sin(turn), y - 0.47 * math.cos(turn), turn) for turn in turns)
    return [shape(x, y, 0.1, 0.15, colour, radius=ROUND, angle=turn) for x, y, turn in places]


def _time_left(out: Sprites, obj: LevelObject, left: float, timeless: bool) -> None:
    """The ticks of a dial go out one by one, and a faint shutter comes down over an open door."""
    colour = _colour(timeless)
    is_door = obj.kind is Kind.DOOR
    place = _dial_place(obj) if is_door else _centre(obj)
    out.shapes += _ticks(*place, colour)[: math.ceil(left * _DIAL_TICKS)]
    if is_door:
        thickness, length = _door_size(obj)
        down = length * (1 - left)
        out.shapes.append(
            _door_part(obj, (down - length) / 2, thickness - 0.2, down, faded(colour, 0.13))
        )


def _switch(out: Sprites, switch: LevelObject, on: bool) -> None:
    x, y = _centre(switch)
    if not on:  # A halo tells a switch, which is to be touched, from a door's dial.
        halo = faded(_colour(switch.timeless), 0.6)
        out.shapes.append(shape(x, y, 1.9, 1.9, CLEAR, radius=ROUND, rim=halo, rim_width=0.05))
    _dial(out, x, y, on, switch.timeless)


def _dial_place(door: LevelObject) -> tuple[float, float]:
    """Above an upright door, and at the left end of a trapdoor. A hub's wire runs to its centre."""
    x, y = _centre(door)
    if door.clock_radius:
        return x, y
    return (x, door.y / TILE - 0.9) if door.height >= door.width else (door.x / TILE - 0.9, y)


def _wire(out: Sprites, switch: LevelObject, door: LevelObject, lit: bool) -> None:
    """It runs up or down from the switch, and then across to the door's dial."""
    x, y = _centre(switch)
    end_x, end_y = _dial_place(door)
    colour = faded(_colour(switch.timeless), 1.0 if lit else 0.65)
    y += math.copysign(0.7, end_y - y)
    end_x -= math.copysign(1.0 if door.clock_radius else 0.7, end_x - x)
    # A dark sheath lets it show against a bright sky.
    for thickness, fill in (0.15, faded(palette.NIGHT, 0.6)), (0.07, colour):
        out.shapes += [
            shape(x, (y + end_y) / 2, thickness, abs(end_y - y), fill),
            shape((x + end_x) / 2, end_y, abs(end_x - x), thickness, fill),
            shape(x, end_y, thickness + 0.14, thickness + 0.14, fill, radius=ROUND),
        ]


def _door_size(door: LevelObject) -> tuple[float, float]:
    return min(door.width, door.height) / TILE, max(door.width, door.height) / TILE


def _door_part(
    door: LevelObject,
    along: float,
    thickness: float,
    length: float,
    fill: Colour,
    rim: Colour = CLEAR,
) -> Row:
    x, y = _centre(door)
    upright = door.height >= door.width
    box = (x, y + along, thickness, length) if upright else (x + along, y, length, thickness)
    return shape(*box, fill, radius=0.05, rim=rim, rim_width=0.07)


def _door(out: Sprites, door: LevelObject, opened: bool, timeless: bool) -> None:
    """Shut, it is a barred slab. Open, only its two ends show."""
    colour = _colour(timeless)
    thickness, length = _door_size(door)
    if opened:
        for end in -1, 1:
            out.shapes.append(_door_part(door, end * (length / 2 - 0.06), thickness, 0.12, colour))
    else:
        across, up = door.width / TILE / 2, door.height / TILE / 2
        out.glows.append(glow(*_centre(door), 1.0, faded(colour, 0.1), along=across, up=up))
        out.shapes.append(_door_part(door, 0, thickness, length, palette.STEEL, colour))
        for bar in range(1, round(2 * length)):
            along = (bar - length) / 2
            fill = faded(colour, 0.55)
            out.shapes.append(_door_part(door, along, thickness - 0.36, 0.09, fill))
    _dial(out, *_dial_place(door), opened, timeless)


def _hub(out: Sprites, hub: LevelObject, is_locked: bool, timeless: bool) -> None:
    """A sun in the gold of every goal. Locked, it bears a padlock. Open, it shines and turns."""
    x, y = _centre(hub)
    gold = palette.AMBER_LIGHT
    shine = glow(x, y, 2.9, faded(palette.AMBER, 0.3 if is_locked else 0.8))
    out.glows.append(animated(shine, Motion.PULSE, 30 if is_locked else 60))
    ray = shape(x, y, 0.26, 0.55, palette.AMBER if is_locked else gold, pointed=True)
    per_minute = 0 if is_locked else 6
    out.shapes += [animated(ray, Motion.SPIN, per_minute, n / 12, arm=1.36) for n in range(12)]
    face = palette.AMBER if is_locked else palette.NIGHT  # The block must show inside an open one.
    out.shapes.append(shape(x, y, 2.0, 2.0, face, radius=ROUND, rim=gold, rim_width=0.14))
    if is_locked:
        _padlock(out, x, y, _colour(timeless))


def _padlock(out: Sprites, x: float, y: float, keyhole: Colour) -> None:
    dark = palette.NIGHT
    out.shapes += [
        shape(x, y - 0.2, 0.62, 0.84, CLEAR, radius=ROUND, rim=dark, rim_width=0.14),
        shape(x, y + 0.2, 0.92, 0.7, dark, radius=0.12),
        shape(x, y + 0.12, 0.24, 0.24, keyhole, radius=ROUND),
        shape(x, y + 0.27, 0.11, 0.28, keyhole),
    ]


def _blade(out: Scenery, blade: LevelObject, time: int) -> None:
    """A saw, round or long, with teeth that run round its edge."""
    width, height = blade.width / TILE, blade.height / TILE
    corner = blade_at(blade, time)
    x, y = corner[0] / TILE + width / 2, corner[1] / TILE + height / 2
    radius = min(width, height) / 2
    across, up = width / 2 - radius, height / 2 - radius
    edge = GREEN_GOLD if blade.timeless else palette.EMBER
    out.glows.append(glow(x, y, radius + 0.9, faded(edge, 0.1), along=across, up=up))

    straight = 2 * (across + up)
    bend = math.pi * radius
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
            out.shapes.append(shape(*box, edge, angle=angle, pointed=count))
    face = palette.NIGHT if blade.timeless else palette.CHARRED
    body = (width - 0.3, height - 0.3)
    out.shapes.append(shape(x, y, *body, face, radius=ROUND, rim=edge, rim_width=0.07))
    for dx, dy in {(-across, -up), (across, up)}:
        if blade.timeless:
            _hourglass(out, x + dx, y + dy, 0.8 * radius)
        else:
            out.shapes.append(shape(x + dx, y + dy, 0.3, 0.3, VIOLET, radius=ROUND))


def _charger(out: Sprites, charger: LevelObject) -> None:
    """A pad in the energy bar's colour, with plus signs rising from it."""
    x, _ = _centre(charger)
    ground = (charger.y + charger.height) / TILE
    width = charger.width / TILE
    out.glows.append(glow(x, ground - 0.3, 1.6, faded(palette.CYAN, 0.2), along=width / 2 - 0.5))
    out.shapes.append(shape(x, ground, width, 0.24, palette.CYAN_LIGHT, radius=ROUND))
    for number in range(4):
        for size in (0.36, 0.1), (0.1, 0.36):
            bar = shape(x + (number - 1.5) * width / 4.5, ground - 0.3, *size, palette.CYAN)
            out.shapes.append(animated(bar, Motion.RISE, 27, number * 3 / 4, arm=1.6))
