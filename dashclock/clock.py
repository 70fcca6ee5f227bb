"""A fixed-step game clock with pause, slow motion, hitstop and timers. This file works alone.

    clock = Clock()                          # 60 steps a second, at most 8 in a frame
    while running:
        steps, alpha = clock.tick(step)      # calls step() as often as is due
        draw(previous + (current - previous) * alpha)

    clock.pause(); clock.resume()            # from anywhere, inside step() too
    hold = clock.slow_motion(0.3, 1.5)       # 0.3x for 1.5 s
    clock.hitstop(0.08)                      # a hold at scale 0
    clock.schedule_world(2.0, spawn)         # a timer that slows and stops with the game
    boss = clock.child()                     # one object's own time: tick it in step()

The whole idea is in `Clock._scale_accumulate_step`: real dt is scaled by the game's speed, goes
into a microsecond accumulator, and comes out as fixed steps. The clock keeps three times:

    real time     never stops                                      menus
    play time     stops in a pause, but is never slowed            the length of a slow motion
    world time    stops in a pause, and follows the game's speed   the game and its effects

Ticking after `a` and again after `b` does exactly what one tick after `a + b` does, so the frame
rate cannot change the game. For that, time is counted in integers, and `tick` goes through the
frame from one event to the next, rather than adding all of it and stepping afterwards.

- The speed is `time_scale` times the slowest hold. Nothing is overwritten, so nothing has to be
  restored, and holds can overlap.
- At one instant, holds end first. Then come the step, world timers, play timers and real timers.
  In a callback, `real_time` is that callback's own instant, and a new hold or timer starts there.
- A very long frame is the exception. One tick takes at most `max_sub_steps` steps; the rest passes
  as if paused, and shows in `dropped_time`. One tick calls a timer at most 1,000 times.
- If a callback raises, the clock stops at that instant, and the next tick goes on from there.

Durations are seconds unless the name says otherwise. In tests, pass `now=FakeTime()`.
Python 3.11 or later, standard library only, one thread. From Block Dash, under the MIT licence.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Callable, Generator
from contextlib import ExitStack
from heapq import heapify, heappop, heappush, heapreplace
from inspect import isgeneratorfunction
from math import inf
from numbers import Real
from time import perf_counter_ns
from types import GeneratorType
from typing import Self
from warnings import warn

Callback = Callable[[], object]  # a step, or what a timer calls
Now = Callable[[], int]  # a time source: integer nanoseconds from any origin
Waits = Generator[float, None, object]  # a sequence: it yields seconds to wait

_NS = 10**9  # nanoseconds in a second
_SCALE = 10**6  # a scale is stored as whole millionths, so this is full speed
# The accumulator keeps the fractions of a microsecond too, so that scaling never has to round.
# It counts in nanoseconds times millionths times millionths: real dt, times the base speed, times
# a hold's scale. Names that end in `_fine` are in that unit.
_FINE_PER_US = 1_000 * _SCALE * _SCALE
_MAX_CALLS = 1_000  # per timer per tick; otherwise waking from a night's sleep would hang the game
_EASE_GRID_NS = 10**6  # an easing hold changes its scale this often, whatever the frame rate
_NEVER_NS = 2**100  # the end of a hold that lasts until it is released


def _do_nothing() -> None:
    """The callback of a cooldown."""


class Clock:
    """Turns real time into fixed steps.

    `fixed_step_us` is the length of a step in microseconds. `max_sub_steps` is the most steps that
    one tick may take. `now` is the time source: a function that returns integer nanoseconds.
    """

    # rewind.py sets this to its own replacement for _take_step, which can also step backwards.
    _rewind_step: Callable[[Callback], None] | None = None

    def __init__(
        self, fixed_step_us: int = 16_667, max_sub_steps: int = 8, now: Now = perf_counter_ns
    ) -> None:
        # Before adding a field: with 30 or more, CPython reads them all about 15% more slowly.
        self._step_us = _positive_int("fixed_step_us", fixed_step_us)  # the length of a step
        self._step_fine = self._step_us * _FINE_PER_US  # the same, in the unit of the accumulator
        self._max_sub_steps = _positive_int("max_sub_steps", max_sub_steps)  # for one tick
        if self._step_us < 1_000 and self._step_us * self._max_sub_steps < 16_667:
            warn("fixed_step_us is in microseconds: 60 steps a second is 16_667", stacklevel=2)

        # Where time comes from
        self._now = now  # the time source
        self._last_now_ns: int | None = None  # what it last returned; None before the first tick
        self._parent: Clock | None = None  # for a child, the clock whose steps are its time source

        # How much time has passed since the first tick
        self._frame_end_ns = 0  # real time by the time source, which a tick catches up with
        self._real_ns = 0  # real time that the clock has gone through
        self._dropped_ns = 0  # the part of it that was skipped in stalls
        self._play_ns = 0  # the part of it that was neither paused nor skipped
        self._steps = 0  # world time is this many steps, plus the accumulator
        self._accumulator_fine = 0  # scaled time that is saved up for the next step

        # How fast the world goes
        self._paused = False  # stops world time and play time
        self._paused_until_ns = 0  # real time up to this instant was spent in a pause
        self._time_scale = _SCALE  # the base speed, in millionths
        self._holds = _Holds()  # the slow motions and hitstops in force
        self._fine_per_ns = _SCALE * _SCALE  # the speed: what a real nanosecond accumulates
        self._direction = 1  # -1 in a rewind, and 0 when a rewind has nothing left to undo

        # What is waiting, on each of the three times
        self._real_timers = _Timers(self._real_now_ns)
        self._play_timers = _Timers(self._play_now_ns)
        self._world_timers = _Timers(self._world_now_ns)

        # The tick in progress
        self._ticks = 0  # its number
        self._budget_fine = 0  # the world time that it may still add, before the frame is a stall
        self._ticking = False  # inside tick() or step_once()
        self._stepping = False  # inside a step or a world timer
        self._ending = False  # end_tick() has been called
        self._showing_hit = False  # a step began a hitstop, so alpha is 1 until the next step

        # Real, play and world time in nanoseconds, from which the three dts are worked out
        self._before_tick = (0, 0, 0)  # before the last tick
        self._after_tick = (0, 0, 0)  # after it

    # --- From real time to steps

    def tick(self, step: Callback) -> tuple[int, float]:
        """Call once a frame. Returns how many times it called `step`, and `alpha`."""
        steps_before = self._steps
        self._begin_tick(step)
        try:
            self._read_time_source()
            self._run_frame(step)
        finally:
            self._finish_tick()
            self._before_tick = self._after_tick
            self._after_tick = (self._real_ns, self._play_ns, self.world_ns)
        steps = self._steps - steps_before
        return steps if steps > 0 else 0, self.alpha

    def _run_frame(self, step: Callback) -> None:
        """Go through the frame, from one instant at which something happens to the next."""
        self._budget_fine = self._max_sub_steps * self._step_fine
        end_ns = self._frame_end_ns
        play_timers = self._play_timers.heap
        real_timers = self._real_timers.heap
        world_timers = self._world_timers.heap
        if world_timers and world_timers[0][0] <= self._steps * self._step_us * 1_000:
            self._fire_world_timers()  # They were left over when a callback raised.
        while True:
            if play_timers and play_timers[0][0] <= self._play_ns:
                self._play_timers.fire(self._play_ns, self._ticks)
            if real_timers and real_timers[0][0] <= self._real_ns:
                self._real_timers.fire(self._real_ns, self._ticks)
            if self._real_ns == end_ns or self._ending:
                return

            until_ns = real_timers[0][0] if real_timers and real_timers[0][0] < end_ns else end_ns
            if self._paused:
                self._real_ns = until_ns
            elif self._real_ns < self._paused_until_ns:  # the end of a pause, up to resume()
                self._real_ns = min(until_ns, self._paused_until_ns)
            elif self._budget_fine == 0:  # a stall
                self._dropped_ns += until_ns - self._real_ns
                self._real_ns = until_ns
            else:
                self._scale_accumulate_step(self._dt_to_next_event_ns(until_ns), step)

    def _scale_accumulate_step(self, real_dt_ns: int, step: Callback) -> None:
        """Play for `real_dt_ns`, during which the speed is constant and at most one step is due."""
        self._real_ns += real_dt_ns
        self._play_ns += real_dt_ns

        # 1. Scale real dt by the game's speed: 0.3 in slow motion, and 0 in a hitstop.
        scaled_dt_fine = real_dt_ns * self._fine_per_ns
        if scaled_dt_fine > self._budget_fine:
            scaled_dt_fine = self._budget_fine
        self._budget_fine -= scaled_dt_fine

        # 2. Accumulate it.
        self._accumulator_fine += scaled_dt_fine

        while self._holds.changes and self._holds.changes[0][0] == self._play_ns:
            self._holds.changes[0][2]._refresh()  # A hold ends or eases at this instant.

        # 3. Take a step, if a whole one has been saved up.
        if self._accumulator_fine >= self._step_fine:
            self._accumulator_fine -= self._step_fine
            self._showing_hit = False
            (self._rewind_step or self._take_step)(step)

    def _dt_to_next_event_ns(self, until_ns: int) -> int:
        """The real time to `until_ns`, or to a hold's change, a play timer or a step before it."""
        dt_ns = until_ns - self._real_ns
        if self._holds.changes:
            dt_ns = min(dt_ns, self._holds.changes[0][0] - self._play_ns)
        if self._play_timers.heap:
            dt_ns = min(dt_ns, self._play_timers.heap[0][0] - self._play_ns)
        room_fine = self._step_fine - self._accumulator_fine
        if room_fine > self._budget_fine:  # The frame becomes a stall before the step is due.
            room_fine = self._budget_fine
        if dt_ns * self._fine_per_ns > room_fine:
            dt_ns = -(-room_fine // self._fine_per_ns)  # division, rounded up
        return dt_ns

    def _take_step(self, step: Callback) -> None:
        self._steps += 1
        self._stepping = True
        step()
        self._fire_world_timers()

    def _fire_world_timers(self) -> None:
        timers = self._world_timers.heap
        if timers and timers[0][0] <= self._steps * self._step_us * 1_000:
            self._stepping = True
            self._world_timers.fire(self._last_step_ns(), self._ticks)
        self._stepping = False

    def _read_time_source(self) -> bool:
        """Move the frame's end to now, and say whether it moved. Going backwards is no time."""
        now_ns = self._now()
        if not isinstance(now_ns, int):
            raise TypeError(f"now must return integer nanoseconds, not {now_ns!r}")
        last_ns = self._last_now_ns
        self._last_now_ns = now_ns
        if last_ns is None or now_ns <= last_ns:
            return False
        self._frame_end_ns += now_ns - last_ns
        return True

    def _begin_tick(self, step: Callback) -> None:
        if not callable(step) or self._ticks == 0:  # the whole check is too slow for every frame
            _check_callback("step", step)
        if self._ticking:
            raise RuntimeError("the clock cannot be ticked or stepped from its own callback")
        self._ticking = True
        self._ending = False
        self._ticks += 1

    def _finish_tick(self) -> None:
        self._ticking = False
        self._stepping = False
        if (
            self._world_timers.set_aside
            or self._play_timers.set_aside
            or self._real_timers.set_aside
        ):
            for timers in self._world_timers, self._play_timers, self._real_timers:
                timers.put_back()

    def step_once(self, step: Callback) -> None:
        """Frame advance, for use while paused. The step counts in the next tick's `world_dt`."""
        self._begin_tick(step)
        try:
            self._fire_world_timers()
            (self._rewind_step or self._take_step)(step)
        finally:
            self._finish_tick()

    def end_tick(self) -> None:
        """From a callback: make this tick return at this instant. The next goes on from there."""
        self._ending = True

    # --- Pause, slow motion and hitstop

    def pause(self) -> None:
        """Stop world time and play time, and with them the countdown of every hold."""
        self._paused = True
        if self._parent is not None:
            self._showing_hit = True  # A child always freezes on its last step.

    def resume(self) -> None:
        """End the pause. All time up to now was paused, even if a menu blocked without ticking."""
        self._note_paused_time()
        self._paused = False

    def _note_paused_time(self) -> None:
        """In a pause, count the time since the last tick as paused. The next tick skips it."""
        started = self._last_now_ns is not None
        if self._paused and started and self._read_time_source():
            self._paused_until_ns = self._frame_end_ns

    def slow_motion(
        self,
        scale: float = 0.3,
        seconds: float | None = 1.5,
        *,
        ease_in: float = 0,
        ease_out: float = 0,
    ) -> Hold:
        """Hold the world at `scale` for `seconds` of play time, both eases included.

        With `seconds=None` it lasts until the hold is released or cancelled.
        """
        length_ns = _NEVER_NS if seconds is None else to_units("seconds", seconds, _NS)
        in_ns = to_units("ease_in", ease_in, _NS)
        out_ns = to_units("ease_out", ease_out, _NS)
        if max(in_ns, in_ns + out_ns - 1) > length_ns:  # 1 for rounding
            raise ValueError(f"ease_in and ease_out must fit within seconds={seconds!r}")
        hold = Hold(self, to_units("scale", scale, _SCALE), length_ns, in_ns, out_ns)
        if hold.scale == 0 and length_ns != 0 and (self._stepping or self._parent is not None):
            self._showing_hit = True  # or the picture would freeze one step before the hit
        return hold

    def hitstop(self, seconds: float = 0.08) -> Hold:
        """Freeze the world for `seconds` of play time. Inside a step, it freezes on that step."""
        return self.slow_motion(0, seconds)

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
        """The most steps that one tick takes. To fast-forward, raise it along with `time_scale`."""
        return self._max_sub_steps

    @max_sub_steps.setter
    def max_sub_steps(self, steps: int) -> None:
        self._max_sub_steps = _positive_int("max_sub_steps", steps)

    def child(self) -> Self:
        """A clock for one object, with its own speed, holds and timers. Tick it in your step.

        Its real time is this clock's world time, so it also slows and stops with the world.
        """
        child = type(self)(self._step_us, self._max_sub_steps, self._last_step_ns)
        child._parent = self
        child._read_time_source()  # It starts now, and not at its first tick.
        return child

    @property
    def _speed(self) -> int:
        """The base speed times the slowest hold's scale, so full speed is a million squared."""
        return self._time_scale * self._holds.slowest_scale()

    def _update_speed(self) -> None:
        # No two steps fall due in one nanosecond, so a step that pauses always stops the next one.
        self._fine_per_ns = min(self._speed, self._step_fine) if self._direction else 0

    def _set_direction(self, direction: int) -> None:
        """For rewind.py. Going backwards, the accumulator holds the part of a step that is undone.

        So it still fills up, and a step back falls due just as a step forward does.
        """
        if (direction < 0) != (self._direction < 0):
            self._accumulator_fine = self._step_fine - 1 - self._accumulator_fine
        self._direction = direction
        self._update_speed()

    # --- Timers. With no callback, a timer is a cooldown. Repeats and sequences never drift.

    def schedule_world(
        self, seconds: float, callback: Callback = _do_nothing, repeat: bool = False
    ) -> Timer:
        """Call `callback()` right after the step that completes `seconds` of world time."""
        return self._world_timers.schedule(seconds, callback, repeat)

    def schedule_play(
        self, seconds: float, callback: Callback = _do_nothing, repeat: bool = False
    ) -> Timer:
        """Call `callback()` after `seconds` of play time. Only a pause or a stall delays it."""
        return self._play_timers.schedule(seconds, callback, repeat)

    def schedule_real(
        self, seconds: float, callback: Callback = _do_nothing, repeat: bool = False
    ) -> Timer:
        """Call `callback()` after real `seconds`, paused or not."""
        if not self._ticking:
            self._note_paused_time()  # so that a menu that has just blocked does not use it up
        return self._real_timers.schedule(seconds, callback, repeat)

    def run_world(self, sequence: Waits) -> Timer:
        """Start a generator now. Each `yield seconds` waits for that much world time."""
        return self._world_timers.run(sequence)

    def run_play(self, sequence: Waits) -> Timer:
        """Start a generator now. Each `yield seconds` waits for that much play time."""
        return self._play_timers.run(sequence)

    def run_real(self, sequence: Waits) -> Timer:
        """Start a generator now. Each `yield seconds` waits for that much real time."""
        if not self._ticking:
            self._note_paused_time()
        return self._real_timers.run(sequence)

    def cancel_all(self) -> None:
        """Cancel every hold, timer and sequence. The pause and `time_scale` stay as they are."""
        timers = self._real_timers.all() + self._play_timers.all() + self._world_timers.all()
        with ExitStack() as stack:  # goes on to the rest even if closing a sequence raises
            for timer in timers:
                stack.callback(timer.cancel)
            for hold in self.holds:
                hold.cancel()

    def _real_now_ns(self) -> int:
        return self._real_ns if self._ticking else max(self._real_ns, self._paused_until_ns)

    def _play_now_ns(self) -> int:
        return self._play_ns

    def _world_now_ns(self) -> int:
        # Inside a step, leave out the accumulator, or step_once() would give timers a later start.
        return self._last_step_ns() if self._stepping else self.world_ns

    def _last_step_ns(self) -> int:
        return self._steps * self._step_us * 1_000

    # --- What the clock shows

    @property
    def alpha(self) -> float:
        """Where to draw, from the state before the last step (0) to the state after it (1).

        A child's alpha may pass 1, because its step has to wait for the next step of its parent.
        """
        alpha = self.accumulator_us / self._step_us
        if self._parent is not None and not self.paused:
            # Add the parent's time since its last step, which the child has not been given yet.
            alpha += self._parent.alpha * self._speed / _SCALE**2
        return max(alpha, 1.0) if self._showing_hit else alpha

    @property
    def real_dt(self) -> float:
        """The real time that the last tick added. Move menus by it.

        A child is ticked once a step, so its dts are worked out from its parent's, once a frame.
        """
        if self._parent is not None:
            return self._parent.world_dt
        return (self._after_tick[0] - self._before_tick[0]) / _NS

    @property
    def play_dt(self) -> float:
        """The play time that the last tick added. Move what must go on in a hitstop by it."""
        if self._parent is not None:
            return 0.0 if self._paused else self.real_dt
        return (self._after_tick[1] - self._before_tick[1]) / _NS

    @property
    def world_dt(self) -> float:
        """The world time that the last tick added. Move visual effects by it. 0 in a rewind."""
        if self._parent is not None:
            return self.play_dt * self._speed / _SCALE**2
        return max(self._after_tick[2] - self._before_tick[2], 0) / _NS

    @property
    def fixed_dt(self) -> float:
        """The length of a step. Move the game by it, inside the step."""
        return self._step_us / 10**6

    @property
    def fixed_step_us(self) -> int:
        """The length of a step, in microseconds."""
        return self._step_us

    @property
    def real_time(self) -> float:
        """The real time since the first tick."""
        return self._real_ns / _NS

    @property
    def real_ns(self) -> int:
        """`real_time` in exact nanoseconds."""
        return self._real_ns

    @property
    def play_time(self) -> float:
        """`real_time`, less the pauses and `dropped_time`."""
        return self._play_ns / _NS

    @property
    def world_time(self) -> float:
        """The scaled time since the first tick: all the steps, plus the accumulator."""
        return self.world_ns / _NS

    @property
    def world_ns(self) -> int:
        """`world_time` in exact nanoseconds. It moves by whole microseconds."""
        return (self._steps * self._step_us + self.accumulator_us) * 1_000

    @property
    def dropped_time(self) -> float:
        """The real time that the world has skipped in stalls."""
        return self._dropped_ns / _NS

    @property
    def steps(self) -> int:
        """The number of steps taken so far."""
        return self._steps

    @property
    def accumulator_us(self) -> int:
        """The world time since the last step, in whole microseconds."""
        if self._direction < 0:
            return (self._step_fine - 1 - self._accumulator_fine) // _FINE_PER_US
        return self._accumulator_fine // _FINE_PER_US

    @property
    def paused(self) -> bool:
        """Whether `pause()` is in force."""
        return self._paused

    @property
    def effective_scale(self) -> float:
        """The world's speed now: negative in a rewind. A child's includes its parent's."""
        scale = 0.0 if self.paused else self._direction * self._speed / _SCALE**2
        return scale if self._parent is None else scale * self._parent.effective_scale

    @property
    def holds(self) -> tuple[Hold, ...]:
        """The slow motions and hitstops in force, oldest first."""
        return self._holds.all()

    def __repr__(self) -> str:
        times = f"real_time={self.real_time} world_time={self.world_time} steps={self._steps}"
        speed = f"time_scale={self.time_scale} paused={self.paused} holds={list(self.holds)}"
        return f"<Clock {times} {speed}>"

    def __getstate__(self) -> dict[str, object]:
        """A copy counts real time again from its next tick, and leaves a Rewind behind."""
        twin = object.__new__(Clock)
        twin.__dict__.update(self.__dict__, _ticking=False, _stepping=False, _rewind_step=None)
        twin._set_direction(1)
        if self._parent is None:  # A child's time source is copied along with it.
            twin._last_now_ns = None
        return twin.__dict__


class Hold:
    """A slow motion or a hitstop, as returned by the clock. Its instants are in play time."""

    def __init__(self, clock: Clock, scale: int, length_ns: int, in_ns: int, out_ns: int) -> None:
        self._clock = clock  # the clock that it slows
        self._serial = clock._holds.next_serial()  # tells an older hold from a newer one
        self._target = scale  # the scale between the two eases, in millionths
        self._in_ns = in_ns  # the length of the ease in
        self._out_ns = out_ns  # the length of the ease out
        self._start_ns = clock._play_ns  # when it began
        self._end_ns = min(self._start_ns + length_ns, _NEVER_NS)  # when it is over
        self._scale = scale  # the scale now, in millionths
        self._changes_at_ns = self._start_ns  # when the scale changes next
        self._refresh()

    def __repr__(self) -> str:
        return f"<Hold scale={self.scale} remaining={self.remaining}>"

    @property
    def scale(self) -> float:
        """The speed that it asks for now."""
        return self._scale / _SCALE

    @property
    def remaining(self) -> float | None:
        """Seconds of play time left: 0 once it is over, or None if it lasts until released."""
        if self._end_ns == _NEVER_NS:
            return None
        return max(0, self._end_ns - self._clock._play_ns) / _NS

    def release(self) -> None:
        """Ease out from the scale that it has now. With no `ease_out`, end at once."""
        end_ns = self._clock._play_ns + self._out_ns
        if end_ns < self._end_ns:
            self._target = self._scale
            self._in_ns = 0
            self._end_ns = end_ns
            self._refresh()

    def cancel(self) -> None:
        """End at once, with no ease."""
        self._end_ns = min(self._end_ns, self._clock._play_ns)
        self._clock._holds.discard(self)
        self._clock._update_speed()

    def _refresh(self) -> None:
        """Work out the scale for this instant and when it changes next, and tell the clock."""
        self._clock._holds.discard(self)
        now_ns = self._clock._play_ns
        age_ns = now_ns - self._start_ns
        left_ns = self._end_ns - now_ns
        if age_ns < self._in_ns:
            self._scale = _SCALE + (self._target - _SCALE) * age_ns // self._in_ns
            self._changes_at_ns = min(now_ns + _EASE_GRID_NS, self._start_ns + self._in_ns)
        elif self._out_ns and left_ns <= self._out_ns:
            self._scale = _SCALE + (self._target - _SCALE) * left_ns // self._out_ns
            self._changes_at_ns = min(now_ns + _EASE_GRID_NS, self._end_ns)
        else:
            self._scale = self._target
            self._changes_at_ns = self._end_ns - self._out_ns
        if left_ns > 0:
            self._clock._holds.add(self)
        self._clock._update_speed()


class _Holds:
    """The holds in force. They are kept sorted, so that nothing has to look at each in turn."""

    def __init__(self) -> None:
        self.changes: list[tuple[int, int, Hold]] = []  # (next change, serial, hold), soonest first
        self._scales: list[int] = []  # their scales, slowest first
        self._serial = 0  # that of the newest hold

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def all(self) -> tuple[Hold, ...]:
        return tuple(hold for _, _, hold in sorted(self.changes, key=lambda entry: entry[1]))

    def slowest_scale(self) -> int:
        return self._scales[0] if self._scales else _SCALE

    def add(self, hold: Hold) -> None:
        insort(self.changes, (hold._changes_at_ns, hold._serial, hold))
        insort(self._scales, hold._scale)

    def discard(self, hold: Hold) -> None:
        index = bisect_left(self.changes, (hold._changes_at_ns, hold._serial))
        if index < len(self.changes) and self.changes[index][2] is hold:
            del self.changes[index]
            del self._scales[bisect_left(self._scales, hold._scale)]


class Timer:
    """A scheduled call, a cooldown or a sequence, as returned by the clock."""

    def __init__(self, queue: _Timers, job: Callback | Waits, delay_ns: int, repeat: bool) -> None:
        self._queue = queue  # the timers of its kind of time
        self._job: Callback | Waits | None = job  # what it runs; None once spent or cancelled
        self._repeat = repeat  # whether a callback is called again after each delay
        self._delay_ns = delay_ns  # the length of the present wait
        self._due_ns = queue.now_ns() + delay_ns  # when that wait is over
        self._tick = 0  # the last tick in which it was due
        self._calls = 0  # how often it was due in that tick
        queue.add(self)

    def __repr__(self) -> str:
        return f"<Timer active={self.active} remaining={self.remaining} repeat={self._repeat}>"

    @property
    def active(self) -> bool:
        """True until it is spent or cancelled."""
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
        """Stop it, and close a sequence's generator. This is safe anywhere, and more than once."""
        job = self._job
        self._job = None
        self._queue.note_cancelled()
        if type(job) is GeneratorType and not job.gi_running:  # a running one closes at its yield
            job.close()

    def _count_call(self, tick: int) -> int:
        """How often it has been due in this tick, this time included."""
        self._calls = self._calls + 1 if self._tick == tick else 1
        self._tick = tick
        return self._calls

    def _fire(self, job: Callback | Waits) -> None:
        if callable(job):
            self._due_ns += self._delay_ns
            self._job = job if self._repeat else None
            job()
        else:
            self._run_to_yield(job)

    def _run_to_yield(self, sequence: Waits) -> None:
        waiting = False
        try:
            for seconds in sequence:
                self._delay_ns = _delay_ns("the seconds yielded", seconds)
                self._due_ns += self._delay_ns
                waiting = self.active
                break
        finally:
            if not waiting:  # it returned, raised, or cancelled itself
                self.cancel()
                sequence.close()


class _Timers:
    """The timers of one kind of time, ordered by due time and then by creation."""

    def __init__(self, now_ns: Now) -> None:
        self.now_ns = now_ns  # reads this kind of time
        self.heap: list[tuple[int, int, Timer]] = []  # (due time, serial, timer), soonest first
        self.set_aside: list[tuple[int, int, Timer]] = []  # those called too often in this tick
        self._serial = 0  # that of the newest timer
        self._cancelled = 0  # timers cancelled since the heap was last swept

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

    def add(self, timer: Timer) -> None:
        self._serial += 1
        heappush(self.heap, (timer._due_ns, self._serial, timer))

    def all(self) -> list[Timer]:
        return [timer for _, _, timer in self.heap + self.set_aside]

    def note_cancelled(self) -> None:
        # Searching the heap for one timer is slow. Sweeping it when half is dead is cheap.
        self._cancelled += 1
        if self._cancelled * 2 > len(self.heap):
            self.heap[:] = [entry for entry in self.heap if entry[2]._job is not None]
            heapify(self.heap)
            self._cancelled = 0

    def fire(self, now_ns: int, tick: int) -> None:
        """Call what is due. A timer stays in the heap during its call, in case that raises."""
        while self.heap and self.heap[0][0] <= now_ns:
            due_ns, serial, timer = self.heap[0]
            if timer._job is None:
                heappop(self.heap)
            elif due_ns < timer._due_ns:  # it has just run, and will be due again
                heapreplace(self.heap, (timer._due_ns, serial, timer))
            elif timer._count_call(tick) > _MAX_CALLS:
                self.set_aside.append(heappop(self.heap))
            else:
                timer._fire(timer._job)

    def put_back(self) -> None:
        """After a tick: the timers that were set aside skip their missed calls, and keep phase."""
        for _, serial, timer in self.set_aside:
            missed = (self.now_ns() - timer._due_ns) // timer._delay_ns + 1
            timer._due_ns += missed * timer._delay_ns
            heappush(self.heap, (timer._due_ns, serial, timer))
        self.set_aside.clear()


class FakeTime:
    """A time source for tests, which moves only when told: call `advance`, or set `ns`."""

    def __init__(self) -> None:
        self.ns = 0  # the time that it returns
        self._carry = _NS // 2  # billionths of a nanosecond; starting at a half rounds to nearest

    def __call__(self) -> int:
        return self.ns

    def advance(self, seconds: float) -> None:
        """Move on. Fractions of a nanosecond are carried, so 144 advances of 1/144 make 1 s."""
        ns, self._carry = divmod(to_units("seconds", seconds, _NS * _NS) + self._carry, _NS)
        self.ns += ns


# --- Checks on arguments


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
