"""Frame intervals, typed or captured by PresentMon, in exact nanoseconds of real time."""

import csv
import logging
import re
from collections import defaultdict
from pathlib import Path

from game.errors import BadInput
from game.files.limits import MAX_CAPTURE_BYTES, MAX_FPS, MAX_FRAME_LINES, MAX_SECONDS
from game.files.text import naming, numbered_lines, parse_number, quote, read_text

log = logging.getLogger(__name__)

_INTERVAL_COLUMNS = ("msbetweenpresents", "frametime", "msbetweenappstart", "ms")
_STREAM_COLUMNS = ("application", "processid", "swapchainaddress")
_MOST_NOTES = 30
_LONGEST_ROW = 10_000  # Characters. The columns that matter come long before that.


def load_frame_times(path: Path) -> tuple[int, ...]:
    """The intervals in nanoseconds. Some may be zero, but together they always move time on."""
    with naming(path):
        lines = numbered_lines(read_text(path, MAX_CAPTURE_BYTES), MAX_FRAME_LINES)
        if lines and not re.match(r'"?[+-]?[.,]?\d', lines[0][1]):
            lines = _interval_column(path, lines)
        points = any("." in word for _, word in lines)
        intervals_ns = tuple(_interval_ns(number, word, points) for number, word in lines)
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


def _interval_ns(number: int, word: str, points: bool) -> int:
    try:
        bare = word.strip('"').lower().removesuffix("ms").rstrip()
        ms = parse_number(bare, points_elsewhere=points)
        if not 0 <= ms <= MAX_SECONDS * 1000:
            raise BadInput(f"{quote(word)} is not between 0 and the limit, {MAX_SECONDS:,} s")
    except BadInput as error:
        raise BadInput(f"line {number}: {error}; a line holds one interval in ms") from None
    return round(ms * 10**6)


def _interval_column(path: Path, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The intervals of a table. A capture mixes every program on screen: take the busiest."""
    start, delimiter, names = _header(lines)
    rows = lines[start + 1 :]
    column = next(names.index(name) for name in _INTERVAL_COLUMNS if name in names)
    keys = [names.index(name) for name in _STREAM_COLUMNS if name in names]
    streams: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)
    for number, line in rows:
        cells = _cells(number, line, delimiter, len(names))
        if len(cells) <= max([column, *keys]):
            if number != rows[-1][0]:
                raise BadInput(f"line {number}: this row has fewer columns than the header")
            log.warning("%s: line %d is cut short, and is left out", path, number)
        elif (word := cells[column].strip()).upper() not in ("", "NA"):
            streams[tuple(cells[key] for key in keys)].append((number, word))
    if not streams:
        return []
    busiest = max(streams, key=lambda key: len(streams[key]))
    if len(streams) > 1:
        chosen = quote(" ".join(busiest))
        log.warning("%s: of %d swap chains, using the busiest: %s", path, len(streams), chosen)
    return streams[busiest]


def _header(lines: list[tuple[int, str]]) -> tuple[int, str, list[str]]:
    """Its index, delimiter and names. CapFrameX and spreadsheets put notes above it."""
    for index, (_, line) in enumerate(lines[:_MOST_NOTES]):
        header = line[:_LONGEST_ROW]
        delimiter = max(";\t,", key=header.count)
        names = [re.sub(r"[\W_]", "", name).lower() for name in header.split(delimiter)]
        if any(name in names for name in _INTERVAL_COLUMNS):
            return index, delimiter, names
    raise BadInput(
        f"line {lines[0][0]}: {quote(lines[0][1])} is neither a number nor a header "
        "with a column MsBetweenPresents or FrameTime"
    )


def _cells(number: int, line: str, delimiter: str, columns: int) -> list[str]:
    row = line[:_LONGEST_ROW]
    cells = next(csv.reader([row], delimiter=delimiter)) if '"' in row else row.split(delimiter)
    if any(cells[columns:]):
        raise BadInput(
            f"line {number}: this row has more columns than the header; "
            "decimal commas need quotes, or semicolons between the columns"
        )
    return cells
