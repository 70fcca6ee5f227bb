"""Small games for the launcher to run, and the command itself as a user calls it."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

ROOT = Path(__file__).parents[3]
COMMAND = [sys.executable, "-m", "dashclock"]

START = """\
import os, random, sys, time, zlib
import pygame

pygame.init()
screen = pygame.display.set_mode((64, 48))
limiter = pygame.time.Clock()
frames = 0

def show(*facts):
    "A picture that differs if any of the facts does."
    global frames
    frames += 1
    screen.fill(list(zlib.crc32(repr(facts).encode()).to_bytes(4)[:3]))
    pygame.display.flip()

"""


def write_game(code, name="game.py"):
    Path(name).write_text(START + dedent(code), "utf-8")
    return name


def write_loop(each_frame="show()", before="", frames=10**9):
    """A game with the usual loop, at 60 frames a second."""
    loop = f"\nwhile frames < {frames}:\n    events = pygame.event.get()\n"
    body = indent(dedent(each_frame).strip("\n") + "\nlimiter.tick(60)\n", "    ")
    return write_game(dedent(before) + loop + body)


def with_library(env):
    return env | {"PYTHONPATH": os.pathsep.join(filter(None, [env.get("PYTHONPATH"), str(ROOT)]))}


def dashclock(line, *more, **options):
    """Run the command. Live play is on real time, in a window that nobody can see."""
    env = with_library(os.environ | {"SDL_VIDEODRIVER": "dummy"})
    command = [*COMMAND, *line.split(), *more]
    options.setdefault("input", "")
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120, **options)


def record(game="game.py", **options):
    ran = dashclock("--record run.rec", game, **options)
    assert ran.returncode == 0, ran.stderr
    return ran


def check(game="game.py"):
    return dashclock("--replay run.rec --headless", game)


def assert_replays(game="game.py"):
    ran = check(game)
    assert (ran.returncode, "matched" in ran.stderr) == (0, True), ran.stderr
    return ran


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")
