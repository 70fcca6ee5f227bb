"""Bounds on where the block can get to, and how soon. Each errs in the block's favour."""

from itertools import accumulate, cycle

from game.world.level import TILE, Cell, Kind

RISE_CELLS = 3  # A jump and a corner's nudge lift it by 3.7 tiles, which is not onto a fourth cell.
GLIDE_CELLS = 16  # Further than two dashes and a jump carry it before it must lose height.


def least_steps(tuning, distance, kills=False):
    """To cover that distance across. A kill ends the rest between dashes."""
    rest = [tuning.dash_jump_speed] * (0 if kills else tuning.dash_rest_steps)
    covered = accumulate(cycle([tuning.dash_speed] * tuning.dash_steps + rest), initial=0)
    return next(steps for steps, so_far in enumerate(covered) if so_far >= distance)


def cells_of(obj, dx=0, dy=0):
    """Those that its box covers, as it travels that far."""
    left, top = obj.x + min(dx, 0), obj.y + min(dy, 0)
    right, bottom = left + max(obj.width + abs(dx), 1), top + max(obj.height + abs(dy), 1)
    columns = range(left // TILE, (right - 1) // TILE + 1)
    return {(x, y) for x in columns for y in range(top // TILE, (bottom - 1) // TILE + 1)}


def cells_near(obj, reach):
    """Those within that distance of a point."""
    around = obj._replace(x=obj.x - reach, y=obj.y - reach, width=2 * reach, height=2 * reach)
    return cells_of(around)


def floors(level):
    return {
        (x, y - 1)
        for x in range(level.width)
        for y in range(level.height)
        if level.cell(x, y) >= Cell.SOLID > level.cell(x, y - 1)
    }


def span(cells, x, y):
    """The first and last column of the unbroken row of those cells that holds this one."""
    left = right = x
    while (left - 1, y) in cells:
        left -= 1
    while (right + 1, y) in cells:
        right += 1
    return left, right, y


def reachable(layout, start, barred=frozenset()):
    """Every cell that it might enter without a rewind or a respawn, if nothing could hurt it.

    Doors are both open and floors, and it can jump from any point of an enemy's or a mover's path.
    """
    level, footing = layout.level, floors(layout.level) | {start}
    for obj in layout.objects:
        if obj.kind in (Kind.MOVER, Kind.ENEMY, Kind.DOOR):
            rows = (-1, 0, 1) if obj.kind is Kind.ENEMY else (-1,)
            footing |= {(x, y + row) for x, y in cells_of(obj, obj.dx, obj.dy) for row in rows}
    free = {
        (x, y)
        for x in range(level.width)
        for y in range(-8, level.height)
        if level.cell(x, y) < Cell.SOLID
    } - barred
    footing &= free
    found, spans = set(), [span(footing, *start)]
    for left, right, row in spans:
        seen, waiting = {(left, row)}, [(left, row)]
        for x, y in waiting:
            for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                sunk = max(left - cell[0], cell[0] - right, GLIDE_CELLS) - GLIDE_CELLS
                if cell in free and cell not in seen and cell[1] >= row - RISE_CELLS + sunk:
                    seen.add(cell)
                    waiting.append(cell)
        spans += {span(footing, *cell) for cell in seen & footing - found} - set(spans)
        found |= seen
    return found


def unlocking_switch(layout, lock):
    """The only switch of this door or hub."""
    (switch,) = (o for o in layout.objects if o.kind is Kind.SWITCH and o.link == lock.link)
    return switch
