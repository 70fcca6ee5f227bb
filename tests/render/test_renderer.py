"""A whole frame's passes, through the real loop."""

from collections import Counter
from dataclasses import replace

import moderngl
import numpy as np
import pytest

from game.actions import Touch
from game.render.gl import Pass, set_uniforms
from game.render.quality import HIGH, LEAST, LOW, Quality
from game.render.renderer import Renderer
from game.render.scenery import SceneryPainter
from game.view.draw import Layer, Text
from game.view.scene.themes import Colours
from game.world.level import TILE, Cell, Kind
from tests.arena import FLOOR, arena, obj, patch, standing_enemy

SIZE = 640, 360
DARK, BRIGHT = (6, 26, 46), (26, 209, 235)
COLD = obj(Kind.COLD, 0, 0, width=100 * TILE, height=20 * TILE, celsius=-40)


@pytest.fixture
def calls(monkeypatch):
    counted = Counter()

    def count(owner, name):
        real = getattr(owner, name)

        def counting(*arguments, **options):
            counted[f"{owner.__name__}.{name}"] += 1
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, counting)

    count(SceneryPainter, "draw")
    for owner in moderngl.Texture, moderngl.Framebuffer, moderngl.Buffer:
        count(owner, "read")
        count(owner, "read_into")
    return counted


@pytest.mark.parametrize("quality", ["high", "low"])
def test_the_energy_bar_shows_the_reference_pixels_in_play_and_over_the_menu(play, quality):
    rig = play(size=(1280, 720))
    rig.backend.quality.choice = quality
    for seconds, offset, centre in (1, 0.15, BRIGHT), (3, 0.15, BRIGHT), (1, 0.30, DARK):
        found = rig.run(seconds)
        left, top, width, height = found["energy_bar"]
        row = rig.picture()[top + height // 2, left : left + width]
        u = (np.arange(width) + 0.5) / width + offset
        expected = np.where((4 * u % 1 < 0.5)[:, None], DARK, BRIGHT)
        assert found["flow_offset"] == pytest.approx([offset, offset * 4 / 3])
        assert np.abs(row - expected).max() <= 1
        assert np.abs(row[width // 2] - centre).max() <= 1
        rig.tap("pause")


def test_drawing_twice_changes_nothing_in_play_in_the_cold_or_in_the_pause(play):
    rig = play(arena(COLD), size=SIZE)
    rig.press("right")
    for action in "jump", "jump", "pause":
        rig.tap(action)
        before = rig.run(0.7), rig.game.director.run.state
        first = rig.picture()
        assert np.abs(rig.picture() - first).max() <= 1
        assert np.abs(rig.picture() - first).max() <= 1
        assert (rig.sample, rig.game.director.run.state) == before
    assert before[1].millicelsius < 0


def test_building_a_draw_list_leaves_the_touches_for_the_next_picture(play):
    rig = play(script="0 tap pause\n1 touch 0.2 0.5 1\n1.2 touch 0.8 0.5 1\n1.2 lift")
    rig.run(1.3)
    assert rig.draw_list().glass == rig.draw_list().glass
    rig.picture()
    assert rig.app.renderer.frost.history.read().max() > 0.5
    assert rig.draw_list().glass.samples == ()


def test_a_uniform_that_the_shader_lacks_is_named_and_an_unused_one_is_not(ctx):
    plain = Pass(ctx, "output.frag", "NO_GRADE")
    set_uniforms(plain.program, {"colour_grade": (0, 0)})
    with pytest.raises(KeyError, match=r"'color_grade' in .*output\.frag"):
        set_uniforms(plain.program, {"color_grade": (0, 0)})


def test_the_scene_is_drawn_once_a_frame_not_at_all_when_still_and_never_read_back(play, calls):
    rig = play(arena(COLD), drawn=True, fps=10)
    rig.run(1)
    assert rig.draw_list().glass.visible
    assert calls == {"SceneryPainter.draw": 10}
    rig.tap("pause")
    for step in range(10):
        rig.send(Touch(0, step / 10, 0.5, 1))
        rig.run(0.1)
    assert calls == {"SceneryPainter.draw": 10}


def test_the_player_wipes_the_frost_only_when_near_enough_to_touch_it(play):
    def wipe_passes(spawn):
        rig = play(arena(COLD._replace(celsius=-10), spawn=spawn), size=SIZE, fps=10)
        rig.run(3)
        rig.backend.visible = True
        rig.run(0.3)
        assert rig.draw_list().glass.chill > 0
        return rig.app.renderer.frost.history.stats.passes

    assert (wipe_passes(20.5), wipe_passes(1.5)) == (0, 1)


def test_a_still_pause_runs_no_frost_pass(play):
    rig = play(drawn=True, fps=10)
    rig.tap("pause")
    rig.run(1)
    assert rig.app.renderer.frost.counters.passes > 0
    rig.run(2.2)
    assert rig.app.renderer.frost.counters.passes == 0


def test_the_pause_frosts_over_a_wipe_closes_and_resuming_clears_it(play):
    script = "0.1 tap pause\n3.2 touch 0.05 0.3 1\n3.6 touch 0.3 0.3 1\n3.6 lift\n"
    rig = play(script=script, size=SIZE, fps=10)
    trail = np.s_[102:114, 60:160]
    rig.run(0.1)
    clear = rig.picture()[trail]
    rig.run(3)
    grown = rig.picture()[trail]
    assert np.abs(grown - clear).mean() > 15
    rig.run(0.6)
    assert np.abs(rig.picture()[trail] - clear).mean() < 2
    rig.run(19.9)
    assert np.abs(rig.picture()[trail] - grown).max() <= 1
    rig.tap("pause")
    rig.run(0.25)
    assert np.abs(rig.picture()[trail] - clear).mean() < 2


def test_the_coldest_frost_leaves_the_player_and_dangers_as_they_were(play):
    pictures = []
    for frost in False, True:
        rig = play(arena(COLD, standing_enemy(28.5), spawn=1.5), size=SIZE)
        rig.game.glass.enabled = frost
        rig.run(3)
        places = (1.5, FLOOR - 0.5), (28.5, FLOOR - 0.5), (1, 6)
        pictures.append([patch(rig, x, y, 0.5) for x, y in places])
    player, enemy, edge = (np.abs(a - b).mean() for a, b in zip(*pictures, strict=True))
    assert player < 1
    assert enemy < 1
    assert edge > 8


def test_low_quality_is_the_same_picture_with_the_same_sharp_hud(play):
    rig = play(size=(1280, 720))
    state, high = rig.run(0.5), rig.picture()
    rig.backend.quality.choice = "low"
    low = rig.picture()
    assert 0 < np.abs(high - low).mean() < 2
    assert np.array_equal(high.min(axis=2)[:90] > 225, low.min(axis=2)[:90] > 225)
    assert rig.sample == state


def test_two_hundred_resizes_quality_changes_and_rebuilds_leave_no_gl_object(play, monkeypatch):
    rig = play(arena(COLD), size=(64, 36))
    app, made = rig.app, []
    app.renderer.release()

    def watched(make):
        return lambda *arguments, **options: made.append(make(*arguments, **options)) or made[-1]

    for kind in "texture", "framebuffer", "buffer", "program", "vertex_array":
        monkeypatch.setattr(moderngl.Context, kind, watched(getattr(moderngl.Context, kind)))
    for turn in range(200):
        if turn % 100 == 0:
            app.renderer = Renderer(
                rig.backend.ctx, rig.game.typeface, (1, 1), None, rig.backend.quality
            )
        rig.game.size = 64 + turn % 7, 36 + turn % 5
        rig.backend.quality.choice = "low" if turn % 3 else "high"
        rig.run(0.05)
        app.draw()
        if turn % 100 == 99:
            app.renderer.release()
    assert len(made) > 400
    assert [one for one in made if not isinstance(one.mglo, moderngl.InvalidObject)] == []
    app.renderer = Renderer(rig.backend.ctx, rig.game.typeface, rig.game.size)


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (2000, 2)])
def test_any_shape_of_picture_can_be_drawn(play, size):
    rig = play(size=size)
    rig.tap("pause")
    rig.run(1)
    assert rig.picture().shape == (size[1], size[0], 3)


def test_text_is_the_same_after_the_atlas_has_filled_and_grown(play):
    rig = play(size=SIZE)
    before = rig.picture()
    frame = rig.draw_list()
    words = [
        Text(f"W{chr(65 + n)}{chr(97 + n)}W", 0, 0, 200, True, (1, 1, 1, 1)) for n in range(26)
    ]
    frame.layers.append(Layer(texts=words))
    rig.app.renderer.draw(frame)
    assert not np.array_equal(rig.app.renderer.read(), before)
    assert np.array_equal(rig.picture(), before)


@pytest.fixture
def uploads(monkeypatch):
    """The size of each write to a buffer, and None for each draw call."""
    found = []
    write, render = moderngl.Buffer.write, moderngl.VertexArray.render
    monkeypatch.setattr(
        moderngl.Buffer, "write", lambda self, data: found.append(len(data)) or write(self, data)
    )
    monkeypatch.setattr(
        moderngl.VertexArray,
        "render",
        lambda *args, **more: found.append(None) or render(*args, **more),
    )
    return found


def cluttered(width):
    spikes = {(x, FLOOR - 6): Cell.SPIKES for x in range(25, width, 5)}
    coins = [obj(Kind.COIN, x, 12) for x in range(0, width, 3)]
    return arena(*coins, obj(Kind.GOAL, 110), cells=spikes, width=width)


def test_what_does_not_move_is_uploaded_once_and_a_frame_takes_few_draws(play, uploads):
    def running(level):
        rig = play(level, drawn=True, fps=10)
        rig.press("right")
        rig.run(0.1)
        uploads.clear()
        assert rig.run(6)["player"][0] > 60
        return sum(filter(None, uploads)), uploads.count(None) / 60

    (plain_bytes, _), (cluttered_bytes, draws) = running(arena()), running(cluttered(120))
    assert (cluttered_bytes - plain_bytes) / 60 < 600  # The count of coins has one more digit.
    assert draws <= 13


def test_a_huge_map_draws_only_the_part_near_the_camera_and_looks_the_same(play):
    def drawn(width):
        rig = play(cluttered(width), "0 press right\n")
        rig.run(5)
        scenery = rig.draw_list().scenery
        ground = rig.picture()[125:160]  # The landmark's place depends on the map's width.
        return len(scenery.fixtures.sprites), len(scenery.ground.gears), ground

    small, large, huge = drawn(200), drawn(3000), drawn(9000)
    assert large[:2] == huge[:2]
    assert huge[0] < small[0]
    assert np.abs(small[2] - huge[2]).mean() < 0.1


@pytest.mark.parametrize("quality", ["high", "low"])
def test_the_picture_does_not_depend_on_what_a_new_texture_held(play, monkeypatch, quality):
    def pictures():
        rig = play(script="1 tap pause\n2 touch 0 0 1\n2.5 touch 1 1 1", fps=4)
        rig.backend.quality.choice = quality
        return np.array([(rig.run(0.75), rig.picture())[1] for _ in range(4)])

    def spoilt(ctx, size, components, data=None, dtype="f1", **options):
        nan = b"\xff" * (size[0] * size[1] * components * int(dtype[-1]))
        return texture(ctx, size, components, nan if data is None else data, dtype=dtype, **options)

    clean = pictures()
    texture = moderngl.Context.texture
    monkeypatch.setattr(moderngl.Context, "texture", spoilt)
    assert (pictures() == clean).all()


def settled(frame_ms, frames=1200):
    """The sizes that `auto` goes through, on a machine that takes `frame_ms(shrink, frame)`."""
    quality, sizes = Quality("auto"), [HIGH]
    for frame in range(frames):
        quality.took(frame_ms(quality.shrink, frame))
        sizes += [quality.shrink] * (quality.shrink != sizes[-1])
    return sizes


def test_auto_quality_stays_high_through_hitches():
    assert settled(lambda shrink, frame: 200 if frame % 10 == 0 else 8) == [HIGH]


def test_auto_quality_drops_once_where_high_is_too_slow():
    assert settled(lambda shrink, frame: 22 if shrink == HIGH else 10) == [HIGH, LOW]


def test_auto_quality_drops_again_where_low_is_too_slow_and_the_world_never_knows(play):
    assert settled(lambda shrink, frame: 80 / shrink**2) == [HIGH, LOW, LEAST]
    rig = play(size=SIZE)
    state, high = rig.run(0.5), rig.picture()
    rig.backend.quality.choice, rig.backend.quality.auto_shrink = "auto", LEAST
    assert 0 < np.abs(rig.picture() - high).mean() < 4
    assert rig.sample == state


@pytest.mark.parametrize(
    ("window", "scene"),
    [
        ((1920, 1080), (640, 360)),
        ((1280, 720), (427, 240)),
        ((640, 360), (427, 240)),
        ((1600, 300), (1280, 240)),
        ((640, 1200), (427, 800)),
        ((320, 180), (320, 180)),
        ((0, 0), (0, 0)),
    ],
)
def test_auto_quality_keeps_a_least_size_in_a_small_window(window, scene):
    quality = Quality("auto")
    for _ in range(200):
        quality.took(100)
    assert quality.scene_size(window) == scene


def test_auto_quality_returns_when_the_machine_has_room_again():
    assert settled(lambda shrink, frame: 30 / shrink**2 if frame < 100 else 2) == [HIGH, LOW, HIGH]


def test_auto_quality_does_not_flicker_where_only_low_is_quick():
    assert len(settled(lambda shrink, frame: 20 if shrink == HIGH else 1, frames=5_000)) <= 4


def test_no_sky_shows_between_a_wall_and_the_masonry_around_it(play):
    room = {(column, row): Cell.DECOR for column in range(60) for row in range(FLOOR)}
    pillar = {(23, row): Cell.SOLID for row in range(10, 14)}
    rig = play(arena(cells=room | pillar), size=SIZE)
    pictures = []
    rig.run(0.1)
    frame = rig.draw_list()
    for brightness in 0.0, 1.0:
        colours = frame.scenery.sky.colours.copy()
        colours[: Colours._fields.index("wall")] = brightness
        scenery = replace(frame.scenery, sky=frame.scenery.sky._replace(colours=colours))
        rig.app.renderer.draw(replace(frame, scenery=scenery))
        pictures.append(rig.app.renderer.read())
    assert np.array_equal(*pictures)
