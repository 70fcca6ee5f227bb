"""Hitstop and slow motion show in the picture itself, and obey the options and the pause."""

import numpy as np
import pytest

from game.view.scene import impacts
from game.world.level import TILE, Cell, Kind
from tests.arena import FLOOR, arena, obj, patch, standing_enemy, world_pixels


def changed(before, after):
    """The share of the pixels that are visibly different."""
    return (np.abs(after - before).max(axis=2) > 8).mean()


def scenery(rig):
    return rig.draw_list().scenery


def with_options(rig, **options):
    for name, value in options.items():
        setattr(rig.game.store.settings, name, value)
    rig.send()
    return rig


def test_the_impact_moves_on_every_frame_of_a_hitstop_while_the_world_stands(play):
    rig = play(arena())
    before, picture, width = rig.run(0.5), world_pixels(rig), scenery(rig).frustum.width
    rig.tap("hitstop")
    assert changed(picture, world_pixels(rig)) > 0.3
    for _ in range(4):
        picture, last_width = world_pixels(rig), scenery(rig).frustum.width
        assert rig.run(1 / 60)["world_time"] == before["world_time"]
        assert changed(picture, world_pixels(rig)) > 0.005
        assert scenery(rig).frustum.width < last_width < width
    rig.run(impacts.SECONDS)
    assert (scenery(rig).frustum.width, scenery(rig).sky.brightness) == (width, 1)


def test_the_victim_of_a_kill_shudders_to_both_sides(play):
    rig = play(arena(standing_enemy(23), standing_enemy(60)), "0 tap dash")
    while not rig.run(0.008)["kills"]:
        assert rig.sample["real_time"] < 1
    places = [rig.run(1 / 60) and scenery(rig).glows[0][0] for _ in range(4)]
    assert rig.sample["effective_scale"] == 0
    assert min(places) < 22.95 < 23.05 < max(places)


def test_a_pause_in_the_middle_of_a_hitstop_stops_all_of_it(play):
    def after(script, seconds):
        rig = play(arena(), f"0.5 tap hitstop\n{script}")
        rig.run(seconds)
        return scenery(rig).frustum, scenery(rig).shapes

    assert after("0.53 tap pause", 3) == after("", 0.53)
    assert after("0.53 tap pause\n3 tap pause", 3.02) == after("", 0.55)
    assert after("", 0.53) != after("", 0.55)


def test_an_impact_is_the_same_at_every_frame_rate(play):
    def pictures(fps):
        rig = play(arena(), "0.1 press right\n0.21 tap hitstop\n0.25 tap hitstop", fps=fps)
        return [rig.run(0.061) and rig.picture() for _ in range(8)]

    assert np.array_equal(pictures(24), pictures(240))


def test_a_death_gets_an_impact_and_its_wait_is_not_counted_as_a_hitstop(play):
    rig = play(arena(cells={(22, FLOOR - 1): Cell.SPIKES}), "0 press right")
    width = scenery(rig).frustum.width
    while not rig.run(0.008)["deaths"]:
        assert rig.sample["real_time"] < 1
    found = rig.run(0.05)
    assert scenery(rig).frustum.width < 0.95 * width
    assert scenery(rig).sky.brightness < 0.5
    assert (found["effective_scale"], found["hitstops"]) == (0, 0)


def test_with_shake_and_flashes_off_only_the_rings_are_left(play):
    rig = with_options(play(arena()), shake=False, flashes=False)
    rig.run(0.5)
    before, picture = scenery(rig), world_pixels(rig)
    rig.tap("hitstop")
    for _ in range(4):
        rig.run(1 / 60)
        assert scenery(rig).frustum == before.frustum
        assert scenery(rig).shapes[2:] == before.shapes
        assert 0.001 < changed(picture, world_pixels(rig)) < 0.03


def pulses_in_a_second(levels, fps):
    """The most times in any second that a level falls by a tenth and then rises as much."""
    times, extreme, falling = [], levels[0], False
    for frame, level in enumerate(levels):
        if (level > 1.1 * extreme) if falling else (level < 0.9 * extreme):
            falling, extreme = not falling, level
            times += [frame / fps] * falling
        extreme = min(extreme, level) if falling else max(extreme, level)
    return max((sum(start <= t < start + 1 for t in times) for start in times), default=0)


@pytest.mark.parametrize("rate", [3.5, 5, 12])
def test_mashing_the_hitstop_key_flashes_no_more_than_three_times_a_second(play, rate):
    script = "".join(f"{0.1 + n / rate:.3f} tap hitstop\n" for n in range(round(2 * rate)))
    rig = play(arena(), script, size=(96, 54))
    levels = [rig.run(1 / 40) and (world_pixels(rig) ** 2.2).mean() for _ in range(80)]
    assert 1 <= pulses_in_a_second(levels, 40) <= 3


@pytest.mark.parametrize("theme", ["", "dusk", "midnight"])
@pytest.mark.parametrize("key", ["focus", "rewind"])
def test_mashing_a_power_does_not_flash(play, theme, key):
    script = "".join(f"{n / 4} press {key}\n{n / 4 + 0.125} release {key}\n" for n in range(8))
    rig = play(arena(theme=theme), script, size=(96, 54))
    levels = [rig.run(1 / 40) and (world_pixels(rig) ** 2.2).mean() for _ in range(80)]
    assert pulses_in_a_second(levels, 40) <= 3


def test_kills_in_fast_forward_flash_no_more_than_three_times_a_second(play):
    script = "0 press fast_forward\n" + "".join(f"{n / 40} tap dash\n" for n in range(60))
    rig = play(arena(*(standing_enemy(23 + 2.2 * n) for n in range(30))), script)
    with_options(rig, hitstop=False)
    levels = [rig.run(0.01) and scenery(rig).sky.brightness for _ in range(150)]
    assert rig.sample["kills"] > 9
    assert 1 <= pulses_in_a_second(levels, 100) <= 3


@pytest.mark.parametrize(
    "theme", ["", "dusk", "ember", "twilight", "clockwork", "frost", "midnight"]
)
def test_slow_motion_changes_most_of_a_still_picture(play, theme):
    rig = play(arena(theme=theme), "0 tap slow_motion")
    plain = world_pixels(rig)
    rig.run(0.6)
    assert changed(plain, world_pixels(rig)) > 0.75


def test_slow_motion_leaves_trails_only_behind_what_moves(play):
    def added_shapes(script):
        rig = play(arena(standing_enemy(12)), script)
        rig.run(0.5)
        before = len(scenery(rig).shapes)
        rig.tap("slow_motion")
        x = rig.run(0.5)["player"][0]
        shapes = scenery(rig).shapes
        return [x - row[0] for row in shapes[: len(shapes) - before]]

    assert added_shapes("") == []
    behind = added_shapes("0 press right")
    assert len(behind) >= 4
    assert 0 < min(behind) < 1.5 < max(behind)


def test_enemies_shots_platforms_and_blades_leave_trails_too(play):
    size = {"width": 2 * TILE, "height": TILE}
    for moving in (
        obj(Kind.ENEMY, 22, 10, width=8 * TILE, flying=True),
        obj(Kind.TURRET, 24, 10, dx=TILE, period_steps=25),
        obj(Kind.MOVER, 24, 10, dx=4 * TILE, **size),
        obj(Kind.BLADE, 24, 10, dx=4 * TILE, **size),
    ):
        counts = []
        for script, seconds in ("", 0.45), ("0.3 tap slow_motion", 0.8):
            rig = play(arena(moving), script)
            assert rig.run(seconds)["world_time"] == pytest.approx(0.45)
            counts.append(len(scenery(rig).shapes))
        assert counts[1] > counts[0], moving.kind


def test_focus_shows_its_drain_on_the_bar_but_not_in_its_middle_row(play):
    def amber_rows(rig):
        left, top, width, height = rig.sample["energy_bar"]
        bar = rig.picture()[top : top + height, left : left + width]
        return (bar[..., 0] > bar[..., 1]).any(axis=1)

    rig = play(arena(), "0 press focus\n2 release focus", size=(1280, 720))
    rig.run(1.9)
    rows = amber_rows(rig)
    assert rows.sum() >= len(rows) - 2
    assert not rows[len(rows) // 2]
    rig.run(0.2)
    assert not amber_rows(rig).any()


def test_what_is_timeless_stays_green_in_a_rewind(play):
    switch = obj(Kind.SWITCH, 24, 12, timeless=True)
    rig = play(arena(switch), "1 press rewind", size=(640, 360))
    rig.run(1.5)
    red, green, _ = patch(rig, 24, 12, 0.8).transpose(2, 0, 1)
    assert (green > red + 40).any()
    red, green, _ = patch(rig, 16, 12, 2).transpose(2, 0, 1)
    assert (green < red).all()
