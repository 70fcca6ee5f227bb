"""Every code block of the manual runs or is an excerpt of a file, and every link works."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pygame
import pytest

from dashclock import Clock
from game.lab.bugs import BUGS
from game.saves.store import Store
from tests.needs import need_opengl

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
EXCERPT = re.compile(r"(?:#|//) From (\S+)\n(.*)", re.DOTALL)

# Besides this file, these run the manual's samples. Each test takes its sample as a parameter.
RUNNERS = [
    "library.test_manual",
    "library.launcher.test_manual",
    "library.pygame_clock.test_samples",
    "render.frost.test_manual",
    "test_recipes",
]
# These install packages, and then run the tests themselves or the benchmarks.
RUN_BY_HAND = {("CONTRIBUTING.md", "sh"), ("CONTRIBUTING.md", "bat"), ("performance.md", "sh")}


def blocks(page, kind):
    return [code for its, code in BLOCK.findall((ROOT / page).read_text("utf-8")) if its == kind]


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


def sample(page, kind, number):
    return pytest.param(blocks(page, kind)[number], id=f"{page} {kind} {number}")


@pytest.mark.parametrize("lines", [sample("README.md", "python", 1)])
def test_the_readmes_three_lines_rewind_a_game(lines, monkeypatch):
    clock, level = Clock(), []
    keys = {pygame.K_z: False}
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: keys)
    names = {"pygame": pygame, "clock": clock, "level": level}
    exec(lines, names)
    for keys[pygame.K_z] in False, False, False, True:
        exec(lines.splitlines()[-1], names)
        clock.step_once(lambda: level.append(clock.steps))
    assert level == [1, 2]


@pytest.mark.parametrize("fps", [30, 240])
@pytest.mark.parametrize("program", [sample("README.md", "python", 0)])
def test_the_readme_program_works_beside_a_copy_of_the_clock(tmp_path, program, fps):
    (tmp_path / "demo.py").write_text(HANDS.format(fps=fps) + program)
    shutil.copy(ROOT / "dashclock" / "clock.py", tmp_path / "dashclock.py")
    env = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    command = [sys.executable, "demo.py"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, text=True, timeout=60)
    assert printed.split()[-1] == "0.926"


@each_page
def test_every_block_is_run_or_is_an_excerpt_of_a_file(page):
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        if excerpt := EXCERPT.match(code):
            source = "\n".join(map(str.strip, (ROOT / excerpt[1]).read_text("utf-8").splitlines()))
            for part in excerpt[2].split("...\n"):
                assert f"\n{part}" in source
        elif (page.name, kind) not in RUN_BY_HAND:
            assert code in samples_given_to_tests()


@cache
def samples_given_to_tests():
    modules = [globals(), *(vars(import_module(f"tests.{name}")) for name in RUNNERS)]
    tests = [test for each in modules for name, test in each.items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    cases = [case for mark in marks if mark.name == "parametrize" for case in mark.args[1]]
    return [value for case in cases for value in getattr(case, "values", [case])]


@pytest.mark.parametrize(
    "commands", blocks("docs/command-line.md", "sh") + blocks("docs/levels.md", "sh"), ids=len
)
def test_the_commands_succeed(commands, tmp_path):
    """They run headless, small and for half a second, to be quick."""
    need_opengl()
    shutil.copytree(ROOT / "assets/scripts", tmp_path / "assets/scripts")
    shutil.copytree(ROOT / "assets/levels", tmp_path, dirs_exist_ok=True)
    (tmp_path / "playground.tmx").rename(tmp_path / "cave.tmx")
    for line in commands.splitlines():
        flags = line.removeprefix("python main.py ").split()
        if "--check-level" not in flags:
            flags += ["--headless", "--size", "64x36", "--seconds", "0.5"]
        subprocess.run([sys.executable, ROOT / "main.py", *flags], cwd=tmp_path, check=True)


@pytest.mark.parametrize("script", [sample("docs/files.md", "text", 0)])
@pytest.mark.parametrize("progress", [sample("docs/files.md", "json", 0)])
def test_the_sample_files_are_read(script, progress, play, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    sample = play(script=script).run()
    assert (sample["jumps"], sample["paused"], Path("running.png").exists()) == (1, True, True)
    Path("progress.json").write_text(progress)
    assert Store(tmp_path, tmp_path).records.of("playground").best_steps == 2310
    assert not caplog.text


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_code_names_only_pages_that_exist():
    folders = "dashclock", "game", "scripts", "examples", "benchmarks", "tests"
    for file in (file for folder in folders for file in (ROOT / folder).rglob("*.py")):
        for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8")):
            assert (ROOT / name).exists(), f"{file} names {name}"


def test_the_readme_lists_every_page_and_the_pages_show_every_picture():
    readme, *others = (page.read_text("utf-8") for page in PAGES)
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []
    for picture in ROOT.glob("docs/images/*"):
        assert f"images/{picture.name})" in "".join([readme, *others])


def test_the_lesson_names_every_switch_of_the_lab():
    lesson = (ROOT / "docs/loop.md").read_text("utf-8")
    assert [bug.name for bug in BUGS if f"*{bug.name}*" not in lesson] == []


def test_the_animation_is_under_three_megabytes():
    assert (ROOT / "docs" / "images" / "tour.webp").stat().st_size < 3_000_000
