"""The entry point. Whatever the user can mend becomes one message, and never a traceback."""

import json
import logging
import os
import sys
import time

from game.errors import BadInput


def main(arguments: list[str] | None = None) -> int:
    started = time.perf_counter()
    logging.basicConfig(format="block-dash: warning: %(message)s")
    # numpy's idle maths threads spin at start-up, and nothing here is large enough to use them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _dispatch(arguments, started)
    except BadInput as error:
        print(f"block-dash: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:  # while starting; once the loop runs, it ends cleanly by itself
        return 130


def _dispatch(arguments: list[str] | None, started: float) -> int:
    """Imports wait until here, so that their failures are messages and --help is instant."""
    from game.flags import parse_flags

    flags = parse_flags(arguments)
    try:
        if flags.check_level is not None:
            from game.files.levels import describe, find_level, load_level

            print(json.dumps(describe(load_level(find_level(flags.check_level)))))
            return 0
        if flags.check:
            from game.check import check

            return 0 if check() else 1
        from game.launch import launch
    except ModuleNotFoundError as error:
        raise BadInput(f"{error}. To install it: pip install -r requirements.txt") from error
    return launch(flags, started)
