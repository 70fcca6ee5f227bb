"""The game in a real window, as its own process. It starts Xvfb, so it needs Linux."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.frames import winning, wiping
from benchmarks.timing import Row
from game.actions import Touch
from game.play import campaign
from game.resources import ASSETS
from tests.xvfb import desktop

GAME = [sys.executable, str(Path(__file__).parents[1] / "main.py")]
FRAME_MS = 1000 / 60
# Each prints a line as soon as its first frame has been shown.
OUR_START = """
import os, game.desktop.window as w, game.cli
flip = w.Window.flip
w.Window.flip = lambda self: (flip(self), print(flush=True), os._exit(0))
game.cli.main(["--level", "playground"])
"""
ARCADE_START = """
import os, arcade
window = arcade.Window(1280, 720)
window.clear(); window.flip(); print(flush=True); os._exit(0)
"""


@contextmanager
def screen() -> Iterator[tuple[dict[str, str], Path]]:
    with tempfile.TemporaryDirectory() as folder, desktop(Path(folder)) as env:
        # The peers were compiled when they were installed, so we must be allowed a cache too.
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        env["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        yield env | {"BLOCK_DASH_HOME": folder, "SDL_AUDIODRIVER": "dummy"}, Path(folder)


def frame_row(name: str, env: dict[str, str], level: str, script: Path, seconds: float) -> Row:
    """The mean time from frame to frame, which is 16.7 ms at 60 fps."""
    flags = ["--level", level, "--script", str(script), "--seconds", str(seconds), "--report", "-"]
    report = json.loads(subprocess.check_output([*GAME, *flags], env=env))
    fps = report["frames"] / seconds
    return Row(
        f"Window: {name}, {fps:.1f} fps, {report['quality']}", 1000 / fps, None, "", "ms", FRAME_MS
    )


def rows() -> list[Row]:
    with screen() as (env, folder):
        found = [
            frame_row(
                name, env, name, ASSETS / "scripts" / f"{name}.txt", winning(name)[-1].at_ns / 1e9
            )
            for name in campaign.ALL
        ]
        touches = [(at, what) for at, what in wiping(20) if isinstance(what, Touch)]
        lines = [f"{at / 1e9:.4f} touch {what.u:.4f} {what.v:.4f} 1" for at, what in touches]
        (folder / "wipe.txt").write_text("\n".join(["0 tap pause", *lines]))
        return [*found, frame_row("frosted pause", env, "playground", folder / "wipe.txt", 20)]


def start_ms(program: str, env: dict[str, str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", program], env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdout and child.stdout.readline(), "it showed no frame"
        return 1000 * (time.perf_counter() - start)


def start_rows() -> list[Row]:
    with screen() as (env, _):
        turns = [(start_ms(OUR_START, env), start_ms(ARCADE_START, env)) for _ in range(26)][1:]
    ours, arcade = map(statistics.median, zip(*turns, strict=True))
    return [Row("Process start to the first frame", ours, arcade, "arcade", "ms", 0.9 * arcade)]


def idle_rows() -> list[Row]:
    def cpu_seconds(pid: int) -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    with screen() as (env, _), subprocess.Popen([*GAME, "--level", "playground"], env=env) as game:
        try:
            time.sleep(4)
            status = Path(f"/proc/{game.pid}/status")
            subprocess.run(["xdotool", "key", "Escape"], env=env, check=True)
            time.sleep(4)
            peak_kb = int(status.read_text().partition("VmHWM:")[2].split()[0])
            subprocess.run(["xdotool", "getactivewindow", "windowminimize"], env=env, check=True)
            time.sleep(1)
            before = cpu_seconds(game.pid)
            time.sleep(10)
            share = (cpu_seconds(game.pid) - before) / 10
        finally:
            game.terminate()
    return [
        Row("Minimised: share of a core", 100 * share, None, "", "%", 2),
        Row("Peak memory, with a pause", peak_kb * 1024 / 1e6, None, "", "MB", 300),
    ]
