"""Everyday Python goes back with no roots: each game in idioms.txt plays, rewinds and replays."""

import importlib.util
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dashclock import Clock, FakeTime, Rewind
from tests.needs import need_package

ROOT = Path(__file__).parents[3]
CASES = dict(
    case.split("\n", 1)
    for case in Path(__file__).with_name("idioms.txt").read_text("utf-8").split("\n==== ")[1:]
)
IMPORTS = """
import abc, array, collections, contextlib, enum, functools, io, itertools, logging, queue, random
import re, socket, sqlite3, sys, threading, typing, weakref, zlib
import numpy as np, pygame
from dataclasses import dataclass
from types import SimpleNamespace
from pygame.sprite import Group, Sprite
def n(): return clock.steps
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a case's game afresh, with its other modules."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("builtins.the_small_game", None, raising=False)
    monkeypatch.setattr(time, "sleep", lambda _: None)

    def load(source, clock):
        main, *others = source.split("\n---- ")
        for name, text in (other.split("\n", 1) for other in others):
            (tmp_path / f"{name}.py").write_text(text, "utf-8")
            monkeypatch.setitem(sys.modules, name, None)
            del sys.modules[name]
        (tmp_path / "small_game.py").write_text(IMPORTS + main, "utf-8")
        importlib.invalidate_caches()
        spec = importlib.util.spec_from_file_location("small_game", tmp_path / "small_game.py")
        game = importlib.util.module_from_spec(spec)
        game.clock = clock
        monkeypatch.setitem(sys.modules, "small_game", game)
        spec.loader.exec_module(game)
        return game

    return load


def play(load, source, directions, **options):
    now = FakeTime()
    clock = Clock(10_000, now=now)
    game = load(source, clock)
    rewind = Rewind(clock, **options) if options else None
    clock.tick(game.step)
    states = []
    for backwards in directions:
        if rewind:
            rewind.active = backwards
        now.advance(0.01)
        clock.tick(game.step)
        states.append(repr(eval(game.show, vars(game))))
        getattr(game, "frame", list)()
    return states


# esper's queries go by the order of a set, which `check` reports.
@pytest.mark.parametrize(
    ("name", "check"),
    [(name, check) for name in CASES for check in (False, True) if not (check and "esper" in name)],
)
def test_it_goes_back_exactly_and_plays_the_same_again(load, caplog, name, check):
    if "esper" in name:
        need_package("esper")
    plain = play(load, CASES[name], [False] * 60)
    assert plain[29] != plain[59]
    states = play(load, CASES[name], [False] * 60 + [True] * 30 + [False] * 30, check=check)
    assert states[:60] == plain
    assert states[60:90] == plain[29:59][::-1]
    assert states[90:] == plain[30:]
    assert caplog.messages == []


MAIN_LOOP = """
muted, x, cache, frames = False, 0, {}, iter(range(999))
flags = {"x": 0, "muted": False}
def step():
    global x
    x += 1
    flags["x"] = x
    muted or cache
    step.frames = x  # not the global of that name
def frame():
    global muted
    cache[n()] = next(frames)
    if n() == 45 and len(cache) == 45:
        muted = flags["muted"] = flags["new"] = True
show = "x, muted, flags, len(cache)"
"""


def test_what_only_the_main_loop_changes_stays_and_what_only_it_uses_is_never_seen(load):
    states = play(load, MAIN_LOOP, [False] * 60 + [True] * 30, check=False)
    assert states[-1] == repr((30, True, {"x": 30, "muted": True, "new": True}, 60))


def test_the_same_holds_with_globals_as_a_root(load):
    clock = Clock()
    game = load(MAIN_LOOP, clock)
    rewind = Rewind(clock, vars(game), ignore=["frames"])
    for rewind.active in [False] * 60 + [True] * 30:
        clock.step_once(game.step)
        game.frame()
    assert (game.x, game.muted) == (30, True)


LATE_IMPORT = """
def step():
    if n() >= 40:
        import state
        state.score += 1
show = "n(), getattr(sys.modules.get('state'), 'score', 0)"
---- state
score = 0
"""


def test_a_module_that_a_step_is_the_first_to_import_ends_the_history(load, caplog):
    assert play(load, LATE_IMPORT, [False] * 60 + [True] * 30, check=False)[-1] == "(40, 1)"
    assert len(caplog.messages) == 1 and "imported state" in caplog.text


def test_a_compiled_library_that_a_step_imports_does_not():
    program = """
from dashclock import Clock, Rewind
clock = Clock()
rewind = Rewind(clock)
def step():
    if clock.steps == 3:
        import numpy.random
for _ in range(6):
    clock.step_once(step)
print(round(rewind.available * 60))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"6"


def test_numpys_random_numbers_go_back_though_a_step_is_the_first_to_use_them():
    program = """
import numpy as np
from dashclock import Clock, Rewind
clock, rolls = Clock(), []
rewind = Rewind(clock, ignore=[rolls])
for rewind.active in False, False, True, True, False, False:
    clock.step_once(lambda: rolls.append(np.random.random()))
print(rolls[:2] == rolls[2:], len(set(rolls)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"True 2"
