"""DisplayPacer in a bare loop, on simulated displays. Each safeguard has a test of its own."""

import math
from itertools import cycle, pairwise
from random import Random

import pytest

from dashclock import DisplayPacer, FrameTimes, sleep_exactly
from tests.displays import MODELS, Display, Loop

LOW_MS = 6  # Input lag under this is the late start's. With none, it is about 16 ms at 60 Hz.


def settled(model="blocking", work_ms=(1, 2), **options):
    loop = Loop(Display(model, 60, work_ms=work_ms), **options)
    loop.watch(4)
    return loop


def with_and_without(make_display, seconds, prepare=lambda loop: None):
    results = []
    for late_start in True, False:
        loop = Loop(make_display(), late_start=late_start)
        prepare(loop)
        results.append(loop.watch(seconds))
    return results


def play_like_work_ms(seed, frames):
    """Work that wanders with the scene, and has a spike of up to 9 ms every few seconds."""
    chance = Random(seed)
    for frame in range(frames):
        usual_ms = 2 + math.sin(frame / 400) + chance.uniform(0, 0.5)
        yield usual_ms + (chance.uniform(2, 9) if chance.random() < 1 / 300 else 0)


@pytest.mark.parametrize("model", MODELS)
def test_with_spikes_it_misses_at_most_one_more_refresh_a_minute(model):
    def prepare(loop):
        loop.display.script_ms.extend(play_like_work_ms(1, 20_000))

    late, early = with_and_without(lambda: Display(model, 60), 3 + 4 * 60, prepare)
    assert late.repeats <= early.repeats + 4


def test_a_spike_that_returns_within_a_minute_is_missed_only_once():
    loop = settled()
    loop.display.script_ms.extend([8, *[1.5] * 50 * 60] * 3)
    assert loop.watch(150, settling=0.5).repeats == 0  # The first is in the half second left out.


def test_a_spike_is_forgotten_after_a_minute():
    loop = settled()
    loop.display.script_ms.append(10)
    assert loop.watch(60).lag_ms > 10
    assert loop.watch(4).lag_ms < LOW_MS


def test_the_margin_covers_a_frame_a_little_slower_than_any_before():
    loop = Loop(Display("blocking", 60))
    loop.display.script_ms.extend([*[2] * 200, 4.2])
    assert loop.watch(4, settling=0).repeats == 0


@pytest.mark.parametrize("stall_ms", [20, 1000])
def test_a_stall_costs_the_gain_only_for_a_moment(stall_ms):
    loop = settled()
    loop.display.script_ms.append(stall_ms)
    assert loop.watch(6).lag_ms < LOW_MS


def test_slow_frames_at_the_start_do_not_count():
    loop = Loop(Display("blocking", 60))
    loop.display.script_ms.extend([12] * 10)
    assert loop.watch(5).lag_ms < LOW_MS


def test_it_watches_for_a_while_before_it_starts_a_frame_late():
    loop = Loop(Display("blocking", 60))
    loop.display.script_ms.extend([*[1] * 44, 9] * 4)
    assert loop.watch(3, settling=0).repeats == 0


def test_an_ignored_frame_costs_nothing_later():
    loop = settled()
    loop.pacer.wait()
    loop.pacer.ignore_frame()
    loop.display.time.advance(0.012)
    loop.pacer.flip(loop.display.flip)
    assert loop.watch(4).lag_ms < LOW_MS
    loop.display.script_ms.append(12)
    assert loop.watch(4).lag_ms > 12  # It ignored only that one.


def test_it_backs_off_for_a_compositor_and_tries_again_ever_more_rarely():
    result = settled("compositor").watch(16 * 60, settling=0)
    assert 0 < result.repeats <= 4 and result.lag_ms < 14


def test_the_margin_shrinks_again_when_the_compositor_has_gone():
    loop = settled("compositor")
    loop.display.model = "blocking"  # as when the window goes fullscreen
    assert loop.watch(50).lag_ms > 9
    loop.watch(25)
    assert loop.watch(4).lag_ms < LOW_MS


def test_refreshes_missed_with_no_late_start_do_not_raise_the_margin():
    loop = settled("compositor", work_ms=(11, 11), late_start=False)
    loop.display.model = "blocking"
    loop.display.work_ms = 1, 2
    loop.pacer.late_start = True
    loop.watch(62)
    assert loop.watch(4).lag_ms < LOW_MS


def test_a_game_that_becomes_too_slow_loses_no_more_frames_than_it_must():
    loop = settled()
    loop.display.work_ms = 24, 26
    assert loop.watch(5, settling=0.2).fps == pytest.approx(30)


def test_a_game_that_was_too_slow_returns_to_the_full_rate():
    loop = settled(work_ms=(20, 22))
    loop.display.work_ms = 1, 2
    result = loop.watch(5)
    assert (round(result.fps), result.lag_ms < LOW_MS) == (60, True)


def test_a_flip_that_returns_very_late_costs_no_refresh_and_no_gain():
    result = Loop(Display("blocking", 60, late_ms=[8, *[0.5] * 400], seed=3)).watch(40)
    assert (result.repeats, result.lag_ms < LOW_MS) == (0, True)


def test_a_sleep_that_overruns_is_allowed_for():
    display = Display("blocking", 60)
    overruns = cycle([0.006, *[0] * 300])
    display.sleep = lambda seconds: display.time.advance(seconds + next(overruns))
    assert Loop(display).watch(30).repeats == 0  # after the first, which comes while it settles


def test_drawing_that_the_gpu_has_still_to_do_counts_as_work():
    loop = Loop(Display("blocking", 60, work_ms=(5, 5)))
    loop.pacer.wait()
    queued = [loop.display.draw]
    loop.pacer.flip(loop.display.flip, finish=lambda: queued and queued.pop()())
    assert loop.pacer.last_frame.work == pytest.approx(0.005)


def test_motion_stays_even_when_the_start_moves():
    loop = settled()
    loop.display.script_ms.extend([1.5, 1.5, 3, 4.2, 5.4, 6.6, 7.8])
    assert loop.watch(2, settling=0).uneven == 0


def slow_flip(loop, seconds):
    """A flip that is busy for a while, as with software OpenGL, and waits for nothing."""
    flip = loop.display.flip
    loop.display.flip = lambda: (loop.display.time.advance(seconds), flip())


@pytest.mark.parametrize(("work_ms", "flip_ms"), [(1, 0), (1, 7), (6, 13)])
def test_where_vsync_does_not_wait_it_does_nothing(work_ms, flip_ms):
    loops = []
    for late_start in True, False:
        loops.append(Loop(Display("ignored", 60, 59, (work_ms, work_ms)), late_start=late_start))
        slow_flip(loops[-1], flip_ms / 1000)
        loops[-1].watch(6)
    assert loops[0].display.polled == loops[1].display.polled


def test_a_busy_flip_that_happens_to_fill_the_period_is_soon_found_out():
    loop = Loop(Display("ignored", 60, work_ms=(8, 8)))
    slow_flip(loop, 0.0087)
    assert loop.watch(30, settling=6).fps == pytest.approx(1 / 0.0167, rel=0.01)


def test_it_starts_late_on_a_display_that_is_a_little_slower_than_it_says():
    loop = Loop(Display("blocking", 49, 50))
    result = loop.watch(10)
    assert (loop.pacer.period, result.repeats, result.lag_ms < LOW_MS + 1) == (None, 0, True)


def test_it_does_not_take_the_games_own_limiter_for_vsync():
    loop = Loop(Display("ignored", 60))
    for frame in range(400):
        loop.frame()
        loop.display.time.ns = max(loop.display.time.ns, round((frame + 1) * 1e9 / 60))
    assert loop.pacer.period and loop.pacer.last_frame.sleep == 0


def test_with_vsync_off_the_time_is_the_true_one():
    loop = settled(vsync=False, late_start=False)
    loop.pacer.wait()
    assert loop.pacer() == loop.display.time.ns


def test_with_no_time_to_spare_it_does_nothing():
    assert settled(work_ms=(13, 15)).pacer.last_frame.sleep == 0


def test_another_monitor_is_learnt_afresh():
    loop = settled("compositor")
    loop.display.model = "blocking"
    loop.display.plug_in(120)
    loop.pacer.refresh_rate = 120
    assert loop.watch(5).lag_ms < LOW_MS


@pytest.mark.parametrize(("hz", "reported", "fps"), [(59.94, 59, 30), (239.76, 239, 60)])
def test_a_cap_that_divides_the_rate_starts_late_too(hz, reported, fps):
    result = Loop(Display("blocking", hz, reported), fps=fps).watch(8)
    assert (result.uneven, result.lag_ms < LOW_MS) == (0, True)


def motion_error_ms(loop, frames=1000):
    """At the 99th percentile: how far the world moved, less how long the picture was shown."""
    offsets = []
    for _ in range(frames):
        loop.frame()
        offsets.append(loop.display.shown[-1] - loop.clock.world_ns)
    return sorted(abs(b - a) / 1e6 for a, b in pairwise(offsets))[frames * 99 // 100]


@pytest.mark.parametrize("options", [{}, {"vsync": False}, {"late_start": False}])
@pytest.mark.parametrize(
    ("hz", "fps", "work_ms"), [(144, 120, (1, 5)), (144, 141, (1, 5)), (240, 120, (1, 7))]
)
def test_a_cap_spaces_the_pictures_of_a_variable_display_evenly(hz, fps, work_ms, options):
    loop = Loop(Display("variable", hz, work_ms=work_ms), fps=fps, **options)
    result = loop.watch(6)
    assert result.fps == pytest.approx(fps, rel=0.001)
    assert result.lag_ms <= max(work_ms)
    assert motion_error_ms(loop) < 0.5


def test_a_lone_spike_under_a_cap_adds_no_lag():
    loop = Loop(Display("variable", 144, work_ms=(1, 2)), fps=60)
    loop.watch(4)
    loop.display.script_ms.append(12)
    assert loop.watch(2, settling=0).lag_ms <= 2


@pytest.mark.parametrize(
    ("model", "fps", "work_ms"),
    [("blocking", 120, (1, 5)), ("variable", 120, (4, 10)), ("ignored", None, (1, 5))],
    ids=["a fixed rate", "too slow for the cap", "no cap"],
)
def test_no_picture_is_kept_back_where_that_would_not_help(model, fps, work_ms):
    loop = Loop(Display(model, 144, work_ms=work_ms), fps=fps)
    loop.watch(4)
    for _ in range(500):
        loop.frame()
        assert loop.pacer.last_frame.hold == 0


@pytest.mark.parametrize("unknown", [0, None])
@pytest.mark.parametrize("hz", [60, 75, 120, 144, 240])
def test_with_an_unknown_rate_vsync_still_sets_the_pace(hz, unknown):
    loop = Loop(Display("blocking", hz))
    loop.pacer.refresh_rate = unknown
    assert loop.watch(8).fps == pytest.approx(hz, rel=0.001)


def test_the_frame_times_add_up_to_the_frame():
    loop = settled(work_ms=(2, 2), fps=30)
    began_ns = loop.display.time.ns
    loop.frame()
    times = loop.pacer.last_frame
    assert sum(times) == pytest.approx((loop.display.time.ns - began_ns) / 1e9)
    assert times.work == pytest.approx(0.002)
    assert times.input_lag == pytest.approx((loop.display.time.ns - loop.display.polled[-1]) / 1e9)


def test_a_flip_with_no_wait_before_it_is_shown_and_not_measured():
    display = Display("blocking", 60)
    pacer = Loop(display).pacer
    display.draw()
    pacer.flip(display.flip)
    assert (len(display.shown), pacer.last_frame) == (1, FrameTimes())


@pytest.mark.parametrize("after_ms", [0, 1.5])
def test_resuming_between_ticks_keeps_motion_even_and_loses_no_time(after_ms):
    loop = settled()
    clock = loop.clock
    real_ns, true_ns = clock.real_ns, loop.display.time.ns
    for _ in range(100):
        clock.pause()
        loop.frame()
        loop.display.time.advance(after_ms / 1000)
        clock.resume()
        loop.frame()
        assert clock.play_dt == pytest.approx(1 / 60, rel=0.02)
    assert clock.real_ns - real_ns == pytest.approx(loop.display.time.ns - true_ns, abs=2e6)


def test_a_menu_with_its_own_loop_passes_as_paused():
    loop = settled()
    clock = loop.clock
    real_time = clock.real_time
    clock.pause()
    loop.display.time.advance(10)
    clock.resume()
    loop.frame()
    assert (clock.play_dt < 0.02, clock.dropped_time) == (True, 0)
    assert clock.real_time - real_time == pytest.approx(10, abs=0.04)


@pytest.mark.parametrize("name", ["refresh_rate", "fps"])
@pytest.mark.parametrize("bad", [-60, math.nan, "60", True])
def test_a_bad_number_is_refused_by_name_and_changes_nothing(name, bad):
    pacer = DisplayPacer(60, fps=60)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(pacer, name, bad)
    assert getattr(pacer, name) == 60


@pytest.mark.parametrize(("name", "arguments"), [("flip", [None]), ("finish", [pytest.fail, True])])
def test_what_is_not_a_function_is_refused_by_name(name, arguments):
    with pytest.raises(TypeError, match=f"^{name} must"):
        DisplayPacer().flip(*arguments)


@pytest.mark.parametrize("bad", [-1, math.nan, "1"])
def test_a_bad_sleep_is_refused_by_name(bad):
    with pytest.raises((TypeError, ValueError), match=r"^seconds must"):
        sleep_exactly(bad)
