"""What touching objects does, and what holds on any map under any play."""

from dataclasses import astuple, is_dataclass, replace
from random import Random

import pytest

from game.world import rules
from game.world.collision import blocked
from game.world.layout import CROWD, Layout
from game.world.level import STEPS_PER_SECOND, TILE, Cell, Kind, Level, LevelObject
from game.world.run import Run
from game.world.state import EventKind, state_hash
from game.world.tuning import Tuning
from tests.world.maps import (
    ARENA,
    DASH,
    FOCUS,
    JUMP,
    LEFT,
    RIGHT,
    WORKS,
    box,
    flat,
    hold,
    level,
    played,
    random_commands,
    until,
)


def count(events, what):
    return sum(event.kind is what for event in events)


def is_dead(state):
    return state.player.dead_steps > 0


@pytest.mark.parametrize(
    "picture", ["S..^.. ######", "S....E ######", "S....T ######", "S..... ##...."]
)
def test_spikes_enemies_shots_and_pits_kill_and_death_lasts_400_ms(picture):
    run = Run(level(picture))
    until(run, RIGHT * ("T" not in picture), is_dead)
    assert until(run, RIGHT, lambda state: not is_dead(state)) == 50 < STEPS_PER_SECOND / 2
    assert (run.state.player.x, run.state.score.deaths) == (TILE // 2, 1)


@pytest.mark.parametrize(("y", "dies"), [(0.2, False), (0.21, True)])
def test_spikes_fill_only_the_half_of_their_cell_by_their_base(y, dies):
    run = Run(flat("S.^......"))
    run.state.player.y, run.state.player.grounded = round(y * TILE), False
    hold(run, DASH, 16)
    assert is_dead(run.state) == dies


def test_a_checkpoint_is_where_the_block_comes_back_with_full_energy_and_its_coins():
    run = Run(flat("So..C...^"))
    events = hold(run, RIGHT | FOCUS, 130)
    until(run, 0, lambda state: not is_dead(state))
    state = run.state
    assert count(events, EventKind.CHECKPOINT) == 1
    assert (state.player.x / TILE, state.energy, state.score.coins) == (4.5, 2_500, 1)


def test_two_checkpoints_in_one_place_light_once():
    run = Run(flat("S.C...", box(Kind.CHECKPOINT, 2, 0)))
    assert count(hold(run, RIGHT, 60), EventKind.CHECKPOINT) == 1


def test_a_goal_cannot_be_jumped_over_but_a_floor_between_hides_it():
    run = Run(flat("S..G....."))
    hold(run, RIGHT | JUMP, 100)
    assert run.state.won_at == run.timer_steps < 100
    run = Run(level("S.... ##### ..G.. #####"))
    hold(run, RIGHT, 100)
    assert not run.state.won_at


def test_only_the_last_kill_clears_the_level_and_a_retry_brings_back_flyers_alone():
    run = Run(level("S..F...^...E #######.####"))
    events = hold(run, DASH, 30)
    assert (count(events, EventKind.KILL), count(events, EventKind.CLEARED)) == (1, 0)
    until(run, RIGHT, is_dead)
    hold(run, 0, 52)
    assert len(run.state.enemies) == 2

    run = Run(flat("S..E.^"))
    events = hold(run, DASH | RIGHT, 120)
    assert (count(events, EventKind.CLEARED), count(events, EventKind.SPAWN)) == (1, 1)
    assert run.state.enemies == ()


def test_focus_spends_energy_and_coins_and_kills_refill_it():
    run = Run(flat("S.o..F........"))
    hold(run, FOCUS, 100)
    assert run.state.energy == 1_200
    hold(run, DASH, 18)
    assert run.state.energy == 1_200 + 300 + 750
    hold(run, FOCUS, 300)
    assert run.state.energy == 0


def test_a_walker_turns_at_a_wall_at_spikes_and_at_a_drop():
    for picture in "S#..E..^. #########", "S.^.E.... #######..":
        run, places = Run(level(picture)), set()
        for _ in range(500):
            run.step(0)
            places.add(run.state.enemies[0].x / TILE)
        first = 2.5 if "#" in picture[:9] else 3.5
        assert (min(places), max(places)) == pytest.approx((first, 6.5), abs=0.03)


@pytest.mark.parametrize(("celsius", "rate"), [(5, 1), (-10, 0.7), (-20, 0.4), (-100, 0.2)])
def test_the_cold_slows_turrets_and_shots_evenly_but_not_the_player(celsius, rate):
    cold = box(Kind.COLD, 0, -5, 60, 9, celsius=celsius)
    run = Run(flat("S" + "." * 59, box(Kind.TURRET, 40, -3, period_steps=100), cold))
    second_shot = until(run, 0, lambda state: len(state.shots) == 2)
    assert second_shot == pytest.approx(100 / rate, abs=1)
    hold(run, RIGHT, 10)
    for _ in range(50):
        run.step(RIGHT)
        assert run.previous.shots[0].x - run.state.shots[0].x == round(1_200 * rate)
        assert run.state.player.x - run.previous.player.x == 760


def mirrored(level):
    swap = bytes.maketrans(b"\4\5", b"\5\4")
    rows = [level.cells[at : at + level.width] for at in range(0, len(level.cells), level.width)]
    objects = [
        obj._replace(x=level.width * TILE - obj.x - obj.width, dx=-(obj.dx or -1))
        for obj in level.objects
    ]
    cells = b"".join(row[::-1] for row in rows).translate(swap)
    return replace(level, cells=cells, objects=tuple(objects))


@pytest.mark.parametrize("seed", range(4))
def test_a_mirrored_level_plays_mirrored(seed):
    # A walker always sets off to the left, and a new block faces right.
    objects = tuple(t for t in ARENA.objects if t.kind is not Kind.ENEMY or t.flying)
    one, other = (
        Run(replace(ARENA, objects=objects)),
        Run(mirrored(replace(ARENA, objects=objects))),
    )
    for command in random_commands(seed, 2_000, rewinds=False):
        other.state.player.facing = -one.state.player.facing
        events = one.step(command)
        swapped = command & ~3 | LEFT * bool(command & RIGHT) | RIGHT * bool(command & LEFT)
        assert [e.kind for e in other.step(swapped)] == [e.kind for e in events]
        here, there = one.state.player, other.state.player
        assert (ARENA.width * TILE - there.x, there.y, -there.vx) == (here.x, here.y, here.vx)
    assert one.state.score.jumps > 3


def random_level(chance):
    """From 1x1 up, anywhere from empty to solid, with objects buried, on edges and over pits."""
    width, height, filled = chance.randint(1, 9), chance.randint(1, 7), chance.random() ** 2
    cells = bytes(
        chance.choice(list(Cell)) if chance.random() < filled else 0 for _ in range(width * height)
    )

    def length(least, most):
        return chance.choice(
            [chance.randint(least, most) * TILE, chance.randint(least, most * TILE)]
        )

    objects = [
        LevelObject(
            kind,
            *(length(0, width - 1), length(-2, height), length(0, 2), length(0, 2)),
            flying=chance.random() < 0.5,
            dx=length(-40, 40),
            dy=length(-40, 40),
            period_steps=chance.randint(25, 300),
        )
        for kind in [Kind.SPAWN, *chance.choices([k for k in Kind if k is not Kind.GOAL], k=4)]
    ]
    return Level("odd", "Odd", width, height, cells, tuple(objects))


def test_the_block_is_never_inside_a_wall():
    for seed in range(150):
        run = Run(random_level(Random(seed)) if seed else ARENA)
        for command in random_commands(seed, 150 if seed else 4_000):
            player = run.state.player
            assert not blocked(run.layout.level, player.x, player.y, 4_000), seed
            run.step(command)


@pytest.mark.parametrize(
    ("picture", "spawn", "stands_at"),
    [
        ("#", box(Kind.SPAWN, 0, 0), (0.5, -0.4)),
        ("... ### ### ###", box(Kind.SPAWN, 1, 2), (1.5, 0.6)),
        ("#.# #.# ###", box(Kind.SPAWN, 1, 0, 0, 0), (1.5, 1.6)),
        (".", box(Kind.SPAWN, 0, 0), None),
        ("### #.# #.#", box(Kind.SPAWN, 1.5, 1, 0, 0), None),
    ],
    ids=["one cell", "buried", "against a wall", "no ground", "under a roof, over a pit"],
)
def test_an_odd_spawn_stands_clear_or_falls_and_comes_back(picture, spawn, stands_at):
    run = Run(level(picture, spawn))
    assert not blocked(run.layout.level, run.state.player.x, run.state.player.y, 4_000)
    hold(run, 0, 300)
    if stands_at:
        assert (run.state.player.x / TILE, run.state.player.y / TILE) == stands_at
    else:
        assert run.state.score.deaths > 1


def test_of_ten_thousand_objects_in_one_place_only_the_nearest_act():
    chance, kinds = Random(1), [kind for kind in Kind if kind not in (Kind.GOAL, Kind.SPAWN)]
    objects = [
        box(chance.choice(kinds), chance.uniform(5, 45), chance.uniform(-8, 0), period_steps=2)
        for _ in range(10_000)
    ]
    run = played(flat("S" + "." * 49, *objects), [RIGHT] * 10)
    assert [len(run.state.enemies), len(run.state.turrets), len(run.state.shots)] == [CROWD] * 3
    assert max(turret.x for turret in run.state.turrets) < 20 * TILE


def test_far_objects_sleep_so_a_map_ten_times_longer_has_the_same_state():
    short, long = (
        played(flat("S" + "....o...#.E.#..T" * stretches), [RIGHT | JUMP] * 100).state
        for stretches in (10, 100)
    )
    assert short == long
    assert (len(long.enemies), len(long.turrets)) == (3, 3)


def leaves(value):
    if is_dataclass(value):
        value = astuple(value)
    if isinstance(value, tuple | frozenset):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def test_a_step_is_pure_and_its_state_holds_only_integers():
    layout = Layout(WORKS, Tuning())
    state = rules.first_state(layout)
    for command in random_commands(3, 600):
        before = state_hash(state)
        after, events = rules.step(layout, state, command)
        assert state_hash(state) == before != state_hash(after)
        assert rules.step(layout, state, command) == (after, events)
        assert all(isinstance(leaf, int) for leaf in leaves(after))
        state = after
