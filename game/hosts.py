"""Where the loop runs. A host supplies time, input and a place to draw, and nothing else."""

import time
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import accumulate, count, cycle

from game.actions import Input
from game.desktop.audio import Audio
from game.desktop.window import Window
from game.files.settings import Settings
from game.render.gl import Size, headless_context, window_context
from game.timing import Pacer

_MINIMISED_FPS = 10
_UNKNOWN_REFRESH_RATE = 60


def at_rate(fps: float) -> Iterator[int]:
    """Frame ends in nanoseconds. Each is worked out afresh, so rounding never adds up."""
    return (round(frame * 1e9 / fps) for frame in count(1))


def at_intervals(intervals_ns: Sequence[int]) -> Iterator[int]:
    return accumulate(cycle(intervals_ns))


class Headless:
    """Fake time, no input and no window: frames follow each other as fast as they are drawn."""

    desk = screen = None
    visible = True

    def __init__(self, size: Size, frame_ends_ns: Iterator[int], quality: str = "high") -> None:
        self.size = size
        self.quality = quality
        self.ctx = headless_context()
        self.frame_ends_ns = frame_ends_ns

    def wait(self) -> int:
        return next(self.frame_ends_ns)

    def poll(self) -> list[Input]:
        return []

    def present(self) -> None:
        self.ctx.finish()

    def close(self) -> None:
        self.ctx.release()


class Windowed:
    """Real time, real keys and sound. `fps` and `quality` outrank the options until they change."""

    def __init__(self, size: Size, fps: float | None = None, quality: str | None = None) -> None:
        self._window = Window(size, "Block Dash")
        self.ctx = window_context()
        self.screen = self.ctx.screen
        self.desk = self
        self.controls = self._window.controls
        self.audio = Audio()
        self.fps = fps  # None follows the display
        self.quality = quality or ""
        self._applied: Settings | None = None
        self._pacer = Pacer(None)
        self._start_ns: int | None = None

    @property
    def size(self) -> Size:
        return self._window.size

    @property
    def visible(self) -> bool:
        return self._window.visible

    def apply(self, settings: Settings) -> None:
        old, self._applied = self._applied, deepcopy(settings)
        self.audio.set_volumes(settings.music_volume, settings.effects_volume)
        self._window.set_vsync(settings.vsync)
        if old is None or old.keys != settings.keys:
            self.controls.bind(settings.keys)
        if settings.fullscreen != (old is not None and old.fullscreen):
            self._window.set_fullscreen(settings.fullscreen)
        if old.frame_cap != settings.frame_cap if old else self.fps is None:
            self.fps = settings.frame_cap or None
        if old.quality != settings.quality if old else not self.quality:
            self.quality = settings.quality

    def wait(self) -> int:
        """Nanoseconds since the first wait. A limiter always runs: vsync may only claim to."""
        fps = self.fps or self._window.refresh_rate or _UNKNOWN_REFRESH_RATE
        self._pacer.fps = fps if self.visible else _MINIMISED_FPS
        self._pacer.wait()
        now_ns = time.perf_counter_ns()
        if self._start_ns is None:
            self._start_ns = now_ns
        return now_ns - self._start_ns

    def poll(self) -> list[Input]:
        return self._window.poll()

    def present(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self.audio.close()
        self._window.close()


Host = Headless | Windowed
