"""Scripts: input with the instant at which it happens, in exact nanoseconds of real time."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from game.actions import Action, Lift, Press, Release, Touch
from game.errors import BadInput
from game.files.limits import MAX_SCRIPT_LINES, MAX_SECONDS
from game.files.text import (
    canonical,
    naming,
    numbered_lines,
    quote,
    read_text,
    typed_path,
    unknown,
    without_comments,
)
from game.files.values import parse_number, shows_decimal_comma

_FINGER = -1  # No real finger has this id, so a script's touches never mix with a player's.
_VERBS = ("press", "release", "tap", "touch", "lift", "sample")


@dataclass(frozen=True, slots=True)
class TakeSample:
    """Draw a frame and add it to the report; save the picture too if a file is named."""

    file: Path | None = None


class Line(NamedTuple):
    at_ns: int
    what: Press | Release | Touch | Lift | TakeSample


def load_script(path: Path) -> tuple[Line, ...]:
    """The script in order of time. Lines of one instant keep the order of the file."""
    with naming(path):
        typed = without_comments(numbered_lines(read_text(path), MAX_SCRIPT_LINES))
    decimal_comma = _has_decimal_commas([text for _, text in typed])
    lines: list[Line] = []
    for number, text in typed:
        try:
            lines += _parse_line(text, decimal_comma)
        except BadInput as error:
            raise BadInput(f"{path}: line {number}: {error}") from None
    return tuple(sorted(lines, key=lambda line: line.at_ns))


def _has_decimal_commas(lines: list[str]) -> bool:
    if any(re.match(r"\d*\.\d", text) for text in lines):
        return False
    words = (word for text in lines for word in text.lower().split(maxsplit=5)[:5])
    return shows_decimal_comma(word.rstrip("s,") for word in words)


def _parse_line(text: str, decimal_comma: bool) -> list[Line]:
    time, verb, rest = (*text.split(maxsplit=2), "", "")[:3]
    if time[0].isalpha() or time.lower().endswith("ms"):
        raise BadInput(f"a line starts with its time in seconds, not with {quote(time)}")
    seconds = parse_number(time.lower().removesuffix("s"), decimal_comma=decimal_comma)
    if not 0 <= seconds <= MAX_SECONDS:
        raise BadInput(f"the time {quote(time)} is not between 0 and the limit, {MAX_SECONDS:,} s")
    at_ns = round(seconds * 10**9)
    match verb.casefold():
        case "press":
            return [Line(at_ns, Press(_action(rest)))]
        case "release":
            return [Line(at_ns, Release(_action(rest)))]
        case "tap":
            return [Line(at_ns, Press(_action(rest))), Line(at_ns, Release(_action(rest)))]
        case "touch":
            return [Line(at_ns, _touch(rest))]
        case "lift" if rest:
            raise BadInput(f"lift takes nothing after it, but has {quote(rest)}")
        case "lift":
            return [Line(at_ns, Lift(_FINGER))]
        case "sample":
            return [Line(at_ns, _sample(rest))]
        case "":
            raise BadInput(f"the time needs a verb after it: {', '.join(_VERBS)}")
    raise unknown("verb", verb, _VERBS)


def _action(word: str) -> Action:
    if not word:
        raise BadInput(f"the verb needs an action after it: {', '.join(Action)}")
    try:
        return Action(canonical(word))
    except ValueError:
        raise unknown("action", word, Action) from None


def _touch(rest: str) -> Touch:
    words = rest.split(maxsplit=3)
    if len(words) != 3:
        raise BadInput("touch takes three numbers with spaces between: U V PRESSURE")
    # No comma here can mark thousands, because these numbers end at 1.
    numbers = (parse_number(word.removesuffix(","), decimal_comma=True) for word in words)
    u, v, pressure = map(float, numbers)
    for name, value in ("U", u), ("V", v), ("PRESSURE", pressure):
        if not 0 <= value <= 1:
            raise BadInput(f"touch's {name} is {value:g}, but must be from 0 to 1")
    return Touch(_FINGER, u, v, pressure)


def _sample(rest: str) -> TakeSample:
    name = rest.strip("\"'\u201c\u201d")
    if not name:
        return TakeSample()
    # A mistake such as `sample script.txt` must not overwrite that file with a picture.
    if not name.casefold().endswith(".png"):
        raise BadInput(f"a sample is saved as FILE.png, not {quote(name)}")
    return TakeSample(typed_path(name))
