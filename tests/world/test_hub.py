"""A goal that is a clock's hub, and the finale of Midnight, which is built round one.

That the finale's door needs focus is shown in test_gates.py.
"""

from dataclasses import replace
from itertools import product

import pytest

from game.world.hub import touched_hub
from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.run import Run
from game.world.state import EventKind
from tests.world.maps import REWIND, RIGHT, box, flat, hold, random_commands, until
from tests.world.reach import cells_near, cells_of, reachable, unlocking_switch
from tests.world.tries import commands_of, inputs_of, level_of, marks_of, play


def corridor(*extra, link="hub"):
    """A hub to run through, and then the timeless switch that unlocks it."""
    hub = box(Kind.GOAL, 5, 0, link=link, clock_radius=3 * TILE)
    switch = box(Kind.SWITCH, 12, 0, link="hub", timeless=True)
    return Run(flat("S" + "." * 13, hub, switch, *extra))


def test_a_locked_hub_is_passed_and_an_open_one_is_won_in_a_rewind():
    run = corridor()
    steps = until(run, RIGHT, lambda state: state.timeless.on)
    assert not run.state.won_at
    events = hold(run, REWIND, steps)
    assert [event.kind for event in events] == [EventKind.WIN]
    assert (run.state.player.x, run.state.player.y) == run.layout.hubs[0].centre
    assert steps < run.timer_steps < 2 * steps


def test_a_hub_with_no_link_is_open_and_stays_where_it_is_put():
    run = corridor(link="")
    until(run, RIGHT, lambda state: state.won_at)
    high = Run(flat("S......", box(Kind.GOAL, 4, -3, clock_radius=TILE)))
    hold(high, RIGHT, 200)
    assert not high.state.won_at


def test_a_dead_block_does_not_win():
    run = corridor(link="")
    until(run, RIGHT, lambda state: state.won_at)
    assert touched_hub(run.layout, run.state)
    dead = run.state._replace(player=replace(run.state.player, dead_steps=5))
    assert not touched_hub(run.layout, dead)


def test_shots_hang_in_the_air_once_the_clock_has_stopped():
    run = corridor(box(Kind.TURRET, 13, -3, period_steps=30), link="")
    until(run, RIGHT, lambda state: state.won_at)
    shots = run.state.shots
    assert not hold(run, 0, 100)
    assert run.state.shots == shots != ()


def test_in_the_finale_only_a_rewind_or_a_death_leads_away_from_the_hubs_switch():
    """Not to the hub, nor to a flag, which would keep the switch on through a death."""
    layout = Run(level_of("midnight")).layout
    (hub,) = layout.hubs
    assert layout.all[Kind.GOAL] == (layout.objects.index(hub),)
    switch = unlocking_switch(layout, hub)
    wanted = cells_near(hub, 2 * TILE)
    for index in layout.all[Kind.CHECKPOINT]:
        wanted |= cells_of(layout.objects[index])
    for start in cells_near(switch, layout.tuning.coin_reach):
        assert not wanted & reachable(layout, start)
    higher = switch.x // TILE, switch.y // TILE - 3
    assert wanted & reachable(layout, higher), "the bound cannot tell a deep shaft from a shallow"


def at_the_switch():
    run = Run(level_of("midnight"))
    switch = run.layout.objects.index(unlocking_switch(run.layout, *run.layout.hubs))
    commands = iter(commands_of("midnight"))
    while switch not in dict(run.state.timeless.on):
        run.step(next(commands))
    return run, switch


@pytest.mark.parametrize("wait_steps", [1, 3 * STEPS_PER_SECOND])
def test_a_death_in_the_shaft_locks_the_hub_again_but_can_still_be_rewound(wait_steps):
    run, switch = at_the_switch()
    until(run, 0, lambda state: state.player.dead_steps)
    until(run, 0, lambda state: not state.player.dead_steps)
    hold(run, 0, wait_steps)
    assert switch not in dict(run.state.timeless.on)
    until(run, REWIND, lambda state: state.won_at)
    assert run.state.score.deaths == 0


@pytest.mark.parametrize(("seed", "steps_in"), list(product(range(3), range(0, 300, 60))))
def test_after_any_mess_in_the_finale_a_death_sets_it_up_to_be_won(seed, steps_in):
    """The script is dropped part of the way, for random keys. Then it is played from the flag."""
    run = Run(level_of("midnight"))
    *_, flag, _ = marks_of("midnight")
    commands = commands_of("midnight")[flag.position :]
    wait = commands.index(0)
    go = next(n for n in range(wait, len(commands)) if commands[n])
    run.restore(flag.state, 0, ())
    for command in [*commands[: go + steps_in], *random_commands(seed, 300)]:
        run.step(command)
    if run.state.won_at:
        return
    until(run, RIGHT, lambda state: state.player.dead_steps, most=5_000)  # by midnight at least
    until(run, 0, lambda state: not state.player.dead_steps)
    period = run.layout.objects[run.layout.all[Kind.TURRET][-1]].period_steps
    until(run, 0, lambda state: (state.step - flag.state.step - go + 6) % period == 0)
    for command in [RIGHT] * 6 + list(commands[go:]):  # The script waits a little past the flag.
        run.step(command)
    assert run.state.won_at


def test_the_finales_hitstops_land_inside_focus_which_then_goes_on():
    run = Run(level_of("midnight"))
    *_, flag, end = marks_of("midnight")
    run.restore(flag.state, 0, ())
    at_kills, just_after = [], []

    def note(director, events):
        scales = sorted(hold.scale for hold in director.clock.holds)
        if len(just_after) < len(at_kills):
            just_after.append(scales)
        if any(event.kind is EventKind.KILL for event in events):
            at_kills.append((scales, director.clock.effective_scale))

    inputs = [line for line in inputs_of("midnight") if line.at_ns >= flag.at_ns]
    play(run, inputs, end.at_ns + 10**8, flag, note)
    assert at_kills == [([0, 0.3], 0)] * 6
    assert just_after == [[0.3]] * 6
    assert run.state.won_at
