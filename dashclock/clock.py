"""A fixed-step game clock with pause, slow motion, hitstop and timers. Copy this one file.

    clock = Clock()                          # 60 steps a second, at most 8 in a frame
    while running:
        steps, alpha = clock.tick(step)      # calls step() as often as is due
        draw(previous + (current - previous) * alpha)

    clock.pause(); clock.resume()            # from anywhere, inside step() too
    hold = clock.slow_motion(0.3, 1.5)       # seconds=None lasts until hold.release()
    clock.hitstop(0.08)                      # a hold at scale 0
    clock.time_scale = 2                     # the base speed
    clock.schedule_world(2.0, spawn)         # slows and stops with the game; schedule_real does not
    cooldown = clock.schedule_real(2.0)      # no callback: read .active, .remaining or .progress
    clock.run_world(wave())                  # a sequence: a generator that yields seconds to wait
    clock.cancel_all()                       # every hold, timer and sequence, for a restart
    local = Clock(now=lambda: clock.world_ns)  # one object's own time: tick it in step()

Move the game by `fixed_dt` in step(), effects by `world_dt` and menus by `real_dt` once a frame.
Durations are seconds unless the name says otherwise. In tests, pass `now=FakeTime()`.

Ticking after `a` and again after `b` does exactly what one tick after `a + b` does, so the frame
rate cannot change the game. For that, time is counted in integers, and `tick` goes through the
frame from one event to the next, rather than adding all of it and stepping afterwards.

- The speed is `time_scale` times the slowest hold. Nothing is overwritten, so nothing has to be
  restored, and holds can overlap. A hold lasts real seconds; a pause stops its countdown.
- At one instant, holds end, then come the step, world timers and real timers. In a callback,
  `real_time` is that callback's own instant, and a hold or timer made there starts there.
- A very long frame is the exception. One tick takes at most `max_sub_steps` steps; the rest passes
  as if paused, and shows in `dropped_time`. One tick calls a timer at most 1,000 times.
- If a callback raises, the clock stops at that instant, and the next tick goes on from there.

Python 3.11 or later, standard library only, one thread. From Block Dash, under the MIT licence.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import ExitStack
from heapq import heapify, heappop, heappush, heapreplace
from inspect import isgeneratorfunction
from math import inf
from numbers import Real
from time import perf_counter_ns
from types import GeneratorType
from typing import Any
from warnings import warn

Callback = Callable[[], object]
Now = Callable[[], int]  # a time source: integer nanoseconds from any origin
Waits = Generator[float, None, object]  # a sequence: it yields seconds to wait
_read_only: Callable[[Callable[[Clock], object]], Any] = property  # for one-line properties
_NO_CALL: Callback = tuple  # a cooldown's callback: anything that does nothing
_NS = 10**9  # nanoseconds in a second
_SCALE = 10**6  # scales are whole millionths
# Names that end in `_fine` count world time in units of 10**-15 microseconds. A nanosecond times
# the base scale times a hold's scale is a whole number of these, so nothing is ever rounded.
_FINE_PER_US = 1_000 * _SCALE * _SCALE
_MAX_CALLS = 1_000  # per timer per tick; otherwise waking from a night's sleep would hang the game
_EASE_GRID_NS = 10**6  # an easing hold changes its scale this often, whatever the frame rate
_MENU_NS = _NS // 4  # a paused frame this much longer than the one before was a blocking menu
_NEVER_NS = 2**100  # the end of a hold that lasts until it is released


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


def _delay_ns(name: str, seconds: float) -> int:
    delay_ns = to_units(name, seconds, _NS)
    if seconds == 0:
        raise ValueError(f"{name} must be above 0 for a timer")
    return max(1, delay_ns)


def _check_callback(name: str, callback: Callback) -> None:
    if isgeneratorfunction(callback) or isinstance(callback, Generator):
        raise TypeError(f"{name} is a generator: start it with run_world(f()) or run_real(f())")
    if not callable(callback):
        raise TypeError(f"{name} must be the function to call, not {callback!r}")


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

    def __init__(self, clock: Clock, scale: int, end_ns: int, in_ns: int, out_ns: int) -> None:
        self._clock, self._target, self._age_ns = clock, scale, 0
        self._end_ns, self._in_ns, self._out_ns = end_ns, in_ns, out_ns

    def __repr__(self) -> str:
        return f"<Hold scale={self.scale} remaining={self.remaining}>"

    @property
    def scale(self) -> float:
        return self._scale / _SCALE

    @property
    def remaining(self) -> float | None:
        """Real seconds left: 0 once it is over, None if it lasts until released or cancelled."""
        return None if self._end_ns == _NEVER_NS else (self._end_ns - self._age_ns) / _NS

    def release(self) -> None:
        """Ease out from the scale that it has now. With no `ease_out`, end at once."""
        if self._end_ns > self._age_ns + self._out_ns:
            self._target, self._in_ns, self._end_ns = self._scale, 0, self._age_ns + self._out_ns
            self._update_scale()

    def cancel(self) -> None:
        self._end_ns = self._age_ns
        self._clock._update_speed()

    def _update_scale(self) -> None:
        """Set the scale for this age, and the age at which it changes next."""
        age_ns, left_ns, change = self._age_ns, self._end_ns - self._age_ns, self._target - _SCALE
        if age_ns < self._in_ns:
            self._scale = _SCALE + change * age_ns // self._in_ns
            self._changes_at_ns = min(age_ns + _EASE_GRID_NS, self._in_ns)
        elif self._out_ns and left_ns <= self._out_ns:
            self._scale = _SCALE + change * left_ns // self._out_ns
            self._changes_at_ns = min(age_ns + _EASE_GRID_NS, self._end_ns)
        else:
            self._scale, self._changes_at_ns = self._target, self._end_ns - self._out_ns
        self._clock._update_speed()


class Timer:
    """A scheduled call, a cooldown or a sequence, as returned by the clock."""

    def __init__(self, queue: _Timers, job: Callback | Waits, delay_ns: int, repeat: bool) -> None:
        self._job: Callback | Waits | None = job  # None once it is spent or cancelled
        self._queue, self._delay_ns, self._repeat = queue, delay_ns, repeat
        self._due_ns = queue.now_ns() + delay_ns
        self._tick = self._calls = 0  # the last tick in which it was due, and how often
        queue.serial += 1
        heappush(queue.heap, (self._due_ns, queue.serial, self))

    def __repr__(self) -> str:
        return f"<Timer active={self.active} remaining={self.remaining} repeat={self._repeat}>"

    @property
    def active(self) -> bool:
        return self._job is not None

    @property
    def remaining(self) -> float:
        """Seconds until it is next due, in its own kind of time; 0 once spent or cancelled."""
        return max(0, self._due_ns - self._queue.now_ns()) / _NS if self.active else 0.0

    @property
    def progress(self) -> float:
        """How much of the present wait has passed, from 0 to 1; 1 once spent or cancelled."""
        return max(0.0, 1 - self.remaining / (self._delay_ns / _NS)) if self.active else 1.0

    def cancel(self) -> None:
        job, self._job = self._job, None
        self._queue.note_cancelled()
        if type(job) is GeneratorType and not job.gi_running:  # a running one closes at its yield
            job.close()

    def _fire(self, job: Callback | Waits, tick: int, skip_to_ns: int) -> None:
        self._calls, self._tick = (self._calls + 1 if self._tick == tick else 1), tick
        if self._calls > _MAX_CALLS:
            self._due_ns += ((skip_to_ns - self._due_ns) // self._delay_ns + 1) * self._delay_ns
        elif callable(job):
            self._due_ns += self._delay_ns
            self._job = job if self._repeat else None
            job()
        else:
            self._run_to_yield(job)

    def _run_to_yield(self, sequence: Waits) -> None:
        waiting = False
        try:
            for seconds in sequence:
                self._delay_ns, waiting = _delay_ns("the seconds yielded", seconds), self.active
                self._due_ns += self._delay_ns
                break
        finally:
            if not waiting:  # it returned, raised, or cancelled itself
                self.cancel()
                sequence.close()


class _Timers:
    """The timers of one kind of time, ordered by due time and then by creation."""

    def __init__(self, now_ns: Now) -> None:
        self.now_ns = now_ns
        self.heap: list[tuple[int, int, Timer]] = []
        self.serial = self._cancelled = 0

    def schedule(self, seconds: float, callback: Callback, repeat: bool) -> Timer:
        _check_callback("callback", callback)
        if repeat not in (True, False, None):
            raise TypeError(f"repeat must be a bool; to pass {repeat!r}, use functools.partial")
        return Timer(self, callback, _delay_ns("seconds", seconds), bool(repeat))

    def run(self, sequence: Waits) -> Timer:
        if not isinstance(sequence, Generator):
            raise TypeError(f"sequence must be a generator, such as wave(), not {sequence!r}")
        timer = Timer(self, sequence, 0, repeat=False)
        timer._run_to_yield(sequence)
        return timer

    def note_cancelled(self) -> None:
        # Searching the heap for one timer is slow. Sweeping it when half is dead is cheap.
        self._cancelled += 1
        if self._cancelled * 2 > len(self.heap):
            self.heap[:] = [entry for entry in self.heap if entry[2]._job is not None]
            heapify(self.heap)
            self._cancelled = 0

    def fire(self, now_ns: int, tick: int, skip_to_ns: int) -> None:
        """Call what is due. A timer stays in the heap during its call, in case that raises."""
        while self.heap and self.heap[0][0] <= now_ns:
            due_ns, serial, timer = self.heap[0]
            if timer._job is None:
                heappop(self.heap)
            elif due_ns < timer._due_ns:  # it has just run, and will be due again
                heapreplace(self.heap, (timer._due_ns, serial, timer))
            else:
                timer._fire(timer._job, tick, skip_to_ns)


class Clock:
    """Turns real time into fixed steps."""

    def __init__(
        self, fixed_step_us: int = 16_667, max_sub_steps: int = 8, now: Now = perf_counter_ns
    ) -> None:
        self._step_us = _positive_int("fixed_step_us", fixed_step_us)
        self._max_sub_steps = _positive_int("max_sub_steps", max_sub_steps)
        if self._step_us < 1_000 and self._step_us * self._max_sub_steps < 16_667:
            warn("fixed_step_us is in microseconds: 60 steps a second is 16_667", stacklevel=2)
        self._step_ns, self._step_fine = self._step_us * 1_000, self._step_us * _FINE_PER_US
        self._now = now
        self._reading_ns: int | None = None
        self._real_ns = self._frame_ns = self._frame_end_ns = self._resume_at_ns = 0
        self._steps = self._ticks = self._dropped_ns = self._accumulator_fine = 0
        self._before = self._after = (0, 0)  # real and world ns after the last two ticks
        self._time_scale = _SCALE
        self._holds: tuple[Hold, ...] = ()
        self._real_timers, self._world_timers = _Timers(self._real_now), _Timers(self._world_now)
        self._paused = self._ticking = self._stepping = self._showing_hit = self._ending = False
        self._update_speed()

    def __repr__(self) -> str:
        times = f"real_time={self.real_time} world_time={self.world_time} steps={self._steps}"
        speed = f"time_scale={self.time_scale} paused={self._paused} holds={list(self._holds)}"
        return f"<Clock {times} {speed}>"

    def __getstate__(self) -> dict[str, object]:
        """A copied or unpickled clock counts time again from its first tick."""
        return self.__dict__ | {"_reading_ns": None, "_ticking": False, "_stepping": False}

    def tick(self, step: Callback) -> tuple[int, float]:
        """Call once a frame. Returns how many times it called `step`, and `alpha`."""
        steps_before = self._steps
        self._begin_tick(step)
        try:
            reading_ns = self._now()
            if not isinstance(reading_ns, int):
                raise TypeError(f"now must return integer nanoseconds, not {reading_ns!r}")
            if self._reading_ns is not None and reading_ns > self._reading_ns:
                self._frame_ns = reading_ns - self._reading_ns
                self._frame_end_ns += self._frame_ns
            self._reading_ns = reading_ns

            self._budget_fine = self._max_sub_steps * self._step_fine  # the most this tick adds
            if self._world_timers.heap:  # some may still be due, if a callback raised
                self._fire_world_timers()
            end_ns = self._real_ns if self._ending else self._frame_end_ns
            timers = self._real_timers.heap
            while True:  # from one instant at which something happens to the next
                until_ns = timers[0][0] if timers and timers[0][0] < end_ns else end_ns
                self._pass_time(until_ns - self._real_ns)
                if self._accumulator_fine >= self._step_fine:
                    self._accumulator_fine -= self._step_fine
                    self._showing_hit = False
                    self._take_step(step)
                if timers and timers[0][0] <= self._real_ns:
                    self._real_timers.fire(self._real_ns, self._ticks, end_ns)
                if self._real_ns == end_ns or self._ending:
                    break
        finally:
            self._ticking = self._stepping = False
            self._before, self._after = self._after, (self._real_ns, self.world_ns)
        return self._steps - steps_before, self.alpha

    def step_once(self, step: Callback) -> None:
        """Frame advance, for use while paused. The step counts in the next tick's `world_dt`."""
        self._begin_tick(step)
        try:
            self._fire_world_timers()
            self._take_step(step)
        finally:
            self._ticking = self._stepping = False

    def end_tick(self) -> None:
        """From a callback: make this tick return at this instant. The next goes on from there."""
        self._ending = True

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        """A menu that blocked without ticking counts as part of the pause, not as play."""
        if self._paused and self._reading_ns is not None:
            gap_ns = self._now() - self._reading_ns
            if gap_ns > self._frame_ns + _MENU_NS:
                self._reading_ns += gap_ns
                self._resume_at_ns = self._frame_end_ns = self._frame_end_ns + gap_ns
        self._paused = False

    def slow_motion(
        self, scale: float = 0.3, seconds: float | None = 1.5,
        *, ease_in: float = 0, ease_out: float = 0,
    ) -> Hold:  # fmt: skip
        """Hold the world at `scale` for real `seconds`, both eases included. None has no end."""
        end_ns = _NEVER_NS if seconds is None else to_units("seconds", seconds, _NS)
        in_ns, out_ns = to_units("ease_in", ease_in, _NS), to_units("ease_out", ease_out, _NS)
        if max(in_ns, in_ns + out_ns - 1) > end_ns:  # 1 for rounding
            raise ValueError(f"ease_in and ease_out must fit within seconds={seconds!r}")
        hold = Hold(self, to_units("scale", scale, _SCALE), end_ns, in_ns, out_ns)
        self._holds += (hold,)
        hold._update_scale()
        if self._stepping and hold._scale == 0 and end_ns != 0:
            self._showing_hit = True  # or the picture would freeze one step before the hit
        return hold

    def hitstop(self, seconds: float = 0.08) -> Hold:
        """Freeze the world for real `seconds`. Called inside a step, it freezes on that step."""
        return self.slow_motion(0, seconds)

    def schedule_real(
        self, seconds: float, callback: Callback = _NO_CALL, repeat: bool = False
    ) -> Timer:
        """Call `callback()` after real `seconds`, paused or not. Repeats never drift."""
        return self._real_timers.schedule(seconds, callback, repeat)

    def schedule_world(
        self, seconds: float, callback: Callback = _NO_CALL, repeat: bool = False
    ) -> Timer:
        """Call `callback()` right after the step that completes `seconds` of world time."""
        return self._world_timers.schedule(seconds, callback, repeat)

    def run_real(self, sequence: Waits) -> Timer:
        return self._real_timers.run(sequence)

    def run_world(self, sequence: Waits) -> Timer:
        """Start a generator now. Each `yield seconds` waits, counting from the last due time."""
        return self._world_timers.run(sequence)

    def cancel_all(self) -> None:
        """Cancel every hold, timer and sequence. The pause and `time_scale` stay as they are."""
        entries = self._real_timers.heap + self._world_timers.heap
        with ExitStack() as stack:  # goes on to the rest even if closing a sequence raises
            for cancel in [t.cancel for _, _, t in entries] + [h.cancel for h in self._holds]:
                stack.callback(cancel)

    @property
    def time_scale(self) -> float:
        """The base speed: 0 freezes, above 1 is fast-forward. Holds never write it."""
        return self._time_scale / _SCALE

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._time_scale = to_units("time_scale", scale, _SCALE)
        self._update_speed()

    @property
    def max_sub_steps(self) -> int:
        return self._max_sub_steps

    @max_sub_steps.setter
    def max_sub_steps(self, steps: int) -> None:
        self._max_sub_steps = _positive_int("max_sub_steps", steps)

    @property
    def alpha(self) -> float:
        """Where to draw, from the state before the last step (0) to the state after it (1)."""
        return 1.0 if self._showing_hit else self._accumulator_fine // _FINE_PER_US / self._step_us

    paused: bool = _read_only(lambda c: c._paused)
    effective_scale: float = _read_only(lambda c: 0.0 if c._paused else c._speed / _SCALE**2)
    holds: tuple[Hold, ...] = _read_only(lambda c: c._holds)
    steps: int = _read_only(lambda c: c._steps)
    accumulator_us: int = _read_only(lambda c: c._accumulator_fine // _FINE_PER_US)
    real_time: float = _read_only(lambda c: c._real_ns / _NS)
    world_time: float = _read_only(lambda c: c.world_ns / _NS)
    world_ns: int = _read_only(lambda c: c._steps * c._step_ns + c.accumulator_us * 1_000)
    dropped_time: float = _read_only(lambda c: c._dropped_ns / _NS)
    real_dt: float = _read_only(lambda c: (c._after[0] - c._before[0]) / _NS)
    world_dt: float = _read_only(lambda c: (c._after[1] - c._before[1]) / _NS)
    fixed_dt: float = _read_only(lambda c: c._step_ns / _NS)
    fixed_step_us: int = _read_only(lambda c: c._step_us)

    def _begin_tick(self, step: Callback) -> None:
        if not callable(step) or self._ticks == 0:  # the whole check is too slow for every frame
            _check_callback("step", step)
        if self._ticking:
            raise RuntimeError("the clock cannot be ticked or stepped from its own callback")
        self._ticking, self._ending = True, False
        self._ticks += 1

    def _pass_time(self, span_ns: int) -> None:
        """Let `span_ns` pass, or less if a hold changes, a step is due or the cap is reached."""
        if self._real_ns < self._resume_at_ns:  # the time spent in a blocking menu
            span_ns = min(span_ns, self._resume_at_ns - self._real_ns)
        elif not self._paused and self._budget_fine == 0:
            self._dropped_ns += span_ns
        elif not self._paused:
            for hold in self._holds:
                span_ns = min(span_ns, hold._changes_at_ns - hold._age_ns)
            gain = span_ns * self._fine_per_ns
            room = self._step_fine - self._accumulator_fine
            if gain >= room or gain >= self._budget_fine:
                span_ns = -(-min(room, self._budget_fine) // self._fine_per_ns)  # rounded up
                gain = min(span_ns * self._fine_per_ns, self._budget_fine)
            self._accumulator_fine += gain
            self._budget_fine -= gain
            for hold in self._holds:
                hold._age_ns += span_ns
                if hold._age_ns == hold._changes_at_ns:
                    hold._update_scale()
        self._real_ns += span_ns

    def _take_step(self, step: Callback) -> None:
        self._steps += 1
        self._stepping = True
        step()
        self._fire_world_timers()

    def _fire_world_timers(self) -> None:
        timers, now_ns = self._world_timers, self._steps * self._step_ns
        if timers.heap and timers.heap[0][0] <= now_ns:
            self._stepping = True
            timers.fire(now_ns, self._ticks, now_ns)
        self._stepping = False

    def _update_speed(self) -> None:
        self._holds = tuple(hold for hold in self._holds if hold._age_ns != hold._end_ns)
        self._speed: int = self._time_scale * min((h._scale for h in self._holds), default=_SCALE)
        # At most a step a nanosecond, so that at any scale each step can stop the next.
        self._fine_per_ns = min(self._speed, self._step_fine)

    def _real_now(self) -> int:
        return self._real_ns

    def _world_now(self) -> int:
        # A step's timers count from its end, so that frame advance plays out as running does.
        return self._steps * self._step_ns if self._stepping else self.world_ns
