"""Warnings about a level that loads, but will not play as its author meant."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from game.levels.regions import SKY, Regions
from game.world.layout import Layout
from game.world.level import TILE, Cell, Kind, Level, LevelObject
from game.world.machinery import cuts
from game.world.tuning import Tuning

_FLAGS = (Kind.SPAWN, Kind.CHECKPOINT, Kind.GOAL)
_SLACK = TILE // 4  # An object that was put on a surface by eye may be this far into it.
_FEW_CELLS = 20


def mistakes(level: Level) -> Iterator[str]:
    kinds = [obj.kind for obj in level.objects]
    if min(level.cells) >= Cell.SOLID:
        yield "every cell is solid: give the background's tiles or layer the class 'decor'"
    if Kind.GOAL not in kinds:
        yield "the map has no goal, so it cannot be won: add an object of class 'goal'"
    switch_links = {obj.link for obj in level.objects if obj.kind is Kind.SWITCH}
    first_spawn = kinds.index(Kind.SPAWN)
    for index, (obj, label) in enumerate(zip(level.objects, level.labels, strict=True)):
        x, y = obj.centre
        if obj.kind is Kind.SPAWN and index > first_spawn:
            yield f"{label} is never used: the player starts at {level.labels[first_spawn]}"
        elif (obj.kind in (Kind.COIN, Kind.SWITCH) or obj.clock_radius) and _in_wall(level, x, y):
            yield f"{label} is inside a wall"
        elif obj.kind in (Kind.MOVER, Kind.COLD) and not obj.width:
            yield f"{label} has no size: draw it as a rectangle"
        elif obj.kind is Kind.HINT and not obj.text:
            yield f"{label} has no text: give it the property 'text'"
        elif obj.clock_radius and obj.link and obj.link not in switch_links:
            yield f"{label} never opens: no switch has the same link"
    yield from _misplaced_flags(level)


def _in_wall(level: Level, x: int, y: int) -> bool:
    return all(level.cell(x // TILE, at // TILE) >= Cell.SOLID for at in (y, y - _SLACK))


def _on_blade(layout: Layout, x: int, y: int) -> bool:
    near = (layout.objects[index] for index in layout.at(x, y)[Kind.BLADE])
    return any(cuts(blade, 0, x, y, layout.tuning.hurt_half_size) for blade in near)


def _misplaced_flags(level: Level) -> Iterator[str]:
    """Spawns, checkpoints and goals are dropped to the ground, which may not be where they look."""
    flags = [i for i, o in enumerate(level.objects) if o.kind in _FLAGS and not o.clock_radius]
    blades = [obj for obj in level.objects if obj.kind is Kind.BLADE and not (obj.dx or obj.dy)]
    dropped = Layout(
        replace(level, objects=(*(level.objects[i] for i in flags), *blades)), Tuning()
    )
    # Of each mover: the top as it is drawn, and both sides all along its path.
    movers = [(m.x, m.y, m.width, m.dx) for m in level.objects if m.kind is Kind.MOVER]
    left, top, width, dx = np.array(movers, np.int64).reshape(-1, 4).T
    left, right = left + dx.clip(max=0), left + width + dx.clip(min=0)
    start = dropped.objects[dropped.all[Kind.SPAWN][0]]
    reach = dropped.tuning.half_size
    for index, flag in zip(flags, dropped.objects, strict=False):
        label = level.labels[index]
        x, y = level.objects[index].centre
        column = flag.x // TILE
        foot = flag.y + flag.height
        over_pit = level.cell(column, foot // TILE) < Cell.SOLID
        # A platform that is flush with the ground leaves the flag where it looks.
        lowest = level.height * TILE if over_pit else foot - _SLACK
        is_below = (left <= x) & (x <= right) & (y - _SLACK <= top) & (top < lowest)
        lands_on_lift = over_pit and flag.kind is Kind.SPAWN and (is_below & (dx == 0)).any()
        if _in_wall(level, x, y):
            yield f"{label} is inside a wall, so it is moved up to the wall's top"
        elif is_below.any() and not lands_on_lift:
            result = "hangs in the air" if over_pit else "drops through it to the ground"
            yield f"{label} is above a moving platform, but cannot ride it, and {result}"
        elif level.cell(column, (foot - 1) // TILE) == Cell.SPIKES:
            yield f"{label} stands in spikes, which kill the player there"
        elif blades and _on_blade(dropped, flag.x, foot - reach):
            yield f"{label} touches a blade that never moves, which kills the player there"
        elif flag.kind is Kind.GOAL and flag.y == start.y and abs(flag.x - start.x) < reach:
            yield f"{label} is where the player starts, so the level is won at once"
        elif over_pit and flag.kind is not Kind.GOAL and not lands_on_lift:
            yield f"{label} has no ground below it, so the player dies there"
        elif flag is start and (problem := _sealed_in(dropped, start)):
            yield f"{label} {problem}"


def _sealed_in(dropped: Layout, start: LevelObject) -> str:
    """Empty unless walls keep the player from the rest of the level."""
    level = dropped.level
    regions = Regions(np.frombuffer(level.cells, np.uint8).reshape(level.height, level.width))
    home = regions.at(start.x // TILE, (start.y + start.height - 1) // TILE)
    goals = [dropped.objects[index] for index in dropped.all[Kind.GOAL]]
    for goal in goals:  # A goal is tall, and may be touched on the floor above its own.
        heights = range(goal.y, goal.y + goal.height, TILE)
        if any(regions.at(goal.x // TILE, y // TILE) == home for y in heights):
            return ""
    size = int((regions.numbers == home).sum())
    if home != SKY and size <= min(_FEW_CELLS, len(level.cells) // 4):
        return f"is sealed in by walls, in a space of only {size} cell{'s' * (size > 1)}"
    return "is walled off from every goal, so the level cannot be won" if goals else ""
