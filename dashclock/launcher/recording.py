"""The recording's file: a zip archive of plain data. docs/launcher.md describes the format."""

import io
import json
import os
import shutil
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from .messages import BadInput

FORMAT = "dashclock recording"
VERSION = 1
MOST_BYTES = {"about.json": 64 * 2**20, "checksums": 32 * 2**20, "frames.jsonl": 512 * 2**20}
MOST_BYTES_IN_A_FRAME = 16 * 2**20
TIMES = "wait", "read", "end"  # the questions that are answered with a time
TIME_UNIT_US = 100

# These two are never the checksum of a picture.
NO_PICTURE = 0  # the game only waited for input in this frame
NO_SURFACE = 1  # it showed a picture that we cannot read, as with OpenGL

# What the keyboard and the mouse are worked out from, by SDL's number for the type of event.
_EVENT_FIELDS = {
    0x300: ("key", "scancode", "mod"),
    0x301: ("key", "scancode", "mod"),
    0x400: ("pos", "rel"),
    0x401: ("pos", "button"),
    0x402: ("pos", "button"),
}

Answers = dict[str, dict[int, Any]]  # one frame's, by the question and then by which asking of it


@dataclass
class About:
    """All of a recording but its frames."""

    seed: int
    started_ns: int  # `time.time_ns()` when the game started
    uptime_ns: int  # `time.perf_counter_ns()` then
    duration_us: int = 0
    crashed: bool = False  # the game raised, in the frame after the last whole one
    play_on_from: int = 0  # the frame at which a player takes over: before the key that quit
    setup: dict[str, str] = field(default_factory=dict)  # the versions, and the game's arguments
    sources: dict[str, int] = field(default_factory=dict)  # checksums of the files that it read
    saves: list[list[Any]] = field(default_factory=list)  # see stand_ins/saves.py
    hazards: list[str] = field(default_factory=list)  # what it did that may not repeat


def write(path: Path, about: About, checksums: "array[int]", frames: IO[bytes]) -> None:
    """Write beside the file and then swap, so that a failure leaves the old one whole."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            heading = {"format": FORMAT, "version": VERSION}
            archive.writestr("about.json", json.dumps(heading | asdict(about)))
            archive.writestr("checksums", checksums.tobytes())
            with archive.open("frames.jsonl", "w", force_zip64=True) as member:
                shutil.copyfileobj(frames, member)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Recording:
    """An open recording. Frames are read one at a time, so a long one takes little memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._archive = zipfile.ZipFile(path)
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise BadInput(f"{path} is not a dashclock recording, or is cut short") from None
        try:
            self.about = self._read_about()
            self.checksums = array("I", self._open("checksums").read())
            lines = 0
            with self._open("frames.jsonl") as member:  # Reading it all checks its CRC.
                while block := member.read(2**20):
                    lines += block.count(b"\n")
            _expect(lines == len(self.checksums) + 1)
            _expect(self.about.play_on_from <= len(self.checksums))
        except Exception as error:
            self.close()
            raise error if isinstance(error, BadInput) else self._damaged() from None

    def close(self) -> None:
        self._archive.close()

    def add_saves(self, saves: list[list[Any]]) -> None:
        """Rewrite the file with those of the saves that it lacks, and close it."""
        held = {name for _, name, _, _ in self.about.saves}
        missing = [save for save in saves if save[0] == 0 and save[1] not in held]
        frames = io.BytesIO(self._archive.read("frames.jsonl") if missing else b"")
        self.close()
        if missing:
            self.about.saves += missing
            write(self._path, self.about, self.checksums, frames)

    def frames(self) -> Iterator[Answers]:
        """The answers of each whole frame, and then those of the frame in which the run ended."""
        with self._open("frames.jsonl") as member:
            while line := member.readline(MOST_BYTES_IN_A_FRAME):
                try:
                    answers = {name: dict(pairs) for name, pairs in json.loads(line).items()}
                    _check_answers(answers)
                except (ValueError, TypeError, AttributeError, RecursionError):
                    raise self._damaged() from None
                yield answers

    def _read_about(self) -> About:
        fields = None
        if "about.json" in self._archive.namelist():
            fields = json.load(self._open("about.json"))
        if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
            raise BadInput(f"{self._path} is not a dashclock recording")
        if (version := fields.pop("version")) != VERSION:
            raise BadInput(
                f"{self._path} is in format {version!r:.20}, and this dashclock reads only"
                f" format {VERSION}: upgrade dashclock"
            )
        about = About(**fields)
        _check_about(about)
        return about

    def _open(self, name: str) -> IO[bytes]:
        member = self._archive.getinfo(name)  # zipfile never unpacks more than the size stated here
        if member.file_size > MOST_BYTES[name]:
            limit = f"{MOST_BYTES[name] // 2**20} MB"
            raise BadInput(f"{self._path} is too large: its {name} unpacks to more than {limit}")
        _expect(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
        return self._archive.open(member)

    def _damaged(self) -> BadInput:
        return BadInput(f"{self._path} is damaged")


def checksum(pixels: Any) -> int:
    return max(zlib.crc32(pixels), NO_SURFACE + 1)


def _check_about(about: About) -> None:
    counts = about.seed, about.started_ns, about.uptime_ns, about.duration_us, about.play_on_from
    _expect(all(type(count) is int and 0 <= count < 2**63 for count in counts))
    _expect(all(type(text) is str for text in [*about.setup.values(), *about.hazards]))
    _expect(type(about.sources) is dict and type(about.crashed) is bool)
    for frame, name, kind, content in about.saves:
        _expect(type(frame) is int and type(name) is str and kind in ("file", "folder", "absent"))
        _expect("\0" not in name)
        bytes.fromhex(content)


def _check_answers(answers: Answers) -> None:
    for name in TIMES:
        _expect(all(type(t) is int and 0 <= t < 2**40 for t in answers.get(name, {}).values()))
    for events in answers.get("events", {}).values():
        for kind, fields in events:
            _expect(type(kind) is int and 0 < kind < 2**16 and type(fields) is dict)
            _expect(all(name in fields for name in _EVENT_FIELDS.get(kind, ())))


def _expect(condition: bool) -> None:
    if not condition:
        raise ValueError
