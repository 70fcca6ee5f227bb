"""Breaks text of any script into lines, and finds the {keys} in it.

Arabic and Hebrew run from right to left. Chinese and Japanese wrap between characters, and Thai
wraps at spaces or where the line is full.
"""

import math
import re
from unicodedata import bidirectional, category, east_asian_width

from game.actions import Action
from game.files.text import canonical

BRACES = re.compile(r"\{([^{}\n]{1,30})\}")
RIGHT_TO_LEFT = "\N{RIGHT-TO-LEFT MARK}"  # invisible; sets the direction of the line that it starts
_KEY_COLUMNS = 4
_NEVER_FIRST = "、。，．！？：；）」』】》〉ー…,.!?:;)"  # noqa: RUF001
_NEVER_LAST = "（「『【《〈("  # noqa: RUF001


def split_keys(text: str) -> list[str | Action]:
    """`"Hold {Slow Motion}"` gives `["Hold ", Action.SLOW_MOTION]`. Other braces stay as text."""
    parts: list[str | Action] = []
    start = 0
    for found in BRACES.finditer(text):
        if (name := canonical(found[1])) in set(Action):
            parts += text[start : found.start()], Action(name)
            start = found.end()
    return [part for part in (*parts, text[start:]) if part]


def is_right_to_left(text: str) -> bool:
    """Whether the first letter outside braces is Arabic, Hebrew or the like."""
    directions = map(bidirectional, BRACES.sub("", text))
    return next((way for way in directions if way in ("L", "R", "AL")), "L") != "L"


def wrap(text: str, columns: int) -> list[str]:
    """Lines of similar length, of about `columns` at most. A Chinese character is two columns."""
    lines = []
    for paragraph in text.splitlines():
        units = _units(paragraph.strip())
        total = sum(map(_columns, units))
        most = math.ceil(total / math.ceil(total / columns or 1)) + 8
        direction = RIGHT_TO_LEFT if is_right_to_left(paragraph) else ""
        while units:
            end = _line_end(units, most)
            if line := "".join(units[:end]).strip():
                lines.append(direction + line)
            units = units[end:]
    return lines


def cut(lines: list[str], most: int) -> list[str]:
    """The first lines, with an ellipsis if there were more."""
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1]}…"]


def _units(paragraph: str) -> list[str]:
    """What a line break never splits: a {key}, or a character together with its accents."""
    units: list[str] = []
    for part in split_keys(paragraph):
        for unit in [f"{{{part}}}"] if isinstance(part, Action) else part:
            if units and category(unit[0]).startswith("M"):
                units[-1] += unit
            else:
                units.append(unit)
    return units


def _columns(unit: str) -> int:
    if unit[0] == "{" and unit[-1] == "}":
        return _KEY_COLUMNS
    return 2 if east_asian_width(unit[0]) in "WF" else 1


def _line_end(units: list[str], most: int) -> int:
    """How many units go on the line. A word longer than a line is split where the line is full."""
    used = _columns(units[0])
    last_break = 0
    for index in range(1, len(units)):
        if _may_break(units[index - 1][0], units[index][0]):
            last_break = index
        used += _columns(units[index])
        if used > most:
            return last_break or index
    return len(units)


def _may_break(before: str, after: str) -> bool:
    if after in _NEVER_FIRST or before in _NEVER_LAST:
        return False
    # Chinese and Japanese have no spaces, and break between any two characters. Korean has spaces.
    return any(
        letter in " \N{ZERO WIDTH SPACE}" or (_columns(letter) == 2 and not "가" <= letter <= "힣")
        for letter in (before, after)
    )
