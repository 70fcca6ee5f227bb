"""Each theme's sky and ground, the gears, and the moon's dial."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from game.view.scene.landmarks import MOON
from game.view.scene.themes import THEMES
from game.world.level import STEPS_PER_SECOND, TILE, Cell, Kind
from tests.arena import FLOOR, arena, obj, patch, world_pixels

SIZE = 640, 360


def test_every_theme_looks_unlike_every_other_and_an_unknown_one_is_the_default(play):
    pictures = {theme: world_pixels(play(arena(theme=theme))) for theme in (*THEMES, "nonsense")}
    assert np.array_equal(pictures.pop("nonsense"), pictures[""])
    for one, other in combinations(pictures, 2):
        assert np.abs(pictures[one] - pictures[other]).mean() > 6, (one, other)


@pytest.mark.parametrize("theme", THEMES)
def test_the_ground_is_neither_black_nor_flat(play, theme):
    rig = play(arena(theme=theme), size=SIZE)
    ground = patch(rig, 20, FLOOR + 2.2, 1).max(axis=2)
    assert ground.mean() > 28
    assert np.ptp(ground) > 10


def test_masonry_ends_in_sharp_ragged_bricks_and_a_thin_pillar_is_not_drawn(play):
    def change_at_the_top(cell, columns):
        cells = {(column, row): cell for column in columns for row in range(12, FLOOR)}
        rig = play(arena(cells=cells, theme="dusk"), size=(1280, 720))
        return np.abs(patch(rig, 26.5, 12.5, 2) - sky).max(axis=2)

    sky = patch(play(arena(theme="dusk"), size=(1280, 720)), 26.5, 12.5, 2)
    assert change_at_the_top(Cell.DECOR, [26]).max() <= 1
    wall = change_at_the_top(Cell.DECOR, range(22, 32))
    tops = (wall > 2).argmax(axis=0)
    assert np.ptp(tops) > 15, "a level top would pass for a platform"
    just_inside = wall[tops + 2, np.arange(len(tops))]
    assert np.median(just_inside) > 30, "the edge is smeared"


def test_a_shot_is_red_where_a_coin_is_gold(play):
    turret = obj(Kind.TURRET, 22, 10, dx=TILE, period_steps=500)
    rig = play(arena(turret, obj(Kind.COIN, 18, 10)), size=SIZE)
    while not (shots := rig.game.director.run.state.shots) or shots[0].x < 24 * TILE:
        rig.run(0.1)

    def yellowness(x):
        pixels = patch(rig, x, 10, 0.3).reshape(-1, 3)
        _, green, blue = pixels[pixels[:, 0] > 200].mean(axis=0)
        return green - blue

    assert yellowness(shots[0].x / TILE) < 0 < 40 < yellowness(18)


def test_gears_turn_with_the_world_and_turn_back_in_a_rewind(play):
    rig = play(arena(theme="clockwork"), "1 press rewind", size=SIZE)
    x, y = next(g[:2] for g in rig.draw_list().scenery.ground.gears if 8 < g[0] < 32 and g[1] < 19)

    def outline(seconds):
        rig.run(seconds)
        red = patch(rig, x, y, 1)[..., 0]
        return red > (red.min() + red.max()) / 2

    early, late, rewound = outline(0.2), outline(0.8), outline(0.8)
    assert (late != early).mean() > 3 * (rewound != early).mean()


def lights_on_the_dial(rig):
    """How many pixels round the moon are lit amber or red."""
    height = SIZE[1]
    x, y = (round(centre / 2 + at * height / 17) for centre, at in zip(SIZE, MOON, strict=True))
    face = rig.picture()[y - 54 : y + 54, x - 54 : x + 54]
    return np.count_nonzero(face[..., 0] > face[..., 2] + 80)


def test_the_dial_shows_the_time_left_even_indoors_and_a_rewind_wins_it_back(play):
    room = {(column, row): Cell.DECOR for column in range(60) for row in range(FLOOR)}
    level = replace(arena(cells=room), deadline_steps=4 * STEPS_PER_SECOND)
    rig = play(level, "3 press rewind", size=SIZE)
    full = lights_on_the_dial(rig)
    assert full > 500
    assert rig.run(2) and lights_on_the_dial(rig) == pytest.approx(full / 2, rel=0.1)
    assert rig.run(1) and lights_on_the_dial(rig) == pytest.approx(full / 4, rel=0.15)
    assert rig.run(1) and rig.draw_list().scenery.phases.dial == pytest.approx(0.5, abs=0.01)


def test_stopping_the_clock_stops_the_gears_and_brings_the_dawn(play):
    level = replace(arena(obj(Kind.GOAL, 24), theme="midnight"), deadline_steps=1000)
    rig = play(level, "0 press right", size=SIZE)
    night = rig.picture()[60:150, :130].mean()
    assert rig.run(1)["won"]
    stopped = rig.draw_list().scenery.phases
    rig.run(2.5)
    later = rig.draw_list().scenery.phases
    assert (later.machine, later.dial) == pytest.approx((stopped.machine, stopped.dial))
    assert rig.picture()[60:150, :130].mean() > 2 * night
