"""Rewind for a game that was not built for it. docs/rewind.md is the manual.

    rewind = Rewind(clock, level, seconds=10)     # `level` is a root: all that it holds is rewound
    rewind.active = pygame.key.get_pressed()[pygame.K_z]                           # once a frame

`_Tracker` keeps a shallow copy of every object that can be reached from the roots. After each step
it finds the objects that differ from their copies. Their old copies are that step's undo record, so
memory goes only on what changed. To undo a step, it loads the copies back into the same objects.

This file imports neither pygame, numpy nor PyGLM. It knows their types by name.
"""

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
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import nullcontext, suppress
from enum import Enum
from itertools import chain, compress, repeat
from numbers import Number
from operator import is_not, ne
from pathlib import PurePath
from typing import Any, NamedTuple

from .clock import Callback, Clock, FakeTime, Hold, Timer, to_units

SaveAndLoad = tuple[Callable[[Any], Any], Callable[[Any, Any], object]]


class Rewind:
    """Records the `roots` after each step of `clock`, and plays them backwards while `active`.

    A root is an object, a container, a module or its `globals()`, a class, or a nested function
    (for its `nonlocal` variables). `ignore` lists the objects, types and attribute names to leave
    alone. `custom` gives a `(save, load)` pair for each type that cannot be seen into. `check` runs
    each step twice, and raises `RuntimeError` if the two runs differ.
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
        if not isinstance(clock, Clock) or clock._parent is not None:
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
        named = [(names.get(id(root), type(root).__name__.lower()), root) for root in roots]
        self._tracker = _Tracker(clock, named, ignore, custom or {})
        self._clock = clock
        self._history: deque[_Step] = deque(maxlen=most_steps)  # oldest first
        self._check = check
        self._active = False
        self._cleared = False  # clear() was called during the step in progress
        clock._set_direction(1)
        clock._rewind_step = self._take_step  # This replaces any earlier Rewind of the clock.

    @property
    def active(self) -> bool:
        """While true, each step that falls due goes one step back, and `step` is not called."""
        return self._active

    @active.setter
    def active(self, active: bool) -> None:
        if bool(active) == self._active:
            return
        if self._clock._rewind_step != self._take_step:
            raise RuntimeError("this Rewind has been replaced by a newer one on the same clock")
        self._active = bool(active)
        self._clock._set_direction(-1 if active else 1)
        if active and self._history:
            for started in self._history[-1].started:
                started.cancel()  # If the last step froze the world, no step back would fall due.

    @property
    def available(self) -> float:
        """The seconds of world time that can still be undone."""
        return len(self._history) * self._clock.fixed_step_us / 10**6

    def clear(self) -> None:
        """Forget the past, as at the start of a level."""
        self._history.clear()
        self._cleared = True

    def _take_step(self, step: Callback) -> None:
        """The clock calls this whenever a step is due."""
        if self._active:
            with getattr(self._clock, "_keeping_input", nullcontext)():  # PygameClock has it
                self._step_back()
        elif self._check:
            self._step_twice(step)
        else:
            if not self._history:
                self._record()  # All that the game has set up so far is the starting point.
            self._step_forward(step)

    def _step_twice(self, step: Callback) -> None:
        since_the_last_step = self._record()
        if not self._history:
            since_the_last_step = []  # It belongs to the starting point.
        self._step_forward(step)
        if self._cleared:
            return  # It cannot be undone, so it cannot be run again.
        first_run = self._tracker.all_copies()
        self._undo_step()
        time.sleep(0.001)  # so that a wall clock in milliseconds has moved
        self._step_forward(step)
        if not self._cleared:
            self._history[-1].undo[:0] = since_the_last_step
        if path := self._tracker.first_difference(first_run):
            raise RuntimeError(
                f"step {self._clock.steps} gave two results from one state: {path} differs. "
                "The step reads the wall clock, or changes something that is not under a root"
            )

    def _step_forward(self, step: Callback) -> None:
        clock = self._clock
        serials = clock._holds._serial, clock._play_timers._serial, clock._real_timers._serial
        self._cleared = False
        try:
            clock._take_step(step)
        finally:
            undo = self._record()
            if not self._cleared:
                self._history.append(_Step(undo, _started_since(clock, *serials)))

    def _step_back(self) -> None:
        since_the_last_step = self._record()  # such as changes that the event loop made
        if self._history:
            self._tracker.undo(since_the_last_step)
            self._undo_step()
        elif self._clock._direction:  # Stand still at the oldest step, with an empty accumulator.
            self._clock._set_direction(0)
            self._clock._accumulator_fine = 0

    def _undo_step(self) -> None:
        last = self._history.pop()
        self._tracker.undo(last.undo)
        self._clock._steps -= 1
        for started in last.started:
            started.cancel()

    def _record(self) -> "_Undo":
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


def _started_since(clock: Clock, holds: int, play: int, real: int) -> list[Hold | Timer]:
    """The holds, play timers and real timers that are newer than these serial numbers."""
    started: list[Hold | Timer] = [hold for _, n, hold in clock._holds.changes if n > holds]
    for timers, serial in (clock._play_timers, play), (clock._real_timers, real):
        if timers._serial > serial:
            started += [timer for _, n, timer in timers.heap if n > serial]
    return started


# --- The kinds of state, and how each is saved and loaded


class _Kind(NamedTuple):
    """One kind of state. An object may have several, as a group has members and attributes."""

    save: Callable[[Any], Any]  # object -> a shallow copy of its state
    load: Callable[[Any, Any], object] | None  # (object, copy); None if it cannot change
    differs: Callable[[Any, Any], bool]  # (object, copy)
    parts: Callable[[Any], Iterable[tuple[Any, Any]]] | None = None  # copy -> (name, object) pairs
    label: str = "[{!r}]"  # how a part's name is written in a path


_Undo = list[tuple[_Kind, object, Any]]  # (kind, object, its copy from before)


class _Step(NamedTuple):
    """What it takes to undo one step."""

    undo: _Undo
    started: list[Hold | Timer]  # the clock's holds, play timers and real timers that it began


def _value(save: Callable[[Any], Any], load: Callable[[Any, Any], object]) -> _Kind:
    """State that holds no other objects, and can be compared with `==`."""
    return _Kind(save, load, lambda thing, copy: bool(save(thing) != copy))


# Containers are compared by identity. With `==`, swapping an object for an equal one would pass
# unnoticed, and the game's own `__eq__` methods would run.


def _items_differ(items: Any, copy: Any) -> bool:
    return len(items) != len(copy) or any(map(is_not, items, copy))


def _dict_differs(items: dict[Any, Any], copy: dict[Any, Any]) -> bool:
    return _items_differ(items.values(), copy.values()) or _items_differ(items, copy)


def _attributes_differ(thing: object, copy: dict[str, Any]) -> bool:
    attributes = thing.__dict__
    try:
        for name, value in copy.items():  # This is most of a step's cost, and any() is slower.
            if attributes[name] is not value:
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


def _save_array(array: Any) -> bytes:
    if array.dtype.hasobject:
        raise _CannotSeeInto
    return bytes(array.tobytes())


def _load_array(array: Any, data: bytes) -> None:
    if array.flags.writeable:
        array[...] = sys.modules["numpy"].frombuffer(data, array.dtype).reshape(array.shape)


def _save_slots(thing: object) -> dict[str, Any]:
    cls: Any = type(thing)
    return {name: getattr(thing, name) for name in _slots_of(cls) if hasattr(thing, name)}


def _load_slots(thing: object, copy: dict[str, Any]) -> None:
    for name in _save_slots(thing).keys() - copy.keys():
        object.__delattr__(thing, name)
    for name, value in copy.items():
        object.__setattr__(thing, name, value)


@functools.cache
def _slots_of(cls: Any) -> list[str]:
    slotted = [vars(base) for base in cls.__mro__ if "__slots__" in vars(base)]
    members = chain.from_iterable(each.items() for each in slotted)
    return [name for name, member in members if isinstance(member, types.MemberDescriptorType)]


def _save_class(cls: type) -> dict[str, Any]:
    return {name: value for name, value in vars(cls).items() if not name.startswith("__")}


def _load_class(cls: type, copy: dict[str, Any]) -> None:
    for name in _save_class(cls).keys() - copy.keys():
        delattr(cls, name)
    for name, value in copy.items():
        setattr(cls, name, value)


def _save_cell(cell: types.CellType) -> list[Any]:
    return [] if cell == types.CellType() else [cell.cell_contents]


def _load_cell(cell: types.CellType, copy: list[Any]) -> None:
    if copy:
        cell.cell_contents = copy[0]


def _load_members(group: Any, sprites: list[Any]) -> None:
    """A sprite's own list of its groups is restored from here, and is never followed.

    Some games make a new group in every step, and their sprites remember every one of them.
    """
    for sprite in group.spritedict.keys() - sprites:
        sprite.remove_internal(group)
    for sprite in sprites:
        sprite.add_internal(group)
    group.lostsprites += filter(None, group.spritedict.values())  # the areas last drawn in
    group.spritedict = dict.fromkeys(sprites, getattr(group, "_init_rect", None))


def _load_single(group: Any, sprites: list[Any]) -> None:
    group.empty()
    group.add(sprites)


def _save_timer(timer: Timer) -> tuple[object, int, int]:
    return timer._job, timer._due_ns, timer._delay_ns


def _load_timer(timer: Timer, copy: tuple[Any, int, int]) -> None:
    timer._job, timer._due_ns, timer._delay_ns = copy


def _container(
    save: Callable[[Any], Any],
    load: Callable[[Any, Any], object],
    parts: Callable[[Any], Iterable[tuple[Any, Any]]] = enumerate,
    label: str = "[{!r}]",
) -> _Kind:
    """State that is saved as a list or a dict of other objects."""

    def differs(thing: object, copy: Any) -> bool:
        return (_dict_differs if type(copy) is dict else _items_differ)(save(thing), copy)

    return _Kind(save, load, differs, parts, label)


_ATTRIBUTES = _Kind(
    lambda thing: vars(thing).copy(),
    lambda thing, copy: _refill(vars(thing), copy),
    _attributes_differ,
    dict.items,
    ".{}",
)
_SLOTS = _container(_save_slots, _load_slots, dict.items, ".{}")
_CLASS = _container(_save_class, _load_class, dict.items, ".{}")
_LIST = _Kind(list, _refill, _items_differ, enumerate)
_DICT = _Kind(dict, _refill, _dict_differs, lambda d: chain(d.items(), zip(repeat("a key"), d)))
_TIMER = _value(_save_timer, _load_timer)._replace(
    parts=lambda copy: [("active", copy[0] is not None), ("remaining", copy[1])], label=".{}"
)
_RECT = _Kind(lambda rect: rect.copy(), lambda rect, copy: rect.update(copy), ne)
_VECTOR = _Kind(lambda vector: vector[:], _load_numbers, lambda vector, copy: vector[:] != copy)
_PYGAME_CLOCK = _Kind(  # what it knows of the keys, of set_timer and of how things were moving
    lambda clock: clock._save_for_rewind(),
    lambda clock, copy: clock._load_for_rewind(copy),
    differs=lambda clock, copy: True,
    parts=lambda copy: (),
)
_GLM = _value(lambda vector: vector.to_list(), _load_numbers)

# By package and class name. A subclass has the kind of its nearest base that is listed here.
_KINDS = {
    "builtins.list": _LIST,
    "collections.deque": _LIST,
    "builtins.dict": _DICT,
    "builtins.set": _Kind(set, _refill, ne, enumerate),
    "builtins.frozenset": _Kind(list, None, ne, enumerate),
    "builtins.tuple": _Kind(lambda items: list(tuple.__iter__(items)), None, ne, enumerate),
    "builtins.cell": _container(_save_cell, _load_cell, label=""),
    "builtins.bytearray": _value(bytes, _refill),
    "array.array": _value(lambda a: a[:], lambda a, copy: a.__setitem__(slice(None), copy)),
    "random.Random": _value(  # Pickled, its 625 numbers take a sixth of the memory.
        lambda dice: pickle.dumps(dice.getstate()),
        lambda dice, copy: dice.setstate(pickle.loads(copy)),
    ),
    "numpy.ndarray": _value(_save_array, _load_array),
    "numpy.Generator": _value(
        lambda dice: pickle.dumps(dice.bit_generator.state),
        lambda dice, copy: setattr(dice.bit_generator, "state", pickle.loads(copy)),
    ),
    "numpy.RandomState": _value(
        lambda dice: pickle.dumps(dice.get_state()),
        lambda dice, copy: dice.set_state(pickle.loads(copy)),
    ),
    "pygame.Rect": _RECT,
    "pygame.FRect": _RECT,
    "pygame.Vector2": _VECTOR,
    "pygame.Vector3": _VECTOR,
    "pygame.Color": _value(tuple, _load_numbers),
    "pygame.AbstractGroup": _container(lambda group: list(group.spritedict), _load_members),
    "pygame.GroupSingle": _container(lambda group: group.sprites(), _load_single),
}
# Attributes that are never followed: pygame's, which the two kinds of group cover, and Python's.
_INTERNALS = {"_Sprite__g", "spritedict", "lostsprites", "_GroupSingle__sprite"}
_INTERNALS |= {"__builtins__", "__loader__", "__spec__", "__annotations__", "_abc_impl"}

_COMMONEST = {int, float, bool, str, type(None)}  # of the types below, and skipped first for speed
_PLAIN = (type(None), Number, str, bytes, range, Enum, PurePath, datetime.date, datetime.timedelta)
_NOT_FOLLOWED = (
    *(type, types.ModuleType, types.GenericAlias, types.UnionType, logging.Logger, re.Pattern),
    *(types.FunctionType, types.MethodType, types.BuiltinFunctionType, functools.partial),
    *(property, staticmethod, classmethod, types.MemberDescriptorType, weakref.ReferenceType),
    FakeTime,
)


class _CannotSeeInto(Exception):
    """An object keeps state where Python cannot read it."""


def _package(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _hides_state(cls: type) -> bool:
    """Whether this class is written in C, and has fields of its own."""
    heap_type, immutable_type = 1 << 9, 1 << 8
    made_by_python = cls.__flags__ & heap_type and not cls.__flags__ & immutable_type
    in_c = not made_by_python or isinstance(vars(cls).get("__new__"), types.BuiltinFunctionType)
    return in_c and cls.__basicsize__ > object.__basicsize__ and cls is not types.SimpleNamespace


def _kinds_of(cls: Any) -> list[_Kind]:
    """The kinds of state that an instance has. With none, it is taken never to change."""
    if issubclass(cls, _PLAIN + _NOT_FOLLOWED) or _package(cls) == "typing":
        return []
    if issubclass(cls, Timer):
        return [_TIMER]
    if hasattr(cls, "_save_for_rewind"):
        return [_ATTRIBUTES, _PYGAME_CLOCK]
    ours = cls.__module__.removeprefix(f"{__package__}.")
    if ours != cls.__module__ and ours not in ("clock", "effects", "tween"):
        return []  # The rest of this library, such as its sound, lives on real time.
    if _package(cls) in ("glm", "pyglm") and hasattr(cls, "to_list"):
        return [_GLM]
    names = [f"{_package(base)}.{base.__name__}" for base in cls.__mro__]
    if "numpy.generic" in names or "numpy.dtype" in names:
        return []
    kinds = [_KINDS[name] for name in names if name in _KINDS][:1]
    hidden = [base for base in cls.__mro__ if _hides_state(base) and _package(base) != "pygame"]
    if (hidden and not kinds) or issubclass(cls, random.SystemRandom):
        raise _CannotSeeInto
    if cls.__dictoffset__:
        kinds.append(_ATTRIBUTES)
    if _slots_of(cls):
        kinds.append(_SLOTS)
    return kinds


# --- Following the objects

_Copies = dict[_Kind, dict[int, Any]]  # for each kind of state, the copies by their object's id


class _Tracker:
    """Keeps an up-to-date copy of the state of each object under the roots."""

    def __init__(
        self,
        clock: Clock,
        roots: list[tuple[str, Any]],
        ignore: Iterable[object],
        custom: Mapping[type, SaveAndLoad],
    ) -> None:
        self.sequence_ran = False  # set on seeing that a generator has moved on
        self._clock = clock
        self._ignored = {id(each): each for each in ignore}
        self._ignored_types = tuple(each for each in ignore if isinstance(each, type))
        self._ignored_names = _INTERNALS | {each for each in ignore if isinstance(each, str)}
        self._custom = {cls: _custom_kind(cls, pair) for cls, pair in custom.items()}
        self._kinds_by_type: dict[type, list[_Kind]] = {}
        self._things: dict[int, object] = {}  # the objects that are tracked, by id
        self._copies: _Copies = defaultdict(dict)

        self._roots = [each for name, root in roots for each in _unwrap_root(name, root)]
        self._root_classes = {id(root) for _, root in self._roots if isinstance(root, type)}
        self._roots += _roots_of_every_game(clock)
        self._follow([root for _, root in self._roots])
        for name, root in roots:
            if not any(id(each) in self._things for _, each in _unwrap_root(name, root)):
                raise TypeError(f"roots must be objects that hold state, not {root!r}")
        self._most_things = 2 * len(self._things)  # beyond this, look for those that have left

    def record(self) -> _Undo:
        """Bring the copies up to date, and return the ones that were replaced."""
        undo: _Undo = []
        for kind, copies in self._copies.items():
            if kind.load:
                changed = map(kind.differs, map(self._things.get, copies), copies.values())
                undo += [
                    (kind, self._things[key], copies[key]) for key in compress(copies, changed)
                ]
        found = [root for _, root in self._roots]
        for kind, thing, _ in undo:
            found += self._save(kind, thing)
        self._follow(found)
        if len(self._things) > self._most_things:
            undo += self._drop_unreachable()
        return undo

    def forget(self) -> None:
        """Drop every copy. The next record starts again from the roots."""
        self._things.clear()
        self._copies.clear()

    def undo(self, undo: _Undo) -> None:
        """Load the copies back into their objects."""
        for kind, thing, copy in reversed(undo):
            if type(copy) is dict:  # What is ignored by name keeps its present value.
                now = kind.save(thing)
                copy = copy | {name: now[name] for name in self._ignored_names if name in now}
            if kind.load:
                kind.load(thing, copy)
            self._things[id(thing)] = thing
            self._copies[kind][id(thing)] = copy

    def _kinds(self, thing: Any) -> list[_Kind]:
        """The kinds of state to track in this object, if any."""
        cls = type(thing)
        if id(thing) in self._ignored:
            return []
        if cls not in self._kinds_by_type:
            custom = [self._custom[base] for base in cls.__mro__ if base in self._custom]
            ignored = issubclass(cls, self._ignored_types)
            self._kinds_by_type[cls] = [] if ignored else custom[:1] or _kinds_of(cls)
        kinds = self._kinds_by_type[cls]
        if not kinds:
            return [_CLASS] if id(thing) in self._root_classes else kinds
        clock = self._clock
        if thing is clock:
            return [kind for kind in kinds if kind is _PYGAME_CLOCK]
        if cls is Hold and thing._clock is clock:
            return []  # Real time and play time go on.
        if cls is Timer and thing._queue in (clock._real_timers, clock._play_timers):
            return []
        return kinds

    def _parts(self, kind: _Kind, copy: Any) -> list[tuple[Any, Any]]:
        """The objects that a copy holds, with their names."""
        parts = kind.parts(copy) if kind.parts else ()
        return [part for part in parts if part[0] not in self._ignored_names]

    def _save(self, kind: _Kind, thing: object) -> list[object]:
        """Make a new copy of one kind of state, and return the objects that it holds."""
        copies = self._copies[kind]
        copy = kind.save(thing)
        if kind is _TIMER:
            jobs = copies.get(id(thing), copy)[0], copy[0]
            self.sequence_ran |= any(isinstance(job, Generator) for job in jobs)
        copies[id(thing)] = copy
        return [part for _, part in self._parts(kind, copy)]

    def _follow(self, found: list[object]) -> None:
        """Start to track whichever of these objects are new, and all that they hold."""
        while found:
            thing = found.pop()
            if type(thing) in _COMMONEST or id(thing) in self._things:
                continue
            try:
                for kind in self._kinds(thing):
                    found += self._save(kind, thing)
                    self._things[id(thing)] = thing
            except _CannotSeeInto:
                self._refuse(thing)

    def _drop_unreachable(self) -> _Undo:
        """Stop tracking the objects that have left the game. Undoing this brings them back."""
        unreachable = self._things.copy()
        waiting = [root for _, root in self._roots]
        while waiting:
            thing = waiting.pop()
            if unreachable.pop(id(thing), None) is not None:
                waiting += self._children(thing)
        undo = [
            (kind, thing, self._copies[kind].pop(key))
            for key, thing in unreachable.items()
            for kind in self._kinds(thing)
        ]
        for key in unreachable:
            del self._things[key]
        self._most_things = 2 * len(self._things)
        return undo

    def _children(self, thing: object) -> list[object]:
        copies = ((kind, self._copies[kind][id(thing)]) for kind in self._kinds(thing))
        return [part for kind, copy in copies for _, part in self._parts(kind, copy)]

    # Errors

    def _refuse(self, hidden: object) -> None:
        """Raise an error with the path to this object, unless it has already left the game."""
        waiting = deque((path, root, root) for path, root in self._roots)
        seen = {}
        while waiting:
            path, thing, owner = waiting.popleft()
            if thing is hidden:
                raise TypeError(
                    f"Rewind cannot see into {path}, a {_full_name(thing)} held by a "
                    f"{_full_name(owner)}. If it need not go back, pass ignore=[...] with the "
                    "object, its type or its attribute's name. Otherwise pass "
                    "custom={its_type: (save, load)}"
                )
            if id(thing) not in seen:
                seen[id(thing)] = thing
                with suppress(_CannotSeeInto):
                    for kind in self._kinds(thing):
                        parts = self._parts(kind, kind.save(thing))
                        waiting += [(_join(path, kind, name), part, thing) for name, part in parts]

    def all_copies(self) -> "_Copies":
        """The state of everything now, for `first_difference`."""
        return {kind: copies.copy() for kind, copies in self._copies.items()}

    def first_difference(self, then: "_Copies") -> str | None:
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
                    old_copy = then.get(kind, {}).get(id(old))
                    new_copy = self._copies[kind][id(new)]
                    if old_copy is None or (kind.parts is None and old_copy != new_copy):
                        return path
                    old_parts = self._parts(kind, old_copy)
                    new_parts = self._parts(kind, new_copy)
                    if len(old_parts) != len(new_parts):
                        return path
                    for (name, old_part), (_, part) in zip(old_parts, new_parts, strict=True):
                        waiting.append((_join(path, kind, name), old_part, part))
        return None


def _unwrap_root(name: str, root: Any) -> list[tuple[str, Any]]:
    """A module stands for its variables, and a function for its `nonlocal` ones."""
    if isinstance(root, types.ModuleType):
        return [(name, vars(root))]
    if isinstance(root, types.FunctionType):
        return list(zip(root.__code__.co_freevars, root.__closure__ or (), strict=True))
    return [(name, root)]


def _roots_of_every_game(clock: Clock) -> list[tuple[str, Any]]:
    roots = [("clock", clock), ("the world timers", clock._world_timers)]
    for name in "random", "numpy.random":
        if module := sys.modules.get(name):
            roots.append((f"the {name} module", module.random.__self__))  # its hidden generator
    return roots


def _custom_kind(cls: type, pair: SaveAndLoad) -> _Kind:
    is_pair = isinstance(pair, tuple) and len(pair) == 2 and all(map(callable, pair))
    if not (isinstance(cls, type) and is_pair):
        raise TypeError(f"custom must map each type to (save, load), not {cls!r} to {pair!r}")
    return _value(*pair)


def _fingerprint(unchanging: Any) -> object:
    """What tells two objects of one type apart, though neither is followed."""
    if isinstance(unchanging, _PLAIN) or _package(type(unchanging)) == "numpy":
        return repr(unchanging)
    if hasattr(unchanging, "get_buffer"):  # a Surface
        return unchanging.get_size(), unchanging.copy().get_buffer().raw
    return getattr(unchanging, "__qualname__", None)


def _join(path: str, kind: _Kind, name: Any) -> str:
    return path + kind.label.format(name).replace("_Sprite__", "")  # pygame-ce's rect and image


def _full_name(thing: object) -> str:
    return f"{type(thing).__module__}.{type(thing).__qualname__}".removeprefix("builtins.")
