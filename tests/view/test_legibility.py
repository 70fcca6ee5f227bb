"""What a player must be able to read from one still picture."""

from itertools import combinations

import numpy as np
import pytest

from game.play import campaign
from game.resources import ASSETS
from game.saves.store import Store
from game.view.scene.landmarks import MOON
from game.view.scene.themes import THEMES
from game.world.level import TILE, Kind
from tests.arena import arena, obj, patch, standing_enemy, world_pixels
from tests.play.hands import show_every_hint

SIZE = 640, 360
SLOW_KEYS = "focus", "slow_motion"


@pytest.mark.parametrize("focus_seconds", [0, 1.3, 3.9])
def test_every_filled_column_of_the_bar_is_bright_and_no_other_is(play, focus_seconds):
    rig = play(arena(), f"0 press focus\n{focus_seconds} release focus", size=(1280, 720))
    rig.run(focus_seconds + 0.3)
    left, top, width, height = rig.sample["energy_bar"]
    green = rig.picture()[top : top + height, left : left + width, 1]
    fill = rig.draw_list().energy_bar.fill
    end = round(fill * width)
    assert (green[:, :end] > 150).mean(axis=0).min() > 0.85
    assert (green[:, end + 1 :] < 30).all()
    words = [text.words for layer in rig.draw_list().layers for text in layer.texts]
    [percent] = [word for word in words if word.endswith("%")]
    assert int(percent[:-1]) == pytest.approx(100 * fill, abs=1)


def test_a_full_bar_ends_as_it_begins_with_nothing_for_its_stripes_to_cut(play):
    rig = play(arena(), size=(1280, 720))
    left, top, width, height = rig.sample["energy_bar"]
    for _ in range(4):
        rig.run(0.4)
        first, *_, last = np.hsplit(rig.picture()[top : top + height, left : left + width], 4)
        assert (first == last).all()


@pytest.mark.parametrize("theme", THEMES)
def test_focus_is_blue_and_slow_motion_is_grey_between_black_bars(play, theme):
    def look(*keys):
        rig = play(arena(theme=theme))
        rig.press(*keys)
        rig.run(1)
        red, _, blue = world_pixels(rig)[:, 60:-60].mean(axis=(0, 1))
        in_bar, under_bar = rig.picture()[[15, 17], 140:170, 2].mean(axis=1)
        return blue > 1.8 * red, abs(blue - red) < 0.15 * red, in_bar < 0.7 * under_bar

    assert look("focus") == (True, False, False)
    assert look("slow_motion") == (False, True, True)
    assert look(*SLOW_KEYS) == (True, False, True)


@pytest.mark.parametrize("key", SLOW_KEYS)
@pytest.mark.parametrize("theme", ["dusk", "ember", "twilight"])
def test_threats_doors_and_wires_keep_their_colours_in_slow_motion(play, theme, key):
    switch = obj(Kind.SWITCH, 15, 14, link="a")
    door = obj(Kind.DOOR, 28, 13, width=TILE, height=3 * TILE, link="a")
    rig = play(arena(switch, door, standing_enemy(24), theme=theme), size=SIZE)

    def reddest(x, y):
        pixels = patch(rig, x, y, 0.6).reshape(-1, 3)
        return pixels[(pixels[:, 0] - pixels[:, 1]).argmax()]

    places = (24, 15.5), (28.5, 14.5), (22, 12.1)  # the enemy, the door and its wire
    rig.press(key)
    rig.run(1)
    colours = np.array([reddest(*place) for place in places])
    assert (colours[:, 0] > colours[:, 1] + 30).all()
    assert (colours.max(axis=1) > patch(rig, 26, 10, 1).mean() + 60).all()


@pytest.mark.parametrize("theme", ["frost", "dusk"])
def test_a_cold_zone_has_a_body_that_ends_at_its_edge(play, theme):
    def picture(*zones):
        return patch(play(arena(*zones, theme=theme), size=SIZE), 26, 12, 2)

    size = {"width": 8 * TILE, "height": 8 * TILE}
    plain = picture()
    bluer = (picture(obj(Kind.COLD, 26, 8, **size)) - plain)[..., 2]
    middle = bluer.shape[1] // 2
    assert bluer[:, middle + 2 :].min() > 10
    assert not bluer[:, : middle - 2].any()
    assert np.array_equal(picture(obj(Kind.COLD, 26, 8, celsius=5, **size)), plain)


def test_shots_that_bunch_up_in_the_cold_stay_apart_in_slow_motion(play):
    turret = obj(Kind.TURRET, 16, 10, dx=TILE, period_steps=75)
    zone = obj(Kind.COLD, 18, 8, width=14 * TILE, height=4 * TILE, celsius=-27)
    rig = play(arena(turret, zone), "6 tap slow_motion", size=SIZE)
    rig.run(7)
    line = patch(rig, 23, 10, 3)
    red, _, blue = line[len(line) // 2].T
    assert np.count_nonzero(np.diff(red > blue)) >= 6


@pytest.mark.parametrize("theme", ["dusk", "midnight"])
def test_the_ghost_shows_against_the_sun_and_the_night(play, home, theme):
    level = arena(obj(Kind.GOAL, 30), theme=theme)
    best = "0 press right\n0.1 press jump"
    assert play(level, best, store=Store(home, home)).run(2)["won"]
    rig = play(level, store=Store(home, home), size=(1280, 720))
    rig.run(0.44)
    ghost = rig.game.mode.ghost.state.player
    place = ghost.x / TILE, ghost.y / TILE, 0.45
    seen = patch(rig, *place)
    rig.game.store.settings.ghost = False
    rig.send()
    behind = patch(rig, *place)
    assert (behind[..., 0].mean() > 200) == (theme == "dusk"), "it should be in front of the sun"
    assert (np.abs(seen - behind).max(axis=2) > 50).mean() > 0.2


def sign_boxes(rig):
    """The left, top, right and bottom of each hint, in pixels."""
    for layer, left, top, _ in rig.draw_list().signs:
        _, _, half_width, half_height, *_ = layer.shapes[0]
        yield left, top, left + 2 * half_width, top + 2 * half_height


def dial_box(rig):
    """The same for the moon, the sky's largest white disc, unless it has faded."""
    backdrop = rig.draw_list().scenery.sky.backdrop
    for row in backdrop.shapes + backdrop.deadline_dial:
        if row[:2] == MOON and row[8] > 1.1 and row[11] > 0.89 and row[2] > 1:
            x, y, radius = (length * 720 / 17 for length in row[:3])
            yield 640 + x - radius, 360 + y - radius, 640 + x + radius, 360 + y + radius


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


@pytest.mark.parametrize("name", campaign.CAMPAIGN)
def test_in_a_winning_run_hints_miss_the_dial_and_each_puzzle_is_framed_whole(
    play, monkeypatch, name
):
    show_every_hint(monkeypatch)
    rig = play(name, ASSETS / "scripts" / f"{name}.txt", fps=10, size=(1280, 720))
    objects = rig.game.director.run.layout.objects
    framed = set()
    assert len(list(dial_box(rig))) == 1
    while not rig.run(0.1)["won"]:
        assert rig.sample["real_time"] < 90
        for one, other in combinations([*dial_box(rig), *sign_boxes(rig)], 2):
            assert not overlap(one, other), rig.sample["real_time"]
        view = rig.draw_list().scenery.frustum
        seen = {
            (part.kind is Kind.SWITCH, part.link)
            for part in objects
            if part.link and view.sees(part.centre[0] / TILE, part.centre[1] / TILE, margin=-1)
        }
        framed |= {link for _, link in seen if {(True, link), (False, link)} <= seen}
    assert framed == {part.link for part in objects if part.link}


def test_clockworks_last_drop_is_seen_whole_from_its_brink(play):
    rig = play("clockwork", ASSETS / "scripts" / "clockwork.txt", fps=10)
    while rig.run(0.1)["player"][0] < 213:
        assert rig.sample["real_time"] < 90
    view = rig.draw_list().scenery.frustum
    switch, belt, spikes = (234, 35), (216, 36.5), (243, 35.5)
    assert all(view.sees(*place, margin=-1) for place in (switch, belt, spikes))
