"""Feel: each effect follows world time, and is the same at every frame rate."""

import numpy as np
import pytest

from game.view.scene import effects
from game.world.level import TILE, Kind
from game.world.state import Event, EventKind
from tests.arena import WIDTH, arena, obj, standing_enemy, world_pixels

ROMP = "0.1 press right\n0.2 tap jump\n0.7 tap dash\n1.0 tap slow_motion\n"


def view(rig):
    return rig.draw_list().scenery.frustum


def test_the_picture_is_the_same_at_30_and_240_fps(play):
    def pictures(fps):
        rig = play(arena(standing_enemy(29), obj(Kind.COIN, 33)), ROMP, fps=fps)
        return [rig.run(0.211) and rig.picture() for _ in range(8)], rig.sample

    (slow, final), (quick, _) = pictures(30), pictures(240)
    assert final["kills"] == 1
    assert np.array_equal(slow, quick)


def test_the_camera_leads_the_way_that_the_block_runs(play):
    rig = play(arena(spawn=60))
    for key, way in ("right", 1), ("left", -1):
        rig.press(key)
        lead = way * (rig.run(2.5)["player"][0] - view(rig).x)
        rig.release(key)
        assert -4 < lead < -0.5


def test_the_camera_holds_still_for_a_jump(play):
    rig = play(arena())
    before = view(rig)
    rig.press("jump")
    assert rig.run(0.35)["player"][1] < 13
    assert view(rig) == pytest.approx(before, abs=1e-6)


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080), (5120, 1000), (400, 900)])
@pytest.mark.parametrize("spawn", [0.5, WIDTH - 0.5])
def test_the_camera_stays_in_the_map_and_sees_only_what_is_awake(play, size, spawn):
    enemies = [standing_enemy(x + 0.5) for x in range(3, WIDTH - 3)]
    rig = play(arena(*enemies, spawn=spawn))
    rig.game.size = size
    seen, run = view(rig), rig.game.director.run
    assert 0 <= seen.x - seen.width / 2 < spawn < seen.x + seen.width / 2 <= WIDTH
    assert seen.width / seen.height == pytest.approx(size[0] / size[1])
    visible = {enemy.x for enemy in enemies if seen.sees(enemy.x / TILE, enemy.y / TILE, 0.5)}
    assert visible <= {enemy.x for enemy in run.state.enemies}


@pytest.mark.parametrize("way", [-1, 1])
def test_a_shake_starts_along_the_blow_and_dies_away(way):
    kill = (Event(EventKind.KILL, 100, 0, 0, way),)
    early, late = effects.shake(effects.Moment(103, kill)), effects.shake(effects.Moment(190, kill))
    assert way * early.x > 2 * abs(early.y) > 0
    assert abs(late.x) < 0.001


def test_a_jump_stretches_the_block_and_a_landing_squashes_it():
    assert effects.stretch(effects.Moment(5, ())) == 1
    assert effects.stretch(effects.Moment(5, (Event(EventKind.JUMP, 5, 0, 0),))) > 1.2
    assert effects.stretch(effects.Moment(5, (Event(EventKind.LAND, 5, 0, 0, dy=1500),))) < 0.8


def test_the_colour_shift_eases_in_with_slow_motion_and_out_again(play):
    rig = play(arena())
    plain = world_pixels(rig).mean(axis=(0, 1))
    rig.tap("slow_motion")
    grades = [rig.run(0.1) and rig.draw_list().scenery.wash[3] for _ in range(10)]
    assert grades == sorted(grades)
    assert 0 < grades[0] < 0.5 < 0.9 < grades[-1]
    assert world_pixels(rig).mean(axis=(0, 1))[2] < plain[2] - 10
    rig.run(2)
    assert rig.draw_list().scenery.wash[3] < 0.01


def test_the_quickest_chain_of_kills_flashes_no_more_than_three_times_a_second(play):
    script = "".join(f"{n / 20} tap dash\n" for n in range(60))
    rig = play(arena(*(standing_enemy(23 + 2.2 * n) for n in range(30))), script)
    flashing = []
    for _ in range(300):
        rig.run(0.01)
        flashing.append(any(row[-2] for row in rig.draw_list().scenery.shapes))
    starts = np.flatnonzero(np.diff(flashing, prepend=False) & flashing) / 100
    assert rig.sample["kills"] > 9
    assert len(starts) >= 1
    assert all(np.count_nonzero((starts >= t) & (starts < t + 1)) <= 3 for t in starts)


def test_a_hint_is_only_ever_text_and_shows_the_key_of_an_action(play):
    hint = obj(Kind.HINT, 22, 10, text="{jump} {0.__class__} {nothing} %s")
    texts = [text.words for text in play(arena(hint)).draw_list().signs[0].layer.texts]
    assert texts == ["Space", " {0.__class__} {nothing} %s"]


def test_a_restart_keeps_the_ground_that_was_built_and_brings_the_coins_back(play):
    rig = play(arena(obj(Kind.COIN, 26)), "0.1 press right\n1.2 release right")
    rig.run(0.05)
    before = rig.draw_list().scenery
    rig.run(1.5)
    assert rig.draw_list().scenery.fixtures != before.fixtures
    rig.tap("restart")
    rig.run(0.05)
    after = rig.draw_list().scenery
    assert after.ground is before.ground and after.fixtures == before.fixtures
