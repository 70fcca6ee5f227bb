"""Cold zones: how cold a point is, how slowly time runs there, and the reading for the glass."""

from typing import NamedTuple

from game.world.layout import Layout

FULL_RATE = 1_000
"""Local time is counted in thousandths of a step."""


class ColdReading(NamedTuple):
    """The temperature at the player, the step at which it was taken, and the run it belongs to."""

    celsius: float
    step: int
    run: int


def celsius_at(layout: Layout, x: int, y: int) -> int:
    """Where zones overlap, the coldest counts."""
    celsius = layout.tuning.mild_celsius
    for zone in layout.zones(x, y):
        if zone.x <= x <= zone.x + zone.width and zone.y <= y <= zone.y + zone.height:
            celsius = min(celsius, zone.celsius)
    return celsius


def rate_at(layout: Layout, x: int, y: int) -> int:
    """The thousandths of a step that an enemy or a shot at this point gains in one world step."""
    celsius, tuning = celsius_at(layout, x, y), layout.tuning
    if celsius >= 0:
        return FULL_RATE
    return max(tuning.slowest_rate, FULL_RATE + celsius * tuning.rate_per_degree)
