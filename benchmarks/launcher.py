"""What the `dashclock` command costs: in a live frame, in a replay, on the disk and over an hour.

The window is SDL's dummy one, so that the cost of showing a picture does not hide ours.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import Row
from dashclock.testing import launch

ROOT = Path(__file__).parents[1]
GAME = ROOT / "benchmarks" / "launched_game.py"
MINUTE = 60 * 60  # in frames
HOUR = 60 * MINUTE


def run(*words: object) -> tuple[float, float, float]:
    """The processor's ms for a frame and the traced MB, as the game prints them, and all the s."""
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *map(str, words)]
    start = seconds_used()
    ran = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    frame_ms, peak_mb = map(float, ran.stdout.split()[-2:])
    return frame_ms, peak_mb, seconds_used() - start


def seconds_used() -> float:
    """By our child processes. Only Windows cannot tell, and there it is real time."""
    return time.perf_counter() if sys.platform == "win32" else sum(os.times()[2:4])


def minute_rows(recording: Path) -> list[Row]:
    def plain_ms() -> float:
        return run(GAME, 800, MINUTE // 6, "live")[0]

    before_ms = plain_ms()
    live_ms = run("-m", "dashclock", "--record", recording, GAME, 800, MINUTE, "live")[0]
    added_ms = live_ms - (before_ms + plain_ms()) / 2

    replay = "-m", "dashclock", "--replay", recording, "--headless", GAME, 800, MINUTE, "live"
    turns = [(run(*replay)[2], run(GAME, 800, MINUTE, "bare")[2]) for _ in range(3)]
    replay_s, bare_s = map(statistics.median, zip(*turns, strict=True))
    return [
        Row("Added to a live frame at 800x600", added_ms, None, "", "ms", 0.5),
        Row("Replaying a minute, with the start", replay_s, bare_s, "bare game", "s", 1.3 * bare_s),
        Row("A minute's recording", recording.stat().st_size / 1000, None, "", "KB", 50),
    ]


def hour_rows(recording: Path) -> list[Row]:
    """On a test's time and in a small window, or it would take the hour."""
    with launch(GAME, args=["100", str(2 * HOUR), "memory"]) as game:
        while game.time < 3600:
            game.tap("left")
            game.run(0.2)
        game.save(recording)
        playing_mb = game.value("tracemalloc.get_traced_memory()[1]") / 1e6
    flags = "--replay", recording, "--headless", "--until", 3599.99
    replaying_mb = run("-m", "dashclock", *flags, GAME, 100, HOUR, "memory")[1]
    return [
        Row("Most memory added in an hour, and in saving it", playing_mb, None, "", "MB", 20),
        Row("Most memory added in replaying it", replaying_mb, None, "", "MB", 20),
        Row("That hour's recording", recording.stat().st_size / 1000, None, "", "KB", 60 * 50),
    ]


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return minute_rows(Path(folder, "minute.rec")) + hour_rows(Path(folder, "hour.rec"))
