"""`check=True`: takes a step, undoes it and takes it again, to see whether the results agree."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..clock import Callback, Clock
from .countdowns import Countdowns, first_that_ran, sequences
from .history import History
from .kinds.base import CannotSeeInto, Kind
from .recorder import all_timers
from .tracker import Tracker
from .world import CLOCK, PLAIN, Place, World, join

# For each object, in the order of a walk: how it was reached, and what it is like
_Description = list[tuple[tuple[int, Kind | None, Any], object]]


class Check:
    """The trial run has a tracker of its own, which undoes even what the game ignores."""

    def __init__(
        self, clock: Clock, world: World, countdowns: Countdowns, history: History
    ) -> None:
        self._clock = clock
        self._world = world
        self._countdowns = countdowns
        self._history = history
        self._everything = world.without_ignore()
        self._tracker = Tracker(self._everything)
        self._known: dict[int, Any] = {}  # the objects that there were before the step

    def take_step_twice(self, step: Callback) -> None:
        clock, tracker = self._clock, self._tracker
        self._everything.step = step
        tracker.look(by_step=False, everything=True)
        self._known = tracker.all_things()
        running = sequences(all_timers([clock, *tracker.things(CLOCK)]))
        before = clock.save(), self._countdowns.save(), clock.paused

        with _posts_held_back(clock) as posts:
            clock.take_step(step)
            if first_that_ran(running) or not self._history.moments:
                return  # It cannot be undone, so the trial counts as the step.
            posts.clear()
        trial = tracker.look(by_step=True, everything=True)
        first_run = self._describe()
        self._countdowns.claim()
        self._go_back(trial.undo + trial.leavers, *before)

        time.sleep(0.001)  # so that a wall clock in milliseconds has moved
        clock.take_step(step)
        if path := self._first_difference(first_run):
            raise RuntimeError(
                f"step {clock.steps} gave two results from one state: {path} differs. The step "
                "reads the wall clock or a device, goes by `id` or by the order of a set, or uses "
                "state that cannot go back"
            )

    def _go_back(self, undo: Any, clock: Any, countdowns: Any, paused: bool) -> None:
        self._tracker.undo(undo)
        if self._clock.paused != paused:
            self._clock.pause() if paused else self._clock.resume()
        self._clock.restore(clock)
        self._countdowns.suspend(countdowns)
        self._countdowns.resume()

    def _describe(self) -> _Description:
        return [(edge, likeness) for edge, _, likeness in self._walk()]

    def _first_difference(self, first_run: _Description) -> str | None:
        places: list[Place] = []
        for ((holder, kind, name), thing, likeness), (_, was) in zip(
            self._walk(), first_run, strict=False
        ):
            path = join(places[holder], kind, name, thing) if kind else name
            places.append(Place(None, path, None))
            if likeness != was:
                return path
        return None

    def _walk(self) -> Iterator[tuple[tuple[int, Kind | None, Any], Any, object]]:
        """Each run of a step makes its own new objects, so objects are known by their numbers."""
        world = self._world
        waiting: deque[Any] = deque(((0, None, name), root) for name, root in world.all_roots())
        numbers: dict[int, tuple[int, Any]] = {}
        number = 0
        while waiting:
            edge, thing = waiting.popleft()
            kinds: Any = ()
            with suppress(CannotSeeInto):
                kinds = world.kinds(thing)
            if not kinds:
                yield edge, thing, _fingerprint(thing)
            elif id(thing) in numbers:
                yield edge, thing, numbers[id(thing)][0]
            else:
                numbers[id(thing)] = number, thing
                parts = [(k, name, part) for k in kinds for name, part in self._parts(k, thing)]
                values = [repr(kind.value(thing)) for kind in kinds]
                plain = isinstance(thing, PLAIN) and _fingerprint(thing)
                yield edge, thing, (type(thing).__qualname__, plain, len(parts), values)
                waiting += (((number, kind, name), part) for kind, name, part in parts)
            number += 1

    def _parts(self, kind: Kind, thing: Any) -> list[tuple[Any, Any]]:
        """Two equal sets may have different orders."""

        def order(member: Any) -> tuple[int, str]:
            return (id(member), "") if id(member) in self._known else (0, str(_fingerprint(member)))

        parts = self._world.parts(kind, thing) if kind.checked else []
        if not kind.ordered:
            return list(enumerate(sorted((member for _, member in parts), key=order)))
        return parts


def _fingerprint(thing: Any) -> object:
    """What tells two objects apart, though neither is followed."""
    cls = type(thing)
    if issubclass(cls, (*PLAIN, tuple)) or cls.__module__ == "numpy":
        return cls, repr(thing)
    return cls.__qualname__


@contextmanager
def _posts_held_back(clock: Clock) -> Iterator[list[Any]]:
    """Collects what is given to `pygame.event.post`, and posts whatever is left at the end."""
    posts: list[Any] = []
    events: Any = sys.modules.get("pygame.event")
    # A PygameClock takes back its step's posts by itself, when it is restored.
    if events is None or any(base.__name__ == "PygameClock" for base in type(clock).__mro__):
        yield posts
        return
    post = events.post
    events.post = lambda event: posts.append(event) or True  # type: ignore[func-returns-value]
    try:
        yield posts
    finally:
        events.post = post
        for event in posts:
            post(event)
