"""One run of a level: its state, and the history that lets a step go backwards.

Rewind is a button like any other, so a run is still a pure function of its commands, and the
clock never runs backwards: a step is taken, and what it does is restore the state before.
"""

from collections import deque

from game.world import rules
from game.world.cold import ColdReading
from game.world.layout import Layout
from game.world.level import Level
from game.world.state import Button, Command, Event, State
from game.world.tuning import Tuning

_DEFAULT_TUNING = Tuning()


class Run:
    """`previous` and `state` are the two states that a frame is drawn between.

    The rules use no chance. `seed` only scatters the sparks, so that a replay looks the same too.
    """

    def __init__(self, level: Level, tuning: Tuning = _DEFAULT_TUNING, seed: int = 0) -> None:
        self.layout = Layout(level, tuning)
        self.seed = seed
        self.previous = self.state = rules.first_state(self.layout)
        self.history: deque[State] = deque(maxlen=tuning.rewind_steps)
        self.rewinding = False
        self.timer_steps = 0  # up to the goal. Rewinding takes time like anything else.

    def step(self, command: Command) -> list[Event]:
        self.previous = self.state
        self.timer_steps += not self.state.won_at
        self.rewinding = bool(command & Button.REWIND) and not self.state.won_at
        if self.rewinding:
            self._step_back()
            return []
        self.history.append(self.state)
        self.state, events = rules.step(self.layout, self.state, command)
        return events

    def rest(self) -> None:
        """Stay as it is for a step, with nothing left to interpolate."""
        self.previous, self.rewinding = self.state, False

    def _step_back(self) -> None:
        """Out of history or energy, the world waits: going on would only be undone again."""
        if self.history and self.state.energy > 0:
            energy = max(self.state.energy - self.layout.tuning.rewind_cost, 0)
            self.state = self.history.pop()._replace(energy=energy)

    def cold_reading(self, run_number: int) -> ColdReading:
        return ColdReading(self.state.millicelsius / 1000, self.state.step, run_number)
