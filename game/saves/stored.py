"""One of the game's JSON files, kept safe from crashes, other copies and newer versions.

Nothing here raises: a file that cannot be used costs a warning, never the game. The only time
that it uses is the wall clock, to give up on a lock.
"""

import itertools
import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from game.errors import BadInput
from game.files.limits import MAX_NESTING, MAX_STORED_BYTES, within
from game.files.text import canonical, decode, naming, read_bytes, reason
from game.files.values import integer
from game.files.writing import remove_drafts, write_atomically
from game.levels.markup import Node, parse_json

log = logging.getLogger(__name__)

VERSION = 1
_LOCK_WAIT = 0.5  # A save takes milliseconds: a copy that holds the lock for longer is stopped.

# What people type that JSON forbids. Strings come first, so that nothing in one is touched.
_SLIPS = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"?)
      | (?P<whole>:\s*+-?\d++),(?=\d)
      | (?P<word>\b(?:true|false|null)\b)
      | //.* | ,(?=\s*+[]}])""",
    re.VERBOSE | re.IGNORECASE,
)

Clean = Callable[[Node, list[str]], Node]
"""Gives the file's contents without the wrong values, and adds a complaint for each to the list."""


class _Damaged(BadInput):
    """Read, but not understood."""


class StoredFile:
    def __init__(self, path: Path, clean: Clean) -> None:
        self._path = path
        self._clean = clean
        self._warned = False

    def load(self) -> Node:
        """The file's good values; none if it is missing, damaged or from a newer version."""
        complaints: list[str] = []
        try:
            try:
                node = self._read()[1]
            except _Damaged as damage:
                # Look again under the lock: another copy may have put a good file here since.
                with naming(damage), self._locked():
                    node = self._read_or_set_aside()[1]
        except BadInput as error:
            self._warn_once(error)
            return {}
        node = self._clean(node, complaints)
        if complaints:
            log.warning("%s: %s", self._path, "; ".join(complaints[:10]))
        return node

    def update(self, merge: Callable[[Node], Node]) -> Node | None:
        """Save what `merge` makes of the file as it is now, and return that; None if not saved."""
        try:
            with naming(self._path), self._locked():
                data, node = self._read_or_set_aside()
                complaints: list[str] = []
                node = {"version": VERSION} | merge(self._clean(node, complaints))
                text = json.dumps(node, indent=2) + "\n"
                within(len(text), MAX_STORED_BYTES, "bytes")
                remove_drafts(self._path)
                if complaints:  # The wrong values are about to go, and someone typed them.
                    write_atomically(self._spare_name(), data)
                write_atomically(self._path, text.encode())
        except BadInput as error:
            self._warn_once(error)
            return None
        self._warned = False
        return node

    def _warn_once(self, error: BadInput) -> None:
        if not self._warned:
            cause = str(error).replace(f"{self._path}: ", "")
            log.warning("%s: %s; playing on without saving to it", self._path, cause)
        self._warned = True

    def _read(self) -> tuple[bytes, Node]:
        try:
            data = read_bytes(self._path, MAX_STORED_BYTES)
        except BadInput as error:
            if isinstance(error.__cause__, FileNotFoundError):
                return b"", {}
            raise
        try:
            node = _parse(decode(data))
            with naming("version"):
                keys = [key for key in node if canonical(key) == "version"]
                version = max((integer(node.pop(key), 1, 2**53) for key in keys), default=VERSION)
        except BadInput as error:
            raise _Damaged(f"damaged ({error})") from None
        if version > VERSION:
            raise BadInput(f"saved by a newer version of the game (format {version})")
        return data, node

    def _read_or_set_aside(self) -> tuple[bytes, Node]:
        try:
            return self._read()
        except _Damaged as damage:
            kept = self._path.rename(self._spare_name())
            log.warning("%s: %s; kept as %s", self._path, damage, kept.name)
            return b"", {}

    def _spare_name(self) -> Path:
        names = (self._path.with_suffix(f".damaged-{n}.json") for n in itertools.count(1))
        return next(name for name in names if not name.exists())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system drops this lock when its holder dies, so a crash cannot leave it stuck."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.with_name(f".{self._path.name}.lock").open("ab") as lock:
                deadline = time.monotonic() + _LOCK_WAIT
                while not _try_lock(lock.fileno()):
                    if time.monotonic() > deadline:
                        raise BadInput("another copy of the game is holding it")
                    time.sleep(0.001)
                yield
        except OSError as error:
            raise BadInput(f"cannot be written: {reason(error)}") from error


def _try_lock(descriptor: int) -> bool:
    with suppress(BlockingIOError, PermissionError):
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _parse(text: str) -> Node:
    if not text.strip():
        raise BadInput("it is empty")
    node = parse_json(_SLIPS.sub(_mend, text))
    # Unknown keys are written back, and Python can read deeper nesting than it can write.
    level: list[Node | list[object]] = [node]
    for _ in range(MAX_NESTING):
        groups = (group.values() if isinstance(group, dict) else group for group in level)
        level = [item for group in groups for item in group if isinstance(item, dict | list)]
    if level:
        raise BadInput(f"nested too deeply: the limit is {MAX_NESTING} levels")
    return node


def _mend(slip: re.Match[str]) -> str:
    if slip["whole"]:
        return f"{slip['whole']}."
    return slip["string"] or (slip["word"] or "").lower()
