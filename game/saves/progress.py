"""What the player has achieved. A field added here is read, checked and saved: see schema.py.

Best times are in world steps, so that neither frame rate nor game speed changes them. Time played
is in real seconds.
"""

from dataclasses import dataclass, field, fields
from typing import Annotated, Self

from game.saves.schema import between

Count = Annotated[int, between(0)]

UNKNOWN_COURSE = "unknown"
"""Version 1 of progress.json did not name the course of a record."""


@dataclass(frozen=True, slots=True)
class Record:
    """The best of all runs on one course. More is better, unless a field says otherwise."""

    finished: bool = False
    best_steps: Count | None = field(default=None, metadata={"better": min})
    coins: Count = 0
    course: str = UNKNOWN_COURSE  # see courses.py


@dataclass(slots=True)
class Records:
    levels: dict[str, Record] = field(default_factory=dict)  # each on the course last won
    seconds_played: Annotated[float, between(0)] = 0.0
    older: dict[str, dict[str, Record]] = field(default_factory=dict)  # by level, then by course

    def of(self, level: str) -> Record:
        """The level's latest record, which may be from before the level changed."""
        return self.levels.get(level, Record())

    def on_course(self, level: str, course: str) -> Record | None:
        return self._by_course(level).get(course)

    def add(self, level: str, run: Record) -> None:
        """Keep whatever is better in `run`. A run that does not count has no `best_steps`."""
        others = self._by_course(level)
        self.levels[level] = _best_of(others.pop(run.course, run), run)
        self.older.pop(level, None)
        if others:
            self.older[level] = others

    def merge(self, other: Self) -> None:
        """Take in the records that another running copy of the game has saved."""
        for level in other.levels | other.older:
            latest = self.of(level)
            for record in other._by_course(level).values():
                self.add(level, record)
            if latest.course != UNKNOWN_COURSE:
                self.add(level, latest)

    def _by_course(self, level: str) -> dict[str, Record]:
        found = {record.course: record for record in self.older.get(level, {}).values()}
        if latest := self.levels.get(level):
            found[latest.course] = _best_of(found.pop(latest.course, latest), latest)
        return found


def _best_of(one: Record, other: Record) -> Record:
    best = {}
    for item in fields(one):
        values = {getattr(one, item.name), getattr(other, item.name)} - {None}
        best[item.name] = item.metadata.get("better", max)(values, default=None)
    return Record(**best)
