"""Atomic writes: even if the game is killed, a file is either complete or unchanged."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from game.errors import BadInput
from game.files.text import reason, retrying

_DRAFT = re.compile(r"\.(?P<name>.+)\.[0-9a-f]{12}\.tmp")
_NAME_IN_DRAFT = 40  # characters, so that a long name still leaves room for the rest


def check_writable(path: Path) -> None:
    """Fail now, and not after the run, if `write_atomically` would. Nothing is left behind."""
    try:
        if path.is_dir():
            raise _unwritable(path, "it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise _unwritable(path, "it is read-only")
        if not _is_stream(path):
            target = Path(os.path.realpath(path))
            if not target.parent.exists():
                raise _unwritable(path, f"there is no folder {path.parent}")
            # Only creating a file shows whether Windows accepts its name.
            probe = _draft_beside(target) if target.exists() else target
            probe.touch(exist_ok=False)
            retrying(lambda: probe.unlink(missing_ok=True))
    except OSError as error:
        raise _unwritable(path, reason(error)) from error
    except UnicodeEncodeError:
        raise _unwritable(path, "this system's locale lacks a character of its name") from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, or raise `BadInput` and leave it as it was."""
    try:
        if _is_stream(path):
            path.write_bytes(data)
        elif path.exists() and not os.access(path, os.W_OK):
            raise _unwritable(path, "it is read-only")
        else:
            # Through a link, the file is replaced and the link stays.
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise _unwritable(path, reason(error)) from error


def remove_drafts(folder: Path, names: Iterable[str] | None = None) -> None:
    """Delete the temporary files that killed writes left: of those files, or else of any."""
    wanted = names and {name[:_NAME_IN_DRAFT] for name in names}
    with suppress(OSError):
        for path in folder.iterdir():
            if (draft := _DRAFT.fullmatch(path.name)) and (not wanted or draft["name"] in wanted):
                with suppress(OSError):
                    path.unlink()


def _replace(target: Path, data: bytes) -> None:
    for _ in range(3):
        # Another running copy may take our draft for a stale one, and remove it.
        with suppress(FileNotFoundError):
            _replace_through_draft(target, data)
            return
    _replace_through_draft(target, data)


def _replace_through_draft(target: Path, data: bytes) -> None:
    draft = _draft_beside(target)
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            # Otherwise a power cut could keep the new name and lose the contents.
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        retrying(lambda: draft.replace(target))
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/null, is written to and must never be replaced."""
    return path.is_char_device() or path.is_fifo()


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:_NAME_IN_DRAFT]}.{os.urandom(6).hex()}.tmp")


def _unwritable(path: Path, why: str) -> BadInput:
    return BadInput(f"{path}: cannot be written: {why}")
