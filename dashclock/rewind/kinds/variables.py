"""State that is a set of variables, each of which joins the world when a step first changes it."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, chain, repeat
from operator import itemgetter
from types import CellType
from typing import Any, NamedTuple

from .base import Kind, Look, Owned, Page, Parts, Undo, weigh
from .memory import Flat, changed_positions, differing, flatten, referents, runs_of, splices

UNSET: Any = object()  # the value of a variable that does not exist
# Keys that are not strings are the members of a collection, as a list's items are. Once a step has
# added or removed one, all additions and removals go back, and so does the order of the keys.
_MEMBERS: Any = object()
_ALL: Any = object()  # in place of more keys than are worth remembering
_SPARE_KEYS = 1_000


class _Plan(NamedTuple):
    """Which variables a step changed. The next step often changes the very same ones."""

    positions: list[int]
    pick: Callable[[list[Any]], tuple[Any, ...]]  # takes the values of those that are recorded
    things: tuple[Any, ...]
    keys: tuple[Any, ...]


class _Outline(NamedTuple):
    """What shows quickly that no attribute of a page's objects has changed."""

    things: tuple[Any, ...]
    dicts: tuple[Any, ...]
    in_things: Flat  # what the garbage collector sees in each of those two
    in_dicts: Flat
    classes_and_dicts: Flat


@dataclass(slots=True)
class _Saved:
    """The variables of a page's objects, end to end."""

    sources: Any  # what they are read from
    lengths: list[int]
    keys: Flat
    values: Flat
    plan: _Plan | None = None
    outline: Any = None  # for attributes


class Variables(Kind):
    """The entries of a dict. The subclasses find their variables in other places."""

    changes = True
    base: Any = dict  # Its methods are called in place of a subclass's own.

    def __init__(self, label: str = "[{!r}]", hidden: Iterable[str] = ()) -> None:
        super().__init__(label=label)
        self.hidden = frozenset(hidden)

    def mapping(self, thing: Any) -> Any:
        """The dict that holds its variables."""
        return thing

    def entries(self, thing: Any) -> Parts:
        entries: Parts = self.base.items(self.mapping(thing))
        return entries

    def parts(self, thing: Any) -> Parts:
        entries = list(self.entries(thing))
        return entries + [("a key", key) for key, _ in entries if type(key) is not str]

    def value(self, thing: Any) -> object:
        return [key for key, _ in self.entries(thing) if type(key) is str]

    def size(self, thing: Any) -> int:
        return 200 + 40 * len(self.base.keys(self.mapping(thing)))

    # Comparing

    def read(self, things: list[Any]) -> _Saved:
        mappings = list(map(self.mapping, things))
        views = list(map(self.base.keys, mappings)), list(map(self.base.values, mappings))
        return _Saved(views, *self._read_again(views))

    def _read_again(self, sources: Any) -> tuple[list[int], Flat, Flat]:
        keys, values = sources
        return list(map(len, keys)), flatten(keys), flatten(values)

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        sources = page.saved.sources
        return self._compare_with(_Saved(sources, *self._read_again(sources)), page, look, owned)

    def _compare_with(self, new: _Saved, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        old: _Saved = page.saved
        page.saved = new
        if new.lengths != old.lengths or new.keys.addresses != old.keys.addresses:
            return self._compare_each(page.things, old, new, look, owned)
        new.plan = old.plan
        if new.values.addresses == old.values.addresses:
            return ()

        positions = changed_positions(old.values, new.values)
        plan = old.plan
        changed: Sequence[Any] = ()
        if plan and look.by_step and plan.positions == positions:
            self._follow(plan.things, plan.keys, plan.pick(new.values.items), look)
        else:
            plan, changed = self._make_plan(page.things, new, positions, look, owned)
            new.plan = plan if look.by_step else old.plan
        if plan.things:
            olds = plan.pick(old.values.items)
            shared = plan is old.plan
            size = weigh(olds) + (0 if shared else 16 * len(olds))
            look.undo.append(Undo(self, plan.things, plan.keys, olds, size))
        return changed

    def _make_plan(
        self, things: list[Any], new: _Saved, positions: list[int], look: Look, owned: Owned
    ) -> tuple[_Plan, list[Any]]:
        """The keys are as they were, so a position says which variable of which object it is."""
        ends = list(accumulate(new.lengths))
        all_keys = new.keys.items
        skipped = self.hidden | look.ignored
        changes = [(at, things[bisect_right(ends, at)], all_keys[at]) for at in positions]
        rows = [row for row in changes if type(row[2]) is not str or row[2] not in skipped]
        seen, holders, keys = _columns(rows)
        self._follow(holders, keys, _picker(seen)(new.values.items), look)
        kept = [row for row in rows if _in_world(row[1], row[2], look, owned)]
        recorded, kept_holders, kept_keys = _columns(kept)
        plan = _Plan(positions, _picker(recorded), kept_holders, kept_keys)
        return plan, [thing for _, thing, _ in changes]

    def _compare_each(
        self, things: list[Any], old: _Saved, new: _Saved, look: Look, owned: Owned
    ) -> list[Any]:
        changed = []
        rows: list[tuple[Any, Any, Any]] = []
        for thing, (was, now) in zip(things, runs_of(old.lengths, new.lengths), strict=True):
            if not (
                old.keys.matches(was, new.keys, now) and old.values.matches(was, new.values, now)
            ):
                changed.append(thing)
                before = old.keys.cut(*was), old.values.cut(*was)
                after = new.keys.cut(*now), new.values.cut(*now)
                rows += self._changes_in(thing, before, after, look, owned)
        if rows:
            holders, keys, olds = _columns(rows)
            orders = sum(64 * len(old) for _, key, old in rows if key is _MEMBERS)
            look.undo.append(Undo(self, holders, keys, olds, weigh(keys + olds) + orders))
        return changed

    def _changes_in(
        self,
        thing: Any,
        before: tuple[Flat, Flat],
        after: tuple[Flat, Flat],
        look: Look,
        owned: Owned,
    ) -> list[tuple[Any, Any, Any]]:
        """Rows of (object, key, old value) for one object, whose keys may have come and gone."""
        runs = splices(before[0], after[0])
        olds, news = differing(before[1], after[1], runs)
        was, now = _by_key_id(*before, olds), _by_key_id(*after, news)
        removed = [(key, old, UNSET) for at, (key, old) in was.items() if at not in now]
        changes = removed + [
            (key, old, new)
            for at, (key, new) in now.items()
            if (old := was.get(at, (key, UNSET))[1]) is not new
        ]
        rows = []
        for key, old, new in changes:
            is_name = type(key) is str
            if is_name and (key in self.hidden or key in look.ignored):
                continue
            self._follow((thing, thing), (key, key), (key, new), look)
            is_member = not is_name and (old is UNSET or new is UNSET)
            if _in_world(thing, _MEMBERS if is_member else key, look, owned):
                rows.append((thing, key, old))
        if look.by_step and len(owned.get(id(thing), ())) > len(after[0].items) + _SPARE_KEYS:
            owned[id(thing)] = {_ALL}

        keys = before[0]
        is_reordered = keys.addresses != after[0].addresses
        if is_reordered and (rows or (not changes and _in_world(thing, _MEMBERS, look, owned))):
            moved = chain.from_iterable(range(run.old_start, run.old_stop) for run in runs)
            places = tuple((at, keys.items[at]) for at in moved)
            rows.insert(0, (thing, _MEMBERS, places))
        return rows

    def _follow(
        self, things: Sequence[Any], keys: Sequence[Any], values: Sequence[Any], look: Look
    ) -> None:
        look.found += values

    # Undoing

    def whole(self, thing: Any, owned: Collection[Any]) -> Undo:
        entries = dict(self.entries(thing))
        members = [key for key in entries if type(key) is not str] if _MEMBERS in owned else []
        keys = tuple(entries if _ALL in owned else {*owned, *members} - {_MEMBERS})
        olds = tuple(entries.get(key, UNSET) for key in keys)
        return Undo(self, (thing,) * len(keys), keys, olds, 24 * len(keys))

    def undo(self, undo: Undo) -> None:
        for thing, key, old in zip(
            undo.things[::-1], undo.where[::-1], undo.olds[::-1], strict=True
        ):
            if key is _MEMBERS:
                self._reorder(thing, old)
            else:
                self._put(thing, key, old)

    def _put(self, thing: Any, key: Any, value: Any) -> None:
        mapping = self.mapping(thing)
        if value is not UNSET:
            self.base.__setitem__(mapping, key, value)
        elif self.base.__contains__(mapping, key):
            self.base.__delitem__(mapping, key)

    def _reorder(self, thing: Any, places: tuple[tuple[int, Any], ...]) -> None:
        """Move these keys back to the places that they had."""
        mapping = self.mapping(thing)
        entries = dict(self.entries(thing))
        moved = {key for _, key in places}
        keys = [key for key in entries if key not in moved]
        for at, key in places:
            if key in entries:
                keys.insert(at, key)
        if flatten([keys]).addresses != flatten([entries]).addresses:
            self.base.clear(mapping)
            for key in keys:
                self.base.__setitem__(mapping, key, entries[key])


class OrderedVariables(Variables):
    """The entries of an OrderedDict, which keeps its own record of their order."""

    base = OrderedDict


class Attributes(Variables):
    """An object's `__dict__`. Which dict that is, and which class it has, are variables too."""

    def __init__(self, hidden: Iterable[str] = ()) -> None:
        super().__init__(".{}", hidden)

    def mapping(self, thing: Any) -> Any:
        return vars(thing)

    def parts(self, thing: Any) -> Parts:
        return (*vars(thing).items(), ("__class__", type(thing)))

    def read(self, things: list[Any]) -> _Saved:
        saved = super().read(things)
        both = tuple(things), tuple(map(vars, things))
        classes_and_dicts = flatten([map(type, things), both[1]])
        saved.outline = _Outline(*both, referents(both[0]), referents(both[1]), classes_and_dicts)
        return saved

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        old: _Outline = page.saved.outline
        in_things, in_dicts = referents(old.things), referents(old.dicts)
        same_things = in_things.addresses == old.in_things.addresses
        # Only a deletion can change the names and nothing else.
        if same_things and in_dicts.addresses == old.in_dicts.addresses and not look.deletes:
            return ()
        saved: _Saved = page.saved
        same_names = (
            look.by_step and not look.deletes and len(in_dicts.items) == len(saved.keys.items)
        )
        if same_names and old.in_dicts.addresses == saved.values.addresses:
            new = _Saved(saved.sources, saved.lengths, saved.keys, in_dicts)  # They are the values.
            changed = self._compare_with(new, page, look, owned)
        else:
            changed = super().compare(page, look, owned)
        page.saved.outline = old._replace(in_things=in_things, in_dicts=in_dicts)
        if not same_things:
            self._compare_classes_and_dicts(page, old.classes_and_dicts, look, owned)
        return changed

    def _compare_classes_and_dicts(self, page: Page, old: Flat, look: Look, owned: Owned) -> None:
        new = flatten([map(type, page.things), map(vars, page.things)])
        if new.addresses == old.addresses:
            return
        for at in changed_positions(old, new):
            is_dict, number = divmod(at, len(page.things))
            thing, key = page.things[number], "__dict__" if is_dict else "__class__"
            look.found += self.held([thing], look.ignored)
            if _in_world(thing, key, look, owned):
                look.undo.append(Undo(self, (thing,), (key,), (old.items[at],), self.size(thing)))
        page.saved = self.read(page.things)

    def _put(self, thing: Any, key: Any, value: Any) -> None:
        if key not in ("__class__", "__dict__"):
            super()._put(thing, key, value)
        elif value is not UNSET:
            object.__setattr__(thing, key, value)


class ClassAttributes(Variables):
    """A class's own attributes. Its dict can be read, but not written."""

    base = type(vars(object))

    def mapping(self, thing: Any) -> Any:
        return vars(thing)

    def parts(self, thing: Any) -> Parts:
        family = *thing.__bases__, *type.__subclasses__(thing), type(thing)
        return (*vars(thing).items(), *zip(repeat("__class__"), family))

    def _put(self, thing: Any, key: Any, value: Any) -> None:
        if value is not UNSET:
            type.__setattr__(thing, key, value)
        elif key in vars(thing):
            type.__delattr__(thing, key)

    def _reorder(self, thing: Any, places: tuple[tuple[int, Any], ...]) -> None:
        pass


class Slots(Variables):
    """Variables behind descriptors: the slots of one class, or a closure's cell."""

    def __init__(self, slots: dict[str, Any], label: str = ".{}") -> None:
        super().__init__(label)
        self._slots = slots

    def entries(self, thing: Any) -> Parts:
        return [(name, _get(slot, thing)) for name, slot in self._slots.items()]

    def size(self, thing: Any) -> int:
        return 48 + 8 * len(self._slots)

    def read(self, things: list[Any]) -> _Saved:
        sources = things[:], [len(self._slots)] * len(things), flatten([self._slots] * len(things))
        return _Saved(sources, *self._read_again(sources))

    def _read_again(self, sources: Any) -> tuple[list[int], Flat, Flat]:
        things, lengths, keys = sources
        columns = [_column(slot, things) for slot in self._slots.values()]
        return lengths, keys, flatten(zip(*columns, strict=True))

    def _put(self, thing: Any, key: Any, value: Any) -> None:
        if value is not UNSET:
            self._slots[key].__set__(thing, value)
        elif _get(self._slots[key], thing) is not UNSET:
            self._slots[key].__delete__(thing)


CELL = Slots({"": vars(CellType)["cell_contents"]}, label="")


def _get(slot: Any, thing: Any) -> Any:
    try:
        return slot.__get__(thing)
    except (AttributeError, ValueError):  # an unset slot, or an empty cell
        return UNSET


def _column(slot: Any, things: list[Any]) -> list[Any]:
    with suppress(AttributeError, ValueError):
        return list(map(slot.__get__, things))
    return [_get(slot, thing) for thing in things]


def _in_world(thing: Any, key: Any, look: Look, owned: Owned) -> bool:
    """Whether a change of this variable is to be recorded. A step's change makes that so."""
    if look.by_step:
        owned.setdefault(id(thing), set()).add(key)
        return True
    keys = owned.get(id(thing), ())
    return key in keys or _ALL in keys


def _picker(positions: Sequence[int]) -> Callable[[list[Any]], tuple[Any, ...]]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return lambda items: tuple(items[at] for at in positions)


def _columns(rows: list[tuple[Any, Any, Any]]) -> tuple[Any, Any, Any]:
    first, second, third = zip(*rows, strict=True) if rows else ((), (), ())
    return first, second, third


def _by_key_id(keys: Flat, values: Flat, positions: list[int]) -> dict[int, tuple[Any, Any]]:
    return {id(keys.items[at]): (keys.items[at], values.items[at]) for at in positions}
