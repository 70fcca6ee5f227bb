"""Comparing by identity at the speed of C. It relies on how CPython lays out objects.

`==` would not do. It runs the game's own `__eq__`, and overlooks an object that has been swapped
for an equal one. But a list is an array of addresses, and two arrays can be compared as bytes.
"""

from collections.abc import Iterable, Iterator
from ctypes import c_void_p, memmove, sizeof, string_at
from gc import get_referents
from itertools import accumulate, chain, compress, count, pairwise
from operator import is_not
from typing import Any, NamedTuple

WORD = sizeof(c_void_p)
_LIST_ARRAY_AT = list.__basicsize__ - 2 * WORD  # A list ends with its array and its capacity.
_SHORT = 16  # a run of items that is not worth splitting
_ANCHOR = 4  # items, to find where a run has moved to

Run = tuple[int, int]  # a start and a stop


class Flat(NamedTuple):
    """Some objects, and their addresses. Holding the objects keeps the addresses from reuse."""

    items: list[Any]
    addresses: bytes

    def cut(self, start: int, stop: int) -> "Flat":
        return Flat(self.items[start:stop], self.addresses[start * WORD : stop * WORD])

    def matches(self, run: Run, other: "Flat", its_run: Run) -> bool:
        """Whether a run of these items is the same as a run of the other's."""
        ours = self.addresses[run[0] * WORD : run[1] * WORD]
        return ours == other.addresses[its_run[0] * WORD : its_run[1] * WORD]


class Splice(NamedTuple):
    """A run of the old items, and the run of new items that took its place."""

    old_start: int
    old_stop: int
    new_start: int
    new_stop: int


def flatten(containers: Iterable[Iterable[Any]]) -> Flat:
    """The items of all these containers, in one row."""
    return _with_addresses(list(chain.from_iterable(containers)))


def referents(things: tuple[Any, ...]) -> Flat:
    """All that the garbage collector sees in these objects. Nothing is quicker to read.

    For a dict, that leaves out keys that are strings. The order depends on the version of Python.
    """
    return _with_addresses(get_referents(*things))


def _with_addresses(items: list[Any]) -> Flat:
    array = c_void_p.from_address(id(items) + _LIST_ARRAY_AT).value
    return Flat(items, string_at(array, len(items) * WORD) if array else b"")


def runs_of(old_lengths: list[int], new_lengths: list[int]) -> Iterator[tuple[Run, Run]]:
    """For each container in a row: where its items were, and where they are."""
    old, new = (pairwise(accumulate(each, initial=0)) for each in (old_lengths, new_lengths))
    return zip(old, new, strict=True)


def changed_positions(old: Flat, new: Flat) -> list[int]:
    """Where two rows of one length hold different objects."""
    return list(compress(count(), map(is_not, old.items, new.items)))


def splices(old: Flat, new: Flat) -> list[Splice]:
    """The runs that differ, in order. A long list costs only what changed in it."""
    whole = Splice(0, len(old.items), 0, len(new.items))
    if whole.old_stop <= _SHORT:
        return [whole]
    if whole.old_stop == whole.new_stop:
        positions = changed_positions(old, new)
        if len(positions) * 8 <= whole.old_stop:  # Otherwise the items may have shifted.
            return [Splice(at, at + 1, at, at + 1) for at in positions]
    return list(_split(old.addresses, new.addresses, whole))


def differing(old: Flat, new: Flat, runs: list[Splice]) -> tuple[list[int], list[int]]:
    """The positions in each row that are in one of these runs, or that differ between the runs."""
    olds: list[int] = []
    news: list[int] = []
    a = c = 0
    for run in (*runs, Splice(len(old.items), len(old.items), len(new.items), len(new.items))):
        if not old.matches((a, run.old_start), new, (c, run.new_start)):
            positions = changed_positions(old.cut(a, run.old_start), new.cut(c, run.new_start))
            olds += [a + at for at in positions]
            news += [c + at for at in positions]
        olds += range(run.old_start, run.old_stop)
        news += range(run.new_start, run.new_stop)
        a, c = run.old_stop, run.new_stop
    return olds, news


def _split(old: bytes, new: bytes, run: Splice) -> Iterator[Splice]:
    """Trim the ends that match. Then find the old middle among the new items, and do each half."""
    a, b, c, d = run
    same = _common_words(old[a * WORD : b * WORD], new[c * WORD : d * WORD])
    a, c = a + same, c + same
    same = _common_words(old[a * WORD : b * WORD][::-1], new[c * WORD : d * WORD][::-1])
    b, d = b - same, d - same
    middle = (a + b) // 2
    anchor = old[middle * WORD : (middle + _ANCHOR) * WORD]
    found = new.find(anchor, c * WORD, d * WORD) if b - a > _SHORT else -1
    if found >= 0 and found % WORD == 0:
        yield from _split(old, new, Splice(a, middle, c, found // WORD))
        yield from _split(old, new, Splice(middle, b, found // WORD, d))
    elif a < b or c < d:
        yield Splice(a, b, c, d)


def _common_words(one: bytes, other: bytes) -> int:
    """How many addresses match at the start, by bisection."""
    low, high = 0, min(len(one), len(other)) // WORD
    while low < high:
        middle = (low + high + 1) // 2
        if one.startswith(other[low * WORD : middle * WORD], low * WORD):
            low = middle
        else:
            high = middle - 1
    return low


def read_fields(cls: Any, thing: object) -> bytes:
    """The C fields that an instance has from `cls`."""
    return string_at(id(thing) + object.__basicsize__, cls.__basicsize__ - object.__basicsize__)


def write_fields(thing: object, fields: bytes) -> None:
    """The fields must come from the same class, and no pointer in them may be lost or doubled."""
    memmove(id(thing) + object.__basicsize__, fields, len(fields))
