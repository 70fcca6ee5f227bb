"""For the tests that build and install the game and the library."""

import subprocess

from tests.live import ROOT, without_display
from tests.needs import need_program

ENV = {name: value for name, value in without_display().items() if name != "PYTHONPATH"}


def run(*line, cwd):
    ran = subprocess.run(line, cwd=cwd, env=ENV, capture_output=True, text=True, timeout=280)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def git(*words, cwd):
    need_program("git")
    return run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", *words, cwd=cwd)


def commit_all(folder):
    for words in "init", "add .", "commit --no-gpg-sign --message=all":
        git(*words.split(), cwd=folder)


def files_of(folder):
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


def library_files(folder=ROOT / "dashclock"):
    """What an installed library should hold."""
    files = files_of(folder)
    return {f for f in files if f.suffix in (".py", ".typed") and f.parts[0] != ".editable"}
