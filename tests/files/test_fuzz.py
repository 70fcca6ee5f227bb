"""Seeded damage to all that the game reads gives a result or our own error, and never a hang."""

import base64
import faulthandler
import gzip
import json
import random
import re
import struct
import sys
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import get_type_hints

import pytest

from game.cli import main
from game.errors import BadInput
from game.levels.loading import load_level
from game.levels.markup import Sources
from game.saves.replays import load_replay
from game.saves.store import Store
from game.scripting.frame_times import load_frame_times
from game.scripting.scripts import load_script
from game.world.level import TILE, Cell, Kind, LevelObject

REPLAY = Path(__file__).parents[1] / "replays" / "playground.rules-1.replay"
FIELD_TYPES = get_type_hints(LevelObject)
FRAME_TIMES = "16.6\n17\n0.5\n", 'Application,FrameTime\n"a",16.6\na,17\n'


@pytest.fixture(autouse=True)
def a_hang_fails():
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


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


def damage_bytes(data, rng):
    """A few bytes are changed, lost or doubled, and sometimes the end is cut off."""
    for _ in range(rng.randint(1, 2)):
        at, length = rng.randrange(len(data) + 1), rng.randint(1, 4)
        new = rng.choice([rng.randbytes(length), b"", data[at : at + length] * 2])
        data = data[:at] + new + data[at + length :]
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data


def load_trustworthy_level(path):
    level = load_level(path)
    assert len(level.cells) == level.width * level.height > 0
    assert max(level.cells) <= max(Cell)
    assert Kind.SPAWN in {obj.kind for obj in level.objects}
    for obj in level.objects:
        assert 0 <= obj.centre[0] < level.width * TILE
        assert min(obj.width, obj.height, obj.delay_steps, obj.period_steps - 25) >= 0
        assert {name: type(value) for name, value in obj._asdict().items()} == FIELD_TYPES


@pytest.mark.parametrize("damage", [damage_text, damage_json])
@pytest.mark.parametrize("name", ["everything.tmx", "props.tsx", "coin.tx"])
def test_a_damaged_map_gives_a_sound_level_or_our_own_error(samples, write, name, damage):
    text = (samples / name).read_text("utf-8")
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
            script = load_script(
                write(damage_text((samples / "script.txt").read_text("utf-8"), rng))
            )
            assert all(line.at_ns >= 0 for line in script)
        for text in FRAME_TIMES:
            with suppress(BadInput):
                assert sum(load_frame_times(write(damage_text(text, rng)))) > 0


@pytest.mark.parametrize("damage", [damage_text, damage_json])
def test_damaged_stored_files_never_stop_play_or_saving(samples, write, damage):
    rng = random.Random(1)
    for _ in range(60):
        for name in "settings", "progress":
            write(damage((samples / f"{name}-1.json").read_text("utf-8"), rng), f"{name}.json")
        store = Store(samples, samples)
        assert 0.5 <= store.settings.game_speed <= 1
        store.save_settings()
        store.save_records()
        again = Store(samples, samples)
        assert (again.settings, again.records) == (store.settings, store.records)


def refuses(read, path):
    try:
        read(path)
    except BadInput as error:
        assert path.name in str(error)
        return True
    return False


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_damaged_bytes_give_a_result_or_an_error_that_names_the_file(samples, write, encoding):
    rng = random.Random(encoding)
    for read, text in (
        (load_script, (samples / "script.txt").read_text("utf-8")),
        (load_trustworthy_level, (samples / "everything.tmx").read_text("utf-8")),
        *((load_frame_times, text) for text in FRAME_TIMES),
    ):
        files = (write(damage_bytes(text.encode(encoding), rng)) for _ in range(120))
        assert True in {refuses(read, path) for path in files}


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_a_damaged_infinite_map_in_each_packing_gives_a_level_or_our_own_error(write, compression):
    tiles = struct.pack("<4I", 0, 1, 2, 2**31 + 1)
    packed = {
        "": tiles,
        "zlib": zlib.compress(tiles),
        "gzip": gzip.compress(tiles, mtime=0),
        "zstd": bytes.fromhex("28b52ffd2010810000") + tiles,  # a frame of one plain block
    }[compression]

    def tmj(data):
        chunk = {"x": -2, "y": -2, "width": 2, "height": 2, "data": base64.b64encode(data).decode()}
        form = {"encoding": "base64", "compression": compression}
        objects = {"type": "objectgroup", "objects": [{"gid": 1, "x": 0, "y": 0}]}
        old_tiles = {"tiles": {"0": {"type": "enemy", "imagewidth": 4, "imageheight": 4}}}
        old_tiles |= {"tileproperties": {"0": {"flying": True}}, "tileoffset": {"x": 1, "y": 1}}
        node = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 8)
        node |= {"infinite": True, "tilesets": [{"firstgid": 1} | old_tiles]}
        return json.dumps(
            node | {"layers": [{"type": "tilelayer", "chunks": [chunk]} | form, objects]}
        )

    load_trustworthy_level(write(tmj(packed)))
    rng, refused = random.Random(compression), set()
    for _ in range(100):
        for text in tmj(damage_bytes(packed, rng)), damage_json(tmj(packed), rng):
            refused.add(refuses(load_trustworthy_level, write(text)))
    assert refused == {True, False}


@pytest.mark.parametrize("damage", [damage_text, damage_json])
def test_a_damaged_replay_is_read_or_refused_by_name(write, damage):
    text, rng = gzip.decompress(REPLAY.read_bytes()).decode(), random.Random(1)
    files = (write(gzip.compress(damage(text, rng).encode(), 1)) for _ in range(150))
    assert {refuses(load_replay, path) for path in files} == {True, False}


FLAGS = {
    "--level": "impact",
    "--check-level": "everything.tmx",
    "--replay": str(REPLAY),
    "--script": "script.txt",
    "--frame-times": "times.txt",
    "--seconds": "1.5",
    "--fps": "30",
    "--size": "64x36",
    "--quality": "low",
    "--report": "report.json",
    "--record": "run.replay",
    "--frost-view": "crystals",
}
WORDS = ["", " ", ".", "..", "-", "---", "-1", "0", "1e999", "nan", "1,5", "0x0", "9" * 5000, "%s"]
WORDS += ["a\nb", "\udcff", "\u0663", "a" * 300 + ".tmx", "script.txt/a", "--check", "--headless"]


class Started(BaseException):
    """The flags were good, and the run would begin here."""


def test_odd_flags_start_a_run_or_get_one_message(samples, write, monkeypatch, capsys):
    def start(*_):
        raise Started

    write(FRAME_TIMES[0], "times.txt")
    monkeypatch.chdir(samples)
    sys.stderr.reconfigure(errors="backslashreplace")  # as the real one is
    for name in "launch.headless.Headless", "check.machine.check":
        monkeypatch.setattr(f"game.{name}", start)
    rng, statuses = random.Random(1), Counter()
    for _ in range(400):
        words = ["--headless"]
        for flag in rng.sample(list(FLAGS), rng.randint(1, 3)):
            value = rng.choice([FLAGS[flag], rng.choice(WORDS), rng.choice([*FLAGS.values()])])
            words += rng.choice([[flag, value]] * 6 + [[f"{flag}={value}"]] * 3 + [[flag], [value]])
        try:
            status = main(words)
        except Started:
            status = 0
        said = capsys.readouterr().err
        assert status == 0 or (status == 2 and said.startswith("block-dash: ")), (words, said)
        statuses[status] += 1
    assert min(statuses[0], statuses[2]) > 50


def test_two_dashes_as_a_value_get_one_message(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(["--check-level=--"]) == 2
