"""Standard output for results, and standard error for everything else."""

import os
import sys
from contextlib import suppress

from game.errors import BadInput
from game.files.text import reason


def say(message: str) -> None:
    with suppress(OSError):  # There is nowhere left to report this failure.
        print(f"block-dash: {message}", file=sys.stderr)


def show_progress(text: str) -> None:
    """Write over the terminal's current line."""
    with suppress(OSError):  # The terminal has been closed, and the run is about to end.
        print(text, end="\r", file=sys.stderr)


def print_result(text: str, end: str = "\n") -> None:
    """Print at once, so that a closed pipe or a full disk is `BadInput` like any other file's."""
    if sys.stdout is None:
        raise BadInput("standard output: cannot be written: it is closed")
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        # Python flushes once more as it exits, and would print the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise BadInput(f"standard output: cannot be written: {reason(error)}") from error
