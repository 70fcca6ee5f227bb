"""Midnight as release e08d7a1 had it, before its finale. The numbers come from that release."""

from pathlib import Path

from game.world.run import Run
from game.world.state import state_hash
from game.world.tuning import Tuning, added_since

HERE = Path(__file__).with_name("e08d7a1")
FINAL = {
    "won": True,
    "menu": "Midnight",
    "steps": 6101,
    "player": [99.136, 15.6],
    "jumps": 24,
    "kills": 8,
    "deaths": 0,
    "coins": 22,
}


def test_its_script_ends_as_it_did_and_under_its_own_rules_in_the_very_same_state(play):
    rig = play(HERE / "midnight.tmx", HERE / "midnight.txt", fps=10)
    final = rig.run()
    assert {name: final[name] for name in FINAL} == FINAL
    replay = rig.game.playthrough.recording()
    run = Run(replay.level, Tuning(**added_since(2)))
    for command in replay.commands:
        run.step(command)
    assert state_hash(run.state) == "3abf8972e30ac102"
