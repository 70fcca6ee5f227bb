"""The built-in levels forgive rough timing, and never leave the player stuck."""

from dataclasses import replace
from itertools import pairwise, product
from random import Random

import pytest

from game.play.campaign import ALL, CAMPAIGN
from game.world.collision import blocked
from game.world.level import STEPS_PER_SECOND, TILE, Cell, Kind
from game.world.run import Run
from game.world.state import EventKind, Player
from tests.world.maps import DASH, HOLD, JUMP, LEFT, RIGHT, hold, level, until
from tests.world.reach import floors, reachable, span
from tests.world.tries import commands_of, gets_through, inputs_of, level_of, marks_of


@pytest.mark.parametrize("name", CAMPAIGN)
def test_with_every_input_moved_by_30_ms_seven_tries_in_ten_get_through_each_stretch(name):
    run, chance = Run(level_of(name)), Random(1)
    assert marks_of(name)[-1].state.won_at
    for start, end in pairwise(marks_of(name)):
        good = bad = 0
        while good < 7 and bad <= 3:
            through = gets_through(run, inputs_of(name), start, end, chance)
            good, bad = good + through, bad + (not through)
        assert good == 7, f"from {start.at_ns / 1e9:.1f} s"


def test_inputs_moved_by_300_ms_do_not_get_through():
    run, (*_, start, end) = Run(level_of("impact")), marks_of("impact")
    tries = [gets_through(run, inputs_of("impact"), start, end, Random(n), 300) for n in range(10)]
    assert sum(tries) < 7


@pytest.mark.parametrize("name", CAMPAIGN)
def test_each_stretch_can_be_won_with_its_pickups_used_up(name):
    """One with machinery to pass starts with no energy. The others start full, as after a death."""
    run = Run(level_of(name))
    objects = run.layout.objects
    used_up = frozenset(
        index
        for index, obj in enumerate(objects)
        if obj.kind is Kind.COIN or (obj.kind is Kind.ENEMY and not obj.flying and not obj.returns)
    )
    for start, end in pairwise(marks_of(name)):
        state = start.state._replace(
            gone=used_up,
            paid=used_up,
            energy=0 if end.gated else run.layout.tuning.full_energy,
            machinery=start.state.machinery._replace(on=()),
            timeless=start.state.timeless._replace(on=()),
        )
        run.restore(state, 0, ())
        for command in commands_of(name)[start.position : end.position + 20]:
            run.step(command)
        outcome = run.state.checkpoint, bool(run.state.won_at), run.state.score.deaths
        assert outcome == (end.state.checkpoint, bool(end.state.won_at), 0), start.at_ns / 1e9


def traps(sketch):
    """The floors that the block might reach, and cannot leave by a death or for a flag's floor.

    It is tried with no enemy to bounce off, no switch to touch and no energy.
    """
    layout, standing = Run(sketch).layout, floors(sketch)
    flags = [o for o in layout.objects if o.kind in (Kind.SPAWN, Kind.CHECKPOINT, Kind.GOAL)]
    feet = [(flag.x // TILE, (flag.y + flag.height) // TILE - 1) for flag in flags]
    within = reachable(layout, feet[0]) & standing
    doors = [obj for obj in layout.objects if obj.kind is Kind.DOOR]
    standing -= {(door.x // TILE, (door.y + door.height) // TILE - 1) for door in doors}
    kept = tuple(o for o in sketch.objects if o.kind in (Kind.SPAWN, Kind.DOOR, Kind.BLADE))
    run = Run(replace(sketch, objects=kept, deadline_steps=0))
    rest, safe = run.state, {span(standing, *foot) for foot in feet} | {"death"}

    def exits(left, right, row):
        for column, way, move in product(
            (left, right, *range(left + 2, right, 2)), (LEFT, RIGHT), (0, JUMP, JUMP | DASH)
        ):
            block = Player(column * TILE + TILE // 2, (row + 1) * TILE - 4_000, grounded=True)
            run.restore(rest._replace(player=block), 0, ())
            hold(run, way | move & JUMP, 40)
            run.step(way | HOLD | move & DASH)
            until(run, way, lambda state: state.player.grounded or state.player.dead_steps)
            player = run.state.player
            yield (
                "death"
                if player.dead_steps or run.state.score.deaths
                else span(standing, player.x // TILE, player.y // TILE)
            )

    leads_to = {}
    for floor in sorted({span(standing, *cell) for cell in within & standing} - safe):
        leads_to[floor] = set()
        for place in exits(*floor):
            leads_to[floor].add(place)
            if place in safe:
                safe.add(floor)
                break
    while more := {floor for floor, places in leads_to.items() if places & safe} - safe:
        safe |= more
    return set(leads_to) - safe


@pytest.mark.parametrize("name", ALL)
def test_no_floor_is_a_trap(name):
    assert traps(level_of(name)) == set()


@pytest.mark.parametrize(("bottom", "found"), [("..", {(2, 3, 4)}), (".^", set())])
def test_a_well_is_a_trap_unless_it_has_spikes(bottom, found):
    assert traps(level(f"S.... ##..# ##..# ##..# ##{bottom}# #####")) == found


@pytest.mark.parametrize("name", ALL)
def test_coins_are_free_of_the_ground_and_flags_are_in_order(name):
    layout = Run(level_of(name)).layout
    for coin in (layout.objects[index] for index in layout.all[Kind.COIN]):
        assert not blocked(layout.level, coin.x, coin.y, 2_700), coin
        assert layout.level.cell(coin.x // TILE, coin.y // TILE) != Cell.SPIKES, coin
    if name in CAMPAIGN:
        orders = [layout.objects[mark.state.checkpoint].order for mark in marks_of(name)[:-1]]
        assert orders == list(range(len(layout.all[Kind.CHECKPOINT]) + 1))
        assert all(obj.returns for obj in layout.objects if obj.flying)


@pytest.mark.parametrize("name", CAMPAIGN)
def test_a_block_that_waits_at_a_checkpoint_is_safe(name):
    run = Run(level_of(name))
    for mark in marks_of(name)[:-1]:
        dying = replace(mark.state.player, dead_steps=1)
        run.restore(mark.state._replace(player=dying, gone=frozenset()), 0, ())
        hold(run, 0, 3 * STEPS_PER_SECOND)
        assert run.state.score.deaths == 0, mark.at_ns / 1e9


def test_in_impact_a_broken_chain_comes_back_and_the_fall_from_it_keeps_the_later_flag():
    run = Run(level_of("impact"))
    (top,) = (mark for mark in marks_of("impact") if mark.state.player.x // TILE in (141, 142))
    run.restore(top.state, 0, ())
    commands = iter(commands_of("impact")[top.position :])
    while run.state.score.kills == top.state.score.kills:
        run.step(next(commands))
    (killed,) = (i for i in run.state.gone - top.state.gone if run.layout.objects[i].flying)
    run.state = run.state._replace(player=Player(174 * TILE, 27 * TILE))
    events = hold(run, 0, 150) + hold(run, LEFT, 40)
    assert EventKind.RETURN in [event.kind for event in events]
    assert killed in [enemy.obj for enemy in run.state.enemies]
    assert run.state.player.x < 172 * TILE
    assert (run.state.checkpoint, run.state.score.deaths) == (top.state.checkpoint, 0)


def test_midnight_leaves_time_to_spare_from_the_start_and_from_every_retry():
    run, (*starts, end) = Run(level_of("midnight")), marks_of("midnight")
    assert run.layout.level.deadline_steps == 60 * STEPS_PER_SECOND
    for start in starts:
        given = run.layout.objects[start.state.checkpoint].retry_steps or 60 * STEPS_PER_SECOND
        assert given > 1.3 * (end.state.won_at - start.state.step)


def test_the_first_level_offers_the_three_time_keys_in_its_first_15_seconds():
    """That is at the script's pace, so a player at half of it meets them within 30."""
    run = Run(level_of("first_steps"))
    for command in commands_of("first_steps")[: 15 * STEPS_PER_SECOND]:
        run.step(command)
    passed = " ".join(obj.text for obj in run.layout.objects if obj.x < run.state.player.x)
    assert all(key in passed for key in ("{pause}", "{slow_motion}", "{hitstop}"))
