"""The first level's checklist of the kinds of time."""

from dataclasses import replace

import pytest

from tests.play.hands import SPRINT, shown, win

KEYS = {
    "rewind": "Try Rewind",
    "hitstop": "Try Hitstop",
    "slow_motion": "Try Slow",
    "pause": "Try Pause",
}


def asked(rig):
    return [words for words in shown(rig) if words in KEYS.values()]


@pytest.fixture
def first(play):
    rig = play("first_steps")
    rig.run(0.1)
    return rig


def test_each_key_is_asked_for_until_it_is_used_and_is_answered_once(first):
    toasts = []
    for number, key in enumerate(KEYS):
        assert asked(first) == list(KEYS.values())[number:]
        first.tap(key)
        toasts.append(first.game.stage.toast.words)
    assert asked(first) == []
    assert [words.partition(":")[0] for words in toasts] == [
        "Rewind",
        "Hitstop",
        "Slow motion",
        "Pause",
    ]
    assert shown(first).count("Hitstop") == 1  # The checklist has gone; this is the row of keys.

    first.tap("restart", "hitstop")
    assert (asked(first), first.game.stage.toast.words) == ([], "")


def test_a_key_pressed_in_a_menu_does_not_count(first):
    first.tap("pause", "slow_motion")
    assert asked(first) == ["Try Rewind", "Try Hitstop", "Try Slow"]


def test_it_is_only_in_the_first_level_and_only_until_that_is_won(play):
    assert asked(play("impact")) == []
    rig = play(SPRINT)
    assert len(asked(rig)) == 4
    win(rig)
    assert asked(rig) == []
    rig.tap("restart")
    assert asked(rig) == []


@pytest.mark.parametrize(
    ("name", "key", "timed"),
    [
        ("first_steps", "hitstop", True),
        ("first_steps", "slow_motion", True),
        ("first_steps", "fast_forward", False),
        ("impact", "hitstop", False),
    ],
)
def test_the_keys_that_it_asks_for_cost_no_best_time(play, name, key, timed):
    rig = play(replace(SPRINT, name=name))
    rig.press(key)
    assert (win(rig, wait=2).subtitle == "New best time") == timed


def test_a_rewind_with_an_empty_bar_is_no_lesson(first):
    first.press("focus")
    assert first.run(6)["energy"] == 0
    first.tap("rewind")
    assert "Try Rewind" in asked(first)
