"""Input lag beside the usual loops of three peers, and the refreshes that the late start costs."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import moderngl
import pygame

from benchmarks.frames import SECOND, playing, timed_ms, winning
from benchmarks.loops import LOOPS, Peer, simulate
from benchmarks.timing import Row
from benchmarks.window import GAME
from dashclock import DisplayPacer
from game.play import campaign
from tests import sway
from tests.displays import LAG_TARGETS, MODELS, SETTLING_SECONDS, Display, Loop, game_on, watch

SECONDS = 30
SWAY_SECONDS = 10
SWAY_WORK_MS = 3.4  # about what a frame of the game takes there
SWAY_MOST_MS = 10


def rows() -> list[Row]:
    found = []
    for model, hz, reported, work_ms, most_ms in LAG_TARGETS:
        work = f"Lag, {model}, {hz} Hz, work {work_ms[0]} to {work_ms[1]} ms"
        display = Display(model, hz, reported, work_ms)
        with game_on(display) as app:
            ours = watch(app, display, SECONDS).lag_ms
        for name in LOOPS:
            theirs = simulate(name, Display(model, hz, reported, work_ms), SECONDS).lag_ms
            found.append(Row(work, ours, theirs, name, "ms", most_ms))
    return found


def work_of_winning_run_ms(level: str) -> list[float]:
    """Each frame's real work, in a picture so small that drawing it costs as little as on a GPU.

    It is the least of three runs, which leaves out the moments when the machine was busy.
    """
    script = winning(level)
    frames = 60 * script[-1].at_ns // SECOND
    runs = []
    for _ in range(3):
        with playing(level, script, size=(128, 72)) as app:
            runs.append([timed_ms(app.frame) for _ in range(frames)])
    return list(map(min, *runs))


def miss_rows() -> list[Row]:
    """Replays that work on each simulated driver, with the late start and without."""
    runs_ms = [work_of_winning_run_ms(level) for level in campaign.ALL]
    minutes = sum(map(len, runs_ms)) / 3600
    found = [Row("The worst work in a winning run", max(map(max, runs_ms)), None, "", "ms")]
    for model in MODELS:
        missed = {True: 0, False: 0}
        lags_ms = {True: [], False: []}
        for seed, work_ms in enumerate(runs_ms):
            for late_start in True, False:
                display = Display(model, 60, seed=seed)
                display.script_ms.extend(work_ms)
                result = Loop(display, late_start=late_start).watch(len(work_ms) / 60)
                missed[late_start] += result.repeats / minutes
                lags_ms[late_start].append(result.lag_ms)
        late_ms, early_ms = map(statistics.median, lags_ms.values())
        work = f"Winning runs, {model}: missed a minute"
        found.append(Row(work, missed[True], missed[False], "early start", "", missed[False] + 1))
        found.append(Row(f"Winning runs, {model}: lag", late_ms, early_ms, "early start", "ms"))
    return found


class RealDisplay:
    """An OpenGL window with vsync, in place of a simulated display.

    It is pygame's for every loop, because pyglet cannot open a window on Wayland. It logs when it
    reads and draws, between the lines in which Wayland logs its messages.
    """

    reported = sway.REFRESH_RATE

    def __init__(self) -> None:
        os.environ.setdefault("SDL_VIDEO_DOUBLE_BUFFER", "1")  # as the game does
        pygame.display.set_mode((256, 144), pygame.OPENGL | pygame.DOUBLEBUF, vsync=1)
        self.time = time.monotonic_ns
        self.sleep = time.sleep
        self.ctx = moderngl.get_context()
        self._polled_ns = 0

    def poll(self) -> None:
        self._polled_ns = self.time()
        pygame.event.get()

    def draw(self) -> None:
        self.ctx.clear()
        while self.time() < self._polled_ns + SWAY_WORK_MS * 1e6:
            pass
        print(f"read {self._polled_ns / 1e6} drawn {self.time() / 1e6}", file=sys.stderr)

    def flip(self) -> None:
        pygame.display.flip()


def lags_in_log_ms(log: str) -> list[float]:
    """From each reading of the input to sway's own time for the refresh that showed its picture.

    The end of the flip would not do: it does not wait in a loop that is slower than the display.
    """
    lags_ms = []
    drawn = None  # (read, drawn) for the picture that is about to be handed over
    handed_over = None  # the same, for the one that sway is about to show
    refresh_ms = 0
    for line in log.splitlines():
        if found := re.match(r"read (\S+) drawn (\S+)", line):
            drawn = float(found[1]), float(found[2])
        elif ".commit()" in line and drawn:
            handed_over = drawn
            drawn = None
        elif (found := re.search(r"wl_callback.\d+\.done\((\d+)", line)) and int(
            found[1]
        ) > refresh_ms:
            refresh_ms = int(found[1])  # rounded down
            if handed_over and handed_over[1] < refresh_ms + 1:
                lags_ms.append(refresh_ms + 0.5 - handed_over[0])
                handed_over = None
    return lags_ms


def our_loop(peer: Peer) -> None:
    display = peer.display
    pacer = DisplayPacer(display.reported)
    while peer.running:
        pacer.wait()
        display.poll()
        display.draw()
        pacer.flip(display.flip, display.ctx.finish)


def sway_rows() -> list[Row]:
    """Each figure is the median of three runs, taken in turns."""

    def loop_lag_ms(name: str) -> float:
        command = [sys.executable, "-m", "benchmarks.lag", name]
        logging = env | {"WAYLAND_DEBUG": "client"}
        log = subprocess.run(
            command, env=logging, capture_output=True, text=True, check=True
        ).stderr
        return statistics.median(lags_in_log_ms(log)[SETTLING_SECONDS * sway.REFRESH_RATE :])

    def game_lag_ms(late_start: bool) -> float:
        with tempfile.TemporaryDirectory() as home:
            settings = {"version": 1, "late_start": late_start}
            Path(home, "settings.json").write_text(json.dumps(settings), "utf-8")
            flags = ["--level", "playground", "--seconds", str(SWAY_SECONDS), "--report", "-"]
            printed = subprocess.check_output([*GAME, *flags], env=env | {"BLOCK_DASH_HOME": home})
        return float(json.loads(printed)["input_lag_ms"]["p50"])

    os.environ["SDL_AUDIODRIVER"] = "dummy"
    with sway.compositor() as env:
        turns = [
            [game_lag_ms(True), game_lag_ms(False), *map(loop_lag_ms, ["ours", *LOOPS])]
            for _ in range(3)
        ]
    late, early, ours, *peers = map(statistics.median, zip(*turns, strict=True))
    found = [Row("Lag on sway, the game", late, early, "early start", "ms", SWAY_MOST_MS)]
    for name, theirs in zip(LOOPS, peers, strict=True):
        work = f"Lag on sway, work {SWAY_WORK_MS} ms"
        found.append(Row(work, ours, theirs, name, "ms", SWAY_MOST_MS))
    return found


if __name__ == "__main__":
    LOOPS.get(sys.argv[1], our_loop)(Peer(RealDisplay(), SWAY_SECONDS))
