"""Reading text files, and helpers for the error messages about them."""

import difflib
import os
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from game.errors import BadInput
from game.files.limits import MAX_FILE_BYTES, within
from game.resources import SHIPPED_TEXTS

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
XML_ENCODINGS = (
    *ENCODINGS,
    *("cp1250", "cp1251", "iso8859-2", "iso8859-15"),
    *("shift_jis_2004", "cp932", "gb18030", "big5hkscs", "cp949"),
)
"""XML can declare its encoding. Any other file cannot, and might be taken for one of these."""

_RETRY_SECONDS = 0.01, 0.02, 0.04, 0.08, 0.16
T = TypeVar("T")


def typed_path(word: str) -> Path:
    """Expands `~`, which a shell leaves alone in quotes, after `=`, in files and on Windows."""
    with suppress(RuntimeError, ValueError):  # `~old.png` names no user, so it is a file's name.
        return Path(word).expanduser()
    return Path(word)


def retrying(operation: Callable[[], T]) -> T:
    """Windows denies access while another program, such as a virus scanner, has a file open."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return operation()
        time.sleep(seconds)
    return operation()


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Prefix the message of any `BadInput` raised inside with a file, a layer or an object."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from error.__cause__


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Errors do not name the file: use `naming`. Their `__cause__` is the `OSError`, if any."""
    try:
        with retrying(lambda: open(path, "rb", opener=_open_without_waiting)) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise BadInput("not a regular file")
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {reason(error)}") from error
    except ValueError:
        raise BadInput("not a valid file name") from None
    if len(data) > limit:
        raise BadInput(f"too large: the limit is {limit // 2**20} MB")
    return data


def _open_without_waiting(name: str, flags: int) -> int:
    """Without O_NONBLOCK, opening a named pipe waits for a writer that may never come."""
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def decode(data: bytes, path: Path | None = None, encodings: Iterable[str] = ENCODINGS) -> str:
    """Text as any editor saves it, with plain line ends. `path` is the file that it came from."""
    try:
        text = data.decode("utf-8" if path in SHIPPED_TEXTS else _encoding_of(data, encodings))
    except UnicodeDecodeError as error:
        raise BadInput(f"not a text file: byte {error.start:,} is no character") from None
    if "\0" in text:
        raise BadInput("not a text file")
    # Files that were joined end to end have byte order marks in the middle too.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes, encodings: Iterable[str]) -> str:
    import chardet  # here, because it is slow to load, and our own files do not need it

    found = chardet.detect(data, include_encodings=encodings, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"  # None: it does not look like text


def numbered_lines(text: str, limit: int) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    within(text.count("\n", 0, -1) + 1, limit, "lines")
    lines = map(str.strip, text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def without_comments(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """`#` opens a comment at the start of a line or after a space."""
    return [
        (number, re.split(r"\s#", line, maxsplit=1)[0].rstrip() if "#" in line else line)
        for number, line in lines
        if not line.startswith("#")
    ]


def canonical(word: str) -> str:
    """`Slow-Motion` and `slow motion` both mean `slow_motion`."""
    return "_".join(word.casefold().replace("-", " ").split())


def misspelling_of(word: str, names: list[str], cutoff: float) -> str | None:
    """The name that has the same letters as `word`, or else is at least `cutoff` like it."""
    swapped = [name for name in names if sorted(name) == sorted(word)]
    near = swapped or difflib.get_close_matches(word[:50], names, n=1, cutoff=cutoff)
    return near[0] if near else None


def unknown(what: str, word: str, names: Iterable[str]) -> BadInput:
    """The error for a name that does not exist. It suggests the nearest one that does."""
    choices = [str(name) for name in names]
    nearest = difflib.get_close_matches(canonical(word[:100]), choices, n=1)
    advice = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(choices)}"
    return BadInput(f"unknown {what} {quote(word)}; {advice}")


def quote(value: object) -> str:
    """A value from a file, made short and safe to print on a terminal."""
    if isinstance(value, list | dict):
        return "[...]" if isinstance(value, list) else "{...}"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}...{text[-1]}"


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
