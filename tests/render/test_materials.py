"""The hit flash, the dissolve, flowing images and particles, on the real shaders."""

from dataclasses import replace

import numpy as np
import pytest

from game.render.gl import Target
from game.render.scenery import SceneryPainter
from game.view.draw import (
    Backdrop,
    ClockFaces,
    Fixtures,
    Frustum,
    Ground,
    Phases,
    Scenery,
    Sky,
    Sparks,
)
from game.view.scene import sprites
from game.view.scene.atlas import Atlas, flow
from game.view.scene.effects import Burst
from game.view.scene.themes import THEMES
from tests.arena import FLOOR, arena, patch, standing_enemy, world_pixels

SIZE = 640, 360
Y = FLOOR - 0.5


class Bench:
    """A dark 8x8-tile view at 16 pixels a tile. `light` is what has been added to it."""

    def __init__(self, ctx, atlas):
        ctx.blend_func = ctx.ONE, ctx.ONE_MINUS_SRC_ALPHA
        self.painter, self.target = SceneryPainter(ctx, atlas), Target(ctx, (128, 128), "f4")
        self.painter.computed_sky.enabled = False  # It writes half floats.
        self.ground = Ground([], [], [], [(0, 0, 8, 8, 0)], [], [])

    def empty(self):
        black = Sky(Backdrop((0, 0, 0)), 0 * THEMES[""].packed())
        parts = self.ground, Fixtures([], [], [], []), Sparks([], 0), ClockFaces([], [], [])
        return Scenery(Frustum(4, 4, 8, 8), Phases(), black, *parts)

    def light(self, scenery):
        self.painter.draw(scenery, self.target)
        pixels = np.frombuffer(self.target.texture.read(), "f4").reshape(128, 128, 4)
        return pixels[::-1, :, 0]


WAVE = np.tile((127 + 100 * np.sin(np.arange(16) * np.pi / 8)).astype("u1"), (16, 1))
WAVE = (WAVE // 2 + WAVE.T // 2).astype("u1")
RAMP = np.tile(np.linspace(40, 200, 16).astype("u1"), (16, 1))
WHITE = np.full((32, 4), 255, "u1")
ATLAS = Atlas(
    {"a": (WHITE, True), "wave": (WAVE, True), "b": (WHITE, True), "ramp": (RAMP, False)}
    | {"c": (WHITE, True)}
)


@pytest.fixture
def bench(ctx):
    return Bench(ctx, ATLAS)


def flowing(bench, name, repeats, offset):
    row = flow((0, 0, 8, 8), ATLAS.regions[name], repeats, (1, 0), (1, 1, 1, 1))
    fixtures, phases = Fixtures([], [], [row], []), Phases(flows=(*offset, 0, 0))
    return 255 * bench.light(replace(bench.empty(), fixtures=fixtures, phases=phases))


def bilinear(image, u, v, mode):
    def along(values, position, axis):
        texel = position * values.shape[axis] - 0.5
        low, part = np.floor(texel).astype(int), np.expand_dims(texel % 1, 1 - axis)
        a, b = (values.take(low + n, axis, mode=mode) for n in (0, 1))
        return a + (b - a) * part

    return along(along(image.astype(float), u, 1), v, 0)


@pytest.mark.parametrize(
    ("name", "image", "mode"), [("wave", WAVE, "wrap"), ("ramp", RAMP, "clip")]
)
def test_a_region_wraps_or_clamps_as_if_it_were_alone_in_its_texture(bench, name, image, mode):
    centres = (np.arange(128) + 0.5) / 128
    for u, v in [(0, 0), (0.999, 0.001), *np.random.default_rng(1).random((12, 2)).tolist()]:
        expected = bilinear(image, 2 * centres + u, 2 * centres + v, mode)
        assert np.abs(flowing(bench, name, (2, 2), (u, v)) - expected).max() < 2.5


def test_a_dissolve_eats_the_body_behind_a_glowing_edge_and_leaves_nothing(bench):
    def drawn(progress):
        scenery = bench.empty()
        sprites.block(scenery, 4, 4, 1, dissolve=progress)
        scenery.glows.clear()
        scenery.frustum = Frustum(4, 4, 1, 1)
        return bench.light(scenery)

    lights = [drawn(progress) for progress in (0, 0.25, 0.5, 0.75, 1)]
    left = [np.count_nonzero(np.abs(light) > 1e-4) for light in lights]
    assert left == sorted(set(left), reverse=True)
    assert left[-1] == 0
    assert lights[0].max() < 1 < 2.5 < lights[2].max()


def test_particles_are_a_function_of_their_age(bench):
    bursts = np.array([Burst(32, (1, 1, 1, 1), 12, 1.0, 0.15).row(4, 4, 0.5, 7)], "f4")

    def at(seconds):
        return bench.light(replace(bench.empty(), sparks=Sparks(bursts, seconds)))

    def spread(light):
        return np.hypot(*(np.argwhere(light > 0.05) - 64).T).mean()

    early, late = at(0.52), at(0.8)
    assert spread(late) > 2 * spread(early)
    assert np.array_equal(at(0.52), early)
    assert not at(0.49).any()
    assert not at(1.5).any()


def killing(play, onlooker_x=30, **options):
    """A game in the hitstop of a kill at x = 23, with a second enemy looking on."""
    level = arena(standing_enemy(23), standing_enemy(onlooker_x))
    rig = play(level, size=SIZE, **options)
    rig.game.store.settings.frost = rig.game.glass.enabled = False
    rig.tap("dash")
    while not rig.run(0.008)["kills"]:
        assert rig.sample["real_time"] < 1
    return rig


def test_only_the_one_that_is_hit_flashes_and_for_the_whole_hitstop(play):
    rig = killing(play, onlooker_x=25.5)  # Further out, a speed line may cross it.
    for _ in range(2):
        assert rig.sample["effective_scale"] == 0
        assert patch(rig, 23.1, Y, 0.15).min() > 230
        assert patch(rig, 25.5, Y + 0.2, 0.1).max() < 150
        rig.run(0.07)


def test_flashes_can_be_switched_off(play):
    rig = killing(play)
    rig.game.store.settings.flashes = False
    rig.send()
    assert patch(rig, 23.1, Y + 0.2, 0.1)[..., 2].mean() < 170


def dissolves(rig):
    return {row[-1] for row in rig.draw_list().scenery.shapes} - {0}


def test_a_dissolve_stops_in_the_pause_slows_in_slow_motion_and_never_returns(play):
    rig = killing(play)
    rig.run(0.2)
    (start,) = dissolves(rig)
    rig.run(0.05)
    (normal,) = dissolves(rig)
    rig.tap("slow_motion")
    rig.run(0.05)
    (slowed,) = dissolves(rig)
    assert slowed - normal == pytest.approx(0.3 * (normal - start), rel=0.01)

    rig.tap("step")  # pauses, with no menu in the way
    before = world_pixels(rig)
    rig.run(2)
    assert np.array_equal(world_pixels(rig), before)

    rig.tap("pause")
    rig.run(2)
    for _ in range(40):
        rig.run(0.1)
        assert not dissolves(rig)


def test_a_rewind_puts_a_dissolved_enemy_together_again(play):
    rig = killing(play)
    rig.run(0.5)
    rig.press("rewind")
    seen = []
    while rig.run(0.04)["kills"]:
        seen += dissolves(rig)
    assert len(seen) > 5
    assert seen == sorted(seen, reverse=True)


def test_sparks_are_uploaded_once_and_not_each_frame(play):
    rig = killing(play)
    rig.run(0.4)
    first = rig.draw_list().scenery.sparks
    rig.run(0.1)
    later = rig.draw_list().scenery.sparks
    assert len(first.bursts) > 0
    assert later.bursts is first.bursts
    assert later.seconds == pytest.approx(first.seconds + 0.1)
