"""What every kind of state has in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

Parts = Iterable[tuple[Any, Any]]  # the objects that another holds, each after its name

NUMBERS = frozenset({int, float, bool, type(None)})
SCALARS = NUMBERS | {str, bytes}  # They hold nothing, and never change.
NUMBER_BYTES = 32


class CannotSeeInto(Exception):
    """An object keeps state where Python cannot read it."""


class Undo(NamedTuple):
    """What it takes to undo some changes of one kind.

    The changes are kept as columns. An object for each change would give the garbage collector
    millions to walk, and that freezes the game.
    """

    kind: "Kind"
    things: Sequence[Any]  # the object that each change was made in
    where: Any  # the place of each change in its object, in the kind's own terms
    olds: Any  # what was there before
    size: int  # the bytes that this keeps alive, apart from objects that are being tracked


@dataclass(slots=True, eq=False)
class Page:
    """Up to a few hundred objects of one kind, which are compared in one pass."""

    things: list[Any] = field(default_factory=list)
    saved: Any = None  # their state at the last look
    busy: bool = False  # they have changed before, so they will probably change again
    size: int = 0  # their bytes, when they joined
    looked: int = 0  # the number of the last look at them
    seconds: float = 0  # the average time that a look at them takes


@dataclass(slots=True)
class Look:
    """One comparison of the world with its state at the look before."""

    number: int
    by_step: bool  # whether a step made the changes, or else the main loop
    ignored: frozenset[str]  # the names that do not go back
    deletes: bool  # whether the step's code has a way to delete an attribute
    everything: bool = False  # whether to compare every pixel too
    undo: list[Undo] = field(default_factory=list)
    leavers: list[Undo] = field(default_factory=list)  # for the objects that have left the game
    found: list[Any] = field(default_factory=list)  # what the changed objects now hold
    changed_unseen: Any = None  # an object that changed while it was not being compared


Owned = dict[int, Any]  # by id, the objects that a step has changed, and which of their variables


class Kind:
    """One kind of state. An object may have several, as a group has members and attributes.

    This base class is for an object that never changes, but holds others, as a tuple does.
    """

    changes = False  # whether its objects need looking at
    page_length = 256  # the most objects in a page
    in_turn = False  # whether there may be too much of it to look at in every step
    ordered = True  # whether the order of its parts is the game's doing
    checked = True  # whether `check` compares its parts
    weak = False  # whether its objects hold their parts without keeping them alive
    hidden: frozenset[str] = frozenset()  # names of parts that a library keeps for itself

    def __init__(self, parts: Callable[[Any], Parts] | None = None, label: str = "") -> None:
        self._parts = parts
        self.label = label  # how a part's name is written in a path

    def parts(self, thing: Any) -> Parts:
        """The objects that it holds."""
        return self._parts(thing) if self._parts else ()

    def held(self, things: Sequence[Any], ignored: frozenset[str]) -> Iterable[Any]:
        """The parts of many objects at once, without the names, and less those to leave alone."""
        skipped = self.hidden | ignored
        parts = chain.from_iterable(map(self.parts, things))
        return [part for name, part in parts if name not in skipped]

    def value(self, thing: Any) -> object:
        """Its state apart from those objects, for comparing two runs of a step."""
        return None

    def size(self, thing: Any) -> int:
        """About how many bytes it takes, without what it holds."""
        return 64

    def read(self, things: list[Any]) -> Any:
        """The state of a page's objects."""

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        """Bring `page.saved` up to date, note the changes in `look`, and return who changed."""
        return ()

    def whole(self, thing: Any, owned: Any) -> Undo:
        """An undo that puts back all of its present state that belongs to the world."""
        raise NotImplementedError

    def undo(self, undo: Undo) -> None:
        """Put the old state back, without running any of the game's code."""
        raise NotImplementedError


Kinds = tuple[Kind, ...]
Rule = Kinds | Callable[[Any], Kinds]  # the kinds of a type, or how to choose them for each object


def in_world(things: Sequence[Any], look: Look, owned: Owned) -> list[bool]:
    """For objects that count as one variable each: whether each one's change is to be recorded."""
    if look.by_step:
        owned.update(dict.fromkeys(map(id, things), True))
        return [True] * len(things)
    return [id(thing) in owned for thing in things]


def weigh(values: Sequence[Any]) -> int:
    """The bytes of these values and of a tuple of them. Tracked objects are counted elsewhere."""
    size = 8 * len(values)
    types = set(map(type, values))
    if types <= NUMBERS:
        return size + NUMBER_BYTES * len(values)
    if not types.isdisjoint((str, bytes, tuple)):
        texts = [value for value in values if type(value) is str or type(value) is bytes]
        tuples = [value for value in values if type(value) is tuple and is_plain(value)]
        size += sum(map(len, texts)) + 48 * (len(texts) + len(tuples))
        size += weigh([*chain.from_iterable(tuples)]) if tuples else 0
    return size + NUMBER_BYTES * sum(map(NUMBERS.__contains__, map(type, values)))


def is_plain(items: tuple[Any, ...]) -> bool:
    """Whether a tuple, such as a point, holds only numbers and strings. Those are not tracked."""
    return SCALARS.issuperset(map(type, items))
