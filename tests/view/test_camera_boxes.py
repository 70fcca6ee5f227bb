"""A map's `camera` boxes: shown whole, entered smoothly, and never part of play."""

from dataclasses import replace

import numpy as np
import pytest

from game.levels.loading import load_level
from game.saves.courses import course_of
from game.saves.replays import load_replay, save_replay
from game.view.interface.canvas import Canvas
from game.world.level import TILE, Kind
from game.world.tuning import Tuning
from tests.arena import arena, obj


def with_camera(left, top, width, height, spawn=20.5):
    box = obj(Kind.CAMERA, left, top, width=width * TILE, height=height * TILE)
    return replace(arena(spawn=spawn), cameras=(box,))


def view(rig):
    return rig.draw_list().scenery.frustum


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080), (400, 900)])
@pytest.mark.parametrize("box", [(18, 6, 10, 11), (0, -4, 44, 22)])
def test_a_box_is_shown_whole_and_clear_of_the_hud_and_the_camera_holds_still(play, size, box):
    rig = play(with_camera(*box))
    rig.game.size = size
    left, top, width, height = box
    seen = view(rig)
    canvas = Canvas(size, rig.game.typeface)
    assert np.greater(seen.uv(left, top), (-1e-9, 82 / canvas.height)).all()
    assert np.less(seen.uv(left + width, top + height), (1, 1 - 46 / canvas.height)).all()
    rig.press("right", "jump")
    assert rig.run(0.6)["player"][0] > 23
    assert view(rig) == pytest.approx(seen)


def test_the_camera_glides_in_and_out_and_never_loses_a_dashing_player(play):
    dashes = "".join(f"{n / 2} tap dash\n" for n in range(16))
    rig = play(with_camera(30, 0, 40, 18), "0 press right\n" + dashes)
    views = []
    for _ in range(300):
        x, y = rig.run(1 / 60)["player"]
        views.append(view(rig))
        assert views[-1].sees(x, y, margin=-0.5)
    widths = [seen.width for seen in views]
    assert (max(widths), widths[-1]) == pytest.approx((44, widths[0]))
    assert np.abs(np.diff(views, axis=0)).max() < 1.2


def test_a_box_changes_no_state_or_course_and_a_replay_keeps_it(play, tmp_path):
    plain, boxed = arena(), with_camera(18, 6, 30, 11)
    replays = []
    for level in plain, boxed:
        rig = play(level, "0 press right")
        rig.run(1.5)
        replays.append(rig.game.director.attempt.recorder.replay())
    assert replays[0].hashes == replays[1].hashes
    assert course_of(plain, Tuning()) == course_of(boxed, Tuning())
    save_replay(tmp_path / "boxed.replay", replays[1])
    assert load_replay(tmp_path / "boxed.replay").level.cameras == boxed.cameras


def test_a_map_keeps_its_boxes_apart_from_its_objects_and_warns_of_a_bad_size(write):
    cameras = "".join(
        f'<object type="camera" width="{width}" height="8"/>' for width in (80, 0, 45 * 8)
    )
    text = f"""<map width="50" height="2" tilewidth="8" tileheight="8">
        <properties><property name="guess" value="false"/></properties><objectgroup>
        {cameras}<object type="spawn" x="8"/><object type="goal" x="80"/></objectgroup></map>"""
    level = load_level(write(text, "boxes.tmx"))
    assert [found.kind for found in level.objects] == [Kind.SPAWN, Kind.GOAL]
    assert [box.width for box in level.cameras] == [10 * TILE]
    assert sum("at most 44 tiles wide" in warning for warning in level.warnings) == 2


@pytest.mark.parametrize("dashes", [False, True])
def test_a_door_is_in_view_by_the_time_its_switch_is_hit_just_inside_the_box(play, dashes):
    switch = obj(Kind.SWITCH, 35, link="a")
    door = obj(Kind.DOOR, 66, 13, width=TILE, height=3 * TILE, link="a")
    level = replace(arena(switch, door), cameras=with_camera(30, 6, 38, 11).cameras)
    rig = play(level, "0 press right\n" + "0.9 tap dash" * dashes)
    while not rig.game.director.run.state.machinery.on:
        assert rig.run(0.008)["real_time"] < 3
    assert view(rig).sees(66.5, 14, margin=-1)
