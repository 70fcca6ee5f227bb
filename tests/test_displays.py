"""Smooth motion on simulated displays, through the real loop. The last tests take each fix out."""

import math
from itertools import pairwise

import pytest

from dashclock import DisplayPacer, Pacer, SmoothTime
from game.actions import Action, Press
from game.lab import bugs
from game.saves.store import Store
from tests.displays import WAITING, Display, game_on, watch
from tests.needs import need_opengl

need_opengl()

RATES = [  # true, and reported
    (29.97, 29),
    (30, 30),
    (59.94, 59),
    (59.94, 60),
    (60.05, 60),
    (74.97, 74),
    (119.88, 119),
    (144, 144),
    (239.76, 239),
    (240, 240),
]


def seen(display, seconds=9, **options):
    with game_on(display, **options) as app:
        result = watch(app, display, seconds)
        result.quality = app.backend.quality.name
        return result


@pytest.mark.parametrize("model", WAITING)
@pytest.mark.parametrize(("hz", "reported"), RATES)
def test_motion_is_even_no_picture_repeats_and_auto_stays_high(model, hz, reported):
    result = seen(Display(model, hz, reported, seed=reported))
    assert (result.uneven <= 0.01, result.repeats, result.quality) == (True, 0, "high")


@pytest.mark.parametrize(("hz", "reported"), [(29.97, 29), (59.94, 59), (144, 144), (240, 240)])
def test_motion_is_even_under_the_worst_noise_of_2_ms(hz, reported):
    assert seen(Display("blocking", hz, reported, late_ms=[0, 2])).uneven <= 0.01


def test_a_rare_flip_that_is_very_late_does_not_show():
    result = seen(Display("blocking", 60, work_ms=(3, 8), late_ms=[7, *[0.5] * 50]))
    assert (result.uneven, result.repeats) == (0, 0)


def test_after_a_late_flip_the_limiter_costs_no_picture():
    def repeats(cap):
        display = Display("blocking", 240, work_ms=(1.5, 3), late_ms=[2, *[0] * 19])
        return seen(display, seconds=6, fps=cap).repeats

    assert 0 < repeats(None) == repeats(math.inf)  # Some frames are too slow with no limiter too.


@pytest.mark.parametrize("model", WAITING)
@pytest.mark.parametrize(
    ("hz", "reported", "cap", "work_ms"),
    [(59.94, 59, 30, (1, 25)), (60.05, 60, 30, (1, 2)), (239.76, 239, 60, (1, 8))],
)
def test_a_cap_that_divides_the_displays_rate_is_even(model, hz, reported, cap, work_ms):
    result = seen(Display(model, hz, reported, work_ms), fps=cap)
    assert (result.uneven, result.fps) == (0, pytest.approx(hz / round(hz / cap)))


@pytest.mark.parametrize("model", ["blocking", "ignored", "variable"])
@pytest.mark.parametrize(("hz", "cap"), [(60, 30), (144, 60), (144, 141)])
def test_a_cap_below_the_displays_rate_is_kept(model, hz, cap):
    assert seen(Display(model, hz), seconds=5, fps=cap).fps == pytest.approx(cap, rel=0.005)


def test_the_report_leaves_out_the_wait_of_a_low_cap():
    display = Display("ignored", 60, work_ms=(2, 2))
    with game_on(display, fps=30) as app:
        watch(app, display, 4)
        assert list(app.report.frame_ms) == pytest.approx([2] * app.report.frames)


@pytest.mark.parametrize("cap", [None, 60])
def test_a_whole_minute_at_59_94_hz_repeats_no_picture(cap):
    result = seen(Display("deferred", 59.94, 59), seconds=63, fps=cap)
    assert (result.uneven <= 0.01, result.repeats, result.quality) == (True, 0, "high")


@pytest.mark.parametrize(("hz", "reported"), [*RATES, (60, 0), (60, 1)])
def test_when_vsync_is_ignored_the_rate_stays_within_4_percent(hz, reported):
    assert seen(Display("ignored", hz, reported), seconds=5).fps == pytest.approx(hz, rel=0.04)


@pytest.mark.parametrize(
    "work_ms", [(7, 7.1), (7.5, 8.5), (8, 13), (10, 10), (13.8, 14.3), (9, 30)]
)
def test_below_the_top_of_a_variable_display_dt_is_the_true_one(work_ms):
    display = Display("variable", 144, work_ms=work_ms)
    with game_on(display) as app:
        watch(app, display, 4)
        for _ in range(200):
            began_ns = display.time.ns
            app.frame()
            assert app.now_ns == began_ns


def test_at_the_top_of_a_variable_display_motion_is_even():
    assert seen(Display("variable", 144)).uneven <= 0.01


def test_a_game_too_slow_for_the_display_is_even_at_half_its_rate_and_lowers_its_quality():
    result = seen(Display("blocking", 60, work_ms=(20, 25)))
    assert (result.uneven, round(result.fps), result.quality) == (0, 30, "least")


def test_it_follows_the_window_to_a_monitor_with_another_rate():
    display = Display("blocking", 59.94, 59)
    with game_on(display) as app:
        for hz, reported in (143.86, 143), (59.94, 59), (240, 240):
            display.plug_in(hz, reported)
            result = watch(app, display, 6)
            assert (result.uneven <= 0.01, result.repeats) == (True, 0)


def frames_from_input_to_screen(display):
    with game_on(display) as app:
        watch(app, display, 4)
        polled_ns = display.time.ns
        app.frame()
        return (display.shown[-1] - polled_ns) / display.period_ns


def test_the_drivers_queue_stays_at_one_frame():
    assert frames_from_input_to_screen(Display("queued", 60)) <= 1


def test_with_vsync_off_the_rate_is_the_displays_own():
    store = Store()
    store.settings.vsync = False
    assert seen(Display("blocking", 60), store=store).fps == pytest.approx(60, rel=0.001)


def test_the_lab_shows_the_period_and_its_switch_makes_motion_uneven():
    def readouts(overlay):
        words = [text.words for text in overlay()[0].texts]
        return [dict(pairwise(words))[caption] for caption in ("Display period", "Even frames")]

    display = Display("blocking", 59.94, 59)
    with game_on(display) as app:
        app.lab.overlay, overlay = list, app.lab.overlay  # Drawing it in each frame would be slow.
        app.handle(Press(Action.LAB))
        results = []
        for switches in (), (bugs.RAW_DT,), ():
            app.lab.switches.set(*switches)
            results.append((watch(app, display, 5).uneven, *readouts(overlay)))
    for uneven, period, even in results[::2]:
        assert (uneven, even) == (0, "100%")
        assert float(period.removesuffix(" ms")) == pytest.approx(16.68, abs=0.04)
    assert results[1][0] > 0.5 and int(results[1][2].rstrip("%")) < 50


def test_the_time_that_rebuilding_the_graphics_takes_does_not_reach_the_clock(monkeypatch):
    display = Display("blocking", 60)
    with game_on(display) as app:
        before = watch(app, display, 4) and app.clock.real_time
        monkeypatch.setattr(app, "_new_renderer", lambda: display.time.advance(2) or renderer)
        renderer = app.renderer
        renderer.release = renderer.warm_up = lambda: None
        app.backend.graphics_lost = True
        for _ in range(3):
            app.frame()
        assert app.clock.real_time - before == pytest.approx(2 / 60, abs=0.002)
        assert (app.clock.dropped_time, app.backend.graphics_lost) == (0, False)


def test_without_smoothing_most_frames_are_uneven(monkeypatch):
    monkeypatch.setattr(SmoothTime, "__call__", lambda self: self._now())
    assert seen(Display("blocking", 60)).uneven > 0.5


def test_a_limiter_at_the_reported_rate_repeats_pictures(monkeypatch):
    monkeypatch.setattr("dashclock.pacing.display._just_above", lambda rate: rate)
    assert seen(Display("deferred", 29.97, 29)).repeats > 0


def test_without_holding_the_flip_a_low_cap_judders(monkeypatch):
    monkeypatch.setattr(DisplayPacer, "_hold_for_last_period", lambda self: 0)
    assert seen(Display("blocking", 239.76, 239), fps=60).uneven > 0.01


def test_without_the_wait_after_the_flip_auto_steps_down_and_input_is_late(monkeypatch):
    flip = DisplayPacer.flip
    monkeypatch.setattr(DisplayPacer, "flip", lambda self, show, _finish: flip(self, show))
    assert seen(Display("deferred", 59.94, 60)).quality != "high"
    assert frames_from_input_to_screen(Display("queued", 60)) > 1.5


def test_without_a_limiter_ignored_vsync_runs_away(monkeypatch):
    monkeypatch.setattr(Pacer, "wait", lambda self: None)
    assert seen(Display("ignored", 60), seconds=4).fps > 500
