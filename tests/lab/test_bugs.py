"""Each switch shows its fault when on. The same moves with it off show none."""

import numpy as np
import pytest

from game.actions import Lift, Touch
from game.lab import bugs
from game.resources import ASSETS
from game.saves.store import Store

on_and_off = pytest.mark.parametrize("on", [True, False], ids=["on", "off"])


@pytest.fixture
def with_bug(lab):
    """Off means switched on and off again, so whatever a bug leaves behind shows too."""

    def start(bug, on, **options):
        rig, hand = lab(**options)
        hand.use(bug.name, times=1 if on else 2)
        assert hand.lab.switches.on == ((bug,) if on else ())
        return rig, hand

    return start


def bar_row(rig):
    left, top, width, height = rig.sample["energy_bar"]
    return rig.picture()[top + height // 2, left : left + width, 1] > 128


def moves_of_the_stripes(rig, frames, fps=60):
    """How far the offset that the shader is given moves in each frame, in stripes."""
    offsets = [np.float32(rig.run(1 / fps)["flow_offset"][0]) for _ in range(frames)]
    return (np.diff(offsets) * 4 + 0.5) % 1 - 0.5


@on_and_off
def test_a_bar_on_wall_time_flows_through_a_pause(with_bug, on):
    rig, _ = with_bug(bugs.WALL_TIME, on)
    before = bar_row(rig)
    assert rig.run(0.5)["paused"]
    assert (bar_row(rig) != before).any() == on


@on_and_off
def test_a_week_in_float32_stands_still_for_most_frames(with_bug, on):
    moves = moves_of_the_stripes(with_bug(bugs.FLOAT32, on)[0], 60)
    assert (moves == 0).mean() > 0.6 if on else moves == pytest.approx(0.01, abs=1e-5)


@on_and_off
def test_wrapped_time_jumps_within_a_second_and_every_four(with_bug, on):
    moves = moves_of_the_stripes(with_bug(bugs.WRAPPED_TIME, on, fps=10)[0], 60, fps=10)
    assert np.flatnonzero(abs(moves - 0.06) > 0.3).tolist() == ([8, 48] if on else [])


@on_and_off
def test_a_clamp_leaves_the_right_of_the_bar_with_no_stripes(with_bug, on):
    row = bar_row(with_bug(bugs.CLAMP, on)[0])
    assert row[: len(row) // 2].any()
    assert row[len(row) // 2 + 1 :].any() != on


@pytest.mark.parametrize("size", [(960, 540), (800, 600)], ids=str)
@pytest.mark.parametrize("bug", bugs.BAR_BUGS, ids=lambda bug: bug.name)
def test_a_bar_bug_shows_the_right_bar_and_the_broken_one_large(with_bug, bug, size):
    def stripes(rect):
        """Whether its middle row is bright, at 50 places along it."""
        left, top, width, height = rect
        columns = left + (np.arange(0.5, 50) * width / 50).astype(int)
        return rig.picture()[top + height // 2, columns, 1] > 128

    rig, hand = with_bug(bug, True, size=size)
    rig.run(1.3)
    right, broken = (bar.rect for bar in hand.lab.overlay()[0].energy_bars)
    small = rig.sample["energy_bar"]
    assert right[1:] == pytest.approx(broken[1:], abs=1) and right[0] + right[2] < broken[0]
    assert right[2] * right[3] > 5 * small[2] * small[3]
    assert (stripes(broken) == stripes(small)).mean() > 0.9
    assert (stripes(broken) != stripes(right)).any()

    shown_as_right = stripes(right)
    hand.lab.switches.set()
    assert not hand.lab.overlay()[0].energy_bars
    assert (stripes(small) == shown_as_right).mean() > 0.9


@on_and_off
@pytest.mark.parametrize("already_paused", [False, True])
def test_a_menu_on_world_time_never_appears(lab, on, already_paused):
    rig, hand = lab(script="0 tap pause" * already_paused)
    rig.run(0.5)
    rig.tap("lab", "lab")
    hand.use(bugs.MENU_ON_WORLD_TIME.name, times=1 if on else 2)
    sample = rig.run(1)
    assert (sample["menu"], sample["menu_opacity"]) == ("Paused", 0 if on else 1)


@on_and_off
def test_with_no_interpolation_the_picture_moves_only_at_steps(with_bug, on):
    rig, _ = with_bug(bugs.NO_INTERPOLATION, on)
    rig.press("right")
    steps, pictures = rig.run(0.5)["steps"], set()
    for _ in range(30):
        rig.run(1 / 60)
        pictures.add(rig.draw_list().scenery.frustum)
    steps = rig.sample["steps"] - steps
    assert steps < 8
    assert len(pictures) in ((steps, steps + 1) if on else (30,))


@on_and_off
def test_a_shared_scale_lets_a_hitstop_end_slow_motion(lab, on):
    rig, hand = lab()
    hand.lab.switches.set(bugs.SHARED_SCALE)
    if not on:
        hand.lab.switches.set()
    rig.tap("slow_motion")
    assert rig.run(0.5)["effective_scale"] == 0.3
    rig.tap("hitstop")
    assert rig.run(0.05)["effective_scale"] == 0
    assert rig.run(0.05)["effective_scale"] == (1 if on else 0.3)


def test_the_shared_scale_sets_up_its_own_overlap(with_bug):
    rig, _ = with_bug(bugs.SHARED_SCALE, True)
    assert [rig.run(seconds)["effective_scale"] for seconds in (0.4, 0.15, 0.1)] == [0.3, 0, 1]


def test_focus_still_works_on_a_shared_scale_and_nothing_sticks(with_bug):
    rig, _ = with_bug(bugs.SHARED_SCALE, True)
    rig.run(2)
    rig.press("focus")
    assert rig.run(0.1)["effective_scale"] == 0.3
    rig.release("focus")
    assert rig.run(0.1)["effective_scale"] == 1
    rig.tap("hitstop", "lab")
    assert rig.run(0.2)["effective_scale"] == 1


@on_and_off
def test_with_no_clamp_a_stall_is_all_caught_up_in_one_frame(with_bug, on):
    rig, hand = with_bug(bugs.NO_STALL_CLAMP, on, fps=50)
    rig.app.frame()
    assert hand.lab.timeline.frames[-1] == (1.02, 127 if on else 16)
    assert rig.sample["dropped_time"] == pytest.approx(0 if on else 0.892)


@on_and_off
def test_frost_stamped_once_a_frame_leaves_gaps_in_a_stroke(with_bug, on):
    rig, _ = with_bug(bugs.STAMPED_FROST, on, fps=10, drawn=True)
    rig.run(0.2)
    for u in 0.1, 0.3, 0.5, 0.7, 0.9:
        rig.send(Touch(-1, u, 0.5, 1.0))
        rig.run(0.1)
    rig.send(Lift(-1))
    history = rig.app.renderer.frost.history.read()
    stroke = history[len(history) // 2, 16:64]
    assert stroke.max() > 0.6
    assert stroke.min() == 0 if on else stroke.min() > 0.6


def test_the_stamp_sets_up_its_own_flick(with_bug):
    rig, _ = with_bug(bugs.STAMPED_FROST, True, fps=20)
    rig.run(1.9)
    rig.backend.visible = True
    rig.run(0.4)
    assert rig.app.renderer.frost.history.read().max() > 0.6


def test_switches_come_off_in_any_order_and_leave_nothing_behind(lab):
    rig, hand = lab()
    for bug in bugs.BUGS:
        hand.use(bug.name)
    assert hand.lab.switches.on == bugs.BUGS[2:]  # The bar has one clock at a time.
    for bug in hand.lab.switches.on:
        hand.use(bug.name)
        rig.draw_list()
    rig.tap("restart", "slow_motion", "hitstop")
    assert rig.run(0.1)["effective_scale"] == 0.3
    assert rig.game.energy_bar() == rig.game.hud.energy_bar(rig.game.size, rig.game.director.run)
    assert rig.game.clock.max_sub_steps == 16


@on_and_off
def test_a_run_with_a_switch_on_saves_no_record_even_after_a_restart(lab, on):
    store = Store()
    rig, hand = lab(script=ASSETS / "scripts" / "playground.txt", store=store, fps=20)
    hand.use(bugs.CLAMP.name, times=1 if on else 2)
    rig.tap("restart")
    assert rig.run()["won"]
    assert store.records.of("playground").finished != on
