"""Every form in which the real Tiled editor can save a map gives the same level."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from game.levels.loading import load_level
from game.resources import ASSETS
from tests.needs import need_program

BUILT_IN = sorted(ASSETS.glob("levels/*.tmx"))


@pytest.fixture
def export(samples):
    need_program("tiled")

    def export(source, name, *flags):
        target = samples / name
        what = "--export-tileset" if source.suffix == ".tsx" else "--export-map"
        form = "json" if name.endswith(("j", "json")) else source.suffix[1:]
        folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(samples))
        subprocess.run(
            ["tiled", *flags, what, form, source, target],
            env=os.environ | folders | {"QT_QPA_PLATFORM": "offscreen"},
            check=True,
            capture_output=True,
            timeout=60,
        )
        return target

    return export


def asking_for(text, data, infinite):
    """Tiled saves all layers in the form of the last that it read, so add an empty one."""
    last = f'<layer visible="0" width="0" height="0"><data {data}/></layer></map>'
    return text.replace("</map>", last).replace('infinite="0"', f'infinite="{infinite:d}"')


def same(path, original):
    expected = load_level(original)
    level = load_level(path)
    assert replace(level, name=expected.name) == expected


@pytest.mark.parametrize(
    ("name", "encoding", "compression", "infinite"),
    [
        ("out.tmx", "", "", False),
        ("out.tmx", "", "", True),
        ("out.tmx", "csv", "", True),
        ("out.tmx", "base64", "", False),
        ("out.tmx", "base64", "zlib", True),
        ("out.tmx", "base64", "gzip", False),
        ("out.tmx", "base64", "zstd", False),
        ("out.tmj", "csv", "", False),
        ("out.json", "csv", "", True),
        ("out.tmj", "base64", "", True),
        ("out.tmj", "base64", "zlib", False),
        ("out.tmj", "base64", "gzip", True),
        ("out.tmj", "base64", "zstd", True),
    ],
)
def test_every_encoding_gives_the_same_level(
    samples, write, export, name, encoding, compression, infinite
):
    original = samples / "everything.tmx"
    data = f'encoding="{encoding}" compression="{compression}"'
    path = export(write(asking_for(original.read_text(), data, infinite), "in.tmx"), name)
    text = path.read_text()
    assert ("chunk" in text, "base64" in text) == (infinite, encoding == "base64")
    assert compression in text
    same(path, original)


@pytest.mark.parametrize("name", ["out.tmx", "out.tmj"])
def test_embedding_tilesets_and_templates_gives_the_same_level(samples, export, name):
    original = samples / "everything.tmx"
    path = export(original, name, "--embed-tilesets", "--detach-templates", "--minimize")
    assert ".tsx" not in path.read_text()
    same(path, original)


def test_an_xml_map_may_use_json_tilesets_and_templates(samples, write, export):
    original = samples / "everything.tmx"
    export(samples / "props.tsx", "props.tsj")
    coin = {"gid": 1, "width": 32, "height": 32}
    tileset = {"firstgid": 1, "source": "props.tsj"}
    write(json.dumps({"type": "template", "object": coin, "tileset": tileset}), "coin.tj")
    text = original.read_text().replace("props.tsx", "props.tsj").replace("coin.tx", "coin.tj")
    same(write(text, "mixed.tmx"), original)


def test_a_level_drawn_at_negative_coordinates_is_the_same(samples, write, export):
    original = samples / "everything.tmx"
    source = write(asking_for(original.read_text(), 'encoding="csv"', True), "in.tmx")
    node = json.loads(export(source, "out.tmj").read_text())

    def move(parent):
        for layer in parent.get("layers", ()):
            move(layer)
            for key, unit in ("chunks", 1), ("objects", 32):
                for item in layer.get(key, ()):
                    item["x"] -= 21 * unit
                    item["y"] -= 3 * unit

    move(node)
    path = export(write(json.dumps(node), "moved.json"), "moved.tmj")
    assert '"x":-32' in path.read_text()
    same(path, original)


@pytest.mark.parametrize("original", BUILT_IN, ids=lambda path: path.stem)
def test_a_built_in_level_survives_the_editor_with_no_warning(write, export, caplog, original):
    text = asking_for(original.read_text(), 'encoding="base64" compression="zlib"', True)
    same(export(write(text, "in.tmx"), f"{original.stem}.tmj"), original)
    assert not caplog.messages
