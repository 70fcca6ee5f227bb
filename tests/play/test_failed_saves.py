"""When something cannot be saved, the screen says so."""

import errno
import os
from dataclasses import replace
from pathlib import Path

import pytest

from game.saves.store import Store
from tests.play.hands import SPRINT, by_keyboard, shown, win


@pytest.fixture
def full(monkeypatch):
    """A set of suffixes. There is no room on the disk for files that have them."""
    suffixes = set()
    rename = os.replace

    def rename_if_there_is_room(source, target):
        if Path(target).suffix in suffixes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        rename(source, target)

    monkeypatch.setattr(os, "replace", rename_if_there_is_room)
    return suffixes


def bad_news(rig):
    return [words for words in shown(rig) if "not be saved" in words]


@pytest.mark.parametrize("name", ["first_steps", "midnight"])
@pytest.mark.parametrize(
    ("suffixes", "lost"),
    [({".json", ".replay"}, "win"), ({".json"}, "win"), ({".replay"}, "ghost")],
)
def test_a_win_that_is_not_saved_says_so_and_waits(play, home, full, name, suffixes, lost):
    rig = play(replace(SPRINT, name=name), store=Store(home, home), fps=10, size=(640, 360))
    full |= suffixes
    win(rig)
    assert rig.run(10)["level"] == name
    [news] = bad_news(rig)
    assert lost in news

    full.clear()
    rig.tap("restart")
    win(rig, wait=0.2)
    rig.run(0.3)
    assert bad_news(rig) == []
    saved = Store(home, home).records.of(name)
    assert saved.best_steps == rig.game.store.records.of(name).best_steps < 60
    assert (home / "replays" / f"{name}.replay").exists()


def test_nor_is_a_win_saved_over_a_newer_releases_file(play, home):
    home.mkdir(exist_ok=True)
    (home / "progress.json").write_text('{"version": 99}')
    rig = play(SPRINT, store=Store(home, home), fps=10)
    win(rig)
    assert len(bad_news(rig)) == 1


def test_a_game_that_is_not_meant_to_save_does_not_complain(play):
    rig = play(SPRINT, fps=10)
    win(rig)
    assert "New best time" in shown(rig) and bad_news(rig) == []


@pytest.mark.parametrize("room", [True, False])
def test_an_option_that_is_not_saved_says_so_and_still_applies(play, home, full, room):
    rig = play(script="0 tap pause", store=Store(home, home), fps=10)
    full |= set() if room else {".json"}
    rig.run(0.3)
    by_keyboard(rig, "Options", "Accessibility", "Screen shake")
    rig.run(0.5)
    assert bool(bad_news(rig)) != room and not rig.game.scene.shakes
