"""Rewind on a plain Clock: its time, the objects that it follows, and what it refuses."""

import copy
import dataclasses
import io
import itertools
import pickle
import random
import subprocess
import sys
import time
from collections import Counter, OrderedDict, defaultdict, deque
from fractions import Fraction
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from pyglm import glm

from dashclock import Clock, Pacer, Rewind, Tween
from dashclock.timeline import Timeline
from tests.library.rewind.rig import Rig
from tests.memory import tracing_memory

at_any_rate = pytest.mark.parametrize("fps", [24, 60, 144])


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
    rig, calls = Rig(ignore=["calls"]), []
    rig.clock.schedule_world(0.5, lambda: calls.append(rig.clock.steps))
    beat = rig.clock.schedule_world(0.4, lambda: calls.append("beat"), repeat=True)
    rig.play(0.7)
    beat.cancel()
    late = rig.clock.schedule_world(0.4, lambda: calls.append("late"))
    rig.play(0.3)
    rig.back(0.7)
    rig.play(0.9)
    assert calls == ["beat", 50, "beat", 50, "beat", "beat"]
    assert not late.active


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

    rig, timers = Rig(step=die, ignore=["timers"]), []
    rig.level.menu = rig.clock.schedule_real(9)
    rig.play(2)
    rig.back(0.35)
    assert (rig.clock.steps, rig.clock.holds) == (5, ())
    assert [timer.remaining for timer in (*timers, rig.level.menu)] == [0, 0, 6.65]


@pytest.mark.parametrize("schedule", ["schedule_play", "schedule_real"])
@pytest.mark.parametrize("check", [False, True])
def test_a_timer_that_a_step_began_waits_again_with_the_time_that_it_had_left(schedule, check):
    def off():
        rig.level.shield, rig.level.used = False, True

    def step():
        if rig.clock.steps == 10:
            rig.level.shield = True
            rig.level.timer = getattr(rig.clock, schedule)(0.5, off)

    rig = Rig(step=step, check=check)
    rig.level.shield = rig.level.used = False
    rig.play(1)
    rig.back(0.41)
    assert (rig.level.shield, rig.level.used, rig.level.timer.active) == (True, False, True)
    rig.back(0.29)
    assert rig.level.timer.remaining == pytest.approx(0.3, abs=0.011)
    rig.play(0.29)
    assert (rig.level.shield, rig.level.timer.remaining) == (True, 0.01)
    rig.play(0.01)
    assert (rig.level.shield, rig.level.used, rig.clock.steps) == (False, True, 60)


@pytest.mark.parametrize("begun_by", ["a step", "the main loop"])
def test_a_slow_motion_that_a_step_released_is_back_when_the_key_is_released(begun_by):
    def zone():
        if rig.clock.steps == 10 and begun_by == "a step":
            rig.level.slow = rig.clock.slow_motion(0.3, None)
        if rig.clock.steps == 40:
            rig.level.slow.release()

    rig = Rig(step=zone)
    rig.play(0.1)
    if begun_by == "the main loop":
        rig.level.slow = rig.clock.slow_motion(0.3, None)
    rig.play(1.2)
    rig.back(0.3)
    rig.rewind.active = False
    assert (rig.clock.steps, rig.clock.effective_scale) == (30, 0.3)
    rig.play(1)
    assert rig.clock.effective_scale == 1
    rig.back(3)
    rig.rewind.active = False
    assert (rig.clock.steps, rig.clock.holds) == (0, ())


@pytest.mark.parametrize(
    "way", ["main loop", "its play timer", "a step's play timer", "time_scale"]
)
def test_no_freeze_blocks_a_rewind_and_only_the_main_loops_outlasts_it(way):
    def freeze():
        rig.clock.slow_motion(0, None)

    def step():
        if rig.clock.steps == 45 and way == "a step's play timer":
            rig.clock.schedule_play(0.05, freeze)
        if rig.clock.steps == 50 and way == "time_scale":
            rig.clock.time_scale = 0

    rig = Rig(step=step)
    if way == "its play timer":
        rig.clock.schedule_play(0.5, freeze)
    rig.play(0.5)
    if way == "main loop":
        freeze()
    rig.play(1)
    rig.back(0.2)
    rig.rewind.active = False
    assert rig.level.x == 30
    assert rig.clock.effective_scale == (way in ("a step's play timer", "time_scale"))


def test_a_tap_of_the_rewind_key_in_a_pause_changes_nothing():
    def die():
        if rig.clock.steps == 20:
            rig.clock.slow_motion(0, None)
            rig.level.fade = rig.clock.schedule_play(5)

    rig = Rig(step=die)
    rig.play(1)
    rig.clock.pause()
    rig.back(0.1)
    rig.play(0.1)
    rig.clock.resume()
    rig.play(1)
    assert (rig.level.x, rig.clock.effective_scale, rig.level.fade.remaining) == (20, 0, 3.2)


@pytest.mark.parametrize("rewinding", [False, True])
def test_the_history_ends_where_the_main_loop_restarts(rewinding):
    rig = Rig(step=lambda: rig.clock.steps == 5 and rig.clock.schedule_play(2, list))
    rig.play(1)
    rig.play(0.2, backwards=rewinding)
    rig.clock.cancel_all()
    rig.level.x = 1000
    rig.back(0.5)
    rig.rewind.active = False
    assert (rig.level.x, rig.rewind.available, rig.clock.play_timers) == (1000, 0, ())


def test_a_restart_in_a_step_goes_back_with_its_timers():
    rig = Rig(step=lambda: rig.clock.steps == 50 and rig.clock.cancel_all())
    timers = rig.clock.schedule_world(0.8), rig.clock.schedule_play(0.8)
    rig.play(0.6)
    rig.back(0.2)
    rig.rewind.active = False
    assert [timer.remaining for timer in timers] == [0.4, 0.4]


def test_a_step_may_start_the_rewind():
    def die():
        rig.rewind.active = rig.level.x == 5

    rig = Rig(step=die)
    rig.time.advance(0.075)
    rig.clock.tick(rig.step)
    assert (rig.level.x, rig.rewind.active) == (2, True)


@pytest.mark.parametrize("run", ["run_world", "run_play"])
def test_a_sequence_is_logged_once_and_its_start_can_be_undone(run, caplog):
    def wave():
        while True:
            yield 0.1

    rig = Rig(step=lambda: rig.clock.steps == 20 and getattr(rig.clock, run)(wave()))
    rig.play(0.25)
    rig.back(0.02)
    rig.back(0.1)
    assert (rig.level.x, caplog.messages) == (13, [])
    rig.play(0.92)
    assert rig.rewind.available <= 0.05
    (message,) = caplog.messages
    assert f"wave ({__file__}, line {wave.__code__.co_firstlineno + 2})" in message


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
def test_a_global_that_the_main_loop_made_is_never_deleted(check):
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


def test_the_random_module_can_be_ignored():
    roll = random.random
    rig = Rig(step=lambda: roll(), ignore=[random])
    rig.play(0.1)
    state = random.getstate()
    rig.back(0.05)
    assert random.getstate() == state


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
        peaks = [max((rig.play(0.05), kept_bytes())[1] for _ in range(20)) for _ in range(5)]
    assert peaks[-1] < 1.2 * peaks[1]


# It never rewinds half a game in silence


@pytest.mark.parametrize(
    "hidden",
    [
        itertools.cycle("ab"),
        (n for n in "ab"),
        iter([1]),
        random.SystemRandom(),
        np.zeros(2, [("held", object)]),
        itertools.count(Fraction(1, 2)),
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


@pytest.mark.parametrize("source", ["an iterator", "the wall clock", "a world timer"])
def test_check_names_the_step_and_the_attribute(source):
    outside = iter(range(9))

    def leak():
        rig.level.player.x = time.perf_counter_ns() // 10**6 if "wall" in source else next(outside)

    def step():
        rig.clock.steps == 7 and "timer" not in source and leak()

    rig = Rig(step=step, check=True, ignore=[outside])
    rig.level.player = SimpleNamespace(x=0)
    rig.clock.schedule_world(0.07, leak if "timer" in source else list)
    with pytest.raises(RuntimeError, match=r"^step 7 .*level\.player\.x differs"):
        rig.play(1)


def test_check_changes_nothing_even_in_what_is_ignored():
    def step():
        log.append(rig.clock.steps)
        rig.level.deaths += 1
        if rig.clock.steps == 3:
            rig.clock.resume() if rig.clock.paused else rig.clock.pause()

    log = []
    rig = Rig(step=step, check=True, ignore=[log, "deaths"])
    rig.level.deaths = 0
    rig.play(1)
    assert (log, rig.level.deaths, rig.clock.paused) == ([1, 2, 3], 3, True)


def test_check_lets_a_sequence_run_once():
    def wave():
        for _ in range(3):
            yield 0.02
            rig.level.x += 100

    rig = Rig(check=True)
    rig.clock.run_world(wave())
    rig.play(0.1)
    assert rig.level.x == 310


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
        ("roots", [[], 5], {}),
        ("megabytes", [], {"megabytes": 0}),
        ("megabytes", [], {"megabytes": "128"}),
        ("seconds", [[]], {"seconds": 0}),
        ("seconds", [[]], {"seconds": float("inf")}),
        ("ignore", [[]], {"ignore": "score"}),
        ("ignore", [], {"ignore": ["level.best"]}),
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
rewind = Rewind(clock)
def step():
    global score
    score += 1
for rewind.active in False, False, False, True:
    clock.step_once(step)
print(score, {"pygame", "numpy", "glm", "pyglm"} & set(sys.modules))
"""
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root).strip() == b"2 set()"
