"""The history keeps only what changed, and keeps within its budget."""

import gc
from types import SimpleNamespace

import numpy as np
import pytest

from tests.library.rewind.rig import Rig
from tests.memory import tracing_memory

LARGE = {
    "one cell of an array": (lambda: np.zeros((500, 500)), lambda t, n: t.__setitem__((n, n), n)),
    "a list that grows": (lambda: list(range(36_000)), lambda t, n: t.append(n)),
    "a list that slides": (lambda: list(range(36_000)), lambda t, n: t.append(t.pop(0))),
    "a list's cells": (
        lambda: [0] * 36_000,
        lambda t, n: t.__setitem__(slice(n, None, 9_000), [n] * 4),
    ),
    "a dict": (lambda: dict.fromkeys(range(5_000)), lambda t, n: t.update({-n: t.pop(n)})),
    "a set": (lambda: set(range(5_000)), lambda t, n: t.remove(n)),
    "a bytearray": (lambda: bytearray(10**6), lambda t, n: t.append(n)),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_thing_costs_only_what_changed(name):
    make, change = LARGE[name]
    thing = make()
    with tracing_memory() as kept_bytes:
        rig = Rig(step=lambda: change(thing, rig.clock.steps))
        rig.play(0.1)
        early = kept_bytes()
        rig.play(0.3)
        assert (kept_bytes() - early) / 30 < 6_000
    assert rig.rewind.available == 0.4


LITTER = {
    "floats": lambda n: [n + at / 2 for at in range(900)],
    "points": lambda n: [(n + 0.5, at + 0.5) for at in range(300)],
    "text": lambda n: str(n % 10) * 40_000,
    "text in a tuple": lambda n: (n, str(n % 10) * 40_000),
    "arrays": lambda n: np.ones(5_000),
    "views": lambda n: np.ones(5_000)[:2],
    "objects": lambda n: [SimpleNamespace(text=str(n % 10) * 2_000) for _ in range(20)],
}


@pytest.mark.parametrize("name", LITTER)
def test_the_budget_counts_all_that_the_history_keeps_alive(name):
    def step():
        rig.level.litter = LITTER[name](rig.clock.steps)

    with tracing_memory() as kept_bytes:
        rig = Rig(step=step, megabytes=3)
        rig.play(0.02)
        early, readings = kept_bytes(), []
        for _ in range(10):
            rig.play(0.17)
            readings.append(kept_bytes() - early)
    assert 1.5e6 < max(readings) < 3e6
    assert 0.3 < rig.rewind.available < 1
    rig.back(0.3)
    assert repr(rig.level.litter) == repr(LITTER[name](rig.clock.steps))


def test_the_history_gives_the_garbage_collector_little_to_walk():
    def step():
        for thing in things:
            thing.x += 0.5

    things = [SimpleNamespace(x=0) for _ in range(1_000)]
    rig = Rig(step=step)
    rig.play(0.1)
    gc.collect()
    early = len(gc.get_objects())
    rig.play(1)
    gc.collect()
    assert (len(gc.get_objects()) - early) / 100 < 20


def test_the_report_names_what_takes_the_memory():
    def step():
        for enemy in rig.level.enemies:
            enemy.path = [0.5] * 1_000

    rig = Rig(step=step)
    rig.level.enemies = [SimpleNamespace() for _ in range(5)]
    rig.play(1)
    rows = [line.split(maxsplit=2) for line in rig.rewind.report().splitlines()[1:]]
    (_, total, _), *rows = rows
    _, megabytes, path = max(rows, key=lambda row: float(row[1]))
    assert path == "level.enemies[*].path"
    assert float(megabytes) > 0.9 * float(total) > 3
