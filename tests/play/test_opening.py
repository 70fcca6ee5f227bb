"""The first frame names only the keys that are needed to set off. The pause names them all."""

from dataclasses import replace

import pytest

from game.actions import Action
from game.desktop.controls import DEFAULT_LABELS
from game.play import campaign
from tests.arena import arena, standing_enemy
from tests.play.hands import SPRINT, opacity_of, shown, win

TIME_KEYS = ["hitstop", "pause", "slow_motion"]
FIRST_KEYS = sorted([*TIME_KEYS, "left", "right", "jump"])
KEYS = {DEFAULT_LABELS[action]: action for action in reversed(Action) if action in DEFAULT_LABELS}


def keys(rig):
    """The action of each key cap in the picture."""
    return sorted(KEYS[words] for words in shown(rig) if words in KEYS)


def test_the_first_frame_has_six_keys_and_two_times(play):
    rig = play("first_steps")
    assert keys(rig) == FIRST_KEYS
    assert [words for words in shown(rig) if "0.00" in words] == ["0.00 s", "0.00 s"]


@pytest.mark.parametrize("name", campaign.ALL)
def test_whichever_level_a_new_player_starts_in_its_first_frame_has_those_keys(play, name):
    assert set(FIRST_KEYS) <= set(keys(play(name))) <= {*FIRST_KEYS, "dash"}


def test_a_map_with_enemies_and_no_hints_names_the_dash_until_the_player_has_set_off(play):
    assert keys(play(arena())) == FIRST_KEYS
    rig = play(arena(standing_enemy(80)), "0 press right")
    assert keys(rig) == sorted([*FIRST_KEYS, "dash"])
    fade = [rig.run(0.05) and opacity_of(rig, "Dash") for _ in range(30)]
    assert fade == sorted(fade, reverse=True) and len(set(fade)) > 3
    assert keys(rig) == TIME_KEYS


@pytest.mark.parametrize("name", ["crossfire", "midnight"])
def test_after_a_win_only_the_time_keys_are_named(play, name):
    rig = play(SPRINT)
    win(rig)
    rig.game.playthrough.play(name)
    rig.run(0.3)
    assert keys(rig) == TIME_KEYS


def test_the_pause_names_every_key_once(play):
    rig = play("first_steps", "0 tap pause", size=(640, 360))
    rig.run(0.3)
    others = ["dash", "focus", "rewind", "restart", "fast_forward", "step", "lab"]
    assert keys(rig) == sorted(FIRST_KEYS + others)
    rig.tap("pause")
    rig.run(0.3)
    assert keys(rig) == FIRST_KEYS


@pytest.mark.parametrize(
    ("name", "key", "timed"),
    [
        ("first_steps", "hitstop", True),
        ("first_steps", "slow_motion", True),
        ("first_steps", "fast_forward", False),
        ("impact", "hitstop", False),
    ],
)
def test_the_keys_that_the_first_level_teaches_cost_no_best_time(play, name, key, timed):
    rig = play(replace(SPRINT, name=name))
    rig.press(key)
    assert (win(rig, wait=2).subtitle == "New best time") == timed
