"""The `dashclock` command. It checks the flags, and looks after the game's process."""

import argparse
import math
import random
import signal
import sys
import tempfile
import zipfile
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from . import animation
from .messages import BadInput, say
from .plan import BAD_INPUT, Plan
from .recording import Recording

KEYS = """keys in the game's window:
  F5  reload: replay the run through the code as it is now saved
  F6  go back 3 s
  F7  pause or resume
  F8  one frame
  F9  the speed: 1, 0.3, 0.1
  F10 save the recording so far"""


def main() -> int:
    flags = _parse()
    with tempfile.TemporaryDirectory(prefix="dashclock-", ignore_cleanup_errors=True) as scratch:
        try:
            plan = _plan(flags, scratch)
            status = _run(plan)
            if flags.gif:
                animation.write(plan.file("film"), flags.gif)
        except BadInput as error:
            say(str(error))
            return BAD_INPUT
        except KeyboardInterrupt:
            return 128 + signal.SIGINT
    return status


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "dashclock",
        usage="dashclock [flags] game.py [the game's arguments]",
        description="Pause, slow, record and replay a pygame game, with no edit to it.",
        epilog=KEYS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--record", type=Path, metavar="FILE", help="save a recording when the game ends")
    add("--replay", type=Path, metavar="FILE", help="watch a recording, and play on from its end")
    add("--headless", action="store_true", help="check the replay quickly, with no window")
    add("--until", type=_seconds, metavar="SECONDS", help="hurry to this moment, and stop there")
    add("--gif", type=Path, metavar="FILE", help="make a .gif or .webp of the replay")
    add("--from", type=_seconds, metavar="SECONDS", dest="since", help="where the GIF starts")
    add("game", nargs=argparse.REMAINDER, help="the game's script, and then its own arguments")
    flags = parser.parse_args()
    if flags.game[:1] == ["--"]:
        del flags.game[0]
    if not flags.game:
        parser.error("name the game's script, as in: dashclock game.py")
    if not flags.replay and (flags.headless or flags.gif or flags.until is not None):
        parser.error("--headless, --until and --gif need a recording: add --replay FILE")
    if flags.since is not None and not flags.gif:
        parser.error("--from needs --gif")
    return flags


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, such as 42 or 1.5")


def _plan(flags: argparse.Namespace, scratch: str) -> Plan:
    if not find_spec("pygame"):
        raise BadInput("this Python has no pygame. Run: pip install pygame-ce")
    script, *arguments = flags.game
    plan = Plan(script, scratch, "window", random.getrandbits(32), arguments, until_s=flags.until)
    if flags.headless or flags.gif:
        plan.driver = "check"
    plan.program = ["dashclock"]
    if Path(sys.argv[0]).name == "__main__.py":
        plan.program = sys.orig_argv[: len(sys.orig_argv) - len(sys.argv) + 1]
    if flags.record:
        _check_output(flags.record)
        if flags.record.exists() and not zipfile.is_zipfile(flags.record):
            raise BadInput(f"--record would overwrite {flags.record}, which is not a recording")
        if flags.replay and flags.replay.resolve() == flags.record.resolve():
            raise BadInput("--record would overwrite the recording that is being replayed")
        plan.record = str(flags.record.absolute())
    if flags.replay:
        with closing(Recording(flags.replay)) as recording:
            plan.replay = str(flags.replay.absolute())
            plan.seed = recording.about.seed
            end_s = recording.about.duration_us / 1e6
        if flags.gif:
            animation.check_can_write(flags.gif)
            _check_output(flags.gif)
            plan.film_from_s = flags.since or 0.0
            end_s = end_s if flags.until is None else min(end_s, flags.until)
            if plan.film_from_s >= end_s:
                raise BadInput(f"--from must be before the end, which is at {end_s:.2f} s")
    return plan


def _check_output(path: Path) -> None:
    """Find out now, and not after an hour of play."""
    if path.is_dir():
        raise BadInput(f"cannot write {path}: it is a folder")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def _run(plan: Plan) -> int:
    """Run the game's process, and again for as long as it leaves a plan for the next."""
    while True:
        status = _wait(plan)
        if not plan.file("next.json").exists():
            return status
        plan = Plan.load(plan.file("next.json"))
        plan.file("next.json").unlink()


def _wait(plan: Plan) -> int:
    process = plan.start()
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    while process.returncode is None:
        with suppress(KeyboardInterrupt):  # The game gets Ctrl+C too, and decides what it means.
            process.wait()
    return int(process.returncode if process.returncode >= 0 else 128 - process.returncode)
