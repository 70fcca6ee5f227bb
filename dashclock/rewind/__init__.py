"""Rewind for a game that was not built for it. docs/rewind.md is the manual.

    rewind = Rewind(clock, level, seconds=10)     # `level` is a root: all that it holds is rewound
    rewind.active = pygame.key.get_pressed()[pygame.K_z]                           # once a frame

The file has three parts:

1. `Rewind` takes each step of the clock, forwards or backwards, and keeps an undo record of it.
2. `_Tracker` keeps a shallow copy of every object under the roots. After each step it finds those
   that differ from their copies. The old copies are the undo record, so memory goes only on what
   changed. To undo a step, it loads them back into the same objects.
3. A `_Kind` says how to copy, compare and load one kind of state, such as a list's items.

This file imports neither pygame, numpy nor PyGLM. It knows their types by name.
"""

from __future__ import annotations

import datetime
import functools
import logging
import pickle
import random
import re
import sys
import time
import types
import weakref
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from itertools import chain, compress, repeat
from numbers import Number
from operator import is_not, ne
from pathlib import PurePath
from typing import Any, NamedTuple

from ..clock import Callback, ChildClock, Clock, FakeTime, Hold, Timer, to_units

SaveAndLoad = tuple[Callable[[Any], Any], Callable[[Any, Any], object]]
_Undo = list[tuple["_Kind", list[Any], list[Any]]]  # (kind, objects, their copies from before)
_Copies = dict["_Kind", dict[int, Any]]  # for each kind of state, the copies by their object's id


class Rewind:
    """Records the `roots` after each step of `clock`, and plays them backwards while `active`.

    A root is an object, a container, a module or its `globals()`, a class, or a nested function
    (for its `nonlocal` variables). `ignore` lists the objects, types and attribute names to leave
    alone. `custom` gives a `(save, load)` pair for each type that cannot be seen into. `check` runs
    each step twice, and raises `RuntimeError` on finding something that would not go back.
    """

    def __init__(
        self,
        clock: Clock,
        *roots: object,
        seconds: float = 10,
        check: bool = False,
        ignore: Iterable[object] = (),
        custom: Mapping[type, SaveAndLoad] | None = None,
    ) -> None:
        if not isinstance(clock, Clock) or isinstance(clock, ChildClock):
            raise TypeError(f"clock must be the game's main Clock, not {clock!r}")
        if not roots:
            raise TypeError("roots must be given: the objects that make up the world")
        if not isinstance(ignore, (list, tuple, set, frozenset)):
            raise TypeError(f"ignore must be a list of objects, types and names, not {ignore!r}")
        most_steps = round(to_units("seconds", seconds, 10**6) / clock.fixed_step_us)
        if most_steps == 0:
            raise ValueError(f"seconds must be at least one step, not {seconds!r}")

        caller = sys._getframe(1)  # only to call the roots by the game's own names, in errors
        names = {id(value): name for name, value in (caller.f_globals | caller.f_locals).items()}
        names[id(caller.f_globals)] = "globals()"
        named = [(names.get(id(root), type(root).__name__.lower()), root) for root in roots]
        self._tracker = _Tracker(clock, named, ignore, custom or {}, watch_pixels=check)
        self._clock = clock
        self._history: deque[_Step] = deque(maxlen=most_steps)  # oldest first
        self._check = check
        self._active = False
        self._went_back = False  # the last step was a step back
        self._cleared = False  # clear() was called during the step in progress
        clock.set_direction(1)
        clock.driver = self  # This replaces any earlier Rewind of the clock.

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
        self._clock.set_direction(-1 if active else 1)

    @property
    def available(self) -> float:
        """The seconds of world time that can still be undone."""
        return len(self._history) * self._clock.fixed_step_us / 10**6

    def clear(self) -> None:
        """Forget the past, as at the start of a level."""
        self._history.clear()
        self._cleared = True

    def timer_is_due(self, timer: Timer, fire: Callback) -> None:
        fire()

    def all_cancelled(self) -> None:
        pass

    def tick_ended(self) -> None:
        pass

    def step_is_due(self, step: Callback) -> None:
        """The clock calls this whenever a step is due."""
        if self._active:
            self._step_back()
            return
        self._went_back = False
        if not self._history:
            self._record()  # All that the game has set up so far is the starting point.
        if self._check:
            self._step_twice(step)
        else:
            self._step_forward(step)

    def _step_forward(self, step: Callback) -> None:
        clock = self._clock
        waiting = {*clock.holds, *clock.play_timers, *clock.real_timers}
        self._cleared = False
        try:
            clock.take_step(step)
        finally:
            undo = self._record()
            if not self._cleared:
                now: set[Any] = {*clock.holds, *clock.play_timers, *clock.real_timers}
                self._history.append(_Step(undo, [*now - waiting]))

    def _step_back(self) -> None:
        if not self._went_back:  # First undo what the main loop has changed since the last step.
            self._went_back = True
            since_the_last_step = self._record()
            if self._history:
                self._tracker.undo(since_the_last_step)
        if self._history:
            self._undo_step()
        else:  # Stand still at the oldest step.
            self._clock.restore(self._clock.save())
            self._clock.set_direction(0)

    def _undo_step(self) -> None:
        last = self._history.pop()
        self._tracker.undo(last.undo)
        for started in last.started:
            started.cancel()

    def _step_twice(self, step: Callback) -> None:
        """Take the step, undo it and take it again. Raise an error if anything was missed."""
        tracker = self._tracker
        since_the_last_step = self._record()
        variables = _variables_of(step)
        self._step_forward(step)
        if self._cleared:
            return  # It cannot be undone, so it cannot be run again.
        first_run = tracker.all_copies()
        painted = [things[0] for kind, things, _ in self._history[-1].undo if kind is _PIXELS]
        self._undo_step()
        not_undone = _changed_names(variables, _variables_of(step)) & variables.keys()
        not_undone -= tracker.ignored_names
        time.sleep(0.001)  # so that a wall clock in milliseconds has moved
        self._step_forward(step)
        if not self._cleared:
            self._history[-1].undo[:0] = since_the_last_step

        if painted and (path := tracker.path_to(painted[0])):
            fault = f"painted on {path}, and pixels do not go back. Paint on a copy, or ignore it"
        elif not_undone:
            fault = f"set {min(not_undone)}, which is not under a root. Add a root, or ignore it"
        elif path := tracker.first_difference(first_run):
            fault = (
                f"gave two results from one state: {path} differs. "
                "The step reads the wall clock, or changes something that is not under a root"
            )
        else:
            return
        raise RuntimeError(f"step {self._clock.steps} {fault}")

    def _record(self) -> _Undo:
        self._tracker.sequence_ran = False
        try:
            undo = self._tracker.record()
        except BaseException:
            self._tracker.forget()  # The record has a gap, so nothing before it can be trusted.
            self.clear()
            raise
        if self._tracker.sequence_ran:  # A generator cannot go back.
            self.clear()
        return undo


class _Step(NamedTuple):
    """What it takes to undo one step."""

    undo: _Undo
    started: list[Hold | Timer]  # the clock's holds, play timers and real timers that it began


# --- Following the objects


class _Tracker:
    """Keeps an up-to-date copy of the state of each object under the roots."""

    def __init__(
        self,
        clock: Clock,
        roots: list[tuple[str, Any]],
        ignore: Iterable[object],
        custom: Mapping[type, SaveAndLoad],
        watch_pixels: bool,
    ) -> None:
        self.sequence_ran = False  # set on seeing that a generator has moved on
        self.ignored_names = _INTERNALS | {each for each in ignore if isinstance(each, str)}
        self._ignored_types = tuple(each for each in ignore if isinstance(each, type))
        self._ignored = {id(each): each for each in (*ignore, *vars(clock).values())}
        self._clock = clock
        self._custom = {cls: _custom_kind(cls, pair) for cls, pair in custom.items()}
        self._watch_pixels = watch_pixels
        self._kinds_by_type: dict[type, list[_Kind]] = {}
        self._things: dict[int, object] = {}  # the objects that are tracked, by id
        self._copies: _Copies = defaultdict(dict)

        # The search for objects that have left the game
        self._unreached: set[int] = set()  # those not found yet; empty between searches
        self._to_search: dict[int, object] = {}  # those found, whose parts are still to be seen
        self._most_things = 0  # beyond this many, the next search begins

        self._roots = [pair for name, root in roots for pair in self._unwrap(name, root)]
        self._roots += _roots_of_every_game(clock)
        self.record()
        for name, root in roots:
            if not any(id(each) in self._things for _, each in self._unwrap(name, root)):
                raise TypeError(f"roots must be objects that hold state, not {root!r}")

    def record(self) -> _Undo:
        """Bring the copies up to date, and return the ones that were replaced."""
        undo: _Undo = []
        for kind, copies in self._copies.items():
            differences = map(kind.differs, copies.values(), map(self._things.get, copies))
            if changed := list(compress(copies, differences)):
                undo.append(self._undo_entry(kind, changed))
        found = [root for _, root in self._roots]
        for kind, things, _ in undo:
            for thing in things:
                found += self._save(kind, thing)
        if not self._unreached and len(self._things) > self._most_things:
            self._unreached = set(self._things)
            self._most_things = len(self._things)
        self._follow(found)
        return undo + self._drop_unreachable() if self._unreached else undo

    def undo(self, undo: _Undo) -> None:
        """Load the copies back into their objects."""
        for kind, things, copies in reversed(undo):
            for thing, copy in zip(things, copies, strict=True):
                if type(copy) is dict:
                    kind.load(thing, copy | self._names_to_keep(kind, thing, copy))
                elif kind.differs(copy, thing):
                    kind.load(thing, copy)
                self._things[id(thing)] = thing
                self._copies[kind][id(thing)] = copy
                if self._unreached:
                    self._reach(thing)  # It may hold what the search has passed by.

    def forget(self) -> None:
        """Drop every copy. The next record starts again from the roots."""
        for each in self._things, self._copies, self._unreached, self._to_search:
            each.clear()

    def _undo_entry(self, kind: _Kind, ids: list[int]) -> tuple[_Kind, list[Any], list[Any]]:
        copies = self._copies[kind]
        return kind, [self._things[key] for key in ids], [copies[key] for key in ids]

    def _names_to_keep(self, kind: _Kind, thing: object, copy: dict[Any, Any]) -> dict[Any, Any]:
        """What is ignored keeps its value. So does what only the main loop set, such as a quit."""
        now = kind.save(thing)
        recorded = self._copies[kind].get(id(thing), now)
        names = _changed_names(recorded, now) - _changed_names(recorded, copy)
        if "__builtins__" in now:  # The main loop may be about to read a global that it just made.
            names |= now.keys() - copy.keys()
        return {name: now[name] for name in now if name in names or name in self.ignored_names}

    def _unwrap(self, name: str, root: Any) -> list[tuple[str, Any]]:
        """A module stands for its variables, and a function for its `nonlocal` ones."""
        if isinstance(root, types.ModuleType):
            return [(name, vars(root))]
        if isinstance(root, types.FunctionType):
            return [pair for pair in _cells_of(root) if pair[0] not in self.ignored_names]
        return [(name, root)]

    def _kinds(self, thing: Any) -> list[_Kind]:
        """The kinds of state to track in this object, if any."""
        cls = type(thing)
        clock = self._clock
        if id(thing) in self._ignored:
            return []
        if thing is clock:
            return [_CLOCK]
        if isinstance(thing, type):
            return [_FIELDS] if any(thing is root for _, root in self._roots) else []
        if cls is Hold and thing.clock is clock:
            return []  # Real time and play time go on.
        if cls is Timer and thing.clock is clock:
            return [_SEQUENCE] if thing in clock.world_timers or id(thing) in self._things else []
        if cls not in self._kinds_by_type:
            custom = [self._custom[base] for base in cls.__mro__ if base in self._custom]
            kinds = [] if issubclass(cls, self._ignored_types) else custom[:1] or _kinds_of(cls)
            pixels = [_PIXELS] if self._watch_pixels and _ALPHA in kinds else []
            self._kinds_by_type[cls] = kinds + pixels
        return self._kinds_by_type[cls]

    def _parts(self, kind: _Kind, copy: Any) -> list[tuple[Any, Any]]:
        """The objects that a copy holds, with their names."""
        parts = kind.parts(copy) if kind.parts else ()
        return [part for part in parts if part[0] not in self.ignored_names]

    def _to_follow(self, kind: _Kind, copy: Any) -> list[object]:
        """The same without the names, numbers and strings. Every change comes through here."""
        if kind.parts is None:
            return []
        ignored = self.ignored_names
        parts = kind.parts(copy)
        return [part for name, part in parts if type(part) not in _SCALARS and name not in ignored]

    def _save(self, kind: _Kind, thing: object) -> list[object]:
        """Make a new copy of one kind of state, and return the objects that it holds."""
        copies = self._copies[kind]
        copy = kind.save(thing)
        if kind is _SEQUENCE:
            jobs = copies.get(id(thing), copy)[0], copy[0]
            self.sequence_ran |= any(isinstance(job, Generator) for job in jobs)
        copies[id(thing)] = copy
        return self._to_follow(kind, copy)

    def _follow(self, found: list[object]) -> None:
        """Start to track whichever of these objects are new, and all that they hold."""
        while found:
            thing = found.pop()
            if isinstance(thing, Timer) and isinstance(thing.callback, Generator):
                self._ignored[id(thing.callback)] = thing.callback
            if id(thing) in self._unreached:
                self._reach(thing)
            elif id(thing) not in self._things:
                try:
                    for kind in self._kinds(thing):
                        found += self._save(kind, thing)
                        self._things[id(thing)] = thing
                except _CannotSeeInto:
                    self._refuse(thing)

    def _reach(self, thing: object) -> None:
        self._unreached.discard(id(thing))
        self._to_search[id(thing)] = thing

    def _drop_unreachable(self) -> _Undo:
        """Stop tracking the objects that have left the game. Undoing this brings them back.

        One whole search would be a hitch, so each step does a share. It misses nothing that the
        game moves meanwhile, because whatever a changed object holds goes through `_follow`.
        """
        for _ in range(50 + len(self._things) // 10):
            if self._to_search:
                key, thing = self._to_search.popitem()
                for kind in self._kinds(thing):
                    self._follow(self._to_follow(kind, self._copies[kind][key]))
        if self._to_search and self._unreached:
            return []
        undo: _Undo = []
        for kind, copies in self._copies.items():
            if left := list(copies.keys() & self._unreached):
                undo.append(self._undo_entry(kind, left))
                for key in left:
                    del copies[key]
        self._most_things = (self._most_things - len(self._unreached)) * 3 // 2
        while self._unreached:
            del self._things[self._unreached.pop()]
        self._to_search.clear()
        return undo

    # Errors

    def _refuse(self, hidden: object) -> None:
        """Raise an error with the path to this object, unless it has already left the game."""
        if path := self.path_to(hidden):
            raise TypeError(
                f"Rewind cannot see into {path}. If it need not go back, pass ignore=[...] with an "
                "object, a type or an attribute's name on that path. Otherwise pass "
                "custom={its_type: (save, load)}"
            )

    def path_to(self, wanted: object) -> str | None:
        """The shortest path from a root to this object, with its type and that of its holder."""
        waiting = deque((path, root, "") for path, root in self._roots)
        seen = {}
        while waiting:
            path, thing, holder = waiting.popleft()
            cls = f"{type(thing).__module__}.{type(thing).__qualname__}".removeprefix("builtins.")
            if thing is wanted:
                return f"{path} (a {cls}{holder})"
            if id(thing) not in seen:
                seen[id(thing)] = thing
                with suppress(_CannotSeeInto):
                    for kind in self._kinds(thing):
                        for name, part in self._parts(kind, kind.save(thing)):
                            waiting.append((kind.join(path, name), part, f" in a {cls}"))
        return None

    def all_copies(self) -> _Copies:
        """The state of everything now, for `first_difference`."""
        return {kind: copies.copy() for kind, copies in self._copies.items()}

    def first_difference(self, then: _Copies) -> str | None:
        """The shortest path to something that is not as it was `then`.

        Each run of a step makes its own new objects, so objects are paired by their place.
        """
        waiting = deque((path, root, root) for path, root in self._roots)
        seen = set()
        while waiting:
            path, old, new = waiting.popleft()
            if type(old) is not type(new):
                return path
            if id(new) not in self._things:
                if old is not new and _fingerprint(old) != _fingerprint(new):
                    return path
            elif (id(old), id(new)) not in seen:
                seen.add((id(old), id(new)))
                for kind in self._kinds(new):
                    if id(old) not in then.get(kind, ()):
                        return path
                    old_copy = then[kind][id(old)]
                    new_copy = self._copies[kind][id(new)]
                    old_parts = self._parts(kind, old_copy)
                    new_parts = self._parts(kind, new_copy)
                    if len(old_parts) != len(new_parts) or (
                        not kind.parts and old_copy != new_copy
                    ):
                        return path
                    for (name, old_part), (_, part) in zip(old_parts, new_parts, strict=True):
                        if old_part is not part or id(part) in self._things:
                            waiting.append((kind.join(path, name), old_part, part))
        return None


def _roots_of_every_game(clock: Clock) -> list[tuple[str, Any]]:
    roots = [("clock", clock)]
    for module in filter(None, [random, sys.modules.get("numpy.random")]):
        dice: Any = module.random  # a method of the module's hidden generator
        roots.append((f"the {module.__name__} module", dice.__self__))
    return roots


def _cells_of(function: Any) -> list[tuple[str, types.CellType]]:
    """The `nonlocal` variables of a function, and of the nested functions that it calls."""
    cells = []
    functions = [function] if hasattr(function, "__closure__") else []
    for each in functions:
        for name, cell in zip(each.__code__.co_freevars, each.__closure__ or (), strict=True):
            cells.append((name, cell))
            used = [value for value in _save_cell(cell) if isinstance(value, types.FunctionType)]
            functions += [value for value in used if value not in functions]
    return cells


def _variables_of(step: Callback) -> dict[str, Any]:
    """The values of the step's `global` and `nonlocal` variables."""
    nonlocals = {name: value for name, cell in _cells_of(step) for value in _save_cell(cell)}
    return getattr(step, "__globals__", {}) | nonlocals


def _changed_names(old: dict[Any, Any], new: dict[Any, Any]) -> set[Any]:
    changed = {name for name in old if name not in new or new[name] is not old[name]}
    return changed | (new.keys() - old.keys())


def _fingerprint(unchanging: Any) -> object:
    """What tells two objects of one type apart, though neither is followed."""
    if isinstance(unchanging, _PLAIN) or _package(type(unchanging)) == "numpy":
        return repr(unchanging)
    return getattr(unchanging, "__qualname__", None)


# --- The kinds of state, and how each is saved and loaded


@dataclass(frozen=True, eq=False)
class _Kind:
    """One kind of state. An object may have several, as a group has members and attributes."""

    save: Callable[[Any], Any]  # object -> a shallow copy of its state
    load: Callable[[Any, Any], object]  # (object, copy)
    differs: Callable[[Any, Any], bool]  # (copy, object)
    parts: Callable[[Any], Iterable[tuple[Any, Any]]] | None = None  # copy -> (name, object) pairs
    label: str = "[{!r}]"  # how a part's name is written in a path

    def join(self, path: str, name: Any) -> str:
        """The path of a part. pygame-ce's sprites keep `rect` and `image` under longer names."""
        return path + self.label.format(name).replace("_Sprite__", "")


class _CannotSeeInto(Exception):
    """An object keeps state where Python cannot read it."""


def _value(save: Callable[[Any], Any], load: Callable[[Any, Any], object]) -> _Kind:
    """State that holds no other objects, and can be compared with `==`."""
    return _Kind(save, load, lambda copy, thing: save(thing) != copy)


def _container(save: Callable[[Any], Any], load: Callable[[Any, Any], object]) -> _Kind:
    """State that is saved as a list of other objects."""
    return _Kind(save, load, lambda copy, thing: _items_differ(copy, save(thing)), enumerate)


def _custom_kind(cls: type, pair: SaveAndLoad) -> _Kind:
    """What the game's own `save` returns is followed too, such as the bodies in a space."""
    is_pair = isinstance(pair, tuple) and len(pair) == 2 and all(map(callable, pair))
    if not (isinstance(cls, type) and is_pair):
        raise TypeError(f"custom must map each type to (save, load), not {cls!r} to {pair!r}")
    save, load = pair
    kind = _value(lambda thing: [save(thing)], lambda thing, copy: load(thing, copy[0]))
    return replace(kind, parts=enumerate, label="")


# Containers are compared by identity. With `==`, swapping an object for an equal one would pass
# unnoticed, and the game's own `__eq__` methods would run.


def _items_differ(copy: Any, items: Any) -> bool:
    return len(items) != len(copy) or any(map(is_not, items, copy))


def _dict_differs(copy: dict[Any, Any], items: dict[Any, Any]) -> bool:
    return _items_differ(copy.values(), items.values()) or _items_differ(copy, items)


def _attributes_differ(copy: dict[str, Any], thing: object) -> bool:
    attributes = thing.__dict__
    try:
        for name in copy:  # This is most of a step's cost, and any() is slower.
            if attributes[name] is not copy[name]:
                return True
    except KeyError:
        return True
    return len(attributes) != len(copy)


def _refill(container: Any, copy: Any) -> None:
    container.clear()
    if isinstance(container, (dict, set)):
        container.update(copy)
    else:
        container.extend(copy)


def _load_numbers(vector: Any, numbers: Iterable[Any]) -> None:
    for index, number in enumerate(numbers):
        vector[index] = number


def _save_vector(vector: Any) -> Any:
    copy = vector.copy()
    copy.epsilon = sys.float_info.min  # pygame's `copy != vector` overlooks a smaller difference
    return copy


def _save_array(array: Any) -> bytes:
    if array.dtype.hasobject:
        raise _CannotSeeInto
    return bytes(array.tobytes())


def _load_array(array: Any, data: bytes) -> None:
    if array.flags.writeable:
        array[...] = sys.modules["numpy"].frombuffer(data, array.dtype).reshape(array.shape)


def _save_fields(thing: Any) -> dict[str, Any]:
    """The attributes of a class, or the slots of an object."""
    if isinstance(thing, type):
        return {name: value for name, value in vars(thing).items() if not name.startswith("__")}
    cls: Any = type(thing)
    return {name: getattr(thing, name) for name in _slots_of(cls) if hasattr(thing, name)}


def _load_fields(thing: object, copy: dict[str, Any]) -> None:
    for name in _changed_names(_save_fields(thing), copy):
        if name in copy:
            setattr(thing, name, copy[name])
        else:
            delattr(thing, name)


@functools.cache
def _slots_of(cls: Any) -> list[str]:
    slotted = [vars(base) for base in cls.__mro__ if "__slots__" in vars(base)]
    members = chain.from_iterable(each.items() for each in slotted)
    return [name for name, member in members if isinstance(member, types.MemberDescriptorType)]


def _save_cell(cell: types.CellType) -> list[Any]:
    return [] if cell == types.CellType() else [cell.cell_contents]


def _load_cell(cell: types.CellType, copy: list[Any]) -> None:
    if copy:
        cell.cell_contents = copy[0]


def _load_members(group: Any, sprites: list[Any]) -> None:
    """A sprite's own list of its groups is restored from here, and is never followed.

    Some games make a new group in every step, and their sprites remember every one of them.
    """
    members = dict.fromkeys(sprites, getattr(group, "_init_rect", None))
    for sprite in group.spritedict.keys() - members.keys():
        sprite.remove_internal(group)
    for sprite in members.keys() - group.spritedict.keys():
        sprite.add_internal(group)
    group.lostsprites += filter(None, group.spritedict.values())  # the areas last drawn in
    group.spritedict = members


def _load_single(group: Any, sprites: list[Any]) -> None:
    group.empty()
    group.add(sprites)


# A surface that was the window raises pygame.error, a RuntimeError, once the window has closed.


def _save_alpha(surface: Any) -> object:
    try:
        return surface.get_alpha()
    except RuntimeError:
        return None


def _load_alpha(surface: Any, alpha: object) -> None:
    with suppress(RuntimeError):
        surface.set_alpha(alpha)


def _checksum(surface: Any) -> object:
    """Of every pixel of a small surface, and of a grid of them in a large one."""
    with suppress(RuntimeError):
        size = [min(side, 128) for side in surface.get_size()]
        sample = sys.modules["pygame"].transform.scale(surface, size)
        return surface.get_size(), zlib.crc32(sample.get_buffer().raw)
    return None


_ATTRIBUTES = _Kind(
    save=lambda thing: vars(thing).copy(),
    load=lambda thing, copy: _refill(vars(thing), copy),
    differs=_attributes_differ,
    parts=dict.items,
    label=".{}",
)
_FIELDS = replace(
    _ATTRIBUTES,
    save=_save_fields,
    load=_load_fields,
    differs=lambda copy, thing: _dict_differs(copy, _save_fields(thing)),
)
_SEQUENCE = _value(lambda timer: (timer.callback, timer.due_time), lambda timer, copy: None)
_CLOCK = _Kind(
    save=lambda clock: (clock.save(), clock.world_timers),
    load=lambda clock, copy: clock.restore(copy[0]),
    differs=lambda copy, clock: True,
    parts=lambda copy: enumerate(copy[1]),
)
_LIST = _Kind(list, _refill, _items_differ, enumerate)
_DICT = _Kind(dict, _refill, _dict_differs, lambda d: chain(d.items(), zip(repeat("a key"), d)))
_FROZEN = _Kind(lambda items: items, _refill, is_not, enumerate)  # its own copy, so never loaded
_RECT = _Kind(lambda rect: rect.copy(), lambda rect, copy: rect.update(copy), ne)
_VECTOR = _Kind(_save_vector, _load_numbers, ne)
_GLM = _value(lambda vector: vector.to_list(), _load_numbers)
_ALPHA = _value(_save_alpha, _load_alpha)
_PIXELS = _value(_checksum, lambda surface, checksum: None)  # only for `check`

# By package and class name. A subclass has the kind of its nearest base that is listed here.
_KINDS = {
    "builtins.list": _LIST,
    "collections.deque": _LIST,
    "builtins.dict": _DICT,
    "builtins.set": _Kind(set, _refill, ne, enumerate),
    "builtins.frozenset": _FROZEN,
    "builtins.tuple": _FROZEN,
    "builtins.cell": replace(_container(_save_cell, _load_cell), label=""),
    "random.Random": _value(  # Pickled, its 625 numbers take a sixth of the memory.
        lambda dice: pickle.dumps(dice.getstate()),
        lambda dice, copy: dice.setstate(pickle.loads(copy)),
    ),
    "numpy.ndarray": _value(_save_array, _load_array),
    "numpy.RandomState": _value(
        lambda dice: pickle.dumps(dice.get_state()),
        lambda dice, copy: dice.set_state(pickle.loads(copy)),
    ),
    "pygame.Rect": _RECT,
    "pygame.FRect": _RECT,
    "pygame.Vector2": _VECTOR,
    "pygame.Vector3": _VECTOR,
    "pygame.Color": _value(tuple, _load_numbers),
    "pygame.Surface": _ALPHA,
    "pygame.AbstractGroup": _container(lambda group: list(group.spritedict), _load_members),
    "pygame.GroupSingle": _container(lambda group: group.sprites(), _load_single),
}
# Attributes that are never followed: pygame's, which the two kinds of group cover, and Python's.
_INTERNALS = {"_Sprite__g", "spritedict", "lostsprites", "_GroupSingle__sprite"}
_INTERNALS |= {"__builtins__", "__loader__", "__spec__", "__annotations__", "_abc_impl"}

_PARTS_OF_THE_WORLD = "clock", "effects", "tween", "for_pygame"

# What is taken never to change
_SCALARS = {int, float, bool, str, type(None)}  # the commonest, which are skipped first for speed
_PLAIN = (type(None), Number, str, bytes, range, Enum, PurePath, datetime.date, datetime.timedelta)
_NOT_FOLLOWED = (
    *(types.ModuleType, types.GenericAlias, types.UnionType, logging.Logger, re.Pattern),
    *(types.FunctionType, types.MethodType, types.BuiltinFunctionType, functools.partial),
    *(property, staticmethod, classmethod, types.MemberDescriptorType, weakref.ReferenceType),
    FakeTime,
)
_UNCHANGING = {
    *("numpy.generic", "numpy.dtype", "pygame.Mask", "pygame.Font", "pygame.Sound"),
    *("pygame.Channel", "pygame.Clock", "pygame.Event", "pygame.ScancodeWrapper", "pygame.Window"),
    *("pygame.Joystick", "pygame.JoystickBase", "pygame.Controller", "pygame.VidInfo"),
    *("pygame.Renderer", "pygame.Texture"),
}


def _package(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _hides_state(cls: type) -> bool:
    """Whether this class is written in C, and has fields of its own."""
    heap_type = 1 << 9  # CPython's flag for a class that was made while the program ran
    immutable_type = 1 << 8  # and its flag for one whose attributes cannot be set
    made_by_python = cls.__flags__ & heap_type and not cls.__flags__ & immutable_type
    in_c = not made_by_python or isinstance(vars(cls).get("__new__"), types.BuiltinFunctionType)
    return in_c and cls.__basicsize__ > object.__basicsize__ and cls is not types.SimpleNamespace


def _kinds_of(cls: Any) -> list[_Kind]:
    """The kinds of state that an instance has. With none, it is taken never to change."""
    names = [f"{_package(base)}.{base.__name__}" for base in cls.__mro__]
    if issubclass(cls, _PLAIN + _NOT_FOLLOWED) or _package(cls) == "typing":
        return []
    if issubclass(cls, Timer):
        return [_SEQUENCE, _ATTRIBUTES]
    ours = cls.__module__.removeprefix(Clock.__module__.removesuffix("clock"))
    if ours != cls.__module__ and ours.partition(".")[0] not in _PARTS_OF_THE_WORLD:
        return []  # The rest of this library, such as its sound, lives on real time.
    if _package(cls) in ("glm", "pyglm") and hasattr(cls, "to_list"):
        return [_GLM]
    if names[0] in _UNCHANGING:
        return []
    kinds = [_KINDS[name] for name in names if name in _KINDS][:1]
    is_known = kinds or _UNCHANGING.intersection(names)
    if (not is_known and any(map(_hides_state, cls.__mro__))) or "random.SystemRandom" in names:
        raise _CannotSeeInto
    if cls.__dictoffset__:
        kinds.append(_ATTRIBUTES)
    if _slots_of(cls):
        kinds.append(_FIELDS)
    return kinds
