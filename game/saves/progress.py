"""What the player has achieved. A field added here is read, checked and saved: see schema.py.

Best times are in world steps, so that neither frame rate nor game speed changes them. Time played
is in real seconds.
"""

from dataclasses import dataclass, field, fields
from typing import Annotated

from game.saves.schema import between

Count = Annotated[int, between(0)]


@dataclass(frozen=True, slots=True)
class Record:
    """The best of all runs of one level. More is better, unless a field says otherwise."""

    finished: bool = False
    best_steps: Count | None = field(default=None, metadata={"better": min})
    coins: Count = 0


@dataclass(slots=True)
class Records:
    levels: dict[str, Record] = field(default_factory=dict)
    seconds_played: Annotated[float, between(0)] = 0.0

    def of(self, level: str) -> Record:
        return self.levels.get(level, Record())

    def add(self, level: str, run: Record) -> None:
        """Keep whatever is better in `run`. A run that does not count has no `best_steps`."""
        best = {}
        for item in fields(run):
            values = {getattr(record, item.name) for record in (self.of(level), run)} - {None}
            best[item.name] = item.metadata.get("better", max)(values, default=None)
        self.levels[level] = Record(**best)
