"""`rewind.report()`: which paths take the time of recording, and the memory of the history."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .history import History
from .kinds.base import Undo
from .kinds.for_pygame import SPRITE_PREFIX
from .kinds.variables import Variables
from .tracker import LEAVERS, Tracker
from .world import World

_ROWS = 8  # for time, and as many again for memory
_GLOBALS = "(global variables)"
_COMING_AND_GOING = "(following the objects that come and go)"
_GONE = "(objects that have left the game)"


def report(world: World, tracker: Tracker, history: History) -> str:
    """The items of a container share one path, such as `level.enemies[*].rect`."""
    paths = {id(place.thing): _general(place.path) for place in world.walk()}
    seconds: Any = Counter({_COMING_AND_GOING: 2 * tracker.seconds})  # A step has two looks.
    for table in tracker.tables.values():
        for page in table.due_pages():
            sizes = [table.kind.size(thing) for thing in page.things]
            total = sum(sizes) or 1
            for thing, size in zip(page.things, sizes, strict=True):
                share = size / total
                seconds[paths.get(id(thing), _GONE)] += 2 * page.seconds * share

    entries = [entry for moment in history.moments for entry in moment.undo]
    leavers = {k: v for e in entries if e.kind is LEAVERS for k, v in zip(*e.olds, strict=True)}
    memory = Counter({"(the clock)": sum(moment.clock_size for moment in history.moments)})
    for entry in entries:
        for path, size in _shares(entry, paths, leavers):
            memory[path] += size
    memory[_GONE] += sum(leavers.values())

    top = dict(memory.most_common(_ROWS) + seconds.most_common(_ROWS))
    rows = [(seconds[path], memory[path], path) for path in top]
    rows.sort(key=lambda row: -max(row[0] / (seconds.total() or 1), row[1] / (history.size or 1)))
    rows.insert(0, (seconds.total(), history.size, f"in all, for {history.steps} steps"))
    lines = [f"{time * 1e3:9.3f} {size / 1e6:8.2f}  {path}" for time, size, path in rows]
    return "\n".join([f"{'ms a step':>9} {'MB':>8}  Path", *lines])


def _shares(
    entry: Undo, paths: dict[int, str], leavers: dict[int, int]
) -> Iterator[tuple[str, int]]:
    """A replaced object, such as a sprite's last image, counts for the variable that held it."""
    for number, thing in enumerate(entry.things):
        path = paths.get(id(thing), _GONE)
        size = entry.size // len(entry.things)
        if isinstance(entry.kind, Variables):
            key = entry.where[number]
            if type(key) is str:
                path = _general(path.removeprefix(_GLOBALS) + entry.kind.label.format(key))
            size += leavers.pop(id(entry.olds[number]), 0)
        yield path, size


def _general(path: str) -> str:
    return (
        re.sub(r"\[[^'\]][^\]]*\]", "[*]", path).replace(SPRITE_PREFIX, "").lstrip(".") or _GLOBALS
    )
