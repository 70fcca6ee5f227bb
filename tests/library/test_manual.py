"""Every code block of the library's pages runs."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import need_opengl

ROOT = Path(__file__).parents[2]
BLOCKS = {
    page: re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))
    for page in ("time.md", "convert.md", "rewind.md")
}
SAMPLES = [code for kind, code in BLOCKS["time.md"] if kind == "python" and code[0] != "#"]
DIFFS = [code for kind, code in BLOCKS["convert.md"] if kind == "diff"]
each_style = pytest.mark.parametrize("diff", DIFFS, ids=["sprites", "main"])

FAKE_SLEEP = """
import time
_slept = []
time.sleep = _slept.append
time.perf_counter_ns = lambda: _slept.append(1e-5) or round(sum(_slept) * 1e9)  # or a spin hangs
"""


def run(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=60)


def play(folder, diff, side, trial):
    """Run one side of a diff as game.py, beside a copy of the library."""
    lines = [line[1:] for line in diff.splitlines() if line[:1] in ("", " ", side)]
    (folder / "game.py").write_text("\n".join(lines), "utf-8")
    shutil.copy(ROOT / "assets" / "sounds" / "shot.wav", folder / "bang.wav")
    shutil.copytree(ROOT / "dashclock", folder / "dashclock")
    player = shutil.copy(Path(__file__).with_name("player.py"), folder)
    return json.loads(run(folder, player, trial).splitlines()[-1])


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_a_sample_runs(sample, tmp_path):
    if "pyglet" in sample:
        need_opengl()
    shutil.copytree(ROOT / "dashclock", tmp_path / "dashclock")
    assert run(tmp_path, "-c", FAKE_SLEEP + sample + "print('done')").endswith("done\n")


@each_style
def test_the_game_runs_before_it_is_converted(diff, tmp_path):
    assert play(tmp_path, diff, "-", "before") == {"range": 510}


@each_style
def test_the_converted_game_is_right_in_pause_and_slow_motion(diff, tmp_path, each_pygame):
    assert play(tmp_path, diff, "+", "after") == {
        "range": 510,
        "range at 0.3x": 510,
        "range across a pause": 510,
        "pictures in a pause": 1,
        "shots made in a pause": 0,
        "taps that fire in a hitstop": 20,
        "taps that fire at 0.3x": 20,
        "pictures in 60 frames at 0.3x": 60,
    }


def test_the_reference_names_everything_public():
    import dashclock
    from dashclock import PygameClock

    page = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("time.md", "rewind.md"))
    names = {*dashclock.__all__, *dir(PygameClock), *dir(dashclock.Hold), *dir(dashclock.Timer)}
    names.update(dir(dashclock.Rewind))
    assert {n for n in names if n[0] != "_" and not re.search(rf"[`.=]{n}\b", page)} == set()
