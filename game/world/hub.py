"""A goal that is the hub of a great clock. The block stops the clock by flying into it.

A hub with a link is locked until that link's switch is on. It is the one thing that the block can
touch in a rewind, so a route that passes it on the way to a timeless switch ends there, backwards.
"""

from game.world.layout import Layout
from game.world.level import TILE, LevelObject
from game.world.machinery import overlaps, time_left
from game.world.state import State

_REACH = TILE


def hub_is_open(layout: Layout, state: State, hub: LevelObject) -> bool:
    return not hub.link or time_left(layout, state, hub.link) > 0


def touched_hub(layout: Layout, state: State) -> LevelObject | None:
    """The open hub that a living block is in, if there is one."""
    for hub in layout.hubs:
        if overlaps(state.player, _REACH, hub) and hub_is_open(layout, state, hub):
            return None if state.player.dead_steps else hub
    return None
