"""Feel: each effect follows world time, and is the same at every frame rate."""

import numpy as np
import pytest

from game.view import feel
from game.world.level import TILE, Kind
from game.world.state import Event, Happened
from tests.arena import WIDTH, arena, standing_enemy, thing, world_pixels

ROMP = "0.1 press right\n0.2 tap jump\n0.7 tap dash\n1.0 tap slow_motion\n"


def view(game):
    return game.stage.draw_list().scenery.frustum


def test_the_picture_is_the_same_at_30_and_240_fps(play):
    def pictures(fps):
        game = play(arena(standing_enemy(29), thing(Kind.COIN, 33)), ROMP, fps=fps)
        return [game.run(0.211) and game.picture() for _ in range(8)], game.reading

    (slow, final), (quick, _) = pictures(30), pictures(240)
    assert final["kills"] == 1
    assert np.array_equal(slow, quick)


def test_the_camera_leads_the_way_that_the_block_runs(play):
    game = play(arena(spawn=60))
    for key, way in ("right", 1), ("left", -1):
        game.press(key)
        lead = way * (game.run(2.5)["player"][0] - view(game).x)
        game.release(key)
        assert -4 < lead < -0.5


def test_the_camera_holds_still_for_a_jump(play):
    game = play(arena())
    before = view(game)
    game.press("jump")
    assert game.run(0.35)["player"][1] < 13
    assert view(game) == pytest.approx(before, abs=1e-6)


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080), (5120, 1000), (400, 900)])
@pytest.mark.parametrize("spawn", [0.5, WIDTH - 0.5])
def test_the_camera_stays_in_the_map_and_sees_only_what_is_awake(play, size, spawn):
    enemies = [standing_enemy(x + 0.5) for x in range(3, WIDTH - 3)]
    game = play(arena(*enemies, spawn=spawn))
    game.stage.size = size
    seen, run = view(game), game.stage.director.run
    assert 0 <= seen.x - seen.width / 2 < spawn < seen.x + seen.width / 2 <= WIDTH
    assert seen.width / seen.height == pytest.approx(size[0] / size[1])
    visible = {enemy.x for enemy in enemies if seen.sees(enemy.x / TILE, enemy.y / TILE, 0.5)}
    assert visible <= {enemy.x for enemy in run.state.enemies}


@pytest.mark.parametrize("way", [-1, 1])
def test_a_shake_starts_along_the_blow_and_dies_away(way):
    kill = (Event(Happened.KILL, 100, 0, 0, way),)
    early, late = feel.shake(feel.Moment(103, kill)), feel.shake(feel.Moment(190, kill))
    assert way * early.x > 2 * abs(early.y) > 0
    assert abs(late.x) < 0.001


def test_a_jump_stretches_the_block_and_a_landing_squashes_it():
    assert feel.stretch(feel.Moment(5, ())) == 1
    assert feel.stretch(feel.Moment(5, (Event(Happened.JUMP, 5, 0, 0),))) > 1.2
    assert feel.stretch(feel.Moment(5, (Event(Happened.LAND, 5, 0, 0, dy=1500),))) < 0.8


def test_the_colour_shift_eases_in_with_slow_motion_and_out_again(play):
    game = play(arena())
    plain = world_pixels(game).mean(axis=(0, 1))
    game.tap("slow_motion")
    moods = [game.run(0.1) and game.stage.draw_list().scenery.mood[0] for _ in range(10)]
    assert moods == sorted(moods)
    assert 0 < moods[0] < 0.5 < 0.95 < moods[-1]
    assert world_pixels(game).mean(axis=(0, 1))[1] < plain[1] - 2
    game.run(2)
    assert game.stage.draw_list().scenery.mood[0] < 0.01


def test_the_quickest_chain_of_kills_flashes_no_more_than_three_times_a_second(play):
    script = "".join(f"{n / 20} tap dash\n" for n in range(60))
    game = play(arena(*(standing_enemy(23 + 2.2 * n) for n in range(30))), script)
    flashing = []
    for _ in range(300):
        game.run(0.01)
        flashing.append(any(row[-2] for row in game.stage.draw_list().scenery.shapes))
    starts = np.flatnonzero(np.diff(flashing, prepend=False) & flashing) / 100
    assert game.reading["kills"] > 9
    assert len(starts) >= 1
    assert all(np.count_nonzero((starts >= t) & (starts < t + 1)) <= 3 for t in starts)


def test_a_hint_is_only_ever_text_and_shows_the_key_of_an_action(play):
    hint = thing(Kind.HINT, 22, 10, text="{jump} {0.__class__} {nothing} %s")
    texts = [text.words for text in play(arena(hint)).stage.draw_list().layers[0].texts]
    assert texts == ["Space", " {0.__class__} {nothing} %s"]
