"""Rewind on a plain Clock: its time, the objects that it follows, and what it refuses."""

import array
import copy
import dataclasses
import io
import itertools
import pickle
import random
import subprocess
import sys
import threading
import time
from collections import Counter, OrderedDict, defaultdict, deque
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from pyglm import glm

from dashclock import Clock, FakeTime, Pacer, Rewind, Tween
from dashclock.timeline import Timeline
from tests.memory import tracing_memory

at_any_rate = pytest.mark.parametrize("fps", [24, 60, 144])


class Rig:
    """A clock with a 10 ms step, and a `level` whose `x` counts the steps."""

    def __init__(self, *roots, step=None, **options):
        self.time = FakeTime()
        self.clock = Clock(10_000, now=self.time)
        self.level = level = SimpleNamespace(x=0)
        self.extra = step or list
        self.rewind = Rewind(self.clock, level, *roots, **options)
        self.clock.tick(self.step)

    def step(self):
        self.level.x += 1
        self.extra()

    def play(self, seconds, fps=60, backwards=False):
        end_ns = self.time.ns + round(seconds * 1e9)
        while self.time.ns < end_ns:
            self.rewind.active = backwards
            self.time.ns = min(self.time.ns + 10**9 // fps, end_ns)
            self.result = self.clock.tick(self.step)

    def back(self, seconds, fps=60):
        self.play(seconds, fps, backwards=True)


# Time


@at_any_rate
@pytest.mark.parametrize("check", [False, True])
def test_a_fuse_goes_back_with_the_world_and_fires_once(fps, check, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    fired = []
    rig = Rig(fired, check=check)
    fuse = rig.clock.schedule_world(2.5, lambda: fired.append(rig.clock.real_time))
    rig.play(2, fps)
    rig.back(1, fps)
    assert (rig.clock.steps, rig.clock.world_time, rig.level.x, fuse.remaining) == (
        100,
        1,
        100,
        1.5,
    )
    assert (rig.clock.real_time, rig.clock.play_time, rig.clock.world_dt) == (3, 3, 0)
    assert (rig.clock.effective_scale, rig.result[0], rig.rewind.available) == (-1, 0, 1)
    rig.play(3, fps)
    assert fired == [4.5]


def test_a_timer_that_fired_waits_again_and_one_made_later_is_gone():
    rig, calls = Rig(), []
    rig.clock.schedule_world(0.5, lambda: calls.append(rig.clock.steps))
    beat = rig.clock.schedule_world(0.4, lambda: calls.append("beat"), repeat=True)
    rig.play(0.7)
    beat.cancel()
    rig.level.late = rig.clock.schedule_world(0.4, lambda: calls.append("late"))
    rig.play(0.3)
    rig.back(0.7)
    rig.play(0.9)
    assert calls == ["beat", 50, "beat", 50, "beat", "beat"]
    assert not hasattr(rig.level, "late")


@at_any_rate
def test_the_picture_turns_round_smoothly_at_the_clocks_speed(fps):
    rig, shown = Rig(), []
    rig.play(1.004)
    rig.clock.slow_motion(0.3, None)
    for backwards in [False] * 5 + [True] * 20 + [False] * 5:
        rig.play(1 / fps, 1, backwards)
        shown.append(rig.level.x + rig.clock.alpha)
    moves = [after - before for before, after in itertools.pairwise(shown)]
    assert moves == pytest.approx([n * 30 / fps for n in [1] * 4 + [-1] * 20 + [1] * 5], abs=1e-3)


def test_it_stands_still_at_the_oldest_step_that_it_has():
    rig = Rig(seconds=0.5)
    rig.play(2.005)
    assert rig.rewind.available == 0.5
    rig.back(3)
    assert (rig.level.x, rig.clock.world_time, rig.clock.effective_scale) == (150, 1.5, 0)
    rig.play(0.1)
    assert (rig.level.x, rig.rewind.available) == (160, 0.1)


def test_a_pause_stops_a_rewind_and_frame_advance_goes_one_step_back():
    rig = Rig()
    rig.play(1)
    rig.clock.pause()
    rig.back(1)
    rig.clock.step_once(rig.step)
    assert (rig.level.x, rig.clock.steps) == (99, 99)


@pytest.mark.parametrize("in_step", [False, True])
def test_clear_forgets_the_past_and_what_follows_it_is_the_starting_point(in_step):
    def restart():
        rig.rewind.clear()
        rig.level.x = 1000

    rig = Rig(step=lambda: in_step and rig.clock.steps == 50 and restart())
    rig.play(0.5)
    in_step or restart()
    rig.play(0.2)
    rig.back(1)
    assert (rig.level.x, rig.clock.steps) == (1000, 50)


def test_changes_between_steps_go_back_too():
    rig = Rig()
    rig.play(0.5)
    rig.level.x += 500
    rig.play(0.1)
    rig.level.x += 500
    rig.back(0.05)
    assert rig.level.x == 555
    rig.back(0.05)
    assert rig.level.x == 50


@at_any_rate
def test_a_quit_during_a_rewind_is_not_undone(fps):
    rig = Rig()
    rig.level.running = True
    rig.play(1)
    rig.back(0.1)
    rig.level.running = False
    rig.level.x = -1  # The steps change this too, so it does go back.
    rig.back(0.2, fps)
    assert (rig.level.running, rig.level.x) == (False, 70)


def test_what_an_undone_step_started_is_cancelled_even_a_freeze():
    def die():
        if rig.clock.steps == 20:
            rig.level.slow = rig.clock.slow_motion(0.5, None)
        if rig.clock.steps == 30:
            rig.clock.slow_motion(0, None)
            timers.extend([rig.clock.schedule_real(9), rig.clock.schedule_play(9)])

    rig, timers = Rig(step=die), []
    rig.level.menu = rig.clock.schedule_real(9)
    rig.play(2)
    rig.back(0.35)
    assert (rig.clock.steps, rig.clock.holds) == (5, ())
    assert [timer.remaining for timer in (*timers, rig.level.menu)] == [0, 0, 6.65]


@pytest.mark.parametrize("on_child", [False, True])
def test_a_rewind_stops_where_a_world_sequence_last_ran(on_child):
    def wave():
        yield 0.3
        yield 0.5

    rig = Rig(step=lambda: rig.level.boss.tick(list))
    rig.level.boss = rig.clock.child()
    (rig.level.boss if on_child else rig.clock).run_world(wave())
    rig.play(0.7)
    assert rig.rewind.available == 0.4
    rig.back(1)
    assert rig.level.x == 30
    rig.play(0.6)
    assert rig.rewind.available == 0.1


def test_a_child_goes_back_with_its_holds_and_timers():
    def step():
        boss.tick(lambda: rig.level.__dict__.update(y=boss.steps))
        if rig.clock.steps == 20:
            boss.hitstop(0.25)

    def state():
        return rig.level.y, boss.alpha, boss.steps, len(boss.holds), timer.remaining

    rig = Rig(step=step)
    boss = rig.level.boss = rig.clock.child()
    boss.time_scale = 0.7
    timer = boss.schedule_world(0.3)
    rig.play(0.305)
    at_first = state()
    rig.play(0.5)
    at_last = state()
    rig.back(0.5)
    assert state() == at_first != at_last
    rig.play(0.5)
    assert state() == at_last


def test_a_step_that_raises_is_still_one_step():
    rig = Rig(step=lambda: 1 / (rig.clock.steps - 3))
    with pytest.raises(ZeroDivisionError):
        rig.play(0.05, fps=1)
    rig.play(0.01)
    rig.back(0.05)
    assert (rig.level.x, rig.clock.steps) == (1, 1)


def test_a_copy_of_a_rewinding_clock_goes_forward_from_the_same_instant():
    rig = Rig()
    rig.play(1)
    rig.back(0.123)
    twin = pickle.loads(pickle.dumps(rig.clock))
    assert (twin.world_time, twin.effective_scale, rig.clock.effective_scale) == (0.877, 1, -1)


def test_a_newer_rewind_replaces_the_older():
    rig = Rig()
    older, rig.rewind = rig.rewind, Rewind(rig.clock, rig.level)
    rig.play(0.1)
    assert (older.available, rig.rewind.available) == (0, 0.1)
    with pytest.raises(RuntimeError, match="replaced"):
        older.active = True


def test_what_lives_on_real_time_is_left_alone():
    rig = Rig()
    rig.level.parts = [rig.time, rig.clock, rig.rewind, Pacer(60), Timeline(rig.clock)]
    rig.play(1)
    rig.back(0.5)
    assert (rig.time.ns, rig.clock.real_time, rig.level.x) == (1.5e9, 1.5, 50)


# What is followed


@dataclasses.dataclass(slots=True)
class Slotted:
    a: object = None
    b: object = None


class Plain:
    def __eq__(self, other):
        raise AssertionError("the game's own __eq__ was called")

    __hash__ = object.__hash__


class Inventory(list):
    pass


def add_to(name):
    return lambda thing: setattr(thing, name, getattr(thing, name, 0) + 1)


CHANGES = {
    "slots": (lambda: Slotted(0), add_to("a"), repr),
    "list subclass": (
        Inventory,
        lambda t: (t.append(1), add_to("n")(t)),
        lambda t: (t[:], {**vars(t)}),
    ),
    "dict order": (
        lambda: dict.fromkeys("abc"),
        lambda t: t.update({(k := next(iter(t))): t.pop(k)}),
        list,
    ),
    "ordered dict": (
        lambda: OrderedDict(a=1, b=2, c=3),
        lambda t: t.move_to_end(next(iter(t))),
        repr,
    ),
    "counter": (Counter, lambda t: t.update("ab"), repr),
    "default dict": (lambda: defaultdict(list), lambda t: t[0].append(1), repr),
    "deque": (lambda: deque([0], 3), lambda t: t.append(t[-1] + 1), repr),
    "set": (set, lambda t: t.add(len(t)), sorted),
    "in a tuple": (
        lambda: (frozenset([Plain()]),),
        lambda t: add_to("n")(*t[0]),
        lambda t: {**vars(*t[0])},
    ),
    "a key": (lambda: {Plain(): 0}, lambda t: add_to("n")(*t), lambda t: {**vars(*t)}),
    "equal values": (lambda: [1, 1.0, True], lambda t: t.append(t.pop(0)), repr),
    "numpy": (lambda: np.array([[0, np.nan], [2, 3]]).T, lambda t: np.add(t, 1, t), repr),
    "numpy's module": (list, lambda _: np.random.random(), lambda _: np.random.get_state()[2]),
    "dice": (random.Random, lambda t: t.gauss(), lambda t: t.getstate()),
    "the random module": (list, lambda _: random.random(), lambda _: random.getstate()),
    "glm vector": (glm.vec3, add_to("y"), repr),
    "glm matrix": (glm.mat3, lambda t: t.__imul__(2), repr),
    "glm quaternion": (glm.quat, add_to("x"), repr),
    "tween": (lambda: Tween(0, 1, 1), lambda t: t.advance(0.01), lambda t: t.value),
}


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize("name", CHANGES)
def test_each_kind_of_object_goes_back_in_place(name, check):
    make, change, read = CHANGES[name]
    thing = make()
    rig = Rig([thing], step=lambda: change(thing), check=check)
    rig.play(0.02)
    before = read(thing)
    rig.play(0.04)
    after = read(thing)
    rig.back(0.04)
    assert read(thing) == before != after
    rig.play(0.04)
    assert read(thing) == after


def test_a_module_a_class_and_a_functions_nonlocals_can_be_roots():
    module = ModuleType("game")
    exec("import random\nfrom typing import Any, List\nscore = 0", vars(module))
    lives = 0

    class Enemy:
        made = 0

    def step():
        nonlocal lives
        lives += 1
        module.score += 1
        Enemy.made += 1

    rig = Rig(module, Enemy, step, step=step)
    rig.play(1)
    rig.back(0.25)
    assert (lives, module.score, Enemy.made) == (75, 75, 75)


@pytest.mark.parametrize("check", [False, True])
def test_a_global_is_never_deleted_under_the_main_loop(check):
    game = {}
    exec("def step():\n global a, b, c\n a, b, c = 1, 2, 3", game)
    clock = Clock()
    rewind = Rewind(clock, game, check=check)
    clock.step_once(game["step"])
    rewind.active = True
    game["tint"] = "violet"
    clock.step_once(game["step"])
    assert (clock.steps, game["tint"]) == (0, "violet")


def test_a_functions_helpers_go_back_too_and_a_nonlocal_can_be_ignored():
    spawned = best = 0

    def spawn():
        nonlocal spawned, best
        spawned += 1
        best += 1

    def step():
        spawn()

    rig = Rig(step, step=step, ignore=["best"])
    rig.play(1)
    rig.back(0.25)
    assert (spawned, best) == (75, 100)


def test_ignored_objects_types_and_names_do_not_go_back():
    def step():
        for each in log, rig.level.bag:
            each.append(0)
        rig.level.best = rig.level.x

    log = []
    rig = Rig([log], step=step, ignore=[log, Inventory, "best"])
    rig.level.bag = Inventory()
    rig.play(1)
    rig.back(0.5)
    assert (rig.level.x, rig.level.best, len(log), len(rig.level.bag)) == (50, 100, 100, 100)


def mutate(world, dice):
    """Change one object that can be reached from `world`. Links make sharing and cycles."""
    things = [thing for thing in reachable(world) if not isinstance(thing, tuple)]
    thing, name = dice.choice(things), dice.choice("ab")
    makers = [Plain, Slotted, list, dict, deque, lambda: (dice.choice(things), [])]
    value = dice.choice([dice.choice(makers)(), dice.choice(things), dice.choice([1, 1.0, None])])
    deletes = dice.random() < 0.2
    if isinstance(thing, (list, deque)):
        thing.pop() if deletes and thing else thing.insert(dice.randint(0, len(thing)), value)
    elif isinstance(thing, dict):
        thing.pop(name, None) if deletes else thing.update({name: value})
    else:
        delattr(thing, name) if deletes and hasattr(thing, name) else setattr(thing, name, value)


def parts(thing):
    if isinstance(thing, (Plain, Slotted)):
        return [(name, getattr(thing, name)) for name in "ab" if hasattr(thing, name)]
    return list(thing.items() if isinstance(thing, dict) else enumerate(thing))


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
    return [(type(t), [(n, number.get(id(p)) or repr(p)) for n, p in parts(t)]) for t in things]


@pytest.mark.parametrize("seed", range(30))
def test_random_graphs_play_rewind_and_play_again(seed, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    world, dice, player = Plain(), random.Random(seed), random.Random(-seed)
    shapes, objects = {0: shape(world)}, {0: reachable(world)}
    rig = Rig(world, dice, step=lambda: [mutate(world, dice) for _ in range(4)], check=seed < 5)
    for _ in range(8):
        backwards = player.random() < 0.4
        for _ in range(player.randint(1, 40)):
            rig.play(0.01, backwards=backwards)
            assert shape(world) == shapes.setdefault(rig.clock.steps, shape(world))
            if backwards:
                assert [*map(id, reachable(world))] == [*map(id, objects[rig.clock.steps])]
            objects[rig.clock.steps] = reachable(world)


def test_an_object_that_left_the_game_comes_back_as_it_was_though_it_was_reused():
    def step():
        rig.level.litter = [[] for _ in range(20)]
        if rig.clock.steps == 10:
            rig.level.bullet = None
        if rig.clock.steps == 50:
            bullet.append("reused")

    rig = Rig(step=step)
    bullet = rig.level.bullet = []
    rig.play(0.6)
    rig.back(0.55)
    assert rig.level.bullet is bullet and bullet == []


@pytest.mark.parametrize("seed", range(3))
def test_the_search_for_objects_that_left_loses_none_that_is_passed_around(seed):
    def step():
        rig.level.litter = [[] for _ in range(60)]
        for _ in range(40):
            one, other = dice.sample(bags, 2)
            one[0], other[0] = other[0], one[0]
        for (item,) in bags:
            item[0] += 1

    dice, player = random.Random(seed), random.Random(seed)
    bags = [[[n]] for n in range(300)]
    states = {0: repr(bags)}
    rig = Rig(bags, dice, step=step)
    for turn in range(30):
        for _ in range(player.randint(1, 8 if turn % 2 else 25)):
            rig.play(0.01, backwards=turn % 2)
            assert repr(bags) == states.setdefault(rig.clock.steps, repr(bags))


def test_memory_stops_growing_once_the_history_is_full():
    def step():
        rig.level.things = [Slotted([n]) for n in range(5)]

    rig = Rig(step=step, seconds=0.5)
    with tracing_memory() as kept_bytes:
        rig.play(1)
        early = kept_bytes()
        rig.play(3)
        assert kept_bytes() < 1.2 * early


# It never rewinds half a game in silence


@pytest.mark.parametrize(
    "hidden",
    [
        itertools.cycle("ab"),
        (n for n in "ab"),
        threading.Lock(),
        np.array([[], [1]], object),
        random.SystemRandom(),
        np.random.default_rng(),
        bytearray(),
        array.array("d"),
        type("Counter", (itertools.count,), {})(),
    ],
    ids=lambda hidden: type(hidden).__name__,
)
def test_what_it_cannot_see_into_is_an_error_that_names_the_path(hidden):
    level = SimpleNamespace(enemies=[Slotted({"frames": hidden})])
    with pytest.raises(TypeError, match=r"level\.enemies\[0\]\.a\['frames'\].*ignore=.*custom="):
        Rewind(Clock(), level)
    assert Rewind(Clock(), level, ignore=[hidden]).available == 0


def test_such_an_object_is_refused_in_every_step_from_when_it_appears():
    rig = Rig()
    rig.play(0.1)
    rig.level.bat = SimpleNamespace(frames=iter("ab"))
    for _ in range(2):
        with pytest.raises(TypeError, match=r"level\.bat\.frames"):
            rig.play(0.01)
        assert rig.rewind.available == 0


def test_a_custom_save_and_load_rewind_it():
    diary = io.StringIO()
    custom = {io.StringIO: (io.StringIO.tell, lambda file, end: file.truncate(file.seek(end)))}
    rig = Rig([diary], step=lambda: diary.write(str(rig.clock.steps)), custom=custom)
    rig.play(0.09)
    rig.back(0.03)
    assert diary.getvalue() == "123456"


@pytest.mark.parametrize("check", [False, True])
def test_what_a_custom_save_returns_is_followed(check):
    def load(space, bodies):
        space.bodies = list(bodies)

    def step():
        space.bodies.append(Slotted(0))
        space.bodies[0].a += 1

    space = Plain()
    space.bodies = []
    custom = {Plain: (lambda space: tuple(space.bodies), load)}
    rig = Rig([space], step=step, custom=custom, check=check)
    rig.play(0.09)
    rig.back(0.03)
    assert [body.a for body in space.bodies] == [6, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("kind", ["global", "nonlocal"])
def test_check_names_a_variable_that_the_step_sets_and_no_root_holds(kind):
    nested = f"def make():\n {'score = 0' * (kind == 'nonlocal')}\n def step():\n  {kind} score"
    game = {"score": 0}
    exec(f"{nested}\n  score += 1\n return step", game)
    step, clock = game["make"](), Clock()
    for roots, ignore in ([game, step] if kind == "nonlocal" else [game], []), ([[]], ["score"]):
        Rewind(clock, *roots, ignore=ignore, check=True)
        clock.step_once(step)
    Rewind(clock, [], check=True)
    with pytest.raises(RuntimeError, match=r"^step 3 set score, which is not under a root"):
        clock.step_once(step)


@pytest.mark.parametrize("source", ["a global", "the wall clock", "a world timer"])
def test_check_names_the_step_and_the_attribute(source):
    outside = itertools.count()

    def leak():
        rig.level.player.x = time.perf_counter_ns() // 10**6 if "wall" in source else next(outside)

    rig = Rig(step=lambda: rig.clock.steps == 7 and "timer" not in source and leak(), check=True)
    rig.level.player = SimpleNamespace(x=0)
    rig.clock.schedule_world(0.07, leak if "timer" in source else list)
    with pytest.raises(RuntimeError, match=r"^step 7 .*level\.player\.x differs"):
        rig.play(1)


def test_check_leaves_one_steps_worth_of_everything():
    def step():
        rig.level.on_hit = lambda: None
        rig.level.shots.append(Slotted(random.random(), float("nan")))
        if rig.clock.steps == 5:
            rig.clock.slow_motion(0.9999, None)

    rig = Rig(step=step, check=True)
    rig.level.shots = []
    rig.play(0.03)
    rig.level.x += 100
    rig.play(0.035)
    assert (rig.level.x, len(rig.level.shots), len(rig.clock.holds)) == (106, 6, 1)
    rig.back(0.04)
    assert rig.level.x == 2


@pytest.mark.parametrize(
    ("name", "arguments", "options"),
    [
        ("roots", [], {}),
        ("roots", [[], 5], {}),
        ("roots", [lambda: None], {}),
        ("seconds", [[]], {"seconds": 0}),
        ("seconds", [[]], {"seconds": float("inf")}),
        ("ignore", [[]], {"ignore": "score"}),
        ("custom", [[]], {"custom": {list: copy.copy}}),
    ],
)
def test_a_bad_argument_is_refused_by_name_and_changes_nothing(name, arguments, options):
    rig = Rig()
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        Rewind(rig.clock, *arguments, **options)
    rig.play(0.1)
    assert rig.rewind.available == 0.1


def test_only_the_main_clock_can_be_rewound():
    for wrong in Clock().child(), []:
        with pytest.raises(TypeError, match=r"^clock must"):
            Rewind(wrong, [])


def test_it_imports_nothing_that_the_game_has_not():
    program = """
import sys
from dashclock import Clock, Rewind
clock, score = Clock(), 0
rewind = Rewind(clock, globals())
def step():
    global score
    score += 1
for rewind.active in False, False, False, True:
    clock.step_once(step)
print(score, {"pygame", "numpy", "glm", "pyglm"} & set(sys.modules))
"""
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root).strip() == b"2 set()"
