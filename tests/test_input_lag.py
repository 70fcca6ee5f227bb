"""Input lag through the real loop: on simulated displays, and on a real compositor."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from game.actions import Action, Press
from game.lab import bugs
from game.saves.store import Store
from game.scripting.report import percentiles
from tests import sway
from tests.displays import LAG_TARGETS, Display, game_on, watch
from tests.needs import need_opengl, need_program
from tests.xvfb import windows_lacks

need_opengl()


@pytest.mark.parametrize(("model", "hz", "reported", "work_ms", "most_ms"), LAG_TARGETS)
def test_the_lag_is_low_and_the_report_says_so(model, hz, reported, work_ms, most_ms):
    display = Display(model, hz, reported, work_ms)
    with game_on(display) as app:
        result = watch(app, display, 15)
        reported_ms = percentiles(app.report.input_lag_ms)["p50"]
    assert (result.lag_ms <= most_ms, result.repeats, result.uneven) == (True, 0, 0)
    assert reported_ms == pytest.approx(result.lag_ms + 1, abs=0.4)  # A flip returns 1 ms late.


def test_the_option_turns_the_late_start_off():
    store = Store()
    store.settings.late_start = False
    display = Display("blocking", 60)
    with game_on(display, store=store) as app:
        assert watch(app, display, 5).lag_ms > 15


def test_a_slow_restart_does_not_cost_the_gain():
    display = Display("blocking", 60)
    with game_on(display) as app:
        watch(app, display, 4)
        app.game.playthrough.restart()
        display.script_ms.append(12)
        assert watch(app, display, 4).lag_ms < 6


def test_the_lab_shows_the_lag_and_its_switch_raises_it():
    display = Display("blocking", 60)
    with game_on(display) as app:
        app.lab.overlay, overlay = list, app.lab.overlay  # Drawing it in each frame would be slow.
        app.handle(Press(Action.LAB))
        for switches, lag_ms in ((), 4.5), ((bugs.EARLY_INPUT,), 15.7), ((), 4.5):
            app.lab.switches.set(*switches)
            assert watch(app, display, 4).lag_ms == pytest.approx(lag_ms, abs=0.5)
            readouts = dict(pairwise(text.words for text in overlay()[0].texts))
            shown_ms = float(readouts["Input lag p50 / p95"].split()[0])
            assert shown_ms == pytest.approx(lag_ms + 1, abs=0.5)


@windows_lacks("Wayland")
def test_the_game_runs_on_a_real_compositor_and_reports_its_lag(home):
    need_program("sway")
    main = Path(__file__).parents[1] / "main.py"
    flags = ["--level", "playground", "--size", sway.SIZE, "--seconds", "2.5", "--report", "-"]
    with sway.compositor() as env:
        env["WAYLAND_DEBUG"] = "client"
        command = [sys.executable, main, *flags]
        run = subprocess.run(command, env=env, capture_output=True, check=True, timeout=120)
    report = json.loads(run.stdout)
    assert run.stderr.count(b".commit()") >= report["frames"]  # Each picture went to sway.
    lag = report["input_lag_ms"]
    assert 0 < lag["p50"] <= lag["p95"] <= lag["p99"]
    assert report["final"]["real_time"] == 2.5 and report["final"]["steps"] > 0
