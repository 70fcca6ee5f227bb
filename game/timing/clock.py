"""A fixed-step game clock with pause, slow motion, hitstop and timers. Copy this one file.

    clock = Clock()                          # 60 steps a second, at most 8 in a frame
    while running:
        steps, alpha = clock.tick(step)      # calls step() as often as is due
        draw(previous + (current - previous) * alpha)

    clock.pause(); clock.resume()            # from anywhere, inside step() too
    clock.slow_motion(0.3, seconds=1.5)      # a hold; seconds=None lasts until hold.cancel()
    clock.hitstop(0.08)                      # a hold at scale 0
    clock.time_scale = 2                     # the base speed
    clock.schedule_world(2.0, spawn)         # slows and stops with the game
    clock.schedule_real(2.0, hide_toast)     # does not

Move the game by `fixed_dt` in step(), effects by `world_dt` and menus by `real_dt` once a frame.
Durations are seconds unless the name says otherwise. In tests, pass `now=FakeTime()`.

The law: ticking after `a` and again after `b` does exactly what one tick after `a + b` does, so
the frame rate cannot change the game. To keep it, time is counted in integers, and `tick` walks
the frame from one instant to the next rather than adding it whole and stepping afterwards.

- The speed is `time_scale` times the slowest hold. Nothing is overwritten, so nothing has to be
  restored, and holds can overlap. A hold lasts real seconds; a pause stops its countdown.
- At one instant, holds end, then come the step, world timers and real timers. In a callback,
  `real_time` is that callback's own instant, and a hold or timer made there starts there.
- A stall is the exception to the law. One tick feeds the world at most `max_sub_steps` steps; the
  rest of that frame passes as if paused, shows in `dropped_time`, and is never caught up. Likewise,
  a repeating timer is called at most 1,000 times in one tick, and skips the rest.
- If a callback raises, the clock stops at that instant, and the next tick goes on from there.

Python 3.11 or later, standard library only, one thread. From Block Dash, under the MIT licence.
"""

from __future__ import annotations

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from numbers import Real
from time import perf_counter_ns

Callback = Callable[[], object]

_NS = 10**9  # nanoseconds in a second
_SCALE = 10**6  # scales are whole millionths
# The accumulator carries its fraction of a microsecond in units so fine that a nanosecond times
# the base scale times a hold's scale is a whole number of them. Nothing is ever rounded.
_FINE_PER_US = 1_000 * _SCALE * _SCALE
_MAX_CALLS = 1_000  # of one timer in one tick, or waking from a night's sleep would hang the game


def to_units(name: str, value: float, units_in_one: int) -> int:
    """Check a number on its way in, and turn it into the nearest whole count of small units."""
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0 <= value < inf:
        raise ValueError(f"{name} must be finite and not negative, not {value!r}")
    whole = int(value)  # taken apart, so that a large value neither overflows nor loses digits
    return whole * units_in_one + round(float(value - whole) * units_in_one)


def _positive_int(name: str, value: int) -> int:
    if to_units(name, value, 1) != value or value == 0:
        raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
    return int(value)


class FakeTime:
    """A time source that moves only when told: call `advance`, or set `ns`."""

    def __init__(self) -> None:
        self.ns = 0
        self._carry = _NS // 2  # billionths of a nanosecond; starting at a half rounds to nearest

    def __call__(self) -> int:
        return self.ns

    def advance(self, seconds: float) -> None:
        """Fractions of a nanosecond are carried, so 144 advances of 1/144 make one second."""
        ns, self._carry = divmod(to_units("seconds", seconds, _NS * _NS) + self._carry, _NS)
        self.ns += ns


class Hold:
    """A slow motion or a hitstop, as returned by the clock."""

    def __init__(self, clock: Clock, scale: int, left_ns: int | None) -> None:
        self._clock = clock
        self._scale = scale
        self._left_ns = left_ns

    @property
    def scale(self) -> float:
        return self._scale / _SCALE

    @property
    def remaining(self) -> float | None:
        """Real seconds left: 0 once it is over, None if it lasts until cancelled."""
        return None if self._left_ns is None else self._left_ns / _NS

    def cancel(self) -> None:
        self._left_ns = 0
        self._clock._update_speed()


class Timer:
    """A scheduled call, as returned by the clock."""

    def __init__(self, queue: _Timers, callback: Callback, period_ns: int | None) -> None:
        self._queue = queue
        self._callback: Callback | None = callback  # None once it is spent or cancelled
        self._period_ns = period_ns
        self._tick = self._calls = 0  # the last tick in which it was due, and how often

    def cancel(self) -> None:
        if self._callback is not None:
            self._callback = None
            self._queue.note_cancelled()


class _Timers:
    """The timers of one kind of time, ordered by due time and then by creation."""

    def __init__(self) -> None:
        self.heap: list[tuple[int, int, Timer]] = []
        self._serials = count()
        self._cancelled = 0

    def add(self, now_ns: int, seconds: float, callback: Callback, repeat: bool) -> Timer:
        delay_ns = max(1, to_units("seconds", seconds, _NS))
        if seconds == 0:
            raise ValueError("seconds must be above 0 for a timer")
        if not callable(callback):
            raise TypeError(f"callback must be callable, not {callback!r}")
        timer = Timer(self, callback, delay_ns if repeat else None)
        heappush(self.heap, (now_ns + delay_ns, next(self._serials), timer))
        return timer

    def note_cancelled(self) -> None:
        # Searching the heap for one timer is slow. Sweeping it when half is dead is cheap.
        self._cancelled += 1
        if self._cancelled * 2 > len(self.heap):
            self.heap[:] = [entry for entry in self.heap if entry[2]._callback is not None]
            heapify(self.heap)
            self._cancelled = 0

    def fire(self, now_ns: int, tick: int, skip_to_ns: int) -> None:
        """Call what is due. Each is put in order before its call, which may cancel or raise."""
        while self.heap and self.heap[0][0] <= now_ns:
            due_ns, serial, timer = heappop(self.heap)
            callback, period_ns = timer._callback, timer._period_ns
            if callback is None:
                self._cancelled -= 1
            elif period_ns is None:
                timer._callback = None
                callback()
            else:
                timer._calls = timer._calls + 1 if timer._tick == tick else 1
                timer._tick = tick
                skipping = timer._calls > _MAX_CALLS
                periods = (skip_to_ns - due_ns) // period_ns + 1 if skipping else 1
                heappush(self.heap, (due_ns + periods * period_ns, serial, timer))
                if not skipping:
                    callback()


class Clock:
    """Turns real time into fixed steps. `now` returns integer nanoseconds from any origin."""

    def __init__(
        self,
        fixed_step_us: int = 16_667,
        max_sub_steps: int = 8,
        now: Callable[[], int] = perf_counter_ns,
    ) -> None:
        self._step_us = _positive_int("fixed_step_us", fixed_step_us)
        self._max_sub_steps = _positive_int("max_sub_steps", max_sub_steps)
        self._step_fine = self._step_us * _FINE_PER_US
        self._now = now
        self._reading_ns: int | None = None
        self._real_ns = self._frame_end_ns = self._dropped_ns = 0
        self._steps = self._ticks = self._accumulator_fine = self._budget_fine = 0
        self._before = self._after = (0, 0)  # real ns and world µs after the last two ticks
        self._time_scale = _SCALE
        self._holds: tuple[Hold, ...] = ()
        self._real_timers, self._world_timers = _Timers(), _Timers()
        self._paused = self._ticking = self._stepping = self._showing_hit = self._ending = False
        self._update_speed()

    def tick(self, step: Callback) -> tuple[int, float]:
        """Call once a frame. Returns how many times it called `step`, and `alpha`."""
        if not callable(step):  # pygame's own tick takes a frame rate
            raise TypeError(f"step must be the function that moves the game, not {step!r}")
        steps_before = self._steps
        self._begin_tick()
        try:
            reading_ns = self._now()
            if not isinstance(reading_ns, int):
                raise TypeError(f"now must return integer nanoseconds, not {reading_ns!r}")
            if self._reading_ns is not None and reading_ns > self._reading_ns:
                self._frame_end_ns += reading_ns - self._reading_ns
            self._reading_ns = reading_ns
            self._walk(step, self._frame_end_ns)
        finally:
            self._ticking = self._stepping = False
            self._before, self._after = self._after, (self._real_ns, self._world_us())
        return self._steps - steps_before, self.alpha

    def step_once(self, step: Callback) -> None:
        """Frame advance, for use while paused. The step counts in the next tick's `world_dt`."""
        self._begin_tick()
        try:
            self._finish_step()
            self._take_step(step)
        finally:
            self._ticking = self._stepping = False

    def end_tick(self) -> None:
        """From a callback: make this tick return at this instant. The next goes on from there."""
        self._ending = True

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        self._paused = False

    def slow_motion(self, scale: float = 0.3, seconds: float | None = 1.5) -> Hold:
        """Hold the world at `scale` for real `seconds`, or until cancelled if that is None."""
        left_ns = None if seconds is None else to_units("seconds", seconds, _NS)
        hold = Hold(self, to_units("scale", scale, _SCALE), left_ns)
        self._holds += (hold,)
        self._update_speed()
        if self._stepping and hold._scale == 0 and left_ns != 0:
            self._showing_hit = True  # or the picture would freeze one step before the hit
        return hold

    def hitstop(self, seconds: float = 0.08) -> Hold:
        """Freeze the world for real `seconds`. Raised inside a step, it shows that step."""
        return self.slow_motion(0, seconds)

    def schedule_real(self, seconds: float, callback: Callback, repeat: bool = False) -> Timer:
        """Call `callback()` after real `seconds`, paused or not. Repeats never drift."""
        return self._real_timers.add(self._real_ns, seconds, callback, repeat)

    def schedule_world(self, seconds: float, callback: Callback, repeat: bool = False) -> Timer:
        """Call `callback()` right after the step that completes `seconds` of world time."""
        # A step's timers count from its end, so that frame advance plays out as running does.
        now_us = self._steps * self._step_us if self._stepping else self._world_us()
        return self._world_timers.add(now_us * 1_000, seconds, callback, repeat)

    @property
    def time_scale(self) -> float:
        """The base speed: 0 freezes, above 1 is fast-forward. Holds never write it."""
        return self._time_scale / _SCALE

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = to_units("time_scale", scale, _SCALE)
        self._update_speed()

    @property
    def effective_scale(self) -> float:
        return 0.0 if self._paused else self._speed / _SCALE**2

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def holds(self) -> tuple[Hold, ...]:
        return self._holds

    @property
    def alpha(self) -> float:
        """Where to draw, from the state before the last step (0) to the state after it (1)."""
        return 1.0 if self._showing_hit else self._accumulator_fine // _FINE_PER_US / self._step_us

    @property
    def accumulator_us(self) -> int:
        return self._accumulator_fine // _FINE_PER_US

    @property
    def steps(self) -> int:
        return self._steps

    @property
    def real_time(self) -> float:
        return self._real_ns / _NS

    @property
    def world_time(self) -> float:
        return self._world_us() / 1_000_000

    @property
    def dropped_time(self) -> float:
        return self._dropped_ns / _NS

    @property
    def real_dt(self) -> float:
        return (self._after[0] - self._before[0]) / _NS

    @property
    def world_dt(self) -> float:
        return (self._after[1] - self._before[1]) / 1_000_000

    @property
    def fixed_dt(self) -> float:
        return self._step_us / 1_000_000

    @property
    def fixed_step_us(self) -> int:
        return self._step_us

    @property
    def max_sub_steps(self) -> int:
        return self._max_sub_steps

    @max_sub_steps.setter
    def max_sub_steps(self, steps: int) -> None:
        self._max_sub_steps = _positive_int("max_sub_steps", steps)

    def _begin_tick(self) -> None:
        if self._ticking:
            raise RuntimeError("the clock cannot be ticked or stepped from its own callback")
        self._ticking, self._ending = True, False
        self._ticks += 1

    def _walk(self, step: Callback, end_ns: int) -> None:
        """Go from one instant at which something happens to the next, up to the frame's end."""
        self._budget_fine = self._max_sub_steps * self._step_fine
        self._finish_step()  # in case a callback raised before the last step's timers had run
        timers = self._real_timers.heap
        while True:
            until_ns = timers[0][0] if timers and timers[0][0] < end_ns else end_ns
            self._pass_time(until_ns - self._real_ns)
            if self._accumulator_fine >= self._step_fine:
                self._accumulator_fine -= self._step_fine
                self._showing_hit = False
                self._take_step(step)
            if timers and timers[0][0] <= self._real_ns:
                self._real_timers.fire(self._real_ns, self._ticks, end_ns)
            if self._real_ns == end_ns or self._ending:
                return

    def _pass_time(self, span_ns: int) -> None:
        """Let `span_ns` pass, or less if a hold ends, a step is due or the budget runs out."""
        if self._paused:
            pass
        elif self._budget_fine == 0:
            self._dropped_ns += span_ns
        else:
            for hold in self._holds:
                span_ns = min(span_ns, hold._left_ns or span_ns)
            gain = span_ns * self._fine_per_ns
            room = self._step_fine - self._accumulator_fine
            if gain >= room or gain >= self._budget_fine:
                span_ns = -(-min(room, self._budget_fine) // self._fine_per_ns)  # rounded up
                gain = min(span_ns * self._fine_per_ns, self._budget_fine)
            self._accumulator_fine += gain
            self._budget_fine -= gain
            for hold in self._holds:
                if hold._left_ns:
                    hold._left_ns -= span_ns
                    if hold._left_ns == 0:
                        self._update_speed()
        self._real_ns += span_ns

    def _take_step(self, step: Callback) -> None:
        self._steps += 1
        self._stepping = True
        step()
        self._finish_step()

    def _finish_step(self) -> None:
        timers, now_ns = self._world_timers, self._steps * self._step_us * 1_000
        if timers.heap and timers.heap[0][0] <= now_ns:
            self._stepping = True
            timers.fire(now_ns, self._ticks, now_ns)
        self._stepping = False

    def _update_speed(self) -> None:
        self._holds = tuple(hold for hold in self._holds if hold._left_ns != 0)
        self._speed = self._time_scale * min((h._scale for h in self._holds), default=_SCALE)
        # At most a step a nanosecond, so that at any scale each step can stop the next.
        self._fine_per_ns = min(self._speed, self._step_fine)

    def _world_us(self) -> int:
        return self._steps * self._step_us + self._accumulator_fine // _FINE_PER_US
