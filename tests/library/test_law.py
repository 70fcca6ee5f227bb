"""Random games, played on the clock and on a model that lives through every nanosecond."""

from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import pairwise
from math import floor, inf
from operator import add
from unittest.mock import patch

import pytest

from tests.needs import need_package, trace

need_package("hypothesis")

from hypothesis import given, settings
from hypothesis import strategies as st

from dashclock import Clock, FakeTime
from dashclock import clock as clock_module

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
GRID_NS = 3  # in place of 1 ms, which the model cannot reach


class ModelHold:
    def __init__(self, scale, seconds, ease_in, ease_out):
        self.target, self.age = round(scale * 1e6), 0
        self.end = inf if seconds is None else round(seconds * 1e9)
        self.ease_in, self.ease_out = round(ease_in * 1e9), round(ease_out * 1e9)

    def millionths(self):
        def ramp(first, last, done, length):
            return floor(first + (last - first) * Fraction(done // GRID_NS * GRID_NS, length))

        if self.age < self.ease_in:
            return ramp(10**6, self.target, self.age, self.ease_in)
        if 0 < self.end - self.age <= self.ease_out:
            return ramp(self.target, 10**6, self.age - (self.end - self.ease_out), self.ease_out)
        return self.target

    def release(self):
        if self.end - self.age > self.ease_out:
            self.target, self.ease_in, self.end = self.millionths(), 0, self.age + self.ease_out

    def cancel(self):
        self.end = self.age

    scale = property(lambda self: self.millionths() / 1e6)
    remaining = property(lambda self: None if self.end == inf else (self.end - self.age) / 1e9)


class ModelTimer:
    def __init__(self, now, seconds, callback, repeat):
        self.now, self.callback, self.repeat, self.active = now, callback, repeat, True
        self.due_ns = now()
        self.wait(seconds)

    def wait(self, seconds):
        self.seconds = round(seconds * 1e9) / 1e9
        self.due_ns += round(seconds * 1e9)

    def fire(self):
        self.wait(self.seconds)
        self.active = self.repeat
        self.callback()

    def cancel(self):
        self.active = False

    remaining = property(lambda self: self.active * max(0, self.due_ns - self.now()) / 1e9)
    progress = property(lambda self: max(0, 1 - self.remaining / self.seconds))


class ModelSequence(ModelTimer):
    def __init__(self, now, sequence):
        super().__init__(now, next(sequence), None, False)
        self.sequence = sequence

    def fire(self):
        try:
            self.wait(next(self.sequence))
        except StopIteration:
            self.cancel()
        except Fault:
            self.cancel()
            raise


class Model:
    """The rules of docs/time.md, in fractions and plain lists, one nanosecond at a time.

    The finer points:

    - A hold that eases changes its scale every millisecond.
    - A step runs at the first nanosecond at which it is due, and no two steps share a nanosecond.
    - Of the world timers that run after one step, the one whose wait ran out first goes first.
      If two timers of one kind are due at the same nanosecond, the older goes first.
    - Inside a callback, `real_time` is the instant at which that callback was due. A hold or a
      timer that is made there starts at that instant.
    - After a hitstop, `alpha` stays 1 until the next step. A child also does so after a pause.
    - A child's time source is its parent's steps, from the last one before it was made.
    - A change made between ticks counts as made at the end of the earlier tick.
      `resume()` is the exception: all time up to that call is paused time. A real timer that
      is made in a pause, or just after `resume()`, also starts at the present.
    """

    def __init__(self, fixed_step_us, max_sub_steps, now):
        self.step_us, self.max_sub_steps, self.now = fixed_step_us, max_sub_steps, now
        self.ns = self.dropped_ns = self.steps = self.last_reading = self.menu_closed_ns = 0
        self.accumulator, self.play_ns, self.parent = Fraction(0), 0, None
        self.time_scale = 1
        self.paused = self.ticking = self.in_step = self.showing_hit = self.ending = False
        self.every_hold, self.real_timers, self.play_timers, self.world_timers = [], [], [], []

    def tick(self, step):
        with self.in_a_tick():
            self.live_through_the_frame(step)

    def live_through_the_frame(self, step):
        budget = self.max_sub_steps * self.step_us
        self.last_reading, self.ending = self.now(), False
        self.as_step(self.fire_world)  # these three are what a callback that raised left undone
        self.fire(self.play_timers, self.play_ns)
        self.fire(self.real_timers, self.ns)
        while self.ns < self.now() and not self.ending:
            self.ns += 1
            running = not self.paused and self.ns > self.menu_closed_ns
            if running and budget == 0:
                self.dropped_ns += 1
            elif running:
                gain = min(self.speed() / 1000, self.step_us, budget)
                self.accumulator += gain
                budget -= gain
                self.play_ns += 1
                for hold in self.holds:
                    hold.age += 1
            if self.accumulator >= self.step_us:
                self.accumulator -= self.step_us
                self.showing_hit = False
                self.step_once(step)
            self.fire(self.play_timers, self.play_ns)
            self.fire(self.real_timers, self.ns)

    def step_once(self, step):
        with self.in_a_tick():
            self.as_step(self.fire_world)
            self.steps += 1
            self.as_step(step)
            self.as_step(self.fire_world)

    def as_step(self, call):
        self.in_step = True
        try:
            call()
        finally:
            self.in_step = False

    def fire_world(self):
        self.fire(self.world_timers, self.steps * self.step_us * 1000)

    def fire(self, timers, now_ns):
        while due := [timer for timer in timers if timer.active and timer.due_ns <= now_ns]:
            min(due, key=lambda timer: timer.due_ns).fire()  # the first made wins a tie

    def end_tick(self):
        self.ending = True

    def pause(self):
        self.paused = True
        self.showing_hit |= self.parent is not None

    def resume(self):
        self.note_paused_time()
        self.paused = False

    def note_paused_time(self):
        if self.paused and self.now() > self.last_reading:
            self.last_reading = self.menu_closed_ns = self.now()

    def real_now(self):
        return self.ns if self.ticking else max(self.ns, self.menu_closed_ns)

    @contextmanager
    def in_a_tick(self):
        before, self.ticking = self.ticking, True
        try:
            yield
        finally:
            self.ticking = before

    def slow_motion(self, scale, seconds, ease_in=0, ease_out=0):
        hold = ModelHold(scale, seconds, ease_in, ease_out)
        self.every_hold.append(hold)
        in_step = self.in_step or self.parent is not None
        self.showing_hit |= in_step and hold.scale == 0 and seconds != 0
        return hold

    def hitstop(self, seconds):
        return self.slow_motion(0, seconds)

    def schedule_real(self, seconds, callback=list, repeat=False):
        self.ticking or self.note_paused_time()
        return kept(self.real_timers, ModelTimer(self.real_now, seconds, callback, repeat))

    def schedule_world(self, seconds, callback=list, repeat=False):
        return kept(self.world_timers, ModelTimer(self.world_now, seconds, callback, repeat))

    def schedule_play(self, seconds, callback=list, repeat=False):
        return kept(self.play_timers, ModelTimer(lambda: self.play_ns, seconds, callback, repeat))

    def run_play(self, sequence):
        return kept(self.play_timers, ModelSequence(lambda: self.play_ns, sequence))

    def run_real(self, sequence):
        self.ticking or self.note_paused_time()
        return kept(self.real_timers, ModelSequence(self.real_now, sequence))

    def run_world(self, sequence):
        return kept(self.world_timers, ModelSequence(self.world_now, sequence))

    def cancel_all(self):
        for each in self.every_hold + self.real_timers + self.play_timers + self.world_timers:
            each.cancel()

    def child(self):
        made_at = self.steps
        child = Model(
            self.step_us, self.max_sub_steps, lambda: (self.steps - made_at) * self.step_us * 1000
        )
        child.parent = self
        return child

    @property
    def alpha(self):
        alpha = self.accumulator_us / self.step_us
        if self.parent and not self.paused:
            alpha += self.parent.alpha * self.speed()
        return max(1, alpha) if self.showing_hit else alpha

    @property
    def effective_scale(self):
        own = 0 if self.paused else float(self.speed())
        return own * self.parent.effective_scale if self.parent else own

    def world_now(self):
        return self.steps * self.step_us * 1000 if self.in_step else self.world_ns

    def speed(self):
        slowest = min((hold.millionths() for hold in self.holds), default=10**6)
        return Fraction(str(self.time_scale)) * Fraction(slowest, 10**6)

    holds = property(lambda self: [hold for hold in self.every_hold if hold.age < hold.end])
    accumulator_us = property(lambda self: int(self.accumulator))
    real_time = property(lambda self: self.ns / 1e9)
    play_time = property(lambda self: self.play_ns / 1e9)
    dropped_time = property(lambda self: self.dropped_ns / 1e9)
    world_ns = property(lambda self: (self.steps * self.step_us + self.accumulator_us) * 1000)
    world_time = property(lambda self: self.world_ns / 1e9)


def kept(items, item):
    items.append(item)
    return item


class Fault(Exception):
    """A mistake in the game's own code, which the game's loop catches."""


class Rig:
    """Does the next of its `reactions` in each callback, and logs all that the clock shows.

    Each step also ticks a local clock, which reads world time divided by `shrink`.
    """

    def __init__(self, kind, step_us, max_sub_steps, reactions, shrink=1):
        self.time = FakeTime()
        self.clock = kind(step_us, max_sub_steps, self.time)
        self.local = kind(step_us, 8, lambda: self.clock.world_ns // shrink)
        self.local.time_scale = 0.7 * shrink
        self.reactions = iter(reactions)
        self.holds, self.timers, self.log = [], [], []
        self.cut_short = False
        self.clock.tick(self.step)
        self.local.tick(list)

    def note(self, what):
        c = self.clock
        times = c.real_time, c.play_time, c.world_time, c.dropped_time, c.accumulator_us, c.alpha
        holds = [(hold.scale, hold.remaining) for hold in c.holds]
        timers = [(timer.active, timer.remaining, timer.progress) for timer in self.timers]
        self.log.append((what, c.steps, *times, c.effective_scale, holds, timers, self.local.alpha))

    def called(self, what):
        self.note(what)
        for action in next(self.reactions, []):
            self.do(action)

    def step(self):
        self.local.tick(lambda: self.note("local step"))
        self.called("step")

    def sequence(self, name, waits):
        for seconds in waits:
            yield seconds
            self.called(name)

    def tick(self):
        self.cut_short = False
        with suppress(Fault):
            self.clock.tick(self.step)

    def tick_at(self, ns):
        """Like the game's loop: after `end_tick` or a fault, tick again with the same reading."""
        self.time.ns, self.cut_short = ns, True
        while self.cut_short:
            self.tick()

    def do(self, action):
        clock, name = self.clock, f"timer {len(self.timers)}"
        match action:
            case "time_scale", scale:
                clock.time_scale = scale
            case "cancel", index:
                for each in (self.timers + self.holds)[index : index + 1]:
                    each.cancel()
            case "release", index:
                for hold in clock.holds[index : index + 1]:
                    hold.release()
            case "wait", ns:
                self.time.ns += ns
            case ("step_once",):
                with suppress(Fault):
                    clock.step_once(self.step)
            case ("end_tick",):
                self.cut_short = True
                clock.end_tick()
            case ("raise",):
                self.cut_short = True
                raise Fault
            case "ease", scale, ease_in, middle, ease_out:
                total = None if middle is None else ease_in + middle + ease_out
                hold = clock.slow_motion(scale, total, ease_in=ease_in, ease_out=ease_out)
                self.holds.append(hold)
            case "schedule_real" | "schedule_play" | "schedule_world" as method, seconds, repeat:
                timer = getattr(clock, method)(seconds, lambda: self.called(name), repeat)
                self.timers.append(timer)
            case "schedule_real" | "schedule_play" | "schedule_world" as method, seconds:
                self.timers.append(getattr(clock, method)(seconds))
            case "run_real" | "run_play" | "run_world" as method, waits:
                self.timers.append(getattr(clock, method)(self.sequence(name, waits)))
            case method, *arguments:
                if hold := getattr(clock, method)(*arguments):
                    self.holds.append(hold)


def actions(scales, real_seconds, world_seconds):
    hold_scales = st.sampled_from([0, 0.3, 0.5, 0.999999, 2])
    eases, lengths = real_seconds | st.just(0), real_seconds | st.sampled_from([None, 0])
    return st.one_of(
        st.tuples(st.just("schedule_real"), real_seconds, st.booleans()),
        st.tuples(st.just("schedule_world"), world_seconds, st.booleans()),
        st.tuples(st.just("schedule_play"), real_seconds, st.booleans()),
        st.tuples(st.just("schedule_real"), real_seconds),
        st.tuples(st.just("run_play"), st.lists(real_seconds, min_size=1, max_size=4)),
        st.tuples(st.just("schedule_world"), world_seconds),
        st.tuples(st.just("run_real"), st.lists(real_seconds, min_size=1, max_size=4)),
        st.tuples(st.just("run_world"), st.lists(world_seconds, min_size=1, max_size=4)),
        st.tuples(st.just("slow_motion"), hold_scales, lengths),
        st.tuples(st.just("ease"), hold_scales, eases, lengths, eases),
        st.tuples(st.just("hitstop"), real_seconds),
        st.tuples(st.just("time_scale"), st.sampled_from(scales)),
        st.tuples(st.just("cancel"), st.integers(0, 5)),
        st.tuples(st.just("release"), st.integers(0, 1)),
        st.sampled_from([("resume",), ("resume",), ("pause",), ("cancel_all",)]),
    )


def in_callbacks(action):
    """For each callback in turn: up to two actions, and then perhaps an early end to the tick."""
    endings = st.sampled_from([[], [], [("end_tick",)], [("raise",)]])
    return st.lists(st.builds(add, st.lists(action, max_size=2), endings), min_size=4, max_size=12)


def seconds(low, high, unit):
    return st.integers(low, high).map(lambda n: n * unit)


# A step of 4 µs at about 400x takes 10 ns: short enough for the model, with many ties.
tiny = actions([400, 333.333333, 1000, 70, 0, 1e12], seconds(2, 30, 1e-9), seconds(1, 12, 1e-6))
blocking_menus = st.integers(1, 110).map(lambda ns: [("pause",), ("wait", ns), ("resume",)])
between_ticks = st.lists(tiny | st.just(("step_once",)), max_size=3)
tiny_frames = st.tuples(st.one_of(*[between_ticks] * 3, blocking_menus), st.integers(0, 60))


@pytest.mark.filterwarnings("ignore:fixed_step_us")
@patch.object(clock_module, "_EASE_GRID_NS", GRID_NS)
@seeded
@given(st.integers(1, 6), st.lists(tiny_frames, min_size=4, max_size=10), in_callbacks(tiny))
def test_the_clock_agrees_with_the_model_stalls_included(max_sub_steps, frames, reactions):
    def play(kind):
        rig = Rig(kind, 4, max_sub_steps, reactions, shrink=1000)
        rig.clock.time_scale = 400
        for before_tick, frame_ns in frames:
            for action in before_tick:
                rig.do(action)
            rig.time.ns += frame_ns
            rig.tick()
            rig.note("frame")
        return rig.log

    assert play(Clock) == play(Model)


# A step of 1 µs is 1,000 of a child's nanoseconds, which the model can still live through.
for_a_child = actions([1, 0.5, 0.3, 2.5, 0], seconds(1, 25, 1e-7), seconds(1, 4, 1e-6))


@pytest.mark.filterwarnings("ignore:fixed_step_us")
@patch.object(clock_module, "_EASE_GRID_NS", GRID_NS)
@settings(seeded, max_examples=30)
@given(st.lists(st.lists(for_a_child, max_size=2), min_size=5, max_size=5), st.integers(40, 130))
def test_a_child_agrees_with_the_model(in_parents_steps, frame_ns):
    def play(kind):
        time, todo = FakeTime(), iter(in_parents_steps)
        parent, rig = kind(1, 8, time), Rig(kind, 1, 8, [])
        parent.time_scale = 10
        parent.tick(list)
        rig.clock = parent.child()

        def step():
            rig.clock.tick(lambda: log.append(("step", rig.clock.real_time)))
            for action in next(todo, []):
                rig.do(action)

        log = []
        rig.note = lambda what: log.append((what, rig.clock.real_time))
        for time.ns in range(0, 650, frame_ns):
            parent.tick(step)
            child = rig.clock
            shown = child.steps, child.play_time, child.alpha, child.effective_scale
            log.append(("frame", *(round(value, 9) for value in shown)))
        return log

    assert play(Clock) == play(Model)


lifelike = actions([1, 0.5, 0.333333, 3, 0], seconds(20, 300, 1e-3), seconds(5, 300, 1e-3))


@settings(seeded, max_examples=100)
@given(
    st.sampled_from([8_000, 10_000, 16_667]),
    st.lists(lifelike, max_size=4),
    in_callbacks(lifelike),
    st.lists(st.integers(0, 10**9) | seconds(0, 100, 10**7), max_size=20),
    st.sampled_from([30, 60, 144, 240]),
)
def test_many_ticks_do_exactly_what_one_does(step_us, opening, reactions, cuts_ns, fps):
    def play(moments_ns):
        rig = Rig(Clock, step_us, 10_000, reactions)
        for action in opening:
            rig.do(action)
        for ns in [*moments_ns, 10**9]:
            rig.tick_at(ns)
        rig.note("end")
        return rig.log

    assert play([]) == play(sorted(cuts_ns)) == play(range(0, 10**9, 10**9 // fps))


@pytest.mark.parametrize("name", ["game_80fps_hitch", "game_100fps_jitter", "game_290fps"])
def test_real_frame_times_do_not_change_the_game(name):
    reactions = [[("hitstop", 0.08)], [], [("slow_motion", 0.3, 0.25)], *[[]] * 40] * 50
    uneven, even = (Rig(Clock, 8_000, 16, reactions) for _ in range(2))
    for ms in trace(name).read_text("utf-8").split():
        uneven.tick_at(uneven.time.ns + round(float(ms) * 1e6))
    for ns in [*range(0, uneven.time.ns, 10**9 // 60), uneven.time.ns]:
        even.tick_at(ns)
    assert len(even.log) > 500
    assert uneven.log == even.log


@settings(seeded, max_examples=50)
@given(st.lists(st.lists(lifelike, max_size=2), min_size=4, max_size=12))
def test_the_picture_never_goes_backwards(reactions):
    rig = Rig(Clock, 16_667, 8, reactions)
    shown = []
    for ns in range(0, 10**9, 10**9 // 240):
        rig.tick_at(ns)
        shown.append(rig.clock.steps + rig.clock.alpha)
    assert all(before <= after for before, after in pairwise(shown))
