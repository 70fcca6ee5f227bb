"""The game's own sounds, by name. `dashclock.audio` plays them on the clock's time."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dashclock import Audio
from game.resources import ASSETS

RATE = 24_000  # that of the files. Mixing any finer would cost more, and add nothing
_FOLDER = ASSETS / "sounds"

_log = logging.getLogger(__name__)


class Sounds:
    """A missing or damaged file gets one warning, and the rest play on.

    A sound that is started twice at one instant, as by a row of turrets, is played once.
    """

    def __init__(self, folder: Path = _FOLDER) -> None:
        self._audio = Audio(RATE)
        self._folder = folder
        self._theme: str | None = None
        self._damaged: set[Path] = set()
        self._just_started: set[str] = set()  # on world time, since the world last moved
        self._just_started_menu: set[str] = set()  # on real time, in this frame

    def set_theme(self, theme: str) -> None:
        """Play music_THEME.wav, or music.wav if there is none. The same theme again plays on."""
        if theme != self._theme:
            self._theme = theme
            themes = {path.stem: path for path in self._folder.glob("music_*.wav")}
            path = themes.get(f"music_{theme}", self._folder / "music.wav")
            self._start(partial(self._audio.play_music, widen=True, brighten=True), path)

    def set_volumes(self, music: float, effects: float) -> None:
        """Each from 0 to 1. They are squared, so that a slider sounds about even."""
        self._audio.set_volumes(music**2, effects**2)

    def play(self, name: str, pan: float = 0.0, pitch: float = 1.0) -> None:
        """Start a sound on world time. `pan` runs from -1, left, to 1."""
        if name not in self._just_started:
            self._just_started.add(name)
            play = partial(self._audio.play, pan=pan, pitch=pitch)
            self._start(play, self._folder / f"{name}.wav")

    def play_menu(self, name: str) -> None:
        """Start a sound on real time."""
        if name not in self._just_started_menu:
            self._just_started_menu.add(name)
            self._start(partial(self._audio.play, real_time=True), self._folder / f"{name}.wav")

    def clear(self) -> None:
        self._audio.clear()
        self._just_started.clear()

    def update(self, speed: float) -> None:
        self._audio.update(speed)
        self._just_started_menu.clear()
        if speed:
            self._just_started.clear()

    def close(self) -> None:
        self._audio.close()

    def _start(self, play: Callable[[Path], None], path: Path) -> None:
        if path in self._damaged:
            return
        try:
            play(path)
        except OSError as error:
            self._damaged.add(path)
            _log.warning("Playing without one sound: %s", error)
