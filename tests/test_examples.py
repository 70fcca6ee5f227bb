"""Every file in examples/ runs as `python -m examples.NAME --frames N`, with no display.

One that opens a window must quit after that many frames. Any other may ignore the flag.
"""

import ast
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import need_opengl, need_package

ROOT = Path(__file__).parents[1]
NO_DISPLAY = {"SDL_VIDEODRIVER": "offscreen", "PYGLET_HEADLESS": "1"}
if sys.platform != "linux":  # Both need EGL, so elsewhere the windows really open.
    NO_DISPLAY = {}
every_example = pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem
)


@every_example
def test_an_example_runs(path, tmp_path):
    if path.stem not in ("clock_pygame", "fake_time"):
        need_opengl()
    if "pyglet" in path.stem:
        need_package("pyglet")
    command = [sys.executable, "-m", f"examples.{path.stem}", "--frames", "10"]
    env = os.environ | NO_DISPLAY | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
    assert run.returncode == 0, run.stderr
    assert "Traceback" not in run.stderr


def test_without_pyglet_its_example_says_in_one_line_what_to_install():
    program = "import sys; sys.modules['pyglet'] = None; import examples.clock_pyglet"
    command = [sys.executable, "-c", program]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stderr) == (1, "This example needs pyglet: pip install pyglet\n")


def test_the_small_demo_also_runs_as_a_plain_script_on_either_pygame(each_pygame, tmp_path):
    need_opengl()
    command = [sys.executable, ROOT / "examples" / "minimal.py", "--frames", "3"]
    env = os.environ | NO_DISPLAY
    env.pop("PYGAME_HIDE_SUPPORT_PROMPT", None)  # its greeting says which kind it is
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, text=True, timeout=60)
    assert printed.split()[0] == each_pygame


def test_a_hit_in_the_example_of_children_freezes_only_its_two_blocks():
    example = runpy.run_path(str(ROOT / "examples" / "own_time.py"))
    for _ in range(60):
        example["clock"].step_once(example["step"])
    assert [block.clock.steps for block in example["blocks"]] == [42, 42, 60, 18]


@every_example
def test_an_example_imports_only_public_names_of_the_demo(path):
    imported = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            imported |= {f"{node.module}.{name.name}" for name in node.names}
        elif isinstance(node, ast.Import):
            imported |= {name.name for name in node.names}
    assert {name for name in imported if name.split(".")[0] == "game"} <= {
        "game.render.frost.FrostFilter",
        "game.render.frost.FrostHistory",
        "game.render.gl.headless_context",
    }
