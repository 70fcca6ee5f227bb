"""The examples and the docs' samples of version 0.1 still run against today's code.

examples/ and samples/ are exact copies from that version, as users have them. Never edit them.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.actions import Touch
from game.render.frost import Frost
from game.render.gl import Target
from game.view.glass import Glass
from tests.needs import need_opengl, need_package

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

# Stands in for the player and for real time: M at once, H at 0.2 s, and quit at 2 s.
PLAYER = """
import time, pygame
frames = 0
time.perf_counter_ns = lambda: frames * 10**9 // 30

class Limiter:
    def tick(self, _):
        global frames
        if key := {0: "m", 6: "h"}.get(frames):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, unicode=key))
        if frames == 60:
            print(clock.world_time)
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        frames += 1

pygame.time.Clock = Limiter
"""


def sample(name):
    return (HERE / "samples" / f"{name}.txt").read_text("utf-8")


def python(*arguments, cwd, **variables):
    env = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, *arguments]
    run = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0 and "Traceback" not in run.stderr, run.stderr
    return run.stdout


@pytest.fixture
def beside_the_clock(tmp_path):
    (tmp_path / "clock.py").write_bytes((ROOT / "game" / "timing" / "clock.py").read_bytes())
    return tmp_path


@pytest.mark.parametrize("path", sorted(HERE.glob("examples/*.py")), ids=lambda path: path.stem)
def test_an_example_runs(path, tmp_path):
    if path.stem not in ("clock_pygame", "fake_time"):
        need_opengl()
    if path.stem == "clock_pyglet":
        need_package("pyglet")
    no_display = {"SDL_VIDEODRIVER": "offscreen", "PYGLET_HEADLESS": "1"}
    python(path, "--frames", "5", cwd=tmp_path, **(no_display if sys.platform == "linux" else {}))


def test_the_readme_program(beside_the_clock):
    printed = python("-c", PLAYER + sample("readme"), cwd=beside_the_clock, SDL_VIDEODRIVER="dummy")
    assert printed.split()[-1] == "0.926"


def test_the_loop_of_the_time_page(beside_the_clock):
    before = "import time\nns = 0\ntime.perf_counter_ns = lambda: ns\nrunning = True\n"
    before += "def draw(_):\n    global ns, running\n    running = ns < 3e9\n    ns += 10**7\n"
    printed = python("-c", f"{before}{sample('time')}print(clock.world_time)", cwd=beside_the_clock)
    assert float(printed) == 2.92  # three seconds, less one hitstop


def test_the_sample_of_the_sound_page(tmp_path):
    python("-c", sample("sound"), cwd=tmp_path)


def test_the_history_sample_of_the_frost_page(ctx):
    names = {"ctx": ctx, "t": 1.0, "u": 0.5, "v": 0.5, "pressure": 1.0}
    exec(sample("frost_history"), names)
    assert names["history"].stats.bytes == 0


def test_the_glass_sample_of_the_frost_page(ctx):
    scene, picture = Target(ctx, (96, 54), "f2"), Target(ctx, (96, 54), "f1")
    scene.framebuffer.clear(0.0, 0.0, 0.0, 1.0)
    names = {
        "glass": Glass(),
        "frost": Frost(ctx, scene.size),
        "touch": Touch(0, 0.5, 0.5, 1.0),
        "paused": True,
        "reading": None,
        "step": 0,
        "run": 0,
        "clearings": (),
        "scene": scene.texture,
        "target": picture.framebuffer,
        "mood": (0.0, 0.0),
        "scene_changed": True,
    }
    for t in 0.0, 1.0, 2.0:
        exec(sample("frost_glass"), names | {"t": t})
    assert np.frombuffer(picture.framebuffer.read(), np.uint8).mean() > 20  # ice over black
