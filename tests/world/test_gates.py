"""The built-in levels' gates: none has a way round, and none opens without its power."""

from itertools import groupby, product

import pytest

from game.world.cold import FULL_RATE
from game.world.layout import Layout
from game.world.level import TILE, Cell, Kind
from game.world.machinery import cuts
from game.world.run import Run
from game.world.state import Button
from game.world.tuning import Tuning
from tests.world.maps import DASH, HOLD, JUMP, RIGHT, flat, hold, level
from tests.world.reach import (
    GLIDE_CELLS,
    RISE_CELLS,
    cells_near,
    cells_of,
    least_steps,
    reachable,
    unlocking_switch,
)
from tests.world.tries import commands_of, level_of

TUNING = Tuning()
GATES = {  # what each door and long blade needs, in the order of the map's objects
    "first_steps": [None] * 4,
    "impact": [None] * 2,
    "crossfire": ["focus"] * 4,
    "clockwork": ["rewind"] * 3,
    "frostbite": ["rewind", "focus"],
    "midnight": ["rewind", "focus", "focus", "focus"],
}


def cell_of(obj):
    return obj.x // TILE, (obj.y + obj.height - 1) // TILE


def first(layout, kind):
    return layout.objects[layout.all[kind][0]]


def crossing_steps(layout, left, right, y):
    """The least that it takes between those two places. Nothing there may carry the block."""

    def near(x, other_y):
        return left - 5 * TILE < x < right + 5 * TILE and abs(other_y - y) < 5 * TILE

    helpers = {obj.kind for obj in layout.objects if near(*obj.centre)}
    cells = product(range(left // TILE, right // TILE + 1), range(y // TILE - 3, y // TILE + 4))
    assert Kind.MOVER not in helpers
    assert max(layout.level.cell(*cell) for cell in cells) <= Cell.SOLID
    return least_steps(TUNING, right - left, kills=Kind.ENEMY in helpers)


def passes_door(layout, door, rate, rewinds):
    switch = unlocking_switch(layout, door)
    # A rewind leaves a timeless switch on, and the block wherever it has been before.
    start = first(layout, Kind.SPAWN) if rewinds and switch.timeless else switch
    if not cells_of(door) & reachable(layout, cell_of(start)):
        return False
    if not switch.open_steps or start is not switch:
        return True
    reach, half = TUNING.coin_reach, TUNING.half_size
    if switch.x < door.x:
        ends = switch.x + reach, door.x - half
    else:
        ends = door.x + door.width + half, switch.x - reach
    return crossing_steps(layout, *ends, switch.y) * rate <= switch.open_steps * FULL_RATE


def passes_blade(layout, blade, rate, rewinds):
    """It sweeps its whole corridor, so the block lasts longest on the floor or the ceiling."""
    assert not blade.timeless
    x, half, longest = blade.centre[0], TUNING.half_size, 0
    rows = sorted(row for _, row in cells_of(blade, 0, blade.dy))
    assert layout.level.cell(x // TILE, rows[0] - 1) == Cell.SOLID
    assert layout.level.cell(x // TILE, rows[-1] + 1) == Cell.SOLID
    for y in rows[0] * TILE + half, (rows[-1] + 1) * TILE - half:
        times = range(0, 2 * blade.period_steps * FULL_RATE, rate)
        cut = groupby(cuts(blade, time, x, y, TUNING.hurt_half_size) for time in times)
        longest = max(longest, *(len(list(steps)) for deadly, steps in cut if not deadly))
    straight = (blade.width - blade.height) // 2
    return crossing_steps(layout, x - straight, x + straight, blade.y) <= longest + 1


def power_needed(layout, gate):
    passes = passes_door if gate.kind is Kind.DOOR else passes_blade
    assert passes(layout, gate, TUNING.focus_machine_rate, rewinds=True)
    if not passes(layout, gate, FULL_RATE, rewinds=True):
        return "focus"
    return None if passes(layout, gate, TUNING.focus_machine_rate, rewinds=False) else "rewind"


@pytest.mark.parametrize("name", GATES)
def test_each_gate_needs_its_power_and_has_no_way_round(name):
    layout = Layout(level_of(name), TUNING)
    gates = [
        obj
        for obj in layout.objects
        if obj.kind is Kind.DOOR or (obj.kind is Kind.BLADE and obj.width > 4 * obj.height)
    ]
    assert [power_needed(layout, gate) for gate in gates] == GATES[name]
    spawn = cell_of(first(layout, Kind.SPAWN))
    goal = cells_of(first(layout, Kind.GOAL))
    if layout.hubs:  # A locked hub is no goal until its switch has been reached.
        goal = cells_near(unlocking_switch(layout, *layout.hubs), TUNING.coin_reach)
    assert goal & reachable(layout, spawn)
    for gate, power in zip(gates, GATES[name], strict=True):
        if power:
            assert not goal & reachable(layout, spawn, cells_of(gate, gate.dx, gate.dy)), gate


@pytest.mark.parametrize("power", ["focus", "rewind"])
@pytest.mark.parametrize("name", ["crossfire", "clockwork", "frostbite", "midnight"])
def test_a_winning_run_loses_without_a_power_that_a_gate_needs(name, power):
    run = Run(level_of(name))
    for command in commands_of(name):
        run.step(command & ~Button[power.upper()])
    assert bool(run.state.won_at) == (power not in GATES[name])


@pytest.mark.parametrize("roof", ["#", "."])
def test_no_rhythm_of_dashes_and_jumps_beats_the_bound_on_speed(roof):
    corridor = level(f"{roof * 40} {'.' * 40} S{'.' * 39} {'#' * 40}")
    closest = 99
    for jump_at in range(0, 40, 2):
        run = Run(corridor)
        for step in range(1, 90):
            run.step(RIGHT | DASH | (JUMP if step % 40 == jump_at else HOLD))
            least = least_steps(TUNING, run.state.player.x - TILE // 2)
            assert least <= step
            closest = min(closest, step - least) if step == 50 else closest
    assert closest <= 4


def test_no_leap_beats_the_bounds_on_height_and_distance():
    highest = furthest = 0
    for jump_at, dash_at in product(range(1, 19, 4), range(22, 90, 6)):
        run = Run(flat("S" + "." * 39))
        hold(run, RIGHT | DASH, jump_at)
        start, _ = run.state.player, hold(run, RIGHT | JUMP, dash_at)
        hold(run, RIGHT | HOLD | DASH)
        while not run.state.player.grounded:
            run.step(RIGHT | HOLD)
        highest = max(highest, *(start.y - state.player.y for state in run.history))
        furthest = max(furthest, run.state.player.x - start.x)
    assert RISE_CELLS * TILE < highest < (RISE_CELLS + 1) * TILE - TUNING.corner_nudge
    coyote = TUNING.coyote_steps * TUNING.dash_speed
    assert 10 * TILE < furthest < (GLIDE_CELLS + RISE_CELLS) * TILE - coyote
