"""A replay that was recorded under rules 2, of each thing that rules 3 changed."""

from dataclasses import replace
from pathlib import Path

import pytest

from game.saves.replays import load_replay
from game.world.replay import Diverged, Playback


@pytest.mark.parametrize(
    "rule", ["rewind_undoes_energy", "flags_keep_switches", "doors_shut_behind"]
)
def test_it_plays_under_its_own_rules_and_would_not_under_a_later_one(rule):
    replay = load_replay(Path(__file__).with_name("retries.rules-2.replay"))
    Playback(replay)  # raises if it diverges
    with pytest.raises(Diverged):
        Playback(replace(replay, tuning=replay.tuning._replace(**{rule: 1})))
