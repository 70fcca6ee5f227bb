"""Past a limit comes a refusal, in bounded memory; and no damage gets past our own errors."""

import base64
import json
import random
import re
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from game.errors import BadInput
from game.files import limits
from game.files.frame_times import load_frame_times
from game.files.levels import load_level
from game.files.markup import Sources
from game.files.scripts import load_script
from game.files.store import Store
from game.world.level import TILE, Cell, Kind

CAPPED = """
import os, resource, sys
from pathlib import Path
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from game.errors import BadInput
from game.files import frame_times, levels, scripts
loaders = {".txt": scripts.load_script, ".csv": frame_times.load_frame_times}
for path in map(Path, sys.argv[1:]):
    try:
        loaders.get(path.suffix, levels.load_level)(path)
        print("accepted")
    except BadInput as error:
        print(error)
"""


def tmx(inside="", size=2, infinite=0):
    sizes = f'width="{size}" height="{size}" tilewidth="8" tileheight="8"'
    return f'<map {sizes} infinite="{infinite}">{inside}</map>'


def bomb(compression, data):
    text = base64.b64encode(data).decode()
    return tmx(f'<layer><data encoding="base64" compression="{compression}">{text}</data></layer>')


def chunks(*places):
    inside = "".join(f'<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>' for at in places)
    return tmx(f'<layer><data encoding="csv">{inside}</data></layer>', infinite=1)


def too_much():
    """File name: its contents, and what the refusal must say."""
    packer = zlib.compressobj()
    first, block = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    # A frame header, then blocks that each say "128 KB of zeros".
    zstd = bytes.fromhex("28b52ffd0058") + bytes.fromhex("02001000") * 2**14
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    polygons = '<object template="polygon.tx"/>' * 5000
    return {
        "large.tmx": (tmx(" " * limits.MAX_FILE_BYTES), "too large"),
        "wide.tmx": (tmx(size=10**9), "cells on a side"),
        "vast.tmx": (tmx(size=5000), "too many cells"),
        "zlib.tmx": (bomb("zlib", first + block * 2048), "more tiles"),
        "zstd.tmx": (bomb("zstd", zstd), "more tiles"),
        "layer.tmx": (tmx('<layer width="99999" height="99999"><data>1</data></layer>'), "cells"),
        "stack.tmx": (tmx("<layer><data>1</data></layer>" * 5, size=1000), "cells in layers"),
        "apart.tmx": (chunks(-(10**9), 10**9), "cells on a side"),
        "chunks.tmx": (chunks(*[0] * 20_000), "too many chunks"),
        "laughs.tmx": (f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]>{tmx("&e10;")}', "entity"),
        "deep.tmx": (tmx("<group>" * 50_000 + "</group>" * 50_000), "nesting"),
        "deep.tmj": ('{"layers":[' * 50_000, "nested too deeply"),
        "tags.tmx": (tmx("<a/>" * 2_000_000), "too many elements"),
        "lists.tmj": ('{"a":[' + "[]," * 2_000_000 + "[]]}", "too many elements"),
        "digits.tmj": ('{"width":' + "9" * 10**6 + "}", "too many digits"),
        "layers.tmx": (tmx("<layer/>" * 1001), "too many layers"),
        "objects.tmx": (tmx(f"<objectgroup>{'<object/>' * 10_001}</objectgroup>"), "many objects"),
        "points.tmx": (tmx(f"<objectgroup>{polygons}</objectgroup>"), "points"),
        "tilesets.tmx": (tmx('<tileset source="tiles.tsx"/>' * 501), "too many tilesets"),
        "long.txt": ("1 lift\n" * (limits.MAX_SCRIPT_LINES + 1), "too many lines"),
        "long.csv": ("1\n" * (limits.MAX_FRAME_LINES + 1), "too many lines"),
    }


def test_past_each_limit_comes_a_refusal_in_under_a_gigabyte(write):
    points = "1,1 " * 30_000
    write(f'<template><object><polygon points="{points}"/></object></template>', "polygon.tx")
    cases = too_much()
    paths = [write(content, name) for name, (content, _) in cases.items()]
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, *paths],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.stderr == ""
    for (name, (_, cause)), message in zip(cases.items(), result.stdout.splitlines(), strict=True):
        assert re.search(f"{name}: .*{cause}", message)


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs/files.md").read_text()
    for name, value in vars(limits).items():
        if name.startswith("MAX_"):
            shown = f"{value // 2**20} MB" if name.endswith("BYTES") else f"{value:,}"
            assert re.search(f"\\| {shown}\\b.*`{name}`", page), name


ODD = [None, True, -1, 0, 0.5, 1e308, 10**400, float("nan"), "", "x", "\ud800\0", [], [[]], {}]
ODD += [{"a": 1}, [{}], "1e9", "-0", ".", "/", "base64", "group", 2**32]


def damage_text(text, rng):
    words = re.findall(r"[\w.]+|.|\n", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        words[at] = rng.choice([ascii(rng.choice(ODD)).strip("'"), rng.choice(words), ""])
    return "".join(words)


def damage_json(text, rng):
    def places(node):
        for key in node if isinstance(node, dict) else range(min(len(node), 12)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    root = json.loads(text)
    for node, key in rng.sample(list(places(root)), 2):
        node[key] = rng.choice(ODD)
    return json.dumps(root)


def load_trustworthy_level(path):
    level = load_level(path)
    assert len(level.cells) == level.width * level.height > 0
    assert max(level.cells) <= max(Cell)
    assert Kind.SPAWN in {thing.kind for thing in level.things}
    for thing in level.things:
        assert 0 <= thing.centre[0] < level.width * TILE
        assert min(thing.width, thing.height, thing.delay_steps, thing.period_steps - 25) >= 0
        assert {type(number) for number in thing[1:5] + thing[8:]} == {int}


@pytest.mark.parametrize("damage", [damage_text, damage_json])
@pytest.mark.parametrize("name", ["everything.tmx", "props.tsx", "coin.tx"])
def test_a_damaged_map_gives_a_sound_level_or_our_own_error(samples, write, name, damage):
    text = (samples / name).read_text()
    if damage is damage_json:
        kind = {".tmx": "map", ".tsx": "tileset", ".tx": "template"}[Path(name).suffix]
        text = json.dumps(Sources().read(samples / name, kind))
    rng = random.Random(name)
    for _ in range(len(text) // 20):
        write(damage(text, rng), name)
        with suppress(BadInput):
            load_trustworthy_level(samples / "everything.tmx")


def test_damaged_typing_gives_a_result_or_our_own_error(samples, write):
    rng = random.Random(1)
    for _ in range(300):
        with suppress(BadInput):
            script = load_script(write(damage_text((samples / "script.txt").read_text(), rng)))
            assert all(line.at_ns >= 0 for line in script)
        for text in "16.6\n17\n0.5\n", 'Application,FrameTime\n"a",16.6\na,17\n':
            with suppress(BadInput):
                assert sum(load_frame_times(write(damage_text(text, rng)))) > 0


@pytest.mark.parametrize("damage", [damage_text, damage_json])
def test_damaged_stored_files_never_stop_play_or_saving(samples, write, damage):
    rng = random.Random(1)
    for _ in range(60):
        for name in "settings", "progress":
            write(damage((samples / f"{name}-1.json").read_text(), rng), f"{name}.json")
        store = Store(samples, samples)
        assert 0.5 <= store.settings.game_speed <= 1
        store.save_settings()
        store.save_records()
        again = Store(samples, samples)
        assert (again.settings, again.records) == (store.settings, store.records)
