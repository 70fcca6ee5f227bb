"""The player is in a level, or on its results card."""

from collections.abc import Callable

from game.actions import Action
from game.play.lessons import Lessons
from game.play.modes.finale import Flight
from game.play.modes.mode import Mode
from game.play.stage import Stage
from game.view.draw import Layer, Size
from game.view.interface.canvas import Labels
from game.view.interface.hud import in_seconds
from game.view.interface.toast import Toast
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Replay
from game.world.state import Event, EventKind


class Playing(Mode):
    """`won` is called in the step that reaches the goal. `best` is the run for the ghost."""

    def __init__(
        self,
        stage: Stage,
        won: Callable[[Flight], None],
        best: Replay | None = None,
        lessons: Lessons | None = None,
    ) -> None:
        super().__init__(stage)
        self.ghost = best.new_run() if best else None
        self._ghost_commands = iter(best.commands if best else ())
        self._won = won
        self._lessons = lessons
        self._flight = Flight()  # only noted in a level with a great clock

    def press(self, action: Action) -> bool:
        out_of_energy = action is Action.REWIND and not self.run.state.energy
        counts = not out_of_energy and not self._stage.menu_stack.top
        if counts and self._lessons and (answer := self._lessons.press(action)):
            self._stage.toast = Toast(answer, seconds=4)
            self._stage.feedback.play_menu("checkpoint")
        return False

    def stepped(self, events: list[Event]) -> None:
        if self.ghost:
            command = next(self._ghost_commands, None)
            if command is None:
                self.ghost.rest()
            else:
                self.ghost.step(command)
        if self.run.layout.hubs:
            self._flight.stepped(self.run)
        if self._stage.director.attempt.recorder.missed_steps == 1:
            self._stage.complain("Recording has stopped: a replay holds two hours")
        for event in events:
            if event.kind is EventKind.SPAWN:
                self._explain_retry()
            elif event.kind is EventKind.WIN:
                self._lessons = None
                self._won(self._flight)

    def _explain_retry(self) -> None:
        """A respawn after the deadline winds the countdown back, which would look like a fault."""
        run = self.run
        left = steps_left(run.layout.level, run.state)
        if left and run.state.extra_steps != run.previous.extra_steps:
            given = in_seconds(left / STEPS_PER_SECOND, decimals=1)
            words = f"Time ran out. You have {given} to try again from here"
            self._stage.toast = Toast(words, seconds=3)

    def layers(self, size: Size, labels: Labels) -> list[Layer]:
        hud = self._stage.hud
        layers = [hud.key_strip.layer(size, labels, self._stage.director.held)]
        if self._lessons and not self._lessons.done and not hud.compact:
            layers.append(hud.checklist(size, self._lessons.tried, labels))
        return layers
