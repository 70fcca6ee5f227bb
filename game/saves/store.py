"""Where settings and progress live, and the one object that loads and saves them."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Self

import platformdirs

from game.files.json_text import Table
from game.files.text import typed_path
from game.saves.progress import Records
from game.saves.schema import apply_changes
from game.saves.settings import Settings
from game.saves.stored import StoredFile


def user_folders() -> tuple[Path, Path]:
    """The player's configuration folder and data folder."""
    if home := os.environ.get("BLOCK_DASH_HOME"):
        folder = typed_path(os.path.expandvars(home))
        return folder, folder
    folders = platformdirs.PlatformDirs("block-dash", appauthor=False)
    return folders.user_config_path, folders.user_data_path


class Store:
    """Change `settings` or `records` in place, then save. Nothing here raises.

    `Store()` reads and writes nothing, for headless runs; `Store.of_user()` is the player's own.
    A save returns False if it failed, and then the next one writes those changes too.
    """

    def __init__(self, config: Path | None = None, data: Path | None = None) -> None:
        self.data_folder = data
        """For replays and logs too. It may not exist yet."""
        self._settings_file = config and StoredFile(config / "settings.json", Settings, version=1)
        self._records_file = data and StoredFile(data / "progress.json", Records, version=2)
        self.settings = self._settings_file.load() if self._settings_file else Settings()
        self.records = self._records_file.load() if self._records_file else Records()
        self._saved_settings = asdict(self.settings)
        self._saved_seconds = self.records.seconds_played

    @classmethod
    def of_user(cls) -> Self:
        return cls(*user_folders())

    def save_settings(self) -> bool:
        """Write only what changed here, so that another running copy's changes stay in the file."""
        now = asdict(self.settings)
        if self._settings_file and not self._settings_file.update(
            lambda table, _: now | apply_changes(table, self._saved_settings, now)
        ):
            return False
        self._saved_settings = now
        return True

    def save_records(self) -> bool:
        """Keep the better of each record in the file and here, and add the new time played."""

        def merge(table: Table, stored: Records) -> Table:
            self.records.merge(stored)
            played_elsewhere = max(stored.seconds_played - self._saved_seconds, 0)
            seconds = round(self.records.seconds_played + played_elsewhere, 3)
            now = asdict(self.records)
            replaced = {"seconds_played": seconds, "older": now["older"]}
            return apply_changes(table, {}, now) | replaced

        if saved := self._records_file and self._records_file.update(merge):
            self._saved_seconds = saved["seconds_played"]
            self.records.seconds_played = self._saved_seconds
        return bool(saved) or not self._records_file
