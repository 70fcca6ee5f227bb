"""Which maps are guessed at, and how the guesses are shown and overruled."""

import json
from random import Random

import numpy as np
import pytest

from game.cli import main
from game.levels.loading import describe
from game.levels.regions import SKY, Regions
from game.world.level import TILE, Cell
from tests.levels.sketch import (
    FLOOR,
    FULL,
    MIDDLE,
    ON_FLOOR,
    OUR_TILES,
    obj,
    objects,
    rows,
    start,
    tile,
    tiles,
    tmx_text,
)

SPAWN = obj(type="spawn", x=0, **ON_FLOOR)
GOAL = obj(type="goal", x=80, **ON_FLOOR)
ENDS = {"neither": [], "spawn": [SPAWN], "goal": [GOAL], "both": [SPAWN, GOAL]}
LAYERS = [
    tiles("clouds", "11" + "." * 22),
    tiles("Statues", "." * 5 + "1" + "." * 18),
    tiles("coins", "." * 9 + "1" + "." * 14),
    tiles("lava", MIDDLE),
    tiles("ground", FLOOR),
]
GUESSED = ["~~...~", "......", "..^^..", "######"]
LITERAL = ["##...#", "...#..", "..##..", "######"]
LETTERS = ".~^#<>"
OURS_AFTER_THEIRS = f'<tileset firstgid="7">{OUR_TILES}</tileset>'


@pytest.mark.parametrize("ends", ENDS.values(), ids=ENDS)
@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, GUESSED),
        ({"tileset": OUR_TILES}, LITERAL),
        ({"properties": {"guess": "false"}}, LITERAL),
        ({"properties": {"guess": "perhaps"}}, GUESSED),
    ],
)
def test_no_spawn_or_goal_changes_how_a_layer_is_read(load, ends, more, expected):
    level = load(*LAYERS, objects("", *ends), **more)
    assert rows(level, LETTERS) == expected
    assert ("coin" in describe(level)["objects"]) == (expected is GUESSED)


def test_our_tiles_in_a_borrowed_map_are_ours_and_change_nothing_else(load):
    painted = tiles("sky", "..78" + "." * 20)
    assert rows(load(OURS_AFTER_THEIRS, *LAYERS, painted), LETTERS) == ["~~#^.~", *GUESSED[1:]]


@pytest.mark.parametrize("more", [{"tileset": OUR_TILES}, {"properties": {"guess": "false"}}])
def test_a_map_for_this_game_is_never_guessed_at(load, more):
    ours = obj(type="spawn", x=8), obj(name="Goal", type="door", x=88)
    theirs = obj(name="Player", x=64), obj(name="gem"), obj(type="door", **ON_FLOOR)
    level = load(
        tiles("Background", FLOOR),
        tiles("Coins", MIDDLE),
        tiles("collision", FULL, visible=0),
        objects("Collisions", *ours, *theirs, obj(width=96, height=16)),
        **{"tileset": tile(1, properties={"collides": "false"})} | more,
    )
    assert rows(level) == ["......", "......", "..##..", "######"]
    assert [(obj.kind, obj.x) for obj in level.objects] == [("spawn", TILE / 2), ("goal", 55_000)]
    assert level.guesses == ""


def test_in_a_map_for_this_game_a_player_and_an_exit_stand_in_for_missing_ends(load):
    theirs = obj(name="Player", x=32, **ON_FLOOR), obj(name="Exit", x=64, **ON_FLOOR)
    level = load(tiles("", FLOOR), objects("", *theirs), tileset=OUR_TILES)
    assert (start(level), describe(level)["objects"]) == ((2, 2), {"goal": 1, "spawn": 1})
    assert level.guesses.startswith("Guessed start: 'Player'.")
    level = load(tiles("", FLOOR), objects("", SPAWN, *theirs), tileset=OUR_TILES)
    assert level.guesses.startswith("Guessed goal: 'Exit'.")


@pytest.mark.parametrize("ends", ENDS.values(), ids=ENDS)
def test_another_games_deadline_and_camera_are_not_ours_until_the_map_says_so(load, ends):
    layers = tiles("", FLOOR), objects("", obj(type="camera", **ON_FLOOR), *ends)
    level = load(*layers, properties={"deadline": 3})
    assert (level.deadline_steps, level.cameras) == (0, ())
    assert "property 'guess' to false" in level.warnings[-1]
    level = load(*layers, properties={"deadline": 3, "guess": "false"})
    assert (level.deadline_steps, len(level.cameras)) == (375, 1)


@pytest.mark.parametrize(
    ("layers", "words"),
    [
        ([], "ground: 'ground'. Start: the leftmost floor. To overrule, give a layer the class"),
        ([objects("", obj(name="Hero"))], "Start: 'Hero'. To overrule"),
        ([objects("begin", obj())], "Start: in 'begin'. To overrule"),
        ([objects("", SPAWN)], "Start: the map's spawn. To overrule"),
        ([tiles("Walls " * 99, MIDDLE)] * 3, "'ground' and 3 more. Start"),
        ([tiles("Walls " * 99, MIDDLE)], "'ground', 'Walls Walls …'. Start"),
    ],
)
def test_the_screen_and_the_check_say_what_was_guessed(write, play, capsys, layers, words):
    path = write(tmx_text(tiles("Sky", FULL), tiles("ground", FLOOR), *layers), "theirs.tmx")
    assert main(["--check-level", str(path)]) == 0
    line = json.loads(capsys.readouterr().out)["guesses"]
    assert words in line
    assert play(path).game.stage.toast.words == line


def test_regions_are_what_a_flood_fill_finds():
    chance = Random(1)
    for _ in range(50):
        width, height = chance.randint(1, 20), chance.randint(1, 20)
        cells = chance.choices([Cell.DECOR, Cell.SOLID], [3, 2], k=width * height)
        regions = Regions(np.array(cells, np.uint8).reshape(height, width))
        places = {(x, y) for x in range(width) for y in range(-1, height)}
        left = {(x, y) for x, y in places if y < 0 or cells[y * width + x] < Cell.SOLID}
        assert {regions.at(*place) for place in places - left} <= {0}  # the walls
        numbers = [0]
        while left:
            filled = [min(left, key=lambda place: place[::-1])]
            left.remove(filled[0])
            for x, y in filled:
                near = left & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                filled += near
                left -= near
            (number,) = {regions.at(*place) for place in filled}
            assert number not in numbers
            numbers.append(number)
        assert numbers[1] == SKY
