"""What the player has achieved, and its form in progress.json.

Best times are world steps, so that neither frame rate nor game speed changes them. Time played is
real seconds.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from game.errors import BadInput
from game.files.text import quote
from game.files.values import flag, integer, number
from game.levels.markup import Node

_MOST = 10**12


@dataclass(frozen=True, slots=True)
class Record:
    """The best of all runs of one level."""

    finished: bool = False
    best_steps: int | None = None
    coins: int = 0


@dataclass(slots=True)
class Records:
    levels: dict[str, Record] = field(default_factory=dict)
    seconds_played: float = 0.0

    def of(self, level: str) -> Record:
        return self.levels.get(level, Record())

    def add(self, level: str, run: Record) -> None:
        """Keep whatever is better in `run`. One that may set no best time has no `best_steps`."""
        old = self.of(level)
        times = [steps for steps in (old.best_steps, run.best_steps) if steps is not None]
        self.levels[level] = Record(
            old.finished or run.finished, min(times, default=None), max(old.coins, run.coins)
        )


_Checks = dict[str, Callable[[object], object]]
_RECORD_CHECKS: _Checks = {
    "finished": flag,
    "best_steps": lambda value: None if value is None else integer(value, 0, _MOST),
    "coins": lambda value: integer(value, 0, _MOST),
}


def _table(value: object) -> Node:
    if not isinstance(value, dict):
        raise BadInput(f"{quote(value)} is not a table")
    return value


def _checked(node: Node, checks: _Checks, place: str, complaints: list[str]) -> Node:
    clean = dict(node)
    for key in (key for key in checks if key in node):
        try:
            clean[key] = checks[key](node[key])
        except BadInput as error:
            del clean[key]
            complaints.append(f"ignoring {quote(key)}{place}: {error}")
    return clean


def clean_records(node: Node, complaints: list[str]) -> Node:
    """Known values are checked. The rest may be a later release's, and stay."""
    checks: _Checks = {"seconds_played": lambda value: number(value, 0, _MOST), "levels": _table}
    clean = _checked(node, checks, "", complaints)
    levels = clean.get("levels", {})
    levels = _checked(levels, dict.fromkeys(levels, _table), "", complaints)
    clean["levels"] = {
        name: _checked(record, _RECORD_CHECKS, f" of {quote(name)}", complaints)
        for name, record in levels.items()
    }
    return clean


def read_records(clean: Node) -> Records:
    levels = {
        name: Record(**{key: record[key] for key in _RECORD_CHECKS if key in record})
        for name, record in clean.get("levels", {}).items()
    }
    return Records(levels, clean.get("seconds_played", 0.0))


def merge_records(stored: Node, seconds_before: float, now: Records) -> Node:
    """The better of each record, and the time that this copy has added since it last saved."""
    merged = read_records(stored)
    for name, record in now.levels.items():
        merged.add(name, record)
    seconds = max(merged.seconds_played, seconds_before) + now.seconds_played - seconds_before
    levels = {
        name: stored["levels"].get(name, {}) | asdict(record)
        for name, record in merged.levels.items()
    }
    return stored | {"seconds_played": round(seconds, 3), "levels": levels}
