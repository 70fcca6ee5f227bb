"""When each frame begins, and what time the game is told that it is."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from random import Random

from dashclock import DisplayPacer, sleep_exactly

_MINIMISED_FPS = 10
_UNKNOWN_REFRESH_RATE = 60


class FrameStress:
    """Bad frames on purpose, for the lab."""

    def __init__(self) -> None:
        self._random = Random(0)  # so that a headless run can be repeated
        self.clear()

    def clear(self) -> None:
        self.cap = 0.0  # frames a second. 0 leaves the rate alone, and infinity lifts the limit.
        self.jitter_ms = 0.0  # each frame is late by up to this much
        self.raw_dt = False  # gives the game the true time, with its noise
        self.early_input = False  # starts each frame at once, and not as late as is safe
        self._stall_seconds = 0.0  # how late the next frame alone is

    def stall(self) -> None:
        self._stall_seconds = 1.0

    def delay_seconds(self) -> float:
        """How late the next frame is to be."""
        seconds = self._stall_seconds
        self._stall_seconds = 0.0
        if self.jitter_ms:
            seconds += self._random.uniform(0, self.jitter_ms / 1000)
        return seconds

    def applied_to(self, frame_ends_ns: Iterator[int]) -> Iterator[int]:
        """On fake time there is no fastest rate, so lifting the cap leaves the frames' own."""
        end_ns = 0
        for before_ns, after_ns in pairwise(chain([0], frame_ends_ns)):
            end_ns += round(1e9 / self.cap) if 0 < self.cap < math.inf else after_ns - before_ns
            end_ns += round(self.delay_seconds() * 1e9)
            yield end_ns


class WindowPacing:
    """Sets the library's `DisplayPacer` from the window, the options and the lab."""

    def __init__(
        self,
        stress: FrameStress,
        now: Callable[[], int] = time.perf_counter_ns,
        sleep: Callable[[float], object] = sleep_exactly,
    ) -> None:
        self.pacer = DisplayPacer(now=now, sleep=sleep)
        self.cap: float | None = None  # the player's frame cap. None follows the display.
        self.late_start = True  # the player's option
        self._stress = stress
        self._now = now
        self._sleep = sleep
        self._origin_ns: int | None = None  # the pacer's time at which the game's time is 0
        self._frame_ns = 0  # the game's time in the latest frame

    def wait(self, refresh_rate: int | None, vsync: bool, visible: bool) -> int:
        """Return when the next frame is due, with the nanoseconds since the first frame."""
        pacer = self.pacer
        stress = self._stress
        pacer.refresh_rate = refresh_rate or _UNKNOWN_REFRESH_RATE
        pacer.vsync = vsync
        pacer.fps = (stress.cap or self.cap) if visible else _MINIMISED_FPS
        true_time = stress.raw_dt or stress.jitter_ms > 0
        pacer.late_start = self.late_start and not (stress.early_input or true_time)

        pacer.wait()
        if delay_seconds := stress.delay_seconds():
            self._sleep(delay_seconds)
            pacer.ignore_frame()  # or it would take the delay for work, and even it out

        now_ns = self._now() if true_time else pacer()
        if self._origin_ns is None:
            self._origin_ns = now_ns - self._frame_ns
        self._frame_ns = max(now_ns - self._origin_ns, self._frame_ns)
        return self._frame_ns

    def leave_out_this_frame(self) -> None:
        """The time from the last `wait` to the next will not count, however long it is."""
        self._origin_ns = None
