"""A run with no window: on simulated time, to the end of its script or replay, saving nothing."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from game import gc_control
from game.app import App
from game.backends import DEFAULT_SIZE, Headless, at_intervals, at_rate
from game.errors import BadInput
from game.files.console import say, show_progress
from game.files.writing import check_writable
from game.launch.request import Request, pictures_of
from game.resources import ASSETS
from game.saves.store import Store
from game.scripting.frame_times import load_frame_times
from game.scripting.scripts import Line, TakeSample, load_script
from game.world.level import STEP_US

_TOUR_FOLDER = "block-dash-tour"
_PROGRESS_SECONDS = 0.5  # between two updates of the progress line


class HeadlessRun:
    """Whatever it opens is closed by `cleanup`."""

    def __init__(self, request: Request, cleanup: ExitStack) -> None:
        flags = request.flags
        intervals_ns = flags.frame_times and load_frame_times(flags.frame_times)
        frame_ends_ns = at_intervals(intervals_ns) if intervals_ns else at_rate(flags.fps or 60)
        backend = Headless(flags.size or DEFAULT_SIZE, frame_ends_ns, flags.quality or "high")
        cleanup.callback(backend.close)
        request.check_size(backend.ctx)
        if not flags.headless:
            say("there is no display, so this run is headless")
        has_work = flags.seconds is not None or flags.script or request.playback
        script = request.script if has_work else _tour()
        self.app = cleanup.enter_context(closing(App(backend, request.level, Store(), script)))
        request.open_in(self.app.game)
        self._asked_end_ns = request.end_ns
        self._last_ns = max(script[-1].at_ns if script else 0, self._replay_left_ns())
        self._progress_shown_at = time.monotonic()

    def show_first_picture(self) -> None:
        self.app.frame(self._end_ns())

    def play(self, stopped: Callable[[], bool]) -> None:
        gc_control.freeze()
        if not sys.stderr.isatty():
            self.app.run(self._end_ns, stopped)
            return
        try:
            self.app.run(self._end_ns_with_progress, stopped)
        finally:
            show_progress(" " * 40)

    def _end_ns(self) -> int:
        """The instant to stop at. When that instant comes, it may name a later one."""
        if self._asked_end_ns is not None:
            return self._asked_end_ns
        if self.app.now_ns == self._last_ns:
            self._last_ns += self._replay_left_ns()  # Frames that stalled have dropped some time.
        return self._last_ns

    def _end_ns_with_progress(self) -> int:
        end_ns = self._end_ns()
        if end_ns and time.monotonic() > self._progress_shown_at + _PROGRESS_SECONDS:
            self._progress_shown_at = time.monotonic()
            show_progress(f"{self.app.now_ns / 1e9:.1f} of {end_ns / 1e9:g} s")
        return end_ns

    def _replay_left_ns(self) -> int:
        viewer = self.app.game.playthrough.viewer
        if viewer is None or self.app.clock.paused or self.app.clock.time_scale == 0:
            return 0
        return (len(viewer.playback.replay.commands) - viewer.playback.position) * STEP_US * 1000


def _tour() -> Sequence[Line]:
    script = load_script(ASSETS / "scripts" / "tour.txt")
    folder = Path(_TOUR_FOLDER)
    try:
        folder.mkdir(exist_ok=True)
        for picture in pictures_of(script):
            check_writable(folder / picture)
    except (OSError, BadInput):
        folder = Path(tempfile.mkdtemp(prefix=f"{_TOUR_FOLDER}-"))
    say(f"running the tour; its pictures go to {folder.resolve()}")
    return [_saved_in(folder, line) for line in script]


def _saved_in(folder: Path, line: Line) -> Line:
    if isinstance(line.what, TakeSample) and line.what.file:
        return Line(line.at_ns, TakeSample(folder / line.what.file))
    return line
