"""A whole level as a flat diagram, for `--check-level`. docs/levels.md has the key."""

import math

import numpy as np
from numpy.typing import NDArray

from game.world.layout import Layout
from game.world.level import TILE, Cell, Kind, Level
from game.world.tuning import Tuning

_MOST_PIXELS = 2**22
_MOST_SIDE_PIXELS = 2**14
_CELL_COLOURS = {
    Cell.EMPTY: 0x10142A,
    Cell.DECOR: 0x252D4D,
    Cell.SPIKES: 0xFF3030,
    Cell.SOLID: 0x9AA5C0,
}
_CONVEYOR_COLOUR = 0x5C86E0
_KIND_COLOURS = {
    Kind.SPAWN: 0x00E5FF,
    Kind.GOAL: 0x40FF70,
    Kind.CHECKPOINT: 0x2FA87A,
    Kind.COIN: 0xFFD166,
    Kind.ENEMY: 0xFF6FB5,
    Kind.TURRET: 0xFF8A4C,
    Kind.COLD: 0xBFE9FF,
    Kind.HINT: 0xFFFFFF,
}
_MACHINE_COLOUR = 0xB79CFF


def picture(level: Level) -> NDArray[np.uint8]:
    """RGB, with row 0 at the top. A cell is 16 pixels wide, or fewer in a very large level."""
    side = max(level.width, level.height)
    scale = min(16, math.isqrt(_MOST_PIXELS // len(level.cells)), _MOST_SIDE_PIXELS // side)
    colours = np.array([_CELL_COLOURS.get(cell, _CONVEYOR_COLOUR) for cell in Cell], np.uint32)
    cells = np.frombuffer(level.cells, np.uint8).reshape(level.height, level.width)
    pixels = colours[cells].repeat(scale, axis=0).repeat(scale, axis=1)
    placed = zip(level.objects, Layout(level, Tuning()).objects, strict=True)
    for drawn, obj in sorted(placed, key=lambda pair: pair[0].kind is Kind.SPAWN):
        is_flag = obj.kind in (Kind.SPAWN, Kind.GOAL, Kind.CHECKPOINT) and not obj.clock_radius
        if is_flag:  # on the ground, as in play
            x = obj.x - TILE // 2
            y = obj.y + obj.height - TILE
            width = TILE
            height = TILE
        elif obj.kind is Kind.ENEMY or not obj.width:
            x, y = drawn.centre[0] - TILE // 4, obj.centre[1] - TILE // 4
            width, height = TILE // 2, TILE // 2
        else:
            x, y, width, height = obj.x, obj.y, obj.width, obj.height
        left, top, right, bottom = (
            max(at * scale // TILE, 0) for at in (x, y, x + width, y + height)
        )
        box = pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
        colour = _KIND_COLOURS.get(obj.kind, _MACHINE_COLOUR)
        if obj.kind is Kind.COLD:  # It is only outlined, so that what is in it shows.
            for edge in box[:1], box[-1:], box[:, :1], box[:, -1:]:
                edge[:] = colour
        else:
            box[:] = colour
    return np.stack([(pixels >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=2)
