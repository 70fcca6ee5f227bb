"""Reads a dataclass from JSON that a person may have edited, guided only by its annotations.

A field may be a bool, int, float or str, `T | None`, a tuple, a dict or another dataclass.
`Annotated[T, check]` also passes the value through `check`, which may raise `BadInput`.
msgspec does not fit: it rejects a whole file for one wrong value, and drops unknown keys.
"""

from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from game.errors import BadInput
from game.files.json_text import Table
from game.files.text import canonical, misspelling_of, quote, unknown
from game.files.values import flag, integer, number

_LARGEST = 10**12


def between(least: float, most: float = _LARGEST) -> Callable[[float], float]:
    def check(value: float) -> float:
        number(value, least, most)
        return value

    return check


class Reader:
    """Also tidies the JSON for saving: known keys are respelt, and wrong values are removed.

    Unknown keys stay in it, because they may belong to a later release.
    """

    def __init__(self) -> None:
        self.wrong: list[str] = []  # a message for each value that was not used
        self.misspelt: list[str] = []  # and for each unknown key that is close to a known one

    def read(self, kind: Any, value: Any, name: str = "") -> Any:
        origin = get_origin(kind)
        args = get_args(kind)
        if origin is Annotated:
            return args[1](self.read(args[0], value, name))
        if type(None) in args:
            return None if value is None else self.read(args[0], value, name)
        if origin is tuple:
            items = value if isinstance(value, list) else [value]
            kinds = args[:1] * len(items) if args[-1] is ... else args
            if len(items) != len(kinds):
                raise BadInput(f"{quote(value)} is not a list of {len(kinds)} values")
            return tuple(map(self.read, kinds, items))
        if origin is dict or is_dataclass(kind):
            if not isinstance(value, dict):
                raise BadInput(f"{quote(value)} is not a table")
            if origin is None:
                return kind(**self._table(value, get_type_hints(kind, include_extras=True), name))
            keys = list(value if args[0] is str else args[0])  # any name, or an enum's members
            found = self._table(value, dict.fromkeys(keys, args[1]), name)
            return {args[0](key): item for key, item in found.items()}
        if kind is str:
            if not isinstance(value, str):
                raise BadInput(f"{quote(value)} is not text")
            return value
        if kind is bool:
            return flag(value)
        return {int: integer, float: number}[kind](value, -_LARGEST, _LARGEST)

    def _table(self, table: Table, kinds: Table, owner: str) -> Table:
        found: Table = {}
        typed = table.copy()
        table.clear()
        for index, (key, value) in enumerate(typed.items()):
            name = key if key in kinds else canonical(key)
            if name not in kinds:
                table[key] = value
                if index < 100 and misspelling_of(name, list(kinds), cutoff=0.85) is not None:
                    self.misspelt.append(str(unknown("name", key, kinds)))
                continue
            if name in found:  # under another spelling
                self.wrong.append(given_twice(key))
            try:
                found[name] = self.read(kinds[name], value, key)
                table[name] = value if isinstance(value, dict) else found[name]
            except BadInput as error:
                place = f" of {quote(owner)}" if owner else ""
                self.wrong.append(f"ignoring {quote(key)}{place}: {error}")
        return found


def given_twice(key: str) -> str:
    return f"{quote(key)} is given more than once, and only the last counts"


def apply_changes(stored: Table, before: Table, now: Table) -> Table:
    """`stored`, with whatever was added, changed or removed between `before` and `now`."""
    merged = {key: value for key, value in stored.items() if key in now or key not in before}
    for key, value in now.items():
        if isinstance(value, dict):
            old = value if stored.get(key) is None else stored[key]
            merged[key] = apply_changes(old, before.get(key) or {}, value)
        elif key not in before or before[key] != value:
            merged[key] = value
    return merged
