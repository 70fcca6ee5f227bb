"""Where the clock meets the world: holds from events, even motion, and exact replays."""

from itertools import pairwise
from random import Random

import pytest

from game.render.frost import crystals
from game.saves.replays import load_replay, save_replay
from game.saves.store import Store
from game.scripting import report
from game.view.scene.scene import player_position
from game.world import replay as replays
from game.world.level import TILE, Kind
from game.world.replay import Playback
from game.world.state import EventKind, state_hash
from tests.memory import tracing_memory
from tests.world.maps import ARENA, box, flat


def test_a_kill_freezes_the_moment_of_impact_for_80_ms(play):
    rig = play(flat("S..F.........F"), "0 tap dash")
    assert rig.run(0.0799)["kills"] == 0
    pictures = []
    for seconds in 0.0001, 0.0799:
        assert rig.run(seconds)["effective_scale"] == 0
        run = rig.game.director.run
        assert run.state.recent[-1].kind is EventKind.KILL
        assert list(player_position(run, rig.game.clock.alpha)) == rig.sample["player"]
        pictures.append((rig.draw_list().scenery.phases, rig.sample["state_hash"]))
    assert pictures[0] == pictures[1]
    assert (rig.run(0.0001)["effective_scale"], rig.sample["hitstops"]) == (1, 1)


def test_the_last_kill_gives_a_third_speed_until_one_and_a_half_real_seconds_later(play):
    rig = play(flat("S..F...."), "0 tap dash", fps=10)
    scales = [rig.run(seconds)["effective_scale"] for seconds in (0.08, 0.08, 1.419, 0.001)]
    assert scales == [0, 0.3, 0.3, 1]
    assert rig.sample["world_time"] == pytest.approx(0.08 + 1.42 * 0.3)


def test_focus_lasts_while_held_and_a_full_bar_buys_five_real_seconds(play):
    rig = play(script="0 press focus\n1 release focus\n2 press focus", fps=10)
    scales = [rig.run(seconds)["effective_scale"] for seconds in (0.9, 0.2, 5, 0.1)]
    assert (scales, rig.sample["energy"]) == ([0.3, 1, 0.3, 1], 0)


def test_fast_forward_doubles_the_speed_while_held(play):
    script = "0 press fast_forward\n1 release fast_forward"
    assert play(script=script, fps=30).run(2)["world_time"] == 3


@pytest.mark.parametrize("fps", [8, 15, 30, 60])
def test_fast_forward_is_not_mistaken_for_a_stall(play, fps):
    rig = play(script="0 press fast_forward\n1 release fast_forward", fps=fps)
    rig.game.director.set_speed(extra=4)
    assert (rig.run(1)["world_time"], rig.game.clock.dropped_time) == (8, 0)
    rig.game.director.set_speed(extra=1)
    assert rig.game.clock.max_sub_steps == 16


def test_step_takes_one_step_with_the_menu_and_the_frost_out_of_the_way(play):
    rig = play(script="0 press right\n0.1 tap pause")
    before = rig.run(0.5)
    rig.tap("step")
    after = rig.run(0.1)
    assert (after["steps"], after["paused"]) == (before["steps"] + 1, True)
    assert after["player"][0] > before["player"][0]
    assert (after["menu_opacity"], rig.game.glass.take_frame().growth) == (0, 0)
    rig.tap("down")
    assert rig.sample["menu_opacity"] == 1


def strides(rig, fps, where):
    places = [rig.run(1 / fps) and where() for _ in range(60)]
    return [abs(after - before) for before, after in pairwise(places)]


def test_motion_is_even_at_a_third_speed(play):
    rig = play(flat("S" + "." * 20), "0 press right\n0.2 tap slow_motion", fps=144)
    rig.run(0.25)
    game = rig.game
    moves = strides(rig, 144, lambda: player_position(game.director.run, game.clock.alpha)[0])
    assert moves == pytest.approx([9.5 * 0.3 / 144] * 59, rel=0.001)


@pytest.mark.parametrize(("script", "scale"), [("", 1), ("0.1 tap slow_motion", 0.3)])
def test_motion_in_the_cold_is_even_at_144_fps(play, script, scale):
    flyer, cold = box(Kind.ENEMY, 2, -3, 12, flying=True), box(Kind.COLD, 4, -6, 10, 6)
    rig = play(flat("S" + "." * 20, flyer, cold), script, fps=144)
    rig.run(0.2)
    # The first glow is the enemy's.
    moves = strides(rig, 144, lambda: rig.draw_list().scenery.glows[0][0])
    assert moves == pytest.approx([220 * 125 / TILE * 0.4 * scale / 144] * 59, rel=0.002)


def hashes_of_steps(rig):
    """A list that gains the state's hash at each step from now on."""
    run, hashes = rig.game.director.run, []
    step = run.step

    def noted(command):
        events = step(command)
        hashes.append(state_hash(run.state))
        return events

    run.step = noted
    return hashes


def random_script(chance, seconds):
    lines, at = [], 0.0
    while (at := at + chance.expovariate(12)) < seconds:
        action = chance.choice(
            ["left", "right", "right", "jump", "jump", "dash", "dash", "focus", "rewind", "hitstop"]
        )
        lines += [f"{at:.4f} press {action}", f"{at + chance.uniform(0, 0.3):.4f} release {action}"]
        if chance.random() < 0.05:
            action = chance.choice(["pause", "step"])
            lines += [f"{at:.4f} tap {action}", f"{at + 0.1:.4f} tap pause"]
            at += 0.1
    return "\n".join([*lines, f"{seconds / 2} tap slow_motion"])


@pytest.mark.parametrize("seed", range(6))
def test_random_play_replays_to_the_same_hash_at_every_step_at_other_rates(play, tmp_path, seed):
    chance = Random(seed)
    frames_ns = [chance.randint(1, 40) * 10**6 for _ in range(30)] + [400 * 10**6]
    rig = play(ARENA, random_script(chance, 9), intervals_ns=frames_ns)
    played = hashes_of_steps(rig)
    final = rig.run()
    assert final["hitstops"] > 0 < final["dropped_time"] and len(set(played)) > 150
    save_replay(tmp_path / "run.replay", rig.game.playthrough.recording())

    for fps in 8, chance.choice([30, 60, 144, 240]):
        rig = play(fps=fps)
        rig.game.playthrough.watch_playback(Playback(load_replay(tmp_path / "run.replay")))
        replayed = hashes_of_steps(rig)
        rig.run(len(played) * 0.008)
        assert replayed == played


def test_half_game_speed_gives_the_same_states_for_the_same_commands(play):
    lines = [(0.1, "press right"), (0.3, "press jump"), (0.5, "tap dash"), (0.9, "press rewind")]
    runs = []
    for speed in 1, 0.5:
        store = Store()
        store.settings.game_speed, store.settings.hitstop = speed, False  # Holds are real time.
        rig = play(ARENA, "\n".join(f"{at / speed} {what}" for at, what in lines), store=store)
        runs.append(hashes_of_steps(rig))
        assert rig.run(1.2 / speed)["world_time"] == 1.2
    assert runs[0] == runs[1]


@pytest.mark.parametrize("script", ["", "0 tap pause"])
def test_a_game_that_is_left_alone_stops_growing(play, monkeypatch, script):
    monkeypatch.setattr(replays, "MOST_STEPS", 250)
    monkeypatch.setattr(report, "KEPT_FRAMES", 10)
    rig = play(flat("S."), script, fps=40, drawn=True)
    rig.game.draw_list = rig.app.renderer.draw = lambda *_: None  # timed as if drawn, but quicker
    rig.run(11)
    crystals.sheet().result()  # A thread unpacks it, and must not still be allocating.
    sizes = []
    with tracing_memory() as kept_bytes:
        for _ in range(2):
            rig.run(11)  # long enough to replace all of history
            sizes.append(kept_bytes())
    assert sizes[1] - sizes[0] < 1_000
    assert 10 <= len(rig.app.report.frame_ms) == len(rig.app.report.host_ms) <= 20
