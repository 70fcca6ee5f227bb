"""Keeps the player's files safe. `files.py` asks here before the game touches any path.

In live play the game uses the disk, and we note how each file was before its first change. In a
replay or a test, a file that was noted or is written has a temporary copy, which the game gets
instead. A recording's names only choose which copy that is: nothing is written to them.

A noted file is [frame, name, kind, content in hex]. The frame is 0, unless live play took over from
a replay there: the game then sees the disk again, and so must a replay of the new recording.
"""

import errno
import os
import shutil
import stat
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any
from weakref import WeakKeyDictionary

from ..recording import About

_MOST_NOTED_BYTES = 24 * 2**20  # of all the files together
_CHECKED_BYTES = 2**20  # of each file that the game reads
_PYTHON = str(Path(shutil.__file__).parent) + os.sep


class _ThisThread(threading.local):
    unwatched = False


class Saves:
    def __init__(self, about: About, game_folder: Path, scratch: Path) -> None:
        self.protected = True
        self.sources: dict[str, int] = {}  # a checksum of each file that the game has read
        self.too_large: list[str] = []
        self._about = about
        self._scratch = scratch
        self._roots = {"game": game_folder, "here": Path.cwd(), "home": Path.home()}
        self._copies: dict[str, Path] = {}  # by the file's path. No copy there means no file.
        self._noted = {self._path(name) for _, name, _, _ in about.saves}
        self._noted_earlier: set[str] = set()  # before live play took over
        self._live_from = 0  # the frame at which it did
        self._room = _MOST_NOTED_BYTES - sum(len(content) // 2 for *_, content in about.saves)
        self._reset_frames = {frame for frame, *_ in about.saves}
        self._open_files: WeakKeyDictionary[IO[Any], str] = WeakKeyDictionary()
        self._numbers = count()
        self._thread = _ThisThread()
        scratch.mkdir()
        self.start_frame(0)

    @property
    def is_watching(self) -> bool:
        return not self._thread.unwatched

    @contextmanager
    def unwatched(self, unwatched: bool = True) -> Iterator[None]:
        """Inside this, the functions for files are the real ones."""
        before, self._thread.unwatched = self._thread.unwatched, unwatched
        try:
            yield
        finally:
            self._thread.unwatched = before

    def start_frame(self, frame: int) -> None:
        if self.protected and frame in self._reset_frames:
            with self.unwatched():
                for its_frame, name, kind, content in self._about.saves:
                    if its_frame == frame:
                        self._new_copy(self._path(name), kind, bytes.fromhex(content))

    def locate(self, file: Any, *, writing: bool = False) -> Any:
        """What to use for `file`: itself, or its copy. Call it inside `unwatched`."""
        if not isinstance(file, str | bytes | os.PathLike):
            return file
        path = full_path(file)
        if path in self._copies:
            return self._copies[path]
        if not writing and path not in self._noted_earlier:
            return file
        kind = _kind(path)
        if kind == "device":
            return file
        if path not in self._noted:
            self._note(path, kind)
        if not self.protected:
            return file
        if not Path(self.locate(Path(path).parent)).is_dir():
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(file))
        copy = self._new_copy(path, kind)
        if kind == "file":
            shutil.copy2(path, copy)
        return copy

    def listing(self, folder: Any) -> list[str]:
        """The names in a folder, as the copies have changed them."""
        path = full_path(folder)
        names = dict.fromkeys(os.listdir(self.locate(folder)))  # noqa: PTH208
        if path in self._copies and Path(path).is_dir():
            names |= dict.fromkeys(os.listdir(path))  # noqa: PTH208
        for changed, copy in self._copies.items():
            if str(Path(changed).parent) == path:
                names.pop(copy.name, None)
                if copy.exists():
                    names[copy.name] = None
        return list(names)

    def note_source(self, file: Any) -> None:
        """Remember what a file of the game held, to say later whether it has changed."""
        if isinstance(file, str | bytes | os.PathLike) and not is_installed(full_path(file)):
            path = full_path(file)
            if (name := self.name(path)) not in self.sources and _kind(path) == "file":
                with suppress(OSError), Path(path).open("rb") as source:
                    size = Path(path).stat().st_size
                    self.sources[name] = zlib.crc32(source.read(_CHECKED_BYTES), size % 2**32)

    def changed_sources(self, recorded: dict[str, int]) -> list[str]:
        saves = {name for _, name, _, _ in self._about.saves}
        changed = [name for name, crc in self.sources.items() if recorded.get(name, crc) != crc]
        return [name.partition(":")[2] for name in changed if name not in saves]

    def track(self, file: IO[Any], path: Any) -> None:
        """Remember a file that is open for writing, such as a log."""
        self._open_files[file] = full_path(path)

    def flush(self) -> None:
        for file in list(self._open_files):
            with suppress(OSError, ValueError):
                file.flush()

    def go_live(self, frame: int) -> None:
        """From this frame on, the game uses the disk."""
        self.flush()
        self._about.saves[:] = [save for save in self._about.saves if save[0] < frame]
        copies, self._copies = self._copies, {}
        self._noted_earlier, self._noted = self._noted, set()
        self._live_from = frame
        self.protected = False
        with self.unwatched():
            for file, path in list(self._open_files.items()):
                if not file.closed and path in copies:
                    with suppress(OSError):
                        self._move_to_disk(file, self.locate(path, writing=True), copies[path])

    def name(self, path: str) -> str:
        """A name for the path that holds on another machine too, such as `game:saves/1.json`."""
        for root, folder in self._roots.items():
            if Path(path).is_relative_to(folder):
                return f"{root}:{Path(path).relative_to(folder).as_posix()}"
        return f":{path}"

    def _path(self, name: str) -> str:
        root, _, rest = name.partition(":")
        return full_path(self._roots.get(root, Path()) / rest)

    def _note(self, path: str, kind: str) -> None:
        self._noted.add(path)
        size = Path(path).stat().st_size if kind == "file" else 0
        if size > self._room:
            self.too_large.append(path)
            return
        self._room -= size
        content = Path(path).read_bytes() if size else b""
        frame = self._live_from if path in self._noted_earlier else 0
        self._about.saves.append([frame, self.name(path), kind, content.hex()])

    def _new_copy(self, path: str, kind: str, content: bytes = b"") -> Path:
        folder = self._scratch / str(next(self._numbers))
        folder.mkdir()
        copy = self._copies[path] = folder / (Path(path).name or "root")
        if kind == "folder":
            copy.mkdir()
        elif kind == "file":
            copy.write_bytes(content)
        return copy

    def _move_to_disk(self, file: IO[Any], path: str, copy: Path) -> None:
        """Point a file that the game keeps open at the real one, or it would write to nowhere."""
        appends = "a" in file.mode
        if not appends:
            shutil.copyfile(copy, path)
        with Path(path).open("a+b" if appends else "r+b") as real:
            if not appends:
                real.seek(os.lseek(file.fileno(), 0, os.SEEK_CUR))
            os.dup2(real.fileno(), file.fileno())


def full_path(file: Any) -> str:
    return os.path.abspath(os.fsdecode(file))  # noqa: PTH100


def is_installed(path: str) -> bool:
    """Whether it is part of Python or of a package, and so not of the game."""
    return path.startswith(_PYTHON) or "site-packages" in path or "dist-packages" in path


def _kind(path: str) -> str:
    try:
        mode = Path(path).stat().st_mode
    except (OSError, ValueError):
        return "absent"
    if path.startswith(("/dev/std", "/dev/fd/")):
        return "device"
    return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "device"
