"""The flight into a great clock's hub, shown again at full speed before the results.

Slow motion and hitstop only change when steps are taken, so showing one recorded state in each step
gives the flight without them. The encore is only a picture: the won run goes on behind it, and that
is the run that is reported, recorded and timed.
"""

from collections import deque
from copy import copy

from game.view import palette
from game.view.interface.canvas import Canvas, Labels
from game.world.level import STEPS_PER_SECOND
from game.world.machinery import time_left
from game.world.run import Run
from game.world.state import Event, EventKind, State

_RUN_UP_STEPS = 70  # shown before the block leaves the ground
_MOST_STEPS = 20 * STEPS_PER_SECOND  # enough for the longest rewind, there and back


class Flight:
    """The states that led to a hub. Call `stepped` after each step, up to the winning one.

    Until the hub is unlocked they are the run's history, which no longer holds the tries that were
    rewound. From then on every step is kept, backwards as well as forwards.
    """

    def __init__(self) -> None:
        self._states: deque[State] = deque(maxlen=_MOST_STEPS)

    def stepped(self, run: Run) -> None:
        layout = run.layout
        state = run.state
        if run.previous.won_at:
            return
        if state.won_at or any(time_left(layout, state, hub.link) for hub in layout.hubs):
            if not self._states:
                self._states.extend(run.history)
            self._states.append(state)
        else:
            self._states.clear()

    def states(self) -> list[State]:
        """From the run-up to the last jump before the hub, to the win."""
        states = list(self._states)
        at_hub = next(i for i, state in enumerate(states) if state.step >= states[-1].step)
        take_off = max((i for i in range(at_hub) if states[i].player.grounded), default=0)
        return states[max(take_off - _RUN_UP_STEPS, 0) :]


class Encore:
    """`run` is a stand-in for the won run. After the last state it goes on, into the dawn."""

    def __init__(self, won: Run, states: list[State]) -> None:
        self.run = copy(won)
        self.run.restore(states[0], won.timer_steps, ())
        self.run.rest()
        self.seconds = len(states) / STEPS_PER_SECOND
        self._states = iter(states[1:])

    def step(self) -> list[Event]:
        run = self.run
        state = next(self._states, None)
        if state is None:
            return run.step(0)
        run.previous = run.state
        run.state = state
        run.rewinding = state.step <= run.previous.step
        events = [event for event in state.recent if event.step == state.step]
        return [event for event in events if not run.rewinding or event.kind is EventKind.WIN]

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        """A caption, where the row of keys usually is."""
        middle = canvas.width / 2
        y = canvas.height - 32
        canvas.panel((middle - 200, y - 22, 400, 44), radius=22)
        canvas.prose("Again, at full speed", middle - 66, y, 21, labels, palette.INK_AMBER)
        canvas.prose("{jump} Skip", middle + 122, y, 14, labels, palette.INK_SOFT)
