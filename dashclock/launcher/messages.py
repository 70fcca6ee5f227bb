"""What the launcher prints. It all goes to standard error, and leaves the output to the game."""

import math
import os
import shlex
import subprocess
import sys
import time
import traceback
from pathlib import Path

_OUR_FOLDER = str(Path(__file__).parent)


class BadInput(ValueError):
    """A flag or a file that cannot be used. Its message is for the user."""


def say(text: str) -> None:
    """Print a message. It may quote a recording, whose text must not control the terminal."""
    shown = (each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
    print("dashclock:", "".join(shown), file=sys.__stderr__, flush=True)


def as_command(words: list[str]) -> str:
    """The line to type in this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def games_traceback(error: BaseException) -> str:
    """The traceback as plain Python would print it, without the launcher's own calls."""
    whole = traceback.TracebackException.from_exception(error)
    part: traceback.TracebackException | None = whole
    while part:
        part.stack[:] = [call for call in part.stack if not call.filename.startswith(_OUR_FOLDER)]
        part = part.__cause__ or part.__context__
    return "".join(whole.format())


class ProgressLine:
    """Shows how far a long job has got: in place on a terminal, and on a few lines in a log."""

    def __init__(self, job: str, quiet_s: float = 0) -> None:
        self._job = job
        self._in_place = sys.stderr.isatty()
        self._due = time.monotonic() + quiet_s
        self._shown = False

    def show(self, share: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (0.1 if self._in_place else 2)
            self._print(share, "\r" if self._in_place else "\n")

    def finish(self) -> None:
        if self._shown:
            self._print(1, "\n")

    def _print(self, share: float, end: str) -> None:
        self._shown = True
        percent = math.floor(100 * min(share, 1))
        print(f"dashclock: {self._job} {percent}%", end=end, file=sys.__stderr__, flush=True)
