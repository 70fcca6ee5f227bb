"""Objects that stay in one place. Their rows are made once, and the shaders animate them."""

import math

from game.view import palette
from game.view.draw import (
    CLEAR,
    ROUND,
    Fixtures,
    Motion,
    Row,
    Rows,
    animated,
    faded,
    glow,
    shape,
)
from game.view.scene.atlas import flow, game_atlas
from game.view.scene.machinery import still_machinery
from game.view.scene.terrain import Area, boxes, cells_in, runs
from game.world.collision import spike_direction
from game.world.layout import Layout
from game.world.level import TILE, Cell, Kind, LevelObject
from game.world.state import State

_SPIKE_DIRECTIONS = (0, -1), (0, 1), (-1, 0), (1, 0)
_SNOWFLAKE_SPACING_TILES = 6
_MOST_SNOWFLAKES = 12  # in one zone


class FixtureSet:
    """The fixtures in one area of a level. `objects` are the indexes of those in that area."""

    def __init__(self, layout: Layout, area: Area, objects: list[int]) -> None:
        self._layout = layout
        self._always = Fixtures([], [], [], [])
        self._coins: dict[int, Rows] = {}
        self._shown: tuple[object, Fixtures] | None = None
        self._add_cells(area)
        for index in objects:
            self._add_object(index, layout.objects[index])

    def at(self, state: State) -> Fixtures:
        """The same object until a coin or an enemy goes, a flag is lit, or machinery changes."""
        machinery = still_machinery(self._layout, state)
        key = state.gone, state.checkpoint, machinery
        if self._shown is None or self._shown[0] != key:
            flows = self._always.flows
            coins = (rows for index, rows in self._coins.items() if index not in state.gone)
            sprites = self._always.sprites + machinery + [row for rows in coins for row in rows]
            flag = self._layout.objects[state.checkpoint]
            if flag.kind is Kind.CHECKPOINT:
                flows = [*flows, _beam(*_foot(flag))]
                sprites = sprites + _flame(*_foot(flag))
            self._shown = key, self._always._replace(flows=flows, sprites=sprites)
        return self._shown[1]

    def _add_cells(self, area: Area) -> None:
        level = self._layout.level
        cells = cells_in(level, area)
        for cell, way in (Cell.CONVEYOR_LEFT, -1), (Cell.CONVEYOR_RIGHT, 1):
            for left, right, row, _ in runs(cells == cell, area):
                self._always.flows.append(_conveyor(left, right, row, way))
        directions = 0 * cells  # for each spike, 1 more than its index in _SPIKE_DIRECTIONS
        for left, right, row, _ in runs(cells == Cell.SPIKES, area):
            for column in range(left, right):
                direction = _SPIKE_DIRECTIONS.index(spike_direction(level, column, row))
                directions[row - area.top, column - area.left] = direction + 1
        for box in boxes(directions, area):
            self._always.sprites.extend(_spikes(box, *_SPIKE_DIRECTIONS[int(box[4]) - 1]))

    def _add_object(self, index: int, obj: LevelObject) -> None:
        cold_zones, snowflakes, flows, sprites = self._always
        match obj.kind:
            case Kind.COIN:
                self._coins[index] = _coin(*_foot(obj))
            case Kind.CHECKPOINT:
                sprites += _lantern(*_foot(obj))
            case Kind.GOAL if not obj.clock_radius:  # A hub is drawn with the machinery.
                flows.append(_field(*_foot(obj)))
                sprites += _gate(*_foot(obj))
            case Kind.MOVER:
                sprites += _rail(obj, obj.centre[0] / TILE, obj.y / TILE + 0.2)
            case Kind.BLADE:
                across = max(obj.width - obj.height, 0) // 2
                for hub in {obj.centre[0] - across, obj.centre[0] + across}:
                    sprites += _rail(obj, hub / TILE, obj.centre[1] / TILE)
            case Kind.COLD if obj.celsius < 0:
                left, bottom = _foot(obj)
                top = obj.y / TILE
                right = (obj.x + obj.width) / TILE
                cold_zones.append((left, top, right, bottom))
                snowflakes += _snowflakes(left, top, right, bottom)


def _foot(obj: LevelObject) -> tuple[float, float]:
    return obj.x / TILE, (obj.y + obj.height) / TILE


def _spikes(box: Row, dx: int, dy: int) -> Rows:
    """One row of triangles for each line of cells in the box, all pointing along (dx, dy)."""
    left, top, right, bottom, _ = box
    length, lines = (right - left, bottom - top) if dy else (bottom - top, right - left)
    rows = []
    for line in range(int(lines)):
        x = left + line + 0.5 - 0.19 * dx if dx else (left + right) / 2
        y = top + line + 0.5 - 0.19 * dy if dy else (top + bottom) / 2
        angle = math.atan2(dx, -dy)
        points = int(2 * length)
        fill = palette.CHARRED
        rim = palette.EMBER
        rows.append(
            shape(x, y, length, 0.64, fill, rim=rim, rim_width=0.055, angle=angle, pointed=points)
        )
    return rows


def _snowflakes(left: float, top: float, right: float, bottom: float) -> Rows:
    """A few large ones, in a zigzag across a cold zone. They turn slowly."""
    count = min(max(round((right - left) / _SNOWFLAKE_SPACING_TILES), 1), _MOST_SNOWFLAKES)
    colour = faded(palette.WHITE, 0.32)
    rows = []
    for number in range(count):
        x = left + (right - left) * (number + 0.5) / count
        y = top + (bottom - top) * (0.55 if number % 2 else 0.3)
        for sixth in range(6):
            phase = sixth / 6 + number / 7
            spoke = shape(x, y, 0.05, 0.56, colour, radius=ROUND)
            barb = shape(x, y, 0.26, 0.05, colour, radius=ROUND)
            rows.append(animated(spoke, Motion.SPIN, 2, phase, arm=0.32))
            rows.append(animated(barb, Motion.SPIN, 2, phase, arm=0.41))
    return rows


def _conveyor(left: int, right: int, top: int, way: int) -> Row:
    """The chevrons show the belt's direction and move at its real speed."""
    region = game_atlas().regions["conveyor"]
    light = faded(palette.CYAN, 0.75)
    box = left, top + 0.13, right - left, 0.42
    return flow(box, region, (way * (right - left), 1), (-1, 0), light)


def _coin(x: float, y: float) -> Rows:
    face = shape(
        x, y, 0.54, 0.54, palette.AMBER, radius=ROUND, rim=palette.AMBER_LIGHT, rim_width=0.05
    )
    # A dark edge lets it show against the sun.
    edge = shape(x, y, 0.62, 0.62, faded(palette.CHARRED, 0.7), radius=ROUND)
    parts = edge, face, shape(x, y, 0.08, 0.24, palette.AMBER_LIGHT, radius=ROUND)
    turning = (animated(part, Motion.COIN, 30, -0.08 * x % 1) for part in parts)
    return [glow(x, y, 0.8, faded(palette.AMBER, 0.13)), *turning]


def _lantern(x: float, ground: float) -> Rows:
    """A checkpoint. It is hollow until it is reached, and then `_flame` and `_beam` light it."""
    post = faded(palette.ICE, 0.5)
    dark = palette.NIGHT
    return [
        shape(x, ground - 0.62, 0.07, 1.24, post),
        shape(x, ground - 1.5, 0.4, 0.4, dark, radius=0.05, rim=post, rim_width=0.05, angle=0.785),
    ]


def _flame(x: float, ground: float) -> Rows:
    fill = palette.CYAN_LIGHT
    rim = palette.CYAN
    y = ground - 1.5
    return [
        glow(x, y, 1.4, faded(rim, 0.18)),
        shape(x, y, 0.4, 0.4, fill, radius=0.05, rim=rim, rim_width=0.05, angle=0.785),
    ]


def _beam(x: float, ground: float) -> Row:
    region = game_atlas().regions["beam"]
    light = faded(palette.CYAN, 0.25)
    return flow((x - 0.6, ground - 4, 1.2, 4), region, (1, 1), (0, 0), light)


def _gate(x: float, ground: float) -> Rows:
    """The goal. `_field` rises through it."""
    y = ground - 1.6
    light = palette.AMBER_LIGHT
    return [
        animated(glow(x, y, 2.4, faded(palette.AMBER, 0.16), up=0.8), Motion.PULSE, 30),
        shape(x, y, 1.35, 3.24, CLEAR, radius=0.3, rim=light, rim_width=0.14),
        animated(shape(x, y - 2.15, 0.34, 0.34, light, radius=0.04), Motion.SPIN, 15),
    ]


def _field(x: float, ground: float) -> Row:
    region = game_atlas().regions["field"]
    return flow((x - 0.55, ground - 3.1, 1.1, 3.1), region, (1, 1.5), (0, 1), palette.AMBER)


def _rail(obj: LevelObject, x: float, y: float) -> Rows:
    """The track that this point of a mover or a blade runs along."""
    dx, dy = obj.dx / TILE, obj.dy / TILE
    dim = faded(palette.ICE, 0.1)
    length = math.hypot(dx, dy)
    angle = math.atan2(dy, dx)
    ends = (shape(x + dx * end, y + dy * end, 0.2, 0.2, dim, radius=ROUND) for end in (0, 1))
    return [shape(x + dx / 2, y + dy / 2, length, 0.05, dim, angle=angle), *ends]
