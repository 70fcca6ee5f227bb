"""A level's deadline. It follows the state's step, so a rewind wins time back."""

from game.world.level import Level
from game.world.state import State


def steps_left(level: Level, state: State) -> int | None:
    """None if the level has no deadline. The goal stops the count."""
    if not level.deadline_steps:
        return None
    return max(level.deadline_steps + state.extra_steps - (state.won_at or state.step), 0)


def clock_stopped(level: Level, state: State) -> bool:
    return bool(level.deadline_steps and state.won_at)
