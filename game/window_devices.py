"""The sound, the controls and the options of a game in a window."""

from game.backends import Windowed
from game.desktop.sounds import Sounds
from game.saves.settings import Settings


class WindowDevices:
    """`fps` and `quality` come from the flags. They outrank the options until those change."""

    def __init__(
        self, backend: Windowed, fps: float | None = None, quality: str | None = None
    ) -> None:
        self.controls = backend.window.controls
        self.audio = Sounds()
        self._backend = backend
        self._fps = fps
        self._quality = quality
        self._applied: Settings | None = None  # the options in force

    def apply(self, settings: Settings) -> None:
        backend = self._backend
        old = self._applied
        self._applied = settings
        backend.vsync = settings.vsync
        backend.pacing.late_start = settings.late_start
        self.audio.set_volumes(settings.music_volume, settings.effects_volume)
        if old is None:
            self.controls.bind(settings.keys)
            if settings.fullscreen:
                backend.window.set_fullscreen(True)
            backend.pacing.cap = self._fps or settings.frame_cap or None
            backend.quality.choice = self._quality or settings.quality
            return
        if settings.keys != old.keys:
            self.controls.bind(settings.keys)
        if settings.fullscreen != old.fullscreen:
            backend.window.set_fullscreen(settings.fullscreen)
        if settings.frame_cap != old.frame_cap:
            backend.pacing.cap = settings.frame_cap or None
        if settings.quality != old.quality:
            backend.quality.choice = settings.quality

    def close(self) -> None:
        self.audio.close()
