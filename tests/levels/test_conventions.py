"""Maps that were made for other games are read as their authors drew them."""

import json
from pathlib import Path

import pytest

from game.errors import BadInput
from game.levels.conventions import WORDS, guess
from game.levels.loading import describe, load_level
from game.world.level import TILE, Kind
from tests.levels.sketch import (
    FLOOR,
    FULL,
    MIDDLE,
    ON_FLOOR,
    ONLY_FLOOR,
    obj,
    objects,
    rows,
    start,
    tag,
    tile,
    tiles,
    tmx_text,
)

GROUND = tiles("Ground", FLOOR)
RECTANGLE = {"x": 0, "y": 48, "width": 96, "height": 16}
OUTLINE = 'points="0,0 96,0 96,16 0,16"'
MARKED = "." * 16 + "2." + "1" * 6  # the floor, and another tile on it in column 4
TWO_TILES = "2" * 18 + "1" * 6
TRUE, FALSE = ({"properties": {"collides": value}} for value in ("true", "false"))

FLOORS = {
    "names": [tiles("Background", FULL), GROUND],
    "collision": [tiles("clouds", FULL), tiles("collision", FLOOR)],
    "hidden collision": [tiles("clouds", FULL), tiles("collision", FLOOR, visible=0)],
    "collision before ground": [tiles("Ground", FULL), tiles("Colliders", FLOOR)],
    "hidden solids": [tiles("Ground", FULL), tiles("Solids", FLOOR, visible=0)],
    "hidden group": [
        tiles("a", FULL),
        tag("group", {"name": "Collision", "visible": 0}, tiles("b", FLOOR)),
    ],
    "blockers": [tiles("Ground", FULL), tiles("Blockers", FLOOR, visible=0)],
    "empty collision": [GROUND, tiles("collision", "." * 24), objects("Collisions")],
    "hidden draft": [GROUND, tiles("Ground 2", FULL, visible=0)],
    "rectangle": [tiles("art", FULL), objects("Collisions", obj(**RECTANGLE))],
    "hidden rectangle": [tiles("a", FULL), objects("collision", obj(**RECTANGLE), visible=0)],
    "sloppy rectangle": [objects("collision", obj(x=-30, y=46.5, width=200, height=90))],
    "thin rectangle": [objects("collision", obj(x=0, y=48, width=96, height=3))],
    "turned rectangle": [objects("collision", obj(x=96, y=48, width=16, height=96, rotation=90))],
    "polygon": [objects("collision", obj(f"<polygon {OUTLINE}/>", y=48))],
    "line": [objects("collision", obj('<polyline points="0,0 96,0"/>', y=48))],
    "named rectangle": [objects("Collisions", obj(name="tree", **RECTANGLE))],
    "ladder among walls": [objects("collision", obj(**RECTANGLE), obj(type="Ladder", **ON_FLOOR))],
    "ground as objects": [tiles("Tile Layer 1", FULL), objects("Ground", obj(**RECTANGLE))],
    "solid object": [tiles("a", FULL), objects("b", obj(**RECTANGLE, **TRUE))],
    "layer's property": [tiles("a", FULL), tiles("b", FLOOR, properties={"collidable": "true"})],
    "layer that does not collide": [tiles("Walls", MIDDLE, **FALSE), tiles("b", FLOOR)],
    "group": [tag("group", {"name": "Background"}, tiles("walls", MIDDLE)), tiles("b", FLOOR)],
    "unknown backdrop": [tiles("Tile Layer 1", FULL), tiles("Tile Layer 2", FLOOR)],
    "unknown beside ground": [GROUND, tiles("Statues", MIDDLE)],
    "only a foreground": [tiles("Background", FULL), tiles("Foreground", FLOOR)],
    "only a background": [tiles("Background", FLOOR), objects("Entities")],
    "only scenery": [tiles("Sky", FULL), tiles("Grass", FLOOR), tiles("Trees", MIDDLE)],
    "misspelt collision": [tiles("art", FULL), tiles("Colission", FLOOR, visible=0)],
    "hidden ground behind art": [tiles("art", FULL), tiles("Walls", FLOOR, visible=0)],
    "hidden draft of unnamed ground": [tiles("a", FLOOR), tiles("Walls", FULL, visible=0)],
    "no collision": [tiles("a", FLOOR), tiles("Non-Collision", FULL)],
    "caption": [GROUND, objects("signs", obj("<text>Mind!</text>", name="Spikes", **ON_FLOOR))],
    "caption among walls": [objects("collision", obj(**RECTANGLE), obj("<text/>", **ON_FLOOR))],
    "caption of the start": [GROUND, objects("", obj("<text>Go</text>", name="Start", x=64))],
    "ground's pictures": [tiles("collision", FLOOR), objects("Walls", obj(gid=1, **ON_FLOOR))],
    "shapes overruled": [tiles("Sky", FULL), objects("Backdrop", obj(**RECTANGLE), class_="solid")],
    "overruled": [tiles("Ground", FULL, class_="decor"), tiles("Sky", FLOOR, class_="solid")],
}


@pytest.mark.parametrize("layers", FLOORS.values(), ids=FLOORS)
def test_only_the_floor_is_solid_and_the_player_is_on_it(load, layers):
    level = load(*layers)
    assert (rows(level), start(level)) == (ONLY_FLOOR, (0, 2))


@pytest.mark.parametrize(
    "tileset",
    [
        tile(1, **TRUE) + tile(2, **FALSE),
        tile(1, properties={"isSolid": 1}),
        tile(2, properties={"Solid": "False"}),
        tile(1, properties={"hasCollision": "yes"}),
        tile(1, properties={"collision": "full"}),
        tile(1, properties={"blocked": ""}),
        tile(1, properties={"type": "solid"}),
        tile(1, type="Collision"),
        tile(2, type="ladder"),
    ],
)
@pytest.mark.parametrize("name", ["Tile Layer 1", "Ground", "Background"])
def test_a_tile_says_whether_it_collides(load, tileset, name):
    assert rows(load(tiles(name, TWO_TILES), tileset=tileset)) == ONLY_FLOOR


BOX = objects("", obj(width=16, height=16))
SLOPE = objects("", obj('<polygon points="0,16 16,0 16,16"/>'))
WITH_ART = "2222..2222" + "." * 8 + "1" * 6  # the floor, and eight cells of another tile


@pytest.mark.parametrize("shape", [BOX, SLOPE])
@pytest.mark.parametrize(
    "layers",
    [
        [tiles("Tile Layer 1", WITH_ART)],
        [tiles("Tile Layer 1", TWO_TILES)],
        [tiles("a", FLOOR), tiles("b", MIDDLE.replace("1", "2"))],
    ],
)
def test_in_plain_layers_only_tiles_with_a_collision_shape_are_solid(load, layers, shape):
    level = load(*layers, tileset=tile(1, shape) + tile(2, objects("")))
    assert (rows(level), start(level)) == (ONLY_FLOOR, (0, 2))


def test_a_collision_shape_counts_in_json_and_on_a_flipped_tile(write):
    shaped = {"id": 0, "objectgroup": {"objects": [{"width": 16, "height": 16}]}}
    node = {"width": 3, "height": 1, "tilewidth": 16, "tileheight": 16}
    node["tilesets"] = [{"firstgid": 1, "tiles": [shaped]}]
    node["layers"] = [{"type": "tilelayer", "data": [1, 2, 2**31 + 1]}]
    assert rows(load_level(write(json.dumps(node), "theirs.tmj"))) == ["#.#"]


@pytest.mark.parametrize("name", ["Tile Layer 1", "Ground", "Collision"])
def test_a_shape_on_the_slopes_alone_leaves_the_rest_solid(load, name):
    level = load(tiles(name, MARKED), tileset=tile(2, SLOPE))
    assert rows(level)[2:] == ["....#.", "######"]


@pytest.mark.parametrize(
    ("class_", "row"),
    [
        *((class_, "......") for class_ in ("enemy_patrol", "MonsterTurn", "player_marker")),
        *((class_, "....#.") for class_ in ("", "ice", "slime block", "grass_end", "one-way")),
    ],
)
def test_beside_collision_tiles_a_marker_for_something_else_is_no_wall(load, class_, row):
    tileset = tile(1, type="collision") + tile(2, properties={"type": class_})
    level = load(tiles("Collision", MARKED), tileset=tileset)
    assert (rows(level)[2:], describe(level)["objects"]) == ([row, "######"], {})


@pytest.mark.parametrize("art", ["art", "Tile Layer 1", "Ground"])
@pytest.mark.parametrize("key", ["name", "type"])
@pytest.mark.parametrize("ends", [("player", "exit"), ("spawn", "goal")])
def test_a_hidden_layer_gives_the_start_the_exit_and_the_walls(load, art, key, ends):
    boxes = {"x": 32} | ON_FLOOR, {"x": 80} | ON_FLOOR, RECTANGLE
    items = (
        obj(**{key: word}, **box) for word, box in zip((*ends, "blockers"), boxes, strict=True)
    )
    level = load(tiles(art, WITH_ART), objects("triggers", *items, visible=0))
    assert (rows(level), start(level)) == (ONLY_FLOOR, (2, 2))
    assert [one.x for one in level.objects if one.kind is Kind.GOAL] == [5 * TILE]


@pytest.mark.parametrize(
    ("shown", "hidden", "goals"),
    [("exit", "exit", [5 * TILE]), ("goal", "goal", [5 * TILE]), ("bird", "path_end", [])],
)
def test_a_hidden_goal_counts_only_if_it_is_plain_and_there_is_no_other(load, shown, hidden, goals):
    level = load(GROUND, objects("", obj(name=shown, x=80), obj(name=hidden, x=32, visible=0)))
    assert [one.x for one in level.objects if one.kind is Kind.GOAL] == goals


@pytest.mark.parametrize("name", ["Background", "Foreground", "Props"])
def test_scenery_that_reuses_the_grounds_tile_is_not_solid(load, name):
    assert rows(load(tiles(name, FULL), GROUND, tileset=tile(1, **TRUE))) == ONLY_FLOOR


@pytest.mark.parametrize(
    "platforms",
    [
        tiles("platforms", MIDDLE),
        objects("things", obj(name="Platform", x=32, y=32, width=32, height=16)),
    ],
)
def test_platforms_that_the_collision_layer_leaves_out_can_be_stood_on(write, play, platforms):
    player = objects("", obj(name="Player", x=48, y=40))
    path = write(tmx_text(tiles("collision", FLOOR), platforms, player), "theirs.tmx")
    rig = play(path, "0.1 press jump\n2 release jump", fps=10)
    on_the_floor = rig.run(0.1)["player"][1]
    assert rig.run()["player"][1] == pytest.approx(on_the_floor - 1)


@pytest.mark.parametrize(
    "platforms",
    [
        tiles("platforms", FLOOR[:-7] + "1" * 7),  # the collision layer's art, a little larger
        objects("paths", obj('<polyline points="0,0 64,0"/>', name="platform1", y=16)),
    ],
)
def test_art_and_paths_do_not_become_platforms(load, platforms):
    assert describe(load(tiles("collision", FLOOR), platforms))["objects"] == {}


@pytest.mark.parametrize(
    "name",
    [
        *("BACKGROUND", "back ground", "backGround2", "bg_walls", "Fore-Ground", "FG", "ladders"),
        *("Decorations", "groundDecor", "NoCollision", "backgroundlayer", "Pickups", "tree tops"),
        *("not solid", "Uncollidable", "non colidable", "Back Walls", "walldecor", "No Damage"),
    ],
)
def test_scenery_is_not_solid_however_its_name_is_written(load, name):
    assert rows(load(tiles("a", FLOOR), tiles(name, MIDDLE))) == ONLY_FLOOR


@pytest.mark.parametrize(
    "name",
    ["PLATFORMS", "cloudPlatforms", "Foreground walls", "one-way", "Solid", "Main", "Coin Blocks"],
)
def test_more_ground_adds_to_the_ground(load, name):
    assert rows(load(GROUND, tiles(name, MIDDLE)))[2:] == ["..##..", "######"]


def test_a_small_named_part_or_one_solid_crate_leaves_the_main_layer_solid(load):
    for part in tiles("Bridge", "." * 12 + "1" + "." * 11), objects("", obj(**ON_FLOOR, **TRUE)):
        assert rows(load(tiles("Cave", FLOOR), part))[2:] == ["#.....", "######"]


@pytest.mark.parametrize(
    "floor", [objects("ground", obj(**RECTANGLE)), GROUND, tiles("Tile Layer 1", FLOOR)]
)
@pytest.mark.parametrize(
    "fence",
    [objects("collision", obj(x=32, y=32, width=32, height=16)), tiles("collision", MIDDLE)],
)
def test_a_collision_layer_of_one_fence_leaves_the_floor(load, floor, fence):
    assert rows(load(tiles("Sky", FULL), floor, fence)) == ["......"] * 2 + ["..##..", "######"]


@pytest.mark.parametrize(
    "part",
    [
        objects("Walls", obj(x=32, y=32, width=32, height=16)),
        tiles("solid", MIDDLE),
        tiles("Clouds", MIDDLE, class_="solid"),
    ],
)
def test_what_cannot_be_art_is_solid_beside_a_whole_collision_layer(load, part):
    assert rows(load(tiles("collision", FLOOR), part))[2:] == ["..##..", "######"]


def test_a_slope_becomes_steps(load):
    slope = obj('<polygon points="0,0 68,0 68,-68"/>', x=30, y=64)
    assert rows(load(objects("collision", slope))) == [".....#", "....##", "...###", "..####"]


def test_a_line_becomes_the_cells_below_it(load):
    line = obj('<polyline points="0,0 40,0 56,-16 96,-16"/>', y=32)
    assert rows(load(objects("collision", line))) == ["......", "...###", "###...", "......"]


@pytest.mark.parametrize(
    "layers",
    [
        [tiles("Hazards", MIDDLE)],
        [tiles("Don't Touch", MIDDLE)],
        [tiles("lavaLayer", MIDDLE, **TRUE)],
        [tiles("Ground 2", MIDDLE.replace("1", "2"))],
        [objects("Death Zones", obj(x=32, y=32, width=32, height=16))],
        [objects("nodes", obj(type="killing_floor", x=32, y=42, width=32, height=6))],
    ],
)
def test_hazards_kill(load, layers):
    level = load(GROUND, *layers, tileset=tile(2, properties={"isLethal": "true"}))
    assert rows(level)[2:] == ["..^^..", "######"]


@pytest.mark.parametrize(
    "layer",
    [
        tiles("Coins", MIDDLE),
        tiles("Ground 2", MIDDLE.replace("1", "2")),
        objects("gems", obj(x=32, **ON_FLOOR), obj(x=48, **ON_FLOOR)),
        objects("a", obj(name="CoinEntity", x=40, y=40), obj(type="Fruit", x=56, y=40, **TRUE)),
    ],
)
def test_coins_become_coins(load, layer):
    level = load(GROUND, layer, tileset=tile(2, type="gold_coin"))
    coins = [obj.centre for obj in level.objects if obj.kind is Kind.COIN]
    assert (rows(level), coins) == (ONLY_FLOOR, [(25_000, 25_000), (35_000, 25_000)])


def test_more_coins_than_a_map_may_hold_stay_as_decor(load):
    counts = describe(load(tiles("coins", "1" * 10_100), width=101, height=100))
    assert (counts["decor"], counts["objects"]) == (10_100, {})


@pytest.mark.parametrize(
    "named",
    [
        *({"name": name} for name in ("Player", "mainPlayer", "Spawn Point", "START", "hero")),
        *({"name": name} for name in ("playerstart", "startpos", "enter")),
        {"properties": {"type": "player"}},
        {"type": "player_start"},
        {"class": "PlayerSpawn", "properties": {"solid": "true"}},
        {"name": "main", "type": "door"},
        {"name": "Entrance", "visible": 0},
    ],
)
@pytest.mark.parametrize("visible", [0, 1])
def test_the_start_goes_by_its_usual_names(load, named, visible):
    others = obj(name="EnemySpawn", x=16, y=40), obj(name="bird", x=32, y=40)
    level = load(
        GROUND, objects("Spawns", *others, obj(x=64, **ON_FLOOR, **named), visible=visible)
    )
    assert (rows(level), start(level)) == (ONLY_FLOOR, (4, 2))
    assert describe(level)["objects"]["spawn"] == 1


def test_a_layer_of_one_tile_may_mark_the_start(load):
    assert start(load(GROUND, tiles("Player", "." * 16 + "1" + "." * 7))) == (4, 2)


@pytest.mark.parametrize("layer", ["Collision", "Ground", "Tile Layer 1"])
@pytest.mark.parametrize(
    ("class_", "kind"),
    [
        ("level_begin", "spawn"),
        ("PlayerStart", "spawn"),
        ("level_end", "goal"),
        ("checkpoint", "checkpoint"),
        ("enemy", "enemy"),
    ],
)
def test_a_tile_that_marks_a_place_is_no_rock(load, layer, class_, kind):
    level = load(tiles(layer, MARKED), tileset=tile(2, properties={"type": class_}))
    assert rows(level, ".~^#<>") == ONLY_FLOOR
    assert level.objects[0][:3] == (kind, 4 * TILE, 2 * TILE)


def test_a_caption_that_points_to_the_goal_is_not_the_goal(load):
    signs = (obj("<text>This way</text>", name=name, x=16) for name in ("Goal", "Coin", "hint"))
    level = load(GROUND, objects("", *signs, obj(name="Exit", x=80)))
    assert [(one.kind, one.x) for one in level.objects[:2]] == [("hint", TILE), ("goal", 5 * TILE)]


def test_a_column_of_goal_tiles_is_one_goal(load):
    level = load(tiles("Collision", ".....2" * 3 + "1" * 6), tileset=tile(2, type="level_end"))
    assert (rows(level), describe(level)["objects"]) == (ONLY_FLOOR, {"goal": 1})


@pytest.mark.parametrize(
    "class_", ["grass_end", "left_start", "bridge_begin", "slime block", "slime_top"]
)
def test_a_tile_that_starts_or_ends_something_else_is_ground(load, class_):
    level = load(tiles("Collision", MARKED), tileset=tile(2, type=class_))
    assert (rows(level)[2], describe(level)["objects"]) == ("....#.", {})


@pytest.mark.parametrize(
    "others",
    [
        objects("meteor-spawns", obj(x=16), obj(x=32)),
        objects("meteor-spawns", obj(x=16)),
        objects("things", obj(name="boss_spawn", x=16)),
        objects("things", obj(type="LiftStart", x=16)),
    ],
)
def test_the_spawns_of_other_things_are_not_the_start(load, others):
    assert start(load(GROUND, others, objects("begin", obj(x=64, **ON_FLOOR)))) == (4, 2)
    assert start(load(others, tiles("a", MARKED), tileset=tile(2, type="level_begin"))) == (4, 2)


def test_one_spawn_of_an_unknown_name_is_the_start_but_many_are_not(load):
    one = obj(name="knight_spawn", x=64, **ON_FLOOR)
    assert start(load(GROUND, objects("", one))) == (4, 2)
    assert start(load(GROUND, objects("", one, one))) == (0, 2)


@pytest.mark.parametrize(("other", "goal"), [("path_end", "level_end"), ("flag", "goal")])
def test_only_the_plainest_goal_wins_the_level(load, other, goal):
    level = load(GROUND, objects("", obj(name=other, x=32), obj(name=goal, x=80)))
    assert [one.x for one in level.objects if one.kind is Kind.GOAL] == [5 * TILE]


def test_a_map_in_which_no_tile_collides_still_has_ground(load):
    assert rows(load(tiles("Sky", FULL), GROUND, tileset=tile(1, **FALSE))) == ONLY_FLOOR


def test_our_spawn_overrules_a_player_but_another_games_spawner_does_not(load):
    player = obj(name="Player", x=64, **ON_FLOOR)
    for properties, column in ({}, 1), ({"enemy": "bat"}, 4):
        spawn = obj(type="spawn", x=16, **ON_FLOOR, properties=properties)
        assert start(load(GROUND, objects("", spawn, player))) == (column, 2)
    spawner = objects("Enemies", obj(name="spawn", x=16, **ON_FLOOR))
    assert start(load(GROUND, spawner, objects("", player))) == (4, 2)


def test_exits_enemies_checkpoints_and_moving_platforms_are_found(load):
    named = [obj(name=name, x=64, **ON_FLOOR) for name in ("Level Exit", "savePoint", "Door")]
    layers = [objects(name, obj(width=32, height=8)) for name in ("Enemies", "Moving Platforms")]
    counts = describe(load(GROUND, objects("", *named), *layers))["objects"]
    assert counts == dict.fromkeys(("goal", "checkpoint", "enemy", "mover"), 1)


def test_another_games_map_is_played_and_won(write, play):
    ends = obj(name="Player", x=0, **ON_FLOOR), obj(name="Exit", x=80, **ON_FLOOR)
    text = tmx_text(tiles("Sky", FULL), GROUND, tiles("Coins", MIDDLE), objects("", *ends))
    final = play(write(text, "theirs.tmx"), "0 press right\n1.5 sample", fps=10).run()
    assert (final["won"], final["coins"], final["deaths"]) == (True, 2, 0)


@pytest.mark.parametrize(
    ("ends", "key", "link", "kept"),
    [
        (("spawn", "goal"), "type", "a", {"door", "switch", "blade", "charger"}),
        (("spawn", "goal"), "type", "", {"blade", "charger"}),
        (("spawn", "goal"), "name", "a", set()),
        (("spawn", "exit"), "type", "a", {"door", "switch", "blade", "charger"}),
        (("player", "exit"), "type", "a", {"door", "switch", "blade", "charger"}),
    ],
)
def test_machinery_works_only_where_it_is_plainly_meant_for_this_game(load, ends, key, link, kept):
    kinds = {"door", "switch", "blade", "charger"}
    items = [obj(x=32, **ON_FLOOR, **{key: kind}, properties={"link": link}) for kind in kinds]
    level = load(GROUND, objects("", obj(type=ends[0], x=8), obj(type=ends[1], x=88), *items))
    assert {one.kind for one in level.objects} == {"spawn", "goal"} | kept
    assert {kind for kind in kinds if kind in str(level.warnings)} == kinds - kept


def test_a_broken_hidden_layer_is_refused_only_if_it_is_needed(load):
    broken = obj(template="gone.tx")
    assert rows(load(GROUND, objects("old", broken, visible=0))) == ONLY_FLOOR
    with pytest.raises(BadInput, match=r"layer 'collision'.*gone\.tx"):
        load(GROUND, objects("collision", broken, visible=0))


def test_every_word_means_what_the_table_and_the_manual_say():
    page = (Path(__file__).parents[2] / "docs/levels.md").read_text(encoding="utf-8")
    for role, words in WORDS:
        assert words.replace(" ", ", ") in page
        for word in words.split():
            assert guess({}, f"My_{word.upper()}2").role is role
