"""Paces a loop that has vsync: a limited frame rate, even motion, and input that is read late.

    pacer = DisplayPacer(refresh_rate=60)
    clock = Clock(now=pacer)
    while running:
        pacer.wait()
        ...                                  # read the input, tick the clock, draw
        pacer.flip(pygame.display.flip)

It joins four parts. `Pacer` limits the rate, because a driver may ignore vsync. `SmoothTime` takes
the noise out of the time. `LateStart` moves the frame's wait from after its work to before it.
`EvenFlips` spaces the pictures where a cap sets the pace, as on a variable-refresh display.
"""

from collections import deque
from collections.abc import Callable
from math import inf
from statistics import median
from time import perf_counter_ns
from typing import NamedTuple

from ..clock import Callback, Now, to_units
from ..state import OutsideWorld
from .even_flips import EvenFlips
from .late_start import LateStart
from .pacer import Pacer, sleep_exactly
from .smooth import SmoothTime

_USUAL_RATE = 60  # Hz: the guess for a display whose rate is unknown
_UNKNOWN_RATE_FPS = 250  # the limit on such a display, high enough to leave the pace to vsync
_PACE_FRAMES = 31  # The median of this many frames shows whether vsync sets their length.
_MOST_OVERRUN_NS = 1_000_000  # by which that median may be longer than the display's period
_BLOCKED_NS = 50_000_000  # A frame that has lasted this long is blocked, as by a menu's own loop.


class FrameTimes(NamedTuple):
    """The parts of one frame, in order and in seconds."""

    sleep: float = 0  # in `wait`, before the input was read
    work: float = 0  # from there until the picture was drawn
    hold: float = 0  # keeping the picture back, under a cap that is below the display's rate
    flip: float = 0  # in the flip, which is mostly the wait for the refresh

    @property
    def input_lag(self) -> float:
        """From reading the input to the refresh that showed it, as far as a program can tell."""
        return self.work + self.hold + self.flip


class DisplayPacer(OutsideWorld):
    """Begin each frame with `wait()`, end it with `flip()`, and give this to the clock as `now`.

    In tests, pass a FakeTime as `now` and its `advance` as `sleep`.
    """

    def __init__(
        self,
        refresh_rate: float | None = None,
        *,
        fps: float | None = None,
        vsync: bool = True,
        late_start: bool = True,
        now: Now = perf_counter_ns,
        sleep: Callable[[float], object] = sleep_exactly,
    ) -> None:
        self.vsync = vsync  # whether the window has asked for vsync
        self.late_start = late_start  # False starts each frame as soon as the last one is shown
        self.last_frame = FrameTimes()  # the last frame that was flipped

        self._now = now  # the true time
        self._sleep = sleep
        self._limiter = Pacer(None, now, self._sleep_for_limiter)
        self._smooth = SmoothTime(_USUAL_RATE, now)
        self._late = LateStart()
        self._even = EvenFlips()
        self._overruns_ns: deque[int] = deque(maxlen=_PACE_FRAMES)  # how late recent flips ended
        self._refresh_rate: float | None = None  # as the system reports it; None if unknown
        self.refresh_rate = refresh_rate
        self.fps = fps

        # The frame in progress
        self._time_ns = now()  # what the clock is told that the time is
        self._slept_ns = 0  # how long `wait` took
        self._refresh_ns = self._time_ns  # when the refresh before it was
        self._due_ns = self._time_ns  # when it was meant to begin
        self._began_ns = self._time_ns  # when it did
        self._started_late = False  # whether it slept for a late start
        self._in_flight = False  # between `wait` and `flip`
        self._ignored = False  # whether `ignore_frame` has been called in it

    @property
    def refresh_rate(self) -> float | None:
        """In Hz, as the system reports it. None, 0 and 1 mean unknown. Set it in any frame."""
        return self._refresh_rate

    @refresh_rate.setter
    def refresh_rate(self, rate: float | None) -> None:
        if rate is not None:
            rate = float(rate) if to_units("refresh_rate", rate, 10**6) > 10**6 else None
        if rate != self._refresh_rate:  # another monitor, about which nothing has been learnt
            self._refresh_rate = rate
            self._smooth.refresh_rate = rate or _USUAL_RATE
            self._late = LateStart()
            self._even = EvenFlips()

    @property
    def fps(self) -> float | None:
        """The cap on the frame rate. None follows the display, and `math.inf` is no cap."""
        return self._fps

    @fps.setter
    def fps(self, fps: float | None) -> None:
        if fps is not None and fps != inf and to_units("fps", fps, 10**6) == 0:
            raise ValueError(f"fps must be above 0, or None to follow the display, not {fps!r}")
        self._fps = None if fps is None else float(fps)

    @property
    def period(self) -> float | None:
        """The display's measured period in seconds, or None while frames are not locked to it."""
        return self._smooth.period

    def __call__(self) -> int:
        """The time of this frame. Reading it again, as `Clock.resume` does, changes nothing."""
        now_ns = self._now()
        if now_ns - self._began_ns > _BLOCKED_NS:
            self._time_ns = max(now_ns, self._time_ns)
        return self._time_ns

    def wait(self) -> None:
        """Return when the next frame should begin. Read the input straight afterwards."""
        called_ns = self._now()
        self._limiter.fps = self._limit()
        self._limiter.wait()

        # The time is read before the late start, whose changing length would show as judder.
        smooth_ns = self._smooth()
        woke_ns = self._now()
        self._time_ns = max(smooth_ns if self.vsync else woke_ns, self._time_ns)
        self._refresh_ns = min(smooth_ns, woke_ns)  # The flip may have returned long after it.

        delay_ns = self._late.delay_ns(self._frame_ns()) if self.late_start else 0
        self._due_ns = max(self._refresh_ns + delay_ns, woke_ns)
        self._started_late = self._due_ns > woke_ns
        self._sleep_until(self._due_ns)
        self._began_ns = self._now()
        self._slept_ns = self._began_ns - called_ns
        self._in_flight = True
        self._ignored = False

    def ignore_frame(self) -> None:
        """Call in a frame that may be late, as when a level loads. Others need not allow for it."""
        self._ignored = True

    def flip(self, flip: Callback, finish: Callback | None = None) -> None:
        """Show the picture by calling `flip()`. With OpenGL, pass `glFinish` as `finish`."""
        if not callable(flip):
            raise TypeError(f"flip must be a function, such as pygame.display.flip, not {flip!r}")
        if not (finish is None or callable(finish)):
            raise TypeError(f"finish must be a function, such as glFinish, not {finish!r}")
        if finish:
            finish()  # The GPU's drawing is part of the work.
        drawn_ns = self._now()
        self._hold_for_last_period()
        self._hold_for_even_flips()
        held_ns = self._now()
        flip()
        if finish:
            finish()  # Some drivers wait for vsync only at a later call, or queue up frames.
        shown_ns = self._now()

        if self._in_flight:  # A loading screen may flip without ever waiting.
            self._in_flight = False
            if not self._ignored:
                self._learn(drawn_ns, shown_ns)
                self._even.measure(drawn_ns - self._began_ns, shown_ns - held_ns, self._period_ns())
            self.last_frame = FrameTimes(
                sleep=self._slept_ns / 1e9,
                work=(drawn_ns - self._began_ns) / 1e9,
                hold=(held_ns - drawn_ns) / 1e9,
                flip=(shown_ns - held_ns) / 1e9,
            )

    def _learn(self, drawn_ns: int, shown_ns: int) -> None:
        frame_ns = self._frame_ns()
        work_ns = drawn_ns - self._due_ns  # Oversleeping counts as work.
        # Only time that was really spent waiting can be moved to the front of the frame.
        waited_ns = (self._due_ns - self._refresh_ns) + (shown_ns - drawn_ns)
        self._late.measure(frame_ns, max(work_ns, frame_ns - waited_ns))

        next_refresh_ns = self._refresh_ns + frame_ns
        overrun_ns = shown_ns - next_refresh_ns
        self._overruns_ns.append(overrun_ns)
        off_pace = median(self._overruns_ns) > _MOST_OVERRUN_NS
        if off_pace:  # The flip is busy rather than waiting, or the display is slower than it says.
            self._late.stand_down()

        missed = overrun_ns > self._period_ns() * 3 // 4  # Any less is a flip that returned late.
        if self._started_late and drawn_ns < next_refresh_ns and (missed or off_pace):
            self._late.back_off()

    def _limit(self) -> float | None:
        """The frame rate for the limiter."""
        rate = self._refresh_rate
        fps = self._fps or rate or _UNKNOWN_RATE_FPS
        if self.vsync and rate and rate <= fps <= rate + 1:
            return _just_above(rate)
        return None if fps == inf else fps

    def _periods(self) -> int:
        """For how many refreshes a picture is shown: 2 or 3 at a half or a third of the rate."""
        rate = self._refresh_rate
        if not (self.vsync and rate and self._fps):
            return 1
        periods = round(rate / self._fps)
        return periods if rate <= periods * self._fps <= rate + 1 else 1

    def _period_ns(self) -> int:
        return round(1e9 * (self.period or 1 / self._smooth.refresh_rate))

    def _frame_ns(self) -> int:
        return self._periods() * self._period_ns()

    def _hold_for_last_period(self) -> None:
        """Vsync then sets the pace of a low cap. The limiter alone would drift, and judder."""
        if (periods := self._periods()) > 1:
            self._sleep_until(self._refresh_ns + round((periods - 0.75) * self._period_ns()))

    def _hold_for_even_flips(self) -> None:
        """Only under a cap: without one, the display sets the pace, or the work does."""
        if self._fps and self._fps < (self._refresh_rate or inf):
            self._sleep_until(self._began_ns + self._even.delay_ns(round(1e9 / self._fps)))

    def _sleep_for_limiter(self, seconds: float) -> None:
        self._late.stand_down()  # If vsync were setting the pace, the limiter would not sleep.
        self._sleep(seconds)

    def _sleep_until(self, at_ns: int) -> None:
        if (early_ns := at_ns - self._now()) > 0:
            self._sleep(early_ns / 1e9)


def _just_above(reported_rate: float) -> float:
    """A cap that leaves the pace to vsync. The true rate may be up to 1 Hz above the reported one,
    and a limiter that is slower than the display makes it show a picture twice every so often."""
    return (reported_rate + 1) * 1.002
