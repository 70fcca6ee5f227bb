"""Each level's records, and its best run, kept as a replay in the player's data folder.

Nothing here raises. A best run ends on the step that wins, so its length is its time.

- Once its course has changed, a run can be watched but does not race. The next win renames it to
  NAME.older-N.replay, and the menu offers the latest of those.
- If the file is missing, the time in progress.json stands, with no ghost until a run matches it.
- A damaged file is renamed to NAME.damaged-N.replay.
- A file from a newer release is left alone. A new best run then races until the game is closed.
"""

import logging
import time
from contextlib import suppress
from pathlib import Path

from game.errors import BadInput
from game.files.stamps import Stamp, stamp
from game.files.text import retrying
from game.files.writing import remove_drafts
from game.levels.loading import find_level, load_level
from game.saves.courses import course_of
from game.saves.migration import placed_record
from game.saves.progress import UNKNOWN_COURSE, Record, Records
from game.saves.replays import NewerReplay, load_replay, save_replay
from game.world.level import Level
from game.world.replay import Replay
from game.world.tuning import Tuning

log = logging.getLogger(__name__)


class BestRuns:
    """With no folder (a headless run) or a read-only one, best runs are kept only in memory."""

    def __init__(self, data_folder: Path | None, records: Records) -> None:
        self._folder = data_folder and data_folder / "replays"
        self._records = records
        self.unsaved: set[str] = set()  # the levels whose best run could not be written
        self._known: dict[str, tuple[Stamp, Replay | None]] = {}
        self._protected: set[str] = set()  # unreadable or too new, so never overwritten
        self._courses: dict[str, str] = {}  # each level's, as it is now
        if self._folder:
            remove_drafts(self._folder)

    def record(self, name: str) -> Record | None:
        """The record on the level as it is now. `Records.of` may still have an old one."""
        if not self._records.of(name).finished and not self.best(name):
            return None
        self._migrate(name)
        course = self._course(name)
        return self._records.on_course(name, course) if course else None

    def best_steps(self, name: str) -> int | None:
        """The best time on the level as it is now. Another running copy may have set it."""
        record = self.record(name)
        replay = self.current(name)
        times = [len(replay.commands)] if replay else []
        if record and record.best_steps is not None:
            times.append(record.best_steps)
        return min(times, default=None)

    def current(self, name: str) -> Replay | None:
        """The best run, unless the level has changed since."""
        replay = self.best(name)
        fair = replay and course_of(replay.level, replay.tuning) == self._course(name)
        return replay if fair else None

    def best(self, name: str) -> Replay | None:
        """The file is read again only when it has changed, as when another copy has written it."""
        path = self._folder and self._folder / f"{name}.replay"
        now = stamp(path) if path else None
        if name not in self._known or self._known[name][0] != now:
            replay = self._read(name, path) if path and now else None
            self._known[name] = now, replay
        return self._known[name][1]

    def older(self, name: str) -> Path | None:
        """The file of the best run from before the level last changed, if there is one."""
        if self._folder and self.best(name) and not self.current(name):
            return self._folder / f"{name}.replay"
        return max(self._renamed(name), default=None)

    def ghost(self, level: Level, tuning: Tuning) -> Replay | None:
        """Call as a run begins. Gives the run that set the best time on this course."""
        self._courses[level.name] = course_of(level, tuning)
        replay = self.current(level.name)
        return replay if replay and len(replay.commands) == self.best_steps(level.name) else None

    def won(self, replay: Replay, coins: int, *, timed: bool = True) -> bool:
        """Keep what is best in a winning run, and say whether it beat the best time."""
        name = replay.level.name
        steps = len(replay.commands)
        ghost = self.ghost(replay.level, replay.tuning)
        best = self.best_steps(name)
        beaten = timed and (best is None or steps < best)
        if beaten or (timed and steps == best and not ghost):
            self._keep(replay)
        elif ghost and name in self.unsaved:
            self._keep(ghost)
        self._records.add(name, Record(True, steps if timed else None, coins, self._courses[name]))
        return beaten

    def _course(self, name: str) -> str | None:
        if name not in self._courses:
            with suppress(BadInput):  # Choosing the level will say what is wrong with it.
                self._courses[name] = course_of(load_level(find_level(name)), Tuning())
        return self._courses.get(name)

    def _migrate(self, name: str) -> None:
        old = self._records.of(name)
        if old.course == UNKNOWN_COURSE and (
            placed := placed_record(name, old, self.best(name), bool(self._renamed(name)))
        ):
            self._records.add(name, placed)

    def _renamed(self, name: str) -> list[Path]:
        with suppress(OSError):
            return list(self._folder.glob(f"{name}.older-*.replay")) if self._folder else []
        return []

    def _keep(self, replay: Replay) -> None:
        name = replay.level.name
        path = self._folder and self._folder / f"{name}.replay"
        if path:
            self.unsaved.add(name)
        if path and name not in self._protected:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                if self.best(name) and not self.current(name):
                    self._set_aside(name, path, "older")
                save_replay(path, replay)
                self.unsaved.discard(name)
            except (OSError, BadInput) as error:
                log.warning("cannot keep the best run: %s", error)
        self._known[name] = (stamp(path) if path else None), replay

    def _read(self, name: str, path: Path) -> Replay | None:
        try:
            return load_replay(path)
        except BadInput as error:
            log.warning("%s (the file is kept)", error)
            if isinstance(error, NewerReplay) or isinstance(error.__cause__, OSError):
                self._protected.add(name)
            else:
                with suppress(OSError):
                    self._set_aside(name, path, "damaged")
            return None

    def _set_aside(self, name: str, path: Path, why: str) -> None:
        self._protected.add(name)  # If it cannot be moved, it must not be written over.
        retrying(lambda: path.rename(path.with_name(f"{name}.{why}-{time.time_ns()}.replay")))
        self._protected.discard(name)
