"""Every code block of the manual runs or is an excerpt of a file, and every link works."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from game.lab.bugs import BUGS
from game.saves.store import Store
from tests.needs import need_opengl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
EXCERPT = re.compile(r"(?:#|//) From (\S+)\n(.*)", re.DOTALL)

# The test that runs each kind of block on a page, apart from the excerpts.
RUN_BY = {
    ("README.md", "python"): "test_docs.py",
    ("command-line.md", "sh"): "test_docs.py",
    ("levels.md", "sh"): "test_docs.py",
    ("files.md", "text"): "test_docs.py",
    ("files.md", "json"): "test_docs.py",
    ("time.md", "python"): "library/test_manual.py",
    ("convert.md", "diff"): "library/test_manual.py",
    ("frost.md", "python"): "render/frost/test_manual.py",
    ("CONTRIBUTING.md", "diff"): "test_recipes.py",
}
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


@pytest.mark.parametrize("fps", [30, 240])
def test_the_readme_program_works_beside_a_copy_of_the_clock(tmp_path, fps):
    (program,) = blocks("README.md", "python")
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
            assert page.name in (ROOT / "tests" / RUN_BY[page.name, kind]).read_text("utf-8")


@pytest.mark.parametrize("page", ["docs/command-line.md", "docs/levels.md"])
def test_the_commands_succeed(page, tmp_path):
    """They run headless, small and for half a second, to be quick."""
    need_opengl()
    shutil.copytree(ROOT / "assets/scripts", tmp_path / "assets/scripts")
    shutil.copytree(ROOT / "assets/levels", tmp_path, dirs_exist_ok=True)
    (tmp_path / "playground.tmx").rename(tmp_path / "cave.tmx")
    for line in "".join(blocks(page, "sh")).splitlines():
        flags = line.removeprefix("python main.py ").split()
        if "--check-level" not in flags:
            flags += ["--headless", "--size", "64x36", "--seconds", "0.5"]
        subprocess.run([sys.executable, ROOT / "main.py", *flags], cwd=tmp_path, check=True)


def test_the_sample_script_and_progress_file_are_read(play, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (script,), (progress,) = blocks("docs/files.md", "text"), blocks("docs/files.md", "json")
    reading = play(script=script).run()
    assert (reading["jumps"], reading["paused"], Path("running.png").exists()) == (1, True, True)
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
