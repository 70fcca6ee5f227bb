"""What is heard, and how fast."""

from game.actions import Notice
from game.world.level import Kind
from tests.shell.hands import by_keyboard
from tests.world.maps import box, flat


def test_each_event_is_heard_once_and_a_rewind_adds_nothing(play, desk):
    game = play(flat("So.F.C..^"), "0 tap dash\n0 press right\n1.7 release right", fps=20)
    game.run(2.3)
    heard = ["dash", "coin", "kill", "hit", "focus", "checkpoint", "death", "spawn"]
    assert sorted(desk.heard) == sorted(heard)
    game.press("rewind")
    assert game.run(2)["kills"] == 0
    assert len(desk.heard) == len(heard)


def test_sound_runs_at_the_speed_of_the_world_and_backwards_in_a_rewind(play, desk):
    game = play(fps=50)
    game.run(0.4)
    for action, speed in ("focus", 0.3), ("fast_forward", 2), ("rewind", -1), ("hitstop", 0):
        game.press(action)
        game.run(0.06)
        assert desk.speed == speed, action
        game.release(action)
    game.press("rewind")
    game.run(1)
    assert desk.speed == 0, "nothing is left to rewind"


def test_sound_in_a_pause_holds_through_a_loss_of_focus_and_then_goes_on(play, desk):
    game = play(script="0 tap jump\n0.05 tap pause")
    game.run(0.1)
    clears = desk.clears
    game.send(Notice.FOCUS_LOST)
    by_keyboard(game, "Options", "Back")
    game.run(0.2)
    assert desk.speed == 0
    game.tap("pause")
    assert (desk.speed, desk.clears) == (1, clears)
    assert set(desk.heard) == {"jump", "pause", "move", "select", "back"}
    game.tap("restart")
    assert desk.clears == clears + 1


def test_quick_coins_climb_a_scale_and_far_shots_are_not_heard(play, desk):
    play(flat("S.ooo" + "." * 40, box(Kind.TURRET, 40, -3, period_steps=30)), "0 press right").run(
        1
    )
    assert (desk.heard, desk.pitches) == (["coin"] * 3, [1, 9 / 8, 4 / 3])


def test_the_bar_is_heard_to_run_out_once(play, desk):
    play(script="0 press focus", fps=8).run(7)
    assert desk.heard == ["focus", "empty"]
