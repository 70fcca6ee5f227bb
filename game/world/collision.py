"""Square boxes against the level's cells. Nothing moves a tile in a step, so nothing tunnels."""

from game.world.level import TILE, Cell, Level

# Plain ints are quicker to look up.
_SOLID = int(Cell.SOLID)
_SPIKES = int(Cell.SPIKES)
_SPIKE_HEIGHT = TILE // 2


def blocked(level: Level, x: int, y: int, half: int) -> bool:
    """Whether the box centred on (x, y), a tile wide at most, overlaps anything solid."""
    left, right = (x - half) // TILE, (x + half - 1) // TILE
    top, bottom = (y - half) // TILE, (y + half - 1) // TILE
    cells = level.cells
    width = level.width
    if left < 0 or right >= width:
        return True
    for row in (top,) if top == bottom else (top, bottom):
        start = row * width
        if 0 <= row < level.height and (
            cells[start + left] >= _SOLID or cells[start + right] >= _SOLID
        ):
            return True
    return False


def flush(centre: int, move: int, half: int) -> int:
    """Where a box stops, on one axis, when `move` would take it into a cell."""
    if move > 0:
        return (centre + move + half - 1) // TILE * TILE - half
    return ((centre + move - half) // TILE + 1) * TILE + half


def spike_direction(level: Level, column: int, row: int) -> tuple[int, int]:
    """Spikes point away from what they are fixed to: the floor, else the ceiling, else a wall."""
    for dx, dy in (0, -1), (0, 1), (1, 0), (-1, 0):
        if level.cell(column - dx, row - dy) >= _SOLID:
            return dx, dy
    return 0, -1


def on_spikes(level: Level, x: int, y: int, half: int) -> bool:
    """Spikes fill only the half of their cell that is next to their base."""
    for column in range((x - half) // TILE, (x + half - 1) // TILE + 1):
        for row in range((y - half) // TILE, (y + half - 1) // TILE + 1):
            if level.cell(column, row) == _SPIKES:
                dx, dy = spike_direction(level, column, row)
                from_centre_x = x - column * TILE - TILE // 2
                from_centre_y = y - row * TILE - TILE // 2
                if from_centre_x * dx + from_centre_y * dy + TILE // 2 - half < _SPIKE_HEIGHT:
                    return True
    return False
