"""The game's sound: music and world effects on world time, menu sounds on real time.

    from game.desktop.audio import Audio

    audio = Audio()
    audio.set_volumes(music=0.7, effects=1.0)  # 0 to 1
    audio.set_theme("dusk")  # which music; "" is the default
    audio.play("jump", pan=-0.3, pitch=1.05)  # on world time
    audio.play_menu("select")  # on real time
    for frame in range(2):
        audio.update(speed=0.3)  # once a frame, after the calls above
    audio.clear()  # on a restart: drops the world's effects
    audio.close()

Length and pitch follow the speed, after a short glide. At speed 0 there is silence, and every
sound later continues from where it stopped. A negative speed plays up to 12 seconds backwards,
including effects that had ended.

The device opens on the second `update`. With no device, or a damaged sound file, there is one
warning and then silence. Only the music that is playing is kept in memory.
"""

import logging
import math
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from game.desktop.audio_device import AudioDevice, DeviceSearch
from game.desktop.mixer import RATE, Mixer, Mono, Stereo
from game.resources import ASSETS

_SOUNDS = ASSETS / "sounds"
# A folder made for the first release lacks these, and gets the game's own.
_NEWER_SOUNDS = ("switch", "shut", "toll")
WORLD_SOUNDS = (
    *("jump", "land", "dash", "kill", "coin", "death"),
    *("spawn", "checkpoint", "shot", "win", "focus", "empty"),
    *_NEWER_SOUNDS,
)
# "hit" plays on real time because it marks a hitstop, during which world sounds are stopped.
MENU_SOUNDS = ("move", "select", "back", "pause", "tick", "hit")

_REFILL_FRAMES = RATE // 10  # refill below 100 ms of queued sound, to outlast a slow frame
_OPENING_UPDATE = 2  # a sound card can be slow to open: let the first frame show
_MAX_SPEED = 8.0
_KNEE = 0.8  # the level above which peaks are compressed

_log = logging.getLogger(__name__)


class Audio:
    """Calls take effect at the next `update`. With no device they do nothing."""

    def __init__(self, folder: Path = _SOUNDS) -> None:
        self._folder = folder
        self._device: AudioDevice | None = None
        self._search: DeviceSearch | None = None
        self._updates = 0
        self._sounds: dict[str, Mono] = {}
        self._world = Mixer()
        self._menu = Mixer()
        self._menu.set_speed(1.0)
        self._speed = 0.0
        self._waiting: list[tuple[Mixer, str, float, float]] = []
        self._theme = ""
        self._theme_playing: str | None = None
        self._changed = False

    def set_theme(self, theme: str) -> None:
        """Play music_THEME.wav, or music.wav if there is none. The same theme again plays on."""
        self._changed |= theme != self._theme
        self._theme = theme

    def set_volumes(self, music: float, effects: float) -> None:
        """Each from 0 to 1. They are squared, so that a slider sounds about even."""
        gains = (_within("music", music, 0, 1) ** 2, _within("effects", effects, 0, 1) ** 2)
        self._changed |= gains != (self._world.music_gain, self._world.effects_gain)
        self._world.music_gain, self._world.effects_gain = gains
        self._menu.effects_gain = gains[1]

    def play(self, name: str, pan: float = 0.0, pitch: float = 1.0) -> None:
        """Begin a sound on world time. `pan` runs from -1, left, to 1."""
        self._begin(self._world, name, _within("pan", pan, -1, 1), _within("pitch", pitch, 0.25, 4))

    def play_menu(self, name: str) -> None:
        """Begin a sound on real time."""
        self._begin(self._menu, name, 0.0, 1.0)

    def clear(self) -> None:
        """Stop the world's sound effects, and forget them for rewinding. The music goes on."""
        self._world.clear()
        self._waiting = [sound for sound in self._waiting if sound[0] is self._menu]
        self._changed = True

    def update(self, speed: float) -> None:
        """Call once a frame with the world's speed. 0 pauses its sound; below 0 reverses it."""
        speed = _within("speed", speed, -_MAX_SPEED, _MAX_SPEED)
        self._changed |= speed != self._speed
        self._speed = speed
        self._updates += 1
        if self._updates == _OPENING_UPDATE:
            self._open()
        self._replace_a_lost_device()
        if self._device and (self._changed or self._device.queued_frames < _REFILL_FRAMES):
            self._device.replace(self._mix)
            self._changed = False

    def close(self) -> None:
        if self._device:
            self._device.close()
        if self._search:
            self._search.close()
        self._device = self._search = None

    def _begin(self, mixer: Mixer, name: str, pan: float, pitch: float) -> None:
        if name not in WORLD_SOUNDS and name not in MENU_SOUNDS:
            raise ValueError(f"there is no sound named {name!r}")
        if self._device or self._updates < _OPENING_UPDATE:
            self._waiting.append((mixer, name, pan, pitch))
            self._changed = True

    def _open(self) -> None:
        try:
            self._load_music()
            for name in WORLD_SOUNDS + MENU_SOUNDS:
                path = self._folder / f"{name}.wav"
                if name in _NEWER_SOUNDS and not path.exists():
                    path = _SOUNDS / path.name
                self._sounds[name] = _read(path, 1).ravel() * np.float32(1 / 32768)
        except OSError as error:
            _log.warning("Playing without sound: %s", error)
            return
        try:
            self._device = AudioDevice()
        except OSError as error:
            _log.warning("Playing without sound: %s", error)
            self._search = DeviceSearch()

    def _replace_a_lost_device(self) -> None:
        if self._device and self._device.lost:
            self._device.close()
            self._device, self._search = None, DeviceSearch()
        elif self._search and (device := self._search.poll()):
            self._device, self._search = device, None
            self._waiting.clear()  # Sounds from before the silence are out of date.
            self._world.clear()
            self._menu.clear()

    def _load_music(self) -> None:
        """Only the music that is playing is kept in memory."""
        self._theme_playing = self._theme
        themes = {path.stem: path for path in self._folder.glob("music_*.wav")}
        path = themes.get(f"music_{self._theme}")
        self._world.set_music(_read(path, 1) if path else _read(self._folder / "music.wav", 2))

    def _mix(self, heard_frames: int) -> Stereo:
        self._world.advance(heard_frames)
        self._menu.advance(heard_frames)
        self._world.set_speed(self._speed)
        if self._theme != self._theme_playing:
            try:
                self._load_music()
            except OSError as error:
                _log.warning("Keeping the same music: %s", error)
        for mixer, name, pan, pitch in self._waiting:
            mixer.add(name, self._sounds[name], pan, pitch)
        self._waiting.clear()
        block = self._world.block()
        block += self._menu.block()
        _round_off_peaks(block.view(np.float32))
        return block


def _within(name: str, value: float, low: float, high: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return float(min(max(value, low), high))


def _read(path: Path, channels: int) -> NDArray[np.int16]:
    try:
        with wave.open(str(path)) as file:
            if file.getparams()[:3] != (channels, 2, RATE):
                raise wave.Error(f"it is not {channels}-channel, 16-bit, {RATE} Hz")
            data = file.readframes(file.getnframes())
            if not data or len(data) != file.getnframes() * channels * 2:
                raise EOFError
    except (wave.Error, EOFError) as error:
        raise OSError(f"cannot use {path}: {str(error) or 'it is cut short'}") from error
    return np.frombuffer(data, np.int16).reshape(-1, channels)


def _round_off_peaks(samples: Mono) -> None:
    """Soft clipping: when many sounds overlap, compress the peaks so that they stay below 1."""
    if samples.max() > _KNEE or samples.min() < -_KNEE:
        within = samples.clip(-_KNEE, _KNEE)
        samples[:] = within + (1 - _KNEE) * np.tanh((samples - within) / (1 - _KNEE))
