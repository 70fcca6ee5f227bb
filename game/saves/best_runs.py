"""The best run of each level, kept as a replay in the player's data folder. Nothing here raises.

A best run ends on the step that wins, so its length is its time, in world steps.

- Once its level or the tuning has changed, a run can be watched but does not race. The next win
  renames it to NAME.older-N.replay, and the menu offers the latest of those.
- If the file is missing, the time in progress.json stands, with no ghost until a run matches it.
- A damaged file is renamed to NAME.damaged-N.replay.
- A file from a newer release is left alone. A new best run then races until the game is closed.
"""

import logging
import time
from contextlib import suppress
from pathlib import Path

from game.errors import BadInput
from game.files.text import retrying
from game.levels.markup import Stamp, stamp
from game.saves.progress import Records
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
        self._known: dict[str, tuple[Stamp, Replay | None]] = {}
        self._protected: set[str] = set()  # unreadable or too new, so never overwritten
        self._changed: set[str] = set()

    def best(self, name: str) -> Replay | None:
        """The file is read again only when it has changed, as when another copy has written it."""
        path = self._folder and self._folder / f"{name}.replay"
        now = stamp(path) if path else None
        if name not in self._known or self._known[name][0] != now:
            replay = self._read(name, path) if path and now else None
            self._known[name] = now, replay
        return self._known[name][1]

    def older(self, name: str) -> Path | None:
        """The file of the best run from before the level was last edited, if there is one."""
        try:
            found = self._folder.glob(f"{name}.older-*.replay") if self._folder else []
            return max(found, default=None)
        except OSError:
            return None

    def best_steps(self, name: str) -> int | None:
        """The best time. The one in progress.json is ignored once the level has changed."""
        replay, recorded = self.best(name), self._records.of(name).best_steps
        if replay is None:
            return recorded
        if recorded is None or name in self._changed or self.older(name):
            return len(replay.commands)
        return min(recorded, len(replay.commands))

    def ghost(self, level: Level, tuning: Tuning) -> Replay | None:
        """The run that set the best time, if the level and the tuning are still the same."""
        replay = self.best(level.name)
        fair = replay and replay.same_course(level, tuning)
        return replay if replay and fair and self._sets_the_time(replay) else None

    def offer(self, replay: Replay) -> bool:
        """Keep a winning run if it is the best, and say whether it beat the best time."""
        name, steps = replay.level.name, len(replay.commands)
        old, best = self.best(name), self.best_steps(name)
        changed = old is not None and not old.same_course(replay.level, replay.tuning)
        beaten = changed or best is None or steps < best
        if changed:
            self._changed.add(name)
        if beaten or (steps == best and not (old and self._sets_the_time(old))):
            self._keep(replay, changed)
        return beaten

    def _sets_the_time(self, replay: Replay) -> bool:
        return len(replay.commands) == self.best_steps(replay.level.name)

    def _keep(self, replay: Replay, changed: bool) -> None:
        name = replay.level.name
        path = self._folder and self._folder / f"{name}.replay"
        if path and name not in self._protected:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                if changed:
                    self._set_aside(name, path, "older")
                save_replay(path, replay)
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
