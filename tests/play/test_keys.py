"""What the keys do in menus and in frame advance, and the guard on the restart key."""

import pygame
import pytest

from game.actions import Action
from game.saves.store import Store
from tests.play.hands import shown
from tests.world.maps import flat

FLAGGED = flat("S.C.........")


def type_keys(rig, devices, *names):
    for name in names:
        scancode = getattr(pygame, f"KSCAN_{name}")
        for kind in pygame.KEYDOWN, pygame.KEYUP:
            rig.send(*devices.controls.translate([pygame.event.Event(kind, scancode=scancode)]))


@pytest.mark.parametrize(
    "keys",
    [
        {Action.JUMP: ("Up",), Action.RESTART: ("Down",), Action.DASH: ("Keypad Enter",)},
        {Action.UP: ("I",), Action.DOWN: ("O",), Action.CONFIRM: ("U",)},
    ],
    ids=["bound to other actions", "bound to nothing"],
)
def test_the_arrows_and_enter_work_a_menu_whatever_they_are_bound_to(play, devices, keys):
    store = Store()
    store.settings.keys = keys
    rig = play(store=store)
    run = rig.game.director.run
    type_keys(rig, devices, "ESCAPE", "DOWN")
    assert rig.game.menu_stack.top.selected == 1
    type_keys(rig, devices, "UP")
    assert rig.game.menu_stack.top.selected == 0
    type_keys(rig, devices, "KP_ENTER", "UP")
    assert (rig.sample["menu"], rig.game.director.run) == (None, run)
    assert rig.run(0.1)["jumps"] == (Action.JUMP in keys)


@pytest.mark.parametrize("how", ["tap", "press"])
def test_a_jump_works_in_frame_advance_and_the_screen_says_how_to_go_on(play, how):
    rig = play()
    rig.tap("step")
    getattr(rig, how)("jump")
    assert (rig.run(0.5)["jumps"], rig.sample["menu_opacity"]) == (0, 0)
    assert {"Next step", "Resume"} <= {words.strip() for words in shown(rig)}
    rig.tap("step")
    assert (rig.sample["jumps"], rig.sample["paused"]) == (1, True)
    rig.tap("pause")
    assert "Next step" not in {words.strip() for words in shown(rig)}


def test_running_dashing_and_rewinding_work_in_frame_advance(play):
    rig = play()
    start = rig.sample["player"]
    rig.tap("step", "right", "step", "dash", "step")
    assert rig.sample["player"][0] > start[0] + 0.2
    rig.press("rewind")
    rig.tap("step", "step")
    assert rig.sample["player"] == start


@pytest.mark.parametrize(("gap", "restarts"), [(0.3, True), (2.5, False)])
def test_past_a_flag_a_restart_takes_two_presses_close_together(play, gap, restarts):
    rig = play(FLAGGED, "0 press right\n0.5 release right")
    rig.run()
    run = rig.game.director.run
    rig.tap("restart")
    assert rig.game.director.run is run
    rig.run(0.1)
    assert "Press R again to restart the level" in shown(rig)
    rig.run(gap)
    rig.tap("restart")
    assert (rig.game.director.run is not run) == restarts


def test_a_script_restarts_with_one_press_anywhere(play):
    rig = play(FLAGGED, "0 press right\n0.5 release right\n0.6 tap restart")
    rig.run()
    assert rig.game.director.run.state.step == 0
