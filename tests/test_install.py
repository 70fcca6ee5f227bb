"""The game as it is installed: built, put into a clean environment, and run outside the checkout.

These fetch the dependencies, as any install does.
"""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

import dashclock
from tests.live import ROOT, without_display
from tests.needs import need_opengl, need_package, need_program
from tests.xvfb import WINDOWS, windows_lacks

ENV = {name: value for name, value in without_display().items() if name != "PYTHONPATH"}


def run(*line, cwd, env=ENV):
    ran = subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True, timeout=280)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_a_wheel_and_a_git_url_each_give_a_game_that_plays_and_passes_its_check(tmp_path):
    need_opengl()
    need_package("pip", "hatchling", "hatch_requirements_txt")
    folder = tmp_path / "mes jeux préférés"
    venv.create(folder / "env", symlinks=not WINDOWS)
    commands, suffix = (folder / "env/Scripts", ".exe") if WINDOWS else (folder / "env/bin", "")
    pip = sys.executable, "-m", "pip", "--python", commands / f"python{suffix}"
    rig = commands / f"block-dash{suffix}"

    def installs_and_plays(source):
        run(*pip, "install", "--no-compile", source, cwd=folder)
        (package,) = folder.glob("env/Lib/site-packages/game" if WINDOWS else "env/lib/*/*/game")
        for part in "assets", "shaders":
            assert files_of(package / part) == files_of(ROOT / part)
        flags = "--headless --size 64x36 --fps 8 --report - --script"
        report = run(rig, *flags.split(), package / "assets/scripts/playground.txt", cwd=folder)
        assert json.loads(report)["final"]["won"]
        assert run(rig, "--check", cwd=folder).endswith(" passed, 0 failed\n")
        run(*pip, "uninstall", "--yes", "block-dash", cwd=folder)
        assert not rig.exists()

    # Both come from the sdist, which so is tried too. It holds the files as they are now.
    build = sys.executable, "-m", "hatchling", "build", "--directory", tmp_path, "--target"
    run(*build, "sdist", cwd=ROOT)
    run(sys.executable, "-m", "tarfile", "-e", *tmp_path.glob("*.tar.gz"), "sdist", cwd=tmp_path)
    next((tmp_path / "sdist").iterdir()).rename(tmp_path / "git")
    run(*build, "wheel", cwd=tmp_path / "git")
    installs_and_plays(*tmp_path.glob("*.whl"))

    (tmp_path / "git" / "PKG-INFO").unlink()
    commit_all(tmp_path / "git")
    installs_and_plays(f"git+{(tmp_path / 'git').as_uri()}")


@pytest.mark.parametrize("route", ["folder", "wheel", "git URL"])
def test_the_library_installs_alone_and_works_beside_a_users_own_game_module(route, tmp_path):
    need_package("pip", "hatchling")
    source = shutil.copytree(ROOT / "dashclock", tmp_path / "checkout" / "dashclock")
    if route == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source)
        (source,) = tmp_path.glob("*.whl")
    elif route == "git URL":
        commit_all(source.parent)
        source = f"git+{source.parent.as_uri()}#subdirectory=dashclock"
    venv.create(tmp_path / "env", symlinks=not WINDOWS)
    python = tmp_path / ("env/Scripts/python.exe" if WINDOWS else "env/bin/python")
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", source, cwd=ROOT
    )

    (site,) = tmp_path.glob("env/Lib/site-packages" if WINDOWS else "env/lib/*/site-packages")
    installed = {path.name for path in site.iterdir()}
    assert installed == {"dashclock", f"dashclock-{dashclock.__version__}.dist-info"}
    modules = {file for file in files_of(ROOT / "dashclock") if file.suffix in (".py", ".typed")}
    assert files_of(site / "dashclock") == modules
    (tmp_path / "game.py").write_text("from dashclock import Clock\nprint(Clock().tick(list))")
    assert run(python, "game.py", cwd=tmp_path) == "(0, 0.0)\n"


def commit_all(folder):
    need_program("git")
    git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost"
    for words in "init", "add .", "commit --no-gpg-sign --message=all":
        run(*git, *words.split(), cwd=folder)


def files_of(folder):
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


@windows_lacks("sh or apt-get")
def test_a_user_who_lacks_packages_is_given_one_command_and_nothing_is_changed(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    tools = {
        "id": "echo 1000",
        "apt-get": "touch used-apt",
        "python3": "exit 1",
        "dpkg-query": 'case "$*" in *libegl1|*python3-venv) exit 1;; esac; echo ok installed',
    }
    for name, body in tools.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    before = set(tmp_path.iterdir())
    env = {"PATH": f"{tmp_path}:{os.defpath}"}
    ran = subprocess.run(tmp_path / "scripts/play", env=env, capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.endswith("sudo apt-get install python3-venv libegl1\n")
    assert set(tmp_path.iterdir()) == before
