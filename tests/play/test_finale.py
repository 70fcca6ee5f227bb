"""After a hub is won, the flight to it is shown again at full speed. Nothing else changes."""

from dataclasses import replace
from itertools import pairwise

import pytest

from game.play.modes.finale import Finale
from game.resources import ASSETS
from game.view.interface.hud import in_seconds
from game.world.level import TILE, Kind
from game.world.replay import Playback
from tests.play.hands import by_keyboard, shown
from tests.world.maps import box, flat

CAPTION = "Again, at full speed"
CLOCK = replace(
    flat(
        "S" + "." * 13,
        box(Kind.GOAL, 5, 0, link="hub", clock_radius=3 * TILE),
        box(Kind.SWITCH, 12, 0, link="hub", timeless=True),
    ),
    name="midnight",
    deadline_steps=7500,
)
WIN = "0 press right\n1.4 release right\n1.4 press rewind\n2.4 release rewind\n"
IN_THE_ENCORE = 3.5


def in_finale(rig):
    return isinstance(rig.game.mode, Finale)


def test_midnights_encore_shows_the_six_kills_and_the_rewind_at_one_state_a_step(play):
    rig = play("midnight", ASSETS / "scripts" / "midnight.txt", fps=10)
    while not in_finale(rig):
        won = rig.run(0.5)
    seen = []
    while not rig.game.mode.run.state.won_at:
        assert CAPTION in shown(rig)
        sample = rig.run(0.04)
        seen.append(rig.game.mode.run.state)
        assert sample["effective_scale"] == 1
        for name in "won", "player", "kills", "hitstops", "coins", "energy":
            assert sample[name] == won[name]
    assert max(state.score.kills for state in seen) - seen[0].score.kills == 6
    strides = [after.step - before.step for before, after in pairwise(seen)]
    assert (strides[0], strides[-2]) == (5, -5)
    assert sum(abs(stride) != 5 for stride in strides) <= 2  # at the turn, and at the end
    assert CAPTION not in shown(rig), "the flight is over, and this is the dawn"


@pytest.mark.parametrize("key", ["jump", "confirm"])
def test_it_can_be_skipped_and_the_results_come_once(play, key):
    rig = play(CLOCK, WIN, fps=10)
    assert rig.run(IN_THE_ENCORE)["menu"] is None
    assert CAPTION in shown(rig)
    rig.tap(key)
    card = rig.game.menu_stack.top
    assert card.title == "Good morning"
    rig.run(5)
    assert rig.game.menu_stack.top is card
    by_keyboard(rig, "Watch replay")
    assert rig.run(6)["won"]
    assert not in_finale(rig)


@pytest.mark.parametrize("key", ["jump", "confirm"])
def test_it_can_be_skipped_in_frame_advance_where_its_caption_still_says_so(play, key):
    rig = play(CLOCK, WIN, fps=10)
    rig.run(IN_THE_ENCORE)
    rig.tap("step")
    assert CAPTION in shown(rig)
    rig.tap(key)
    assert (rig.sample["menu"], rig.sample["paused"]) == ("Good morning", False)


def test_the_hud_shows_the_world_time_of_the_picture(play):
    rig = play(CLOCK, WIN, fps=10)
    rig.run(IN_THE_ENCORE)
    rig.tap("pause")
    seconds = rig.game.mode.run.state.step / 125
    assert in_seconds(seconds) in shown(rig)


def test_a_pause_holds_it_and_a_restart_ends_it(play):
    rig = play(CLOCK, WIN, fps=10)
    rig.run(IN_THE_ENCORE)
    rig.tap("pause")
    held = rig.game.mode.run.state
    rig.run(9)
    assert rig.game.mode.run.state is held
    by_keyboard(rig, "Restart")
    sample = rig.run(9)
    assert (sample["won"], sample["menu"], in_finale(rig)) == (False, None, False)


def test_the_recording_and_the_record_are_the_real_runs(play):
    rig = play(CLOCK, WIN, fps=10)
    rig.run(IN_THE_ENCORE)
    assert not rig.game.mode.run.state.won_at
    playback = Playback(rig.game.playthrough.recording())
    playback.seek(len(playback.replay.commands))
    assert playback.run.state == rig.game.director.run.state
    assert rig.game.store.records.of("midnight").finished


def test_a_try_that_was_rewound_is_left_out(play):
    false_start = "0 press right\n0.2 tap jump\n0.5 release right\n0.5 press rewind\n"
    later = "1.2 release rewind\n1.2 press right\n2.6 release right\n2.6 press rewind\n"
    rig = play(CLOCK, false_start + later, fps=10)
    while not in_finale(rig):
        rig.run(0.1)
    while in_finale(rig):
        assert rig.game.mode.run.state.player.grounded
        rig.run(0.05)


def test_the_frame_rate_changes_neither_its_pictures_nor_its_end(play):
    results = []
    for fps in 9, 47:
        rig = play(CLOCK, WIN, fps=fps)
        rig.run(IN_THE_ENCORE)
        state = rig.game.mode.run.state
        results.append((state, rig.run(7), rig.game.playthrough.menus.seconds_left))
    assert results[0] == results[1]
    assert results[0][1]["menu"] == "Good morning"
