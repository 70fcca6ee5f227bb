"""Where settings and progress live, and the one object that loads and saves them. No time."""

import os
from copy import deepcopy
from pathlib import Path
from typing import Self

import platformdirs

from game.saves.progress import Records, clean_records, merge_records, read_records
from game.saves.settings import Settings, clean_settings, merge_settings, read_settings
from game.saves.stored import StoredFile


class Store:
    """Change `settings` or `records` in place, then save. Nothing here raises.

    `Store()` reads and writes nothing, for headless runs; `Store.of_user()` is the player's own.
    What a failed save could not write goes out with the next one.
    """

    def __init__(self, config_folder: Path | None = None, data_folder: Path | None = None) -> None:
        self.data_folder = data_folder
        """For replays and logs too. It may not exist yet."""
        self.settings = Settings()
        self.records = Records()
        self._settings_file = self._records_file = None
        if config_folder:
            self._settings_file = StoredFile(config_folder / "settings.json", clean_settings)
            self.settings = read_settings(self._settings_file.load())
        if data_folder:
            self._records_file = StoredFile(data_folder / "progress.json", clean_records)
            self.records = read_records(self._records_file.load())
        self._saved_settings = deepcopy(self.settings)
        self._saved_seconds = self.records.seconds_played

    @classmethod
    def of_user(cls) -> Self:
        if home := os.environ.get("BLOCK_DASH_HOME"):
            return cls(Path(home), Path(home))
        folders = platformdirs.PlatformDirs("block-dash", appauthor=False)
        return cls(folders.user_config_path, folders.user_data_path)

    def save_settings(self) -> None:
        """Another copy's changes stay in the file, but do not reach into this running game."""
        if self._settings_file and self._settings_file.update(
            lambda stored: merge_settings(stored, self._saved_settings, self.settings)
        ):
            self._saved_settings = deepcopy(self.settings)

    def save_records(self) -> None:
        """Another copy's records are taken in as well."""
        saved = self._records_file and self._records_file.update(
            lambda stored: merge_records(stored, self._saved_seconds, self.records)
        )
        if saved:
            merged = read_records(saved)
            self.records.levels.update(merged.levels)
            self.records.seconds_played = self._saved_seconds = merged.seconds_played
