"""The world with nothing drawn: its speed, a seek in a long replay, and loading a level."""

import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.timing import Row, cpu_ns
from dashclock import FakeTime
from game import gc_control
from game.desktop.fonts import Manrope
from game.levels.loading import find_level, load_level
from game.play.campaign import ALL, PLAYGROUND
from game.play.director import game_clock
from game.play.game import Game
from game.saves.best_runs import BestRuns
from game.saves.store import Store
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Playback, Recorder, Replay
from game.world.state import Button
from scripts.record_replays import record

TURNS = 3


def milliseconds(work: Callable[[], object]) -> float:
    start_ns = cpu_ns()
    work()
    return (cpu_ns() - start_ns) / 1e6


def step_us(replay: Replay) -> float:
    """Making a playback takes every step, with its history, snapshots and hashes."""
    turns = [milliseconds(partial(Playback, replay)) for _ in range(TURNS)]
    return 1_000 * statistics.median(turns) / len(replay.commands)


def ten_minutes(winning: Replay) -> Replay:
    """Most of the way through the level, and then to and fro there, with rewinds."""
    opening = winning.commands[: len(winning.commands) * 3 // 4]
    to_and_fro = [Button.LEFT] * 90 + [Button.REWIND] * 40 + [Button.RIGHT | Button.JUMP] * 60
    run = winning.new_run()
    recorder = Recorder(run)
    for command in (*opening, *islice(cycle(to_and_fro), 600 * STEPS_PER_SECOND - len(opening))):
        run.step(command)
        recorder.add(command)
    return recorder.replay()


def slowest_seek_ms(replay: Replay) -> float:
    """Just before a snapshot is as far from the last one as a seek can land."""
    game = Game(replay.level, (1280, 720), game_clock(FakeTime()), Store(), Manrope())
    game.playthrough.watch_playback(Playback(replay))
    ends = range(2 * STEPS_PER_SECOND - 1, len(replay.commands), 6 * STEPS_PER_SECOND)
    return max(milliseconds(partial(game.playthrough.viewer.playback.seek, end)) for end in ends)


def load_ms(replay: Replay) -> float:
    """From the menu's choice to the first draw list, with a ghost read from its file."""
    turns = []
    with tempfile.TemporaryDirectory() as folder:
        store = Store(None, Path(folder))
        BestRuns(store.data_folder, store.records).won(replay, coins=0)
        store.save_records()
        for _ in range(TURNS):
            title = load_level(find_level(PLAYGROUND))
            game = Game(
                title, (1280, 720), game_clock(FakeTime()), Store(None, Path(folder)), Manrope()
            )
            game.draw_list(0)
            play = partial(game.playthrough.play, replay.level.name)
            turns.append(milliseconds(play) + milliseconds(partial(game.draw_list, 0)))
            assert game.mode.ghost
    return statistics.median(turns)


def rows() -> list[Row]:
    replays = {name: record(name) for name in ALL}
    gc_control.freeze()  # as the game does once it has started
    steps_us = {name: step_us(replay) for name, replay in replays.items()}
    busiest = max(steps_us, key=steps_us.__getitem__)
    seek_ms = slowest_seek_ms(ten_minutes(replays[busiest]))
    return [
        Row(
            f"A step of {busiest}",
            steps_us[busiest],
            None,
            "",
            "µs",
        ),
        Row("The slowest seek in ten minutes", seek_ms, None, "", "ms"),
        Row(
            "The slowest level to load, with its ghost",
            max(map(load_ms, replays.values())),
            None,
            "",
            "ms",
        ),
    ]
