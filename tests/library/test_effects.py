import math
from itertools import pairwise

import numpy as np
import pytest

from tests.needs import need_package

need_package("hypothesis")

from hypothesis import given, settings
from hypothesis import strategies as st

from dashclock import (
    EffectClock,
    FakeTime,
    Pacer,
    Progress,
    SmoothTime,
    Tween,
    UvFlow,
    ease_in_out,
    ease_out,
    flow_offset,
    linear,
)

WEEK = 7 * 86_400


def slowed_tween():
    tween = Tween(-3, 5, 2, ease_out)
    tween.time_scale = 0.333333
    return tween


EFFECTS = [
    lambda: EffectClock(0.7),
    lambda: UvFlow((-1, 7), 0.31),
    lambda: Progress(3),
    slowed_tween,
]
every_effect = pytest.mark.parametrize("make", EFFECTS, ids=["phase", "flow", "progress", "tween"])


@every_effect
@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 10**8), min_size=2, max_size=30))
def test_how_time_is_cut_changes_nothing(make, frames_ns):
    effect = make()
    values = [effect.advance(ns / 1e9) for ns in frames_ns]
    assert values[-1] == make().advance(sum(frames_ns) / 1e9)


@every_effect
@pytest.mark.parametrize("fps", [30, 60, 144, 240])
def test_a_seconds_frames_make_exactly_a_second(make, fps):
    effect = make()
    values = [effect.advance(1 / fps) for _ in range(fps)]
    assert values[-1] == make().advance(1)


@every_effect
def test_a_paused_effect_stands_still(make):
    effect = make()
    before = effect.advance(0.25)
    effect.paused = True
    assert effect.advance(1) == before
    effect.paused = False
    assert effect.advance(0.25) == make().advance(0.5) != before


@every_effect
@pytest.mark.parametrize("paused", [False, True])
def test_a_bad_dt_is_refused_and_changes_nothing(make, paused):
    effect = make()
    before = effect.advance(0.25)
    effect.paused = paused
    for bad in -0.01, math.nan, math.inf:
        with pytest.raises(ValueError, match="dt"):
            effect.advance(bad)
    assert effect.advance(0) == before


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("period", lambda: EffectClock(0)),
        ("period", lambda: EffectClock(-1)),
        ("direction", lambda: UvFlow((math.nan, 1), 1)),
        ("speed", lambda: UvFlow((1, 0), math.inf)),
        ("seconds", lambda: flow_offset((1, 0), 1, math.nan)),
        ("seconds", lambda: Progress(-1)),
        ("end", lambda: Tween(0, math.inf, 1)),
        ("time_scale", lambda: setattr(Tween(0, 1, 1), "time_scale", -1)),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, make):
    with pytest.raises(ValueError, match=f"^{name} must"):
        make()


def test_the_energy_bar_runs_pauses_and_runs():
    phase, flow = EffectClock(4), UvFlow((3, 4), 0.25)
    moments = [(1, False, 1, (0.15, 0.2)), (3, True, 1, (0.15, 0.2)), (1, False, 2, (0.3, 0.4))]
    for wall, paused, seconds, offset in moments:
        phase.paused = flow.paused = paused
        assert (phase.advance(wall), flow.advance(wall)) == (seconds, offset)
        assert flow_offset((3, 4), 0.25, phase.seconds) == offset
    assert flow_offset((3, 4), 0.25, phase.advance(2)) == (0, 0)
    assert flow.advance(2) == (0.6, 0.8)


def test_each_axis_of_a_flow_wraps_alone():
    assert UvFlow((3, 4), 0.25).advance(6) == (0.9, 0.2)
    assert UvFlow((-3, 4), 0.25).advance(1) == (0.85, 0.2)
    assert UvFlow((-1, 0), 1e-12).advance(1e-9)[0] < 1


def test_no_direction_is_no_flow():
    assert flow_offset((0, 0), 1, 5) == UvFlow((0, 0), 1).advance(5) == (0, 0)


def test_effects_are_exact_after_a_week():
    phase, flow = EffectClock(0.7), UvFlow((3, 4), 0.25)
    for _ in range(7_000):
        phase.advance(WEEK / 7_000)
        flow.advance(WEEK / 7_000)
    assert (phase.seconds, flow.offset) == (0, (0, 0))
    assert (phase.advance(1e-9), flow.advance(1)) == (1e-9, (0.15, 0.2))


def test_progress_rises_once_and_stays():
    progress = Progress(0.5)
    assert (progress.value, progress.advance(0.125), progress.done) == (0, 0.25, False)
    assert (progress.advance(0.375), progress.done, progress.advance(WEEK)) == (1, True, 1)


def test_no_duration_is_done_at_once():
    assert (Progress(0).value, Progress(0).done, Tween(2, 5, 0).value) == (1, True, 5)


def test_a_tweens_own_scale_leaves_its_duration_as_designed():
    tween = Tween(10, 20, 2)
    assert tween.advance(0.5) == 12.5
    tween.time_scale = 2
    assert (tween.advance(0.5), tween.duration, tween.done) == (17.5, 2, False)
    assert (tween.advance(0.25), tween.done) == (20, True)


def test_a_tween_ends_exactly_on_its_end():
    assert Tween(0.7, 0.1, 1).advance(5) == 0.1


@pytest.mark.parametrize(
    ("ease", "quarter"), [(linear, 0.25), (ease_out, 0.578125), (ease_in_out, 0.15625)]
)
def test_an_ease_rises_from_0_to_1(ease, quarter):
    values = [ease(n / 100) for n in range(101)]
    assert (values[0], Tween(0, 1, 1, ease).advance(0.25), values[-1]) == (0, quarter, 1)
    assert all(before < after for before, after in pairwise(values))


@pytest.mark.parametrize("kind", [np.uint8, np.int8, np.int32, np.float16, np.float32])
def test_numpy_scalars_do_what_pythons_numbers_do(kind):
    def results(number):
        time = FakeTime()
        pacer = Pacer(number(120), time, time.advance)
        smooth = SmoothTime(number(127), time)
        for _ in range(5):
            pacer.wait(), smooth()
        clocks = [
            Tween(number(120), number(10 if kind is np.uint8 else -120), number(100)),
            UvFlow((number(120), number(50)), number(100)),
            EffectClock(number(100)),
            Progress(number(100)),
        ]
        values = [clock.advance(number(7)) for clock in clocks]
        offset = flow_offset((number(3), number(4)), number(100), number(100))
        return repr([time.ns, smooth(), values, offset])

    assert results(kind) == results(int)
