"""The game as it is installed: built, put into a clean environment, and run outside the checkout.

These fetch the dependencies, as any install does.
"""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from tests.installs import commit_all, files_of, library_files, run
from tests.live import ROOT
from tests.needs import need_opengl, need_package
from tests.xvfb import WINDOWS, windows_lacks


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
        assert files_of(package.with_name("dashclock")) == {*library_files(), Path("LICENSE")}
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
