"""Joins the clock to the world. It keeps key presses until a step uses them, takes the steps, and
starts a hitstop or slow motion when a step's events call for one.

The world never reads the clock, and the clock knows nothing of the world. This is where they meet.
"""

import math
from collections.abc import Callable, Iterator

from dashclock import Clock, Hold
from game.actions import Action
from game.play.attempt import Attempt
from game.view.scene.impacts import Impacts
from game.world.level import STEP_US
from game.world.replay import Recorder
from game.world.rules import can_focus
from game.world.run import Run
from game.world.state import Button, Command, Event, EventKind, Player

MAX_SUB_STEPS = 16  # at normal speed: a frame of more than 128 ms is a stall
SLOW_SCALE = 0.3
SLOW_SECONDS = 1.5
HITSTOP_SECONDS = 0.08
# A death freezes the world this long, and offers a rewind. The respawn then takes 0.4 s more.
OFFER_SECONDS = 0.56
FAST_FORWARD = 2

_HELD = {
    Action.LEFT: Button.LEFT,
    Action.RIGHT: Button.RIGHT,
    Action.JUMP: Button.JUMP,
    Action.REWIND: Button.REWIND,
}
_PRESSED = {Action.JUMP: Button.JUMP_PRESSED, Action.DASH: Button.DASH_PRESSED}
PLAY_ACTIONS = frozenset({*_HELD, *_PRESSED, Action.FOCUS})
"""The actions that a step reads."""


def game_clock(now: Callable[[], int]) -> Clock:
    return Clock(STEP_US, MAX_SUB_STEPS, now)


class Director:
    def __init__(self, clock: Clock, run: Run) -> None:
        self.clock = clock
        self.held: set[Action] = set()
        self.impacts = Impacts(clock)
        self.kills_stop_time = True  # the Hitstop option
        self.focus_toggles = False  # the option that makes focus a switch, not a key to hold
        self.ignores_input = False  # A menu has the controls, and the world runs on behind it.
        self._game_speed = 1.0  # the accessibility option
        self._extra_speed = 1.0  # the lab's or the replay viewer's
        self._max_sub_steps = MAX_SUB_STEPS
        self.start(run)

    def start(
        self, run: Run, command_source: Iterator[Command] | None = None, *, live: bool = False
    ) -> None:
        """Begin a run with no hold or timer left over. A `command_source` replaces the player.

        In a replay, those commands cause no hitstop or slow motion. With `live`, as in the title's
        demo, they cause both, just as a player's would.
        """
        self.clock.cancel_all()
        self.impacts.clear()
        # The clock is partway to its next step, and that whole step will count as this run's. So
        # its real time starts that much earlier too, or its world time would be ahead.
        started_at = self.clock.real_time - self.clock.accumulator_us / 1e6
        self.attempt = Attempt(run, Recorder(run), started_at)
        self.command_source = command_source
        self._live = live or command_source is None  # whether events start holds
        self._latched: Command = 0  # the buttons pressed since the last step
        self._focus_toggled = False
        self._source_focuses = False  # The command source's last command held focus.
        self._focus: Hold | None = None  # the slow motion that focus holds
        self._offer: Hold | None = None  # from a death until its rewind or its respawn
        self._update_speed()

    @property
    def run(self) -> Run:
        return self.attempt.run

    @property
    def played(self) -> bool:
        """Whether the player has played this run, and not only watched it or stood still."""
        if self.command_source:
            return False
        return self.attempt.pressed_a_key or self.run.state.won_at > 0

    @property
    def real_seconds(self) -> float:
        """Real time since this run began, pauses included, up to its goal."""
        attempt = self.attempt
        if self.run.state.won_at and attempt.finished_at is not None:
            return attempt.finished_at - attempt.started_at
        return self.clock.real_time - attempt.started_at

    @property
    def focusing(self) -> bool:
        return self._focus is not None

    @property
    def offer_left(self) -> float | None:
        """How much is left of the wait in which a death offers a rewind, from 1 down to 0."""
        return None if self._offer is None else (self._offer.remaining or 0) / OFFER_SECONDS

    @property
    def slowed(self) -> bool:
        return any(0 < hold.scale < 1 for hold in self.clock.holds)

    @property
    def slowed_apart_from_focus(self) -> bool:
        return any(0 < hold.scale < 1 and hold is not self._focus for hold in self.clock.holds)

    @property
    def extra_speed(self) -> float:
        """The speed that is set by the lab's slider or the replay viewer. They share it."""
        return self._extra_speed

    def set_speed(self, *, game: float | None = None, extra: float | None = None) -> None:
        """`game` is the accessibility option; `extra` is the lab's or the viewer's speed."""
        self._game_speed = self._game_speed if game is None else game
        self._extra_speed = self._extra_speed if extra is None else extra
        self._update_speed()

    def set_max_sub_steps(self, at_normal_speed: int) -> None:
        self._max_sub_steps = at_normal_speed
        self._update_speed()

    def press(self, action: Action, *, for_world: bool = True) -> None:
        """A press that was meant for a menu counts as held, but starts no jump or dash."""
        self.held.add(action)
        self.attempt.pressed_a_key |= for_world and action in PLAY_ACTIONS
        if for_world and action is Action.FOCUS and self.focus_toggles:
            self._focus_toggled = not self._focus_toggled
        elif for_world:
            # Keep the press for the next step. It then counts once, however many steps a frame has.
            self._latched |= _HELD.get(action, 0) | _PRESSED.get(action, 0)
        if action in (Action.SLOW_MOTION, Action.HITSTOP) and not self.attempt.teaches_time_keys:
            self.attempt.mark_assisted()
        if action is Action.SLOW_MOTION:
            self.clock.slow_motion(SLOW_SCALE, SLOW_SECONDS)
        elif action is Action.HITSTOP:
            self._hitstop(self.run.state.player)
        elif action is Action.REWIND and for_world and self._offer and self.run.can_rewind:
            self._offer.cancel()
        self._update_speed()

    def release(self, *actions: Action) -> None:
        self.held.difference_update(actions)
        self._update_speed()

    def step(self) -> list[Event] | None:
        """Take one step and return its events, or None if the command source has run out."""
        command = next(self.command_source, None) if self.command_source else self._command()
        self._latched = 0
        if command is None:
            self.run.rest()
            return None
        if Action.FAST_FORWARD in self.held or self._extra_speed != 1:
            self.attempt.mark_assisted()
        events = self.run.step(command)
        if self._offer:
            self._offer.cancel()  # Frame advance can take a step during the wait.
            went_back = self.run.state.step < self.run.previous.step
            if went_back or not self.run.state.player.dead_steps:
                self._offer = None
        if self.command_source:
            self._source_focuses = self._live and bool(command & Button.FOCUS)
        else:
            self.attempt.recorder.add(command)
        for event in events:
            self._react_to(event)
        self._update_speed()
        return events

    def _command(self) -> Command:
        if self.ignores_input:
            return 0
        command = self._latched | Button.FOCUS * self._wants_focus()
        for action in self.held:
            command |= _HELD.get(action, 0)
        return command

    def _react_to(self, event: Event) -> None:
        """A replay shows its impacts too, but has no hitstops, slow motion or offers."""
        if event.kind is EventKind.KILL and self._live and self.kills_stop_time:
            self._hitstop(event)
        elif event.kind in (EventKind.KILL, EventKind.DEATH):
            self.impacts.add(event)
            if self._live and event.kind is EventKind.DEATH:
                self._offer = self.clock.hitstop(OFFER_SECONDS)
        elif self._live and event.kind is EventKind.CLEARED:
            self.clock.slow_motion(SLOW_SCALE, SLOW_SECONDS)
        elif event.kind is EventKind.WIN:
            self.attempt.finished_at = self.clock.real_time

    def _hitstop(self, hit: Event | Player) -> None:
        self.attempt.hitstops += 1
        self.clock.hitstop(HITSTOP_SECONDS)
        self.impacts.add(hit)

    def _wants_focus(self) -> bool:
        return self._focus_toggled if self.focus_toggles else Action.FOCUS in self.held

    def _update_speed(self) -> None:
        """Work the speed out from what is true now, so that no old speed has to be restored."""
        fast = FAST_FORWARD if Action.FAST_FORWARD in self.held else 1
        speed = self._game_speed * self._extra_speed * fast
        if speed != self.clock.time_scale:
            self.clock.time_scale = speed
        # A faster game needs more steps in each frame, and those are not a stall.
        self.clock.max_sub_steps = self._max_sub_steps * max(math.ceil(speed), 1)

        self._focus_toggled &= can_focus(self.run.state)
        playing = not (self.command_source or self.ignores_input or Action.REWIND in self.held)
        wanted = self._wants_focus() if playing else self._source_focuses
        focusing = wanted and can_focus(self.run.state)
        if focusing and self._focus is None:
            self._focus = self.clock.slow_motion(SLOW_SCALE, seconds=None)
        elif not focusing and self._focus is not None:
            self._focus.cancel()
            self._focus = None
