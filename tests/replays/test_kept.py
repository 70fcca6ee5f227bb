"""The kept replays play for ever, everywhere. If one fails, mend the rules, not the replay."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from game.play.campaign import ALL
from game.saves.replays import load_replay
from scripts import record_replays

HERE = Path(__file__).parent
KEPT = sorted(HERE.glob("*.replay"))

# Another Python may lack the packages that files need, but the world needs none.
CHECK = """
import pickle, sys
from game.world.replay import Playback
for replay in pickle.load(sys.stdin.buffer):
    playback = Playback(replay)
    playback.seek(len(replay.commands))
    print(playback.run.state.won_at > 0)
"""


def check(python, hash_seed):
    result = subprocess.run(
        [python, "-B", "-S", "-c", CHECK],
        input=pickle.dumps([load_replay(path) for path in KEPT]),
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=HERE.parents[1],
        capture_output=True,
        timeout=120,
    )
    assert result.stderr.decode() == ""
    assert result.stdout.split() == [b"True"] * len(KEPT)


def another_python():
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    if shutil.which("pyenv"):
        pyenv = Path(
            subprocess.run(["pyenv", "root"], capture_output=True, text=True).stdout.strip()
        )
    for minor in range(20, 10, -1):
        found = [*pyenv.glob(f"versions/3.{minor}.*/bin/python"), shutil.which(f"python3.{minor}")]
        for python in filter(None, found if minor != sys.version_info.minor else ()):
            if subprocess.run([python, "-V"], capture_output=True).returncode == 0:
                return python
    return None


def test_every_level_has_a_kept_replay():
    missing = set(ALL) - {path.stem for path in KEPT}
    assert not missing, "run: python -m scripts.record_replays"


def test_they_win_with_the_same_hashes():
    check(sys.executable, "1")


def test_they_do_on_another_python_and_under_another_hash_seed():
    python = another_python()
    check(python or sys.executable, "2")
    if not python:
        pytest.skip("the hash seed changed nothing, but there is no second Python here")


def test_the_script_records_what_is_missing_and_overwrites_nothing(tmp_path):
    for name in ALL[:-1]:
        (tmp_path / f"{name}.replay").write_bytes(b"old")
    record_replays.main(tmp_path)
    assert {(tmp_path / f"{name}.replay").read_bytes() for name in ALL[:-1]} == {b"old"}
    assert load_replay(tmp_path / f"{ALL[-1]}.replay").level.name == ALL[-1]
