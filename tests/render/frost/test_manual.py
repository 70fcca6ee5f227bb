"""The programs in docs/frost.md run as printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.needs import need_opengl

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "frost.md").read_text("utf-8")
TEN_LINES, HISTORY = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

# Each frame takes a second, and the last prints how many colours the plain picture has gained.
WATCHER = """
import time, pygame
seconds = 0
time.perf_counter = lambda: seconds

def flip():
    global seconds
    seconds += 1
    if seconds == 3:
        print(len(set(ctx.screen.read())))
        pygame.event.post(pygame.event.Event(pygame.QUIT))

pygame.display.flip = flip
"""


def last_word_printed(program):
    env = os.environ | ({"SDL_VIDEODRIVER": "offscreen"} if sys.platform == "linux" else {})
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True, timeout=120).split()[-1]


def test_ten_lines_frost_a_program():
    need_opengl()
    assert len([line for line in TEN_LINES.splitlines() if line]) == 10
    assert int(last_word_printed(WATCHER + TEN_LINES)) > 100


def test_the_history_sample_prints_what_it_says():
    need_opengl()
    assert f"# {last_word_printed(HISTORY)}\n" in HISTORY
