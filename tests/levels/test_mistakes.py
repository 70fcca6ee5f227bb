"""A slip in a map gets a warning that names the object, from `--check-level` and on screen."""

import json
import os
from dataclasses import replace

import pygame
import pytest

from game.cli import main
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.play.level_warnings import all_warnings
from game.saves.replays import load_replay, save_replay
from tests.levels.sketch import FLOOR, FULL, ON_FLOOR, OUR_TILES, obj, objects, tiles, tmx_text

SPAWN, GOAL = obj(type="spawn", id=1, x=0, **ON_FLOOR), obj(type="goal", id=2, x=80, **ON_FLOOR)
COURSE = "......" + ".1...." + ".12..." + "111.11"  # a wall in column 1, then spikes, then a pit
PLATFORM = {"type": "mover", "y": 24, "width": 16, "height": 4}
HUB = {"clock_radius": 2, "link": "a"}
LIFT = PLATFORM | {"y": 48, "properties": {"dy": -2}}


@pytest.fixture
def save(write):
    def save(*items, **more):
        text = tmx_text(tiles("", COURSE), objects("", *items), tileset=OUR_TILES, **more)
        return write(text, "cave.tmx")

    return save


@pytest.fixture
def check(capsys):
    def check(*words):
        assert main(["--check-level", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)

    return check


def seven(kind, column, row, **more):
    return obj(type=kind, id=7, x=column * 16 + 8, y=row * 16 + 8, **more)


def hint(text):
    return [SPAWN, GOAL, seven("hint", 4, 0, properties={"text": text})]


MISTAKES = [
    ([SPAWN], "the map has no goal"),
    ([SPAWN, seven("goal", 1, 2)], "goal 7 (column 1, row 2) is inside a wall"),
    ([GOAL, seven("spawn", 1, 1, name="Top")], "spawn 7 'Top' (column 1, row 1) is inside a wall"),
    ([SPAWN, GOAL, seven("checkpoint", 4, 3)], "checkpoint 7 (column 4, row 3) is inside a wall"),
    ([SPAWN, GOAL, seven("coin", 1, 2)], "coin 7 (column 1, row 2) is inside a wall"),
    ([SPAWN, GOAL, seven("checkpoint", 2, 0)], "checkpoint 7 (column 2, row 0) stands in spikes"),
    ([GOAL, seven("spawn", 2, 2)], "spawn 7 (column 2, row 2) stands in spikes"),
    (
        [SPAWN, GOAL, seven("checkpoint", 4, 0), seven("blade", 4, 2)],
        "checkpoint 7 (column 4, row 0) touches a blade",
    ),
    ([GOAL, seven("spawn", 3, 1)], "spawn 7 (column 3, row 1) has no ground below it"),
    ([SPAWN, GOAL, seven("checkpoint", 3, 1)], "checkpoint 7 (column 3, row 1) has no ground"),
    ([SPAWN, seven("goal", 4, 0), obj(x=64, **PLATFORM)], "goal 7 (column 4, row 0) is above a mo"),
    ([GOAL, seven("spawn", 4, 1), obj(x=64, **PLATFORM)], "spawn 7 (column 4, row 1) is above a m"),
    (
        [SPAWN, seven("goal", 3, 0), obj(x=80, **PLATFORM, properties={"dx": -2})],
        "hangs in the air",
    ),
    ([SPAWN, seven("goal", 0, 1)], "goal 7 (column 0, row 1) is where the player starts"),
    ([SPAWN, GOAL, seven("spawn", 4, 2)], "spawn 7 (column 4, row 2) is never used"),
    ([SPAWN, GOAL, seven("coin", 9, 1)], "coin 7 (column 9, row 1) is outside the map"),
    ([SPAWN, GOAL, seven("mover", 3, 1)], "mover 7 (column 3, row 1) has no size"),
    ([SPAWN, GOAL, seven("cold", 3, 1)], "cold 7 (column 3, row 1) has no size"),
    ([SPAWN, GOAL, seven("door", 4, 2, properties={"link": "a"})], "door 7 is left out: no switch"),
    ([SPAWN, GOAL, seven("switch", 4, 2)], "switch 7 is left out: give it and its door the same"),
    ([SPAWN, GOAL, obj(name="blade", id=7, x=64)], "blade 7 is left out: give it the class"),
    ([SPAWN, GOAL, seven("turet", 4, 0)], "'turet' (1; did you mean 'turret'?)"),
    ([SPAWN, GOAL, seven("turret", 4, 0, properties={"peroid": 1})], "did you mean 'period'?"),
    ([SPAWN, seven("goal", 4, 0, properties=HUB)], "goal 7 (column 4, row 0) never opens"),
    ([SPAWN, seven("goal", 1, 2, properties={"clock_radius": 2})], "row 2) is inside a wall"),
    (hint(""), "hint 7 (column 4, row 0) has no text"),
    (hint("word " * 101), "hint 7: text is cut at 500 characters"),
    (hint("a&#10;" * 20), "hint 7 (column 4, row 0) is too long"),
    (hint("Press {jmup}"), "hint 7 (column 4, row 0) has an unknown key"),
    (hint("\U000e0fff\u0378"), "hint 7 (column 4, row 0) has characters that no installed font"),
]


@pytest.mark.parametrize(("items", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_a_mistake_gets_one_warning(save, check, caplog, items, words):
    (warning,) = check(save(*items))["warnings"]
    assert words in warning
    assert [warning in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    "items",
    [
        [obj(type="spawn", x=8, y=48), obj(type="goal", x=88, y=50)],  # points on the surface
        [SPAWN, seven("goal", 3, 1)],  # A goal may hang over a pit.
        [SPAWN, GOAL, obj(x=80, **PLATFORM | {"y": 4})],  # a platform overhead
        [SPAWN, GOAL, obj(x=0, **LIFT)],  # flush with the floor
        [SPAWN, GOAL, obj(x=80, **LIFT)],
        [GOAL, seven("spawn", 3, 2), obj(x=48, **LIFT)],  # in a gap in the floor
        [SPAWN, GOAL, obj(x=0, **PLATFORM | {"y": 4}, properties={"dy": 2.5})],  # it comes down
        [SPAWN, GOAL, *(seven(kind, 4, 2, properties={"link": 1}) for kind in ("switch", "door"))],
        [SPAWN, GOAL, seven("blade", 0, 0)],  # a blade overhead
        [
            SPAWN,
            seven("goal", 2, 0, properties=HUB),
            seven("switch", 4, 2, properties={"link": "a"}),
        ],
        [SPAWN, seven("goal", 4, 0, properties={"link": "next.tmx"})],  # Only a hub can be locked.
        hint("Press {Jump}"),
        hint("word " * 98 + "!"),
    ],
)
def test_what_is_meant_gets_no_warning(save, check, items):
    assert check(save(*items))["warnings"] == []


@pytest.mark.parametrize("name", campaign.ALL)
def test_a_built_in_level_has_no_mistake(name):
    assert all_warnings(name, load_level(find_level(name))) == []


def test_a_long_title_is_cut_with_a_mark_and_a_warning(save, check):
    path = save(SPAWN, GOAL, properties={"title": "Long " * 200})
    assert load_level(path).title.endswith("\N{HORIZONTAL ELLIPSIS}")
    assert "the title is too long" in check(path)["warnings"][-1]


def test_an_unknown_theme_gets_a_warning_and_a_known_one_in_capitals_does_not(save, check):
    assert check(save(SPAWN, GOAL, properties={"theme": "Dusk"}))["warnings"] == []
    (warning,) = check(save(SPAWN, GOAL, properties={"theme": "dusc"}))["warnings"]
    assert "unknown theme 'dusc'; did you mean 'dusk'?" in warning


def test_many_warnings_are_counted_and_not_listed(save, check):
    warnings = check(save(SPAWN, GOAL, *[seven("coin", 1, 2)] * 25))["warnings"]
    assert (len(warnings), warnings[-1]) == (11, "and 15 more warnings")


def test_warnings_are_no_part_of_a_levels_identity_or_of_its_replay(save, play, tmp_path):
    rig = play(save(SPAWN))
    replay = rig.game.playthrough.recording()
    save_replay(tmp_path / "run.replay", replay)
    stored = load_replay(tmp_path / "run.replay").level
    assert replay.level.warnings and not stored.warnings
    assert stored == replay.level == replace(stored, warnings=("other",))


def test_each_warning_shows_in_turn_on_load_and_on_reload(save, play):
    path = save(SPAWN, seven("coin", 1, 2))
    rig = play(path, fps=4, drawn=True)

    def shown_after(seconds):
        rig.run(seconds)
        stage = rig.game.stage
        toast, with_it = stage.toast, rig.picture()
        stage.toast = type(toast)()
        seen, stage.toast = (rig.picture() != with_it).any(), toast
        return toast.words if seen else ""

    assert shown_after(1).startswith("Warning 1 of 2: the map has no goal")
    assert shown_after(6).startswith("Warning 2 of 2: coin 7")
    assert shown_after(6) == ""
    os.utime(save(*hint("{jmup}")), (1, 1))
    assert shown_after(1).startswith("Level reloaded. Warning 1 of 1: hint 7")
    os.utime(save(SPAWN, GOAL), (2, 2))
    assert shown_after(1) == "Level reloaded"


def test_the_check_says_how_each_layer_was_read_and_draws_the_level(write, check, tmp_path):
    layers = tiles("Sky", FULL), tiles("Rock", FULL), tiles("collision", FLOOR, visible=0)
    more = tiles("Lava", "." * 14 + "1" + "." * 9), tiles("Old", FULL, visible=0)
    path = write(tmx_text(*layers, *more, objects("Things", obj(name="Player", x=72))), "a.tmx")
    report = check(path, "--picture", tmp_path / "a.png")
    assert [report[key] for key in ("solid", "decor", "spikes")] == [6, 17, 1]
    assert [tuple(layer.values()) for layer in report["layers"]] == [
        ("Sky", ["decor"], "'Sky' has the word 'sky'"),
        ("Rock", ["decor"], "the layer 'collision' decides what is solid"),
        ("collision", ["solid"], "'collision' has the word 'collision'"),
        ("Lava", ["spikes"], "'Lava' has the word 'lava'"),
        ("Old", [], "it is hidden"),
        ("Things", ["spawn"], "'Player' has the word 'player'"),
    ]
    image = pygame.image.load(tmp_path / "a.png")
    cells = {(0, 0): "#252d4d", (0, 3): "#9aa5c0", (2, 2): "#ff3030", (4, 2): "#00e5ff"}
    assert image.get_size() == (96, 64)
    for (column, row), colour in cells.items():
        assert image.get_at((column * 16 + 8, row * 16 + 8)) == pygame.Color(colour)


def test_a_picture_never_replaces_a_part_of_the_map(write, capsys):
    path = write(tmx_text(tiles("", FLOOR)), "map.png")
    before = path.read_bytes()
    for target, cause in (path, "would overwrite"), (path.with_name("tiles.tsx"), "ends in .png"):
        assert main(["--check-level", str(path), "--picture", str(target)]) == 2
        assert cause in capsys.readouterr().err
    assert main(["--picture", "a.png"]) == 2
    assert path.read_bytes() == before


def test_a_layer_of_a_type_that_tiled_never_writes_is_named(write):
    node = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 1)
    node["layers"] = [{"type": "imagelayer"}, {"type": "Tile Layer", "name": "a", "data": [1]}]
    warnings = load_level(write(json.dumps(node))).warnings
    assert [one for one in warnings if "left out" in one] == [
        "layer 'a' is left out: its type is 'Tile Layer'"
    ]


@pytest.mark.parametrize(
    ("picture", "ends", "words"),
    [
        ("...... 11.... .1.... 111111", [SPAWN], "sealed in by walls, in a space of only 1 cell"),
        ("...... 111... ..1... 111111", [SPAWN, GOAL], "in a space of only 2 cells"),
        ("11111. ....1. ....1. 111111", [SPAWN, GOAL], "is walled off from every goal"),
        ("....1. ....1. ....1. 111111", [SPAWN, GOAL], ""),  # The way is over the top.
        ("111111 111111 ...... 111111", [SPAWN, GOAL], ""),
        ("111111 ...... ...... 111111", [SPAWN], ""),  # a whole room
    ],
)
def test_a_start_that_is_walled_in_gets_a_warning(load, picture, ends, words):
    level = load(tiles("", picture.replace(" ", "")), objects("", *ends))
    about_start = [one for one in level.warnings if one.startswith("spawn 1 (column 0, row 2)")]
    assert [words in one for one in about_start] == [True] * bool(words)


def test_a_spawn_above_a_lift_in_a_pit_lands_on_it(save, play):
    rig = play(save(GOAL, seven("spawn", 3, 2), obj(x=48, **LIFT)), "3 sample", fps=10)
    assert rig.run()["deaths"] == 0


def test_a_map_that_is_all_rock_says_how_to_open_it(load):
    assert "every cell is solid" in load(tiles("main", FULL)).warnings[0]
    assert "every cell is solid" not in str(load(tiles("main", "." + FULL[1:])).warnings)
