"""A death holds the world for a moment, and offers a rewind."""

from dataclasses import replace

import pytest

from game.world.replay import Playback
from tests.play.hands import shown
from tests.world.maps import flat, level

SPIKES = flat("S......^")
OFFER = "Hold to rewind"


def die(rig):
    """Run right, and stop within a step of the death."""
    rig.press("right")
    while not rig.run(0.008)["deaths"]:
        assert rig.sample["real_time"] < 5
    rig.release("right")
    return rig


def is_dead(rig):
    return rig.game.director.run.state.player.dead_steps > 0


def test_the_world_stands_while_the_ring_runs_down_and_play_resumes_within_a_second(play):
    rig = die(play(SPIKES))
    at_death, ring = rig.sample, []
    for _ in range(3):
        assert rig.run(0.18)["state_hash"] == at_death["state_hash"]
        assert {OFFER, "Z", "WAITING"} <= set(shown(rig))
        assert not rig.draw_list().scenery.sparks.bursts, "the block is still whole"
        ring.append(len(rig.draw_list().layers[0].shapes))
    assert ring[0] > ring[1] > ring[2]
    rig.run(0.44)
    assert (is_dead(rig), OFFER in shown(rig), rig.sample["hitstops"]) == (False, False, 0)


@pytest.mark.parametrize("after", [0, 0.3, 0.7])
def test_rewind_takes_the_death_back_at_once_and_ends_the_offer(play, after):
    rig = die(play(SPIKES))
    rig.run(after)
    rig.press("rewind")
    assert rig.run(0.009)["effective_scale"] == 1
    assert OFFER not in shown(rig)
    assert rig.run(0.3)["deaths"] == 0


def test_it_is_the_same_at_any_frame_rate(play):
    script = "0 press right\n0.9 press rewind\n1.1 release rewind\n2.5 sample"
    first = play(SPIKES, script, fps=10).run()
    assert first["deaths"] == 1
    assert play(SPIKES, script, fps=144).run() == first


def test_a_pause_stops_the_ring(play):
    rig = die(play(SPIKES))
    rig.run(0.2)
    left = rig.game.director.offer_left
    rig.tap("pause", "rewind")
    rig.run(2)
    assert OFFER not in shown(rig)
    rig.tap("pause")
    assert rig.game.director.offer_left == left > 0


def test_frame_advance_leaves_no_wait_behind(play):
    rig = die(play(SPIKES))
    rig.tap("step", "pause")
    assert rig.sample["effective_scale"] == 1


def test_with_an_empty_bar_it_says_so_and_offers_no_key(play):
    rig = play(SPIKES)
    run = rig.game.director.run
    run.state = run.state._replace(energy=0)
    words = shown(die(rig))
    assert "No energy to rewind" in words and OFFER not in words
    rig.press("rewind")
    rig.run(2)
    assert "No energy to rewind" in shown(rig), "it is why the world stands while the key is down"
    rig.release("rewind")
    rig.run(0.5)
    assert not is_dead(rig) and "No energy to rewind" not in shown(rig)


def test_the_offer_is_in_the_picture_after_a_fall_out_of_it(play):
    rig = die(play(level("S......... #........."), size=(640, 360)))
    rig.run(0.3)
    shapes = rig.draw_list().layers[0].shapes
    ring_and_sign = shapes[-20:]
    assert all(0 < x < 640 and 0 < y < 360 for x, y, *_ in ring_and_sign)
    assert OFFER in shown(rig)


def test_a_replay_does_not_wait(play):
    rig = die(play(SPIKES))
    rig.run(2)
    rig.game.playthrough.watch_playback(Playback(rig.game.director.attempt.recorder.replay()))
    frames = [(rig.run(0.1)["effective_scale"], is_dead(rig)) for _ in range(15)]
    assert set(frames) == {(1, False), (1, True)}


@pytest.mark.parametrize("late", [False, True])
def test_the_clocks_strike_is_explained_and_the_card_is_true(play, late):
    rig = play(replace(flat("S..G"), deadline_steps=250))
    if late:
        rig.run(2.2)
        assert {"The clock struck", OFFER} <= set(shown(rig))
        rig.run(1.1)
        assert "Time ran out. You have 2.0 s to try again from here" in shown(rig)
    rig.press("right")
    rig.run(3.5)
    remark = rig.game.menu_stack.top.subtitle
    assert ("to spare" in remark, "on a retry" in remark) == (not late, late)
