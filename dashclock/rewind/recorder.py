"""Writes each look at the world into the history, and ends the history at what cannot be undone."""

import sys
from types import ModuleType

from ..clock import Clock, Timer
from .code import origin
from .countdowns import Countdowns, Sequences, first_that_ran, sequences
from .history import History
from .kinds import for_pygame
from .kinds.base import Look
from .kinds.standard import GENERATOR
from .tracker import Tracker
from .world import CLOCK, World


def all_timers(clocks: list[Clock]) -> list[Timer]:
    return [timer for c in clocks for timer in (*c.world_timers, *c.play_timers, *c.real_timers)]


class Recorder:
    """Looks before the world's code runs and after it, so that it knows who made each change."""

    def __init__(
        self, clock: Clock, world: World, history: History, countdowns: Countdowns
    ) -> None:
        self._clock = clock
        self._world = world
        self._history = history
        self._countdowns = countdowns
        self._sequences: Sequences = {}
        self._modules = set(sys.modules)
        self._start_again()

    def _start_again(self) -> None:
        self.tracker = Tracker(self._world, self._history.most_bytes / 32)
        self._history.clear()

    def record(self, *, by_step: bool, everything: bool = False, first: bool = False) -> None:
        """Add the changes since the last look to the history."""
        try:
            self._follow_imports(by_step)
            look = self.tracker.look(by_step=by_step, everything=everything, first=first)
            self._refuse_what_is_hidden()
        except BaseException:
            self._start_again()  # The record has a gap, so nothing before it can be trusted.
            raise
        self._history.add_changes(look.undo + look.leavers)
        self._end_at_unseen_paint(look)
        if generator := first_that_ran(self._sequences):
            self._history.end(
                f"the sequence {generator} has run, and a generator cannot go back. "
                "Use schedule_world for anything that must be undone"
            )
        self._note_sequences()
        self._history.keep_within_budget(self.tracker.unsure_bytes)

    def undo_step(self) -> None:
        """Go back to the moment before the last."""
        self.tracker.undo(self._history.step_back())
        moment = self._history.moments[-1]
        self._clock.restore(moment.clock)
        self._countdowns.suspend(moment.countdowns)
        self._history.add_changes(self.tracker.look(by_step=False).leavers)
        self._note_sequences()
        for group in self.tracker.things(for_pygame.DIRTY_GROUP):
            for_pygame.repaint(group)

    def _note_sequences(self) -> None:
        """Note where the world's sequences are now, to see whether they run."""
        timers = self._world_timers() if self.tracker.things(GENERATOR) else []
        self._sequences = sequences(timers)

    def note_shifted_sequences(self) -> None:
        """Suspending a sequence and resuming it moves its due time, though it has not run."""
        self._sequences = {
            timer: (generator, timer.due_time if timer.clock is self._clock else due_time)
            for timer, (generator, due_time) in self._sequences.items()
        }

    def _world_timers(self) -> list[Timer]:
        return self._countdowns.timers() + all_timers(self.tracker.things(CLOCK))

    def _refuse_what_is_hidden(self) -> None:
        """Raise an error with the path to such an object, unless it has already left the game."""
        hidden = self.tracker.hidden
        if generators := [each for each in self.tracker.things(GENERATOR) if each.gi_frame]:
            timers = all_timers([self._clock, *self.tracker.things(CLOCK)])
            jobs = [timer.callback for timer in timers] + self._countdowns.callbacks()
            in_timers = set(map(id, jobs))
            hidden = hidden + [each for each in generators if id(each) not in in_timers]
        if ids := set(map(id, hidden)):
            for place in self._world.walk():
                if id(place.thing) in ids:
                    raise TypeError(self._world.refusal(place))

    def _end_at_unseen_paint(self, look: Look) -> None:
        if look.changed_unseen is None:
            return
        if self._history.steps and self._history.is_first_time("paint"):
            place = self._world.find(look.changed_unseen)
            library = place and self._world.outermost_library_part(place)
            self._history.end(
                f"{place.path if place else 'a surface'} was painted at some time since it was "
                "last compared. Its later changes will go back. If only the drawing paints it, "
                f"ignore {library or 'it'}"
            )
        self._history.clear()

    def _follow_imports(self, by_step: bool) -> None:
        """A module that has just been imported may be what some function's `import` means."""
        if len(sys.modules) == len(self._modules):
            return
        new = [module for name, module in list(sys.modules.items()) if name not in self._modules]
        self._modules = set(sys.modules)
        code = self._world.code
        followed = [each for each in new if type(each) is ModuleType and code.is_followed(each)]
        if followed:
            functions = self.tracker.things(code.function)
            self.tracker.follow(code.function.held(functions, self._world.ignored_names))
        for module in followed if by_step else ():
            if origin(module) == "game" and "__file__" in vars(module):
                self._world.roots.append((module.__name__, module))
                self._history.end(
                    f"a step imported {module.__name__}, and may have changed it unseen. "
                    "Import it before the first step"
                )
