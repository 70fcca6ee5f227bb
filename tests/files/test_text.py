"""Decoding, paths that start with `~`, and files that another program has open."""

import json
import os
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from game.files.text import XML_ENCODINGS, decode, typed_path
from game.flags import parse_flags
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.resources import ASSETS
from game.saves.progress import Record
from game.saves.store import Store
from game.scripting.frame_times import load_frame_times
from game.scripting.scripts import load_script


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("words", ["¡Ñandú! ¿Qué?", "ÀÉÎ", "跳过这个坑", "اقفز هنا", "→ ★ 😀"])
def test_a_map_keeps_its_words_in_any_encoding(samples, words, encoding):
    text = (samples / "everything.tmx").read_text("utf-8").replace("éclairs", words)
    assert words in text
    assert decode(text.encode(encoding)) == text


# Every character but NUL, which marks a binary file, and CR and the BOM, which are tidied away.
ALPHABETS = [(1, 13), (14, 32), (128, 256), (256, 0x800), (0x800, 0xD800), (0xE000, 0xFEFF)]
ALPHABETS += [(0xFF00, 0x10000), (0x10000, 0x110000), *[(32, 128)] * 4]
OPENINGS = ["", "", "", "GIF89a", "%PDF-", "BZh", "+/v8", "~{", "# coding: cp1252\n", "1 sample "]
OPENINGS += [f'<?xml version="1.0" encoding="{name}"?>' for name in ("UTF-8", "latin1", "UTF-16")]


def test_any_valid_utf_8_is_read_as_itself():
    chance = Random(1)
    for _ in range(3000):
        alphabets = chance.sample(ALPHABETS, chance.randint(1, 3))
        length = chance.choice([0, 1, 2, 3, 5, 9, 30, 200])
        words = "".join(chr(chance.randrange(*chance.choice(alphabets))) for _ in range(length))
        text = chance.choice(OPENINGS) + "0,1,1\n" * chance.choice([0, 0, 0, 9, 5000]) + words
        assert decode(text.encode()) == decode(text.encode(), None, XML_ENCODINGS) == text


@pytest.mark.parametrize(
    ("title", "declared", "encoding"),
    [
        ("Lava🔥Cave", "UTF-8", "utf-8"),
        ("Start→Goal", "UTF-8", "utf-8"),
        ("Start→Goal", "UTF-8", "utf-16"),
        ("Start→Goal", "ISO-8859-1", "utf-8"),
        ("Château d\u2019eau", "UTF-8", "cp1252"),
        ("Höhle", "ISO-8859-1", "latin-1"),
        ("Łódź", "ISO-8859-2", "iso8859-2"),
        ("Уровень", "windows-1251", "cp1251"),
        ("洞窟", "Shift_JIS", "shift_jis"),
        ("洞窟", "GBK", "gbk"),
        ("雪山之巅", "GBK", "gbk"),
        ("雪山", "GBK", "utf-8"),
        ("Forêt", "UTF-8", "cp1252"),
    ],
)
def test_a_full_size_map_keeps_its_title(write, title, declared, encoding):
    text = (Path(__file__).parents[1] / "released/playground.tmx").read_text("utf-8")
    text = text.replace('"Playground"', f'"{title}"').replace('"UTF-8"', f'"{declared}"')
    assert load_level(write(text.encode(encoding), "cave.tmx")).title == title


@pytest.mark.parametrize("title", ["Forêt", "Niño", "São João", "Æsir", "Größe", "Città", "€5"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["cave.tmj", "CAVE.JSON"])
def test_a_json_map_keeps_its_title(write, title, encoding, name):
    node = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 8)
    node["properties"] = [{"name": "title", "type": "string", "value": title}]
    data = json.dumps(node, ensure_ascii=False).encode(encoding)
    assert load_level(write(data, name)).title == title


@pytest.mark.parametrize(("kind", "suffix"), [("template", "tj"), ("tileset", "tsj")])
def test_a_json_template_or_tileset_keeps_its_words(write, kind, suffix):
    hint = {"id": 0, "type": "hint", "properties": [{"name": "text", "value": "Forêt"}]}
    node = {"type": kind, "object": hint, "tiles": [hint]}
    write(json.dumps(node, ensure_ascii=False).encode("cp1252"), f"sign.{suffix}")
    uses = {
        "template": '<objectgroup><object template="sign.tj"/></objectgroup>',
        "tileset": '<tileset source="sign.tsj"/><objectgroup><object gid="1"/></objectgroup>',
    }
    text = f'<map width="2" height="2" tilewidth="8" tileheight="8">{uses[kind]}</map>'
    assert load_level(write(text, "cave.tmx")).objects[0].text == "Forêt"


def test_the_games_own_files_are_read_without_detection(monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)  # Importing it now fails.
    for name in campaign.ALL:
        assert load_level(find_level(name)).objects
    assert load_level(ASSETS / "title.tmx").objects
    assert all(map(load_script, ASSETS.glob("scripts/*.txt")))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("€5.png", "utf-8"), ("Уровень1.png", "utf-8"), ("€5.png", "cp1252")],  # noqa: RUF001
)
def test_a_script_of_one_line_keeps_its_file_name(write, name, encoding):
    assert load_script(write(f"1 sample {name}".encode(encoding)))[0].what.file == Path(name)


def test_a_frame_time_file_of_one_line_may_have_an_accent(write):
    assert load_frame_times(write("16 # ça".encode("cp1252"))) == (16_000_000,)


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "user"


@pytest.mark.parametrize("typed", ["~/bd", "$HOME/bd"])
def test_the_games_home_can_be_in_the_users(user, monkeypatch, typed):
    monkeypatch.setenv("BLOCK_DASH_HOME", typed)
    Store.of_user().save_settings()
    assert (user / "bd/settings.json").exists()
    assert list(Path().iterdir()) == [Path("user")]


@pytest.mark.parametrize("flag", ["script", "replay", "frame-times", "report", "record"])
def test_a_flag_expands_a_tilde(user, flag):
    assert vars(parse_flags([f"--{flag}=~/file"]))[flag.replace("-", "_")] == user / "file"


def test_a_level_and_a_picture_expand_a_tilde(user, write):
    assert find_level("~/cave.tmx") == user / "cave.tmx"
    assert load_script(write("1 sample ~/shot.png"))[0].what.file == user / "shot.png"


def test_a_tilde_that_names_no_user_is_part_of_the_name(user):
    assert typed_path("~old copy.png") == Path("~old copy.png")


@pytest.fixture
def busy(monkeypatch):
    """`busy(n)`: as on Windows, each read, replace or rename of a save fails n times in a row."""

    def start(times):
        tries = Counter()

        def deny(call):
            def denied(*arguments, **options):
                if any(str(path).endswith(".json") for path in arguments):
                    tries[call] += 1
                    if tries[call] % (times + 1):
                        raise PermissionError(13, "Access is denied")
                return call(*arguments, **options)

            return denied

        for name in "open", "replace", "rename":
            monkeypatch.setattr(os, name, deny(getattr(os, name)))
        monkeypatch.setattr("time.sleep", lambda seconds: None)

    return start


def test_a_save_that_is_briefly_open_elsewhere_is_tried_again(home, busy, caplog):
    home.mkdir()
    (home / "settings.json").write_bytes(b"damaged")
    busy(3)
    store = Store.of_user()
    store.records.add("cave", Record(True))
    store.save_records()
    assert Store.of_user().records.of("cave").finished
    assert ["kept as settings.damaged-1.json" in said for said in caplog.messages] == [True]


def test_a_save_that_stays_open_elsewhere_costs_a_warning_and_is_kept(home, busy, caplog):
    store = Store.of_user()
    store.save_records()
    before = (home / "progress.json").read_bytes()
    busy(1000)
    store.records.add("cave", Record(True))
    store.save_records()
    assert "access is denied" in caplog.text
    assert (home / "progress.json").read_bytes() == before
