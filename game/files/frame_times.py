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


def load_frame_times(path: Path) -> tuple[int, ...]:
    """The intervals in nanoseconds. Some may be zero, but together they always move time on."""
    with naming(path):
        lines = numbered_lines(read_text(path, MAX_CAPTURE_BYTES), MAX_FRAME_LINES)
        # CapFrameX puts its notes above the header in this form.
        lines = [line for line in lines if not line[1].startswith("//")]
        if lines and lines[0][1].lstrip('"')[:1].isalpha():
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
    (header_number, header), *rows = lines
    delimiter = max(";\t,", key=header.count)
    names = [re.sub(r"[\W_]", "", name).lower() for name in header.split(delimiter, 1000)]
    column = next((names.index(name) for name in _INTERVAL_COLUMNS if name in names), None)
    if column is None:
        raise BadInput(
            f"line {header_number}: {quote(header)} is neither a number nor a header "
            "with a column MsBetweenPresents or FrameTime"
        )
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


def _cells(number: int, line: str, delimiter: str, columns: int) -> list[str]:
    try:
        cells = next(csv.reader([line[: 2**16].rstrip(delimiter)], delimiter=delimiter))
    except csv.Error as error:
        raise BadInput(f"line {number}: {error}") from None
    if len(cells) > columns:
        raise BadInput(
            f"line {number}: this row has more columns than the header; "
            "decimal commas need quotes, or semicolons between the columns"
        )
    return cells if cells else [""] * columns
