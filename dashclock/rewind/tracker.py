"""Keeps the state of every object in the world, and finds what has changed since the last look."""

from array import array
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import compress, islice
from sys import getrefcount
from time import perf_counter
from typing import Any

from .kinds.base import SCALARS, CannotSeeInto, Kind, Kinds, Look, Undo, weigh
from .table import Table, TableInTurn
from .world import World

_GROWTH = 1.25  # A search begins when the looks have this many times the work that they had.
_PICTURE_WORK = 500  # Work is counted in bytes, but pixels that never change cost little.


# An undo of this kind has the ids and sizes of some objects that have left the game. It also says
# which of their variables belong to the world, for when they return.
LEAVERS = Kind()


class Tracker:
    """Follows the objects as they come and go."""

    def __init__(self, world: World, most_new_bytes: float = 8e6) -> None:
        self.world = world
        self.tables: dict[Kind, Table] = {}
        self.hidden: list[Any] = []  # objects found in the last look that it cannot see into
        self._things: dict[int, Any] = {}  # by id
        self._kinds: dict[int, Kinds] = {}
        self.seconds = 0.0  # the average time that a look spends on objects that come and go
        self._looks = 0
        self._to_follow: list[Any] = []  # at the next look

        # The search for objects that have left the game
        self._unreached: set[int] = set()  # those not found yet; empty between searches
        self._to_search: list[int] = []  # those found, whose parts are still to be seen
        self._work_left = 0  # The next search begins when new objects have added this much work,
        self._most_new_bytes = most_new_bytes  # or this many bytes.
        self._new_bytes = 0  # of the objects that came since the last search began
        self._searched_bytes = 0  # of those that came between that search and the one before

    @property
    def unsure_bytes(self) -> int:
        """Those of recent objects and of our copies of them. They may have left the game unseen."""
        return 2 * (self._new_bytes + self._searched_bytes)

    def all_things(self) -> dict[int, Any]:
        """The tracked objects, by id."""
        return self._things.copy()

    def things(self, kind: Kind) -> list[Any]:
        """The tracked objects that have this kind of state."""
        table = self.tables.get(kind)
        return [self._things[key] for key in table.page_of] if table else []

    def follow(self, things: Iterable[Any]) -> None:
        """Track these too, from the next look until they are found to be out of reach."""
        self._to_follow += things

    def look(self, *, by_step: bool, everything: bool = False, first: bool = False) -> Look:
        """Find the changes since the last look. At the `first`, nothing counts as new."""
        self._looks += 1
        self.hidden = []
        world = self.world
        look = Look(self._looks, by_step, world.ignored_names, world.code.deletes, everything)
        for table in self.tables.values():
            if table.kind.changes:
                table.look(look)

        start = perf_counter()
        known = len(self._things)
        roots = [root for _, root in world.all_roots()]
        self._follow([*look.found, *self._to_follow, *roots])
        self._to_follow.clear()
        look.found.clear()
        if first:
            self._new_bytes = 0
            self._plan_next_search()
        else:
            self._search(look, roots, 2 * (len(self._things) - known))
        for table in self.tables.values():
            table.end_look(look, first=first)
        self.seconds += (perf_counter() - start - self.seconds) / 32
        return look

    def undo(self, entries: list[Undo]) -> None:
        """Undo these changes, last first. The next look sees that as changes too."""
        for entry in reversed(entries):
            if entry.kind is LEAVERS:
                for kind, thing, owned in entry.where:  # They belong to the world as they did.
                    self.tables[kind].owned.setdefault(id(thing), owned)
                    self._to_follow.append(thing)
            else:
                entry.kind.undo(entry)

    # Objects come

    def _follow(self, found: list[Any]) -> None:
        """Start to track whichever of these objects are new, and all that they hold."""
        while found:
            objects = {id(each): each for each in found if type(each) not in SCALARS}
            if reached := self._unreached and self._unreached.intersection(objects):
                self._unreached -= reached
                self._to_search += reached
            new: dict[Kinds, list[Any]] = defaultdict(list)
            for thing in [each for key, each in objects.items() if key not in self._things]:
                try:
                    new[self.world.kinds(thing)].append(thing)
                except CannotSeeInto:
                    self.hidden.append(thing)
            found = []
            for kinds, things in new.items():
                found += self._adopt(kinds, things) if kinds else ()

    def _adopt(self, kinds: Kinds, things: list[Any]) -> list[Any]:
        self._things.update(zip(map(id, things), things, strict=True))
        self._kinds.update(dict.fromkeys(map(id, things), kinds))
        held: list[Any] = []
        for kind in kinds:
            if kind not in self.tables:
                self.tables[kind] = (TableInTurn if kind.in_turn else Table)(kind)
            sizes = list(map(kind.size, things))
            self.tables[kind].add(things, sizes)
            self._new_bytes += sum(sizes)
            self._work_left -= _PICTURE_WORK * len(things) if kind.in_turn else sum(sizes)
            held += kind.held(things, self.world.ignored_names)
        return held

    # Objects go

    def _search(self, look: Look, roots: list[Any], extra: int) -> None:
        """Stop tracking the objects that have left the game.

        One whole search would be a hitch, so each look does a share. It misses nothing that the
        game moves meanwhile, because whatever a changed object holds goes through `_follow`.
        """
        if not self._unreached:
            if self._work_left > 0 and self._new_bytes < self._most_new_bytes:
                return
            self._unreached = set(self._things)
            self._to_search = []
            self._searched_bytes, self._new_bytes = self._new_bytes, 0
            self._follow(roots)

        share = 100 + len(self._things) // 100 + extra
        while self._to_search and share > 0:
            keys = self._to_search[-share:]
            del self._to_search[-share:]
            share -= len(keys)
            self._follow(self._held_by(keys))
        if not self._to_search:
            self._drop(list(islice(self._unreached, max(share, 200))), look)
            for kind in [kind for kind in self.tables if kind.weak]:  # What is still alive returns.
                self._follow(list(kind.held(self.things(kind), self.world.ignored_names)))
        if not self._unreached:
            self._plan_next_search()

    def _by_kind(self, keys: list[int]) -> dict[Kind, list[Any]]:
        groups: dict[Kinds, list[Any]] = defaultdict(list)
        for key in keys:
            groups[self._kinds[key]].append(self._things[key])
        by_kind: dict[Kind, list[Any]] = defaultdict(list)
        for kinds, things in groups.items():
            for kind in kinds:
                by_kind[kind] += things
        return by_kind

    def _held_by(self, keys: list[int]) -> list[Any]:
        """What these objects keep alive."""
        held: list[Any] = []
        for kind, things in self._by_kind(keys).items():
            held += () if kind.weak else kind.held(things, self.world.ignored_names)
        return held

    def _plan_next_search(self) -> None:
        work = sum(
            _PICTURE_WORK * len(table.pages) if kind.in_turn else table.size
            for kind, table in self.tables.items()
        )
        self._work_left = 20_000 + int(work * (_GROWTH - 1))

    def _drop(self, keys: list[int], look: Look) -> None:
        sizes = dict.fromkeys(keys, 0)
        owners: list[Any] = []
        for kind, things in self._by_kind(keys).items():
            owners += self._take_out(kind, things, look)
            contents = weigh([*kind.held(things, frozenset())]) // len(things)
            for key, size in zip(map(id, things), map(kind.size, things), strict=True):
                sizes[key] += size + contents
        self._unreached.difference_update(keys)
        deque(map(self._kinds.pop, keys), maxlen=0)

        # What nothing else holds is about to be freed, so the history does not keep it alive.
        things = [*map(self._things.pop, keys), object()]
        *counts, unheld = map(getrefcount, things)
        is_held = [count > unheld for count in counts]
        weights = array("Q", compress(keys, is_held)), array("Q", compress(sizes.values(), is_held))
        if size := sum(weights[1]):
            look.leavers.append(Undo(LEAVERS, (), owners, weights, size + 16 * len(keys)))

    def _take_out(self, kind: Kind, things: list[Any], look: Look) -> list[Any]:
        """Their last state is recorded, in case the main loop reuses them before they return."""
        table = self.tables[kind]
        if kind.in_turn:
            for page in [table.page_of[id(thing)] for thing in things]:
                if page.saved and page.looked != look.number:
                    table.compare(page, look)
        owners = [
            (kind, each, table.owned.pop(id(each))) for each in things if id(each) in table.owned
        ]
        look.leavers += [kind.whole(thing, owned) for _, thing, owned in owners]
        table.remove(map(id, things))
        return owners
