"""The command line: each flag, and each kind of bad input."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import dashclock
import game
from game.check import machine
from game.cli import main
from game.desktop import pygame
from game.files import limits
from game.levels.loading import find_level
from game.render import gl
from game.resources import ASSETS, SHADERS
from game.saves.replays import load_replay, save_replay
from game.scripting.scripts import TakeSample, load_script
from tests.live import ROOT, command, without_display
from tests.needs import need_opengl
from tests.xvfb import WINDOWS, windows_lacks

need_opengl()

HEADLESS = "--headless --size 64x36"
NO_GL = {"MESA_GL_VERSION_OVERRIDE": "3.1"}
RUN = "0.1 press right\n0.4 tap jump\n0.5 tap hitstop\n1.25 sample\n2.5 release right"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "run.txt").write_text(RUN)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report(capfd):
    def run(flags):
        assert main(f"{HEADLESS} --report - {flags}".split()) == 0
        output = capfd.readouterr()
        assert output.err == ""
        return json.loads(output.out)

    return run


def picture(file):
    return pygame.surfarray.array3d(pygame.image.load(file))


@pytest.mark.parametrize(
    ("flags", "seconds", "frames"),
    [
        ("--seconds 0", 0, 1),
        ("--seconds 0.1", 0.1, 6),
        ("--seconds 0.123456789 --fps 144", 0.123456789, 18),
        ("--seconds 0.1 --frame-times times.txt", 0.1, 7),
        ("--seconds 0.3 --fps 10 --script run.txt", 0.3, 3),
        ("--fps 10 --script run.txt", 2.5, 25),
    ],
)
def test_a_headless_run_ends_at_its_exact_instant(report, flags, seconds, frames):
    Path("times.txt").write_text("10\n20\n")
    found = report(flags)
    assert found["frames"] == frames
    assert found["final"]["real_time"] == seconds


def test_the_report_is_alone_on_standard_output_and_the_manual_has_all_its_fields(tmp_path):
    ran = command(*f"{HEADLESS} --fps 10 --script run.txt --report -".split(), cwd=tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
    found = json.loads(ran.stdout)
    assert 0 < found["frame_ms"]["p50"] <= found["frame_ms"]["p95"] <= found["frame_ms"]["p99"]
    assert found["host_ms"]["p50"] > 0 and found["first_frame_ms"] > 0
    (sample,) = found["samples"]
    assert sample.keys() == found["final"].keys()
    assert (sample["real_time"], sample["world_time"], sample["jumps"]) == (1.25, 1.17, 1)
    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert [name for name in (*found, *sample) if f"`{name}`" not in manual] == []


def test_the_manual_has_every_flag(capfd):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    manual = (ROOT / "docs" / "command-line.md").read_text()
    flags = set(re.findall(r"--[a-z-]+", capfd.readouterr().out))
    assert flags == set(re.findall(r"^\| `(--[a-z-]+)", manual, re.MULTILINE))


def test_size_quality_and_frost_view_each_change_the_picture(report):
    Path("shot.txt").write_text("0 tap pause\n1 sample shot.png")
    pictures = {}
    for flags in "", "--quality HIGH", "--quality low", "--frost-view Crystals":
        report(f"--size 161x90 --fps 2 --script shot.txt {flags}")
        assert picture("shot.png").shape == (161, 90, 3)
        pictures[flags] = picture("shot.png").tobytes()
    assert pictures[""] == pictures["--quality HIGH"]
    assert len(set(pictures.values())) == 3


def test_a_level_is_a_name_or_a_file(report, tmp_path):
    shutil.copytree(ASSETS / "levels", tmp_path / "maps")
    Path("maps/playground.tmx").rename("maps/mine.tmx")
    assert report("--seconds 0 --level First-Steps")["final"]["level"] == "first_steps"
    assert report("--seconds 0 --level maps/mine.tmx")["final"]["level"] == "mine"


def test_a_headless_run_reads_and_writes_no_settings_and_no_progress(report, home):
    home.mkdir()
    stored = {"settings.json": '{"version": 1, "game_speed": 0.5}', "progress.json": "damaged"}
    for name, text in stored.items():
        (home / name).write_text(text)
    Path("win.txt").write_text(
        (ASSETS / "scripts/playground.txt").read_text() + "\n1 tap fullscreen"
    )
    assert report("--fps 8 --script win.txt")["final"]["won"]
    assert {file.name: file.read_text() for file in home.iterdir()} == stored


def test_with_no_display_the_game_says_so_and_leaves_the_tours_pictures(tmp_path, home):
    ran = command("--size", "96x54", "--fps", "8", cwd=tmp_path)
    tour = tmp_path / "block-dash-tour"
    assert (ran.returncode, ran.stdout) == (0, "")
    assert ran.stderr.splitlines() == [
        "block-dash: there is no display, so this run is headless",
        f"block-dash: running the tour; its pictures go to {tour}",
    ]
    samples = [
        what for _, what in load_script(ASSETS / "scripts/tour.txt") if type(what) is TakeSample
    ]
    assert len({picture(tour / sample.file).tobytes() for sample in samples}) == len(samples) > 3
    assert not home.exists()


def test_the_tour_finds_another_folder_when_its_own_cannot_be_made(tmp_path, monkeypatch, capfd):
    Path("block-dash-tour").write_text("mine")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(f"{HEADLESS} --fps 1".split()) == 0
    assert (Path(capfd.readouterr().err.split(" go to ")[1].strip()) / "play.png").exists()
    assert Path("block-dash-tour").read_text() == "mine"


@windows_lacks("pseudo-terminals")
def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    line = [sys.executable, ROOT / "main.py", *f"{HEADLESS} --seconds 99999".split()]
    with subprocess.Popen(line, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"\r" not in shown:
            shown += os.read(screen, 100)
        process.terminate()
    os.close(screen)
    assert re.match(rb"\d+\.\d of 99999 s\r", shown)


@pytest.mark.parametrize("rate", ["--fps 10", "--fps 47", "--fps 3"])  # 3 fps stalls every frame
def test_a_replay_plays_to_its_end_and_to_the_recorded_state(report, rate):
    played = report("--fps 10 --script run.txt --record run.replay")["final"]
    watched = report(f"{rate} --replay run.replay")["final"]
    for name in "state_hash", "steps", "player", "jumps":
        assert watched[name] == played[name]


@pytest.mark.parametrize("as_file", [False, True])
def test_a_map_that_is_opened_as_a_file_is_watched_wherever_it_lies(report, monkeypatch, as_file):
    watched, path = [], find_level("impact")
    monkeypatch.setattr("game.play.playthrough.LevelWatcher", watched.append)
    monkeypatch.chdir(path.parent.parent)
    report(f"--seconds 0.01 --level {'levels/impact.tmx' if as_file else 'Impact'}")
    assert watched == [Path("levels/impact.tmx")] * as_file


def test_a_replay_that_a_script_pauses_for_good_still_ends(report):
    report("--fps 10 --seconds 1 --record run.replay")
    Path("pause.txt").write_text("0.4 tap pause")
    assert report("--fps 10 --replay run.replay --script pause.txt")["final"]["steps"] == 50


def test_a_replay_that_a_script_slows_to_a_stop_still_ends(report):
    report("--fps 10 --seconds 1 --record run.replay")
    Path("stop.txt").write_text("0.4 tap lab\n0.4 tap down\n" + "0.4 tap confirm\n" * 4)
    final = report("--fps 10 --replay run.replay --script stop.txt")["final"]
    assert (final["steps"], final["effective_scale"], final["paused"]) == (50, 0, False)


@pytest.mark.parametrize("fps", [7, 30, 60])
def test_a_run_ends_at_the_instant_of_quit(report, fps):
    Path("quit.txt").write_text("0.5 tap pause\n0.6 tap up\n0.71 tap confirm\n0.72 sample")
    found = report(f"--fps {fps} --script quit.txt")
    assert (found["samples"], found["final"]["real_time"]) == ([], 0.71)


@pytest.mark.parametrize("flag", ["--record", "--report"])
@pytest.mark.parametrize(
    "name", ["tiles.tsx", "coin.tx", "link.tsx", "home/settings.json", "home/replays/impact.replay"]
)
def test_no_output_may_overwrite_a_file_that_the_run_reads(samples, home, capfd, flag, name):
    (home / "replays").mkdir(parents=True)
    for saved in "settings.json", "replays/impact.replay":
        (home / saved).write_bytes(b"mine")
    (samples / "link.tsx").hardlink_to(samples / "tiles.tsx")
    file = Path(name) if "/" in name else samples / name
    before = file.read_bytes()
    assert main(["--headless", "--level", str(samples / "everything.tmx"), flag, str(file)]) == 2
    assert "this run also reads that file" in capfd.readouterr().err
    assert file.read_bytes() == before


def test_no_output_may_overwrite_one_of_the_games_assets(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("game.scripting.outputs.ASSETS", tmp_path)
    assert main(["--headless", "--record", "run.txt"]) == 2
    assert "this run also reads that file" in capfd.readouterr().err


def test_a_replay_that_diverges_exits_1_and_names_the_steps(report, capfd):
    report("--fps 10 --script run.txt --record run.replay")
    replay = load_replay(Path("run.replay"))
    commands = replay.commands[:130] + bytes(60) + replay.commands[190:]
    save_replay(Path("run.replay"), replace(replay, commands=commands))
    assert main(f"{HEADLESS} --replay run.replay".split()) == 1
    message = "block-dash: run.replay: the replay diverges between steps 125 and 250\n"
    assert capfd.readouterr() == ("", message)


def test_the_check_passes_and_prints_the_state_beside_the_pixels(capfd):
    assert main(["--check"]) == 0
    lines = [" ".join(line.split()) for line in capfd.readouterr().out.splitlines()]
    assert "ok Pause 3 s 4 1 (0.15, 0.20) 26, 209, 235 26, 209, 235 6, 26, 46" in lines
    assert "ok Run 1 s 5 2 (0.30, 0.40) 6, 26, 46 6, 26, 46 6, 26, 46" in lines
    assert lines[-1] == f"{sum(line.startswith('ok ') for line in lines)} passed, 0 failed"


def test_the_check_fails_on_a_wrong_clock_and_on_a_wrong_shader(tmp_path, monkeypatch, capfd):
    def failures():
        assert main(["--check"]) == 1
        return re.findall(r"FAIL +(\w+)", capfd.readouterr().out)

    monkeypatch.setattr(machine, "frost_checks", lambda ctx: [])  # slow, and passed above
    with monkeypatch.context() as patch:
        patch.setattr(machine.Clock, "slow_motion", lambda *_, **__: None)
        assert failures() == ["Slow", "The", "Half", "A"]  # a hitstop is slow motion at 0
    shutil.copytree(SHADERS, tmp_path / "shaders")
    monkeypatch.setattr(gl, "SHADERS", tmp_path / "shaders")
    bar = tmp_path / "shaders" / "energy_bar.frag"
    upside_down = "\nvoid main() { right(); colour.rgb = 1.0 - colour.rgb; }"
    bar.write_text(bar.read_text().replace("void main", "void right") + upside_down)
    assert len(failures()) == 7


def test_check_level_needs_no_gl_and_warns_on_standard_error(tmp_path):
    layers = [
        {"type": "tilelayer", "name": "ground", "width": 3, "height": 2, "data": [0] * 4 + [1] * 2},
        {"type": "objectgroup", "objects": [{"type": k, "x": 8, "y": 8} for k in ("coin", "kite")]},
    ]
    tiled = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    tilesets = [{"firstgid": 1, "name": "tiles", "tilewidth": 8, "tileheight": 8}]
    Path("map.tmj").write_text(json.dumps(tiled | {"layers": layers, "tilesets": tilesets}))
    ran = command("--check-level", "map.tmj", cwd=tmp_path, env=without_display() | NO_GL)
    counts = {"width": 3, "height": 2, "solid": 2, "objects": {"coin": 1}}
    assert json.loads(ran.stdout).items() >= counts.items()
    assert ran.returncode == 0
    assert re.fullmatch(r"(block-dash: warning: .*\n)*block-dash: warning: .*kite.*\n", ran.stderr)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--sizes 4x4", "unrecognized arguments: --sizes"),
        ("--seconds", "--seconds: expected one argument"),
        ("--seconds -1", "'-1' is not a number from 0 to"),
        ("--seconds nan", "'nan' is not a number"),
        ("--fps 0", "'0' is not a number from"),
        ("--fps fast", "'fast' is not a number"),
        ("--size 1280", "'1280' is not WIDTHxHEIGHT"),
        ("--size 0x10", "each from 1 to 8192"),
        ("--size 8193x10", "each from 1 to 8192"),
        ("--quality best", "invalid choice: 'best'"),
        ("--frost-view cristals", "crystals"),
        ("--level playgrund", "playground"),
        ("--level gone.tmx", "gone.tmx: cannot be read: no such file"),
        ("--check-level run.txt", "run.txt: "),
        ("--script bad.txt", "bad.txt: line 2: "),
        ("--frame-times bad.txt", "bad.txt: line 1: "),
        ("--replay run.txt", "run.txt: this is not a Block Dash replay"),
        ("--fps 30 --frame-times bad.txt", "not allowed with argument --fps"),
        ("--replay a --level b", "not allowed with argument --replay"),
        ("--replay a --record b", "--record has no run to save"),
        ("--check --report a", "--report needs a run"),
        ("--report gone/report.json", "there is no folder gone"),
        ("--record .", "it is a folder"),
        ("--script lost.txt", "gone/late.png: cannot be written"),
        ("--script run.txt --report ./run.txt", "this run also reads that file"),
        ("--report out --record out", "this run also writes something else to that file"),
    ],
)
def test_bad_input_gets_one_message_before_anything_runs(
    flags, cause, capfd, monkeypatch, tmp_path
):
    Path("bad.txt").write_text("0 tap jump\n1 tap jmup")
    Path("lost.txt").write_text("0 sample early.png\n9 sample gone/late.png")
    monkeypatch.setattr("game.launch.headless.App", lambda *_: pytest.fail("the run began"))
    assert main(f"--headless {flags}".split()) == 2
    output = capfd.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert output.err.startswith("block-dash: ") and cause in output.err.replace(os.sep, "/")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["bad.txt", "lost.txt", "run.txt"]
    assert Path("run.txt").read_text() == RUN


def test_a_size_beyond_the_gls_limit_is_refused_with_that_limit(monkeypatch, capfd):
    monkeypatch.setattr(limits, "MAX_WINDOW", 999_999)  # as if the GL were smaller than it is
    assert main(["--headless", "--size", "999999x8"]) == 2
    assert re.fullmatch(
        r"block-dash: --size is too large: .* \d+ pixels.*\n", capfd.readouterr().err
    )


@windows_lacks("Mesa, whose version a test can lower")
@pytest.mark.parametrize("flags", ["", "--check"])
def test_a_machine_without_gl_3_3_gets_one_message(tmp_path, flags):
    ran = command(*flags.split(), cwd=tmp_path, env=without_display() | NO_GL)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert re.fullmatch(r"block-dash: OpenGL 3\.3 is not available .*libegl1.*\n", ran.stderr)
    assert not Path("block-dash-tour").exists()


def test_a_missing_package_is_named_with_its_cure():
    ran = subprocess.run([sys.executable, "-S", ROOT / "main.py"], capture_output=True, text=True)
    assert ran.returncode == 2
    assert re.fullmatch(r"block-dash: No module named .* -r requirements\.txt\n", ran.stderr)


@pytest.mark.parametrize(
    "flags", ["--help", "--check", "--check-level playground", f"{HEADLESS} --seconds 0 --report -"]
)
def test_a_closed_pipe_on_standard_output_gets_one_message(tmp_path, flags):
    reader, writer = os.pipe()
    os.close(reader)
    ran = command(*flags.split(), cwd=tmp_path, stdout=writer)
    os.close(writer)
    cause = "invalid argument" if WINDOWS else "broken pipe"
    message = f"block-dash: standard output: cannot be written: {cause}\n"
    assert (ran.returncode, ran.stderr) == (2, message)


@windows_lacks("/dev/full")
def test_a_picture_that_fails_in_mid_run_is_named_and_the_rest_is_saved(capfd):
    Path("full.png").symlink_to("/dev/full")
    Path("shot.txt").write_text("0.2 sample full.png\n1 sample")
    assert main(f"{HEADLESS} --script shot.txt --report out.json --record out.replay".split()) == 2
    message = "block-dash: full.png: cannot be written: no space left on device\n"
    assert capfd.readouterr().err == message
    assert json.loads(Path("out.json").read_text())["final"]["steps"] == 25
    assert len(load_replay(Path("out.replay")).commands) == 25


def test_version_names_both_packages(capsys):
    with pytest.raises(SystemExit) as ended:
        main(["--version"])
    expected = f"block-dash {game.__version__} (dashclock {dashclock.__version__})\n"
    assert (ended.value.code, capsys.readouterr().out) == (0, expected)
