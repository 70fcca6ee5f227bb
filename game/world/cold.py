"""Cold zones: how cold a point is, and how slowly time runs there."""

from game.world.layout import SECTOR, Layout

FULL_RATE = 1_000
"""Local time is counted in thousandths of a step."""


def celsius_at(layout: Layout, x: int, y: int) -> int:
    """Where zones overlap, the coldest counts."""
    for celsius, left, top, right, bottom in layout.zones(x // SECTOR, y // SECTOR):
        if left <= x <= right and top <= y <= bottom:
            return celsius
    return layout.tuning.mild_celsius


def rate_at(layout: Layout, x: int, y: int) -> int:
    """The thousandths of a step that an enemy or a shot at this point gains in one world step."""
    celsius = celsius_at(layout, x, y)
    if celsius >= 0:
        return FULL_RATE
    rate = FULL_RATE + celsius * layout.tuning.rate_per_degree
    slowest = layout.tuning.slowest_rate
    return rate if rate > slowest else slowest
