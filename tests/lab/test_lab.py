"""The lab's controls, its share of the input, and what opening and closing it do."""

import gc
import weakref

import numpy as np
import pytest

from game.actions import Pointer
from game.desktop.controls import DEFAULT_LABELS
from game.desktop.pad_labels import pad_labels
from game.lab import bugs
from game.play.game import Game
from game.view.glass import FrostView
from game.world.replay import Playback

RUN = "0 press right\n0.3 tap jump\n0.5 tap slow_motion\n0.7 tap dash\n0.9 tap hitstop\n2 sample\n"


def frame_lengths_ms(rig, frames):
    ends = [rig.app.now_ns]
    for _ in range(frames):
        rig.app.frame()
        ends.append(rig.app.now_ns)
    return np.diff(ends) / 1e6


def test_opening_the_lab_changes_no_state_hash(play):
    def readings(extra):
        lines = sorted((RUN + extra).splitlines(), key=lambda line: float(line.split()[0]))
        rig = play(script="\n".join(lines), fps=10, drawn=True)
        return [rig.run(0.1) for _ in range(20)]

    closed = readings("")
    assert len({sample["state_hash"] for sample in closed}) == 20
    assert readings("0.1 tap lab\n0.4 tap down\n1.2 tap lab\n1.5 tap lab") == closed


def test_cap_and_jitter_change_the_frames_and_not_the_game(lab, play):
    plain = play(script=RUN).run()
    rig, hand = lab(script=RUN)
    hand.use("Frame cap")
    assert frame_lengths_ms(rig, 3) == pytest.approx(1000 / 15)
    hand.use("Jitter", times=3)
    late = frame_lengths_ms(rig, 12) - 1000 / 15
    assert 0 <= late.min() < 15 < 25 < late.max() <= 40
    assert rig.run() == plain


def test_every_cap_is_met(lab):
    rig, hand = lab(fps=200)
    for fps in 15, 30, 60, 144, 200, 200:  # Fake time has no fastest rate.
        hand.use("Frame cap")
        assert frame_lengths_ms(rig, 2) == pytest.approx(1000 / fps)


def test_the_step_button_takes_one_step_each_time(lab):
    rig, hand = lab()
    steps = rig.run(0.1)["steps"]
    hand.use("Step", times=3)
    assert rig.run(0.5)["steps"] == steps + 3


def test_enter_takes_the_slider_round_its_notches(lab):
    rig, hand = lab()
    scales = []
    for _ in range(7):
        hand.use("Time scale")
        scales.append(rig.sample["effective_scale"])
    assert scales == [0.5, 0.25, 0.1, 0, 4, 2, 1]


def test_a_drag_keeps_the_slider_wherever_it_goes(lab):
    rig, hand = lab()
    for end, scale in ((0.0, 0.9), 0), ((1.0, 0.0), 4):
        hand.drag(hand.place("Time scale", 0.5), end)
        assert rig.sample["effective_scale"] == scale
    hand.drag(hand.place("Time scale", 0.1))  # on its label
    assert rig.sample["effective_scale"] == 4


def test_the_mouse_on_the_lab_neither_wipes_nor_clicks_through(lab):
    rig, hand = lab(script="0 tap pause")
    rig.run(0.5)
    hand.drag(hand.place("Jitter", 0.95), (0.5, 0.4), (0.5, 0.6))
    assert rig.backend.stress.jitter_ms == 40
    assert (rig.sample["menu"], rig.game.menu_stack.top.selected) == ("Paused", 0)
    assert not rig.game.glass.take_frame().samples


def test_a_wipe_that_crosses_the_lab_works_no_control(lab):
    rig, hand = lab(script="0 tap pause")
    rig.run(0.5)
    hand.drag((0.3, 0.2), hand.place(bugs.CLAMP.name, 0.9))
    assert not hand.lab.switches.on
    assert sum(bool(sample.contact) for sample in rig.game.glass.take_frame().samples) == 2


def test_the_menu_still_takes_clicks_beside_the_lab(lab):
    rig, _ = lab(script="0 tap pause")
    rig.run(0.5)
    rig.send(Pointer(0.6, 0.45, True), Pointer(0.6, 0.45, False))
    assert rig.sample["menu"] is None


def test_whichever_opened_last_has_the_keys(lab):
    rig, hand = lab()
    rig.tap("pause", "down")
    assert (rig.game.menu_stack.top.selected, hand.lab.controls.selected) == (1, None)
    rig.tap("lab", "lab", "down", "right")
    assert (rig.game.menu_stack.top.selected, rig.game.clock.time_scale) == (1, 2)


def test_on_a_pad_the_jump_button_works_a_row_until_the_player_runs(lab, monkeypatch):
    monkeypatch.setattr(Game, "labels", {**DEFAULT_LABELS, **pad_labels(0)})
    rig, _ = lab()
    rig.tap("down", "jump")
    assert (rig.run(0.2)["jumps"], rig.sample["effective_scale"]) == (0, 0.5)
    rig.tap("right", "jump")
    assert (rig.run(0.2)["jumps"], rig.sample["effective_scale"]) == (1, 0.5)


def test_closing_the_lab_strands_nobody(lab):
    rig, hand = lab()
    for label in bugs.MENU_ON_WORLD_TIME.name, "Frame cap", "Jitter", "Frost view", "Stall", "Step":
        hand.use(label)
    hand.use("Time scale", times=4)
    assert rig.game.clock.time_scale == 0
    rig.tap("lab")
    assert frame_lengths_ms(rig, 30) == pytest.approx(1000 / 60)
    assert (rig.sample["menu_opacity"], rig.game.glass.view) == (1, FrostView.FINAL)
    rig.tap("pause")
    assert rig.sample["effective_scale"] == 1


def test_closing_the_lab_gives_a_replay_its_own_speed_back(lab):
    rig, hand = lab()
    rig.run(1)
    rig.tap("lab")
    rig.game.playthrough.watch_playback(Playback(rig.game.director.attempt.recorder.replay()))
    rig.tap("down", "lab")
    hand.use("Time scale")
    assert rig.game.clock.time_scale == 0.25
    rig.tap("lab")
    assert rig.game.clock.time_scale == 0.5


def test_a_closed_lab_leaves_the_picture_as_it_was(play):
    rig = play()
    before = rig.picture()
    rig.tap("lab")
    assert (rig.picture() != before).any(axis=2).mean() > 0.2
    rig.tap("lab")
    assert (rig.picture() == before).all()
    assert rig.app.lab.overlay() == []


def test_a_frost_view_has_a_caption_and_counters_in_the_report(play):
    rig = play(
        script="0 tap pause\n0.1 sample\n0.1 tap frost_view\n0.1 touch 0.5 0.5 1\n0.2 sample"
    )
    assert rig.app.lab.overlay() == []
    rig.run()
    assert "frost" not in rig.samples[0]
    assert rig.samples[1]["frost"]["texels"] > 0 < rig.samples[1]["frost"]["pass_ms"]["history"]
    assert "FROST: PREVIOUS HISTORY" in [text.words for text in rig.app.lab.overlay()[0].texts]


def test_the_lab_key_twice_leads_from_a_frost_view_back_to_the_game(play):
    rig = play()
    before = rig.picture()
    rig.tap("frost_view", "frost_view", "frost_pause")
    assert (rig.picture() != before).any()
    rig.tap("lab", "lab")
    assert (rig.picture() == before).all() and not rig.game.glass.history_paused


def test_a_held_key_repeats_on_the_labs_slider(lab):
    rig, hand = lab()
    hand.use("Time scale", times=0)
    rig.tap("step")
    rig.press("left")
    rig.run(0.45)
    rig.release("left")
    rig.run(1)
    assert hand.row("Time scale").value() == 0.25


def test_a_closed_lab_does_not_keep_an_old_runs_history_in_memory(play):
    rig = play()
    rig.tap("pause", "lab", "lab")
    old_run = weakref.ref(rig.game.director.run)
    rig.game.playthrough.restart()
    rig.run(0.5)
    rig.tap("pause")  # The last menu is kept until another takes its place.
    rig.run(0.5)
    rig.draw_list()
    gc.collect()
    assert old_run() is None
