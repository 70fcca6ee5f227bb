"""Where the loop runs. A backend supplies time, input and a place to draw, and nothing else."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, count, cycle, pairwise
from random import Random

from game.actions import Input
from game.desktop.audio import Audio
from game.desktop.window import Window
from game.render.gl import Size, headless_context, window_context
from game.render.quality import Quality
from game.saves.settings import Settings
from game.scripting.report import Report
from game.timing import Pacer

_MINIMISED_FPS = 10
_UNKNOWN_REFRESH_RATE = 60


def at_rate(fps: float) -> Iterator[int]:
    """Frame ends in nanoseconds. Each is computed from the start, so rounding never adds up."""
    return (round(frame * 1e9 / fps) for frame in count(1))


def at_intervals(intervals_ns: Sequence[int]) -> Iterator[int]:
    return accumulate(cycle(intervals_ns))


class FrameStress:
    """Bad frames on purpose, for the lab. A `cap` of 0 leaves the rate alone; infinity lifts it."""

    def __init__(self) -> None:
        self._random = Random(0)  # so that a headless run can be repeated
        self.clear()

    def clear(self) -> None:
        self.cap = self.jitter_ms = self._stall_seconds = 0.0

    def stall(self) -> None:
        self._stall_seconds = 1.0

    def delay_seconds(self) -> float:
        """How late the next frame is to be."""
        stall, self._stall_seconds = self._stall_seconds, 0.0
        return stall + (self.jitter_ms and self._random.uniform(0, self.jitter_ms / 1000))

    def applied_to(self, frame_ends_ns: Iterator[int]) -> Iterator[int]:
        """On fake time there is no fastest rate, so lifting the cap leaves the frames' own."""
        end_ns = 0
        for before_ns, after_ns in pairwise(chain([0], frame_ends_ns)):
            end_ns += round(1e9 / self.cap) if 0 < self.cap < math.inf else after_ns - before_ns
            end_ns += round(self.delay_seconds() * 1e9)
            yield end_ns


class Headless:
    """Fake time, no input and no window: frames follow each other as fast as they are drawn."""

    devices = screen = None
    visible = True

    def __init__(self, size: Size, frame_ends_ns: Iterator[int], quality: str = "high") -> None:
        self.size = size
        self.quality = Quality(quality)
        self.ctx = headless_context()
        self.report = Report(self.ctx.info["GL_RENDERER"])
        self.stress = FrameStress()
        self._frame_ends_ns = self.stress.applied_to(frame_ends_ns)
        self._now_ns = self._end_ns = 0

    def wait(self, last_ns: int | None) -> int:
        """When this frame ends. If `last_ns` cuts it short, the next frame finishes it."""
        if self._now_ns == self._end_ns != last_ns:
            self._end_ns = next(self._frame_ends_ns)
        self._now_ns = self._end_ns if last_ns is None else min(self._end_ns, last_ns)
        self.report.frame_began()
        return self._now_ns

    def poll(self) -> list[Input]:
        return []

    def present(self) -> None:
        self.report.frame_drawn()
        self.ctx.finish()
        self.quality.took(self.report.elapsed_ms)
        self.report.frame_shown()

    def close(self) -> None:
        self.ctx.release()


class Windowed:
    """Real time, real keys and sound. `fps` and `quality` outrank the options until they change."""

    def __init__(self, size: Size, fps: float | None = None, quality: str | None = None) -> None:
        self._window = Window(size, "Block Dash")
        self.poll, self.flip = self._window.poll, self._window.flip
        self.ctx = window_context()
        self.screen = self.ctx.screen
        self.report = Report(self.ctx.info["GL_RENDERER"])
        self.devices = self
        self.controls = self._window.controls
        self.audio = Audio()
        self.fps = fps  # None follows the display
        self.quality = Quality(quality or "")
        self.stress = FrameStress()
        self._vsync: bool | None = None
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
        old, self._applied = self._applied, settings
        self.audio.set_volumes(settings.music_volume, settings.effects_volume)
        if old is None:  # At the start, the options fill in what the flags left open.
            self.controls.bind(settings.keys)
            if settings.fullscreen:
                self._window.set_fullscreen(True)
            self.fps = self.fps or settings.frame_cap or None
            self.quality.choice = self.quality.choice or settings.quality
            return
        if settings.keys != old.keys:
            self.controls.bind(settings.keys)
        if settings.fullscreen != old.fullscreen:
            self._window.set_fullscreen(settings.fullscreen)
        if settings.frame_cap != old.frame_cap:
            self.fps = settings.frame_cap or None
        if settings.quality != old.quality:
            self.quality.choice = settings.quality

    def wait(self, last_ns: int | None) -> int:
        """Nanoseconds since the first wait. The limiter always runs, as vsync may not work."""
        cap = self.stress.cap
        vsync = bool(self._applied and self._applied.vsync) and not cap  # The lab's cap wins.
        if vsync != self._vsync:
            self._window.set_vsync(vsync)
            self._vsync = vsync
        fps = cap or self.fps or self._window.refresh_rate or _UNKNOWN_REFRESH_RATE
        fps = fps if self.visible else _MINIMISED_FPS
        self._pacer.fps = fps if fps < math.inf else None
        self._pacer.wait()
        if delay_seconds := self.stress.delay_seconds():
            time.sleep(delay_seconds)
        now_ns = time.perf_counter_ns()
        if self._start_ns is None:
            self._start_ns = now_ns
        self.report.frame_began()
        now_ns -= self._start_ns
        return now_ns if last_ns is None else min(now_ns, last_ns)

    def present(self) -> None:
        self.report.frame_drawn()
        self.ctx.finish()  # `auto` must measure the drawing, and not the flip's wait for vsync.
        self.quality.took(self.report.elapsed_ms)
        self.flip()
        self.report.frame_shown()

    def close(self) -> None:
        self.audio.close()
        self._window.close()


Backend = Headless | Windowed
