"""`Rewind`, which takes each step of the clock, forwards or backwards."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..clock import Callback, ChildClock, Clock, Timer, to_units
from ..state import OutsideWorld
from .check import Check
from .code import AllGlobals
from .countdowns import Countdowns
from .history import History
from .kinds.base import CannotSeeInto
from .recorder import Recorder
from .report import report
from .world import SaveAndLoad, World


class Rewind(OutsideWorld):
    """Records what the steps of `clock` do, and undoes it while `active`.

    `roots` add objects that the step cannot reach. The history is at most `seconds` long, and
    takes at most `megabytes`. `ignore` lists the objects, types, modules and variable names to
    leave alone. `custom` gives a `(save, load)` pair for each type that cannot be seen into.
    `check` runs each step twice, and raises `RuntimeError` if the two results differ.
    """

    def __init__(
        self,
        clock: Clock,
        *roots: object,
        seconds: float = 10,
        megabytes: float = 128,
        check: bool = False,
        ignore: Iterable[object] = (),
        custom: Mapping[type, SaveAndLoad] | None = None,
    ) -> None:
        if not isinstance(clock, Clock) or isinstance(clock, ChildClock):
            raise TypeError(f"clock must be the game's main Clock, not {clock!r}")
        if not isinstance(ignore, (list, tuple, set, frozenset)):
            raise TypeError(f"ignore must be a list of objects, types and names, not {ignore!r}")
        most_steps = round(to_units("seconds", seconds, 10**6) / clock.fixed_step_us)
        if most_steps == 0:
            raise ValueError(f"seconds must be at least one step, not {seconds!r}")
        most_bytes = to_units("megabytes", megabytes, 10**6)
        if most_bytes == 0:
            raise ValueError(f"megabytes must be above 0, not {megabytes!r}")

        self._clock = clock
        self._history = History(most_steps, most_bytes)
        self._countdowns = countdowns = Countdowns(clock)
        self._world = World(clock, countdowns.callbacks, ignore, custom or {})
        self._world.roots = self._name(roots)
        self._recorder = Recorder(clock, self._world, self._history, countdowns)
        self._recorder.record(by_step=False, first=True)  # A root's fault is an error at once.
        self._check = Check(clock, self._world, countdowns, self._history) if check else None
        self._active = False  # what the game has asked for
        self._in_world = False  # no code of the main loop has run since the last look
        self._has_fired = False  # a timer of the world has run since the last look
        self._pixels_compared = False  # in this rewind

        if isinstance(clock.driver, Rewind):
            clock.driver.active = False
        clock.driver = self

    def _name(self, roots: tuple[object, ...]) -> list[tuple[str, object]]:
        """Errors call the roots by the names that the game has for them."""
        caller = sys._getframe(2)
        names = {id(value): name for name, value in {**caller.f_globals, **caller.f_locals}.items()}
        named = []
        for root in roots:
            name = names.get(id(root), type(root).__name__.lower())
            is_globals = type(root) is dict and "__builtins__" in root
            named.append((name, AllGlobals(root) if is_globals else root))  # type: ignore[arg-type]
            with suppress(CannotSeeInto):
                if not self._world.kinds(root):
                    raise TypeError(f"roots must be objects that hold state, not {root!r}")
        return named

    @property
    def active(self) -> bool:
        """While true, each step that falls due goes one step back, and `step` is not called."""
        return self._active

    @active.setter
    def active(self, active: bool) -> None:
        if bool(active) == self._active:
            return
        if self._clock.driver is not self:
            raise RuntimeError("this Rewind has been replaced by a newer one on the same clock")
        self._active = bool(active)
        if not self._in_world:  # Otherwise it turns round when the step is over.
            self._turn()

    @property
    def available(self) -> float:
        """The seconds of world time that can still be undone."""
        return self._history.steps * self._clock.fixed_step_us / 10**6

    def clear(self) -> None:
        """Forget the past, as at the start of a level."""
        self._history.clear()

    def report(self) -> str:
        """A table of the paths that take the most time and memory, to print."""
        return report(self._world, self._recorder.tracker, self._history)

    def _turn(self) -> None:
        """Make the clock go the way that `active` says."""
        if self._active == (self._clock.direction <= 0):
            return
        self._clock.set_direction(-1 if self._active else 1)
        if self._active:
            self._pixels_compared = False
            self._countdowns.suspend(self._countdowns.save())
        else:
            self._countdowns.resume()
        self._recorder.note_shifted_sequences()

    # The clock calls these four.

    def step_is_due(self, step: Callback) -> None:
        if self._clock.direction > 0:
            self._step_forward(step)
        else:
            self._step_back()

    def timer_is_due(self, timer: Timer, fire: Callback) -> None:
        if self._countdowns.owns(timer, watching=self._in_world):
            self._enter_world()
            self._has_fired = True  # What it does counts as the work of the step that began it.
        else:
            self._leave_world()
        fire()

    def all_cancelled(self) -> None:
        if not self._in_world:  # The main loop is restarting the game, and that does not go back.
            self._countdowns.cancel_suspended()
            if self._active:  # Otherwise the game expects nothing else.
                self._history.end("the main loop has called cancel_all()")
            self._history.clear()

    def tick_ended(self) -> None:
        self._leave_world()

    # Forwards and backwards

    def _enter_world(self, *, first: bool = False) -> None:
        if not self._in_world:
            self._recorder.record(by_step=False, first=first)
            self._countdowns.watch()
            self._in_world = True

    def _leave_world(self) -> None:
        if self._in_world:
            self._in_world = False
            if self._has_fired:
                self._record_the_worlds_work()
            self._turn()

    def _record_the_worlds_work(self) -> None:
        self._has_fired = False
        self._countdowns.claim()
        self._recorder.record(by_step=True)

    def _step_forward(self, step: Callback) -> None:
        is_first = self._world.step is None
        self._world.step = step
        self._enter_world(first=is_first)
        if not self._history.moments:
            if self._has_fired:
                self._record_the_worlds_work()
            self._add_moment()  # All that the game has set up so far is the starting point.
        try:
            if self._check:
                self._check.take_step_twice(step)
            else:
                self._clock.take_step(step)
        finally:
            self._record_the_worlds_work()
            self._add_moment()
        if self._active:
            self._leave_world()

    def _add_moment(self) -> None:
        self._history.add_moment(self._clock.save(), self._countdowns.save())

    def _step_back(self) -> None:
        if self._history.steps:
            self._recorder.record(by_step=False, everything=not self._pixels_compared)
            self._pixels_compared = True
        if self._history.steps:
            self._recorder.undo_step()
        else:  # Stand still. Restoring still drops the input that was meant for the rewind.
            self._clock.restore(self._clock.save())
            self._clock.set_direction(0)
