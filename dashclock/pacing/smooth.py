"""A time source that takes the noise out of frame times under vsync.

    clock = Clock(now=SmoothTime(refresh_rate=60))

Under vsync every picture is on screen for a whole number of display periods, but the loop wakes up
to 2 ms late, by a different amount each time. Moving the world by that noisy dt shows as judder.
"""

from collections import deque
from collections.abc import Callable
from itertools import accumulate
from time import perf_counter_ns

from ..clock import to_units
from ..state import OutsideWorld

_FRAMES = 64  # Over this many frames, 2 ms of noise is under 1% of the time even at 240 Hz.
_MOST_NOISE_NS = 1_100_000  # on average. Waking 0 to 2 ms late is at most 1 ms from the mean.
_LEARNING = 0.2  # how far one frame moves the period, so that a very late one cannot unlock it
_CORRECTION = 0.05  # the share of the gap to the true time that one frame closes
_MOST_CORRECTION = 0.01  # of a period, which is too little to see


class SmoothTime(OutsideWorld):
    """Counts whole display periods while frames are locked to the display, else the true time.

    It never runs backwards, and is never more than one period from the true time. On a
    variable-refresh display, a steady rate within 1 to 2% of the reported rate, or of a half or a
    third of it, is taken for vsync.
    """

    def __init__(self, refresh_rate: float, now: Callable[[], int] = perf_counter_ns) -> None:
        self.refresh_rate = refresh_rate
        self._now = now
        self._true_ns: int | None = None  # the last reading of `now`
        self._smooth_ns = 0  # the last time that this returned

    @property
    def refresh_rate(self) -> float:
        """In Hz, as the system reports it: 59 or 60 for 59.94. Set it when the monitor changes."""
        return self._refresh_rate

    @refresh_rate.setter
    def refresh_rate(self, rate: float) -> None:
        if to_units("refresh_rate", rate, 10**6) <= 10**6:
            raise ValueError(f"refresh_rate must be above 1, not {rate!r}; if unknown, pass 60")
        self._refresh_rate = float(rate)  # numpy's small numbers would overflow
        self._period_ns = 1e9 / self._refresh_rate  # then learnt from the frames
        self._locked = False  # whether recent frames keep to the display's period
        # For each recent frame: its true length, and the nearest whole number of periods.
        self._frames: deque[tuple[int, int]] = deque(maxlen=_FRAMES)

    @property
    def period(self) -> float | None:
        """The display's measured period in seconds, or None while frames are not locked to it."""
        return self._period_ns / 1e9 if self._locked else None

    def __call__(self) -> int:
        true_ns = self._now()
        if self._true_ns is None:
            self._smooth_ns = true_ns
        elif true_ns > self._true_ns:
            behind_ns = max(true_ns - self._smooth_ns, 0)
            self._measure(true_ns - self._true_ns, behind_ns)
            self._smooth_ns += self._advance_ns(behind_ns)
        self._true_ns = true_ns
        return self._smooth_ns

    def _measure(self, dt_ns: int, behind_ns: int) -> None:
        """Learn the real period from recent frames, and decide whether they keep to it."""
        # Periods are counted from the smooth time. Counting them from the last reading would gain
        # or lose one if that was halfway through a frame, as `Clock.resume` may be.
        self._frames.append((dt_ns, round(behind_ns / self._period_ns)))
        all_ns = sum(ns for ns, _ in self._frames)
        all_periods = sum(periods for _, periods in self._frames)
        rate = 1e9 * all_periods / all_ns
        # Some systems round the rate that they report, and Windows rounds it down.
        plausible_rate = min(max(rate, self._refresh_rate - 0.5), self._refresh_rate + 1)
        self._period_ns += (1e9 / plausible_rate - self._period_ns) * _LEARNING

        # How long after a refresh each frame began. Without vsync this wanders further and further.
        late_ns = list(accumulate(ns - periods * self._period_ns for ns, periods in self._frames))
        mean_ns = sum(late_ns) / len(late_ns)
        steady = sum(abs(ns - mean_ns) for ns in late_ns) < _MOST_NOISE_NS * len(late_ns)
        self._locked = steady and abs(rate * self._period_ns / 1e9 - 1) < _MOST_CORRECTION

    def _advance_ns(self, behind_ns: int) -> int:
        """How far to move on: whole periods, and a little towards the true time."""
        if not self._locked:
            return behind_ns
        whole_ns = round(behind_ns / self._period_ns) * self._period_ns
        most_ns = _MOST_CORRECTION * min(self._period_ns, whole_ns)
        correction_ns = (behind_ns - whole_ns) * _CORRECTION
        return round(whole_ns + min(max(correction_ns, -most_ns), most_ns))
