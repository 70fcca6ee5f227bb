"""Decoding, paths that start with `~`, and files that another program has open."""

import os
from collections import Counter
from pathlib import Path

import pytest

from game.files.text import decode, typed_path
from game.flags import parse_flags
from game.levels.loading import find_level
from game.saves.progress import Record
from game.saves.store import Store
from game.scripting.scripts import load_script


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("words", ["¡Ñandú! ¿Qué?", "ÀÉÎ", "跳过这个坑", "اقفز هنا", "→ ★ 😀"])
def test_a_map_keeps_its_words_in_any_encoding(samples, words, encoding):
    text = (samples / "everything.tmx").read_text("utf-8").replace("éclairs", words)
    assert words in text
    assert decode(text.encode(encoding)) == text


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
