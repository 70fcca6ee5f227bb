"""Test a pygame game that nobody has edited: press its keys, run its time, and look inside.

    with launch("invaders.py", seed=1) as game:
        game.tap("space")
        game.run(2)
        assert game.value("score") == 10

The game runs in a process of its own, with no window and no sound, and cannot change its saves.
Nothing is patched in the test's process. See docs/launcher.md.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .clock import to_units
from .launcher.plan import Plan
from .launcher.recording import Recording

if TYPE_CHECKING:
    import pygame

__all__ = ["Game", "launch", "replay"]
__tracebackhide__ = True  # so that pytest shows the test's own line

FilePath = str | os.PathLike[str]


def launch(
    script: FilePath,
    *,
    seed: int = 0,
    args: Sequence[str] = (),
    cwd: FilePath | None = None,
    timeout: float = 15,
) -> "Game":
    """Start a game, and stop it at its first picture. A frame may take `timeout` real seconds."""
    if not isinstance(seed, int) or not 0 <= seed < 2**63:
        raise ValueError(f"seed must be a whole number from 0 to 2**63 - 1, not {seed!r}")
    scratch = tempfile.TemporaryDirectory(prefix="dashclock-", ignore_cleanup_errors=True)
    plan = _plan(script, scratch.name, "test", seed, args, cwd, timeout)
    return Game(plan, scratch, cwd)


def replay(
    script: FilePath,
    recording: FilePath,
    *,
    args: Sequence[str] = (),
    cwd: FilePath | None = None,
    timeout: float = 15,
) -> None:
    """Replay a recording, and raise `AssertionError` unless every picture matches."""
    path = _find(recording, cwd)
    with closing(Recording(path)) as opened:
        seed = opened.about.seed
    with tempfile.TemporaryDirectory(prefix="dashclock-", ignore_cleanup_errors=True) as scratch:
        plan = _plan(script, scratch, "check", seed, args, cwd, timeout)
        plan.replay = str(path)
        process = plan.start(cwd, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        try:
            report = process.communicate()[1].decode(errors="replace")
        finally:
            process.kill()
    if process.returncode != 0:
        raise AssertionError(f"the replay of {recording} failed:\n{report}")
    print(report, end="", file=sys.stderr)


class Game:
    """A game that `launch` has started. It moves only in `run` and `run_until`."""

    time: float  # seconds of the game's time since it started
    ended: bool  # whether it has quit or raised

    def __init__(
        self, plan: Plan, scratch: "tempfile.TemporaryDirectory[str]", cwd: FilePath | None
    ) -> None:
        self._plan = plan
        self._scratch = scratch
        self._process = plan.start(cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        try:
            self._receive()
        except BaseException:
            self.close()
            raise

    def press(self, key: str | int) -> None:
        """Hold a key down. Give its name, such as "left" or "a", or a constant of pygame."""
        self._call("hands", "press", key)

    def release(self, key: str | int) -> None:
        self._call("hands", "release", key)

    def tap(self, key: str | int) -> None:
        """Hold a key down for one frame."""
        self.press(key)
        self.release(key)

    def point(self, x: int, y: int) -> None:
        """Move the mouse."""
        self._call("hands", "point", int(x), int(y))

    def click(self, x: int, y: int, button: int = 1) -> None:
        """Move the mouse, and hold a button down for one frame."""
        self._call("hands", "click", int(x), int(y), int(button))

    def run(self, seconds: float) -> None:
        """Run whole frames until this much of the game's time has passed, or the game quits."""
        to_units("seconds", seconds, 1)
        self._call("run", float(seconds), None)

    def run_until(self, condition: str, seconds: float = 60) -> None:
        """Run until an expression is true. Raises `AssertionError` if `seconds` pass first."""
        to_units("seconds", seconds, 1)
        self._call("run", float(seconds), _expression(condition))

    def value(self, expression: str) -> Any:
        """Evaluate an expression among the loop's locals and the game's globals."""
        return self._call("value", _expression(expression))

    def picture(self) -> "pygame.Surface":
        """The picture that the game showed last."""
        import pygame

        rgb, size = self._call("picture")
        return pygame.image.frombytes(rgb, size, "RGB")

    def save(self, path: FilePath) -> None:
        """Save the run so far, for `replay` or for `dashclock --replay`."""
        self._call("save", str(Path(path).absolute()))

    def close(self) -> None:
        """End the game's process. Leaving the `with` block does this."""
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()
        self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, *command: object) -> Any:
        if self._process.stdin.closed:
            raise RuntimeError("the game has been closed")
        with suppress(OSError):  # If the process is gone, `_receive` says why.
            self._process.stdin.write(pickle.dumps(command))
            self._process.stdin.flush()
        return self._receive()

    def _receive(self) -> Any:
        try:
            value, error, self.time, self.ended = pickle.load(self._process.stdout)
        except EOFError:
            raise AssertionError(self._why_it_is_gone()) from None
        if error:
            raise error
        return value

    def _why_it_is_gone(self) -> str:
        status = self._process.wait()
        report = self._plan.file("hang.txt")
        where = report.read_text(errors="replace") if report.exists() else ""
        if where.startswith("Timeout"):
            return f"the game hung: a frame took more than {self._plan.timeout_s:g} s.\n{where}"
        return f"the game's process ended, with status {status}.\n{where}"


def _plan(
    script: FilePath,
    scratch: str,
    driver: Any,
    seed: int,
    args: Sequence[str],
    cwd: FilePath | None,
    timeout: float,
) -> Plan:
    if isinstance(args, str):
        raise TypeError(f"args must be a list of strings, not {args!r}")
    if to_units("timeout", timeout, 1_000) == 0:
        raise ValueError(f"timeout must be above 0, not {timeout!r}")
    arguments = [str(each) for each in args]
    return Plan(str(_find(script, cwd)), scratch, driver, seed, arguments, timeout_s=timeout)


def _find(file: FilePath, cwd: FilePath | None) -> Path:
    """Look in the game's working folder, as `python` would, and then in the caller's."""
    in_cwd = Path(cwd or "", file)
    return (in_cwd if in_cwd.exists() else Path(file)).absolute()


def _expression(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f'the expression must be a string, such as "lives < 3", not {text!r}')
    return text
