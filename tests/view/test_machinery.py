"""Machinery through the real loop and shaders."""

import pytest

from game.world.level import Kind
from tests.world.maps import box, flat


def gate(**switch):
    return flat("S" + "." * 29, box(Kind.SWITCH, 2, 0, **switch), box(Kind.DOOR, 13, -5, 1, 6))


@pytest.mark.parametrize(
    ("power", "passes"), [("", False), ("0.1 tap slow_motion", False), ("0.1 press focus", True)]
)
def test_a_quick_door_lets_focus_through_but_not_slow_motion(play, power, passes):
    rig = play(gate(open_steps=45), f"0 press right\n{power}", fps=10)
    assert (rig.run(6)["player"][0] > 14) == passes


def pixels_of(rig, is_colour):
    red, green, blue = rig.picture()[25:-25, :, :3].transpose(2, 0, 1)  # without the HUD
    return is_colour(red, green, blue).sum()


def green_gold(red, green, blue):
    return (green > 180) & (green > red + 10) & (blue < green - 70)


def test_only_what_is_timeless_is_green_gold(play):
    counts = [pixels_of(play(gate(timeless=timeless)), green_gold) for timeless in (False, True)]
    assert counts[0] == 0 < 30 < counts[1]


@pytest.mark.parametrize("timeless", [False, True])
def test_a_saw_is_all_green_if_it_is_timeless_and_else_all_orange(play, timeless):
    saw = box(Kind.BLADE, 6, -4, 2, 2, timeless=timeless)
    rig = play(flat("S" + "." * 29, saw), size=(640, 360))
    orange = pixels_of(rig, lambda red, green, _: (red > 180) & (red > green + 40))
    assert (pixels_of(rig, green_gold) > 100, orange > 10) == (timeless, not timeless)


def test_an_open_doors_dial_goes_out_as_its_time_does(play):
    script = "0 press right\n0.45 release right"
    rig, lit = play(gate(timeless=True, open_steps=500), script, 10, size=(640, 360)), []
    for _ in range(3):
        rig.run(1.2)
        lit.append(pixels_of(rig, green_gold))
    assert lit[0] > lit[1] > lit[2]


def test_a_door_is_drawn_open_for_as_long_as_the_block_holds_it(play):
    rig = play(gate(timeless=True, open_steps=250), "0 press right", 10, size=(640, 360))
    while rig.run(0.008)["player"][0] < 13:
        pass
    rig.release("right")
    rig.run(2)
    assert not rig.game.director.run.state.timeless.on
    held = pixels_of(rig, green_gold)
    rig.press("right")
    rig.run(0.3)
    assert pixels_of(rig, green_gold) > 1.5 * held


def test_machinery_that_stands_still_is_not_built_for_each_frame(play):
    rig, bare = play(gate()), play(flat("S" + "." * 29))
    before = rig.draw_list().scenery
    rig.run(0.5)
    assert rig.draw_list().scenery.fixtures is before.fixtures
    assert len(before.shapes) == len(bare.draw_list().scenery.shapes)
