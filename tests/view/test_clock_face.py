"""The great clock's face, and its hub."""

from dataclasses import replace

import numpy as np

from game.world.level import TILE, Cell, Kind
from tests.arena import FLOOR, arena, obj, patch

SIZE = 640, 360
X, Y, RADIUS = 24, FLOOR - 6, 5
HUB = obj(Kind.GOAL, X, Y, link="hub", clock_radius=RADIUS * TILE)


def clock(*objects, **more):
    return replace(arena(HUB, *objects, theme="midnight", **more), deadline_steps=7500)


def test_the_face_hides_what_is_behind_it_and_leaves_no_hole_round_it(play):
    """The cells behind its glass are not drawn at all."""
    masonry = {(column, row): Cell.DECOR for column in range(60) for row in range(FLOOR)}
    outdoors = patch(play(clock(), size=SIZE), X, Y, 0.68 * RADIUS)
    rig = play(clock(cells=masonry), size=SIZE)
    assert np.abs(patch(rig, X, Y, 0.68 * RADIUS) - outdoors).max() <= 1
    assert patch(rig, X, Y, RADIUS + 0.5).max(axis=2).min() > 15


def test_the_clock_in_the_sky_is_gone_in_front_of_the_face_and_there_far_from_it(play):
    assert not play(clock()).draw_list().scenery.sky.backdrop.deadline_dial
    scenery = play(clock(spawn=100)).draw_list().scenery
    assert scenery.sky.backdrop.deadline_dial
    assert not scenery.clock_faces.glass


def test_the_hub_turns_to_a_sun_when_its_switch_is_on(play):
    rig = play(clock(obj(Kind.SWITCH, 23, link="hub")), "0 press right", size=SIZE)
    locked = patch(rig, X, Y, 1.7)[..., 0].mean()
    rig.run(0.5)
    assert patch(rig, X, Y, 1.7)[..., 0].mean() > 1.5 * locked
