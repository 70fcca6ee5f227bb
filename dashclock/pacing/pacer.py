"""The frame limiter, on real time. It decides when frames happen, never what happens in them."""

import time
from collections.abc import Callable

from ..clock import to_units
from ..state import OutsideWorld

_MAX_SPIN_NS = 500_000  # a sleep seldom overshoots by more
_MAX_SPIN_SHARE = 0.06  # of a wait, which bounds the cost at a high frame rate
# A frame's load is the share of its period that it fills without any sleep of ours.
_VSYNC_LOAD = 0.98  # displays that are called 60 Hz differ by less than 2%
_MOST_LOAD = 1.04  # caps the average load, so that one stall does not keep it high for long
_LOAD_FRAMES = 16  # enough to average out when the driver happens to hand a frame back


def sleep_exactly(seconds: float) -> None:
    """The system wakes a sleeper late, so wake early and watch the last moment go by."""
    end_ns = time.perf_counter_ns() + to_units("seconds", seconds, 10**9)
    time.sleep(seconds - min(_MAX_SPIN_NS / 1e9, seconds * _MAX_SPIN_SHARE))
    while time.perf_counter_ns() < end_ns:
        pass


class Pacer(OutsideWorld):
    """Call `wait()` once a frame. In tests, pass a FakeTime as `now` and its `advance` as `sleep`.

    Each deadline is a period after the last deadline, not after the last waking, so errors do not
    add up and the rate is the one asked for.
    """

    def __init__(
        self,
        fps: float | None,
        now: Callable[[], int] = time.perf_counter_ns,
        sleep: Callable[[float], object] = sleep_exactly,
    ) -> None:
        self.fps = fps
        self._now = now
        self._sleep = sleep
        self._deadline_ns: int | None = None  # when the last frame was due
        self._returned_ns = 0  # when the last wait ended
        self._load = 1.0  # the share of a period that recent frames took, not counting waits here

    @property
    def fps(self) -> float | None:
        """The cap, which may be changed at any time. None is no cap."""
        return self._fps

    @fps.setter
    def fps(self, fps: float | None) -> None:
        if fps is not None and to_units("fps", fps, 10**6) == 0:
            raise ValueError(f"fps must be above 0, or None for no cap, not {fps!r}")
        self._fps = None if fps is None else float(fps)  # numpy's small numbers would overflow

    def wait(self) -> None:
        """Return when the next frame is due. The first call returns at once."""
        now_ns = self._now()
        if self._fps is None or self._deadline_ns is None:
            self._deadline_ns = now_ns
            self._returned_ns = now_ns
            return
        period_ns = round(1e9 / self._fps)
        load = (now_ns - self._returned_ns) / period_ns
        self._load = min(_MOST_LOAD, self._load + (load - self._load) / _LOAD_FRAMES)
        self._deadline_ns += period_ns
        if self._load >= _VSYNC_LOAD:
            # Frames fill their period by themselves, as they do under vsync. Follow the display:
            # sleeping off the difference would add up, frame by frame, to a missed refresh.
            self._deadline_ns = now_ns
        elif now_ns >= self._deadline_ns + period_ns:
            self._deadline_ns = now_ns  # a stall: the frames that it cost are not made up
        elif (early_ns := self._deadline_ns - self._now()) > 0:  # the lines above took time too
            self._sleep(early_ns / 1e9)
        self._returned_ns = max(now_ns, self._deadline_ns)
