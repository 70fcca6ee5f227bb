"""The wrong ways to handle time, all in this one file. Do not copy from it.

Each swaps one part of the running game for the version that people tend to write, and puts the
right one back afterwards. Nothing here is an imitation: the real clock and shaders get bad input.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from game.actions import Action, Lift, Press, Release, Touch
from game.backends import FrameStress
from game.lab.swap import swapped
from game.play.game import Game
from game.timing import Hold, Timer, flow_offset
from game.view.draw import DrawList, EnergyBar
from game.view.glass import GlassFrame, Sample
from game.view.hud import FLOW_DIRECTION, FLOW_SPEED

Swap = AbstractContextManager[None]

_WEEK_SECONDS = 7 * 24 * 3600
_WRAP_SECONDS = 4
FLICK_FINGER = -2  # a script's is -1


class Bench:
    """What a bug may reach. `effect_time` is the time that the energy bar is being given."""

    def __init__(self, game: Game, stress: FrameStress) -> None:
        self.game, self.clock, self.stress = game, game.clock, stress
        self.effect_time: Callable[[], float] = lambda: game.clock.world_time
        self.timers: list[Timer] = []  # of a set-up that is under way

    def tap(self, action: Action) -> None:
        held = action in self.game.director.held
        self.game.handle(Press(action))
        if not held:
            self.game.handle(Release(action))

    def later(self, real_seconds: float, callback: Callable[[], object]) -> None:
        timer = self.clock.schedule_real(real_seconds, callback)
        self.timers.append(self.game.director.own(timer))


def _wall_time(bench: Bench) -> Swap:
    return _bar_driven_by(bench, lambda: bench.clock.real_time)


def _float32(bench: Bench) -> Swap:
    return _bar_driven_by(bench, lambda: float(np.float32(_WEEK_SECONDS + bench.clock.real_time)))


def _wrapped_time(bench: Bench) -> Swap:
    start = bench.clock.world_time - (_WRAP_SECONDS - 1)  # so the first jump is a second away
    return _bar_driven_by(bench, lambda: (bench.clock.world_time - start) % _WRAP_SECONDS)


@contextmanager
def _bar_driven_by(bench: Bench, seconds: Callable[[], float]) -> Iterator[None]:
    def alter(bar: EnergyBar) -> EnergyBar:
        return bar._replace(offset=flow_offset(FLOW_DIRECTION, FLOW_SPEED, seconds()))

    with swapped(bench, "effect_time", seconds), _bar_altered(bench, alter):
        yield


def _clamp(bench: Bench) -> Swap:
    # Half a unit is two whole stripes, which under repeat would change nothing.
    head_start = 0.5 * (bench.game.hud.stripes.offset[0] < 0.25)

    def alter(bar: EnergyBar) -> EnergyBar:
        u, v = bar.offset
        return bar._replace(offset=((u + head_start) % 1, v), repeat=False)

    return _bar_altered(bench, alter)


def _bar_altered(bench: Bench, alter: Callable[[EnergyBar], EnergyBar]) -> Swap:
    right = bench.game.hud.energy_bar
    return swapped(bench.game.hud, "energy_bar", lambda *args: alter(right(*args)))


def _menu_on_world_time(bench: Bench) -> Swap:
    right, before = bench.game.menu_stack.advance, bench.clock.world_time

    def advance(_real_dt: float) -> None:
        nonlocal before
        right(bench.clock.world_time - before)
        before = bench.clock.world_time

    return swapped(bench.game.menu_stack, "advance", advance)


def _no_interpolation(bench: Bench) -> Swap:
    game, right = bench.game, bench.game.draw_list

    def draw_list() -> DrawList:
        scenery = game.scene.scenery  # looked up each time: every run has a new scene
        with swapped(game.scene, "scenery", lambda size, _alpha: scenery(size, 1.0)):
            return right()

    return swapped(game, "draw_list", draw_list)


@contextmanager
def _shared_scale(bench: Bench) -> Iterator[None]:
    """Each effect does `scale = mine`, and when it ends `scale = 1`. A hitstop is one of them."""
    right = bench.clock.slow_motion
    shared: Hold | None = None

    def write(scale: float) -> None:
        nonlocal shared
        if shared:
            shared.cancel()
        shared = None if scale == 1 else right(scale, None)

    class Effect:
        def __init__(self, scale: float = 0.3, seconds: float | None = 1.5) -> None:
            write(scale)
            if seconds is not None:
                bench.game.director.own(bench.clock.schedule_real(seconds, self.cancel))

        def cancel(self) -> None:
            write(1)

    with swapped(bench.clock, "slow_motion", Effect):
        yield
    write(1)


def _no_stall_clamp(bench: Bench) -> Swap:
    # A minute is still a limit, so that a laptop which sleeps with this on can wake up.
    return swapped(bench.clock, "_max_sub_steps", round(60 / bench.clock.fixed_dt))


def _stamped_frost(bench: Bench) -> Swap:
    right, before = bench.game.glass.frame, bench.clock.real_time

    def frame() -> GlassFrame:
        """Wherever a finger is now, it is taken to have rested for the whole frame."""
        nonlocal before
        glass = right()
        latest = {event.finger: event for _, event in glass.samples if isinstance(event, Touch)}
        since, before = min(before, glass.time), glass.time
        stamps = [sample for sample in glass.samples if isinstance(sample.event, Lift)]
        for finger, touch in latest.items():
            lift = Sample(glass.time, Lift(finger))
            stamps += lift, Sample(since, touch), Sample(glass.time, touch), lift
        return replace(glass, samples=tuple(stamps))

    return swapped(bench.game.glass, "frame", frame)


# Set-ups bring on the moment at which a fault shows. They do only what a player could.


def _run(bench: Bench) -> None:
    bench.game.menu_stack.resume()
    if bench.game.playthrough.viewer:
        bench.game.playthrough.viewer.paused = False
    bench.game.settle()


def _pause(bench: Bench) -> None:
    if not bench.game.menu_stack.pauses:
        bench.game.playthrough.pause()
    bench.game.settle()


def _pause_afresh(bench: Bench) -> None:
    _run(bench)
    bench.game.menu_stack.hidden = True  # so that the fade starts from nothing
    _pause(bench)


def _hop(bench: Bench) -> None:
    _run(bench)
    if not bench.game.menu_stack.top and not bench.game.playthrough.viewer:
        bench.tap(Action.JUMP)


def _overlap(bench: Bench) -> None:
    _run(bench)
    bench.clock.slow_motion()
    bench.later(0.5, bench.clock.hitstop)


def _stall(bench: Bench) -> None:
    _run(bench)
    bench.stress.stall()


def _flick(bench: Bench) -> None:
    """Once some frost has grown, a finger circles the menu in a seventh of a second."""
    bench.game.menu_stack.hidden = False
    _pause(bench)
    turns = (math.tau * n / 40 for n in range(41))
    path = (Touch(FLICK_FINGER, 0.5 + 0.2 * math.sin(a), 0.5 - 0.3 * math.cos(a), 1) for a in turns)
    events: list[Touch | Lift] = [*path, Lift(FLICK_FINGER)]
    for number, event in enumerate(events):
        at = 2 + number * 0.0035
        bench.later(at, partial(bench.game.glass.handle, event, bench.clock.real_time + at))


class Bug(NamedTuple):
    name: str
    lesson: str  # what to watch, and why it happens
    swap_in: Callable[[Bench], Swap]
    set_up: Callable[[Bench], None] = _run
    speed: float = 1.0  # where the set-up leaves the slider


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
BAR_CLOCKS = WALL_TIME, FLOAT32, WRAPPED_TIME  # The bar can be on only one of them.
BUGS = (
    *BAR_CLOCKS,
    CLAMP,
    MENU_ON_WORLD_TIME,
    NO_INTERPOLATION,
    SHARED_SCALE,
    NO_STALL_CLAMP,
    STAMPED_FROST,
)
