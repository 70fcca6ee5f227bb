"""Where the loop runs. A backend supplies time, input and a place to draw, and nothing else."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, count, cycle

from dashclock import FrameTimes
from game.actions import Input
from game.desktop.sounds import Sounds
from game.desktop.window import Window
from game.pacing import FrameStress, WindowPacing
from game.render.gl import Size, headless_context, window_context
from game.render.quality import Quality
from game.saves.settings import Settings
from game.saves.store import Store
from game.scripting.report import Report

DEFAULT_SIZE = 1280, 720


def at_rate(fps: float) -> Iterator[int]:
    """Frame ends in nanoseconds. Each is computed from the start, so rounding never adds up."""
    return (round(frame * 1e9 / fps) for frame in count(1))


def at_intervals(intervals_ns: Sequence[int]) -> Iterator[int]:
    return accumulate(cycle(intervals_ns))


class Headless:
    """Fake time, no input and no window: frames follow each other as fast as they are drawn."""

    devices = None  # no keys to rebind, and no sound
    screen = None  # the picture stays in the renderer's own framebuffer
    pacing = None  # no display to keep pace with
    visible = True
    graphics_lost = False

    def __init__(self, size: Size, frame_ends_ns: Iterator[int], quality: str = "high") -> None:
        self.size = size
        self.quality = Quality(quality)
        self.ctx = headless_context()
        self.report = Report(self.ctx.info["GL_RENDERER"])
        self.stress = FrameStress()
        self._frame_ends_ns = self.stress.applied_to(frame_ends_ns)
        self._now_ns = 0  # the fake time
        self._end_ns = 0  # when the present frame ends

    def wait(self, last_ns: int | None) -> int:
        """When this frame ends. If `last_ns` cuts it short, the next frame finishes it."""
        finished = self._now_ns == self._end_ns
        if finished and self._now_ns != last_ns:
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
        self.report.frame_shown(FrameTimes(work=self.report.elapsed_ms / 1000))

    def replace_context(self) -> None:
        self.ctx.release()
        self.ctx = headless_context()
        self.graphics_lost = False

    def close(self) -> None:
        self.ctx.release()


class Windowed:
    """Real time, real keys and sound. `fps` and `quality` outrank the options until they change."""

    def __init__(
        self,
        size: Size | None,
        fps: float | None = None,
        quality: str | None = None,
        saved: Settings | None = None,
    ) -> None:
        """The window opens as it was `saved`, but a `size` is used exactly."""
        saved = saved or Settings()
        self._window = Window(
            size or saved.window_size or DEFAULT_SIZE,
            fit=size is None,
            position=saved.window_position,
            maximised=saved.window_maximised and size is None,
        )
        self._opened_as = self._window.placement
        self.poll = self._window.poll
        self.flip = self._window.flip
        self.ctx = window_context()
        self.screen = self.ctx.screen
        self.report = Report(self.ctx.info["GL_RENDERER"])
        self.devices = self
        self.controls = self._window.controls
        self.audio = Sounds()
        self.quality = Quality(quality or "")
        self.stress = FrameStress()
        self._vsync: bool | None = None  # what the window was last asked for
        self._applied: Settings | None = None  # the options in force
        self.pacing = WindowPacing(self.stress)
        self.pacing.cap = fps
        self.graphics_lost = False

    @property
    def size(self) -> Size:
        return self._window.size

    @property
    def visible(self) -> bool:
        return self._window.visible

    def apply(self, settings: Settings) -> None:
        old = self._applied
        self._applied = settings
        self.pacing.late_start = settings.late_start
        self.audio.set_volumes(settings.music_volume, settings.effects_volume)
        if old is None:  # At the start, the options fill in what the flags left open.
            self.controls.bind(settings.keys)
            if settings.fullscreen:
                self._window.set_fullscreen(True)
            self.pacing.cap = self.pacing.cap or settings.frame_cap or None
            self.quality.choice = self.quality.choice or settings.quality
            return
        if settings.keys != old.keys:
            self.controls.bind(settings.keys)
        if settings.fullscreen != old.fullscreen:
            self._window.set_fullscreen(settings.fullscreen)
        if settings.frame_cap != old.frame_cap:
            self.pacing.cap = settings.frame_cap or None
        if settings.quality != old.quality:
            self.quality.choice = settings.quality

    def wait(self, last_ns: int | None) -> int:
        """Wait until the frame is due, and return the nanoseconds since the first frame."""
        vsync = bool(self._applied and self._applied.vsync) and not self.stress.cap
        if vsync != self._vsync:
            self._window.set_vsync(vsync)
            self._vsync = vsync
        now_ns = self.pacing.wait(self._window.refresh_rate, vsync, self.visible)
        self.report.frame_began()
        self.graphics_lost |= self._window.graphics_reset
        return now_ns if last_ns is None else min(now_ns, last_ns)

    def present(self) -> None:
        self.report.frame_drawn()
        self.ctx.finish()  # `auto` must measure the drawing, and not the wait for vsync.
        self.quality.took(self.report.elapsed_ms)
        self.pacing.pacer.flip(self.flip, self.ctx.finish)
        self.report.frame_shown(self.pacing.pacer.last_frame)

    def replace_context(self) -> None:
        self._window.replace_context()
        self.ctx = window_context()
        self.graphics_lost = False
        self.screen = self.ctx.screen
        self.pacing.leave_out_this_frame()  # Compiling every shader again is slow.

    def save_placement(self, store: Store) -> None:
        """A size that the player did not choose, such as that of --size, is not saved."""
        placement = self._window.placement
        settings = store.settings
        if placement != self._opened_as:
            if placement.size != self._opened_as.size:
                settings.window_size = placement.size
            settings.window_position = placement.position
            settings.window_maximised = placement.maximised
            store.save_settings()

    def close(self) -> None:
        self.audio.close()
        self._window.close()


Backend = Headless | Windowed
