"""The flight into a great clock's hub, shown again at full speed before the results.

Slow motion and hitstop only change when steps are taken, so showing one recorded state in each step
gives the flight without them. The encore is only a picture: the won run goes on behind it, and that
is the run that is reported, recorded and timed.
"""

from collections import deque
from collections.abc import Callable
from copy import copy

from game.actions import Action
from game.play.ending import ENDING_SECONDS
from game.play.modes.mode import Mode
from game.play.stage import Stage
from game.view import palette
from game.view.draw import Layer
from game.view.interface.canvas import Labels, Style
from game.view.interface.key_rows import KeyRow
from game.world.level import STEPS_PER_SECOND
from game.world.machinery import time_left
from game.world.run import Run
from game.world.state import Event, EventKind, State

_CAPTION = KeyRow(("Again, at full speed", "{jump} Skip"), 21, palette.INK_AMBER)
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


class Finale(Mode):
    """It shows `states` in turn, goes on into the dawn, and then calls `done`."""

    def __init__(self, stage: Stage, states: list[State], done: Callable[[], None]) -> None:
        super().__init__(stage)
        won = stage.director.run
        self._stand_in = copy(won)
        self._stand_in.restore(states[0], won.timer_steps, ())
        self._stand_in.rest()
        self._states = iter(states[1:])
        self._done = done
        stage.scene.cut_to(self._stand_in)
        seconds = len(states) / STEPS_PER_SECOND + ENDING_SECONDS
        self._timer = stage.after_world(seconds, self._end)

    @property
    def run(self) -> Run:
        return self._stand_in

    def press(self, action: Action) -> bool:
        skips = action in (Action.JUMP, Action.CONFIRM)
        if skips:
            self._stage.menu_stack.resume()  # from frame advance
            self._end()
        return skips

    def _end(self) -> None:
        self._timer.cancel()
        self._stage.scene.cut_to(self._stage.director.run)
        self._done()

    def stepped(self, events: list[Event]) -> None:
        """`events` are the won run's, which is not on screen."""
        shown = self._next_state()
        self._stage.feedback.stepped(self.run, shown, attract=False)
        for event in shown:
            if event.kind in (EventKind.KILL, EventKind.DEATH):
                self._stage.director.impacts.add(event)

    def _next_state(self) -> list[Event]:
        run = self.run
        state = next(self._states, None)
        if state is None:
            return run.step(0)
        run.previous = run.state
        run.state = state
        run.rewinding = state.step <= run.previous.step
        events = [event for event in state.recent if event.step == state.step]
        return [event for event in events if not run.rewinding or event.kind is EventKind.WIN]

    def layers(self, style: Style, labels: Labels) -> list[Layer]:
        if self.run.state.won_at:  # The flight is over, and this is the dawn.
            return super().layers(style, labels)
        style = style.faded(1 - self._stage.menu_stack.opacity)
        return self._stage.hud.headline(style, _CAPTION, labels)
