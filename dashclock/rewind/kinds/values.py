"""Small states that are saved whole. The object counts as one variable."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, repeat
from operator import ne
from struct import iter_unpack, pack
from sys import float_info, getsizeof
from typing import Any

from .base import Kind, Look, Owned, Page, Parts, Undo, in_world

_SAMPLE = 12


class Values(Kind):
    """`save(thing)` returns a value that `==` can compare, and `load(thing, value)` restores it."""

    changes = True

    def __init__(
        self,
        save: Callable[[Any], Any],
        load: Callable[[Any, Any], object],
        *,
        holds_objects: bool = False,
    ) -> None:
        super().__init__()
        self._save = save
        self._load = load
        self._holds_objects = holds_objects  # whether what `save` returns is followed

    def parts(self, thing: Any) -> Parts:
        return [("", self._save(thing))] if self._holds_objects else ()

    def value(self, thing: Any) -> object:
        return None if self._holds_objects else self._save(thing)

    def size(self, thing: Any) -> int:
        return 64 + weigh_saved(self._save(thing))

    def read(self, things: list[Any]) -> list[Any]:
        return list(map(self._save, things))

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        old, new = page.saved, self.read(page.things)
        if new == old:
            return ()
        page.saved = new
        differs = list(map(ne, old, new))
        changed = list(compress(page.things, differs))
        if self._holds_objects:
            look.found += compress(new, differs)
        kept = in_world(changed, look, owned)
        if olds := tuple(compress(compress(old, differs), kept)):
            things = tuple(compress(changed, kept))
            look.undo.append(Undo(self, things, None, olds, weigh_saved(olds)))
        return changed

    def whole(self, thing: Any, owned: Any) -> Undo:
        olds = (self._save(thing),)
        return Undo(self, (thing,), None, olds, weigh_saved(olds))

    def undo(self, undo: Undo) -> None:
        for thing, old in zip(undo.things, undo.olds, strict=True):
            self._load(thing, old)


@dataclass(slots=True)
class _Copies:
    copies: list[Any]
    differed: list[bool] | None = None  # which of them the last step changed
    changed: tuple[Any, ...] = ()  # and those objects. The next step often changes the same ones.


class Copies(Kind):
    """pygame's rects and colours. A game has thousands, so they are compared with copies, in C."""

    changes = True

    def __init__(self, cls: Any) -> None:
        super().__init__()
        self._cls = cls

    def held(self, things: Sequence[Any], ignored: frozenset[str]) -> Iterable[Any]:
        return ()

    def value(self, thing: Any) -> object:
        return repr(thing[:])

    def read(self, things: list[Any]) -> _Copies:
        return _Copies(list(map(self._cls, things)))

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        saved: _Copies = page.saved
        if saved.copies == page.things:
            return ()
        differs = list(map(ne, saved.copies, page.things))
        copies = list(compress(saved.copies, differs))
        if look.by_step and differs == saved.differed:
            changed = saved.changed
            look.undo.append(self._entry(changed, copies))
        else:
            changed = tuple(compress(page.things, differs))
            kept = in_world(changed, look, owned)
            if things := tuple(compress(changed, kept)):
                look.undo.append(self._entry(things, list(compress(copies, kept))))
            if look.by_step:
                saved.differed, saved.changed = differs, changed
        self._catch_up(page, copies, changed)
        return changed

    def _catch_up(self, page: Page, copies: list[Any], changed: Sequence[Any]) -> None:
        page.saved.copies = list(map(self._cls, page.things))  # The history has the old ones.

    def whole(self, thing: Any, owned: Any) -> Undo:
        return self._entry((thing,), [self._cls(thing)])

    def _entry(self, things: tuple[Any, ...], copies: list[Any]) -> Undo:
        return Undo(self, things, None, tuple(copies), 64 * len(things))

    def undo(self, undo: Undo) -> None:
        deque(map(self._cls.update, undo.things, undo.olds), maxlen=0)


class Vectors(Copies):
    """A vector is several times the size of its numbers, so the history keeps only those."""

    def read(self, things: list[Any]) -> _Copies:
        saved = super().read(things)
        for copy in saved.copies:
            copy.epsilon = float_info.min  # `==` overlooks any difference smaller than this
        return saved

    def _catch_up(self, page: Page, copies: list[Any], changed: Sequence[Any]) -> None:
        deque(map(self._cls.update, copies, changed), maxlen=0)

    def _entry(self, things: tuple[Any, ...], copies: list[Any]) -> Undo:
        numbers = pack(f"{len(copies) * len(copies[0])}d", *chain.from_iterable(copies))
        return Undo(self, things, None, numbers, 8 * len(things) + len(numbers))

    def undo(self, undo: Undo) -> None:
        olds = iter_unpack(f"{len(undo.things[0])}d", undo.olds)
        deque(map(self._cls.update, undo.things, olds), maxlen=0)


def weigh_saved(value: Any, earlier: Any = None) -> int:
    """About how many bytes a saved value takes, less what it shares with an `earlier` one."""
    if value is earlier:
        return 0
    if not issubclass(type(value), (tuple, list)):
        return getsizeof(value, 64)
    twins = chain(earlier if type(earlier) is type(value) else (), repeat(None))
    sample = value[:_SAMPLE]  # The first items of a long one are taken as typical.
    return getsizeof(value) + sum(map(weigh_saved, sample, twins)) * len(value) // (
        len(sample) or 1
    )
