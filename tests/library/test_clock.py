import math
import pickle
import shutil
import subprocess
import sys
import weakref
from copy import deepcopy
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from dashclock import Clock, FakeTime, Tween
from tests.memory import tracing_memory

ROOT = Path(__file__).parents[2]
EIGHT_HOURS = 8 * 3600
at_any_rate = pytest.mark.parametrize("fps", [24, 30, 60, 144, 240])


class Rig:
    """A started clock with a 10 ms step. `on_step[n]` is called inside step number n."""

    def __init__(self):
        self.time = FakeTime()
        self.clock = Clock(10_000, now=self.time)
        self.on_step = {}
        self.calls = []
        self.clock.tick(self.step)

    def step(self):
        self.on_step.get(self.clock.steps, lambda: None)()

    def note(self):
        self.calls.append(self.clock.real_time)

    def frame(self, seconds):
        self.time.advance(seconds)
        return self.clock.tick(self.step)

    def run(self, seconds, fps=60):
        """Frames at `fps`, the last cut short to end on time. Returns the steps taken."""
        before, end_ns = self.clock.steps, self.time.ns + round(seconds * 1e9)
        while self.time.ns < end_ns:
            self.time.ns = min(self.time.ns + 10**9 // fps, end_ns)
            self.clock.tick(self.step)
        return self.clock.steps - before


@pytest.fixture
def rig():
    return Rig()


@pytest.fixture
def clock(rig):
    return rig.clock


def fail():
    raise KeyError("the game's own fault")


# The worked numbers


@at_any_rate
def test_slow_motion_lasts_real_seconds(rig, clock, fps):
    clock.slow_motion()
    rig.run(2, fps)
    assert (clock.world_time, clock.real_time, clock.holds) == (0.95, 2, ())


@at_any_rate
def test_a_hitstop_does_not_end_the_slow_motion(rig, clock, fps):
    clock.slow_motion()
    rig.run(0.2, fps)
    clock.hitstop()
    rig.run(0.079999999, fps)
    assert clock.effective_scale == 0
    rig.run(1e-9)
    assert clock.effective_scale == 0.3
    rig.run(1.72, fps)
    assert clock.world_time == 0.926


@at_any_rate
def test_overlapping_hitstops_end_with_the_later_and_keep_the_base_speed(rig, clock, fps):
    clock.time_scale = 0.5
    clock.hitstop()
    rig.run(0.05, fps)
    clock.hitstop()
    rig.run(0.08, fps)
    assert (clock.world_time, clock.effective_scale, clock.time_scale) == (0, 0.5, 0.5)
    rig.run(0.87, fps)
    assert clock.world_time == 0.435


@at_any_rate
def test_pause_stops_a_holds_countdown(rig, clock, fps):
    hold = clock.hitstop()
    rig.run(0.04, fps)
    clock.pause()
    assert rig.run(2, fps) == 0
    clock.resume()
    assert (hold.remaining, clock.real_time, clock.dropped_time) == (0.04, 2.04, 0)
    assert rig.run(0.05, fps) == 1


@pytest.mark.parametrize("frames", [10, 600])
def test_frozen_time_is_never_caught_up(rig, clock, frames):
    clock.time_scale = 0
    assert {rig.frame(0.01) for _ in range(frames)} == {(0, 0)}
    assert (clock.world_dt, clock.real_dt) == (0, 0.01)
    clock.time_scale = 1
    assert rig.frame(0.01) == (1, 0)


@pytest.mark.parametrize(("seconds", "dropped"), [(5, 4.92), (EIGHT_HOURS, 28_799.92), (0.08, 0)])
def test_a_stall_takes_the_cap_and_leaves_no_backlog(rig, clock, seconds, dropped):
    assert rig.frame(seconds) == (8, 0)
    assert (clock.world_time, clock.real_time, clock.dropped_time) == (0.08, seconds, dropped)
    assert rig.frame(0.01) == (1, 0)


# Counting time


def test_the_defaults_are_sixty_steps_a_second_and_eight_a_frame():
    clock = Clock()
    assert (clock.fixed_step_us, clock.fixed_dt, clock.max_sub_steps) == (16_667, 0.016667, 8)
    assert clock.tick(fail) == (0, 0)


def test_the_first_tick_starts_the_clock():
    time = FakeTime()
    clock = Clock(now=time)
    hold = clock.hitstop()
    clock.schedule_real(1, fail)
    time.advance(100)
    assert clock.tick(fail) == (0, 0)
    assert (clock.real_time, clock.real_dt, hold.remaining) == (0, 0, 0.08)


def test_a_reading_that_goes_back_is_no_time_and_does_not_freeze_the_game(rig, clock):
    rig.time.ns -= 3600 * 10**9
    assert clock.tick(fail) == (0, 0)
    assert rig.frame(0.01) == (1, 0)
    assert clock.real_time == 0.01


def test_a_step_happens_at_the_first_nanosecond_that_fills_the_accumulator(rig, clock):
    clock.time_scale = 0.3
    rig.on_step = dict.fromkeys([1, 2, 3], rig.note)
    rig.frame(0.1)
    assert rig.calls == [0.033333334, 0.066666667, 0.1]


def test_fractions_of_a_microsecond_are_carried(rig, clock):
    clock.time_scale = 0.000001
    clock.slow_motion(0.5, None)
    rig.run(1.99)
    assert clock.accumulator_us == 0
    rig.run(0.01)
    assert clock.accumulator_us == 1


def test_a_tick_reports_what_it_added(rig, clock):
    clock.time_scale = 0.5
    rig.frame(0.02)
    assert rig.frame(0.025) == (1, 0.25)
    assert (clock.real_dt, clock.world_dt, clock.accumulator_us) == (0.025, 0.0125, 2_500)
    assert (clock.steps, clock.alpha, clock.world_time) == (2, 0.25, 0.0225)


def test_a_step_is_as_exact_after_a_week(rig, clock):
    clock.pause()
    rig.frame(7 * 86_400)
    clock.resume()
    assert (rig.run(0.009999999), rig.run(1e-9)) == (0, 1)


@pytest.mark.parametrize("scale", [1e3, 1e12, 1e308])
def test_a_huge_scale_takes_the_cap_and_a_step_can_still_stop_the_next(rig, clock, scale):
    clock.max_sub_steps, clock.time_scale = 8, scale
    assert rig.frame(0.016) == (8, 0)
    assert clock.effective_scale == scale
    rig.on_step[10] = clock.pause
    assert rig.frame(0.016) == (2, 0)


@at_any_rate
def test_fake_time_loses_no_fraction_of_a_nanosecond(fps):
    time = FakeTime()
    for _ in range(fps):
        time.advance(1 / fps)
    assert time() == time.ns == 10**9


# Holds and pause


def test_the_slowest_hold_rules(clock):
    clock.time_scale = 2
    gentle, deep = clock.slow_motion(0.5, None), clock.slow_motion(0.1)
    assert [(h.scale, h.remaining) for h in clock.holds] == [(0.5, None), (0.1, 1.5)]
    assert clock.effective_scale == 0.2
    deep.cancel()
    deep.cancel()
    assert (clock.effective_scale, clock.holds, deep.remaining) == (1, (gentle,), 0)


def test_pause_keeps_the_slow_motion(clock):
    clock.slow_motion()
    clock.pause()
    clock.pause()
    assert (clock.paused, clock.effective_scale) == (True, 0)
    clock.resume()
    assert (clock.paused, clock.effective_scale) == (False, 0.3)


def test_ending_a_hold_does_not_undo_a_pause(rig, clock):
    focus = clock.slow_motion(0.3, None)
    clock.pause()
    focus.cancel()
    assert rig.run(1) == 0
    clock.resume()
    assert rig.run(1) == 100


def test_holds_cancelled_at_a_restart_leave_nothing_behind(rig, clock):
    clock.slow_motion()
    clock.hitstop()
    for hold in clock.holds:
        hold.cancel()
    assert rig.run(1) == 100
    clock.slow_motion()
    assert rig.run(1) == 30


def test_a_pause_between_steps_keeps_alpha(rig, clock):
    clock.slow_motion()
    rig.frame(0.05)
    clock.pause()
    assert {rig.frame(0.016) for _ in range(10)} == {(0, 0.5)}


def test_a_pause_inside_a_step_stops_the_rest_of_the_frame(rig, clock):
    rig.on_step[2] = clock.pause
    clock.schedule_world(0.02, rig.note)
    assert rig.frame(5) == (2, 0)
    assert (rig.calls, clock.dropped_time) == ([0.02], 0)


@pytest.mark.parametrize("scale", [0, 0.3, 1])
def test_a_menu_fades_on_real_time_at_any_scale(rig, clock, scale):
    clock.time_scale = scale
    fade = Tween(0, 1, 0.2)
    for _ in range(6):
        rig.frame(1 / 60)
        fade.advance(clock.real_dt)
    assert fade.value == 0.5


def test_a_hitstop_inside_a_step_shows_that_step_until_the_next(rig, clock):
    rig.on_step[1] = clock.hitstop
    assert rig.frame(0.05) == (1, 1)
    assert clock.holds[0].remaining == 0.04
    assert rig.frame(0.045) == (0, 1)
    assert rig.frame(0.007) == (1, 0.2)


def test_a_hitstop_between_ticks_freezes_the_picture_as_it_is(rig, clock):
    rig.frame(0.015)
    clock.hitstop()
    assert rig.frame(0.05) == (0, 0.5)


def test_a_hitstop_of_no_length_does_nothing(rig, clock):
    rig.on_step[1] = lambda: clock.hitstop(0)
    assert rig.frame(0.015) == (1, 0.5)
    assert clock.holds == ()


def test_a_hold_cancelled_in_a_callback_ends_at_that_instant(rig, clock):
    clock.schedule_real(0.025, clock.slow_motion(0, None).cancel)
    assert rig.frame(0.05) == (2, 0.5)


def test_a_stall_spares_the_holds_and_runs_real_timers(rig, clock):
    hold = clock.slow_motion(0.5)
    clock.schedule_real(3, rig.note)
    clock.schedule_world(1, fail)
    rig.frame(5)
    assert (hold.remaining, clock.dropped_time, rig.calls) == (1.34, 4.84, [3])


def test_frame_advance_takes_one_step_and_its_world_timers(rig, clock):
    rig.frame(0.004)
    clock.pause()
    clock.schedule_world(0.005, rig.note)
    clock.step_once(rig.step)
    assert (clock.steps, clock.alpha, clock.world_time, rig.calls) == (1, 0.4, 0.014, [0.004])
    assert (rig.frame(1), clock.world_dt) == ((0, 0.4), 0.01)
    assert (rig.frame(1), clock.world_dt) == ((0, 0.4), 0)


def test_frame_advance_shows_a_hit_and_moves_on_by_whole_steps(rig, clock):
    clock.pause()
    clock.step_once(clock.hitstop)
    assert clock.alpha == 1
    clock.step_once(rig.step)
    assert (clock.steps, clock.alpha) == (2, 1)


# Timers


@at_any_rate
def test_a_real_timer_fires_at_its_own_instant_even_in_a_pause(rig, clock, fps):
    clock.pause()
    clock.schedule_real(0.1, rig.note)
    rig.run(1, fps)
    assert rig.calls == [0.1]


def test_a_world_timer_fires_after_the_first_step_that_reaches_it(rig, clock):
    clock.time_scale = 0.5
    clock.schedule_world(0.025, rig.note)
    clock.schedule_world(0.03, rig.note)
    rig.run(1)
    assert rig.calls == [0.06, 0.06]


def test_one_instant_runs_holds_then_the_step_then_world_timers_then_real_timers(rig, clock):
    order = []
    clock.schedule_real(0.02, lambda: order.append("real"))
    clock.schedule_world(0.01, lambda: order.append("made first"))
    clock.schedule_world(0.01, lambda: order.append("made second"))
    clock.schedule_world(0.009, lambda: order.append("due first"))
    clock.slow_motion(0.5, 0.02)
    rig.on_step[1] = lambda: order.append(clock.holds)
    rig.frame(0.02)
    assert order == [(), "due first", "made first", "made second", "real"]


@pytest.mark.parametrize(
    "schedule", [Clock.schedule_real, Clock.schedule_play, Clock.schedule_world]
)
@pytest.mark.parametrize("fps", [15, 144])
def test_a_repeating_timer_never_drifts(rig, clock, schedule, fps):
    schedule(clock, 0.007, rig.note, repeat=True)
    rig.run(7, fps)
    assert (len(rig.calls), rig.calls[-1]) == (1000, 7)


def test_a_repeating_timer_skips_past_a_thousand_calls_and_keeps_its_phase(rig, clock):
    clock.schedule_real(0.7, rig.note, repeat=True)
    rig.frame(EIGHT_HOURS)
    assert len(rig.calls) == 1000
    rig.frame(1)
    assert rig.calls[1000:] == [28_800.1, 28_800.8]


def test_the_thousand_calls_are_for_the_whole_tick(rig, clock):
    clock.schedule_world(1e-9, rig.note, repeat=True)
    rig.frame(0.05)
    rig.frame(0.01)
    assert rig.calls == [0.01] * 1000 + [0.06] * 1000


def test_cancelling_works_from_anywhere_at_once_and_twice(rig, clock):
    def cancel_all():
        rig.note()
        for timer in timers * 2:
            timer.cancel()

    timers = [clock.schedule_real(0.01, cancel_all, repeat=True)]
    timers += [clock.schedule_real(0.01, fail), clock.schedule_world(0.02, fail)]
    clock.schedule_real(0.01, rig.note)
    rig.run(1)
    assert rig.calls == [0.01, 0.01]


def test_cancelling_most_timers_leaves_the_rest_in_order(rig, clock):
    delays = [ms / 1000 for ms in Random(1).sample(range(1, 1000), 200)]
    timers = [clock.schedule_real(delay, rig.note) for delay in delays]
    for timer in timers[50:]:
        timer.cancel()
    rig.run(1)
    assert rig.calls == sorted(delays[:50])


def test_cancelled_timers_do_not_pile_up(clock):
    clock.schedule_real(1, fail)
    with tracing_memory() as kept_bytes:
        for _ in range(5_000):
            clock.schedule_real(3600, fail).cancel()
        assert kept_bytes() < 10_000


def test_a_cancelled_timer_lets_go_of_its_callback(clock):
    level = Rig()
    timer, watched = clock.schedule_world(1, level.note), weakref.ref(level)
    del level
    timer.cancel()
    assert watched() is None


# Eased holds


@at_any_rate
def test_an_eased_hold_has_both_ramps_inside_its_seconds(rig, clock, fps):
    hold = clock.slow_motion(0.3, seconds=1.5, ease_in=0.1, ease_out=0.4)
    scales = [hold.scale]
    for seconds in 0.05, 0.05, 1, 0.2, 0.2, 0.5:
        rig.run(seconds, fps)
        scales.append(clock.effective_scale)
    assert scales == [1, 0.65, 0.3, 0.3, 0.65, 1, 1]
    assert (clock.world_time, clock.holds) == (1.125, ())


@pytest.mark.parametrize("seconds", [1.5, None])
def test_a_released_hold_eases_out_from_the_scale_that_it_has(rig, clock, seconds):
    hold = clock.slow_motion(0.2, seconds, ease_in=0.1, ease_out=0.4)
    rig.run(0.05)
    hold.release()
    assert (hold.scale, hold.remaining) == (0.6, 0.4)
    rig.run(0.2)
    hold.release()
    assert (hold.scale, hold.remaining) == (0.8, 0.2)
    hold.cancel()
    hold.release()
    assert (clock.holds, hold.remaining) == ((), 0)


def test_a_hold_with_no_ease_is_released_at_once(clock):
    clock.slow_motion(0.3, None).release()
    assert (clock.holds, clock.effective_scale) == ((), 1)


def test_the_eases_must_fit_but_may_fill_the_hold(rig, clock):
    for eases in {"ease_in": 0.6, "ease_out": 0.6}, {"ease_in": 1.000000001}:
        with pytest.raises(ValueError, match="ease_in and ease_out must fit"):
            clock.slow_motion(0.3, 1, **eases)
    assert clock.holds == ()
    clock.slow_motion(0.3, 1 / 3, ease_in=1 / 6, ease_out=1 / 6)
    rig.run(1 / 3)
    assert clock.holds == ()


# Cooldowns, sequences and local time


def state(timer):
    return timer.active, timer.remaining, timer.progress


@at_any_rate
def test_a_timer_with_no_callback_is_a_cooldown(rig, clock, fps):
    clock.time_scale = 0.5
    real, world, cancelled = clock.schedule_real(2), clock.schedule_world(2), clock.schedule_real(9)
    assert state(real) == state(world) == (True, 2, 0)
    rig.run(1, fps)
    assert (state(real), state(world)) == ((True, 1, 0.5), (True, 1.5, 0.25))
    rig.run(3, fps)
    cancelled.cancel()
    assert state(real) == state(world) == state(cancelled) == (False, 0, 1)


@at_any_rate
def test_a_sequence_never_drifts(fps):
    time, spawns = FakeTime(), []
    clock = Clock(now=time)

    def wave():
        for _ in range(20):
            yield 0.1
            spawns.append(clock.steps)

    timer = clock.run_world(wave())
    for _ in range(3 * fps):
        clock.tick(list)
        time.advance(1 / fps)
    assert (spawns, state(timer)) == (list(range(6, 121, 6)), (False, 0, 1))


def test_a_sequence_starts_at_once_and_may_never_wait(rig, clock):
    def no_waits():
        rig.note()
        yield from ()

    assert (state(clock.run_real(no_waits())), rig.calls) == ((False, 0, 1), [0])


@pytest.mark.parametrize("by", ["the game", "itself", "cancel_all"])
def test_cancelling_a_sequence_closes_its_generator(rig, clock, by):
    def sequence():
        try:
            yield 0.1
            if by == "itself":
                timer.cancel()
            elif by == "cancel_all":
                clock.cancel_all()
            yield 0.1
            fail()
        finally:
            rig.note()

    generator = sequence()  # kept, or dropping it would close it too
    timer = clock.run_real(generator)
    rig.run(0.1)
    if by == "the game":
        timer.cancel()
    assert (rig.calls, timer.active, rig.run(1)) == ([0.1], False, 100)


@pytest.mark.parametrize(
    ("then", "error"), [(fail, KeyError), (lambda: None, TypeError), (lambda: 0, ValueError)]
)
def test_an_error_ends_that_sequence_alone_and_reaches_the_caller(rig, clock, then, error):
    def broken():
        yield 0.02
        yield then()

    def sound():
        yield 0.02
        rig.note()

    timer = clock.run_world(broken())
    clock.run_world(sound())
    with pytest.raises(error):
        rig.frame(0.05)
    assert (rig.frame(0), rig.calls, timer.active) == ((3, 0), [0.02], False)


def test_an_endless_sequence_does_not_hang_after_a_nights_sleep(rig, clock):
    def blink():
        while True:
            yield 0.7
            rig.note()

    clock.run_real(blink())
    rig.frame(EIGHT_HOURS)
    rig.frame(1)
    assert rig.calls[999:] == [700, 28_800.1, 28_800.8]


def test_cancel_all_leaves_nothing_even_if_a_sequence_objects(rig, clock):
    def stubborn():
        try:
            yield 1
        finally:
            fail()

    clock.slow_motion(0.3, None)
    timers = [clock.schedule_real(0.5, fail), clock.run_real(stubborn())]
    timers += [clock.schedule_world(0.5, fail, repeat=True)]
    clock.time_scale = 2
    with pytest.raises(KeyError):
        clock.cancel_all()
    assert ([timer.active for timer in timers], rig.run(1)) == ([False] * 3, 200)


@at_any_rate
def test_a_local_clock_runs_on_its_parents_world_time(rig, clock, fps):
    local = Clock(10_000, now=lambda: clock.world_ns)
    local.time_scale = 0.5
    rig.step = lambda: local.tick(list)
    clock.slow_motion()
    rig.run(2, fps)
    assert local.steps == 47


def test_end_tick_returns_at_that_instant_and_the_next_tick_goes_on(rig, clock):
    clock.schedule_real(0.025, clock.end_tick)
    assert (rig.frame(0.05), clock.real_dt) == ((2, 0.5), 0.025)
    clock.pause()
    clock.resume()
    assert (rig.frame(0), clock.real_dt, clock.real_time) == ((3, 0), 0.025, 0.05)


# Play time


@at_any_rate
def test_play_time_ignores_slow_motion_and_stops_in_a_pause(rig, clock, fps):
    clock.slow_motion()
    cooldown = clock.schedule_play(4.0)
    rig.run(1, fps)
    clock.pause()
    rig.run(5, fps)
    assert clock.play_dt == 0
    clock.resume()
    rig.run(1, fps)
    assert (cooldown.remaining, clock.play_time, clock.real_ns) == (2, 2, 7 * 10**9)


@at_any_rate
def test_a_play_sequence_runs_at_its_own_instants_in_a_hitstop(rig, clock, fps):
    def flash():
        for _ in range(3):
            yield 0.025
            rig.note()

    clock.hitstop()
    clock.run_play(flash())
    assert (rig.run(0.08, fps), rig.calls) == (0, [0.025, 0.05, 0.075])


def test_play_time_skips_a_stall_as_holds_do(rig, clock):
    rig.frame(5)
    assert (clock.play_dt, clock.play_time) == (0.08, 0.08)


@pytest.mark.parametrize("frozen", [False, True])
def test_a_play_timer_neither_hangs_nor_goes_missing_after_a_nights_sleep(rig, clock, frozen):
    clock.time_scale = 0 if frozen else 1
    timer = clock.schedule_play(1e-5, rig.note, repeat=True)
    rig.frame(EIGHT_HOURS)
    assert (len(rig.calls), timer.remaining) == (1000, 1e-5)


def test_cancel_all_reaches_a_timer_that_has_used_up_its_calls(rig, clock):
    timer = clock.schedule_real(1e-6, rig.note, repeat=True)
    rig.on_step[1] = clock.cancel_all
    rig.frame(0.02)
    assert not timer.active


def test_the_work_for_many_holds_grows_with_their_number():
    def lines_run(count):
        rig, lines = Rig(), []

        def trace(*_):
            lines.append(None)
            return trace

        sys.settrace(trace)
        try:
            for n in range(count):
                rig.clock.slow_motion(0.1 + n / 10_000, 0.01 + n / 100_000)
            rig.run(0.05)
        finally:
            sys.settrace(None)
        assert rig.clock.holds == ()
        return len(lines)

    assert lines_run(3_000) < 11 * lines_run(300)


# Children


@pytest.mark.parametrize("scale", [0.3, 0.5, 1, 2.5])
@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("generations", [1, 2])
def test_a_child_moves_evenly(scale, fps, generations):
    time, shown = FakeTime(), []
    clock = Clock(now=time)
    first = clock.child()
    boss = first.child() if generations == 2 else first
    boss.time_scale = scale
    for _ in range(2 * fps):
        clock.tick(lambda: first.tick(list if boss is first else lambda: boss.tick(list)))
        shown.append(boss.steps + boss.alpha)
        time.advance(1 / fps)
    moves = [after - before for before, after in pairwise(shown)]
    assert moves == pytest.approx([scale / fps / clock.fixed_dt] * len(moves), rel=0.002)


@at_any_rate
def test_a_hit_can_freeze_only_the_attacker_and_the_victim(rig, clock, fps):
    rig.run(0.123, fps)  # Children may be made at any moment.
    attacker, victim, bystander = children = clock.child(), clock.child(), clock.child()
    rig.step = lambda: [child.tick(list) for child in children]
    attacker.hitstop(0.08)
    victim.hitstop(0.08)
    assert rig.run(1, fps) == 100
    assert (attacker.steps, victim.steps, bystander.steps) == (92, 92, 100)
    assert attacker.alpha == bystander.alpha == clock.alpha


def test_a_hit_found_in_the_worlds_step_is_shown_on_the_child(rig, clock):
    boss = clock.child()
    rig.step = lambda: (boss.tick(list), clock.steps == 1 and boss.hitstop())
    rig.frame(0.035)
    assert (boss.steps, boss.alpha, boss.effective_scale, clock.alpha) == (1, 1, 0, 0.5)


@at_any_rate
def test_a_child_and_its_timers_follow_the_world(rig, clock, fps):
    boss = clock.child()
    boss.time_scale = 0.5
    boss.schedule_world(0.1, rig.note)
    rig.step = lambda: boss.tick(list)
    clock.slow_motion(0.5, None)
    rig.run(1, fps)
    assert (rig.calls, boss.steps, boss.effective_scale) == ([0.4], 25, 0.25)


@pytest.mark.parametrize("fps", [25, 100, 200])
def test_a_childs_dts_are_for_the_frame(rig, clock, fps):
    boss = clock.child()
    boss.time_scale = 0.5
    rig.step = lambda: boss.tick(list)
    frames = [rig.frame(1 / fps) and (boss.real_dt, boss.world_dt) for _ in range(fps)]
    assert set(frames) == {(1 / fps, 0.5 / fps)}
    clock.pause()
    rig.frame(0.01)
    assert (boss.play_dt, boss.world_dt) == (0, 0)


@pytest.mark.parametrize("freeze", ["hitstop", "pause"])
def test_freezing_a_child_between_ticks_does_not_move_it_back(rig, clock, freeze):
    boss = clock.child()
    rig.step = lambda: boss.tick(list)
    rig.frame(0.0175)
    getattr(boss, freeze)()
    assert boss.alpha == 1


def test_a_subclass_with_arguments_of_its_own_has_children():
    class LevelClock(Clock):
        def __init__(self, level):
            super().__init__(10_000)

    clock = LevelClock("caves")
    boss = clock.child()
    clock.step_once(lambda: boss.tick(list))
    assert (boss.steps, boss.fixed_step_us) == (1, 10_000)


def test_a_copied_child_loses_no_step(clock):
    parent, boss = deepcopy((clock, clock.child()))
    parent.step_once(lambda: boss.tick(list))
    assert boss.steps == 1


# Traps for a newcomer


@pytest.mark.parametrize("ticks_once", [False, True])
def test_a_menu_that_blocks_is_part_of_the_pause(rig, clock, ticks_once):
    hold = clock.slow_motion()
    clock.pause()
    if ticks_once:
        rig.frame(0)
    rig.time.advance(5)
    clock.resume()
    assert rig.frame(0) == (0, 0)
    assert (hold.remaining, clock.dropped_time, clock.real_time) == (1.5, 0, 5)
    assert rig.frame(0.1) == (3, 0)


def test_a_menu_may_block_inside_a_step(rig, clock):
    rig.on_step[1] = lambda: (clock.pause(), rig.time.advance(5), clock.resume())
    assert (rig.frame(0.05), rig.frame(0.02)) == ((1, 0), (2, 0))
    assert (clock.real_time, clock.dropped_time) == (5.07, 0)


@pytest.mark.parametrize(("last_frame", "menu"), [(0.01, 1e-6), (0.01, 0.1), (3, 2)])
def test_time_up_to_resume_is_paused_however_short(rig, clock, last_frame, menu):
    rig.frame(last_frame)
    before = clock.world_time, clock.play_time
    clock.pause()
    rig.time.advance(menu)
    clock.resume()
    assert (rig.frame(0), (clock.world_time, clock.play_time)) == ((0, 0), before)
    assert rig.frame(0.01) == (1, 0)


def test_a_menu_may_block_inside_a_timer_of_an_earlier_pause(rig, clock):
    clock.pause()
    clock.schedule_real(0.02, lambda: (rig.time.advance(5), clock.resume()))
    assert (rig.frame(0.05), rig.frame(0.01), clock.dropped_time) == ((0, 0), (1, 0), 0)


@pytest.mark.parametrize("resumed", [False, True])
def test_a_countdown_after_a_blocking_menu_is_not_used_up_by_it(rig, clock, resumed):
    clock.pause()
    rig.time.advance(5)
    if resumed:
        clock.resume()
    countdown = clock.schedule_real(1.5)
    rig.frame(0.01)
    assert countdown.remaining == 1.49


def test_a_short_blocking_menu_may_follow_a_long_one(rig, clock):
    for seconds in 5, 1:
        clock.pause()
        rig.time.advance(seconds)
        clock.resume()
        assert rig.frame(0) == (0, 0)


@pytest.mark.parametrize("waits_before", [0, 1])
def test_cancel_all_ends_the_sequence_that_calls_it(rig, clock, waits_before):
    def restart():
        yield from [0.01] * waits_before
        clock.cancel_all()
        yield 0.01
        fail()

    timer = clock.run_world(restart())
    rig.run(0.1)
    assert not timer.active


def test_a_hold_that_has_eased_out_stays_at_full_speed(rig, clock):
    eased, plain = clock.slow_motion(0.3, 0.1, ease_out=0.05), clock.slow_motion(0.3, 0.1)
    rig.run(0.2)
    assert (eased.scale, plain.scale) == (1, 0.3)


def test_step_once_refuses_a_bad_step_and_counts_none(clock):
    with pytest.raises(TypeError, match=r"^step must"):
        clock.step_once(None)
    assert clock.steps == 0


@pytest.mark.parametrize(
    "schedule", [Clock.schedule_real, Clock.schedule_play, Clock.schedule_world]
)
def test_an_argument_for_the_callback_is_not_taken_as_repeat(rig, clock, schedule):
    for argument in "boss", 5, [], rig:
        with pytest.raises(TypeError, match=r"^repeat .*functools\.partial"):
            schedule(clock, 0.1, fail, argument)
    timers = [schedule(clock, 0.1, rig.note, repeat) for repeat in (True, 1, False, 0, None)]
    rig.run(0.2)
    assert ([timer.active for timer in timers], len(rig.calls)) == ([True] * 2 + [False] * 3, 7)


def test_a_generator_is_not_a_callback_nor_a_function_a_sequence(clock):
    def wave():
        yield 1

    for callback in wave, wave(), partial(wave):
        with pytest.raises(TypeError, match=r"^callback .*run_world"):
            clock.schedule_world(1, callback)
    with pytest.raises(TypeError, match=r"^step .*run_world"):
        clock.step_once(wave)
    with pytest.raises(TypeError, match=r"^sequence must be a generator"):
        clock.run_world(wave)


@pytest.mark.filterwarnings("error")
def test_a_rate_in_place_of_the_step_gets_a_warning():
    for rate in 30, 60, 240:
        with pytest.warns(UserWarning, match="microseconds") as caught:
            Clock(rate)
        assert caught[0].filename == __file__
    Clock(1_000), Clock(500, max_sub_steps=64)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("copied", [deepcopy, lambda rig: pickle.loads(pickle.dumps(rig))])
def test_a_copy_goes_on_from_where_it_was_made_without_the_gap(rig, clock, copied):
    clock.slow_motion(0.3, 1.5, ease_out=0.4)
    clock.schedule_world(0.1, rig.note, repeat=True)
    rig.run(0.505)
    twin = copied(rig)
    assert twin.frame(3600)[0] == 0
    assert twin.run(2) == rig.run(2)
    assert (twin.calls, repr(twin.clock)) == (rig.calls, repr(clock))


def test_a_copy_made_inside_a_step_can_be_ticked(rig, clock):
    saves = []
    rig.on_step[1] = lambda: saves.append(deepcopy(clock))
    rig.frame(0.01)
    assert (saves[0].tick(fail), saves[0].steps) == ((0, 0), 1)


def test_printing_shows_the_state(rig, clock):
    hold, timer = clock.slow_motion(0.5), clock.schedule_world(2)
    rig.run(1)
    assert str(hold) == "<Hold scale=0.5 remaining=0.5>"
    assert str(timer) == "<Timer active=True remaining=1.5 repeat=False>"
    times = "real_time=1.0 world_time=0.5 steps=50"
    assert str(clock) == f"<Clock {times} time_scale=1.0 paused=False holds=[{hold}]>"


def test_a_pause_in_the_last_step_shows_the_step_before_and_an_endless_freeze_shows_it():
    paused, frozen = Rig(), Rig()
    paused.on_step[1] = paused.clock.pause
    frozen.on_step[1] = lambda: frozen.clock.slow_motion(0, None)
    assert (paused.frame(1), frozen.frame(1)) == ((1, 0), (1, 1))


@pytest.mark.parametrize("fps", [10, 30, 60, 144])
@pytest.mark.parametrize(("base", "hold"), [(10, 1), (16, 1), (1, 10), (2.5, 4)])
def test_a_default_clock_fast_forwards_at_the_speed_that_it_shows(fps, base, hold):
    time = FakeTime()
    clock = Clock(now=time)
    clock.time_scale = base
    clock.slow_motion(hold, None)
    for _ in range(fps + 1):
        clock.tick(list)
        time.advance(1 / fps)
    assert (clock.world_time, clock.dropped_time) == (clock.effective_scale, 0)


@pytest.mark.parametrize(
    ("given", "speed", "limit"),
    [(None, 0, 8), (None, 0.3, 8), (None, 1.5, 16), (None, 1000, 128), (8, 10, 8)],
)
def test_only_the_default_limit_on_steps_grows_and_only_sixteen_times(given, speed, limit):
    time = FakeTime()
    clock = Clock(max_sub_steps=given, now=time)
    clock.time_scale = speed
    clock.tick(list)
    time.advance(EIGHT_HOURS)
    assert (clock.max_sub_steps, clock.tick(list)[0]) == (limit, limit if speed else 0)
    assert clock.child().max_sub_steps == 8


def test_a_hold_is_active_until_it_is_over(rig, clock):
    holds = [clock.slow_motion(0.5, seconds) for seconds in (0, 0.5, 2, None, None)]
    rig.run(1)
    holds[-1].cancel()
    assert [hold.active for hold in holds] == [False, False, True, True, False]
    assert [hold.end_time for hold in holds] == [0, 0.5, 2, math.inf, 1]


# For a driver


def test_a_hold_and_a_timer_go_on_from_where_they_were_saved(rig, clock):
    hold, timer = clock.slow_motion(0.2, 1, ease_out=0.8), clock.schedule_play(1, rig.note)
    rig.run(0.5)
    saved, scale = (hold.save(), timer.save()), hold.scale
    hold.suspend(), timer.suspend()
    rig.run(2)
    assert (clock.effective_scale, rig.calls) == (1, [])
    hold.restore(saved[0]), timer.restore(saved[1])
    assert (clock.effective_scale, hold.remaining, timer.remaining) == (scale, 0.5, 0.5)
    rig.run(1)
    assert (clock.holds, rig.calls) == ((), [3])


def test_restoring_the_clock_brings_back_its_steps_and_world_timers(rig, clock):
    early = clock.schedule_world(0.5, rig.note)
    rig.run(0.2)
    saved = clock.save()
    rig.run(0.8)
    late = clock.schedule_world(0.1, fail)
    clock.restore(saved)
    assert (clock.steps, clock.world_timers, late.active) == (20, (early,), False)
    rig.run(1)
    assert rig.calls == [0.5, 1.3]


# Mistakes


ARGUMENTS = [
    ("time_scale", lambda clock, bad: setattr(clock, "time_scale", bad)),
    ("scale", lambda clock, bad: clock.slow_motion(bad)),
    ("seconds", lambda clock, bad: clock.slow_motion(0.5, bad)),
    ("seconds", lambda clock, bad: clock.hitstop(bad)),
    ("ease_in", lambda clock, bad: clock.slow_motion(ease_in=bad)),
    ("ease_out", lambda clock, bad: clock.slow_motion(ease_out=bad)),
    ("the seconds yielded", lambda clock, bad: clock.run_world(wait for wait in [bad])),
    ("seconds", lambda clock, bad: clock.schedule_real(bad, fail)),
    ("seconds", lambda clock, bad: clock.schedule_world(bad, fail)),
    ("seconds", lambda clock, bad: FakeTime().advance(bad)),
    ("fixed_step_us", lambda clock, bad: Clock(fixed_step_us=bad)),
    ("max_sub_steps", lambda clock, bad: Clock(max_sub_steps=bad)),
]


@pytest.mark.parametrize(("name", "use"), ARGUMENTS)
def test_a_bad_number_is_refused_by_name_and_changes_nothing(rig, clock, name, use):
    for bad in -1, -1e-12, math.nan, math.inf, -math.inf:
        with pytest.raises(ValueError, match=f"^{name} must"):
            use(clock, bad)
    for bad in True, "1", [1]:
        with pytest.raises(TypeError, match=f"^{name} must"):
            use(clock, bad)
    assert rig.run(2) == 200


@pytest.mark.parametrize(
    "schedule", [Clock.schedule_real, Clock.schedule_play, Clock.schedule_world]
)
def test_a_timer_needs_a_delay_and_a_callback(clock, schedule):
    with pytest.raises(ValueError, match="seconds must be above 0"):
        schedule(clock, 0, fail, repeat=True)
    with pytest.raises(TypeError, match="callback"):
        schedule(clock, 1, None)


@pytest.mark.parametrize("name", ["fixed_step_us", "max_sub_steps"])
@pytest.mark.parametrize("bad", [0, 1 / 60, 2.5])
def test_the_step_and_the_cap_are_whole_numbers(name, bad):
    with pytest.raises(ValueError, match=name):
        Clock(**{name: bad})


def test_a_time_source_in_float_seconds_is_refused():
    with pytest.raises(TypeError, match="integer nanoseconds"):
        Clock(now=lambda: 1.5).tick(fail)


@pytest.mark.parametrize("again", [Clock.tick, Clock.step_once])
def test_ticking_from_a_callback_is_refused(rig, clock, again):
    rig.on_step[1] = lambda: again(clock, fail)
    with pytest.raises(RuntimeError, match="callback"):
        rig.frame(0.01)
    assert rig.frame(0.01) == (1, 0)


@pytest.mark.parametrize("source", ["step", "schedule_world", "schedule_play", "schedule_real"])
def test_after_a_callback_raises_the_next_tick_goes_on_from_there(rig, clock, source):
    if source == "step":
        rig.on_step[2] = fail
    else:
        getattr(clock, source)(0.02, fail)
    clock.schedule_world(0.02, rig.note)
    clock.schedule_real(0.02, rig.note)
    with pytest.raises(KeyError):
        rig.frame(0.05)
    assert (clock.steps, clock.real_time, clock.world_dt) == (2, 0.02, 0.02)
    assert rig.frame(0.01) == (4, 0)
    assert (rig.calls, clock.real_time, clock.world_dt) == ([0.02, 0.02], 0.06, 0.04)


def test_a_repeating_timer_that_raises_goes_on_repeating(rig, clock):
    clock.schedule_real(0.02, fail, repeat=True)
    for due in 0.02, 0.04:
        with pytest.raises(KeyError):
            rig.frame(0.03)
        assert clock.real_time == due


# Taking it home


def test_the_file_works_alone_in_an_empty_folder(tmp_path):
    shutil.copy(ROOT / "dashclock/clock.py", tmp_path)
    program = """
from clock import Clock, FakeTime
time = FakeTime()
clock = Clock(now=time)
clock.tick(list)
time.advance(0.06)
print(clock.tick(list)[0])
"""
    command = [sys.executable, "-E", "-S", "-c", program]  # no installed packages in reach
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "3\n"


def test_the_package_loads_only_the_standard_library():
    program = """
import sys
before = set(sys.modules)
import dashclock
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output == "{'dashclock'}\n"


def test_a_frame_rate_in_place_of_the_step_is_refused_at_once():
    with pytest.raises(TypeError, match="step must be the function"):
        Clock(now=FakeTime()).tick(60)
