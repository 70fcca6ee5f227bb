"""The command line's flags, and the checks on their values. docs/command-line.md is the manual."""

import argparse
import math
import re
from collections.abc import Callable
from typing import NoReturn

import dashclock
import game
from game.errors import BadInput
from game.files import limits
from game.files.console import print_result
from game.files.text import typed_path


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see --help)")

    def print_help(self, file: object = None) -> None:
        print_result(self.format_help(), end="")


def _number(least: float, most: float) -> Callable[[str], float]:
    def parse(word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise argparse.ArgumentTypeError(f"{word!r} is not a number from {least} to {most:,}")
        return value

    return parse


def _size(word: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})[x\N{MULTIPLICATION SIGN}]([0-9]{1,6})", word, re.IGNORECASE)
    if not found or not all(1 <= int(side) <= limits.MAX_WINDOW for side in found.groups()):
        raise argparse.ArgumentTypeError(
            f"{word!r} is not WIDTHxHEIGHT, such as 1280x720, each from 1 to {limits.MAX_WINDOW}"
        )
    return int(found[1]), int(found[2])


def parse_flags(arguments: list[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="block-dash",
        description="A small platformer that shows how a game should handle time.",
        allow_abbrev=False,  # An abbreviation that works today would clash with tomorrow's flag.
    )
    flag = parser.add_argument
    start = parser.add_mutually_exclusive_group().add_argument
    start("--level", metavar="NAME_OR_FILE", help="start in this built-in level or Tiled map")
    start("--replay", metavar="FILE", type=typed_path, help="watch a recorded run")
    start("--check", action="store_true", help="run the reference checks on this machine's GL")
    start("--check-level", metavar="FILE", help="load a level without GL, and describe it")
    flag("--picture", metavar="PNG", type=typed_path, help="with --check-level: draw the level")
    flag("--headless", action="store_true", help="no window: fake time, as fast as it can go")
    flag("--script", metavar="FILE", type=typed_path, help="timed input")
    flag("--seconds", metavar="S", type=_number(0, limits.MAX_SECONDS), help="stop after S seconds")
    rate = parser.add_mutually_exclusive_group().add_argument
    rate("--fps", metavar="N", type=_number(0.01, limits.MAX_FPS), help="frame rate, or its cap")
    rate("--frame-times", metavar="FILE", type=typed_path, help="headless: frame intervals in ms")
    flag("--size", metavar="WxH", type=_size, help="default: the window's last size, or 1280x720")
    flag("--quality", type=str.lower, choices=("auto", "high", "low"), help="the scene's size")
    flag(
        "--report",
        metavar="FILE",
        type=typed_path,
        help="write a JSON report; - is standard output",
    )
    flag("--record", metavar="FILE", type=typed_path, help="save the run as a replay")
    flag("--frost-view", metavar="NAME", help="show one stage of the frost, such as crystals")
    version = f"block-dash {game.__version__} (dashclock {dashclock.__version__})"
    flag("--version", action="version", version=version)
    flags = parser.parse_args(arguments)
    if [] in vars(flags).values():  # what Python 3.11's argparse makes of --level=--
        parser.error("'--' is not a value")
    if flags.record and flags.replay:
        parser.error("--record has no run to save while --replay is shown")
    if flags.picture and flags.check_level is None:
        parser.error("--picture needs --check-level")
    if flags.picture and flags.picture.suffix.lower() != ".png":
        parser.error("--picture needs a file name that ends in .png")
    if flags.check or flags.check_level is not None:
        for name in "script", "report", "record":
            if getattr(flags, name):
                parser.error(f"--{name} needs a run, and a check plays none")
    return flags
