"""Finds the course of a record from version 1 of progress.json, which did not name it.

Such a record can be a mixture: its time from one course, and its coins from another. So it stays
as it is, and only what a replay confirms is copied to that replay's course.
"""

from dataclasses import replace

from game.saves.courses import course_of
from game.saves.progress import Record
from game.world.level import Kind
from game.world.replay import Replay

_PLAYGROUND_COURSE = "9574dee5a18e"  # the same in every release that wrote version 1


def placed_record(name: str, old: Record, best: Replay | None, changed: bool) -> Record | None:
    """`best` is the level's best run. `changed` says that it has been won on two courses."""
    if name == "playground" and old.finished and not changed:
        return replace(old, course=_PLAYGROUND_COURSE)
    if best is None:
        return None
    steps = len(best.commands)
    coins_in_level = sum(obj.kind is Kind.COIN for obj in best.level.objects)
    agrees = not changed and old.best_steps == steps and old.coins <= coins_in_level
    coins = old.coins if agrees else _coins_collected(best)
    return Record(True, steps, coins, course_of(best.level, best.tuning))


def _coins_collected(replay: Replay) -> int:
    run = replay.new_run()
    for command in replay.commands:
        run.step(command)
    return run.state.score.coins
