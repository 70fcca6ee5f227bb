"""Where the loop runs. A backend supplies time, input and a place to draw, and nothing else."""

import time
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, cycle

from dashclock import FrameTimes
from game.actions import Input
from game.desktop.window import Window
from game.pacing import FrameStress, WindowPacing
from game.render.gl import Size, headless_context, window_context
from game.render.quality import Quality

DEFAULT_SIZE = 1280, 720


def at_rate(fps: float) -> Iterator[int]:
    """Frame ends in nanoseconds. Each is computed from the start, so rounding never adds up."""
    return (round(frame * 1e9 / fps) for frame in count(1))


def at_intervals(intervals_ns: Sequence[int]) -> Iterator[int]:
    return accumulate(cycle(intervals_ns))


class Headless:
    """Fake time, no input and no window: frames follow each other as fast as they are drawn."""

    screen = None  # the picture stays in the renderer's own framebuffer
    pacing = None  # no display to keep pace with
    visible = True
    graphics_lost = False

    def __init__(self, size: Size, frame_ends_ns: Iterator[int], quality: str = "high") -> None:
        self.size = size
        self.quality = Quality(quality)
        self.ctx = headless_context()
        self.stress = FrameStress()
        self._frame_ends_ns = self.stress.applied_to(frame_ends_ns)
        self._now_ns = 0  # the fake time
        self._end_ns = 0  # when the present frame ends
        self._began = 0.0  # when work on it began, by the wall clock

    def wait(self, last_ns: int | None) -> int:
        """When this frame ends. If `last_ns` cuts it short, the next frame finishes it."""
        finished = self._now_ns == self._end_ns
        if finished and self._now_ns != last_ns:
            self._end_ns = next(self._frame_ends_ns)
        self._now_ns = self._end_ns if last_ns is None else min(self._end_ns, last_ns)
        self._began = time.perf_counter()
        return self._now_ns

    def poll(self) -> list[Input]:
        return []

    def present(self) -> FrameTimes:
        return FrameTimes(work=time.perf_counter() - self._began)

    def replace_context(self) -> None:
        self.ctx.release()
        self.ctx = headless_context()
        self.graphics_lost = False

    def close(self) -> None:
        self.ctx.release()


class Windowed:
    """Real time, and the input and the screen of a window."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.ctx = window_context()
        self.screen = self.ctx.screen
        self.quality = Quality()
        self.stress = FrameStress()
        self.pacing = WindowPacing(self.stress)
        self.vsync = False  # the player's option
        self.graphics_lost = False
        self._asked_vsync: bool | None = None  # what the window was last asked for

    @property
    def size(self) -> Size:
        return self.window.size

    @property
    def visible(self) -> bool:
        return self.window.visible

    def wait(self, last_ns: int | None) -> int:
        """Wait until the frame is due, and return the nanoseconds since the first frame."""
        vsync = self.vsync and not self.stress.cap
        if vsync != self._asked_vsync:
            self.window.set_vsync(vsync)
            self._asked_vsync = vsync
        now_ns = self.pacing.wait(self.window.refresh_rate, vsync, self.visible)
        self.graphics_lost |= self.window.graphics_reset
        return now_ns if last_ns is None else min(now_ns, last_ns)

    def poll(self) -> list[Input]:
        return self.window.poll()

    def present(self) -> FrameTimes:
        self.pacing.pacer.flip(self.window.flip, self.ctx.finish)
        return self.pacing.pacer.last_frame

    def replace_context(self) -> None:
        self.window.replace_context()
        self.ctx = window_context()
        self.graphics_lost = False
        self.screen = self.ctx.screen
        self.pacing.leave_out_this_frame()  # Compiling every shader again is slow.

    def close(self) -> None:
        self.window.close()


Backend = Headless | Windowed
