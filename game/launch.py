"""Flags to a running App: check every file first, run the loop, and save on the way out."""

import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from game import gc_control
from game.app import App
from game.backends import DEFAULT_SIZE, Backend, Headless, Windowed, at_intervals, at_rate
from game.desktop.signals import noting_signals
from game.desktop.window import has_display
from game.errors import BadInput
from game.files.console import print_result, say, show_progress
from game.files.text import canonical, unknown
from game.files.writing import check_writable
from game.levels.loading import files_of_map, find_level, load_level
from game.play.campaign import PLAYGROUND, is_built_in
from game.resources import ASSETS
from game.saves import stored
from game.saves.crashes import CRASHED, leave_crash_files
from game.saves.replays import load_replay, save_replay
from game.saves.store import Store
from game.scripting.frame_times import load_frame_times
from game.scripting.outputs import check_outputs, remove_output_drafts
from game.scripting.report import STANDARD_OUTPUT
from game.scripting.samples import sample_of
from game.scripting.scripts import Line, TakeSample, load_script
from game.view.glass import FrostView
from game.world.level import STEP_US
from game.world.replay import Diverged, Playback, Replay

_TOUR_FOLDER = "block-dash-tour"
_Ending = Callable[[], int | None]
"""Gives the instant to stop at, if any. When that instant comes, it may name a later one."""


def launch(flags: Namespace, started: float) -> int:
    """`started` is when the program began, by `perf_counter`."""
    name_or_file = PLAYGROUND if flags.level is None else flags.level
    path = find_level(name_or_file)
    try:
        playback = Playback(load_replay(flags.replay)) if flags.replay else None
    except Diverged as error:
        say(f"{flags.replay}: {error}")
        return 1
    level = playback.replay.level if playback else load_level(path)
    script: Sequence[Line] = load_script(flags.script) if flags.script else ()
    view = _frost_view(flags.frost_view)
    _check_outputs(flags, path, script)

    with noting_signals() as signals:
        backend, store = _backend(flags)
        headless = isinstance(backend, Headless)
        if headless and not flags.headless:
            say("there is no display, so this run is headless")
        if headless and flags.seconds is None and not flags.script and not playback:
            script = _tour()
        with closing(App(backend, level, store, script)) as app:
            playthrough = app.game.playthrough
            app.game.glass.view = view
            if playback:
                playthrough.watch_playback(playback)
            elif headless or flags.level is not None or flags.script:
                playthrough.open(path, level, built_in=is_built_in(name_or_file))
            else:
                playthrough.show_title()
            try:
                end_ns = _ending(app, flags.seconds, script)
                _start(app, end_ns(), started)
                with _showing_progress(app, end_ns) as shown_end_ns:
                    app.run(shown_end_ns, stopped=lambda: bool(signals))
            except BadInput:
                raise
            except Exception as error:
                replay = partial(_current_replay, app)
                leave_crash_files(error, store.data_folder, app.report.renderer, replay)
                return CRASHED
            finally:
                _save_outputs(app, flags)
    return 0


def _frost_view(name: str | None) -> FrostView:
    if name is not None and canonical(name) not in set(FrostView):
        raise unknown("frost view", name, FrostView)
    return FrostView(canonical(name or FrostView.FINAL))


def _check_outputs(flags: Namespace, level: Path, script: Sequence[Line]) -> None:
    if flags.report == STANDARD_OUTPUT:
        print_result("", end="")
    report = None if flags.report == STANDARD_OUTPUT else flags.report
    if outputs := [path for path in (report, flags.record, *_pictures(script)) if path]:
        inputs = *files_of_map(level), flags.script, flags.replay, flags.frame_times
        check_outputs(outputs, filter(None, inputs))
        remove_output_drafts(outputs)


def _pictures(script: Sequence[Line]) -> list[Path]:
    """The files that a script's samples save, each once."""
    files = (what.file for _, what in script if isinstance(what, TakeSample) and what.file)
    return list(dict.fromkeys(files))


def _tour() -> Sequence[Line]:
    script = load_script(ASSETS / "scripts" / "tour.txt")
    folder = Path(_TOUR_FOLDER)
    try:
        folder.mkdir(exist_ok=True)
        for picture in _pictures(script):
            check_writable(folder / picture)
    except (OSError, BadInput):
        folder = Path(tempfile.mkdtemp(prefix=f"{_TOUR_FOLDER}-"))
    say(f"running the tour; its pictures go to {folder.resolve()}")
    return [_saved_in(folder, line) for line in script]


def _saved_in(folder: Path, line: Line) -> Line:
    if isinstance(line.what, TakeSample) and line.what.file:
        return Line(line.at_ns, TakeSample(folder / line.what.file))
    return line


def _backend(flags: Namespace) -> tuple[Backend, Store]:
    """Headless runs have a store that reads and writes nothing."""
    backend: Backend
    if flags.headless or not has_display():
        intervals_ns = flags.frame_times and load_frame_times(flags.frame_times)
        frame_ends_ns = at_intervals(intervals_ns) if intervals_ns else at_rate(flags.fps or 60)
        store = Store()
        backend = Headless(flags.size or DEFAULT_SIZE, frame_ends_ns, flags.quality or "high")
    elif flags.frame_times:
        raise BadInput("--frame-times needs --headless: a window keeps real time")
    elif flags.fps and flags.fps < 1:
        raise BadInput("--fps under 1 needs --headless: a window would not answer between frames")
    else:
        store = Store.of_user()
        backend = Windowed(flags.size, flags.fps, flags.quality, store.settings)
    most = min(backend.ctx.info["GL_MAX_TEXTURE_SIZE"], *backend.ctx.info["GL_MAX_VIEWPORT_DIMS"])
    if flags.size and max(flags.size) > most:
        backend.close()
        raise BadInput(f"--size is too large: this machine's OpenGL draws {most} pixels a side")
    return backend, store


def _ending(app: App, seconds: float | None, script: Sequence[Line]) -> _Ending:
    if seconds is not None:
        return lambda: round(seconds * 1e9)
    if isinstance(app.backend, Windowed):
        return lambda: None
    last_ns = max(script[-1].at_ns if script else 0, _replay_left_ns(app))

    def end_ns() -> int:
        nonlocal last_ns
        if app.now_ns == last_ns:
            last_ns += _replay_left_ns(app)  # Frames that stalled have dropped some time.
        return last_ns

    return end_ns


def _replay_left_ns(app: App) -> int:
    viewer = app.game.playthrough.viewer
    if viewer is None or app.clock.paused or app.clock.time_scale == 0:
        return 0
    return (len(viewer.playback.replay.commands) - viewer.playback.position) * STEP_US * 1000


def _start(app: App, last_ns: int | None, started: float) -> None:
    """The first frame, which every run has."""
    in_window = isinstance(app.backend, Windowed)
    if isinstance(app.backend, Windowed):  # Drivers compile at the first draw, which is slow.
        app.draw()  # So get that over before real time starts.
        app.backend.flip()
    else:
        app.frame(last_ns)
    app.report.first_frame_ms = 1000 * (time.perf_counter() - started)
    if in_window:
        app.renderer.warm_up()
        stored.warm_up()
        app.frame(last_ns)
    gc_control.freeze()


@contextmanager
def _showing_progress(app: App, end_ns: _Ending) -> Iterator[_Ending]:
    """Gives an `end_ns` that also tells a terminal how far a headless run has come."""
    if isinstance(app.backend, Windowed) or not sys.stderr.isatty():
        yield end_ns
        return
    shown_at = time.monotonic()

    def shown_end_ns() -> int | None:
        nonlocal shown_at
        if (last_ns := end_ns()) and time.monotonic() > shown_at + 0.5:
            shown_at = time.monotonic()
            show_progress(f"{app.now_ns / 1e9:.1f} of {last_ns / 1e9:g} s")
        return last_ns

    try:
        yield shown_end_ns
    finally:
        show_progress(" " * 40)


def _save_outputs(app: App, flags: Namespace) -> None:
    if isinstance(app.backend, Windowed):
        app.backend.save_placement(app.game.store)
    try:
        if flags.record:
            save_replay(flags.record, app.game.playthrough.recording())
    finally:
        if flags.report:
            app.report.write(flags.report, app.backend.quality.name, sample_of(app.game))


def _current_replay(app: App) -> Replay:
    """The replay that is being watched, or else this run up to its last whole step."""
    viewer = app.game.playthrough.viewer
    return viewer.playback.replay if viewer else app.game.director.attempt.recorder.replay()
