"""What an unexpected exception leaves behind: a log, and the run's replay."""

import platform
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from game.errors import BadInput
from game.files.console import say
from game.files.writing import write_atomically
from game.saves.replays import save_replay
from game.world.replay import Replay

CRASHED = 70  # the exit status that sysexits.h calls EX_SOFTWARE


def leave_crash_files(
    error: Exception,
    parent: Path | None = None,
    renderer: str = "no renderer yet",
    replay: Callable[[], Replay] | None = None,
) -> None:
    """Make a folder in `parent`, or else a temporary one, and say where it is."""
    trace = "".join(traceback.format_exception(error))
    about = f"{sys.argv}\nPython {sys.version}\n{platform.platform()}\n{renderer}\n\n"
    say(f"an unexpected error stopped the game: {error!r}")
    folder = _write_log((about + trace).encode(errors="replace"), parent)
    if folder is None:
        say(f"its log cannot be saved, so here it is:\n{about}{trace}")
        return
    left = "its log is"
    if replay:
        with suppress(Exception):  # The run itself may be what is broken.
            save_replay(folder / "run.replay", replay())
            left = "its log and the run's replay are"
    say(f"{left} in {folder}")


def _write_log(log: bytes, preferred: Path | None) -> Path | None:
    for parent in preferred, None:
        with suppress(OSError, BadInput):
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="block-dash-crash-", dir=parent))
            write_atomically(folder / "crash.log", log)
            return folder
    return None
