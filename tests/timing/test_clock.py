import math
import shutil
import subprocess
import sys
import tracemalloc
import weakref
from pathlib import Path
from random import Random

import pytest

from game.timing import Clock, FakeTime, Tween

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
    clock.time_scale = scale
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


@pytest.mark.parametrize("schedule", [Clock.schedule_real, Clock.schedule_world])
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
    tracemalloc.start()
    for _ in range(5_000):
        clock.schedule_real(3600, fail).cancel()
    kept_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept_bytes < 10_000


def test_a_cancelled_timer_lets_go_of_its_callback(clock):
    level = Rig()
    timer, watched = clock.schedule_world(1, level.note), weakref.ref(level)
    del level
    timer.cancel()
    assert watched() is None


# Mistakes


ARGUMENTS = [
    ("time_scale", lambda clock, bad: setattr(clock, "time_scale", bad)),
    ("scale", lambda clock, bad: clock.slow_motion(bad)),
    ("seconds", lambda clock, bad: clock.slow_motion(0.5, bad)),
    ("seconds", lambda clock, bad: clock.hitstop(bad)),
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


@pytest.mark.parametrize("schedule", [Clock.schedule_real, Clock.schedule_world])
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


@pytest.mark.parametrize("source", ["step", "schedule_world", "schedule_real"])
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
    copy = Path(shutil.copy(ROOT / "game/timing/clock.py", tmp_path))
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
    assert len(copy.read_text("utf-8").splitlines()) < 500


def test_the_package_loads_only_the_standard_library():
    program = """
import sys
before = set(sys.modules)
import game.timing
print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output == "{'game'}\n"


def test_a_frame_rate_in_place_of_the_step_is_refused_at_once():
    with pytest.raises(TypeError, match="step must be the function"):
        Clock(now=FakeTime()).tick(60)
