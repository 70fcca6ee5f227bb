"""One of the game's JSON files, kept safe from crashes, other copies and newer versions.

Nothing here raises: a file that cannot be used gets a warning, and the game goes on.

- A wrong value falls back alone, and the next save first copies the file to NAME.damaged-N.json.
  A file that cannot be understood at all is renamed to that.
- A save cannot keep comments, so it first copies a file that has any to NAME.commented-N.json.
- A file with a newer `version`, or over the size limit, is neither used nor overwritten.
- Unknown keys survive every save. One that looks misspelt gets a warning.
- Two running copies of the game take turns under a lock, and each merges what the other saved.
"""

import itertools
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from game.errors import BadInput
from game.files.json_text import Table, Typed, parse_typed_json
from game.files.limits import MAX_STORED_BYTES, within
from game.files.text import canonical, decode, naming, read_bytes, reason, retrying
from game.files.values import integer
from game.files.writing import remove_drafts, write_atomically
from game.saves.schema import Reader, given_twice

log = logging.getLogger(__name__)

_LOCK_WAIT_SECONDS = 0.5  # A save takes milliseconds, so a longer wait means a frozen copy.

T = TypeVar("T")


def warm_up() -> None:
    """Call before real time starts, so that the first save does not hitch on a slow import."""
    import filelock  # noqa: F401

    decode(b"{}")  # A save reads the file first, and the first decoding loads large tables.


class _Damaged(BadInput):
    """The file can be read, but not understood."""


class StoredFile(Generic[T]):
    def __init__(self, path: Path, kind: type[T], version: int) -> None:
        self._path = path
        self._kind = kind
        self._version = version  # of the format that this release writes
        self._warned = False

    def load(self) -> T:
        """The file's good values, or the defaults if it is missing, damaged or too new."""
        try:
            try:
                typed = self._read()[1]
            except _Damaged as damage:
                # Look again under the lock: another copy may have put a good file here since.
                with naming(damage), self._locked():
                    typed = self._read_or_set_aside()[1]
        except BadInput as error:
            self._warn_once(error)
            return self._kind()
        reader = Reader()
        value: T = reader.read(self._kind, typed.table)
        if problems := [*reader.wrong, *map(given_twice, typed.repeated_keys), *reader.misspelt]:
            log.warning("%s: %s", self._path, "; ".join(problems[:10]))
        return value

    def update(self, merge: Callable[[Table, T], Table]) -> Table | None:
        """Save and return `merge(the file's JSON, its value)`. None means that the save failed."""
        try:
            with naming(self._path), self._locked():
                data, typed = self._read_or_set_aside()
                reader = Reader()
                value = reader.read(self._kind, typed.table)
                table = {"version": self._version} | merge(typed.table, value)
                text = json.dumps(table, indent=2) + "\n"
                within(len(text), MAX_STORED_BYTES, "bytes")
                remove_drafts(self._path.parent, [self._path.name])
                if reader.wrong or typed.repeated_keys:  # This save drops values that were typed.
                    write_atomically(self._spare_name("damaged"), data)
                elif typed.has_comments:
                    write_atomically(copy := self._spare_name("commented"), data)
                    log.warning("%s: its comments are now in %s", self._path, copy.name)
                write_atomically(self._path, text.encode())
        except BadInput as error:
            self._warn_once(error)
            return None
        self._warned = False
        return table

    def _warn_once(self, error: BadInput) -> None:
        if not self._warned:
            cause = str(error).replace(f"{self._path}: ", "")
            log.warning("%s: %s; playing on without saving to it", self._path, cause)
        self._warned = True

    def _read(self) -> tuple[bytes, Typed]:
        try:
            data = read_bytes(self._path, MAX_STORED_BYTES)
        except BadInput as error:
            if isinstance(error.__cause__, FileNotFoundError):
                return b"", Typed({}, False, [])
            raise
        try:
            typed = parse_typed_json(decode(data))
            table = typed.table
            with naming("version"):
                keys = [key for key in table if canonical(key) == "version"]
                version = max((integer(table.pop(key), 1, 2**53) for key in keys), default=1)
        except BadInput as error:
            raise _Damaged(f"damaged ({error})") from None
        if version > self._version:
            raise BadInput(f"saved by a newer version of the game (format {version})")
        return data, typed

    def _read_or_set_aside(self) -> tuple[bytes, Typed]:
        try:
            return self._read()
        except _Damaged as damage:
            kept = retrying(lambda: self._path.rename(self._spare_name("damaged")))
            log.warning("%s: %s; kept as %s", self._path, damage, kept.name)
            return b"", Typed({}, False, [])

    def _spare_name(self, why: str) -> Path:
        names = (self._path.with_suffix(f".{why}-{n}.json") for n in itertools.count(1))
        return next(name for name in names if not name.exists())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system releases the lock when its holder dies, so a crash cannot leave it stuck."""
        import filelock  # Slow to import, and the first frame does not need it: see `warm_up`.

        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self._path.with_name(f".{self._path.name}.lock"))
            with lock.acquire(_LOCK_WAIT_SECONDS, poll_interval=0.001):
                yield
        except filelock.Timeout:
            raise BadInput("another copy of the game is holding it") from None
        except OSError as error:
            raise BadInput(f"cannot be written: {reason(error)}") from error
