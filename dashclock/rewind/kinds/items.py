"""State that is a row of other objects. The whole container counts as one variable."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

from .base import Kind, Look, Owned, Page, Parts, Undo, in_world, weigh
from .memory import Flat, differing, flatten, runs_of, splices

_TO_THE_END = 2**62
_LARGE_SET = 1_000


class _Saved(NamedTuple):
    lengths: list[int]
    items: Flat


class Links(Kind):
    """Objects that are followed as they come and go, but that something else puts back."""

    changes = True

    def __init__(
        self, items: Callable[[Any], Collection[Any]] | None = None, label: str = "[{}]"
    ) -> None:
        """`items` reads an object's items. Without it, the object is iterated."""
        super().__init__(label=label)
        self._items = items

    def items(self, thing: Any) -> Collection[Any]:
        items: Collection[Any] = self._items(thing) if self._items else thing
        return items

    def parts(self, thing: Any) -> Parts:
        return enumerate(self.items(thing))

    def held(self, things: Sequence[Any], ignored: frozenset[str]) -> Iterable[Any]:
        return chain.from_iterable(map(self._items, things) if self._items else things)

    def size(self, thing: Any) -> int:
        return 64 + 8 * len(self.items(thing))

    def read(self, things: list[Any]) -> _Saved:
        rows = list(map(self._items, things)) if self._items else things
        return _Saved(list(map(len, rows)), flatten(rows))

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        changed = [thing for thing, _, _ in self._changes(page)]
        look.found += self.held(changed, look.ignored)
        return changed

    def _changes(self, page: Page) -> Iterator[tuple[Any, Flat, Flat]]:
        """Each object that changed, with its old items and its new ones."""
        old: _Saved = page.saved
        new = page.saved = self.read(page.things)
        if new.lengths == old.lengths and new.items.addresses == old.items.addresses:
            return
        for thing, (was, now) in zip(page.things, runs_of(old.lengths, new.lengths), strict=True):
            if not old.items.matches(was, new.items, now):
                yield thing, old.items.cut(*was), new.items.cut(*now)


class Items(Links):
    """A list, or anything else whose items keep their order. Only changed runs are kept."""

    def __init__(
        self,
        items: Callable[[Any], Collection[Any]] | None,
        load: Callable[[Any, list[Any]], object],
    ) -> None:
        super().__init__(items)
        self._load = load

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        changes = list(self._changes(page))
        changed = [thing for thing, _, _ in changes]
        things: list[Any] = []
        where = array("q")  # for each run: its start and stop now, and how many items it had
        olds: list[Any] = []
        for (thing, old, new), kept in zip(changes, in_world(changed, look, owned), strict=True):
            for run in splices(old, new):
                look.found += new.items[run.new_start : run.new_stop]
                if kept:
                    things.append(thing)
                    where.extend((run.new_start, run.new_stop, run.old_stop - run.old_start))
                    olds += old.items[run.old_start : run.old_stop]
        if things:
            size = weigh(olds) + 32 * len(things)
            look.undo.append(Undo(self, tuple(things), where, tuple(olds), size))
        return changed

    def whole(self, thing: Any, owned: Any) -> Undo:
        olds = tuple(self.items(thing))
        return Undo(self, (thing,), (0, _TO_THE_END, len(olds)), olds, 8 * len(olds))

    def undo(self, undo: Undo) -> None:
        rows: dict[int, tuple[Any, list[Any]]] = {}
        end = len(undo.olds)
        for number in reversed(range(len(undo.things))):  # Later runs first, so that none shifts.
            thing = undo.things[number]
            start, stop, length = undo.where[3 * number : 3 * number + 3]
            if id(thing) not in rows:
                rows[id(thing)] = thing, list(self.items(thing))
            rows[id(thing)][1][start:stop] = undo.olds[end - length : end]
            end -= length
        for thing, items in rows.values():
            self._load(thing, items)


class Members(Links):
    """A set. Python chooses its order, so a change cannot be kept by position."""

    ordered = False

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        changes = list(self._changes(page))
        changed = [thing for thing, _, _ in changes]
        for thing, old, new in changes:
            olds, news = differing(old, new, splices(old, new))
            gone, come = [old.items[at] for at in olds], [new.items[at] for at in news]
            added = _not_in(gone, come)
            look.found += added
            if not in_world([thing], look, owned)[0]:
                continue
            if len(old.items) <= _LARGE_SET:
                look.undo.append(
                    Undo(self, (thing,), None, tuple(old.items), 100 + weigh(old.items))
                )
            else:
                removed = _not_in(come, gone)
                look.undo.append(Undo(self, (thing,), added, removed, 100 + weigh(added + removed)))
        return changed

    def whole(self, thing: Any, owned: Any) -> Undo:
        olds = tuple(self.items(thing))
        return Undo(self, (thing,), None, olds, 8 * len(olds))

    def undo(self, undo: Undo) -> None:
        """Of two ways to get the old members back, one nearly always gives the old order too."""
        (thing,) = undo.things
        is_whole = undo.where is None
        added = _not_in(undo.olds, self.items(thing)) if is_whole else undo.where
        for member in added:
            set.discard(thing, member)
        set.update(thing, undo.olds)
        if is_whole and flatten([self.items(thing)]).addresses != flatten([undo.olds]).addresses:
            set.clear(thing)
            set.update(thing, undo.olds)


def _not_in(known: Collection[Any], items: Collection[Any]) -> tuple[Any, ...]:
    ids = set(map(id, known))
    return tuple(compress(items, [id(item) not in ids for item in items]))
