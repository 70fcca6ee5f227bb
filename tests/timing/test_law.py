"""Random games, played on the clock and on a model that lives through every nanosecond."""

from fractions import Fraction
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from tests.needs import need_package, trace

need_package("hypothesis")

from hypothesis import given, settings
from hypothesis import strategies as st

from game.timing import Clock, FakeTime

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


class Model:
    """The rules of docs/time.md, in fractions and plain lists, one nanosecond at a time."""

    def __init__(self, fixed_step_us, max_sub_steps, now):
        self.step_us, self.max_sub_steps, self.now = fixed_step_us, max_sub_steps, now
        self.ns = self.dropped_ns = self.steps = 0
        self.accumulator = Fraction(0)
        self.time_scale = 1
        self.paused = self.in_step = self.showing_hit = False
        self.every_hold, self.real_timers, self.world_timers = [], [], []

    def tick(self, step):
        budget = self.max_sub_steps * self.step_us
        while self.ns < self.now():
            self.ns += 1
            if not self.paused and budget == 0:
                self.dropped_ns += 1
            elif not self.paused:
                gain = min(self.speed() / 1000, self.step_us, budget)
                self.accumulator += gain
                budget -= gain
                for hold in self.holds:
                    hold.left_ns -= 1
            if self.accumulator >= self.step_us:
                self.accumulator -= self.step_us
                self.showing_hit = False
                self.step_once(step)
            self.fire(self.real_timers, self.ns)

    def step_once(self, step):
        self.steps += 1
        self.in_step = True
        step()
        self.fire(self.world_timers, self.steps * self.step_us * 1000)
        self.in_step = False

    def fire(self, timers, now_ns):
        while due := [timer for timer in timers if timer.live and timer.due_ns <= now_ns]:
            timer = min(due, key=lambda timer: timer.due_ns)  # the first made wins a tie
            timer.due_ns += timer.delay_ns
            timer.live = timer.repeat
            timer.callback()

    def pause(self):
        self.paused = True

    def resume(self):
        self.paused = False

    def slow_motion(self, scale, seconds):
        hold = SimpleNamespace(scale=scale)
        hold.left_ns = float("inf") if seconds is None else round(seconds * 1e9)
        hold.cancel = lambda: setattr(hold, "left_ns", 0)
        self.every_hold.append(hold)
        self.showing_hit |= self.in_step and scale == 0 and seconds != 0
        return hold

    def hitstop(self, seconds):
        return self.slow_motion(0, seconds)

    def schedule_real(self, *timer):
        return self.schedule(self.real_timers, self.ns, *timer)

    def schedule_world(self, *timer):
        now_us = self.steps * self.step_us + (0 if self.in_step else self.accumulator_us)
        return self.schedule(self.world_timers, now_us * 1000, *timer)

    def schedule(self, timers, now_ns, seconds, callback, repeat):
        timer = SimpleNamespace(callback=callback, repeat=repeat, live=True)
        timer.delay_ns = round(seconds * 1e9)
        timer.due_ns = now_ns + timer.delay_ns
        timer.cancel = lambda: setattr(timer, "live", False)
        timers.append(timer)
        return timer

    def speed(self):
        slowest = min((hold.scale for hold in self.holds), default=1)
        return Fraction(str(self.time_scale)) * Fraction(str(slowest))

    holds = property(lambda self: [hold for hold in self.every_hold if hold.left_ns > 0])
    accumulator_us = property(lambda self: int(self.accumulator))
    alpha = property(lambda self: 1 if self.showing_hit else self.accumulator_us / self.step_us)
    effective_scale = property(lambda self: 0 if self.paused else float(self.speed()))
    real_time = property(lambda self: self.ns / 1e9)
    dropped_time = property(lambda self: self.dropped_ns / 1e9)
    world_time = property(lambda self: (self.steps * self.step_us + self.accumulator_us) / 1e6)


class Rig:
    """Does the next of its `reactions` in each callback, and logs all that the clock shows."""

    def __init__(self, kind, step_us, max_sub_steps, reactions):
        self.time = FakeTime()
        self.clock = kind(step_us, max_sub_steps, self.time)
        self.reactions = iter(reactions)
        self.handles, self.log = [], []
        self.timer_names = count()
        self.clock.tick(self.step)

    def note(self, what):
        c = self.clock
        times = c.real_time, c.world_time, c.dropped_time, c.accumulator_us, c.alpha
        self.log.append((what, c.steps, *times, c.effective_scale, [h.scale for h in c.holds]))

    def called(self, what):
        self.note(what)
        for action in next(self.reactions, []):
            self.do(action)

    def step(self):
        self.called("step")

    def tick_at(self, ns):
        self.time.ns = ns
        self.clock.tick(self.step)

    def do(self, action):
        match action:
            case "time_scale", scale:
                self.clock.time_scale = scale
            case "cancel", index:
                if self.handles:
                    self.handles[index % len(self.handles)].cancel()
            case ("step_once",):
                self.clock.step_once(self.step)
            case "schedule_real" | "schedule_world" as name, seconds, repeat:
                label = f"{name} {next(self.timer_names)}"
                timer = getattr(self.clock, name)(seconds, lambda: self.called(label), repeat)
                self.handles.append(timer)
            case name, *arguments:
                if hold := getattr(self.clock, name)(*arguments):
                    self.handles.append(hold)


def actions(scales, real_seconds, world_seconds):
    hold_scales = st.sampled_from([0, 0.3, 0.5, 0.999999, 2])
    return st.one_of(
        st.tuples(st.just("schedule_real"), real_seconds, st.booleans()),
        st.tuples(st.just("schedule_world"), world_seconds, st.booleans()),
        st.tuples(st.just("slow_motion"), hold_scales, real_seconds | st.sampled_from([None, 0])),
        st.tuples(st.just("hitstop"), real_seconds),
        st.tuples(st.just("time_scale"), st.sampled_from(scales)),
        st.tuples(st.just("cancel"), st.integers(0, 9)),
        st.sampled_from([("resume",), ("resume",), ("pause",)]),
    )


def seconds(low, high, unit):
    return st.integers(low, high).map(lambda n: n * unit)


# A step of 4 µs at about 400x takes 10 ns: short enough for the model, with many ties.
tiny = actions([400, 333.333333, 1000, 70, 0, 1e12], seconds(2, 30, 1e-9), seconds(1, 12, 1e-6))
tiny_frames = st.tuples(st.lists(tiny | st.just(("step_once",)), max_size=2), st.integers(0, 60))


@seeded
@given(
    st.integers(1, 6),
    st.lists(tiny_frames, min_size=4, max_size=10),
    st.lists(st.lists(tiny, max_size=2), min_size=4, max_size=12),
)
def test_the_clock_agrees_with_the_model_stalls_included(max_sub_steps, frames, reactions):
    def play(kind):
        rig = Rig(kind, 4, max_sub_steps, reactions)
        rig.clock.time_scale = 400
        for between_ticks, frame_ns in frames:
            for action in between_ticks:
                rig.do(action)
            rig.tick_at(rig.time.ns + frame_ns)
            rig.note("frame")
        return rig.log

    assert play(Clock) == play(Model)


lifelike = actions([1, 0.5, 0.333333, 3, 0], seconds(20, 300, 1e-3), seconds(5, 300, 1e-3))


@settings(seeded, max_examples=100)
@given(
    st.sampled_from([8_000, 10_000, 16_667]),
    st.lists(lifelike, max_size=4),
    st.lists(st.lists(lifelike, max_size=2), min_size=4, max_size=12),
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
