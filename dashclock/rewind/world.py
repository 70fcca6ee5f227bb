"""Finds the world: which kinds of state each object has, and the paths that lead to it."""

import datetime
import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from ..clock import Clock, FakeTime, Hold, Timer
from ..state import OutsideWorld, Restorable
from .code import (
    GLOBALS,
    AllGlobals,
    Code,
    Globals,
    Name,
    is_foreign,
    is_in_c,
    is_ours,
    origin,
    package_of,
    private_names,
)
from .kinds import for_numpy, for_pygame, for_pymunk, standard
from .kinds.base import SCALARS, CannotSeeInto, Kind, Kinds, Rule
from .kinds.items import Links
from .kinds.values import Values
from .kinds.variables import Attributes, Slots

SaveAndLoad = tuple[Callable[[Any], Any], Callable[[Any, Any], object]]

PLAIN = (type(None), Number, str, bytes, range, Enum, PurePath, datetime.date, datetime.timedelta)
_RULES = standard.RULES | for_numpy.RULES | for_pygame.RULES | for_pymunk.RULES
_NO_STATE = standard.NO_STATE | for_numpy.NO_STATE | for_pygame.NO_STATE | for_pymunk.NO_STATE
_ATTRIBUTES = Attributes(for_pygame.HIDDEN)
_RESTORABLE = Values(lambda thing: thing.save(), lambda thing, saved: thing.restore(saved))
CLOCK = Kind()  # marks the game's other clocks, whose sequences must be found


class Place(NamedTuple):
    """An object, and how it was reached."""

    thing: Any
    path: str
    holder: "Place | None"


class World:
    """Knows the roots, and what is ignored. It keeps no state of the game's."""

    def __init__(
        self,
        clock: Clock,
        callbacks: Callable[[], list[Any]],
        ignore: Iterable[object],
        custom: Mapping[type, SaveAndLoad],
    ) -> None:
        self.roots: list[tuple[str, Any]] = []  # the game's, each after its name
        self.step: object = None  # the latest step function
        self._callbacks = Callbacks(callbacks)
        names = [each for each in ignore if type(each) is str]
        self.ignored_names = frozenset(names + [for_pygame.SPRITE_PREFIX + name for name in names])
        if paths := [name for name in names if "." in name]:
            raise ValueError(f"ignore must have the bare names of variables, not {paths[0]!r}")
        generators = [
            each.random.__self__ for each in _random_modules() if id(each) in map(id, ignore)
        ]
        self._ignored = {id(each): each for each in (*ignore, *generators)}
        self._ignored_types = tuple(each for each in ignore if isinstance(each, type))
        self._custom = {cls: _custom_kind(cls, pair) for cls, pair in custom.items()}
        self._clock = clock
        self.code = Code([each for each in ignore if type(each) is ModuleType])
        self._rules: dict[type, tuple[Rule, Kinds]] = {}

    def without_ignore(self) -> "World":
        """The same world, with what the game ignores."""
        world = World(self._clock, self._callbacks.read, (), {})
        world.roots, world._custom = self.roots, self._custom
        return world

    def all_roots(self) -> list[tuple[str, Any]]:
        """The game's roots, the step, the timers, and the hidden generators of random numbers."""
        generators = [(f"the {m.__name__} module", m.random.__self__) for m in _random_modules()]
        own = [("step", self.step), ("a timer's callback", self._callbacks), ("clock", self._clock)]
        return self.roots + own + generators

    # The kinds of state

    def kinds(self, thing: Any) -> Kinds:
        """With none, it never changes or is outside the world. May raise `CannotSeeInto`."""
        if id(thing) in self._ignored:
            return ()
        cls = type(thing)
        if cls not in self._rules:
            self._rules[cls] = self._rule_for(cls)
        rule, fields = self._rules[cls]
        return (rule(thing) if callable(rule) else rule) + fields

    def _rule_for(self, cls: type) -> tuple[Rule, Kinds]:
        """The kinds that a type has from its nearest known base, and from its attributes."""
        if issubclass(cls, (*self._ignored_types, OutsideWorld, FakeTime)):
            return (), ()
        if custom := [self._custom[base] for base in cls.__mro__ if base in self._custom]:
            return (custom[0],), ()
        if issubclass(cls, PLAIN):  # The game's own, such as an enum's member, may have attributes.
            return (), () if is_foreign(cls) else self._fields(cls)
        if cls.__name__ == "cython_function_or_method":
            return (), ()
        if issubclass(cls, (FunctionType, type, ModuleType, AllGlobals)):
            return self.code.kinds, ()
        if issubclass(cls, (Clock, Hold, Timer)):
            return self._clock_rule(cls), ()
        if issubclass(cls, Restorable):
            return (_RESTORABLE,), ()
        if issubclass(cls, BaseException):
            return (), (_ATTRIBUTES,)
        if cls is Globals:
            return (GLOBALS,), ()
        if cls is Callbacks:
            return (_CALLBACKS,), ()

        for base in cls.__mro__:
            package = str(base.__module__).partition(".")[0]
            name = f"{package}.{base.__name__}"
            is_theirs = origin(base) != "game"
            if name in _RULES and is_theirs:
                return _RULES[name], self._fields(cls, is_pymunks=package == "pymunk")
            if package in ("glm", "pyglm") and hasattr(base, "to_list"):
                return for_numpy.GLM, self._fields(cls)
            is_outside = package in standard.OUTSIDE or package in standard.UNCHANGING
            if is_theirs and (name in _NO_STATE or is_outside) and not _is_mixin(base, cls):
                return (), self._fields(cls) if origin(cls) == "game" else ()
        if any(is_in_c(base) and base.__basicsize__ > object.__basicsize__ for base in cls.__mro__):
            return standard.refuse, ()
        return (), self._fields(cls)

    def _fields(self, cls: type, *, is_pymunks: bool = False) -> Kinds:
        """An instance's attributes, slots and class."""
        slots = {
            name: member
            for base in cls.__mro__
            if "__slots__" in vars(base)
            for name, member in vars(base).items()
            if type(member) is MemberDescriptorType
        }
        if not cls.__dictoffset__:
            if self.code.is_followed(cls):
                slots["__class__"] = vars(object)["__class__"]
            return (Slots(slots),) if slots else ()
        attributes = Attributes(private_names(cls)) if is_pymunks else _ATTRIBUTES
        return (attributes, Slots(slots)) if slots else (attributes,)

    def _clock_rule(self, cls: type) -> Rule:
        """The main clock restores itself. Any other, such as a child, is an ordinary object."""
        if not issubclass(cls, Clock):
            return lambda each: () if each.clock is self._clock else (_ATTRIBUTES,)
        subclass = () if is_foreign(cls) else (Attributes({"driver", *private_names(cls)}),)
        return lambda clock: subclass if clock is self._clock else (_ATTRIBUTES, CLOCK)

    def parts(self, kind: Kind, thing: Any) -> list[tuple[Any, Any]]:
        """The objects that it holds, by name, less what is ignored."""
        skipped = kind.hidden | self.ignored_names
        return [(name, part) for name, part in kind.parts(thing) if name not in skipped]

    # Paths

    def walk(self) -> Iterator[Place]:
        """Every object in the world, by its shortest path. It is slow, and only for messages."""
        waiting = deque(Place(root, name, None) for name, root in self.all_roots())
        seen = {}
        while waiting:
            place = waiting.popleft()
            if id(place.thing) not in seen:
                seen[id(place.thing)] = place.thing
                yield place
                with suppress(CannotSeeInto):
                    waiting += (
                        Place(part, join(place, kind, name, part), place)
                        for kind in self.kinds(place.thing)
                        for name, part in self.parts(kind, place.thing)
                        if type(part) not in SCALARS
                    )

    def find(self, thing: Any) -> Place | None:
        return next((place for place in self.walk() if place.thing is thing), None)

    def outermost_library_part(self, place: Place) -> str | None:
        """The outermost library object on the path, after the last of the game's own."""
        name = None
        holder = place.holder
        while holder:
            cls = type(holder.thing)
            if issubclass(cls, (FunctionType, type, ModuleType)):
                return name or (
                    package_of(holder.thing) if origin(holder.thing) == "library" else None
                )
            is_container = any(isinstance(kind, Links) for kind in self.kinds(holder.thing))
            if origin(cls) == "game":
                break
            package = cls.__module__.partition(".")[0]
            if not (is_container or package in sys.stdlib_module_names or is_ours(cls)):
                name = type_name(cls)
            holder = holder.holder
        return name

    def refusal(self, place: Place) -> str:
        """The message for an object that cannot be seen into."""
        kind = type_name(type(place.thing))
        message = f"Rewind cannot see into {place.path} (a {kind})."
        if library := self.outermost_library_part(place):
            return (
                f"{message} It is a part of {library}. Pass ignore=[{library}], since ignoring "
                "one of its fields would corrupt the rest. It will not go back, so let your "
                "drawing set it up in every frame. Otherwise pass custom={its_type: (save, load)}"
            )
        return (
            f"{message} If it need not go back, pass ignore=[...] with that object, its type or a "
            "variable's name on that path. Otherwise keep its state in plain variables, such as a "
            "list and an index, or pass custom={its_type: (save, load)}"
        )


class Callbacks(NamedTuple):
    """A root that leads to whatever the timers will call."""

    read: Callable[[], list[Any]]


_CALLBACKS = Links(lambda callbacks: callbacks.read(), label="")


def _random_modules() -> list[Any]:
    numpy = sys.modules.get("numpy")
    return [random, numpy.random] if numpy else [random]  # imported before a step can be the first


def join(place: Place, kind: Kind, name: Any, part: Any) -> str:
    """The path of a part."""
    if type(name) is Name:
        return name.path
    if type(name) is str and name in ("__self__", "__class__"):  # Their own names say more.
        return part.__name__ if isinstance(part, type) else type(part).__name__.lower()
    return f"{place.path}{kind.label.format(name)}".replace(for_pygame.SPRITE_PREFIX, "")


def type_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}".removeprefix("builtins.")


def _is_mixin(base: type, cls: type) -> bool:
    """`typing.Generic` has no state, but that says nothing of a class that derives from it."""
    return base is not cls and base.__module__ == "typing"


def _custom_kind(cls: type, pair: SaveAndLoad) -> Kind:
    is_pair = isinstance(pair, tuple) and len(pair) == 2 and all(map(callable, pair))
    if not (isinstance(cls, type) and is_pair):
        raise TypeError(f"custom must map each type to (save, load), not {cls!r} to {pair!r}")
    return Values(*pair, holds_objects=True)
