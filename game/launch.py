"""Flags to a running App: check every file first, run the loop, and save on the way out."""

import gc
import signal
import sys
import tempfile
import time
import traceback
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from game.app import App
from game.desktop.window import has_display
from game.errors import BadInput
from game.files.frame_times import load_frame_times
from game.files.levels import find_level, load_level
from game.files.replays import load_replay, save_replay
from game.files.report import STANDARD_OUTPUT
from game.files.scripts import Line, Sample, load_script
from game.files.store import Store
from game.files.text import canonical, unknown
from game.files.writing import check_writable, write_atomically
from game.hosts import Headless, Host, Windowed, at_intervals, at_rate
from game.resources import ASSETS
from game.shell.campaign import PLAYGROUND
from game.shell.readings import reading
from game.view.glass import FrostView
from game.world.level import STEP_US
from game.world.replay import Diverged, Playback

_TOUR_FOLDER = "block-dash-tour"


def launch(flags: Namespace, started: float) -> int:
    """`started` is when the program began, by `perf_counter`."""
    path = find_level(PLAYGROUND if flags.level is None else flags.level)
    try:
        playback = Playback(load_replay(flags.replay)) if flags.replay else None
    except Diverged as error:
        _say(f"{flags.replay}: {error}")
        return 1
    level = playback.replay.level if playback else load_level(path)
    script: Sequence[Line] = load_script(flags.script) if flags.script else ()
    view = _frost_view(flags.frost_view)
    _check_outputs(flags, script)

    headless = flags.headless or not has_display()
    if headless and not flags.headless:
        _say("there is no display, so this run is headless")
    if headless and flags.seconds is None and not flags.script and not playback:
        script = _tour()
    last_ns = None if flags.seconds is None else round(flags.seconds * 1e9)
    if headless and last_ns is None:
        replay_ns = len(playback.replay.commands) * STEP_US * 1000 if playback else 0
        last_ns = max(script[-1].at_ns if script else 0, replay_ns)

    store = Store() if headless else Store.of_user()
    with closing(App(_host(flags, headless), level, store, script)) as app:
        app.stage.glass.view = view
        if playback:
            app.stage.flow.watch_playback(playback)
        elif headless or flags.level is not None or flags.script:
            app.stage.flow.open(path, level)
        else:
            app.stage.flow.screens.title()
        try:
            with _ending_on_signals(app):
                _run(app, last_ns, started)
        except BadInput:
            raise
        except Exception:
            _leave_crash_files(app)
            return 70
        finally:
            _save_outputs(app, flags)
    return 0


def _say(news: str) -> None:
    print(f"block-dash: {news}", file=sys.stderr)


def _frost_view(name: str | None) -> FrostView:
    if name is not None and canonical(name) not in set(FrostView):
        raise unknown("frost view", name, FrostView)
    return FrostView(canonical(name or FrostView.FINAL))


def _check_outputs(flags: Namespace, script: Sequence[Line]) -> None:
    pictures = [line.what.file for line in script if isinstance(line.what, Sample)]
    report = None if flags.report == STANDARD_OUTPUT else flags.report
    if report and flags.record and report.resolve() == flags.record.resolve():
        raise BadInput(f"{report}: --report and --record name the same file")
    inputs = flags.script, flags.replay, flags.frame_times, flags.level and Path(flags.level)
    for output in dict.fromkeys(filter(None, (report, flags.record, *pictures))):
        check_writable(output)
        if any(read and read.exists() and read.resolve() == output.resolve() for read in inputs):
            raise BadInput(f"{output}: this run reads that file, so it will not write over it")


def _tour() -> Sequence[Line]:
    folder = Path(_TOUR_FOLDER)
    try:
        folder.mkdir(exist_ok=True)
        check_writable(folder / "play.png")
    except (OSError, BadInput):
        folder = Path(tempfile.mkdtemp(prefix=f"{_TOUR_FOLDER}-"))
    _say(f"running the tour; its pictures go to {folder.resolve()}")
    return [
        Line(at_ns, Sample(folder / what.file) if isinstance(what, Sample) and what.file else what)
        for at_ns, what in load_script(ASSETS / "scripts" / "tour.txt")
    ]


def _host(flags: Namespace, headless: bool) -> Host:
    if headless:
        intervals_ns = flags.frame_times and load_frame_times(flags.frame_times)
        frame_ends_ns = at_intervals(intervals_ns) if intervals_ns else at_rate(flags.fps or 60)
        return Headless(flags.size, frame_ends_ns, flags.quality or "high")
    if flags.frame_times:
        raise BadInput("--frame-times needs --headless: a window keeps real time")
    return Windowed(flags.size, flags.fps, flags.quality)


@contextmanager
def _ending_on_signals(app: App) -> Iterator[None]:
    """Ctrl-C and SIGTERM finish the frame and leave by the same door as Quit."""
    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: app.stage.flow.quit()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)


def _run(app: App, last_ns: int | None, started: float) -> None:
    in_window = isinstance(app.host, Windowed)
    if in_window:  # Drivers compile at the first draw. Get that over before real time starts.
        app.draw()
        app.host.present()
    else:
        app.frame(last_ns)
    app.report.first_frame_ms = 1000 * (time.perf_counter() - started)
    if in_window:
        app.renderer.warm_up()
        app.frame(last_ns)
    gc.freeze()  # What start-up made lives for ever: spare the collector from walking it again.

    shows_progress, shown_at = not in_window and sys.stderr.isatty(), time.monotonic()
    while app.stage.flow.running and app.now.ns != last_ns:
        app.frame(last_ns)
        if shows_progress and last_ns and time.monotonic() > shown_at + 0.5:
            shown_at = time.monotonic()
            print(f"{app.now.ns / 1e9:.1f} of {last_ns / 1e9:g} s", end="\r", file=sys.stderr)
    if shows_progress:
        print(" " * 40, end="\r", file=sys.stderr)


def _save_outputs(app: App, flags: Namespace) -> None:
    try:
        if flags.record:
            save_replay(
                flags.record, (app.stage.flow.recorder or app.stage.director.recorder).replay()
            )
    finally:
        if flags.report:
            app.report.write(flags.report, reading(app.stage))


def _leave_crash_files(app: App) -> None:
    """Call while handling the exception. The replay leads up to the step that failed."""
    trace = traceback.format_exc()
    _say(f"an unexpected error stopped the game: {trace.strip().splitlines()[-1]}")
    for parent in app.stage.store.data_folder, None:
        with suppress(OSError, BadInput):
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="block-dash-crash-", dir=parent))
            about = f"{sys.argv}\nPython {sys.version}\n{app.report.renderer}\n\n"
            write_atomically(folder / "crash.log", (about + trace).encode(errors="replace"))
            viewer, recorder = app.stage.flow.viewer, app.stage.director.recorder
            save_replay(
                folder / "run.replay", viewer.playback.replay if viewer else recorder.replay()
            )
            _say(f"its log and the run's replay are in {folder}")
            return
    print(trace, file=sys.stderr)
