"""What is heard, and how fast."""

from game.actions import Notice
from game.world.level import Kind
from tests.play.hands import by_keyboard
from tests.world.maps import box, flat


def test_each_event_is_heard_once_and_a_rewind_adds_nothing(play, devices):
    rig = play(flat("So.F.C..^"), "0 tap dash\n0 press right\n1.7 release right", fps=20)
    rig.run(2.9)
    heard = ["dash", "coin", "kill", "hit", "focus", "checkpoint", "death", "hit", "spawn"]
    assert sorted(devices.heard) == sorted(heard)
    rig.press("rewind")
    assert rig.run(2)["kills"] == 0
    assert len(devices.heard) == len(heard)


def test_sound_runs_at_the_speed_of_the_world_and_backwards_in_a_rewind(play, devices):
    rig = play(fps=50)
    rig.run(0.4)
    for action, speed in ("focus", 0.3), ("fast_forward", 2), ("rewind", -1), ("hitstop", 0):
        rig.press(action)
        rig.run(0.06)
        assert devices.speed == speed, action
        rig.release(action)
    rig.press("rewind")
    rig.run(1)
    assert devices.speed == 0, "nothing is left to rewind"


def test_sound_in_a_pause_holds_through_a_loss_of_focus_and_then_goes_on(play, devices):
    rig = play(script="0 tap jump\n0.05 tap pause")
    rig.run(0.1)
    clears = devices.clears
    rig.send(Notice.FOCUS_LOST)
    by_keyboard(rig, "Options", "Back")
    rig.run(0.2)
    assert devices.speed == 0
    rig.tap("pause")
    assert (devices.speed, devices.clears) == (1, clears)
    assert set(devices.heard) == {"jump", "pause", "move", "select", "back"}
    rig.tap("restart")
    assert devices.clears == clears + 1


def test_quick_coins_climb_a_scale_and_far_shots_are_not_heard(play, devices):
    play(flat("S.ooo" + "." * 40, box(Kind.TURRET, 40, -3, period_steps=30)), "0 press right").run(
        1
    )
    assert (devices.heard, devices.pitches) == (["coin"] * 3, [1, 9 / 8, 4 / 3])


def test_a_switch_and_its_door_shutting_are_heard(play, devices):
    switch, door = box(Kind.SWITCH, 2, 0, open_steps=60), box(Kind.DOOR, 12, -5, 1, 6)
    play(flat("S" + "." * 14, switch, door), "0 press right\n0.6 release right", fps=10).run(2)
    assert devices.heard == ["switch", "shut"]


def test_the_bar_is_heard_to_run_out_once(play, devices):
    play(script="0 press focus", fps=8).run(7)
    assert devices.heard == ["focus", "empty"]
