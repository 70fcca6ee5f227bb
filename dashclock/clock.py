"""A fixed-step game clock with pause, slow motion, hitstop and timers. This file works alone.

    clock = Clock()                          # 60 steps a second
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
from heapq import heapify, heappop, heappush
from inspect import isgeneratorfunction
from math import ceil, inf
from numbers import Real
from operator import itemgetter
from time import perf_counter_ns
from types import GeneratorType
from typing import Any, NamedTuple, Protocol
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
_DEFAULT_STEPS = 8  # the most steps in one tick, at normal speed
_MAX_GROWTH = 16  # in a fast-forward, that limit grows with the speed, up to this many times
_MAX_CALLS = 1_000  # per timer per tick; otherwise waking from a night's sleep would hang the game
_EASE_GRID_NS = 10**6  # an easing hold changes its scale this often, whatever the frame rate
_NEVER_NS = 2**100  # later than any real instant


def _do_nothing() -> None:
    """The callback of a cooldown."""


class Clock:
    """Turns real time into fixed steps.

    `fixed_step_us` is the length of a step in microseconds. `max_sub_steps` is the most steps that
    one tick may take: by default 8, and more in a fast-forward. `now` is the time source: a
    function that returns integer nanoseconds.
    """

    def __init__(
        self,
        fixed_step_us: int = 16_667,
        max_sub_steps: int | None = None,
        now: Now = perf_counter_ns,
    ) -> None:
        self._step_us = _positive_int("fixed_step_us", fixed_step_us)  # the length of a step
        self._step_fine = self._step_us * _FINE_PER_US  # the same, in the unit of the accumulator
        self.driver: Driver | None = None  # takes the steps in place of the clock, if it is set

        # Where time comes from
        self._now = now  # the time source
        self._last_now_ns: int | None = None  # what it last returned; None before the first tick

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
        self._direction = 1  # a driver may set -1 for backwards, or 0 to stand still

        # What is waiting, on each of the three times
        self._real_timers = _Timers(self, self._real_now_ns)
        self._play_timers = _Timers(self, self._play_now_ns)
        self._world_timers = _Timers(self, self._world_now_ns)
        self._set_aside: list[_Wait] = []  # the timers that were called too often in this tick

        # The tick in progress
        self._ticks = 0  # its number
        self._budget_fine = 0  # the world time that it may still add, before the frame is a stall
        self._ticking = False  # inside tick() or step_once()
        self._stepping = False  # inside a step or a world timer
        self._ending = False  # end_tick() has been called
        self._showing_last_step = False  # frozen on a step, so alpha is 1 until the next one

        # Real, play and world time in nanoseconds, from which the three dts are worked out
        self._before_tick = (0, 0, 0)  # before the last tick
        self._after_tick = (0, 0, 0)  # after it

        self.max_sub_steps = max_sub_steps
        if self._step_us < 1_000 and self._step_us * self.max_sub_steps < 16_667:
            warn("fixed_step_us is in microseconds: 60 steps a second is 16_667", stacklevel=2)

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
        return (steps if steps > 0 else 0), self.alpha

    def _run_frame(self, step: Callback) -> None:
        """Go through the frame, from one instant at which something happens to the next."""
        self._budget_fine = self._step_limit * self._step_fine
        end_ns = self._frame_end_ns
        self._fire_world_timers()  # Some are left over if a callback raised in the last tick.
        while True:
            if self._play_timers.next_due_ns <= self._play_ns:
                self._play_timers.fire_due(self.driver)
            if self._real_timers.next_due_ns <= self._real_ns:
                self._real_timers.fire_due(self.driver)
            if self._real_ns == end_ns or self._ending:
                return

            timer_ns = self._real_timers.next_due_ns
            until_ns = timer_ns if timer_ns < end_ns else end_ns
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

        while self._holds.next_change_ns == self._play_ns:
            self._holds.next_to_change()._refresh()  # It ends or eases at this instant.

        # 3. Take a step, if a whole one has been saved up.
        if self._accumulator_fine >= self._step_fine:
            self._accumulator_fine -= self._step_fine
            self._showing_last_step = False
            self._step_is_due(step)

    def _dt_to_next_event_ns(self, until_ns: int) -> int:
        """The real time to `until_ns`, or to a hold's change, a play timer or a step before it."""
        dt_ns = until_ns - self._real_ns
        if self._holds.next_change_ns < self._play_ns + dt_ns:
            dt_ns = self._holds.next_change_ns - self._play_ns
        if self._play_timers.next_due_ns < self._play_ns + dt_ns:
            dt_ns = self._play_timers.next_due_ns - self._play_ns
        room_fine = self._step_fine - self._accumulator_fine
        if room_fine > self._budget_fine:  # The frame becomes a stall before the step is due.
            room_fine = self._budget_fine
        if dt_ns * self._fine_per_ns > room_fine:
            dt_ns = -(-room_fine // self._fine_per_ns)  # division, rounded up
        return dt_ns

    def _step_is_due(self, step: Callback) -> None:
        if self.driver is not None:
            self.driver.step_is_due(step)
        else:
            self.take_step(step)

    def take_step(self, step: Callback) -> None:
        """Count a step, call it, and call the world timers after it. A driver calls this too."""
        self._steps += 1
        self._stepping = True
        if type(step()) is GeneratorType:
            raise TypeError("step is a generator: start it with run_world(f()) or run_real(f())")
        self._fire_world_timers()

    def _fire_world_timers(self) -> None:
        if self._world_timers.next_due_ns <= self._last_step_ns():
            self._stepping = True
            self._world_timers.fire_due()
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
        if not callable(step):
            raise TypeError(f"step must be the function to call, not {step!r}")
        if self._ticking:
            raise RuntimeError("the clock cannot be ticked or stepped from its own callback")
        self._ticking = True
        self._ending = False
        self._ticks += 1

    def _finish_tick(self) -> None:
        self._ticking = False
        self._stepping = False
        while self._set_aside:
            wait = self._set_aside.pop()
            wait.timer._skip_missed_calls(wait)
        if self.driver is not None:
            self.driver.tick_ended()

    def step_once(self, step: Callback) -> None:
        """Frame advance, for use while paused. The step counts in the next tick's `world_dt`."""
        self._begin_tick(step)
        try:
            self._fire_world_timers()
            self._step_is_due(step)
        finally:
            self._finish_tick()

    def end_tick(self) -> None:
        """From a callback: make this tick return at this instant. The next goes on from there."""
        self._ending = True

    # --- Pause, slow motion and hitstop

    def pause(self) -> None:
        """Stop world time and play time, and with them the countdown of every hold."""
        self._paused = True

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
        if hold.active and hold.scale == 0 and self._freezes_on_last_step():
            self._showing_last_step = True
        return hold

    def hitstop(self, seconds: float = 0.08) -> Hold:
        """Freeze the world for `seconds` of play time. Inside a step, it freezes on that step."""
        return self.slow_motion(0, seconds)

    def _freezes_on_last_step(self) -> bool:
        return self._stepping  # or the picture would freeze one step before the hit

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
        """The most steps that one tick takes. Set None for a limit that grows with the speed."""
        return self._step_limit

    @max_sub_steps.setter
    def max_sub_steps(self, steps: int | None) -> None:
        self._given_limit = None if steps is None else _positive_int("max_sub_steps", steps)
        self._update_speed()

    def child(self) -> ChildClock:
        """A clock for one object, with its own speed, holds and timers. Tick it in your step."""
        return ChildClock(self)

    @property
    def _speed(self) -> int:
        """The base speed times the slowest hold's scale, so full speed is a million squared."""
        if self._direction > 0:
            return self._time_scale * self._holds.slowest_scale()
        return (self._time_scale or _SCALE) * self._holds.slowest_scale_above_zero()

    def _update_speed(self) -> None:
        speed = self._speed
        # No two steps fall due in one nanosecond, so a step that pauses always stops the next one.
        self._fine_per_ns = min(speed, self._step_fine) if self._direction else 0
        fastest = min(max(self._time_scale * _SCALE, speed, 1), _MAX_GROWTH * _SCALE**2)
        self._step_limit = self._given_limit or _DEFAULT_STEPS * ceil(fastest / _SCALE**2)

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
        if self.driver is not None:
            self.driver.all_cancelled()
        with ExitStack() as stack:  # goes on to the rest even if closing a sequence raises
            for timer in self.real_timers + self.play_timers + self.world_timers:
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
        """Where to draw, from the state before the last step (0) to the state after it (1)."""
        return 1.0 if self._showing_last_step else self.accumulator_us / self._step_us

    @property
    def real_dt(self) -> float:
        """The real time that the last tick added. Move menus by it."""
        return (self._after_tick[0] - self._before_tick[0]) / _NS

    @property
    def play_dt(self) -> float:
        """The play time that the last tick added. Move what must go on in a hitstop by it."""
        return (self._after_tick[1] - self._before_tick[1]) / _NS

    @property
    def world_dt(self) -> float:
        """The world time that the last tick added. Move visual effects by it. Never below 0."""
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
        """The world's speed now: 0 in a pause, and negative while it runs backwards."""
        return 0.0 if self._paused else self._direction * self._speed / _SCALE**2

    @property
    def holds(self) -> tuple[Hold, ...]:
        """The slow motions and hitstops in force, oldest first."""
        return self._holds.all()

    @property
    def world_timers(self) -> tuple[Timer, ...]:
        """The timers and sequences that are waiting on world time, soonest first."""
        return self._world_timers.all()

    @property
    def play_timers(self) -> tuple[Timer, ...]:
        """Those that are waiting on play time."""
        return self._play_timers.all()

    @property
    def real_timers(self) -> tuple[Timer, ...]:
        """Those that are waiting on real time."""
        return self._real_timers.all()

    def __repr__(self) -> str:
        times = f"real_time={self.real_time} world_time={self.world_time} steps={self._steps}"
        speed = f"time_scale={self.time_scale} paused={self.paused} holds={list(self.holds)}"
        return f"<Clock {times} {speed}>"

    def __getstate__(self) -> dict[str, object]:
        """A copy runs forwards, with no driver, and counts real time again from its next tick."""
        twin = object.__new__(Clock)
        vars(twin).update(vars(self), _ticking=False, _stepping=False, driver=None)
        twin._last_now_ns = None
        twin.set_direction(1)
        return vars(twin)

    # --- For a driver. A game needs none of this.

    @property
    def direction(self) -> int:
        """1 while world time runs forwards, -1 while it runs backwards, and 0 at a standstill."""
        return self._direction

    def set_direction(self, direction: int) -> None:
        """Turn world time round, or stop it on its last step. A freeze cannot stop it going back.

        Going backwards, the accumulator holds the part of a step that is undone. So it still fills
        up, and a step back falls due just as a step forward does.
        """
        if direction not in (-1, 0, 1):
            raise ValueError(f"direction must be -1, 0 or 1, not {direction!r}")
        if direction == 0:
            self._accumulator_fine = 0
        elif (direction < 0) != (self._direction < 0):
            self._accumulator_fine = self._step_fine - 1 - self._accumulator_fine
        self._direction = direction
        self._update_speed()

    def save(self) -> tuple[Any, ...]:
        """The count of steps and the world timers, for `restore`. A subclass adds its own parts."""
        return self._steps, self._world_timers.save()

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Go back to what `save` returned. Real time and play time go on."""
        self._steps, timers = saved
        self._world_timers.restore(timers)


class Driver(Protocol):
    """Set as `clock.driver`, it decides what happens at each step, such as to record or undo it."""

    def step_is_due(self, step: Callback) -> None:
        """Go forwards with `clock.take_step(step)`, or backwards with `clock.restore(saved)`."""

    def timer_is_due(self, timer: Timer, fire: Callback) -> None:
        """A play timer or a real timer is due. Call `fire()`."""

    def all_cancelled(self) -> None:
        """The game is calling `cancel_all()`."""

    def tick_ended(self) -> None:
        """The clock is about to return to the main loop."""


class ChildClock(Clock):
    """One object's own time, as `child()` returns it.

    Its real time is its parent's world time, so it slows and stops with the world. It is ticked
    once a step but drawn once a frame, so what it shows is worked out from its parent.
    """

    def __init__(self, parent: Clock) -> None:
        super().__init__(parent._step_us, parent._given_limit, parent._last_step_ns)
        self._parent = parent
        self._read_time_source()  # It starts now, and not at its first tick.

    def pause(self) -> None:
        """Let the object rest, on its last step."""
        super().pause()
        self._showing_last_step = True

    def _freezes_on_last_step(self) -> bool:
        return True  # The hit may be found in the parent's step.

    @property
    def alpha(self) -> float:
        """It may pass 1, because the child's step has to wait for the next step of its parent."""
        alpha = self.accumulator_us / self._step_us
        if not self._paused:  # Add the parent's time that the child has not been given yet.
            alpha += self._parent.alpha * self._speed / _SCALE**2
        return max(alpha, 1.0) if self._showing_last_step else alpha

    @property
    def real_dt(self) -> float:
        """The world time that the parent's last tick added."""
        return self._parent.world_dt

    @property
    def play_dt(self) -> float:
        """The same, unless the child is paused."""
        return 0.0 if self._paused else self.real_dt

    @property
    def world_dt(self) -> float:
        """The same, at the child's own speed."""
        return self.play_dt * self._speed / _SCALE**2

    @property
    def effective_scale(self) -> float:
        """The child's speed times its parent's."""
        return super().effective_scale * self._parent.effective_scale

    def __getstate__(self) -> dict[str, object]:
        """Its time source is copied along with it, so it need not start counting again."""
        return super().__getstate__() | {"_last_now_ns": self._last_now_ns}


class Hold:
    """A slow motion or a hitstop, as returned by the clock. Its instants are in play time."""

    def __init__(self, clock: Clock, scale: int, length_ns: int, in_ns: int, out_ns: int) -> None:
        self.clock = clock  # the clock that it slows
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
    def active(self) -> bool:
        """True until it is over."""
        return self._end_ns > self.clock._play_ns

    @property
    def scale(self) -> float:
        """The speed that it asks for now."""
        return self._scale / _SCALE

    @property
    def target_scale(self) -> float:
        """The speed that it asks for between its two eases."""
        return self._target / _SCALE

    @property
    def start_time(self) -> float:
        """The play time at which it began."""
        return self._start_ns / _NS

    @property
    def end_time(self) -> float:
        """The play time at which it is over: infinity if it lasts until released."""
        return inf if self._end_ns == _NEVER_NS else self._end_ns / _NS

    @property
    def remaining(self) -> float | None:
        """Seconds of play time left: 0 once it is over, or None if it lasts until released."""
        if self._end_ns == _NEVER_NS:
            return None
        return max(0, self._end_ns - self.clock._play_ns) / _NS

    def release(self) -> None:
        """Ease out from the scale that it has now. With no `ease_out`, end at once."""
        end_ns = self.clock._play_ns + self._out_ns
        if end_ns < self._end_ns:
            self._target = self._scale
            self._in_ns = 0
            self._end_ns = end_ns
            self._refresh()

    def cancel(self) -> None:
        """End at once, with no ease."""
        self._end_ns = min(self._end_ns, self.clock._play_ns)
        self.suspend()

    def _refresh(self) -> None:
        """Work out the scale for this instant and when it changes next, and tell the clock."""
        self.clock._holds.discard(self)
        now_ns = self.clock._play_ns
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
        self._take_effect()

    def _take_effect(self) -> None:
        if self.active:
            self.clock._holds.add(self)
        self.clock._update_speed()

    # For a driver

    def save(self) -> tuple[int, ...]:
        """Its state, with every instant counted from now."""
        instants = self._start_ns, self._changes_at_ns, self._end_ns
        since_now = (ns - self.clock._play_ns for ns in instants)
        return self._target, self._scale, self._in_ns, *since_now

    def restore(self, saved: tuple[int, ...]) -> None:
        """Go on from what `save` returned, with the time that it had left then."""
        self.suspend()
        self._target, self._scale, self._in_ns, *since_now = saved
        instants = (min(self.clock._play_ns + ns, _NEVER_NS) for ns in since_now)
        self._start_ns, self._changes_at_ns, self._end_ns = instants
        self._take_effect()

    def suspend(self) -> None:
        """Stop slowing the clock, until `restore`."""
        self.clock._holds.discard(self)
        self.clock._update_speed()


class _Holds:
    """The holds in force. They are kept sorted, so that nothing has to look at each in turn."""

    def __init__(self) -> None:
        self.next_change_ns = _NEVER_NS  # when one of them next ends or eases
        self._by_change: list[tuple[int, int, Hold]] = []  # (next change, serial, hold)
        self._scales: list[int] = []  # their scales, slowest first
        self._serial = 0  # that of the newest hold

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def all(self) -> tuple[Hold, ...]:
        return tuple([hold for _, _, hold in sorted(self._by_change, key=itemgetter(1))])

    def next_to_change(self) -> Hold:
        *_, hold = self._by_change[0]
        return hold

    def slowest_scale(self) -> int:
        return self._scales[0] if self._scales else _SCALE

    def slowest_scale_above_zero(self) -> int:
        return next((scale for scale in self._scales if scale > 0), _SCALE)

    def add(self, hold: Hold) -> None:
        insort(self._by_change, (hold._changes_at_ns, hold._serial, hold))
        insort(self._scales, hold._scale)
        self._note_next_change()

    def discard(self, hold: Hold) -> None:
        entry = hold._changes_at_ns, hold._serial, hold
        index = bisect_left(self._by_change, entry)
        if self._by_change[index : index + 1] == [entry]:
            del self._by_change[index]
            del self._scales[bisect_left(self._scales, hold._scale)]
            self._note_next_change()

    def _note_next_change(self) -> None:
        self.next_change_ns = self.next_to_change()._changes_at_ns if self._scales else _NEVER_NS


class Timer:
    """A scheduled call, a cooldown or a sequence, as returned by the clock."""

    def __init__(self, queue: _Timers, job: Callback | Waits, delay_ns: int, repeat: bool) -> None:
        self.clock = queue.clock  # the clock that it waits on
        self._queue = queue  # the timers of its kind of time
        self._serial = queue.next_serial()  # tells an older timer from a newer one
        self._job: Callback | Waits | None = job  # what it runs; None once spent or cancelled
        self._repeat = repeat  # whether a callback is called again after each delay
        self._tick = 0  # the last tick in which it was due
        self._calls = 0  # how often it was due in that tick
        self._start_wait(queue.now_ns() + delay_ns, delay_ns)

    def __repr__(self) -> str:
        return f"<Timer active={self.active} remaining={self.remaining} repeat={self._repeat}>"

    @property
    def active(self) -> bool:
        """True until it is spent or cancelled."""
        return self._job is not None

    @property
    def callback(self) -> Callback | Waits | None:
        """What it runs: a function or a generator. None once it is spent or cancelled."""
        return self._job

    @property
    def due_time(self) -> float:
        """When the present wait ends, in its own kind of time."""
        return self._due_ns / _NS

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
        self._job, self._queued = None, False
        self._queue.note_outdated()
        if type(job) is GeneratorType and not job.gi_running:  # a running one closes at its yield
            job.close()

    def _start_wait(self, due_ns: int, delay_ns: int) -> None:
        self._due_ns = due_ns  # when the present wait is over
        self._delay_ns = delay_ns  # how long it is
        self._queued = True  # false once it is spent, cancelled or suspended
        self._queue.add(_Wait(due_ns, self._serial, delay_ns, self))

    def _count_call(self) -> int:
        """How often it has been due in this tick, this time included."""
        self._calls = self._calls + 1 if self._tick == self.clock._ticks else 1
        self._tick = self.clock._ticks
        return self._calls

    def _skip_missed_calls(self, wait: _Wait) -> None:
        """After a tick in which it was set aside. It keeps its phase."""
        if wait.is_current():
            missed = (self._queue.now_ns() - wait.due_ns) // wait.delay_ns + 1
            self._start_wait(wait.due_ns + missed * wait.delay_ns, wait.delay_ns)

    def _fire(self) -> None:
        job = self._job
        if isinstance(job, Generator):
            self._run_to_yield(job)
        elif job is not None:
            if self._repeat:  # before the call, in case that raises
                self._start_wait(self._due_ns + self._delay_ns, self._delay_ns)
            else:
                self.cancel()
            job()

    def _run_to_yield(self, sequence: Waits) -> None:
        waiting = False
        try:
            for seconds in sequence:
                delay_ns = _delay_ns("the seconds yielded", seconds)
                if waiting := self.active:
                    self._start_wait(self._due_ns + delay_ns, delay_ns)
                break
        finally:
            if not waiting:  # it returned, raised, or cancelled itself
                self.cancel()
                sequence.close()

    # For a driver

    def save(self) -> tuple[Any, ...]:
        """Its state, with its due time counted from now."""
        return self._job, self._due_ns - self._queue.now_ns(), self._delay_ns

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Wait again as it did at `save`, with the time that it had left then."""
        self.suspend()
        self._job, left_ns, delay_ns = saved
        if self.active:
            self._start_wait(self._queue.now_ns() + left_ns, delay_ns)

    def suspend(self) -> None:
        """Do not fire, until `restore`."""
        self._queued = False
        self._queue.note_outdated()


class _Wait(NamedTuple):
    """A timer's place in its queue. Waits sort by due time, and then the oldest timer first."""

    due_ns: int
    serial: int
    delay_ns: int
    timer: Timer

    def is_current(self) -> bool:
        """False once its timer has been cancelled, or has begun another wait."""
        return self.timer._queued and self.timer._due_ns == self.due_ns


_SavedTimers = tuple[tuple[_Wait, ...], tuple[Callback | Waits | None, ...]]  # and what each runs


class _Timers:
    """The timers of one kind of time. Outdated waits stay in the heap, as searching it is slow."""

    def __init__(self, clock: Clock, now_ns: Now) -> None:
        self.clock = clock
        self.now_ns = now_ns  # reads this kind of time
        self.next_due_ns = _NEVER_NS  # nothing is due before this
        self._heap: list[_Wait] = []  # soonest first
        self._serial = 0  # that of the newest timer
        self._saved: _SavedTimers | None = None  # what `save` returned, until a timer changes
        self._outdated = 0  # roughly how many of the waits are outdated

    def schedule(self, seconds: float, callback: Callback, repeat: bool) -> Timer:
        _check_callback(callback)
        if repeat not in (True, False, None):
            raise TypeError(f"repeat must be a bool; to pass {repeat!r}, use functools.partial")
        return Timer(self, callback, _delay_ns("seconds", seconds), bool(repeat))

    def run(self, sequence: Waits) -> Timer:
        if not isinstance(sequence, Generator):
            raise TypeError(f"sequence must be a generator, such as wave(), not {sequence!r}")
        timer = Timer(self, sequence, 0, repeat=False)
        timer._run_to_yield(sequence)
        return timer

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def add(self, wait: _Wait) -> None:
        heappush(self._heap, wait)
        self._saved = None
        self.next_due_ns = min(self.next_due_ns, wait.due_ns)

    def all(self) -> tuple[Timer, ...]:
        waits = self._saved[0] if self._saved else self._current_waits()
        return tuple([wait.timer for wait in waits])

    def fire_due(self, driver: Driver | None = None) -> None:
        """Call each timer that is due. Its wait stays in the heap until the call outdates it."""
        now_ns = self.now_ns()
        while self._heap and self._heap[0].due_ns <= now_ns:
            wait = self._heap[0]
            if not wait.is_current():
                heappop(self._heap)
            elif wait.timer._count_call() > _MAX_CALLS:
                self.clock._set_aside.append(heappop(self._heap))
            elif driver is not None:
                driver.timer_is_due(wait.timer, wait.timer._fire)
            else:
                wait.timer._fire()
        self._note_next_due()

    def note_outdated(self) -> None:
        self._saved = None
        self._outdated += 1
        if self._outdated * 2 > len(self._heap):
            self._rebuild([wait for wait in self._heap if wait.timer._queued])

    def save(self) -> _SavedTimers:
        if self._saved is None:
            waits = tuple(self._current_waits())
            self._saved = waits, tuple([wait.timer._job for wait in waits])
        return self._saved

    def restore(self, saved: _SavedTimers) -> None:
        waits, jobs = saved
        for timer in self.all():
            timer._job, timer._queued = None, False
        for wait, job in zip(waits, jobs, strict=True):
            timer = wait.timer
            timer._job, timer._queued = job, True
            timer._due_ns, timer._delay_ns = wait.due_ns, wait.delay_ns
        self._rebuild(list(waits))
        self._saved = saved

    def _current_waits(self) -> list[_Wait]:
        waits = self._heap + self.clock._set_aside
        current = {wait for wait in waits if wait.timer._queue is self and wait.is_current()}
        return sorted(current)  # A timer that was restored may have been there twice.

    def _rebuild(self, waits: list[_Wait]) -> None:
        heapify(waits)
        self._heap = waits
        self._outdated = 0
        self._note_next_due()

    def _note_next_due(self) -> None:
        self.next_due_ns = self._heap[0].due_ns if self._heap else _NEVER_NS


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


def _check_callback(callback: Callback) -> None:
    if isgeneratorfunction(callback) or isinstance(callback, Generator):
        raise TypeError("callback is a generator: start it with run_world(f()) or run_real(f())")
    if not callable(callback):
        raise TypeError(f"callback must be the function to call, not {callback!r}")
