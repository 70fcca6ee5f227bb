"""Seeded games, made at random from modules, classes, closures, callbacks and containers."""

import functools
import random
import time
from collections import deque
from types import ModuleType

import pytest

from tests.library.rewind.rig import Rig

NAMES = "ab"  # what the steps change. The main loop has `menu` to itself.


class Plain:
    def __eq__(self, other):
        raise AssertionError("the game's own __eq__ was called")

    __hash__ = object.__hash__

    def itself(self):
        return self


class Slotted:
    __slots__ = "a", "b", "menu"


def closure():
    a = None

    def cell(*value):
        nonlocal a
        a = value[0] if value else a
        return a

    return cell


def with_default():
    return lambda hidden=[]: hidden


MAKERS = [
    *(Plain, Slotted, list, dict, deque, closure, with_default),
    lambda: ModuleType("level"),
    lambda: type("Boss", (), {}),
    lambda: Plain().itself,
    lambda: functools.partial(lambda hidden: hidden, {}),
    lambda: list(range(40)),
]


def is_cell(thing):
    return getattr(thing, "__name__", None) == "cell"


def is_callback(thing):
    return callable(thing) and not isinstance(thing, type) and not is_cell(thing)


def parts(thing):
    if callable(thing) and not isinstance(thing, type):
        return [("()", thing())]
    if isinstance(thing, (list, deque, tuple)):
        return list(enumerate(thing))
    if isinstance(thing, dict):
        return [entry for entry in thing.items() if entry[0] != "menu"]
    return [(name, getattr(thing, name)) for name in NAMES if hasattr(thing, name)]


def reachable(world):
    found, ids = [world], {id(world)}
    for thing in found:
        for _, part in parts(thing):
            if not isinstance(part, (int, float, type(None))) and id(part) not in ids:
                ids.add(id(part))
                found.append(part)
    return found


def shape(world):
    """The whole graph, with each object numbered by its place."""
    things = reachable(world)
    number = {id(thing): f"#{n}" for n, thing in enumerate(things)}
    return [
        (type(thing), [(name, number.get(id(part)) or repr(part)) for name, part in parts(thing)])
        for thing in things
    ]


def mutate(world, dice, clock):
    """Change one object that can be reached from `world`. Links make sharing and cycles."""
    things = [t for t in reachable(world) if not isinstance(t, tuple) and not is_callback(t)]
    thing, name = dice.choice(things), dice.choice(NAMES)
    new = dice.choice([*MAKERS, lambda: (dice.choice(things), [])])()
    value = dice.choice([new, new, dice.choice(things), dice.choice([1, 1.0, None])])
    deletes = dice.random() < 0.2
    if dice.random() < 0.1:  # For a while, only a timer holds it.
        clock.schedule_world(dice.uniform(0.01, 0.1), functools.partial(world[1].append, value))
    elif is_cell(thing):
        thing(value)
    elif isinstance(thing, (list, deque)):
        thing.pop() if deletes and thing else thing.insert(dice.randint(0, len(thing)), value)
    elif isinstance(thing, dict):
        key = dice.choice([name, dice.randrange(4)])
        thing.pop(key, None) if deletes else thing.update({key: value})
    else:
        delattr(thing, name) if deletes and hasattr(thing, name) else setattr(thing, name, value)


def menu_of(thing):
    return thing.get("menu") if isinstance(thing, dict) else getattr(thing, "menu", None)


@pytest.mark.parametrize("seed", range(40))
def test_random_games_play_rewind_and_play_again(seed, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    dice, player = random.Random(seed), random.Random(-seed)
    root = Plain(), []
    shapes, objects, menus = {0: shape(root)}, {0: reachable(root)}, {}

    def step():
        for _ in range(3):
            mutate(root, dice, rig.clock)

    rig = Rig(step=step, check=seed < 5)
    for _ in range(8):
        backwards = player.random() < 0.4
        for _ in range(player.randint(1, 40)):
            rig.play(0.01, backwards=backwards)
            assert shape(root) == shapes.setdefault(rig.clock.steps, shape(root))
            if backwards:
                assert [*map(id, reachable(root))] == [*map(id, objects[rig.clock.steps])]
            objects[rig.clock.steps] = reachable(root)

            assert all(menu_of(thing) == value for thing, value in menus.values())
            thing = player.choice(reachable(root))
            if isinstance(thing, (dict, Plain, Slotted, ModuleType, type)):
                value = player.random()
                thing.update(menu=value) if isinstance(thing, dict) else setattr(
                    thing, "menu", value
                )
                menus[id(thing)] = thing, value
    assert max(map(len, shapes.values())) > 5
