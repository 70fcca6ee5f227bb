"""The programs in docs/frost.md run as printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import need_opengl

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "frost.md").read_text("utf-8")
FILTER, HISTORY = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

# Each frame takes a second, and the last prints how many colours the plain picture has gained.
WATCHER = """
import time, pygame
seconds = 0
time.perf_counter = lambda: seconds

def flip():
    global seconds
    seconds += 1
    if seconds == 3:
        profile = pygame.display.gl_get_attribute(pygame.GL_CONTEXT_PROFILE_MASK)
        assert profile == pygame.GL_CONTEXT_PROFILE_CORE
        print(len(set(ctx.screen.read())))
        pygame.event.post(pygame.event.Event(pygame.QUIT))

pygame.display.flip = flip
"""


def last_word_printed(program):
    env = os.environ | ({"SDL_VIDEODRIVER": "offscreen"} if sys.platform == "linux" else {})
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True, timeout=120).split()[-1]


@pytest.mark.parametrize("sample", [FILTER], ids=["filter"])
def test_the_filter_sample_frosts_a_program_in_a_core_context(sample):
    need_opengl()
    assert int(last_word_printed(WATCHER + sample)) > 100


@pytest.mark.parametrize("sample", [HISTORY], ids=["history"])
def test_the_history_sample_prints_what_it_says(sample):
    need_opengl()
    assert f"# {last_word_printed(sample)}\n" in sample
