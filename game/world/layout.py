"""A level made ready for play: objects set on the ground, and an index of what is near a point.

A step only ever looks at what is near the player, so a large map costs no more than a small one.

Near is about 50 tiles across and 25 up or down. An object larger than about 60 tiles each way
counts as near everything.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import Any

from game.world.integers import sign
from game.world.level import TILE, Cell, Kind, Level, LevelObject
from game.world.tuning import Tuning

Nearby = dict[Kind, tuple[int, ...]]
"""Indexes into `Layout.objects`, in level order, for each kind."""

CROWD = 200
"""The most shots, or objects of one kind in `_CROWDED`, that act at once: the nearest do.
Without a limit, a crowded map could make one step take seconds."""

SECTOR = 8 * TILE
"""The side of the squares that objects are indexed by."""

_MACHINERY = Kind.SWITCH, Kind.DOOR, Kind.BLADE, Kind.CHARGER
_CROWDED = Kind.ENEMY, Kind.TURRET, Kind.MOVER, Kind.COLD, *_MACHINERY
_IS_SOLID = bytes(cell >= Cell.SOLID for cell in range(256))
_MARGIN = 2 * TILE  # further than anything can reach from its own box
_SIGHT = 6, 3  # sectors each way that are awake: wider and taller than the camera ever sees
_MOST_SECTORS = 64  # an object larger than this counts as near everything
_PATROL_TILES = 6  # each way, for a walker whose map object is no wider than itself
_MOST_MACHINE_TILES = 32  # the longest side of a door or a blade
_FLAG_HEIGHT = 6 * TILE  # a checkpoint or a goal cannot be jumped over by accident


class Layout:
    """`objects` are the level's, with each box changed into what play needs:

    - a spawn, checkpoint or goal is an upright line whose foot is on the ground;
    - an enemy is the line that its centre patrols;
    - a coin, turret, switch, hint or hub is a point, and a turret's aim is -1, 0 or 1 each way;
    - a door covers whole cells, and a charger stands on the ground.
    """

    def __init__(self, level: Level, tuning: Tuning) -> None:
        self.level = level
        self.tuning = tuning
        self._solids = cache(self._column_solids)
        self._stops = cache(self._row_stops)
        self.objects = tuple(self._settle(obj) for obj in level.objects)
        self.all = self._by_kind(set(range(len(self.objects))))
        self.has_machinery = any(self.all[kind] for kind in _MACHINERY)
        self.hubs = tuple(obj for obj in self.objects if obj.clock_radius)
        self.returning = frozenset(i for i in self.all[Kind.ENEMY] if self.objects[i].returns)
        self.with_doors = lru_cache(maxsize=4)(self._with_doors)
        self._sectors: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        self._everywhere: list[int] = []
        for index, obj in enumerate(self.objects):
            self._index(index, obj)
        self._gather = lru_cache(maxsize=1024)(self._gather_sectors)
        self.zones = lru_cache(maxsize=1024)(self._zones)
        self.remembered = lru_cache(maxsize=4096)(self._work_out)  # holds a dozen turrets' paths

    def at(self, x: int, y: int) -> Nearby:
        """The objects that something at this point might touch."""
        return self._gather(x // SECTOR, y // SECTOR, 0, 0)

    def around(self, x: int, y: int) -> Nearby:
        """The objects that are awake (simulated) while the player is at this point."""
        return self._gather(x // SECTOR, y // SECTOR, *_SIGHT)

    def _work_out(self, pure: Callable[..., Any], *arguments: object) -> Any:
        """`remembered(f, *arguments)` is `f(layout, *arguments)`, cached with this layout."""
        return pure(self, *arguments)

    def _with_doors(self, doors: tuple[int, ...]) -> Level:
        """The level with those doors' cells solid, so that doors need no collision code."""
        level = self.level
        cells = bytearray(self.level.cells)
        for door in (self.objects[index] for index in doors):
            for row in range(max(door.y // TILE, 0), (door.y + door.height) // TILE):
                for column in range(max(door.x // TILE, 0), (door.x + door.width) // TILE):
                    if row < level.height and column < level.width:
                        cells[row * level.width + column] = Cell.SOLID
        return replace(level, cells=bytes(cells))

    def _zones(self, column: int, row: int) -> list[tuple[int, int, int, int, int]]:
        """A sector's cold zones, coldest first: degrees, left, top, right and bottom."""
        near = (self.objects[index] for index in self._gather(column, row, 0, 0)[Kind.COLD])
        return sorted(
            (zone.celsius, zone.x, zone.y, zone.x + zone.width, zone.y + zone.height)
            for zone in near
            if zone.celsius < self.tuning.mild_celsius
        )

    def _gather_sectors(self, column: int, row: int, across: int, down: int) -> Nearby:
        def distance(index: int) -> int:
            x, y = self.objects[index].centre
            return abs(x - column * SECTOR - SECTOR // 2) + abs(y - row * SECTOR - SECTOR // 2)

        found = set(self._everywhere)
        columns = range(column - across, column + across + 1)
        for sector in product(columns, range(row - down, row + down + 1)):
            found.update(self._sectors.get(sector, ()))
        near = self._by_kind(found)
        for kind in _CROWDED:
            if len(near[kind]) > CROWD:
                near[kind] = tuple(sorted(sorted(near[kind], key=distance)[:CROWD]))
        return near

    def _by_kind(self, indexes: set[int]) -> Nearby:
        groups: dict[Kind, list[int]] = {kind: [] for kind in Kind}
        for index in sorted(indexes):
            groups[self.objects[index].kind].append(index)
        return {kind: tuple(group) for kind, group in groups.items()}

    def _index(self, index: int, obj: LevelObject) -> None:
        dx, dy = (obj.dx, obj.dy) if obj.kind in (Kind.MOVER, Kind.BLADE) else (0, 0)
        columns = _sectors(obj.x + min(dx, 0), obj.width + abs(dx))
        rows = _sectors(obj.y + min(dy, 0), obj.height + abs(dy))
        if len(columns) * len(rows) <= _MOST_SECTORS:
            for sector in product(columns, rows):
                self._sectors[sector].append(index)
        elif len(self._everywhere) < CROWD:
            self._everywhere.append(index)

    def _settle(self, obj: LevelObject) -> LevelObject:
        x, y = obj.centre
        match obj.kind:
            case Kind.GOAL if obj.clock_radius:
                return obj._replace(x=x, y=y, width=0, height=0)
            case Kind.SPAWN | Kind.CHECKPOINT | Kind.GOAL:
                x = max(TILE // 2, min(x, self.level.width * TILE - TILE // 2))
                top = self._ground(x, y) - _FLAG_HEIGHT
                return obj._replace(x=x, y=top, width=0, height=_FLAG_HEIGHT)
            case Kind.ENEMY:
                return self._patrol(obj)
            case Kind.TURRET:
                dx, dy = (sign(obj.dx), sign(obj.dy)) if obj.dx or obj.dy else (-1, 0)
                return obj._replace(x=x, y=y, width=0, height=0, dx=dx, dy=dy)
            case Kind.COIN | Kind.HINT | Kind.SWITCH:
                return obj._replace(x=x, y=y, width=0, height=0)
            case Kind.DOOR:
                x, width = _snap(obj.x, obj.width)
                y, height = _snap(obj.y, obj.height)
                return obj._replace(x=x, y=y, width=width, height=height)
            case Kind.BLADE:
                most = _MOST_MACHINE_TILES * TILE
                width, height = (min(side or TILE, most) for side in (obj.width, obj.height))
                return obj._replace(x=x - width // 2, y=y - height // 2, width=width, height=height)
            case Kind.CHARGER:
                width = max(obj.width, TILE)
                top = self._ground(x, y) - 2 * TILE
                return obj._replace(x=x - width // 2, y=top, width=width, height=2 * TILE)
        return obj

    def _ground(self, x: int, y: int) -> int:
        """The surface below a point, or above it if it is buried. Over a pit it stays put."""
        if not 0 <= x < self.level.width * TILE:
            return y
        solids = self._solids(x // TILE)
        row = max(y // TILE, 0)
        if solids[row : row + 1] == b"\1":
            return (solids.rfind(0, 0, row) + 1) * TILE
        below = solids.find(1, row)
        # A foot exactly on a line between cells would put the body in the cell above.
        return below * TILE if below >= 0 else y + (y % TILE == 0)

    def _column_solids(self, column: int) -> bytes:
        return self.level.cells[column :: self.level.width].translate(_IS_SOLID)

    def _patrol(self, enemy: LevelObject) -> LevelObject:
        x, y = enemy.centre
        width = max(enemy.width - TILE, 0)
        height = max(enemy.height - TILE, 0)
        if enemy.flying:
            if height > width:
                return enemy._replace(x=x, y=y - height // 2, width=0, height=height)
            return enemy._replace(x=x - width // 2, y=y, width=width, height=0)
        ground = self._ground(x, y)
        reach = width // 2 if width >= TILE else _PATROL_TILES * TILE
        first, last = self._ledges(x, ground)
        left = max(x - reach, min(x, first))
        right = min(x + reach, max(x, last))
        y = ground - self.tuning.enemy_half_size
        return enemy._replace(x=left, y=y, width=right - left, height=0)

    def _ledges(self, x: int, ground: int) -> tuple[int, int]:
        """The middles of the last cells that a walker can reach, to the left and to the right."""
        column, row = x // TILE, ground // TILE
        if not (0 <= column < self.level.width and 0 <= row < self.level.height):
            return x, x
        stops = self._stops(row)
        first = stops.rfind(1, 0, column) + 1
        last = stops.find(1, column + 1) - 1
        return first * TILE + TILE // 2, last * TILE + TILE // 2

    def _row_stops(self, row: int) -> bytes:
        """1 for each column where a walker on this row meets a wall, spikes or a drop."""
        cell = self.level.cell
        return bytes(
            cell(column, row) < Cell.SOLID or cell(column, row - 1) >= Cell.SPIKES
            for column in range(self.level.width + 1)
        )


def _snap(start: int, length: int) -> tuple[int, int]:
    """The nearest run of whole cells, one at least."""
    tiles = min(max((length + TILE // 2) // TILE, 1), _MOST_MACHINE_TILES)
    return (start + (length - tiles * TILE + TILE) // 2) // TILE * TILE, tiles * TILE


def _sectors(start: int, length: int) -> range:
    return range((start - _MARGIN) // SECTOR, (start + length + _MARGIN) // SECTOR + 1)
