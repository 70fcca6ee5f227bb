"""Flags to a running App: check every file first, run the loop, and save on the way out."""

import time
from argparse import Namespace
from contextlib import ExitStack
from functools import partial

from game.app import App
from game.desktop.signals import noting_signals
from game.desktop.window import has_display
from game.errors import BadInput
from game.files.console import say
from game.launch.headless import HeadlessRun
from game.launch.request import read_request
from game.launch.windowed import WindowedRun
from game.saves.crashes import CRASHED, leave_crash_files
from game.saves.replays import save_replay
from game.scripting.samples import sample_of
from game.world.replay import Diverged, Replay


def launch(flags: Namespace, started: float) -> int:
    """`started` is when the program began, by `perf_counter`."""
    try:
        request = read_request(flags)
    except Diverged as error:
        say(f"{flags.replay}: {error}")
        return 1

    with noting_signals() as signals, ExitStack() as cleanup:
        headless = flags.headless or not has_display()
        run = HeadlessRun(request, cleanup) if headless else WindowedRun(request, cleanup)
        app = run.app
        try:
            run.show_first_picture()
            app.report.first_frame_ms = 1000 * (time.perf_counter() - started)
            run.play(stopped=lambda: bool(signals))
        except BadInput:
            raise
        except Exception as error:
            replay = partial(_current_replay, app)
            leave_crash_files(error, app.game.store.data_folder, app.report.renderer, replay)
            return CRASHED
        finally:
            _save_outputs(app, flags)
    return 0


def _save_outputs(app: App, flags: Namespace) -> None:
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
