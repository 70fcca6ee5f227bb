"""Switches, doors, blades, chargers and the deadline, and what focus and rewind do to them."""

from dataclasses import replace

import pytest

from game.world.deadline import clock_stopped, steps_left
from game.world.level import TILE, Kind
from game.world.machinery import blade_at, time_left
from game.world.run import Run
from game.world.state import EventKind, Machinery
from tests.world.maps import DASH, FOCUS, JUMP, LEFT, REWIND, RIGHT, box, flat, hold, level, until


def gate(door_x=6, row="S...........", **switch):
    return Run(flat(row, box(Kind.SWITCH, 2, 0, **switch), box(Kind.DOOR, door_x, -5, 1, 6)))


def is_open(run):
    return time_left(run.layout, run.state, "") > 0


def kinds(events):
    return [event.kind for event in events]


def is_dead(state):
    return state.player.dead_steps > 0


def test_a_door_is_a_wall_until_a_switch_with_its_own_link_is_touched():
    for link, stops_at in ("", 11.6), ("other", 5.6):
        run = gate(link=link)
        events = hold(run, RIGHT, 100) + hold(run, RIGHT | DASH, 200)
        assert run.state.player.x / TILE == stops_at
        assert kinds(events).count(EventKind.SWITCH) == 1


@pytest.mark.parametrize(("command", "steps"), [(0, 30), (FOCUS, 150)])
def test_a_door_counts_from_leaving_its_switch_and_focus_makes_it_last_five_times_longer(
    command, steps
):
    run = gate(open_steps=30)
    hold(run, RIGHT, 30)
    hold(run, command, 300)
    assert (time_left(run.layout, run.state, ""), run.state.energy) == (1_000, 2_500)
    until(run, LEFT | command, lambda state: state.player.x <= 2.5 * TILE - 8_500)
    assert until(run, command, lambda state: not is_open(run)) == steps - 1
    assert run.state.recent[-1][:2] == (EventKind.DOOR_SHUT, run.state.step)


def test_focus_with_no_energy_slows_nothing():
    run = gate()
    run.state = run.state._replace(energy=0)
    hold(run, FOCUS, 10)
    assert run.state.machinery.time == 10_000


@pytest.mark.parametrize(("way", "stops_at"), [(RIGHT, 11.6), (LEFT, 0.4)])
def test_a_door_that_shuts_on_the_block_lets_it_out_either_way(way, stops_at):
    run = gate(open_steps=100)
    until(run, RIGHT, lambda state: state.player.x > 6 * TILE)
    until(run, 0, lambda state: not is_open(run))
    hold(run, way, 150)
    assert (run.state.player.x / TILE, run.state.player.y / TILE) == (stops_at, 0.6)


def test_a_trapdoor_is_a_floor_and_is_drawn_to_whole_cells():
    trapdoor = box(Kind.DOOR, 1.2, 0.9, 1.9, 0.5)
    run = Run(level("S... #..# #..# ####", trapdoor, box(Kind.SWITCH, 3.4, 0)))
    hold(run, RIGHT, 18)
    hold(run, 0, 50)
    assert (run.state.player.y / TILE, run.state.player.grounded) == (0.6, True)
    hold(run, RIGHT, 30)
    hold(run, LEFT, 80)
    assert run.state.player.y / TILE == 2.6


@pytest.mark.parametrize("timeless", [False, True])
def test_a_rewind_undoes_a_switch_unless_it_is_timeless(timeless):
    run = gate(timeless=timeless)
    hold(run, RIGHT, 50)
    hold(run, REWIND, 50)
    assert (run.state.player.x, is_open(run)) == (TILE // 2, timeless)


def test_timeless_doors_and_blades_go_on_forwards_in_a_rewind():
    run = gate(timeless=True, open_steps=60)
    hold(run, 0, 100)
    until(run, RIGHT, lambda state: state.player.x >= 2.5 * TILE + 8_500)
    assert until(run, REWIND, lambda state: not is_open(run)) == 59
    assert run.state.timeless.time - run.state.machinery.time == 2 * 59_000


def test_a_respawn_turns_timeless_switches_off_and_rewinding_it_turns_them_on_again():
    run = gate(row="S...^.......", timeless=True)
    until(run, RIGHT, is_dead)
    hold(run, 0, 80)
    assert not is_open(run)
    hold(run, REWIND, 200)
    assert (run.state.step, is_open(run)) == (0, True)


@pytest.mark.parametrize("touches_it_again", [False, True])
def test_a_timeless_switch_that_was_on_at_the_flag_stays_on_through_a_death(touches_it_again):
    doors = box(Kind.DOOR, 5, -5, 1, 6), box(Kind.DOOR, 11, -5, 1, 6)
    run = Run(flat("^.S.....C....^", box(Kind.SWITCH, 3, 0, timeless=True), *doors))
    until(run, RIGHT, lambda state: state.player.x > 10 * TILE)
    until(run, LEFT if touches_it_again else RIGHT, is_dead)
    hold(run, 0, 80)
    assert (run.state.player.x / TILE, is_open(run)) == (8.5, True)


def test_a_door_that_the_block_holds_open_shuts_when_it_leaves():
    run = gate(open_steps=100)
    until(run, RIGHT, lambda state: state.player.x > 6 * TILE)
    assert EventKind.DOOR_SHUT not in kinds(hold(run, 0, 200))
    assert kinds(hold(run, RIGHT, 40)) == [EventKind.DOOR_SHUT]


def test_a_charger_keeps_the_energy_full_for_as_long_as_the_block_is_on_it():
    run = Run(flat("S.......", box(Kind.CHARGER, 0, -3, 2)))
    hold(run, FOCUS, 400)
    assert run.state.energy == 2_500
    hold(run, FOCUS | RIGHT, 400)
    assert run.state.energy == 0


@pytest.mark.parametrize(("command", "slower"), [(0, 1), (FOCUS, 5)])
def test_a_blade_kills_and_moves_in_every_step_of_focus(command, slower):
    blade = box(Kind.BLADE, 4, 0, dx=-8 * TILE, period_steps=100)
    run, places = Run(flat("S.......", blade)), []
    while not is_dead(run.state):
        run.step(command)
        places.append(blade_at(blade, run.state.machinery.time)[0])
    assert len(set(places)) == len(places) == pytest.approx(21.7 * slower, abs=1)


@pytest.mark.parametrize(("x", "y", "dies"), [(0.8, -0.9, False), (-0.5, -1.6, True)])
def test_the_corner_of_a_round_blades_box_is_safe(x, y, dies):
    run = Run(flat("S...", box(Kind.BLADE, x - 0.2, y - 0.5 * (not dies), 2, 2)))
    run.step(0)
    assert is_dead(run.state) == dies


def test_a_level_with_no_machinery_keeps_no_local_time_so_its_hashes_are_as_released():
    run = Run(flat("S..."))
    hold(run, FOCUS, 20)
    hold(run, REWIND, 10)
    assert run.state.machinery == run.state.timeless == Machinery()


def timed(row, *extra):
    return Run(replace(flat(row, *extra), deadline_steps=200))


def left(run):
    return steps_left(run.layout.level, run.state)


def test_the_deadline_counts_down_a_rewind_wins_time_back_and_midnight_kills():
    run = timed("S...")
    hold(run, 0, 150)
    hold(run, REWIND, 40)
    assert left(run) == 90
    assert kinds(hold(run, 0, 100)) == [EventKind.TIME_UP, EventKind.DEATH]
    hold(run, REWIND, 30)
    assert (left(run), is_dead(run.state)) == (20, False)
    assert steps_left(flat("S."), run.state) is None


@pytest.mark.parametrize(("retry_steps", "gets"), [(0, 200), (70, 70)])
def test_after_midnight_a_checkpoint_gives_its_own_time_every_time(retry_steps, gets):
    run = timed("S.....", box(Kind.CHECKPOINT, 2, 0, retry_steps=retry_steps))
    for _ in range(3):
        until(run, RIGHT, is_dead)
        until(run, 0, lambda state: not is_dead(state))
        assert (left(run), run.state.player.x / TILE) == (gets, 2.5)


@pytest.mark.parametrize(("wait", "after"), [(0, 120), (150, 200)])
def test_a_death_costs_time_and_one_that_runs_past_midnight_is_a_retry(wait, after):
    run = timed("S.^")
    hold(run, 0, wait)
    until(run, RIGHT, is_dead)
    until(run, 0, lambda state: not is_dead(state))
    assert left(run) == pytest.approx(after, abs=10)


def test_the_goal_stops_the_clock_and_the_machinery():
    run = timed("S.G.", box(Kind.BLADE, 0, -5))
    until(run, RIGHT, lambda state: state.won_at)
    then = left(run), run.state.machinery
    assert EventKind.TIME_UP not in kinds(hold(run, 0, 400))
    assert (left(run), run.state.machinery) == then
    assert clock_stopped(run.layout.level, run.state)


@pytest.mark.parametrize(("orders", "kept"), [((0, 0), 2.5), ((1, 2), 5.5)])
def test_going_back_past_an_earlier_checkpoint_keeps_the_later_one(orders, kept):
    flags = (box(Kind.CHECKPOINT, x, 0, order=n) for x, n in zip((2, 5), orders, strict=True))
    run = Run(flat("S.......", *flags))
    hold(run, RIGHT, 100)
    hold(run, LEFT, 120)
    assert run.layout.objects[run.state.checkpoint].x / TILE == kept


def test_an_enemy_that_returns_does_so_after_the_kill_has_faded_and_never_onto_the_block():
    run = Run(flat("S.........", box(Kind.ENEMY, 4, 0, flying=True, returns=True)))
    hold(run, DASH, 400)
    assert (run.state.score.kills, run.state.enemies) == (1, ())
    assert kinds(hold(run, RIGHT, 60)) == [EventKind.RETURN]
    assert (len(run.state.enemies), run.state.score.deaths) == (1, 0)


@pytest.mark.parametrize("dy", [-4, -8, -14, -40])
@pytest.mark.parametrize("jump_at", range(0, 250, 25))
def test_a_lift_catches_a_block_that_jumps_from_it(dy, jump_at):
    run = Run(level("S.. ... ...", box(Kind.MOVER, 0, 1, 3, 0.5, dy=dy * TILE)))
    run.state.player.y = 6_000
    hold(run, 0, jump_at)
    hold(run, JUMP, 500)
    assert (run.state.score.deaths, run.state.player.riding) == (0, 1)
