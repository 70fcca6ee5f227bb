"""Frame intervals, typed or captured by a tool such as PresentMon, in exact nanoseconds.

In a capture, the column `MsBetweenPresents` or `FrameTime` is read, and rows with `NA` there are
skipped. The unit is milliseconds, unless the header gives another (`FrameTime (us)`) or an `fps`
column shows another: old MangoHud logs count microseconds. If there are several swap chains, the
one with the most frames is used, with a warning that names it.
"""

import csv
import logging
import math
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from game.errors import BadInput
from game.files.limits import MAX_CAPTURE_BYTES, MAX_FPS, MAX_FRAME_LINES, MAX_SECONDS
from game.files.text import naming, numbered_lines, quote, read_text, without_comments
from game.files.values import parse_number, shows_decimal_comma

log = logging.getLogger(__name__)

_MS = 10**6  # in nanoseconds, like every unit here
_UNITS = {"": _MS, "ms": _MS, "us": 1000, "\N{GREEK SMALL LETTER MU}s": 1000, "ns": 1}
_INTERVAL_COLUMNS = {
    "msbetweenpresents": _MS,
    **{f"frametime{suffix}": unit for suffix, unit in _UNITS.items()},
    "msbetweenappstart": _MS,
    "ms": _MS,
}
_STREAM_COLUMNS = ("application", "processid", "swapchainaddress")
_SUMMARY_ROWS = ("total", "sum", "average", "avg", "mean")
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?")
_MOST_NOTES = 30  # lines above the header
_SAMPLE_ROWS = 100  # enough to show a table's unit and its kind of decimals
_LONGEST_ROW = 10_000  # Characters. The columns that matter come long before that.

_Lines = list[tuple[int, str]]


class _Header(NamedTuple):
    position: int
    delimiter: str
    names: list[str]


def load_frame_times(path: Path) -> tuple[int, ...]:
    """The intervals in nanoseconds. Some may be zero, but together they always move time on."""
    with naming(path):
        lines = numbered_lines(read_text(path, MAX_CAPTURE_BYTES), MAX_FRAME_LINES)
        unit = _MS
        other_cells: list[str] = []
        if header := _header(lines):
            rows = [row for row in lines[header.position + 1 :] if not _is_comment(row[1])]
            lines, unit = _interval_column(path, header, rows)
            other_cells = [cell for row in rows[:_SAMPLE_ROWS] for cell in _cells(*row, header)]
        for number, word in lines:
            if word in _SPREADSHEET_ERRORS:  # which would pass for a comment
                raise BadInput(f"line {number}: {word} is a spreadsheet's error, not a number")
        lines = without_comments(lines)
        if lines and not header and not re.match(r'"?[+-]?[.,]?\d', lines[0][1]):
            raise BadInput(
                f"line {lines[0][0]}: {quote(lines[0][1])} is neither a number nor a header "
                "with a column MsBetweenPresents or FrameTime"
            )
        words = [(number, _without_unit(word)) for number, word in lines]
        decimal_comma = _has_decimal_commas(words, other_cells)
        intervals_ns = tuple(_interval_ns(*word, unit, decimal_comma) for word in words)
        if not intervals_ns:
            raise BadInput("there are no frame times in it")
        if not any(intervals_ns):
            raise BadInput("every frame time is zero, so time would never pass")
        if sum(intervals_ns) * MAX_FPS < len(intervals_ns) * 10**9:
            raise BadInput(
                f"these frames come faster than the limit of {MAX_FPS:,} a second; "
                "write them in milliseconds, not seconds"
            )
    return intervals_ns


def _is_comment(line: str) -> bool:
    return line.startswith("#") and line not in _SPREADSHEET_ERRORS


def _without_unit(word: str) -> str:
    return word.strip('"').lower().removesuffix("ms").rstrip()


def _has_decimal_commas(intervals: _Lines, other_cells: list[str]) -> bool:
    if not shows_decimal_comma([*(word for _, word in intervals), *map(str.strip, other_cells)]):
        return False
    with_points = [(number, word) for number, word in intervals if "." in word]
    if with_points and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", word) for _, word in with_points):
        number, word = with_points[0]
        raise BadInput(
            f"line {number}: the point in {quote(word)} is ambiguous in a file with decimal "
            f"commas: write {word.replace('.', '')} or {word.replace('.', ',')}"
        )
    return not with_points


def _interval_ns(number: int, word: str, unit: int, decimal_comma: bool) -> int:
    try:
        ns = parse_number(word, decimal_comma=decimal_comma) * unit
        if not 0 <= ns <= MAX_SECONDS * 10**9:
            raise BadInput(f"{quote(word)} is not between 0 and the limit, {MAX_SECONDS:,} s")
    except BadInput as error:
        raise BadInput(f"line {number}: {error}; a line holds one interval in ms") from None
    return round(ns)


def _header(lines: _Lines) -> _Header | None:
    """CapFrameX, MangoHud and spreadsheets put notes above it. A plain list has none."""
    for position, (_, line) in enumerate(lines[:_MOST_NOTES]):
        if re.fullmatch(r"[\d.,]*\d", line):
            break
        delimiter = max(";\t,", key=line[:_LONGEST_ROW].count)
        cells = line[:_LONGEST_ROW].casefold().split(delimiter)
        names = [re.sub(r"\s#.*|[\W_]", "", cell) for cell in cells]
        is_comment = line.startswith("#") and cells[0] != "#"  # A column can be named "#".
        if not is_comment and _INTERVAL_COLUMNS.keys() & names:
            return _Header(position, delimiter, names)
    return None


def _interval_column(path: Path, header: _Header, rows: _Lines) -> tuple[_Lines, int]:
    """A table's intervals and their unit. A capture mixes all programs: take the busiest."""
    names = header.names
    name = next(name for name in _INTERVAL_COLUMNS if name in names)
    column = names.index(name)
    keys = [names.index(key) for key in _STREAM_COLUMNS if key in names]
    streams: dict[tuple[str, ...], _Lines] = defaultdict(list)
    blank: list[int] = []
    for number, line in rows:
        cells = _cells(number, line, header)
        if len(cells) <= max([column, *keys]):
            if number != rows[-1][0]:
                raise BadInput(f"line {number}: this row has fewer columns than the header")
            log.warning("%s: line %d is cut short, and is left out", path, number)
        elif cells[0].strip().casefold() in _SUMMARY_ROWS:
            log.warning("%s: line %d sums up the others, and is left out", path, number)
        elif not (word := cells[column].strip()):
            blank += [number] if any(cells) else []
        elif word.upper() != "NA":
            streams[tuple(cells[key].strip() for key in keys)].append((number, word))
    if blank:
        log.warning("%s: line %d has no frame time; such lines are left out", path, blank[0])
    busiest = max(streams, key=lambda key: len(streams[key]), default=())
    if len(streams) > 1:
        chosen = quote(" ".join(busiest))
        log.warning("%s: of %d swap chains, using the busiest: %s", path, len(streams), chosen)
    return streams[busiest], _unit_by_fps(header, rows, column) or _INTERVAL_COLUMNS[name]


def _unit_by_fps(header: _Header, rows: _Lines, column: int) -> int | None:
    """Old MangoHud logs count microseconds under the same header. Only their `fps` shows it."""
    units = []
    for number, line in rows[:_SAMPLE_ROWS] if "fps" in header.names else ():
        cells = _cells(number, line, header)
        with suppress(BadInput, IndexError):
            fps = parse_number(cells[header.names.index("fps")].strip(), decimal_comma=True)
            interval = parse_number(cells[column].strip(), decimal_comma=True)
            if 0.1 < fps * interval < 1e10:
                units.append(1000 ** round(math.log(10**9 / (fps * interval), 1000)))
    return max(units, key=units.count, default=None)


def _cells(number: int, line: str, header: _Header) -> list[str]:
    row = line[:_LONGEST_ROW]
    delimiter = header.delimiter
    cells = next(csv.reader([row], delimiter=delimiter)) if '"' in row else row.split(delimiter)
    if any(cells[len(header.names) :]):
        raise BadInput(
            f"line {number}: this row has more columns than the header; "
            "decimal commas need quotes, or semicolons between the columns"
        )
    return cells
