"""The entry point. Whatever goes wrong becomes a message, and never a traceback."""

import json
import logging
import os
import sys
import time
from argparse import Namespace
from pathlib import Path

from game import gc_control
from game.errors import BadInput
from game.files.console import print_result, say
from game.flags import parse_flags


def main(arguments: list[str] | None = None) -> int:
    started = time.perf_counter()
    if sys.stderr is None:  # It was closed, and `print` would fall back on standard output.
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    logging.basicConfig(format="block-dash: warning: %(message)s")
    # numpy's idle maths threads spin at start-up, and nothing here is large enough to use them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _dispatch(parse_flags(arguments), started)
    except BadInput as error:
        say(str(error))
        return 2
    except ImportError as error:
        say(
            f"{error}. To get what the game needs, install its wheel again with pip, "
            "or in a copy of the source run: pip install -r requirements.txt"
        )
        return 2
    except KeyboardInterrupt:  # while starting; a run ends cleanly by itself
        return 130
    except Exception as error:  # A crash during a run is caught in launch, to save its replay too.
        from game.saves.crashes import CRASHED, leave_crash_files

        leave_crash_files(error)
        return CRASHED


def _dispatch(flags: Namespace, started: float) -> int:
    """Imports wait until here, so that their failures are messages and --help is instant."""
    if flags.check_level is not None:
        from game.check.level import check_level

        print_result(json.dumps(check_level(flags.check_level, flags.picture)))
        return 0
    if flags.check:
        from game.check.machine import check

        return 0 if check() else 1
    with gc_control.no_automatic_collection():
        from game.launch import launch

        return launch(flags, started)
