"""The clock and the pacer beside arcade, pyglet and pygame-ce, on real time.

Contenders take turns within one run, so that a busy machine slows them alike. Pacing still needs a
core to itself: no limiter can keep time while it is not running.
"""

import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple
from weakref import WeakSet

from dashclock import Clock, FakeTime, Pacer, Timer

TIMERS = 10_000
TURNS = 15

# Time spent in other processes should not count, but only Linux tells it finely enough.
cpu_ns = time.thread_time_ns if sys.platform == "linux" else time.perf_counter_ns


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Row(NamedTuple):
    work: str
    ours: float
    peer: float | None  # None where there is nothing to compare with
    peer_name: str
    unit: str
    limit: float = math.inf  # the most that `ours` may be

    @property
    def holds(self) -> bool:
        return self.ours <= self.limit


def nothing(*_: object) -> None:
    pass


def microseconds_each(calls: list[Callable[[], object]]) -> float:
    start_ns = cpu_ns()
    for call in calls:
        call()
    return (cpu_ns() - start_ns) / len(calls) / 1_000


def in_turns(*contenders: Callable[[], float]) -> list[float]:
    results = [[contender() for contender in contenders] for _ in range(TURNS)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def tick_row() -> Row:
    if sys.platform == "linux":
        os.environ.setdefault("ARCADE_HEADLESS", "True")
    import arcade

    class Game(arcade.Window):
        steps = 0

        def on_fixed_update(self, delta_time: float = 0) -> None:
            self.steps += 1

    game = Game(64, 64, visible=False, fixed_rate=1 / 64)  # 1/64 is exact as a float
    game._enable_event_queue = False  # as under arcade.run(): events are handled, not queued
    now = FakeTime()
    clock = Clock(fixed_step_us=15_625, now=now)
    clock.tick(nothing)
    for n in range(TIMERS // 2):
        clock.schedule_real(1e6 + n, nothing)
        clock.schedule_world(1e6 + n, nothing)

    def our_frame() -> None:
        now.ns += 15_625_000
        clock.tick(game.on_fixed_update)

    def arcade_frame() -> None:
        game._dispatch_updates(1 / 64)  # what arcade has pyglet's clock call each frame

    frames = 5_000
    ours, peer = in_turns(
        partial(microseconds_each, [our_frame] * frames),
        partial(microseconds_each, [arcade_frame] * frames),
    )
    game.close()
    assert game.steps == 2 * clock.steps == 2 * TURNS * frames, "each frame must be one step"
    return Row("A tick with one step, 10,000 timers waiting", ours, peer, "arcade", "µs", peer)


def cancel_rows() -> list[Row]:
    import pyglet.clock

    def cancel_ours() -> float:
        # From 20,000 down to 10,000, so that a sweep of the heap is paid for too.
        clock = Clock()
        timers = [clock.schedule_real(1 + n, nothing) for n in range(2 * TIMERS)]
        Random(1).shuffle(timers)
        return microseconds_each([timer.cancel for timer in timers[: TIMERS + 1]])

    def cancel_pyglets() -> float:
        clock = pyglet.clock.Clock()
        callbacks = [partial(nothing) for _ in range(TIMERS)]  # pyglet cancels by callback
        for n, callback in enumerate(callbacks):
            clock.schedule_once(callback, 1 + n)
        return microseconds_each([partial(clock.unschedule, c) for c in callbacks[::200]])

    ours, peer = in_turns(cancel_ours, cancel_pyglets)
    clock = Clock()
    theirs = pyglet.clock.Clock()
    alive: WeakSet[Timer] = WeakSet()
    for _ in range(1_000):
        alive.add(timer := clock.schedule_real(3_600, nothing))
        timer.cancel()
        theirs.schedule_once(nothing, 3_600)
        theirs.unschedule(nothing)
    del timer
    kept = len(alive)
    they_kept = len(theirs._schedule_interval_items)
    return [
        Row("Cancelling one of 10,000 timers", ours, peer, "pyglet", "µs", peer / 350),
        Row("Kept after 1,000 are made and cancelled", kept, they_kept, "pyglet", "timers", 0),
    ]


class Pacing:
    """What one limiter did, over all of its turns."""

    def __init__(self, fps: int) -> None:
        self.fps = fps
        self.intervals: list[float] = []
        self.cpu_seconds = 0.0

    def run(self, wait: Callable[[], object], seconds: float) -> None:
        wait()
        wait()
        cpu_start = time.thread_time()
        moments = [time.perf_counter()]
        for _ in range(round(seconds * self.fps)):
            wait()
            moments.append(time.perf_counter())
        self.cpu_seconds += time.thread_time() - cpu_start
        self.intervals += [after - before for before, after in pairwise(moments)]

    def rate_error_percent(self) -> float:
        return abs(1 / statistics.mean(self.intervals) / self.fps - 1) * 100

    def p95_error_ms(self) -> float:
        errors = [abs(interval - 1 / self.fps) for interval in self.intervals]
        return statistics.quantiles(errors, n=20)[-1] * 1_000

    def core_percent(self) -> float:
        return self.cpu_seconds / sum(self.intervals) * 100


def pacing_rows(fps: int) -> list[Row]:
    import pygame

    ours = Pacing(fps)
    peer = Pacing(fps)
    for _ in range(TURNS):
        ours.run(Pacer(fps).wait, seconds=0.25)
        peer.run(partial(pygame.time.Clock().tick, fps), seconds=0.25)
    return [
        Row(f"Pacing at {fps}: {name}", measure(ours), measure(peer), "pygame-ce", unit, limit)
        for name, measure, unit, limit in [
            ("rate error", Pacing.rate_error_percent, "%", 0.1),
            ("p95 interval error", Pacing.p95_error_ms, "ms", peer.p95_error_ms() / 10),
            ("share of a core", Pacing.core_percent, "%", 10),
        ]
    ]


def idle_row() -> Row:
    idle = Pacing(10)
    idle.run(Pacer(10).wait, seconds=2)
    return Row("Pacing at 10: share of a core", idle.core_percent(), None, "", "%", 2)


def rows() -> list[Row]:
    clock = [tick_row(), *cancel_rows()]
    pacing = [row for fps in (60, 144, 240) for row in pacing_rows(fps)]
    return [*clock, *pacing, idle_row()]
