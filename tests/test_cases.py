"""Faults that other games have shipped, each through the real loop.

The limiter and a timer of no length are in tests/library, HiDPI in tests/desktop, sound in a pause
in tests/play/test_feedback.py, and the speed of a replay in tests/test_director.py.
"""

import json

import numpy as np
import pytest

from game.actions import Notice
from game.backends import Headless
from game.desktop.window import Window
from game.play.director import OFFER_SECONDS
from game.saves.store import Store
from game.view.scene.scene import player_position
from game.world.level import TILE
from tests.play.hands import SPRINT, by_keyboard
from tests.world.maps import flat

RUNWAY = flat("S" + "." * 40)


def test_scale_zero_takes_no_steps_and_every_value_stays_finite(play):
    rig = play(script="0 press right\n0 tap jump")
    before = rig.run(0.1)
    rig.game.director.set_speed(extra=0)
    shapes = rig.draw_list().scenery.shapes
    after = rig.run(10)  # 600 frames
    assert (after["steps"], after["flow_offset"]) == (before["steps"], before["flow_offset"])
    json.dumps(after, allow_nan=False)
    scenery = rig.draw_list().scenery
    assert scenery.shapes == shapes
    assert (
        np.isfinite(scenery.shapes).all()
        and np.isfinite([*scenery.frustum, *scenery.colour_grade]).all()
    )
    assert rig.picture().max() > 200


def test_a_pause_keeps_the_scale(play):
    rig = play(script="0 tap slow_motion\n0.5 tap pause\n5 tap pause", fps=10)
    assert [rig.run(seconds)["effective_scale"] for seconds in (4, 1.9, 0.1)] == [0, 0.3, 1]


def test_letting_go_of_focus_does_not_undo_a_pause(play):
    rig = play(script="0 press focus\n0.2 tap pause\n0.3 release focus\n1 tap pause")
    paused = rig.run(0.25)
    assert rig.run(0.7)["steps"] == paused["steps"]
    assert rig.run(0.1)["effective_scale"] == 1


def test_overlapping_hitstops_end_with_the_later_and_keep_the_game_speed(play):
    store = Store()
    store.settings.game_speed = 0.5
    rig = play(script="0 tap hitstop\n0.05 tap hitstop", store=store)
    assert (rig.run(0.1299)["effective_scale"], rig.sample["world_time"]) == (0, 0)
    assert rig.run(0.0001)["effective_scale"] == 0.5


@pytest.mark.parametrize("choices", [["Restart"], ["Levels", "Playground"]])
def test_a_new_run_has_no_hold_or_timer_left_over(play, choices):
    rig = play(SPRINT, "0 press right\n0.5 release right\n0.5 tap slow_motion", fps=8)
    assert rig.run(0.6)["won"]  # so the results card is on its way
    rig.tap("hitstop", "pause")
    by_keyboard(rig, *choices)
    assert (rig.sample["effective_scale"], rig.game.clock.holds) == (1, ())
    assert rig.run(2)["menu"] is None


@pytest.mark.parametrize("scale", [0, 0.3, 1])
def test_a_menu_is_half_faded_in_after_100_ms_at_any_scale(play, scale):
    rig = play(script="0.013 tap pause")
    rig.game.director.set_speed(extra=scale)
    assert rig.run(0.113)["menu_opacity"] == pytest.approx(0.5)


@pytest.mark.parametrize("fps", [30, 60, 240])
def test_a_real_timer_fires_at_its_instant_at_any_frame_rate(play, fps):
    rig, fired = play(script="0.03 tap hitstop", fps=fps), []
    clock = rig.game.clock
    rig.run(0.007)
    clock.schedule_real(0.1, lambda: fired.append(clock.real_time))
    rig.run(0.2)
    assert fired == [0.107]


def test_the_scene_stays_the_same_in_a_pause_between_two_steps(play):
    rig = play(flat("S..F......"), "0 tap dash")
    rig.game.glass.enabled = False
    rig.run(0.25)  # in the shake and the slow motion of the last kill
    assert 0 < rig.game.clock.alpha < 1
    scene = np.s_[30:150, :110]  # clear of the HUD and the menu
    before = rig.picture()
    rig.tap("pause")
    rig.run(0.5)
    rig.game.menu_stack.hidden = True
    assert (rig.picture()[scene] == before[scene]).all()


def test_a_respawn_does_not_streak_and_nor_does_the_camera(play):
    rig = play(flat("S" + "." * 44 + "^" + "." * 20), "0 press right", fps=8)
    game, run = rig.game, rig.game.director.run
    start = rig.draw_list().scenery.frustum
    while not run.state.player.dead_steps:
        rig.run(0.096)
    rig.run(game.director.offer_left * OFFER_SECONDS)
    rig.run(run.state.player.dead_steps * 0.008 + 0.004)
    assert (game.clock.alpha, run.previous.player.x // TILE) == (0.5, 44)
    assert player_position(run, 0.5) == (0.5, 0.6)
    assert rig.draw_list().scenery.frustum[:2] == pytest.approx(start[:2], abs=0.01)


@pytest.mark.parametrize("fps", [10, 1_000])
@pytest.mark.parametrize("script", ["0.101 tap jump", "0.1 tap hitstop\n0.12 tap jump"])
def test_a_press_within_one_frame_or_a_hitstop_is_one_jump(play, script, fps):
    assert play(RUNWAY, script, fps=fps).run(0.7)["jumps"] == 1


def test_choosing_resume_with_the_jump_key_does_not_jump(play):
    after = play(script="0 tap pause\n0.3 press jump").run(0.6)
    assert (after["paused"], after["jumps"]) == (False, 0)


@pytest.mark.parametrize("notice", [Notice.FOCUS_LOST, Notice.PAD_LOST])
def test_losing_focus_or_the_pad_pauses_with_nothing_held(play, notice):
    rig = play(RUNWAY, "0 press right\n0 press fast_forward")
    rig.run(0.2)
    rig.send(notice, notice)
    paused = rig.sample
    assert paused["paused"]
    rig.tap("pause")
    after = rig.run(0.5)
    assert after["effective_scale"] == 1
    assert after["player"][0] - paused["player"][0] < 0.4  # It only slides to a stop.


@pytest.mark.parametrize("seconds", [5, 8 * 3600])
def test_a_stall_before_a_wall_takes_the_cap_and_leaves_no_backlog(play, seconds):
    rig = play(flat("S.#...."), intervals_ns=[seconds * 10**9, 16 * 10**6])
    rig.press("right", "dash")
    after = rig.run(seconds)
    assert (after["steps"], after["player"][0]) == (16, 1.6)
    assert after["dropped_time"] == pytest.approx(seconds - 0.128)
    assert rig.run(0.016)["steps"] == 18


def test_the_stripes_stand_still_in_a_pause(play):
    rig = play(script="1 tap pause\n4 tap pause", fps=10)
    offsets = [rig.run(seconds)["flow_offset"] for seconds in (1, 3, 1)]
    assert np.allclose(offsets, [(0.15, 0.2), (0.15, 0.2), (0.3, 0.4)])


def test_a_window_of_no_height_draws_nothing_and_comes_back(play, monkeypatch):
    rig = play(script="0 tap pause", fps=10, drawn=True)
    rig.run(0.2)
    monkeypatch.setattr(Headless, "visible", Window.visible)  # The real window's rule decides.
    rig.backend._shown, rig.backend.size = True, (1280, 0)
    assert rig.run(0.2)["real_time"] == 0.4
    assert (len(rig.app.report.frame_ms), rig.game.size) == (2, (320, 180))
    rig.backend.size = 400, 200
    rig.run(0.1)
    assert len(rig.app.report.frame_ms) == 3
    assert rig.picture().shape[:2] == (200, 400)


@pytest.mark.parametrize(
    "data", [b"", b'{"version": 1, "mus', bytes(99), b"[]", b'{"version": 1, "music_volume": NaN}']
)
def test_with_damaged_settings_it_starts_with_one_warning_and_keeps_the_file(
    play, home, caplog, data
):
    home.mkdir()
    (home / "settings.json").write_bytes(data)
    rig = play(store=Store.of_user())
    rig.tap("fullscreen")  # which saves them
    assert rig.run(0.1)["steps"] == 12
    assert len(caplog.records) == 1
    assert [path.read_bytes() for path in home.glob("settings.damaged*")] == [data]
