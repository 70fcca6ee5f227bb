"""Winning, the countdown, the ghost, the viewer, and a level that is being edited."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from game.actions import Notice, Pointer
from game.levels.loading import find_level
from game.saves.store import Store
from game.world.replay import Playback
from tests.play.hands import SPRINT, by_keyboard, labels, shown, win
from tests.world.maps import flat

LONGER = replace(flat("S.o...G."), name=SPRINT.name)


def test_the_card_gives_the_results_and_counts_down_aloud_on_real_time(play, devices):
    store = Store()
    store.settings.game_speed = 0.5
    rig = play(SPRINT, "0 press right", fps=10, store=store)
    assert rig.run(2.6)["menu"] is None  # The win is at step 52, and the card 113 steps later.
    assert rig.run(0.4)["menu"] == "Sketch"
    card = rig.game.menu_stack.top
    assert dict(card.facts()) == {"Time": "0:00.41", "Coins": "1/1", "Deaths": "0"}
    assert {"New best time", "Next level in 6"} <= set(shown(rig))
    assert rig.run(5.63)["level"] == "first_steps"
    assert (rig.run(0.02)["level"], rig.sample["menu"]) == ("impact", None)
    assert devices.heard.count("tick") == 5


@pytest.mark.parametrize("event", ["pause", "step", "down", Notice.FOCUS_LOST, Notice.PAD_LOST])
def test_the_countdown_stops_behind_a_pause_and_for_whoever_is_reading(play, event):
    rig = play(SPRINT, fps=8)
    win(rig)
    rig.tap(event) if isinstance(event, str) else rig.send(event)
    assert rig.run(7)["level"] == "first_steps"


def test_a_card_that_frame_advance_brings_up_waits_behind_the_pause(play):
    rig = play(SPRINT, "0 press right", fps=8)
    rig.run(1.2)
    rig.tap(*["step"] * 30)
    assert (rig.run(7)["level"], rig.sample["menu"]) == ("first_steps", "Paused")
    rig.tap("pause")
    assert (rig.sample["menu"], rig.sample["paused"]) == ("Sketch", False)


@pytest.mark.parametrize("name", ["first_steps", "midnight"])
def test_menus_and_the_countdown_give_the_same_samples_and_pictures_at_any_frame_rate(play, name):
    script = """
        0.013 tap pause
        0.111 tap down
        0.152 sample
        0.2 tap pause
        0.2 press right
        0.307 sample
        1.63 sample
        7.58 sample
        """
    results = []
    for fps in 9, 47:
        rig, pictures = play(replace(SPRINT, name=name), script, fps=fps), []
        for seconds in 0.152, 1.478, 5.95:
            rig.run(seconds)
            pictures.append(rig.picture())
        results.append((rig.samples, np.array(pictures)))
    assert results[0][0] == results[1][0]
    assert np.abs(results[0][1] - results[1][1]).max() <= 1
    fading = [0 < sample["menu_opacity"] < 1 for sample in results[0][0]]
    assert fading == [True, True, True, name == "first_steps"]


@pytest.mark.parametrize("key", ["slow_motion", "hitstop", "fast_forward", "step"])
def test_a_free_time_key_sets_no_best_time_until_a_restart(play, key):
    rig = play(replace(SPRINT, name="impact"), fps=8)
    rig.press(key)
    rig.run(0.1)
    rig.release(key)
    rig.tap(*["pause"] * (key == "step"))
    assert "No best time" in win(rig, wait=1.5).subtitle
    record = rig.game.store.records.of("impact")
    assert (record.finished, record.best_steps, record.coins) == (True, None, 1)
    rig.tap("restart")
    assert rig.game.mode.ghost is None
    assert win(rig).subtitle == "New best time"


def test_fast_forward_in_a_pause_runs_no_step_and_costs_no_best_time(play):
    rig = play(SPRINT, "0 tap pause\n0.1 press fast_forward\n0.3 release fast_forward", fps=8)
    rig.run(0.5)
    rig.tap("pause")
    assert win(rig).subtitle == "New best time"


def test_the_card_takes_no_jump_until_it_has_been_seen(play):
    rig = play(SPRINT, "0 press right", fps=8)
    rig.run(1.33)
    for _ in range(5):
        assert rig.run(0.12)["menu"] == "Sketch"
        rig.tap("jump")
    assert rig.run(0.12)["level"] == "first_steps"
    rig.tap("jump")
    assert rig.sample["level"] == "impact"


def test_the_recording_moves_to_a_new_run_at_its_first_input(play):
    rig = play(SPRINT, fps=8)
    win(rig)
    rig.run(0.5)
    rig.press("jump")  # which chooses the next level, and is still held in it
    assert rig.run(1)["level"] == "impact"
    assert rig.game.playthrough.recording().level == SPRINT
    rig.tap("right")
    rig.run(0.2)
    recording = rig.game.playthrough.recording()
    assert (recording.level.name, len(recording.commands)) == ("impact", 150)


@pytest.mark.parametrize("key", ["right", "focus", "rewind"])
def test_a_key_that_is_held_into_the_next_level_does_not_replace_the_won_run(play, key):
    rig = play(SPRINT, f"0 press right\n1 release right\n1 press {key}", fps=8)
    assert rig.run(9)["level"] == "impact"
    recording = rig.game.playthrough.recording()
    assert recording.level == SPRINT
    playback = Playback(recording)
    playback.seek(len(recording.commands))
    assert playback.run.state.won_at


def test_a_run_with_a_bug_switched_on_sets_no_record(play):
    rig = play(SPRINT, fps=8)
    rig.game.director.attempt.bugged = True
    win(rig)
    assert not rig.game.store.records.levels


def test_the_best_run_races_after_a_restart_of_the_game_and_can_be_switched_off(play, home):
    rig = play(SPRINT, "0.1 press right\n0.2 tap rewind\n0.3 tap focus", store=Store(home, home))
    path = [rig.run(0.05)["player"][0] for _ in range(12)]
    assert rig.sample["won"]

    rig = play(SPRINT, store=Store(home, home))
    ghost = rig.game.mode.ghost
    assert [rig.run(0.05) and ghost.state.player.x / 10_000 for _ in range(12)] == path
    shapes = len(rig.draw_list().scenery.shapes)
    rig.game.store.settings.ghost = False
    rig.send()
    assert len(rig.draw_list().scenery.shapes) < shapes


def test_the_card_shows_the_best_time_only_when_it_is_another_one(play):
    rig = play(SPRINT, fps=8)
    assert "Best" not in dict(win(rig).facts())
    rig.tap("restart")
    facts = dict(win(rig, wait=1).facts())
    assert (facts["Time"], facts["Best"]) == ("0:01.41", "0:00.41")


def test_the_best_run_of_a_changed_level_does_not_race_and_can_always_be_watched(play, home):
    win(play(SPRINT, fps=8, store=Store(home, home)))
    rig = play(LONGER, fps=8, store=Store(home, home))
    assert rig.game.mode.ghost is None
    card = win(rig)
    assert (card.subtitle, dict(card.facts())["Time"]) == ("New best time", "0:00.62")

    rig = play(LONGER, fps=8, store=Store(home, home))
    assert rig.game.mode.ghost.layout.level == LONGER
    for label, level in ("1  First Steps", LONGER), ("1  First Steps, before it changed", SPRINT):
        rig.tap("pause")
        by_keyboard(rig, "Levels")
        assert rig.game.menu_stack.top.items[0].value() == "1 coin   0:00.62"
        by_keyboard(rig, "Watch a best run", label)
        assert rig.run(1)["won"]
        assert rig.game.director.run.layout.level == level


def test_the_replay_has_no_slow_motion_and_leads_back_to_its_card(play):
    rig = play(flat("S..F.G"), "0 tap dash\n0 press right\n0 press focus", fps=8)
    won = rig.run(9)
    by_keyboard(rig, "Watch replay")
    assert rig.run(0.4)["won"]
    assert rig.sample["world_time"] == pytest.approx(won["world_time"] + 0.4)
    assert rig.run(1)["paused"], "the wait on the card is no part of it"
    rig.tap("pause")
    by_keyboard(rig, "Leave the replay")
    assert "Watch replay" in labels(rig)
    assert all(rig.sample[key] == won[key] for key in ("state_hash", "hitstops"))
    rig.run(1)
    Playback(rig.game.playthrough.recording())  # raises if the visit broke the recording


def test_a_run_with_a_bug_is_still_marked_after_watching_its_replay(play):
    rig = play(SPRINT, fps=8)
    rig.game.director.attempt.bugged = True
    win(rig)
    by_keyboard(rig, "Watch replay")
    rig.tap("pause")
    by_keyboard(rig, "Leave the replay")
    assert rig.game.director.attempt.bugged


def test_seeking_in_a_paused_replay_leaves_no_impact_on_screen(play):
    rig = play(flat("S..F.........F"), "0 tap dash", fps=8)
    rig.run(1)
    rig.game.playthrough.watch_playback(Playback(rig.game.playthrough.recording()))
    rig.run(0.1)
    rig.tap("jump")
    assert rig.game.director.impacts.now()
    rig.tap("left")
    assert not rig.game.director.impacts.now()


@pytest.fixture
def watching(play):
    rig = play(script="0 press right", fps=8)
    rig.run(8)
    playback = Playback(rig.game.playthrough.recording())
    rig = play(fps=8)
    rig.game.playthrough.watch_playback(playback)
    return rig, playback


def test_the_viewer_pauses_steps_changes_speed_and_seeks(watching):
    rig, playback = watching
    for action, seconds, position in [
        ("jump", 1, 0),
        ("step", 1, 1),
        ("confirm", 1, 126),
        ("down", 0.8, 176),
        ("right", 0, 551),
        ("left", 0, 176),
        ("left", 0, 0),
        ("up", 9, 1_000),
        ("jump", 0.4, 50),
        ("restart", 0.4, 50),
    ]:
        rig.tap(action)
        rig.run(seconds)
        assert playback.position == position, action


def test_the_timeline_can_be_clicked_and_dragged(watching):
    rig, playback = watching
    for pointer, position in [
        (Pointer(0.5, 0.5, True), 0),
        (Pointer(0.5, 0.9, False), 0),
        (Pointer(0.5, 0.9, True), 500),
        (Pointer(1.0, 0.1, True), 1_000),
        (Pointer(0.5, 0.9, False), 1_000),
    ]:
        rig.send(pointer)
        assert playback.position == position
    assert shown(rig).count("0:08.00") >= 2


def test_a_drag_seeks_once_a_frame_to_where_it_ended(watching):
    rig, playback = watching
    sought = []
    playback.seek = sought.append
    drag = [Pointer(0.3 + n / 100, 0.9, True) for n in range(21)]
    rig.send(*drag, Pointer(0.5, 0.9, False))
    rig.run(0.3)
    assert sought == [500]


def test_the_viewer_changes_speed_from_wherever_the_lab_has_put_it(watching):
    rig, _ = watching
    for slider, key, speed in (0.3, "up", 0.5), (3, "down", 2), (0, "down", 0), (4, "up", 4):
        rig.game.director.set_speed(extra=slider)
        rig.tap(key)
        assert rig.game.clock.time_scale == speed


def test_a_replay_stops_at_the_instant_of_its_last_step(watching):
    rig, playback = watching
    rig.run(0.03)
    final = rig.run(9)
    assert (final["world_time"], final["state_hash"]) == (8, playback.replay.hashes[-1])


def test_a_level_file_reloads_and_a_broken_save_keeps_the_last_good_one(play, tmp_path):
    def save(text):
        path.write_text(text)
        os.utime(path, ns=(0, rig.app.now_ns))
        rig.run(0.4)
        return rig.game.director.run

    path = tmp_path / "mine.tmx"
    shutil.copy(find_level("playground"), path)
    shutil.copy(find_level("playground").with_name("tiles.tsx"), tmp_path)
    rig, text = play(path, fps=10), path.read_text()
    first = rig.game.director.run
    assert save(text[:200]) is first
    assert "mine.tmx" in rig.game.stage.toast.words
    second = save(text.replace('"coin"', '"turret"'))
    assert (first.layout.all["coin"] != (), second.layout.all["coin"]) == (True, ())
    assert "Level reloaded" in shown(rig)
    assert not rig.sample["paused"]
    rig.send(Notice.FOCUS_LOST)
    third = save(text)
    assert (third is second, third.state.step, rig.sample["menu"]) == (False, 0, "Paused")
