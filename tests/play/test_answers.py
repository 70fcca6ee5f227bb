"""A hint that gives the answer away waits for a death or a long wait. Other hints always show."""

import pytest

from game.actions import Action
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.resources import ASSETS
from game.view.interface.wrapping import split_keys
from game.world.level import Cell, Kind
from tests.arena import FLOOR, arena, obj
from tests.play.hands import opacity_of, shown


def answer(x, text="Answer"):
    return obj(Kind.HINT, x, 12, text=text, when_stuck=True)


@pytest.mark.parametrize("fps", [9, 60])
def test_it_fades_in_after_eight_seconds_and_a_plain_hint_is_there_at_once(play, fps):
    rig = play(arena(answer(26), obj(Kind.HINT, 16, 12, text="Plain")), fps=fps)
    assert "Plain" in shown(rig)
    rig.run(7.9)
    assert "Answer" not in shown(rig)
    rig.run(0.3)
    assert 0.3 < rig.draw_list().signs[0].opacity < 0.7
    rig.run(0.3)
    assert [sign.opacity for sign in rig.draw_list().signs] == [1, 1]


def test_a_pause_is_not_a_wait(play):
    rig = play(arena(answer(26)), "1 tap pause\n30 tap pause", fps=8)
    rig.run(32)
    assert "Answer" not in shown(rig)


def test_trying_the_same_stretch_again_and_again_is_a_wait_but_getting_further_is_not(play):
    def after_ten_seconds(*ways):
        rig = play(arena(answer(30)), fps=10)
        for way in ways:
            rig.press(way)
            rig.run(0.4)
            rig.release(way)
            rig.run(1.6)
        return "Answer" in shown(rig)

    assert after_ten_seconds("right", "left", "right", "left", "right")
    assert not after_ten_seconds(*["right"] * 5)


def test_a_death_shows_the_hint_that_was_passed_and_not_the_next_puzzles(play):
    level = arena(answer(24), answer(37, "Next"), cells={(29, FLOOR - 1): Cell.SPIKES})
    rig = play(level, "0 press right\n1.2 release right", fps=20)
    rig.run(0.5)
    assert "Answer" not in shown(rig)
    assert rig.run(3)["deaths"] == 1
    rig.press("right")
    rig.run(0.7)
    assert opacity_of(rig, "Answer") == 1 and "Next" not in shown(rig)


@pytest.mark.parametrize("name", ["first_steps", "impact", "crossfire", "frostbite", "midnight"])
def test_a_player_who_is_never_stuck_is_never_told(play, name):
    rig = play(name, ASSETS / "scripts" / f"{name}.txt", fps=8)
    assert rig.run()["won"]
    assert not rig.game.mode.answers


def test_the_campaign_teaches_each_power_with_a_hint_that_always_shows():
    taught = set()
    for name in campaign.CAMPAIGN:
        hints = [one for one in load_level(find_level(name)).objects if one.kind is Kind.HINT]
        for hint in sorted(hints, key=lambda hint: hint.x):
            named = {part for part in split_keys(hint.text) if isinstance(part, Action)}
            if hint.when_stuck:
                assert named <= taught, hint.text
            taught |= named
    assert {"jump", "dash", "rewind", "focus", "hitstop", "slow_motion", "pause"} <= taught
