"""The great clock's face, and its hub."""

from dataclasses import replace

import numpy as np
import pytest

from game.view.draw import Space
from game.view.scene import landmarks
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


@pytest.mark.parametrize("spawn", [20.5, 100])
def test_a_level_with_a_great_clock_has_no_other_clock_or_tower_in_its_sky(play, spawn):
    def in_the_sky(level):
        backdrop = play(level).draw_list().scenery.sky.backdrop
        return [row for row in backdrop.shapes + backdrop.deadline_dial if row[20] == Space.SKY]

    bare_moon = landmarks.moon(1.2)
    assert in_the_sky(clock(spawn=spawn)) == bare_moon
    assert len(in_the_sky(arena(theme="midnight"))) > len(bare_moon) + 12


def test_a_locked_hub_is_gold_like_every_goal_and_not_green_like_its_switch(play):
    rig = play(clock(obj(Kind.SWITCH, 30, link="hub", timeless=True)), size=SIZE)
    red, green, blue = patch(rig, X, Y, 0.8).transpose(2, 0, 1)
    assert ((red > green + 20) & (green > blue + 40)).mean() > 0.5
    assert (green > red + 10).mean() < 0.35  # The padlock's dark blue counts here too.


def test_the_hub_loses_its_padlock_and_shines_when_its_switch_is_on(play):
    rig = play(clock(obj(Kind.SWITCH, 23, link="hub")), "0 press right", size=SIZE)
    keyhole = patch(rig, X, Y + 0.15, 0.1).max()
    beside = patch(rig, X - 1.3, Y + 1.3, 0.1)[..., 0].mean()
    rig.run(0.5)
    assert patch(rig, X, Y + 0.15, 0.1).max() < keyhole / 2
    assert patch(rig, X - 1.3, Y + 1.3, 0.1)[..., 0].mean() > 1.15 * beside
