"""Edit a copy of the game as a developer would, and play a released replay in it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

PLAY = """
import sys
from pathlib import Path
from game.saves.replays import load_replay, save_replay
from game.world.replay import Playback
from game.world.run import Run
from game.world.state import Button, state_hash

old = load_replay(Path(sys.argv[1]))
save_replay(Path("again.replay"), old)
Playback(load_replay(Path("again.replay")))
new, same = Run(old.level), old.new_run()
for run in new, same:
    run.step(Button.JUMP_PRESSED)
print(state_hash(new.state) != state_hash(same.state))
"""

NEW_FIELDS = [
    ("state.py", "    won_at: int = 0", "    keys: frozenset[int] = frozenset()\n"),
    ("state.py", "    dead_steps: int = 0", "    stamina: int = 7\n"),
    ("state.py", "\n\n@dataclass(slots=True)\nclass Player", "    loud: bool = False\n"),
]
NEW_RULE = [
    ("tuning.py", "    coyote_steps: int", "    jump_cost: int = 1\n"),
    ("player.py", "    player.jumping = True", "    player.stamina -= tuning.jump_cost\n"),
]
OLD_VALUE = [("tuning.py", "RULES_VERSION = ", "ADDED_IN_RULES[99] = {'jump_cost': 0}\n")]
WRONG_VALUE = [("tuning.py", "RULES_VERSION = ", "ADDED_IN_RULES[99] = {'jump_cost': 1}\n")]


@pytest.mark.parametrize(
    ("edits", "outcome"),
    [
        (NEW_FIELDS, "False"),
        (NEW_FIELDS + NEW_RULE + OLD_VALUE, "True"),
        (NEW_FIELDS + NEW_RULE + WRONG_VALUE, "diverges"),
        (NEW_FIELDS + NEW_RULE, "'jump_cost' is missing"),
    ],
    ids=["new fields", "a new rule", "with the wrong old value", "with no old value"],
)
def test_an_old_replay_outlives_a_change_that_only_new_runs_see(tmp_path, edits, outcome):
    shutil.copytree(HERE.parents[1] / "game", tmp_path / "game")
    for name, before, line in edits:
        path = tmp_path / "game" / "world" / name
        source = path.read_text(encoding="utf-8")
        assert source.count(before) == 1
        path.write_text(source.replace(before, line + before), encoding="utf-8")
    command = [sys.executable, "-c", PLAY, HERE / "playground.rules-1.replay"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert outcome in (result.stdout + result.stderr).splitlines()[-1]
