"""The clock's holds, play timers, real timers and base speed, which do not go by steps.

One that a step began or ended belongs to the world. It stands still during a rewind, and then goes
on with the time that it had left. The rest are the main loop's, and a rewind leaves them alone.
"""

from collections.abc import Iterable
from types import GeneratorType
from typing import Any, NamedTuple
from weakref import WeakSet

from ..clock import Clock, Hold, Timer

Countdown = Hold | Timer


class Saved(NamedTuple):
    """Each one that was running, with its state, whoever began it."""

    states: dict[Countdown, Any]
    time_scale: float


class Countdowns:
    """Knows which of them belong to the world."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._owned: WeakSet[Countdown] = WeakSet()
        self._owns_time_scale = False
        self._others: dict[Countdown, object] = {}  # the main loop's, as `watch` found them
        self._time_scale = clock.time_scale  # as `watch` found it
        self._suspended: dict[Countdown, Any] = {}  # in a rewind, with the state to go on from

    def _running(self) -> tuple[Countdown, ...]:
        clock = self._clock
        return *clock.holds, *clock.play_timers, *clock.real_timers

    def watch(self) -> None:
        """The world's own code is about to run."""
        self._others = {each: _ending(each) for each in self._running() if each not in self._owned}
        self._time_scale = self._clock.time_scale

    def claim(self) -> None:
        """Whatever has begun or been cut short since `watch` now belongs to the world."""
        self._owned.update(each for each in self._running() if each not in self._others)
        self._owned.update(each for each, was in self._others.items() if _ending(each) != was)
        self._owns_time_scale |= self._clock.time_scale != self._time_scale

    def owns(self, timer: Timer, *, watching: bool) -> bool:
        return timer in self._owned or (watching and timer not in self._others)

    def timers(self) -> list[Timer]:
        """All the timers of the world."""
        suspended = (each for each in self._suspended if isinstance(each, Timer))
        waiting = *self._clock.play_timers, *self._clock.real_timers, *suspended
        return [*self._clock.world_timers, *(timer for timer in waiting if timer in self._owned)]

    def callbacks(self) -> list[Any]:
        """What those timers will run."""
        return [timer.callback for timer in self.timers()]

    def save(self) -> Saved:
        return Saved({each: each.save() for each in self._running()}, self._clock.time_scale)

    def suspend(self, saved: Saved) -> None:
        """Put the world's own back as they were `saved`, and keep them still until `resume`."""
        states = {each: state for each, state in saved.states.items() if each in self._owned}
        for each in (*self._suspended, *self._running()):
            if each in self._owned and each not in states:
                each.cancel()
        in_force = self._clock.holds  # A slow motion goes on until its start is undone.
        for each, state in states.items():
            each.restore(state)  # so that the drawing sees the time that it had left
            if each not in in_force:
                each.suspend()
        self._suspended = states
        if self._owns_time_scale:
            self._clock.time_scale = saved.time_scale

    def resume(self) -> None:
        for each, state in self._suspended.items():
            each.restore(state)
        self._suspended = {}

    def cancel_suspended(self) -> None:
        """The clock's `cancel_all` does not know of them."""
        for each in self._suspended:
            each.cancel()
        self._suspended = {}


def _ending(countdown: Countdown) -> object:
    """Something that changes when it is cut short, and not as time passes."""
    return countdown.end_time if isinstance(countdown, Hold) else countdown.active


Sequences = dict[Timer, tuple[Any, float]]  # each with its generator, and when it is next due


def sequences(timers: Iterable[Timer]) -> Sequences:
    return {t: (t.callback, t.due_time) for t in timers if type(t.callback) is GeneratorType}


def first_that_ran(before: Sequences) -> str | None:
    """The name and place of a generator that has run or been closed since then."""
    for timer, (generator, due_time) in before.items():
        if timer.callback is not generator or timer.due_time != due_time:
            code = generator.gi_code
            line = generator.gi_frame.f_lineno if generator.gi_frame else code.co_firstlineno
            return f"{generator.__qualname__} ({code.co_filename}, line {line})"
    return None
