"""Every built-in level is won by its script, in the same way at any frame rate."""

import pytest

from game.play import campaign
from game.resources import ASSETS
from game.scripting.frame_times import load_frame_times
from tests.needs import trace


def script_of(name):
    return ASSETS / "scripts" / f"{name}.txt"


def test_every_level_file_can_be_chosen_from_the_menu():
    assert {path.stem for path in ASSETS.glob("levels/*.tmx")} == set(campaign.ALL)


@pytest.mark.parametrize("name", campaign.ALL)
def test_its_script_wins_the_level(play, name):
    final = play(name, script_of(name), fps=10).run()
    assert (final["level"], final["won"], final["dropped_time"]) == (name, True, 0)
    assert final["kills"] >= 1


@pytest.mark.parametrize("fps", [30, 60, 144, 240])
def test_the_frame_rate_changes_nothing(play, fps):
    expected = play(script=script_of("playground"), fps=10).run()
    assert play(script=script_of("playground"), fps=fps).run() == expected


@pytest.mark.parametrize("name", ["game_80fps_hitch", "game_100fps_jitter", "game_290fps"])
def test_real_frame_times_change_nothing(play, name):
    intervals_ns = load_frame_times(trace(name))
    expected = play(script=script_of("playground"), fps=10).run()
    assert play(script=script_of("playground"), intervals_ns=intervals_ns).run() == expected
