"""The best run of each level, kept as a replay in the player's data folder. Nothing here raises."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from game.errors import BadInput
from game.files.markup import stamp
from game.files.replays import NewerReplay, load_replay, save_replay
from game.world.replay import Replay

log = logging.getLogger(__name__)


class BestRuns:
    """With no folder, as in a headless run, nothing is read or kept."""

    def __init__(self, data_folder: Path | None) -> None:
        self._folder = data_folder and data_folder / "replays"
        self._unusable: set[Path] = set()  # warned of once, and never overwritten

    def has(self, name: str) -> bool:
        return self._folder is not None and bool(stamp(self._path(name)))

    def load(self, name: str) -> Replay | None:
        if not self.has(name) or (path := self._path(name)) in self._unusable:
            return None
        try:
            return load_replay(path)
        except BadInput as error:
            self._unusable.add(path)
            if not isinstance(error, NewerReplay):
                with suppress(OSError):
                    self._set_aside(path, "damaged")
                    self._unusable.discard(path)
            log.warning("%s (the file is kept)", error)
            return None

    def keep(self, replay: Replay) -> None:
        """Replace the best run. One of another version of the level is set aside, not lost."""
        if self._folder is None:
            return
        path, old = self._path(replay.level.name), self.load(replay.level.name)
        if path in self._unusable:
            return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if old and not old.same_course(replay.level, replay.tuning):
                self._set_aside(path, "older")
            save_replay(path, replay)
        except (OSError, BadInput) as error:
            log.warning("cannot keep the best run: %s", error)

    def _path(self, name: str) -> Path:
        assert self._folder
        return self._folder / f"{name}.replay"

    def _set_aside(self, path: Path, why: str) -> None:
        name = path.name.partition(".")[0]
        path.rename(path.with_name(f"{name}.{why}-{time.time_ns()}.replay"))
