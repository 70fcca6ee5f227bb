import json
import os

import pytest

from game.errors import BadInput
from game.levels.loading import LevelWatcher, describe, find_level, load_level
from game.world.level import TILE, Cell, Kind, LevelObject

HALF = TILE // 2
LETTERS = ".~^#<>"  # in the order of `Cell`


def picture(level):
    text = "".join(LETTERS[cell] for cell in level.cells)
    return [text[start : start + level.width] for start in range(0, len(text), level.width)]


def test_a_map_that_uses_everything_is_read_as_the_editor_shows_it(samples, caplog):
    level = load_level(samples / "everything.tmx")
    assert (level.name, level.title) == ("everything", "Ice & éclairs")
    assert picture(level) == ["..........", ".~........", "..~......#", "....^^...#", "######<>>#"]
    assert level.objects == (
        LevelObject(Kind.CHECKPOINT, 3 * TILE, 3 * TILE, TILE, TILE),
        LevelObject(Kind.SPAWN, HALF, 7 * HALF),
        LevelObject(Kind.GOAL, 8 * TILE, 3 * TILE, TILE, TILE),
        LevelObject(Kind.COIN, 2 * TILE, TILE, TILE, TILE),
        LevelObject(Kind.COIN, 3 * TILE, TILE, TILE, TILE),
        LevelObject(
            Kind.TURRET, 9 * TILE, TILE, TILE, TILE, dx=-TILE, period_steps=150, delay_steps=50
        ),
        LevelObject(Kind.ENEMY, 4 * TILE, TILE, TILE, 2 * TILE, flying=True),
        LevelObject(Kind.COLD, 6 * TILE, TILE, 2 * TILE, 3 * TILE, celsius=-35),
        LevelObject(Kind.HINT, 0, 0, 3 * TILE, TILE, text="Press {jump}\n<now>"),
        LevelObject(
            Kind.MOVER, 4 * TILE, HALF, 2 * TILE, HALF, dx=5 * HALF, dy=-TILE, period_steps=500
        ),
    )
    objects = {obj.kind.value: 1 for obj in level.objects} | {"coin": 2}
    counts = {"width": 10, "height": 5, "solid": 12, "decor": 2, "spikes": 2}
    assert describe(level) == counts | {"objects": objects}
    assert ["'lamp' (2)" in message for message in caplog.messages] == [True]


def test_a_map_is_the_same_however_it_was_saved(tmx, saved):
    path = tmx(objects='\n<object type="hint"><text>été</text></object>\n')
    level = load_level(path)
    path.write_bytes(saved(f'<?xml version="1.0" encoding="UTF-8"?>\n{path.read_text("utf-8")}'))
    assert load_level(path) == level
    assert level.title == "My first cave"


def test_json_from_before_tiled_1_2_is_read(write):
    old = {
        "width": 2,
        "height": 1,
        "tilewidth": 8,
        "tileheight": 8,
        "properties": {"Title": "Old"},
        "tilesets": [{"firstgid": 1, "tiles": {"1": {"type": "Spikes"}}}],
        "layers": [{"type": "tilelayer", "data": [1, 2]}],
    }
    old["tilesets"][0]["tileproperties"] = {"2": {"flying": True}}
    old["layers"].append({"type": "objectgroup", "objects": [{"type": "enemy", "gid": 3}]})
    level = load_level(write(json.dumps(old), "old.json"))
    assert (level.title, picture(level), level.objects[0].flying) == ("Old", ["#^"], True)


@pytest.mark.parametrize(
    ("layer", "row"),
    [
        ('name="SPIKES"', "^^^."),
        ('name="spikes" class="decor"', "~~~."),
        ('name="Conveyor left"', "<<<."),
        ('name="walls"', "#^~."),
        ('visible="0"', "...."),
        ('offsetx="-16"', "#^~.."),
        ('offsetx="32"', "..#^~"),
    ],
)
def test_a_layer_changes_all_its_tiles(tmx, layer, row):
    assert picture(load_level(tmx("#^~.", layer=layer))) == [row]


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        (("....", "####"), (0, 0)),
        (("####", "#^.#", "####"), (2, 1)),
        ((".#.", "...", ".##"), (1, 1)),
        (("..#", "..#"), (2, -1)),
        (("..",), (0, -1)),
        (("......", ".####.", ".#..#.", ".####."), (2, 2)),  # in a closed room, not on its roof
        (("........", "########", "#.......", "########"), (1, 2)),
        (("########", "#.#....#", "########"), (3, 1)),  # not in a pocket in the rock
        (("........", "########", "#..#####", "########"), (0, 0)),
    ],
)
def test_a_missing_spawn_is_made_up_and_not_counted(tmx, rows, cell):
    level = load_level(tmx(*rows))
    ((kind, x, y, *_),) = level.objects
    assert (kind, (x / TILE, y / TILE), describe(level)["objects"]) == (Kind.SPAWN, cell, {})


@pytest.mark.parametrize(
    ("alignment", "corner"),
    [("", (2, 0)), ("topleft", (2, 1)), ("center", (1.5, 0.5)), ("bottomright", (1, 0))],
)
def test_a_tile_object_hangs_from_its_tilesets_origin(tmx, alignment, corner):
    extra = f'<tileset firstgid="9" tilewidth="16" tileheight="8" objectalignment="{alignment}"/>'
    level = load_level(tmx(extra=extra, objects='<object class="Coin" gid="9" x="32" y="8"/>'))
    assert level.objects[0] == LevelObject(
        Kind.COIN, corner[0] * TILE, corner[1] * TILE, TILE, TILE
    )


@pytest.mark.parametrize(
    ("inside", "size", "box"),
    [
        ('<tileoffset x="-8" y="4"/>', "", (1.5, 1.5, 1, 1)),
        ('<tileoffset x="-8" y="4"/>', 'width="32" height="16"', (1, 1, 2, 2)),
        ('<tile id="0"><image width="8" height="4"/></tile>', "", (2, 1.5, 0.5, 0.5)),
    ],
)
def test_a_tile_object_has_its_tilesets_offset_and_its_images_size(tmx, inside, size, box):
    extra = f'<tileset firstgid="9" tilewidth="16" tileheight="8">{inside}</tileset>'
    path = tmx(extra=extra, objects=f'<object class="coin" gid="9" x="32" y="16" {size}/>')
    assert load_level(path).objects[0] == LevelObject(Kind.COIN, *(tiles * TILE for tiles in box))


@pytest.mark.parametrize(
    ("name", "value"), [("period", "0.1"), ("period", "nan"), ("dx", "1e30"), ("delay", "soon")]
)
def test_a_wrong_property_falls_back_alone(tmx, caplog, name, value):
    both = f'<property name="{name}" value="{value}"/><property name="DY" value="1,5"/>'
    path = tmx(objects=f'<object id="7" type="mover"><properties>{both}</properties></object>')
    assert load_level(path).objects[0] == LevelObject(Kind.MOVER, 0, 0, dy=3 * HALF)
    assert sum(f"mover 7: {name}" in message for message in caplog.messages) == 1


def test_an_object_outside_the_map_is_brought_to_its_edge(tmx, caplog):
    level = load_level(tmx(objects='<object type="spawn" x="-99" y="999"/>'))
    assert level.objects == (LevelObject(Kind.SPAWN, HALF, 3 * HALF),)
    assert "outside the map" in caplog.text


def test_text_is_made_safe_to_draw(write):
    hint = {"type": "hint", "text": {"text": "a\0\x1b\ud800{0.x}\tb" + "c" * 9999}}
    node = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 1)
    node["layers"] = [{"type": "objectgroup", "objects": [hint]}]
    text = load_level(write(json.dumps(node))).objects[0].text
    assert text.startswith("a{0.x} bc")
    assert len(text) <= 500


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"orthogonal"', '"isometric"', "must be orthogonal"),
        ('"orthogonal"', '"oblique"', "must be orthogonal"),
        ('"orthogonal"', '"hexagonal"', "must be orthogonal"),
        ("props.tsx", "gone.tsx", "tileset 'gone.tsx': cannot be read"),
        ("props.tsx", "everything.tmx", "not a Tiled tileset"),
        ("turret.tx", "gone.tx", "object 6: template 'gone.tx'"),
        ('tilewidth="32"', 'tilewidth="0"', "tilewidth is 0"),
        ('x="16"', 'x="nan"', "object 2: x is 'nan'"),
        ('x="16"', 'x="1e15"', "object 2 is too far out"),
        ("4,5,", "4,", "layer 'ground': it holds fewer tiles"),
        ("4,5,", "4,-5,", "no tile"),
        ("4,5,", "4,five,", "damaged"),
        ("</group>", "", r"line \d+: broken XML"),
    ],
)
def test_a_broken_map_is_named_with_its_cause(samples, write, old, new, cause):
    text = (samples / "everything.tmx").read_text().replace(old, new)
    with pytest.raises(BadInput, match=f"broken.tmx: .*{cause}"):
        load_level(write(text, "broken.tmx"))


def test_a_template_that_names_itself_does_not_loop(tmx, write):
    write('<template><object type="coin" template="loop.tx"/></template>', "loop.tx")
    level = load_level(tmx(objects='<object template="loop.tx"/>'))
    assert describe(level)["objects"] == {"coin": 1}


def test_levels_are_found_by_name_or_by_file(tmx, tmp_path, monkeypatch):
    (tmp_path / "levels").mkdir()
    built_in = tmx().rename(tmp_path / "levels/cold_snap.tmx")
    monkeypatch.setattr("game.levels.loading.ASSETS", tmp_path)
    assert find_level("Cold Snap") == find_level(str(built_in)) == built_in
    with pytest.raises(BadInput, match="did you mean 'cold_snap'"):
        find_level("cold_snpa")
    with pytest.raises(BadInput, match=r"gone\.tmx: cannot be read"):
        load_level(find_level("gone.tmx"))


def save(path, old, new):
    """With a later date, however coarse the file system's clock is."""
    later = path.stat().st_mtime_ns + 10**9
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(later, later))


def test_saving_a_map_a_tileset_or_a_template_reloads_once(samples):
    watcher = LevelWatcher(samples / "everything.tmx")
    assert watcher.poll() is None
    save(samples / "everything.tmx", "Ice", "Sun")
    assert watcher.poll().title.startswith("Sun")
    save(samples / "tiles.tsx", "spikes", "decor")
    assert Cell.SPIKES not in watcher.poll().cells
    save(samples / "turret.tx", "turret", "coin")
    assert describe(watcher.poll())["objects"]["coin"] == 3
    assert watcher.poll() is None


def test_a_broken_save_warns_once_and_a_mended_one_loads(tmx, samples, caplog):
    path = tmx()
    watcher = LevelWatcher(path)
    save(path, "tiles.tsx", "moved.tsx")
    assert [watcher.poll(), watcher.poll()] == [None, None]
    assert "moved.tsx" in watcher.error
    assert len(caplog.messages) == 1
    (samples / "tiles.tsx").rename(samples / "moved.tsx")
    assert picture(watcher.poll()) == ["....", "####"]
    assert watcher.error is None
