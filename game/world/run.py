"""One run of a level: its state, and the history that lets a step go backwards.

Rewind is a button like any other, so a run is still a pure function of its commands, and the
clock never runs backwards: a step is taken, and what it does is restore the state before.
"""

from collections import deque
from collections.abc import Iterable

from game.world import rules
from game.world.layout import Layout
from game.world.level import Level
from game.world.rewind import step_back
from game.world.state import Button, Command, Event, State
from game.world.tuning import Tuning

_DEFAULT_TUNING = Tuning()
_MOST_ACTORS = 70_000  # in all of history: under 20 MB, and ten seconds with 56 of them awake


class Run:
    """`previous` and `state` are the two states that a frame is drawn between.

    The rules use no chance. `seed` only scatters the sparks, so that a replay looks the same too.
    """

    def __init__(self, level: Level, tuning: Tuning = _DEFAULT_TUNING, seed: int = 0) -> None:
        self.layout = Layout(level, tuning)
        self.seed = seed
        self.state = rules.first_state(self.layout)
        self.previous = self.state
        self.history: deque[State] = deque()  # the states that a rewind can return to, oldest first
        self._actors_kept = 0  # in all of those
        self.rewinding = False  # whether the last step was asked to go backwards
        self.timer_steps = 0  # up to the goal. Rewinding takes time like anything else.

    @property
    def can_rewind(self) -> bool:
        return bool(self.history) and self.state.energy > 0

    def step(self, command: Command) -> list[Event]:
        self.previous = self.state
        self.timer_steps += not self.state.won_at
        self.rewinding = bool(command & Button.REWIND) and not self.state.won_at
        if self.rewinding:
            self._step_back()
            self.state, events = rules.after_rewind(self.layout, self.state)
            return events
        self._keep(self.state)
        self.state, events = rules.step(self.layout, self.state, command)
        return events

    def rest(self) -> None:
        """Skip a step: the state stays, and `previous` catches up, so nothing is drawn moving."""
        self.previous = self.state
        self.rewinding = False

    def restore(self, state: State, timer_steps: int, history: Iterable[State]) -> None:
        self.state = state
        self.timer_steps = timer_steps
        self.history = deque(history)
        self._actors_kept = sum(map(_actors, self.history))

    def _keep(self, state: State) -> None:
        history = self.history
        most_steps = self.layout.tuning.rewind_steps
        history.append(state)
        self._actors_kept += _actors(state)
        while len(history) > most_steps or self._actors_kept > _MOST_ACTORS:
            self._actors_kept -= _actors(history.popleft())

    def _step_back(self) -> None:
        """With no history or energy left, the world stands still until rewind is released."""
        if self.can_rewind:
            self.state = step_back(self.layout, self.state, self.history.pop())
            self._actors_kept -= _actors(self.state)


def _actors(state: State) -> int:
    return len(state.enemies) + len(state.turrets) + len(state.shots)
