"""The moments that a rewind can go back to, within a limit on their number and on their memory."""

import logging
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from .countdowns import Saved
from .kinds.base import Undo
from .kinds.values import weigh_saved

_log = logging.getLogger(__package__)
_ENTRY_BYTES = 250  # for an `Undo` itself, and for the headers of its columns
_MOMENT_BYTES = 500


@dataclass(slots=True)
class Moment:
    """The world just after one step."""

    clock: tuple[Any, ...]
    countdowns: Saved
    clock_size: int  # the bytes of those two
    undo: list[Undo] = field(default_factory=list)  # for all the changes up to the next moment
    undo_size: int = 0


class History:
    """Oldest first. The last moment is the present step, which is not one to go back to."""

    def __init__(self, most_steps: int, most_bytes: float) -> None:
        self.moments: deque[Moment] = deque()
        self.size = 0  # in bytes
        self.most_bytes = most_bytes
        self._most_steps = most_steps
        self._told: set[str] = set()

    @property
    def steps(self) -> int:
        return max(len(self.moments) - 1, 0)

    def add_moment(self, clock: tuple[Any, ...], countdowns: Saved) -> None:
        earlier = self.moments[-1].clock if self.moments else None
        size = _MOMENT_BYTES + weigh_saved(clock, earlier) + 300 * len(countdowns.states)
        self.moments.append(Moment(clock, countdowns, size))
        self.size += size
        if self.steps > self._most_steps:
            self._remove(self.moments.popleft())

    def add_changes(self, undo: list[Undo]) -> None:
        if undo and self.moments:
            size = sum(entry.size + _ENTRY_BYTES for entry in undo)
            self.moments[-1].undo += undo
            self.moments[-1].undo_size += size
            self.size += size

    def take_changes(self) -> list[Undo]:
        """Remove and return the changes since the last moment."""
        moment = self.moments[-1]
        undo, moment.undo = moment.undo, []
        self.size -= moment.undo_size
        moment.undo_size = 0
        return undo

    def step_back(self) -> list[Undo]:
        """Remove the last moment, and return the changes since the one before it."""
        later = self.take_changes()
        self._remove(self.moments.pop())
        return self.take_changes() + later

    def _remove(self, moment: Moment) -> None:
        self.size -= moment.clock_size + moment.undo_size

    def keep_within_budget(self, unsure_bytes: int) -> None:
        """`unsure_bytes` are those of new objects, which may turn out to be the history's."""
        room = self.most_bytes - min(unsure_bytes, self.most_bytes / 4)
        while self.moments and self.size > room:
            self._remove(self.moments.popleft())
            if self.is_first_time("budget"):
                _log.warning(
                    "The rewind's history has reached megabytes=%g, so it holds fewer seconds than "
                    "were asked for. print(rewind.report()) shows what takes the memory",
                    self.most_bytes / 1e6,
                )

    def clear(self) -> None:
        self.moments.clear()
        self.size = 0

    def is_first_time(self, cause: str) -> bool:
        """True the first time that this cause shortens the history."""
        is_new = cause not in self._told
        self._told.add(cause)
        return is_new

    def end(self, cause: str) -> None:
        """Forget the past because of something that cannot be undone, and say so once."""
        if self.is_first_time(cause):
            _log.warning("A rewind cannot go back past this moment: %s", cause)
        self.clear()
