import math
from random import Random
from types import SimpleNamespace

import pytest

from dashclock import FakeTime, Pacer
from dashclock.pacing import pacer as pacer_module


@pytest.fixture
def time():
    return FakeTime()


def waited(pacer, time):
    """Seconds that one wait takes."""
    before = time.ns
    pacer.wait()
    return (time.ns - before) / 1e9


@pytest.mark.parametrize("fps", [10, 59.94, 60, 144, 240])
def test_the_rate_is_the_one_asked_for_though_every_sleep_is_late(time, fps):
    random = Random(1)
    pacer = Pacer(fps, time, lambda seconds: time.advance(seconds + random.uniform(0, 0.001)))
    pacer.wait()
    for _ in range(2_000):
        time.advance(random.uniform(0, 1.1) / fps)
        pacer.wait()
    assert 2_000 / (time.ns / 1e9) == pytest.approx(fps, rel=2e-4)


def test_one_late_frame_does_not_move_the_deadlines(time):
    pacer = Pacer(100, time, time.advance)
    assert [waited(pacer, time) for _ in range(3)] == [0, 0.01, 0.01]
    time.advance(0.013)
    assert [waited(pacer, time) for _ in range(3)] == [0, 0.007, 0.01]


@pytest.mark.parametrize("stall", [0.02, 5, 8 * 3600])
def test_there_is_no_race_after_a_stall(time, stall):
    pacer = Pacer(100, time, time.advance)
    for _ in range(10):
        pacer.wait()
    time.advance(stall)
    assert [waited(pacer, time) for _ in range(3)] == [0, 0.01, 0.01]


@pytest.mark.parametrize("display_hz", [59.94, 60, 60.05, 60.5])
@pytest.mark.parametrize("jitter", [0, 0.001])
@pytest.mark.parametrize(("start", "may_miss"), [(0, 0), (0.005, 1), (0.012, 1)])
def test_under_vsync_it_falls_in_with_the_display(time, display_hz, jitter, start, may_miss):
    time.advance(start)
    random, refresh_ns = Random(1), round(1e9 / display_hz)
    pacer, shown = Pacer(60, time, time.advance), []
    for _ in range(3_000):
        pacer.wait()
        time.advance(0.008)
        shown.append(time.ns // refresh_ns + 1)
        time.ns = shown[-1] * refresh_ns
        time.advance(random.uniform(0, jitter))
    assert shown[-1] - shown[0] + 1 - len(shown) <= may_miss


def test_the_cap_can_be_changed_or_lifted_at_any_time(time):
    pacer, waits = Pacer(100, time, time.advance), []
    for fps in 100, 100, 10, None, None, 50:
        pacer.fps = fps
        waits.append(waited(pacer, time))
    assert waits == [0, 0.01, 0.1, 0, 0, 0.02]


@pytest.mark.parametrize("bad", [0, -60, math.nan, math.inf])
def test_a_bad_cap_is_refused_and_changes_nothing(bad):
    pacer = Pacer(60)
    with pytest.raises(ValueError, match="fps"):
        pacer.fps = bad
    assert pacer.fps == 60


@pytest.mark.parametrize(("fps", "most_awake"), [(10, 0.01), (60, 0.07), (240, 0.07)])
def test_the_real_sleep_ends_on_time_and_is_mostly_asleep(time, monkeypatch, fps, most_awake):
    readings = []

    def read():  # takes a microsecond
        time.ns += 1_000
        readings.append(time.ns)
        return time.ns

    system = SimpleNamespace(perf_counter_ns=read, sleep=lambda s: time.advance(s + 0.0001))
    monkeypatch.setattr(pacer_module, "time", system)
    pacer = Pacer(fps, time)
    pacer.wait()
    assert waited(pacer, time) == pytest.approx(1 / fps, abs=3e-6)
    assert len(readings) * 1_000 / time.ns < most_awake
