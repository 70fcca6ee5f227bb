"""The kept replays play for ever, everywhere. If one fails, mend the rules, not the replay."""

import gzip
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from game.levels.loading import find_level, load_level
from game.play.campaign import ALL
from game.saves.best_runs import BestRuns
from game.saves.progress import Records
from game.saves.replays import load_replay, save_replay
from game.world.level import TILE, Kind
from game.world.replay import Playback, Recorder
from game.world.run import Run
from game.world.tuning import Tuning
from scripts import record_replays
from tests.world.maps import HOLD, JUMP, box, level, played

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


def test_a_released_best_run_races_if_its_level_is_unchanged_and_can_always_be_watched(tmp_path):
    (tmp_path / "replays").mkdir()
    shutil.copy(HERE / "playground.rules-1.replay", tmp_path / "replays" / "playground.replay")
    shutil.copy(HERE / "impact.rules-1.replay", tmp_path / "replays" / "impact.replay")
    runs = BestRuns(tmp_path, Records())
    playground = load_replay(HERE / "playground.rules-1.replay").level
    assert runs.ghost(playground, Tuning()).tuning.lifts_catch_jumps == 0
    assert runs.ghost(load_level(find_level("impact")), Tuning()) is None
    released = runs.best("impact")
    assert runs.won(load_replay(HERE / "impact.replay"), coins=0)
    playback = Playback(load_replay(runs.older("impact")))
    playback.seek(len(released.commands))
    assert playback.replay == released and playback.run.state.won_at


def test_a_replay_of_rules_1_still_falls_through_a_lift(tmp_path):
    lift = level("S.. ... ...", box(Kind.MOVER, 0, 0.9, 3, 0.5, dy=-8 * TILE))
    run = Run(lift, Tuning(lifts_catch_jumps=0))
    recorder = Recorder(run)
    for command in [0] * 25 + [JUMP] + [HOLD] * 300:
        run.step(command)
        recorder.add(command)
    save_replay(path := tmp_path / "lift.replay", recorder.replay())
    node = json.loads(gzip.decompress(path.read_bytes())) | {"rules": 1}
    del node["tuning"]["lifts_catch_jumps"], node["tuning"]["focus_machine_rate"]
    path.write_bytes(gzip.compress(json.dumps(node).encode()))
    Playback(old := load_replay(path))  # raises if it diverges
    assert run.state.score.deaths > played(lift, old.commands).state.score.deaths == 0
