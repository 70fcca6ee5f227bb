"""Past a limit comes a refusal, in bounded memory."""

import base64
import re
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from game.errors import BadInput
from game.files import limits
from game.levels import layers
from game.levels.loading import load_level

CAPPED = """
import logging, os, sys
from pathlib import Path
os.environ["OPENBLAS_NUM_THREADS"] = "1"
if os.name != "nt":  # Windows has no such cap; the refusals are still checked.
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from game.errors import BadInput
from game.levels import loading as levels
from game.scripting import frame_times, scripts
logging.disable()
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
    walls = '<object width="8000" height="8000"/>' * 5000
    radius = '<properties><property name="clock_radius" value="16"/></properties>'
    hubs = f'<object type="goal">{radius}</object>' * 9000
    zones = '<object type="cold" width="8" height="8"/>' * 9000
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
        "hubs.tmx": (tmx(f"<objectgroup>{hubs}</objectgroup>"), "goals with a clock_radius"),
        "cold.tmx": (tmx(f"<objectgroup>{zones}</objectgroup>"), "too many cold zones"),
        "points.tmx": (tmx(f"<objectgroup>{polygons}</objectgroup>"), "points"),
        "walls.tmx": (tmx(f'<objectgroup name="collision">{walls}</objectgroup>', 1000), "cells"),
        "tilesets.tmx": (tmx('<tileset source="tiles.tsx"/>' * 501), "too many tilesets"),
        "long.txt": ("1 lift\n" * (limits.MAX_SCRIPT_LINES + 1), "too many lines"),
        "long.csv": ("1\n" * (limits.MAX_FRAME_LINES + 1), "too many lines"),
    }


def run_capped(paths):
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, *paths],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.stderr == ""
    return result.stdout.splitlines()


def test_past_each_limit_comes_a_refusal_in_under_a_gigabyte(write):
    points = "1,1 " * 30_000
    write(f'<template><object><polygon points="{points}"/></object></template>', "polygon.tx")
    cases = too_much()
    paths = [write(content, name) for name, (content, _) in cases.items()]
    for (name, (_, cause)), message in zip(cases.items(), run_capped(paths), strict=True):
        assert re.search(f"{name}: .*{cause}", message)


def test_properties_that_many_objects_or_layers_inherit_fit_in_a_gigabyte(write):
    many = "".join(f'<property name="p{n}" value="1"/>' for n in range(50_000))
    many = f"<properties>{many}</properties>"
    tileset, objects = f'<tileset><tile id="0">{many}</tile></tileset>', '<object gid="1"/>' * 2000
    maps = (
        f"{tileset}<objectgroup>{objects}</objectgroup>",
        f"<group>{many}{'<layer/>' * 999}</group>",
    )
    paths = [write(tmx(inside), f"{n}.tmx") for n, inside in enumerate(maps)]
    assert run_capped(paths) == ["accepted"] * 2


def test_a_map_that_is_too_wide_is_refused_before_its_tiles_are_interpreted(write, monkeypatch):
    monkeypatch.delattr(layers, "_tile_marks")
    moved = '<layer offsetx="800000"><data encoding="csv">1,1,1,1</data></layer>'
    with pytest.raises(BadInput, match="cells on a side"):
        load_level(write(tmx(moved), "wide.tmx"))


def test_the_limits_that_the_docs_state_are_the_real_ones():
    page = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d,]+)( MB)?[^|]*\| `(MAX_\w+)`", page)
    assert len(rows) == page.count("MAX_") > 0
    for number, megabytes, name in rows:
        assert int(number.replace(",", "")) * (2**20 if megabytes else 1) == getattr(limits, name)
