"""Things that go wrong while the game runs. None may lose anything."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from game.cli import main
from game.render import gl
from game.resources import SHADERS
from game.saves.replays import load_replay
from game.world.run import Run
from game.world.state import state_hash
from tests.lab.conftest import Hand
from tests.live import ROOT
from tests.needs import need_opengl
from tests.xvfb import SCREEN_SIZE, WINDOWS, windows_lacks

need_opengl()

WINDOW = "--size 320x180 --fps 20 --level playground --record run.replay"
HEADLESS = "--headless --size 64x36 --fps 20"
SIGNALS = ["SIGINT", "SIGTERM", "SIGBREAK" if WINDOWS else "SIGHUP"]


@pytest.fixture(autouse=True)
def not_under_nohup(request):
    """A game inherits an ignored SIGHUP from pytest, but not a handler."""
    if not WINDOWS:
        before = signal.signal(signal.SIGHUP, lambda *_: None)
        request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))


def replayed(file):
    replay = load_replay(file)
    run = replay.new_run()
    for command in replay.commands:
        run.step(command)
    return run.state


@pytest.mark.parametrize("way", [*SIGNALS, "alt+F4"])
def test_a_window_ends_cleanly_with_its_report_recording_and_progress(live, tmp_path, home, way):
    rig = live(WINDOW)
    rig.until(lambda status: status["steps"] > 20)
    rig.xdotool("key space")
    rig.until(jumps=1)
    if way == "alt+F4":
        rig.xdotool(f"key {way}")
    final = rig.end(getattr(signal, way, None))["final"]
    assert final["jumps"] == 1
    assert state_hash(replayed(tmp_path / "run.replay")) == final["state_hash"]
    assert json.loads((home / "progress.json").read_text())["seconds_played"] > 0


@pytest.mark.parametrize("name", SIGNALS)
def test_a_headless_run_ends_cleanly_on_a_signal(live, tmp_path, name):
    rig = live(f"{HEADLESS} --seconds 99999 --record run.replay")
    final = rig.end(getattr(signal, name))["final"]
    assert 0 < final["real_time"] < 99999
    assert len(load_replay(tmp_path / "run.replay").commands) == final["steps"]


@windows_lacks("pseudo-terminals")
def test_closing_the_terminal_that_shows_the_progress_saves_the_run(tmp_path, request):
    screen, terminal = os.openpty()
    flags = f"{HEADLESS} --seconds 99999 --record run.replay --report out.json".split()
    start = f"import os, sys; os.login_tty({terminal}); os.execv(sys.executable, sys.argv[1:])"
    line = [sys.executable, "-c", start, sys.executable, ROOT / "main.py", *flags]
    process = subprocess.Popen(line, cwd=tmp_path, pass_fds=[terminal])
    request.addfinalizer(process.kill)
    os.close(terminal)
    while b"\r" not in os.read(screen, 100):
        pass
    os.close(screen)
    assert process.wait(60) == 0
    final = json.loads((tmp_path / "out.json").read_bytes())["final"]
    assert state_hash(replayed(tmp_path / "run.replay")) == final["state_hash"]


@windows_lacks("SIGHUP")
def test_a_run_under_nohup_outlives_its_terminal(monkeypatch, tmp_path):
    monkeypatch.setattr("game.gc_control.freeze", lambda: signal.raise_signal(signal.SIGHUP))
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    main([*HEADLESS.split(), "--seconds", "0.5", "--report", str(tmp_path / "out.json")])
    assert signal.signal(signal.SIGHUP, before) is signal.SIG_IGN
    assert json.loads((tmp_path / "out.json").read_bytes())["final"]["real_time"] == 0.5


def test_a_signal_during_the_last_saves_does_not_cut_them_short(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda file: signal.raise_signal(signal.SIGINT))
    monkeypatch.chdir(tmp_path)
    assert main(f"{HEADLESS} --seconds 0.2 --record run.replay --report out.json".split()) == 0
    final = json.loads(Path("out.json").read_text())["final"]
    assert state_hash(replayed(Path("run.replay"))) == final["state_hash"]


@windows_lacks("SIGSTOP")
def test_ten_seconds_stopped_are_dropped_and_play_goes_on(live):
    rig = live(WINDOW)
    before = rig.until()
    rig.process.send_signal(signal.SIGSTOP)
    time.sleep(10)  # the fault itself
    rig.process.send_signal(signal.SIGCONT)
    after = rig.until(lambda status: status["real_time"] > before["real_time"] + 10)
    assert after["dropped_time"] - before["dropped_time"] > 9.5
    rig.xdotool("key space")
    rig.until(jumps=1)
    final = rig.end(signal.SIGTERM)["final"]
    assert final["world_time"] + final["dropped_time"] == pytest.approx(
        final["real_time"], abs=1e-5
    )
    assert final["deaths"] == 0


def test_a_storm_of_resizes_minimising_and_fullscreen_leaves_a_game_that_plays(live, tmp_path):
    rig, dice = live(WINDOW), random.Random(7)
    for _ in range(10):
        sides = [dice.choice([1, 2, dice.randint(3, 500)]) for _ in range(6)]
        for width, height in zip(sides[:3], sides[3:], strict=True):
            rig.xdotool(f"windowsize %1 {width} {height}")
        rig.after_frames(1)
        rig.xdotool(dice.choice(["key F11 F11", "windowminimize %1", "key Escape F11 F11"]))
        rig.xdotool("windowactivate %1")
        rig.until(focused=True)

    def settled(status):
        """The desktop answers late and drops keys meanwhile, so ask until it has all come true."""
        rig.xdotool("windowactivate %1 windowsize %1 400 240 key r")
        if status["size"] == SCREEN_SIZE:
            rig.xdotool("key F11")
        status = rig.after_frames(4)
        return (status["size"], status["focused"], status["paused"]) == ([400, 240], True, False)

    rig.until(settled)
    rig.until(lambda _: rig.screenshot()[-20:, -20:].any())
    rig.xdotool("key space")
    rig.until(jumps=1)
    final = rig.end(signal.SIGTERM)["final"]
    assert state_hash(replayed(tmp_path / "run.replay")) == final["state_hash"]


@pytest.mark.parametrize("then", ["", "3.3 tap pause"])
def test_the_labs_button_rebuilds_the_graphics_in_mid_play_and_nothing_else_changes(play, then):
    script = f"0.2 press right\n1.82 press jump\n2.27 release jump\n3.03 tap dash\n{then}"

    def results(rebuilt):
        rig = play(script=script, fps=10)
        rig.run(3.4)
        rig.picture()
        old_context, hand = rig.backend.ctx, Hand(rig)
        hand.use("Graphics", times=rebuilt)
        rig.tap("lab")
        assert (rig.backend.ctx is not old_context) == rebuilt
        return rig.picture(), rig.run(1), rig.picture()

    kept, rebuilt = results(False), results(True)
    assert kept[1] == rebuilt[1]
    assert np.array_equal(kept[::2], rebuilt[::2])
    assert not np.array_equal(*kept[::2])


def test_a_window_rebuilds_its_graphics_when_opengl_reports_a_reset(live, tmp_path):
    rig = live(f"{WINDOW} --quality high")
    before = rig.until(lambda status: status["steps"] > 20)
    picture = rig.screenshot()
    (tmp_path / "reset-the-gpu").touch()
    rig.until(contexts=2)
    rig.xdotool("key space")
    after = rig.until(jumps=1)
    assert (after["paused"], after["gl_errors"]) == (False, [])
    assert after["steps"] > before["steps"]
    rig.until(lambda _: np.abs(rig.screenshot() - picture).mean() < 5 < picture.mean())

    # The new context must outlast a change of size.
    for words, size in ("windowsize %1 400 240", [400, 240]), ("key F11", SCREEN_SIZE):
        rig.xdotool(words)
        rig.until(size=size)
        assert rig.after_frames(3)["gl_errors"] == []
    rig.end(signal.SIGTERM)


@pytest.mark.parametrize("fault", ["float x = nonsense;", "float = ;", "#error wrong"])
@pytest.mark.parametrize("name", ["screen.vert", "output.frag", "grade.glsl", "frost/ice.glsl"])
def test_a_shader_that_does_not_compile_names_its_file_and_line(
    name, fault, tmp_path, monkeypatch, capfd
):
    shutil.copytree(SHADERS, tmp_path / "shaders")
    monkeypatch.setattr(gl, "SHADERS", tmp_path / "shaders")
    lines = [*(SHADERS / name).read_text().splitlines(), fault]  # after any #include
    (gl.SHADERS / name).write_text("\n".join(lines))
    (tmp_path / "pause.txt").write_text("0 tap pause\n0.1 sample")
    assert main([*HEADLESS.split(), "--script", str(tmp_path / "pause.txt")]) == 2
    assert (
        re.search(r"shaders/\S+:\d+", capfd.readouterr().err)[0] == f"shaders/{name}:{len(lines)}"
    )


@pytest.fixture
def crash(tmp_path, monkeypatch, capfd):
    """Run to a crash, and return the folder that its message names."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(flags):
        assert main(f"{HEADLESS} {flags}".split()) == 70
        what, where = capfd.readouterr().err.splitlines()
        assert "an unexpected error stopped the game: ZeroDivisionError" in what
        folder = Path(where.partition(" in ")[2])
        assert re.search(r"(?s)Traceback.*ZeroDivisionError", (folder / "crash.log").read_text())
        return folder

    return run


def test_an_unexpected_exception_leaves_a_log_and_a_replay_that_plays(crash, monkeypatch):
    Path("run.txt").write_text("0 press right\n0.5 tap jump\n9 sample")
    step = Run.step
    with monkeypatch.context() as patch:
        patch.setattr(Run, "step", lambda run, c: step(run, c) if run.state.step < 150 else 1 / 0)
        folder = crash("--script run.txt --report crashed.json")
    assert main([*HEADLESS.split(), "--replay", f"{folder}/run.replay", "--report", "re.json"]) == 0
    crashed, watched = (
        json.loads(Path(n).read_text())["final"] for n in ("crashed.json", "re.json")
    )
    assert (watched["steps"], watched["jumps"]) == (150, 1)
    assert watched["state_hash"] == crashed["state_hash"]


def test_an_unexpected_exception_before_the_run_leaves_a_log(crash, monkeypatch):
    monkeypatch.setattr("game.launch.request.load_level", lambda path: 1 / 0)
    assert [file.name for file in crash("--seconds 0").iterdir()] == ["crash.log"]


def test_a_log_that_cannot_be_saved_is_printed(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("game.launch.request.load_level", lambda path: 1 / 0)
    with monkeypatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
        assert main(["--headless"]) == 70
    assert "Traceback" in capfd.readouterr().err
