"""The whole game in a real window, with real keys and a real mouse. Nothing here is timed."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from tests.live import ROOT, command
from tests.needs import need_program
from tests.xvfb import SCREEN_SIZE, windows_lacks

SMALL = "--size 320x180 --fps 20"
PLAYGROUND = f"{SMALL} --level playground"


def test_real_keys_show_pause_slow_motion_and_hitstop_in_the_report(each_pygame, live, tmp_path):
    # Samples have their own instants, so however slow the frames are, one falls in the 80 ms.
    (tmp_path / "watch.txt").write_text("".join(f"{n * 0.07:.2f} sample\n" for n in range(3000)))
    rig = live(f"{PLAYGROUND} --script watch.txt")

    def press_and_wait(key, seconds, **fields):
        rig.xdotool(f"keydown {key}")
        pressed = rig.until(lambda status: status["held"])["real_time"]
        rig.xdotool(f"keyup {key}")
        rig.until(lambda status: status["real_time"] > pressed + seconds, held=[], **fields)

    press_and_wait("h", 0.2, hitstops=1)
    press_and_wait("m", 1.6)
    press_and_wait("Escape", 0.4, paused=True)
    report = rig.end(signal.SIGTERM)

    samples = report["samples"]
    seen = [(sample["effective_scale"], sample["paused"]) for sample in samples]
    assert list(dict.fromkeys(seen))[-2:] == [(0.3, False), (0, True)]
    assert (0, False) in seen
    last = [sample for sample in samples if not sample["paused"]][-1]
    held_back = last["real_time"] - last["world_time"] - last["dropped_time"]
    assert held_back == pytest.approx(0.08 + 0.7 * 1.5, abs=1e-5)
    paused = [sample for sample in samples if sample["paused"]]
    assert paused[0]["flow_offset"] == report["final"]["flow_offset"]
    assert (report["final"]["hitstops"], report["final"]["menu_opacity"]) == (1, 1)


def test_options_and_a_rebound_key_reach_the_level_and_survive_a_restart(live, home):
    def jumps_with_g_and_runs_at_half_speed(rig):
        rig.choose("Play")
        rig.until(lambda status: status["world_time"] > 0.2, menu=None, effective_scale=0.5)
        rig.xdotool("key space keydown g")
        rig.until(jumps=1, held=["jump"])
        rig.xdotool("keyup g key Escape")
        rig.choose("Quit")
        assert rig.end()["final"]["level"] == "first_steps"

    rig = live(SMALL)
    rig.until(menu="Block Dash")
    for label in "Options", "Accessibility", "Game speed", "Back", "Keys for play", "Jump":
        rig.choose(label)
    rig.after_frames(3)
    rig.xdotool("key g Escape Escape")
    jumps_with_g_and_runs_at_half_speed(rig)
    saved = json.loads((home / "settings.json").read_text())
    assert (saved["game_speed"], saved["keys"]) == (0.5, {"jump": ["G"]})
    jumps_with_g_and_runs_at_half_speed(live(SMALL))


def test_minimised_the_game_pauses_lets_go_and_stops_drawing_while_the_loop_goes_on(live):
    rig = live(PLAYGROUND)
    rig.xdotool("keydown Left")
    rig.until(held=["left"])
    rig.xdotool("windowminimize %1")
    before = rig.until(visible=False, paused=True, held=[])
    after = rig.after_frames(4)
    assert (after["drawn"], after["steps"]) == (before["drawn"], before["steps"])
    assert after["real_time"] > before["real_time"]

    rig.xdotool("keyup Left windowactivate %1")
    rig.until(lambda status: status["drawn"] > after["drawn"], focused=True, menu="Paused")
    rig.choose("Resume")
    rig.until(lambda status: status["steps"] > after["steps"], held=[])


def test_losing_the_focus_pauses_a_window_that_is_still_in_view(live, xvfb):
    rig = live(PLAYGROUND)
    assert command("--size", "64x64", "--seconds", "0.5", cwd=rig.folder, env=xvfb).returncode == 0
    rig.until(menu="Paused", paused=True, visible=True)


def headless_twin(model, status):
    """The picture that a headless game draws at that size and world time; frost is full-grown."""
    if not model.sample["paused"]:
        model.run(status["world_time"] - model.sample["world_time"])
        if status["paused"]:
            model.tap("pause")
            model.run(6)
    model.game.size = model.backend.size = tuple(status["size"])
    model.send()  # A frame places the pause card for the new size.
    return model.picture()


def test_the_mouse_wipes_the_frost_and_works_the_menu(live, play):
    rig = live(f"{PLAYGROUND} --quality high")
    rig.xdotool("key Escape")
    frosted = headless_twin(play(fps=10), rig.until(paused=True))

    def changes():
        """From untouched frost, along the left edge and along the right one."""
        change = np.abs(rig.screenshot() - frosted)[50:130]
        return change[:, 8:16].mean(), change[:, -16:-8].mean()

    rig.until(lambda _: max(changes()) < 3)
    for move in "12 40 mousedown 1", "12 90", "12 140":
        rig.xdotool(f"mousemove --window %1 {move}")
        rig.after_frames(3)
    left, right = changes()
    assert left > 15 and right < 3
    rig.xdotool("mouseup 1")
    rig.until(faded_by_wipe=False)

    for label in "Options", "Back", "Resume":
        x, y = rig.until(lambda status, label=label: label in status["items"])["items"][label]
        rig.xdotool(f"mousemove --window %1 {x:.0f} {y:.0f}")
        rig.until(lambda status, label=label: list(status["items"])[status["selected"]] == label)
        rig.xdotool("click 1")
    rig.until(menu=None, paused=False, jumps=0)


@pytest.mark.parametrize("quality", ["high", "low"])
def test_the_picture_fills_the_window_after_a_resize_and_after_f11(live, play, quality):
    def matches_its_twin(status):
        """The two are a frame or so apart, so this compares the mean of each sixteenth."""
        shot, twin = rig.screenshot(), headless_twin(model, status)
        if shot.shape != twin.shape:
            return False
        rows = np.array_split(np.abs(shot - twin), 4)
        return max(part.mean() for row in rows for part in np.array_split(row, 4, axis=1)) < 3

    rig = live(f"--size 320x180 --fps 10 --level playground --quality {quality}")
    model = play(fps=10)
    model.backend.quality.choice = quality
    for paused in False, True:
        for words, size in (
            ("windowsize %1 601 301", [601, 301]),
            ("key F11", SCREEN_SIZE),
            ("key F11", [601, 301]),
            ("windowsize %1 200 260", [200, 260]),
        ):
            rig.xdotool(words)
            rig.until(matches_its_twin, size=size, paused=paused, focused=True)
        rig.xdotool("key Escape")


def test_a_run_recorded_in_a_window_plays_back_in_a_window_and_headless(live, xvfb, tmp_path):
    rig = live(f"{PLAYGROUND} --record run.replay")
    rig.xdotool("key space")
    rig.until(jumps=1)
    rig.xdotool("key h Escape")
    rig.choose("Quit")
    played = rig.end()["final"]

    rig = live(f"{SMALL} --replay run.replay")
    rig.until(paused=True, menu=None, state_hash=played["state_hash"])
    rig.end(signal.SIGTERM)
    flags = "--headless --size 64x36 --fps 10 --replay run.replay --report -"
    watched = json.loads(command(*flags.split(), cwd=tmp_path).stdout)["final"]
    assert (watched["state_hash"], watched["jumps"]) == (played["state_hash"], 1)


def test_a_script_plays_in_a_window_and_seconds_ends_it(xvfb, tmp_path):
    (tmp_path / "jump.txt").write_text("0.1 tap jump\n0.2 sample\n0.3 sample air.png")
    flags = f"{SMALL} --script jump.txt --seconds 0.4 --report -"
    report = json.loads(command(*flags.split(), cwd=tmp_path, env=xvfb).stdout)
    assert [sample["real_time"] for sample in report["samples"]] == [0.2, 0.3]
    assert (report["final"]["real_time"], report["final"]["jumps"]) == (0.4, 1)
    assert report["frames"] <= 0.4 * 20 + 2  # --fps is a cap
    assert (tmp_path / "air.png").exists()


@windows_lacks("EGL")
def test_without_egl_the_check_uses_a_window(xvfb, tmp_path):
    env = xvfb | {"GLCONTEXT_LINUX_LIBEGL": "missing.so"}
    assert command("--headless", "--seconds", "0", cwd=tmp_path, env=env).returncode == 2
    ran = command("--check", cwd=tmp_path, env=env)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout.endswith(" passed, 0 failed\n")


@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        pytest.param(
            "", {"MESA_GL_VERSION_OVERRIDE": "3.1"}, "OpenGL 3.3", marks=windows_lacks("Mesa")
        ),
        ("--frame-times times.txt", {}, "--frame-times needs --headless"),
        ("--fps 0.1", {}, "--fps under 1 needs --headless"),
    ],
)
def test_what_a_window_cannot_do_gets_one_message(xvfb, tmp_path, flags, env, cause):
    ran = command("--seconds", "0", *flags.split(), cwd=tmp_path, env=xvfb | env)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert cause in ran.stderr


def test_playing_and_pausing_in_a_window_give_no_gl_error(live):
    rig = live(f"{PLAYGROUND} --quality high")
    rig.xdotool("key Escape")
    rig.until(paused=True)
    assert rig.after_frames(3)["gl_errors"] == []


@windows_lacks("X keyboard layouts")
def test_a_real_french_layout_gives_french_labels(each_pygame, xvfb):
    need_program("setxkbmap")
    subprocess.run(["setxkbmap", "fr"], env=xvfb, check=True)
    code = "from game.desktop.window import *; c = Window((64, 36)).controls"
    line = [sys.executable, "-c", f"{code}; print(c.printed_keys('left')[1], c.labels['rewind'])"]
    assert subprocess.check_output(line, env=xvfb, cwd=ROOT, text=True) == "Q W\n"


def test_the_slow_imports_that_a_save_needs_are_done_before_play(live, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = live("--level playground --size 160x90").errors
    assert "| filelock\n" in imports and "| chardet\n" in imports
