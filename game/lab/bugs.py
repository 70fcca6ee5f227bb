"""The wrong ways to handle time, all in this one file. Do not copy from it.

Each puts the version that people tend to write into one of the game's `BugHooks`, or in place of a
method of its clock. Nothing here is an imitation: the real clock and shaders get the bad input.

To add a bug, write its function, list it in `BUGS`, and test it both on and off in
tests/lab/test_bugs.py.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dashclock import Hold, flow_offset
from game.actions import Action, Lift
from game.pacing import FrameStress
from game.play.director import HITSTOP_SECONDS, MAX_SUB_STEPS, SLOW_SCALE, SLOW_SECONDS
from game.play.game import Game
from game.view.draw import EnergyBar
from game.view.glass import GlassFrame, Sample
from game.view.interface.hud import FLOW_DIRECTION, FLOW_SPEED

_WEEK_SECONDS = 7 * 24 * 3600
_WRAP_SECONDS = 4
_FLICK_FINGER = -2  # the finger that `_flick` wipes with. Scripts use -1.


class Switches:
    """Knows which bugs are on, and gives them the parts of the game that they change."""

    def __init__(self, game: Game, stress: FrameStress) -> None:
        self.game = game
        self.clock = game.clock
        self.hooks = game.hooks
        self.stress = stress
        self.frame_seconds = 0.0  # the length of the latest frame
        self._undo = ExitStack()  # cancels the bugs' timers, and gives the clock its methods back
        self.set()

    def flip(self, bug: "Bug") -> None:
        if bug in self.on:
            self.set(*(other for other in self.on if other is not bug))
            return
        rivals = BAR_CLOCKS if bug in BAR_CLOCKS else ()
        self.set(*(other for other in self.on if other not in rivals), bug)
        bug.set_up(self)

    def set(self, *bugs: "Bug") -> None:
        """Switch these bugs on and all others off, without running their set-ups."""
        self._undo.close()
        self.game.handle(Lift(_FLICK_FINGER))
        self.hooks.reset()
        self.game.director.set_max_sub_steps(MAX_SUB_STEPS)
        self.stress.raw_dt = False
        self.stress.early_input = False
        self.effect_time: Callable[[], float] = lambda: self.clock.world_time  # the bar's time
        self.on: tuple[Bug, ...] = tuple(bug for bug in BUGS if bug in bugs)
        for bug in self.on:
            bug.install(self)
        if bugs:
            self.game.director.attempt.mark_bugged()

    def later(self, real_seconds: float, callback: Callable[[], object]) -> None:
        self._undo.callback(self.clock.schedule_real(real_seconds, callback).cancel)

    def replace_clock_method(self, name: str, wrong: Callable[..., Hold]) -> None:
        """An attribute of this one clock hides its class's method, until the bugs are next set."""
        setattr(self.clock, name, wrong)
        self._undo.callback(delattr, self.clock, name)


def _wall_time(lab: Switches) -> None:
    _drive_bar_by(lab, lambda: lab.clock.real_time)


def _float32(lab: Switches) -> None:
    _drive_bar_by(lab, lambda: float(np.float32(_WEEK_SECONDS + lab.clock.real_time)))


def _wrapped_time(lab: Switches) -> None:
    start = lab.clock.world_time - (_WRAP_SECONDS - 1)  # so the first jump is a second away
    _drive_bar_by(lab, lambda: (lab.clock.world_time - start) % _WRAP_SECONDS)


def _drive_bar_by(lab: Switches, seconds: Callable[[], float]) -> None:
    def wrong(bar: EnergyBar) -> EnergyBar:
        return bar._replace(offset=flow_offset(FLOW_DIRECTION, FLOW_SPEED, seconds()))

    lab.effect_time = seconds
    lab.hooks.energy_bar = wrong


def _clamp(lab: Switches) -> None:
    # Start far enough along for the clamp to show at once. Under repeat this would change nothing.
    head_start = 0.5 * (lab.game.hud.stripes.offset[0] < 0.25)
    earlier_hook = lab.hooks.energy_bar

    def wrong(bar: EnergyBar) -> EnergyBar:
        u, v = earlier_hook(bar).offset
        return bar._replace(offset=((u + head_start) % 1, v), repeat=False)

    lab.hooks.energy_bar = wrong


def _menu_on_world_time(lab: Switches) -> None:
    lab.hooks.menu_dt = lambda _real_dt: lab.clock.world_dt


def _no_interpolation(lab: Switches) -> None:
    lab.hooks.alpha = lambda _alpha: 1.0


def _shared_scale(lab: Switches) -> None:
    """Each effect does `scale = mine`, and when it ends `scale = 1`. A hitstop is one of them."""

    clock = lab.clock
    right_slow_motion = clock.slow_motion

    def set_scale_to_one() -> None:
        for hold in clock.holds:
            hold.cancel()

    def slow_motion(scale: float, seconds: float | None) -> Hold:
        set_scale_to_one()
        if seconds is not None:
            lab.later(seconds, set_scale_to_one)
        return right_slow_motion(scale, seconds)

    lab.replace_clock_method("slow_motion", slow_motion)
    lab.replace_clock_method("hitstop", partial(slow_motion, 0))


def _no_stall_clamp(lab: Switches) -> None:
    # A minute is still a limit, so that a laptop which sleeps with this on can wake up.
    lab.game.director.set_max_sub_steps(round(60 / lab.clock.fixed_dt))


def _raw_dt(lab: Switches) -> None:
    lab.stress.raw_dt = True


def _early_input(lab: Switches) -> None:
    lab.stress.early_input = True


def _stamped_frost(lab: Switches) -> None:
    def wrong(glass: GlassFrame) -> GlassFrame:
        """Ignore each finger's path, as if it had rested at its last place all frame."""
        latest = {finger: contact for _, finger, contact in glass.samples if contact}
        since = max(glass.time - lab.frame_seconds, 0)
        stamps = [sample for sample in glass.samples if not sample.contact]
        for finger, contact in latest.items():
            lift = Sample(glass.time, finger, None)
            stamps += lift, Sample(since, finger, contact), Sample(glass.time, finger, contact)
            stamps.append(lift)
        return replace(glass, samples=tuple(stamps))

    lab.hooks.glass = wrong


# A set-up creates the situation in which its bug shows, using only what a player could do.


def _run(lab: Switches) -> None:
    lab.game.menu_stack.resume()
    if lab.game.playthrough.viewer:
        lab.game.playthrough.viewer.paused = False
    lab.game.sync()


def _pause(lab: Switches) -> None:
    if not lab.game.menu_stack.pauses:
        lab.game.playthrough.pause()
    lab.game.sync()


def _pause_afresh(lab: Switches) -> None:
    _run(lab)
    lab.game.menu_stack.hidden = True  # so that the fade starts from nothing
    _pause(lab)


def _hop(lab: Switches) -> None:
    _run(lab)
    if not lab.game.menu_stack.top and not lab.game.playthrough.viewer:
        lab.game.tap(Action.JUMP)


def _overlap(lab: Switches) -> None:
    _run(lab)
    lab.clock.slow_motion(SLOW_SCALE, SLOW_SECONDS)
    lab.later(0.5, partial(lab.clock.hitstop, HITSTOP_SECONDS))


def _stall(lab: Switches) -> None:
    _run(lab)
    lab.stress.stall()


def _flick(lab: Switches) -> None:
    """Once some frost has grown, a finger circles the menu in a seventh of a second."""
    lab.game.menu_stack.hidden = False
    _pause(lab)
    glass = lab.game.glass
    now = lab.clock.real_time
    for n in range(41):
        at = 2 + n * 0.0035
        turn = math.tau * n / 40
        u, v = 0.5 + 0.2 * math.sin(turn), 0.5 - 0.3 * math.cos(turn)
        lab.later(at, partial(glass.touch, now + at, u, v, 1, _FLICK_FINGER))
    lab.later(at + 0.0035, partial(glass.lift, now + at + 0.0035, _FLICK_FINGER))


class Bug(NamedTuple):
    name: str
    lesson: str  # what to watch, and why it happens
    install: Callable[[Switches], None]
    set_up: Callable[[Switches], None] = _run
    speed: float = 1.0  # the time scale to show it at


WALL_TIME = Bug(
    "Energy bar on wall time",
    "Watch the energy bar flow on through the pause, because it reads the wall clock and not the "
    "world's dt.",
    _wall_time,
    _pause,
)
FLOAT32 = Bug(
    "Float32 time, a week on",
    "Watch the stripes judder and turn ragged, because after a week float32 counts time only in "
    "sixteenths of a second.",
    _float32,
)
WRAPPED_TIME = Bug(
    "Flow time wrapped at 4 s",
    "Watch the stripes jump every 4 s, because time returns to 0 when they have moved 2.4 stripes, "
    "which is not a whole number.",
    _wrapped_time,
)
CLAMP = Bug(
    "Clamp instead of repeat",
    "Watch the stripes run out from the right, because past the pattern's edge a clamp reads the "
    "last colour for ever.",
    _clamp,
)
MENU_ON_WORLD_TIME = Bug(
    "Menu on world time",
    "Watch the pause come with no menu, because its fade waits for the very time that it has "
    "stopped.",
    _menu_on_world_time,
    _pause_afresh,
)
NO_INTERPOLATION = Bug(
    "No interpolation",
    "Run and jump, and watch the block move in jerks, because it is drawn at its last step and not "
    "between two.",
    _no_interpolation,
    _hop,
    speed=0.1,
)
SHARED_SCALE = Bug(
    "One scale, restored to 1",
    "Watch a hitstop cut 1.5 s of slow motion short, because each effect ends by setting the one "
    "shared scale back to 1.",
    _shared_scale,
    _overlap,
)
NO_STALL_CLAMP = Bug(
    "No stall clamp",
    "Watch the world leap after a stall, because all 125 missed steps run in one frame, with "
    "nobody able to react.",
    _no_stall_clamp,
    _stall,
)
STAMPED_FROST = Bug(
    "Frost stamped once a frame",
    "Watch a quick wipe leave dots and not a stroke, because the brush lands only where each frame "
    "finds the finger.",
    _stamped_frost,
    _flick,
)
RAW_DT = Bug(
    "Raw dt under vsync",
    "Run, and watch Even frames fall, because the loop wakes a little late by a different amount "
    "each frame. It needs a display with vsync.",
    _raw_dt,
)
EARLY_INPUT = Bug(
    "Read the input early",
    "Watch Input lag rise, because each frame works first, and its picture then waits for the "
    "refresh. It needs a display with vsync.",
    _early_input,
)
BAR_CLOCKS = WALL_TIME, FLOAT32, WRAPPED_TIME  # Each drives the bar, so only one can be on.
BAR_BUGS = *BAR_CLOCKS, CLAMP
BUGS = (
    *BAR_BUGS,
    MENU_ON_WORLD_TIME,
    NO_INTERPOLATION,
    SHARED_SCALE,
    NO_STALL_CLAMP,
    STAMPED_FROST,
    RAW_DT,
    EARLY_INPUT,
)
