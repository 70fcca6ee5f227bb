"""When each frame begins, and what time the game is told that it is."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from random import Random

from dashclock import Pacer, SmoothTime
from dashclock.pacer import sleep_exactly

_MINIMISED_FPS = 10
_UNKNOWN_REFRESH_RATE = 60


class FrameStress:
    """Bad frames on purpose, for the lab. A `cap` of 0 leaves the rate alone; infinity lifts it."""

    def __init__(self) -> None:
        self._random = Random(0)  # so that a headless run can be repeated
        self.clear()

    def clear(self) -> None:
        self.cap = self.jitter_ms = self._stall_seconds = 0.0
        self.raw_dt = False  # bypasses `SmoothTime`

    def stall(self) -> None:
        self._stall_seconds = 1.0

    def delay_seconds(self) -> float:
        """How late the next frame is to be."""
        stall, self._stall_seconds = self._stall_seconds, 0.0
        return stall + (self.jitter_ms and self._random.uniform(0, self.jitter_ms / 1000))

    def applied_to(self, frame_ends_ns: Iterator[int]) -> Iterator[int]:
        """On fake time there is no fastest rate, so lifting the cap leaves the frames' own."""
        end_ns = 0
        for before_ns, after_ns in pairwise(chain([0], frame_ends_ns)):
            end_ns += round(1e9 / self.cap) if 0 < self.cap < math.inf else after_ns - before_ns
            end_ns += round(self.delay_seconds() * 1e9)
            yield end_ns


class WindowPacing:
    """Paces a window's frames. The limiter always runs, because a driver may ignore vsync."""

    def __init__(
        self,
        stress: FrameStress,
        now: Callable[[], int] = time.perf_counter_ns,
        sleep: Callable[[float], object] = sleep_exactly,
    ) -> None:
        self.cap: float | None = None  # None follows the display
        self.smooth = SmoothTime(_UNKNOWN_REFRESH_RATE, now)
        self._stress, self._now, self._sleep = stress, now, sleep
        self._pacer = Pacer(None, now, sleep)
        self._origin_ns: int | None = None
        self._frame_ns = self._flip_ns = 0

    def wait(self, refresh_rate: int | None, vsync: bool, visible: bool) -> int:
        """Return when the next frame is due, with the nanoseconds since the first frame."""
        rate = refresh_rate or _UNKNOWN_REFRESH_RATE
        if rate != self.smooth.refresh_rate:
            self.smooth.refresh_rate = rate
        fps = self._stress.cap or self.cap or rate
        if vsync and rate <= fps <= rate + 1:
            fps = _above(rate)
        self._pacer.fps = _MINIMISED_FPS if not visible else fps if fps < math.inf else None
        self._pacer.wait()
        if delay_seconds := self._stress.delay_seconds():
            self._sleep(delay_seconds)

        # A cap of a half or a third of the display's rate shows each picture for 2 or 3 periods.
        periods = round(rate / fps)
        divides = vsync and periods > 1 and rate <= periods * fps <= rate + 1
        self._flip_ns = self._now() + (round((periods - 0.75) * 1e9 / rate) if divides else 0)

        smooth_ns = self.smooth()
        now_ns = smooth_ns if vsync and not self._stress.raw_dt else self._now()
        if self._origin_ns is None:
            self._origin_ns = now_ns - self._frame_ns
        self._frame_ns = max(now_ns - self._origin_ns, self._frame_ns)
        return self._frame_ns

    def hold_flip(self) -> float:
        """Wait for the last of this picture's periods, and return the seconds that it took.

        Vsync then sets the pace. The limiter alone would drift against the display, and judder.
        """
        if seconds := max(self._flip_ns - self._now(), 0) / 1e9:
            self._sleep(seconds)
        return seconds

    def leave_out_this_frame(self) -> None:
        """The time from the last `wait` to the next will not count, however long it is."""
        self._origin_ns = None


def _above(reported_rate: int) -> float:
    """A cap that leaves the pace to vsync. The true rate may be up to 1 Hz above the reported one,
    and a limiter that is slower than the display makes it show a picture twice every so often."""
    return (reported_rate + 1) * 1.002
