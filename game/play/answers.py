"""Holds back the hints that give an answer away, until the player seems to be stuck.

A death shows the last such hint that the player passed. A long time without reaching anywhere new
shows the nearest one. That time is counted in steps, so a pause does not count.
"""

from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.run import Run
from game.world.state import Event, EventKind

PATIENCE_STEPS = 8 * STEPS_PER_SECOND

_PATCH = 3 * TILE  # Entering a square of this size for the first time counts as progress.
_PASSING = 5 * TILE  # how near the player must come to a hint, across, to have passed it
_IN_SIGHT = 12 * TILE
_SAME_FLOOR = 7 * TILE  # and how near up or down


class Answers:
    """One for each run. Call `stepped` after each step."""

    def __init__(self) -> None:
        self.shown_at: dict[int, int] = {}  # the run's timer when each hint appeared, by its index
        self._patch: tuple[int, int] | None = None
        self._visited: set[tuple[int, int]] = set()
        self._progress_at = 0  # by the run's timer
        self._passed: int | None = None

    def stepped(self, run: Run, events: list[Event]) -> None:
        player = run.state.player
        patch = player.x // _PATCH, player.y // _PATCH
        if patch != self._patch:
            self._patch = patch
            if (passing := _nearest(run, _PASSING)) is not None:
                self._passed = passing
            if patch not in self._visited:
                self._visited.add(patch)
                self._progress_at = run.timer_steps
        if any(event.kind is EventKind.DEATH for event in events):
            self._show(self._passed, run)
        if run.timer_steps - self._progress_at >= PATIENCE_STEPS:
            self._progress_at = run.timer_steps
            self._show(_nearest(run, _IN_SIGHT), run)

    def _show(self, hint: int | None, run: Run) -> None:
        if hint is not None:
            self.shown_at.setdefault(hint, run.timer_steps)


def _nearest(run: Run, reach: int) -> int | None:
    """The index of the nearest held-back hint that is within reach."""
    player = run.state.player
    distances = {}
    for index in run.layout.around(player.x, player.y)[Kind.HINT]:
        hint = run.layout.objects[index]
        across = abs(hint.x - player.x)
        if hint.when_stuck and across < reach and abs(hint.y - player.y) < _SAME_FLOOR:
            distances[index] = across
    return min(distances, key=distances.__getitem__, default=None)
