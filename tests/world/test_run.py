"""Rewind, and playing a run back to any step."""

import gc
import sys
from dataclasses import replace
from random import Random

import pytest

from game.world import replay as replays
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.replay import Diverged, Playback, Recorder
from game.world.run import Run
from game.world.state import EventKind
from game.world.tuning import Tuning, added_since
from tests.world.maps import (
    ARENA,
    DASH,
    FOCUS,
    REWIND,
    RIGHT,
    WORKS,
    box,
    flat,
    hold,
    played,
    random_commands,
    until,
)
from tests.world.tries import commands_of, level_of


@pytest.mark.parametrize("seed", range(8))
def test_rewinding_n_steps_restores_the_earlier_state_apart_from_its_price(seed):
    chance, run, states = Random(seed), Run(ARENA), []
    for command in random_commands(seed, chance.randint(200, 1_200), rewinds=False):
        states.append(run.state)
        run.step(command & ~FOCUS)
    steps = chance.randint(1, len(states))
    assert hold(run, REWIND, steps) == [], "no event fires on the way back"
    assert run.state == states[-steps]._replace(energy=2_500 - 2 * steps)
    assert run.timer_steps == len(states) + steps


def test_rewind_undoes_a_death_a_kill_and_a_coin_and_each_counts_once():
    run = Run(flat("So.F....^"))
    for _ in range(2):
        events = hold(run, DASH | RIGHT, 90)
        assert run.state.player.dead_steps
        assert [event.kind for event in events].count(EventKind.KILL) == 1
        assert run.state.score == (0, 1, 1, 1)
        hold(run, REWIND, 90)
        state = run.state
        assert (state.score, state.gone, len(state.enemies)) == ((0, 0, 0, 0), set(), 1)


@pytest.mark.parametrize(("row", "reward"), [("S.o......", 300), ("S.F......", 750)])
def test_a_coin_or_a_kill_pays_the_same_on_every_try_and_a_rewind_takes_it_back(row, reward):
    run = Run(flat(row))
    run.state = run.state._replace(energy=1_000)
    for _ in range(3):
        before = run.state.energy
        hold(run, DASH, 20)
        assert run.state.energy == before + reward
        hold(run, REWIND, 20)
        assert before - 40 <= run.state.energy < before


def test_under_rules_2_it_pays_once_and_a_rewind_keeps_the_gain():
    run, energies = Run(flat("S.F......"), Tuning(**added_since(2))), []
    run.state = run.state._replace(energy=1_000)
    for _ in range(3):
        hold(run, DASH, 20)
        hold(run, REWIND, 20)
        energies.append(run.state.energy)
    assert energies == [1_750 - price for price in (40, 80, 120)]


@pytest.mark.parametrize(("after", "before"), [(1, 1), (5, 10), (30, 10), (10, 60), (60, 30)])
def test_crossfires_last_door_is_passed_on_a_retry_of_the_kill_that_pays_for_it(after, before):
    commands, run = commands_of("crossfire"), Run(level_of("crossfire"))
    kills = [n for n, c in enumerate(commands) if EventKind.KILL in [e.kind for e in run.step(c)]]
    end, back = kills[-1] + after, kills[-1] - before
    retry = [*commands[:end], *[REWIND] * (end - back), *commands[back:]]
    state = played(level_of("crossfire"), retry).state
    assert (state.won_at, state.score) == (run.state.won_at, run.state.score)


def test_a_rewind_gives_back_what_focus_spent_less_its_own_price():
    run = played(flat("S."), [FOCUS] * 100)
    hold(run, REWIND, 60)
    assert run.state.energy == 2_500 - 40 * 13 - 60 * 2


@pytest.mark.parametrize("left", [0, 300])
def test_the_full_bar_of_a_respawn_cannot_be_taken_back_past_the_death(left):
    run = Run(flat("S...^"))
    run.state = run.state._replace(energy=left)
    until(run, RIGHT, lambda state: state.player.dead_steps)
    hold(run, 0, 60)
    assert run.state.energy == 2_500
    hold(run, REWIND, 70)
    assert run.state.energy <= left


@pytest.mark.parametrize("seed", range(6))
def test_no_rewind_leaves_more_energy_than_there_was_at_that_moment(seed):
    ordinary = replace(WORKS, objects=tuple(o._replace(timeless=False) for o in WORKS.objects))
    run, energy_at, rewinds = Run(ordinary), {0: 2_500}, 0
    for command in random_commands(seed, 4_000):
        run.step(command)
        if run.rewinding:
            assert run.state.energy <= energy_at[run.state.step]
            rewinds += 1
        energy_at[run.state.step] = run.state.energy
    assert rewinds > 50


@pytest.mark.parametrize("open_steps", [0, 5])
def test_a_timeless_switch_pays_for_the_way_back_to_a_moment_with_no_energy(open_steps):
    run = Run(flat("S.......", box(Kind.SWITCH, 5, 0, timeless=True, open_steps=open_steps)))
    run.state = run.state._replace(energy=0)
    steps = until(run, RIGHT, lambda state: state.energy)
    hold(run, REWIND, steps)
    assert (run.state.step, run.state.energy) == (0, 2_500 - 2 * steps)


def test_a_flyer_that_returns_after_a_death_pays_again_and_a_coin_does_not():
    run = Run(flat("So.F....^"))
    until(run, DASH | RIGHT, lambda state: state.player.dead_steps)
    assert len(run.state.paid) == 2
    until(run, 0, lambda state: not state.player.dead_steps)
    run.state = run.state._replace(energy=1_000)
    hold(run, DASH, 20)
    assert (run.state.score.kills, run.state.energy) == (2, 1_750)


def test_a_full_bar_buys_ten_seconds_and_then_the_world_waits():
    run = played(flat("S."), [0] * 2_000)
    hold(run, REWIND, 2_000)
    assert (run.state.step, run.state.energy) == (2_000 - 10 * STEPS_PER_SECOND, 0)


def test_with_nothing_to_rewind_it_costs_nothing_and_a_win_is_final():
    run = Run(flat("S.G"))
    hold(run, REWIND, 10)
    assert (run.state.step, run.state.energy) == (0, 2_500)
    until(run, RIGHT, lambda state: state.won_at)
    hold(run, REWIND, 10)
    assert run.state.won_at == run.state.step - 10


def bytes_held_by(root):
    seen, waiting, total = set(), [root], 0
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type):
            seen.add(id(item))
            total += sys.getsizeof(item)
            waiting += gc.get_referents(item)
    return total


@pytest.mark.parametrize(("enemies", "steps", "kept"), [(56, 1_300, 1_250), (200, 400, 350)])
def test_history_stays_under_20_mb(enemies, steps, kept):
    crowd = [box(Kind.ENEMY, 9, -2 - n / 99, 9, flying=True) for n in range(enemies)]
    run = played(
        flat("S" + "." * 30, *crowd, box(Kind.COLD, 0, -9, 30, 9, celsius=-7)), [0] * steps
    )
    assert len(run.history) == kept
    assert bytes_held_by(run.history) < 20e6


def recorded(commands):
    run = Run(WORKS)
    recorder, states = Recorder(run), [(run.state, 0)]
    for command in commands:
        run.step(command)
        recorder.add(command)
        states.append((run.state, run.timer_steps))
    return recorder.replay(), states


@pytest.mark.parametrize("seed", range(3))
def test_a_seek_gives_what_playing_through_does_and_plays_on_from_there(seed):
    # The long rewind reaches back over two snapshots.
    commands = [*random_commands(seed, 700), *[0] * 600, *[REWIND] * 700, *random_commands(9, 300)]
    replay, states = recorded(commands)
    playback = Playback(replay)
    run = playback.run
    for position in [0, 249, 250, 1_500, len(commands), *Random(seed).sample(range(2_300), 12)]:
        playback.seek(position)
        assert (run.state, run.timer_steps) == states[position]
        assert run.previous is run.state
    playback.seek(1_499)
    for command in playback:
        run.step(command)
        assert (run.state, run.timer_steps) == states[playback.position]
    assert playback.finished


@pytest.mark.parametrize("steps", [0, 1, 124, 125, 250, 251])
def test_a_replay_of_any_length_plays_and_a_seek_stops_at_its_ends(steps):
    replay, states = recorded(random_commands(1, steps))
    playback = Playback(replay)
    playback.seek(10**9)
    assert playback.run.state == states[-1][0]
    playback.seek(-5)
    assert (playback.position, playback.run.state) == (0, states[0][0])


@pytest.mark.parametrize(("step", "between"), [(5, "0 and 125"), (260, "250 and 300")])
def test_a_divergence_names_the_steps_that_it_lies_between(step, between):
    replay, _ = recorded([0] * 300)
    commands = bytearray(replay.commands)
    commands[step] = FOCUS
    with pytest.raises(Diverged, match=f"between steps {between}$"):
        Playback(replace(replay, commands=bytes(commands)))


def test_a_recording_ends_at_its_limit_and_still_plays(monkeypatch):
    monkeypatch.setattr(replays, "MOST_STEPS", 250)
    replay, states = recorded(random_commands(1, 600))
    playback = Playback(replay)
    playback.seek(600)
    assert (len(replay.commands), playback.run.state) == (250, states[250][0])
