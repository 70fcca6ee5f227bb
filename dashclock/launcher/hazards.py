"""Watches for what a replay cannot repeat, so that it is told.

Some things only may go differently, such as a thread. Others would change the world a second time,
and no stand-in can catch them, such as a write to a database. A replay stops before those.
"""

import gc
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .stand_ins import replace
from .stand_ins.files import WRITE_FLAGS
from .stand_ins.saves import Saves, is_installed

NO_SURFACE = "draws with OpenGL or a Renderer, so its pictures cannot be checked"
_FILE_CHANGES = "mkdir rmdir remove rename link symlink truncate chmod chown utime"
_PROGRAMS = "subprocess.Popen os.fork os.exec os.spawn os.posix_spawn os.startfile"
# These are Python's and pygame's own affairs: bytecode, fonts, and asyncio's link to itself.
_HARMLESS_MODULES = {"importlib._bootstrap_external", "pygame.sysfont", "ctypes.util", "platform"}
_HARMLESS_FUNCTIONS = {"socketpair", "_fallback_socketpair", "_has_ipv6"}


class Hazards:
    """Each is a phrase that follows "the game"."""

    def __init__(self, found: list[str], saves: Saves, stop: Callable[[str], None]) -> None:
        self.forbidden: str | None = (
            None  # the first thing in live play that a replay would stop at
        )
        self._found = found
        self._saves = saves
        self._stop = stop

    def install(self) -> None:
        real_start = threading.Thread.start

        def start(thread: threading.Thread) -> None:
            self.note("starts threads, whose timing is not recorded")
            real_start(thread)

        checks: dict[str, Callable[..., str | None]] = {
            "exec": self._check_code,
            "open": _check_open,
            "import": _check_import,
            "sqlite3.connect": _check_database,
            "socket.__new__": lambda *_: "uses the network",
            "winreg.SetValue": lambda *_: "writes to the registry",
            "_winapi.CreateProcess": _check_program,
        }
        checks |= {f"os.{name}": _check_change for name in _FILE_CHANGES.split()}
        checks |= dict.fromkeys(_PROGRAMS.split(), _check_program)

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in checks and self._saves.is_watching:
                deed = checks[event](*arguments)
                if deed and not _is_harmless():
                    self.forbid(deed)

        replace(threading.Thread, start=start)
        sys.addaudithook(audit)

    def note(self, hazard: str) -> None:
        if hazard not in self._found and len(self._found) < 20:
            self._found.append(hazard)

    def forbid(self, deed: str) -> None:
        """Live play may do it, but nothing else."""
        if self._saves.protected:
            self._stop(f"stopped, because the game {deed}. A replay or a test must not do that.")
        self.forbidden = self.forbidden or deed
        self.note(f"{deed}, which a replay will stop at")

    def look_around(self) -> list[str]:
        """All that have been found, after a search for those that make no noise."""
        for path in self._saves.too_large:
            self.note(f"changes {path}, which is too large to keep in a recording")
        for each in gc.get_objects():
            if type(each) is set and len(each) > 1 and _is_games_object(member := next(iter(each))):
                kind = type(member).__name__
                self.note(f"has a set of {kind} objects, whose order differs from run to run")
        return self._found

    def _check_code(self, code: Any) -> None:
        """No hazard: this is just where each of the game's modules goes by."""
        with self._saves.unwatched():
            self._saves.note_source(getattr(code, "co_filename", None))


def _check_open(path: Any, _mode: Any, flags: int) -> str | None:
    return _check_change(path) if flags & WRITE_FLAGS else None


def _check_change(path: Any, *_: object) -> str | None:
    """The stand-ins work unwatched, so a change that is seen here has gone round them."""
    return None if isinstance(path, int) else f"changes {path} in a way that cannot be intercepted"


def _check_import(module: str, file: str | None, *_: object) -> str | None:
    return "uses a dbm database" if file and module in ("_dbm", "_gdbm") else None


def _check_database(name: Any) -> str | None:
    harmless = str(name) in ("", ":memory:") or "mode=ro" in str(name) or "mode=memory" in str(name)
    return None if harmless else f"opens the sqlite database {name}"


def _check_program(*_: object) -> str:
    return "starts another program"


def _is_harmless() -> bool:
    """Look through the calls of the standard library, up to whoever called that."""
    frame: Any = sys._getframe(2)
    while frame:
        module = frame.f_globals.get("__name__", "")
        if module in _HARMLESS_MODULES or frame.f_code.co_name in _HARMLESS_FUNCTIONS:
            return True
        if module.partition(".")[0] not in sys.stdlib_module_names:
            return False
        frame = frame.f_back
    return False


def _is_games_object(value: object) -> bool:
    """Whether it is of one of the game's own classes, and is hashed by its address."""
    kind = type(value)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    ours = str(Path(__file__).parents[1])
    is_games = file is not None and not is_installed(file) and not file.startswith(ours)
    return is_games and kind.__hash__ is object.__hash__ and not isinstance(value, type)
