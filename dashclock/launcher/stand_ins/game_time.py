"""The game's time, and the two sources that it can follow: real time, and a test's.

To note the time at every reading would fill a recording with noise. So the game's time is set at
each wait and at each frame's end. In between, a reading takes one microsecond, and the time is put
right only if that leaves it a millisecond behind. A loop that spins on the clock thus always ends.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...clock import Clock, FakeTime
from ...pacing import Pacer
from ..recording import TIME_UNIT_US
from ..tape import Tape

_MOST_BEHIND_US = 1_000
_MOST_AHEAD_US = 200
_FRAMES_PER_WAIT = 8  # A game that waits less often than this has no limiter.


def do_nothing() -> None:
    pass


def slow_clock(now: Callable[[], int] = time.perf_counter_ns) -> Clock:
    """A clock for its times and timers alone. Its steps are too long for any frame to stall."""
    return Clock(fixed_step_us=3_600 * 10**6, now=now)


class RealTime:
    """Real time, less the pauses. It stands still until `start`."""

    def __init__(self) -> None:
        self._clock = slow_clock()
        self._clock.pause()
        self._clock.tick(do_nothing)
        self._start_ns = 0
        self._now_ns = 0
        self._fresh_until_ns = 0

    def start(self, from_ns: int) -> None:
        self._start_ns = from_ns
        self._fresh_until_ns = 0
        self._clock.resume()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        was_running = not self._clock.paused
        self._clock.tick(do_nothing)
        self._clock.pause()
        yield
        if was_running:
            self._clock.resume()

    def now_ns(self) -> int:
        if time.perf_counter_ns() > self._fresh_until_ns:  # A game may ask for every sprite.
            self._clock.tick(do_nothing)
            self._now_ns = self._start_ns + self._clock.world_ns
            self._fresh_until_ns = time.perf_counter_ns() + 30_000
        return self._now_ns

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def pacer(self) -> Pacer:
        return Pacer(None, self.now_ns, self.sleep)

    def rate(self, fps: float) -> float:
        """pygame's limiter counts whole milliseconds, so a game that asks for 60 runs at 62.5."""
        return 1000 / int(1000 / fps) if fps <= 1000 else 10**6

    def pass_unlimited_frame(self, has_picture: bool) -> None:
        if not has_picture:
            time.sleep(0.001)  # or a menu that spins would fill the recording with empty frames

    def pass_reading(self, readings: int) -> None:
        pass


class TestTime:
    """Time that passes only when the game waits, so it is the same on every machine."""

    def __init__(self) -> None:
        self.now_ns = FakeTime()
        self.sleep = self.now_ns.advance

    def pacer(self) -> Pacer:
        return Pacer(None, self.now_ns, self.sleep)

    def rate(self, fps: float) -> float:
        return fps

    def pass_unlimited_frame(self, has_picture: bool) -> None:
        self.sleep(1 / 60)

    def pass_reading(self, readings: int) -> None:
        if readings > 5_000:  # The game is spinning, so help it along.
            self.sleep(0.0001)


class GameTime:
    def __init__(self, tape: Tape, source: RealTime | TestTime) -> None:
        self.source = source
        self.now_us = 0
        self.frame_start_us = 0  # The recording's times count from here.
        self.waits = 0  # how often the game has waited
        self._tape = tape
        self._readings = 0  # since the last wait or frame
        self._frames_since_wait = _FRAMES_PER_WAIT

    def read_us(self) -> int:
        if self._tape.is_listening():
            self.now_us += 1
            if (moment := self._tape.news("read", self._correction)) is not None:
                self._move_to(moment)
        return self.now_us

    def sleep(self, seconds: float) -> None:
        if seconds > 0:
            self.wait(lambda: self.source.sleep(seconds))

    def wait(self, let_time_pass: Callable[[], None]) -> None:
        """A replay does not wait: it knows what the time was afterwards."""
        if not self._tape.is_listening():
            return
        self.waits += 1
        self._frames_since_wait = self._readings = 0
        if not self._tape.replaying:
            let_time_pass()
        if (moment := self._tape.news("wait", self._moment)) is not None:
            self._move_to(moment)

    def end_frame(self, has_picture: bool) -> None:
        self._readings = 0
        self._frames_since_wait += 1
        is_unlimited = self._frames_since_wait > _FRAMES_PER_WAIT and self._tape.frame > 0
        if is_unlimited and not self._tape.replaying:
            self.source.pass_unlimited_frame(has_picture)
        moment = self._tape.news("end", self._moment) or 0
        self._move_to(moment)
        self.frame_start_us += moment * TIME_UNIT_US

    def _move_to(self, moment: int) -> None:
        self.now_us = max(self.now_us, self.frame_start_us + moment * TIME_UNIT_US)

    def _moment(self) -> int:
        """The source's time, as the recording counts it. It is rounded up, as a sleep is."""
        since_start_us = self.source.now_ns() // 1_000 - self.frame_start_us
        return max(0, -(-since_start_us // TIME_UNIT_US))

    def _correction(self) -> int | None:
        self._readings += 1
        self.source.pass_reading(self._readings)
        behind_us = self.source.now_ns() // 1_000 - self.now_us
        if behind_us < -_MOST_AHEAD_US:  # This machine takes under a microsecond for a reading.
            self.source.sleep(-behind_us / 1e6)
        return self._moment() if behind_us >= _MOST_BEHIND_US else None
