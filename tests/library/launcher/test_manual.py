"""The commands and the test that the manual shows, and the command as a wheel installs it."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pygame
import pytest

from dashclock.testing import launch
from tests.installs import run
from tests.library.launcher.games import ROOT, dashclock, write_game, write_loop
from tests.library.test_package import build, install
from tests.needs import need_package
from tests.xvfb import WINDOWS


def sample(page, kind):
    blocks = re.findall(rf"(?ms)^```{kind}\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    (code,) = [block for block in blocks if block.startswith(("dashclock", "from dashclock"))]
    return pytest.param(code, id=page)


@pytest.mark.parametrize("lines", [sample("docs/launcher.md", "sh"), sample("README.md", "sh")])
def test_the_commands_succeed(lines):
    """The game sleeps through 46 s, but only in a test: live, it ends at once."""
    need_package("PIL")
    write_game("""
        while frames < 47:
            show(frames)
            time.sleep(1 if os.path.exists("slow") else 0)
    """)
    for line in lines.splitlines():
        flags = line.partition("#")[0].removeprefix("dashclock")
        if "--from" in flags:
            Path("slow").touch()
            with launch("game.py") as game:
                game.run(46)
                game.save("run.rec")
        elif "--until" in flags:
            flags = f"--headless {flags}"  # or it would wait for a key. test_keys.py presses it.
        ran = dashclock(flags)
        assert ran.returncode == 0, ran.stderr
    assert Path("run.gif").exists()


@pytest.mark.parametrize("test", [sample("docs/launcher.md", "python")])
def test_the_test_passes(test):
    each_frame = "score += pygame.key.get_pressed()[pygame.K_SPACE]\nshow(score)"
    Path(write_loop(each_frame, "score, lives = 0, 3")).rename("invaders.py")
    exec(test, {})
    assert zipfile.is_zipfile("first_kill.rec")


def test_the_readmes_animation_is_small():
    assert (ROOT / "docs/images/launcher.gif").stat().st_size < 300_000


def test_the_command_runs_from_an_installed_wheel_with_only_pygame(tmp_path, folder):
    wheel, _ = build(shutil.copytree(ROOT / "dashclock", tmp_path / "source" / "dashclock"))
    python, _ = install(tmp_path, wheel, f"pygame-ce=={pygame.version.ver}")
    shutil.rmtree(tmp_path / "source")
    command = python.with_name("dashclock.exe" if WINDOWS else "dashclock")
    write_loop("show(time.time(), random.random())", frames=5)
    run(command, "--record", "run.rec", "game.py", cwd=folder)
    run(command, "--replay", "run.rec", "--headless", "game.py", cwd=folder)
    test = "from dashclock.testing import replay; replay('game.py', 'run.rec')"
    run(python, "-c", test, cwd=folder)


def test_a_copy_of_the_library_under_another_name_has_the_command_too(folder):
    shutil.copytree(ROOT / "dashclock", "my_time")
    write_loop("show(clock.tick(list))", "from my_time import Clock\nclock = Clock()", frames=5)
    for flags in ["--record"], ["--headless", "--replay"]:
        run(sys.executable, "-m", "my_time", *flags, "run.rec", "game.py", cwd=folder)
