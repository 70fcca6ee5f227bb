"""The player is in a level, or on its results card."""

from collections.abc import Callable, Mapping
from functools import cached_property

from game.actions import Action
from game.play.answers import Answers
from game.play.modes.finale import Flight
from game.play.modes.mode import Mode
from game.play.stage import Stage
from game.view.draw import Layer
from game.view.interface.canvas import Labels, Style
from game.view.interface.hud import in_seconds
from game.view.interface.key_rows import DASH, MOVE_AND_JUMP, QUIET_TIME_KEYS, TIME_KEYS, KeyRow
from game.view.interface.toast import Toast
from game.view.interface.wrapping import split_keys
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.replay import Replay
from game.world.run import Run
from game.world.state import Event, EventKind

_FIRST_KEYS_TILES = 6, 9  # distances from the start at which they begin to fade, and have gone
_SIGN_TILES = 10  # A hint this near the start is in view from it.


class Playing(Mode):
    """`won` is called in the step that reaches the goal. `best` is the run for the ghost."""

    def __init__(
        self,
        stage: Stage,
        won: Callable[[Flight], None],
        best: Replay | None = None,
        *,
        new_player: bool = False,
    ) -> None:
        super().__init__(stage)
        self.ghost = best.new_run() if best else None
        self._ghost_commands = iter(best.commands if best else ())
        self._won = won
        self._new_player = new_player
        self._answers = Answers()
        self._flight = Flight()  # only noted in a level with a great clock

    @property
    def answers(self) -> Mapping[int, int]:
        return self._answers.shown_at

    def stepped(self, events: list[Event]) -> None:
        self._answers.stepped(self.run, events)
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
                self._won(self._flight)

    def _explain_retry(self) -> None:
        """A respawn after the deadline winds the countdown back, which would look like a fault."""
        run = self.run
        left = steps_left(run.layout.level, run.state)
        if left and run.state.extra_steps != run.previous.extra_steps:
            given = in_seconds(left / STEPS_PER_SECOND, decimals=1)
            words = f"Time ran out. You have {given} to try again from here"
            self._stage.toast = Toast(words, seconds=3)

    def layers(self, style: Style, labels: Labels) -> list[Layer]:
        run = self.run
        menu_stack = self._stage.menu_stack
        layers = super().layers(style, labels)
        if run.state.won_at:
            return layers
        style = style.faded(1 - menu_stack.opacity)
        if not run.layout.level.deadline_steps:
            layers += self._stage.hud.headline(style, QUIET_TIME_KEYS, labels)
        whole, gone = _FIRST_KEYS_TILES
        nearness = min((gone - _tiles_from_start(run, run.state.player.x)) / (gone - whole), 1)
        has_room = not (menu_stack.hidden or self._stage.hud.compact)
        if nearness > 0 and self._first_keys.entries and has_room:
            layers.append(self._first_keys.at_bottom(style.faded(round(nearness, 1)), labels))
        return layers

    @cached_property
    def _first_keys(self) -> KeyRow:
        """Shown at the level's start. A countdown takes the time keys' place, so they come here."""
        basics = _untaught_basics(self.run) if self._new_player else ()
        return KeyRow((*basics, *TIME_KEYS) if self.run.layout.level.deadline_steps else basics)


def _untaught_basics(run: Run) -> tuple[str, ...]:
    """The keys that it takes to set off, unless the level's own hints teach them."""
    layout = run.layout
    hints = (layout.objects[index] for index in layout.all[Kind.HINT])
    taught = [(hint.x, split_keys(hint.text)) for hint in hints if not hint.when_stuck]
    if any(Action.JUMP in keys for x, keys in taught if _tiles_from_start(run, x) < _SIGN_TILES):
        return ()
    if not layout.all[Kind.ENEMY] or any(Action.DASH in keys for _, keys in taught):
        return MOVE_AND_JUMP
    return *MOVE_AND_JUMP, DASH


def _tiles_from_start(run: Run, x: int) -> float:
    return abs(x - run.layout.objects[run.layout.all[Kind.SPAWN][0]].x) / TILE
