"""The README's program runs as printed, and the docs' links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


# Runs the README's program on fake time: slow motion at once, a hitstop at 0.2 s, and quit at 2 s.
HANDS = """
import time, pygame
frames = 0
time.perf_counter_ns = lambda: frames * 10**9 // {fps}

class Limiter:
    def tick(self, _):
        global frames
        if key := {{0: "m", {fps} // 5: "h"}}.get(frames):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, unicode=key))
        if frames == 2 * {fps}:
            print(clock.world_time)
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        frames += 1

pygame.time.Clock = Limiter
"""


@pytest.mark.parametrize("fps", [30, 240])
def test_the_readme_program_works_beside_a_copy_of_the_clock(tmp_path, fps):
    program = re.search(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "demo.py").write_text(HANDS.format(fps=fps) + program)
    shutil.copy(ROOT / "game" / "timing" / "clock.py", tmp_path)
    env = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    command = [sys.executable, "demo.py"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, text=True, timeout=60)
    assert printed.split()[-1] == "0.926"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_animation_is_under_three_megabytes():
    assert (ROOT / "docs" / "images" / "tour.webp").stat().st_size < 3_000_000
