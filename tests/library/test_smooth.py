"""SmoothTime's promises for any frame times. tests/test_displays.py has it under the real loop."""

import math
from random import Random

import pytest

from dashclock import Clock, FakeTime, SmoothTime


@pytest.mark.parametrize("seed", range(20))
def test_it_never_runs_backwards_and_stays_within_a_period_of_the_true_time(seed):
    chance, time = Random(seed), FakeTime()
    smooth, before, locked = SmoothTime(60, time), 0, set()
    for _ in range(20):
        rate = smooth.refresh_rate = chance.choice([30, 59, 60, 144, 240])
        period, noise = 1 / chance.uniform(rate - 1, rate + 2), chance.choice([0, 0.001, 0.02])
        for frame in range(150):
            time.advance(chance.choice([0, 2, 40, *[1] * 50]) * period + chance.uniform(0, noise))
            now = smooth()
            assert before <= now and abs(now - time.ns) <= 1e9 / 30
            assert (
                frame < 10 or abs(now - time.ns) <= 1e9 / rate
            )  # It cannot jump back at a change.
            before = now
            locked.add(bool(smooth.period))
    assert locked == {True, False}


def test_a_source_that_jumps_back_counts_as_no_time():
    time = FakeTime()
    smooth, time.ns = SmoothTime(60, time), 10**9
    first, time.ns = smooth(), 0
    assert smooth() == first


def test_a_clock_on_it_moves_by_whole_periods_through_a_pause():
    time, chance = FakeTime(), Random(1)
    clock, dts = Clock(now=SmoothTime(60, time)), []
    for frame in range(300):
        time.ns = round(frame * 1e9 / 60 + chance.uniform(0, 2e6))
        clock.pause() if frame % 50 < 10 else clock.resume()
        clock.tick(int)
        dts.append(clock.real_dt)
    assert dts[100:] == pytest.approx([1 / 60] * 200, rel=0.02)


@pytest.mark.parametrize("rate", [0, 1, -60, math.nan, math.inf, "60", None, True])
def test_a_bad_rate_is_refused_by_name_and_changes_nothing(rate):
    smooth = SmoothTime(60)
    with pytest.raises((TypeError, ValueError), match="refresh_rate"):
        smooth.refresh_rate = rate
    assert smooth.refresh_rate == 60


@pytest.mark.parametrize("after_ms", [0, 1, 5, 7.5, 8.3, 9, 14])
def test_resuming_partway_through_a_frame_does_not_disturb_it(after_ms):
    time, chance = FakeTime(), Random(1)
    smooth = SmoothTime(60, time)
    clock, dts = Clock(now=smooth), []
    for frame in range(600):
        time.ns = round(frame * 1e9 / 60 + chance.uniform(0, 2e6))
        clock.tick(int)
        dts.append(clock.real_dt)
        if frame > 100 and frame % 50 == 40:
            clock.pause()
            time.advance(after_ms / 1000)
            clock.resume()  # reads the time source
    assert dts[100:] == pytest.approx([1 / 60] * 500, rel=0.02)
    assert clock.real_ns == pytest.approx(time.ns, abs=2e6)
