"""The far end of `dashclock.testing`. Between frames, it carries out the test's commands.

A command is a method's name and its arguments. A reply is a value and an exception to raise.
"""

import io
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

import pygame
from pygame.event import Event

from ..messages import games_traceback
from ..session import Session
from ..stand_ins.saves import is_installed
from ..stand_ins.screen import Picture
from .hands import Hands
from .inbox import Inbox
from .watchdog import Watchdog

_LIBRARY = str(Path(__file__).parents[2]) + os.sep
_SLACK_S = 0.0002  # The game's time is rounded.
_MOST_S_BEFORE_A_PICTURE = 60


class Remote:
    hurrying = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._inbox = Inbox()
        self._hands = Hands(self._inbox)
        # The pipes become ours. The game reads nothing, and prints to standard error.
        self._commands = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        report = os.open(session.plan.file("hang.txt"), os.O_WRONLY | os.O_CREAT)
        self._watchdog = Watchdog(session.plan.timeout_s, report)
        self._is_done: Callable[[], bool] | None = self._has_started  # None when not running
        self._ending: BaseException | None = None
        self._shown: pygame.Surface | None = None

    def take_events(self) -> list[Event]:
        return self._inbox.take()

    def frame_ended(self, picture: Picture | None) -> None:
        self._watchdog.feed()
        self._inbox.end_frame()
        if picture and picture.surface:
            self._shown = picture.surface.copy()  # The game may draw on, and never show it.
        self._serve()

    def game_ended(self, error: BaseException) -> NoReturn:
        self._ending = error
        while True:
            self._serve()

    def stop(self, reason: str) -> NoReturn:
        self._reply(None, AssertionError(reason))
        self._session.exit(1)

    # The commands

    def hands(self, action: str, *arguments: Any) -> None:
        if self._ending:
            raise AssertionError("the game has ended")
        getattr(self._hands, action)(*arguments)

    def run(self, seconds: float, condition: str | None) -> None:
        end_s = self._session.time_s + seconds - _SLACK_S
        test = None if condition is None else compile(condition, "<condition>", "eval")

        def is_done() -> bool:
            if test and eval(test, self._names()):
                return True
            is_over = bool(self._ending) or self._session.time_s >= end_s
            if is_over and test:
                why = "the game ended first" if self._ending else f"not in {seconds:g} s"
                raise AssertionError(f"{condition!r} never came true: {why}")
            return is_over

        self._is_done = is_done

    def value(self, expression: str) -> Any:
        return eval(expression, self._names())

    def picture(self) -> tuple[bytes, tuple[int, int]]:
        if self._shown is None:
            raise AssertionError("the game has shown no picture that can be read")
        return pygame.image.tobytes(self._shown, "RGB"), self._shown.get_size()

    def save(self, path: str) -> None:
        self._session.save(Path(path), self._ending)

    # Taking turns with the test

    def _serve(self) -> None:
        """Carry out commands, until one needs the game to run."""
        while True:
            try:
                value = None
                if self._is_done is None:
                    name, *arguments = self._next_command()
                    value = getattr(self, name)(*arguments)
                if self._is_done:
                    self._raise_games_failure()
                    if not self._is_done():
                        return
                self._reply(value, None)
            except Exception as error:
                self._reply(None, error if _is_plain(error) else RuntimeError(repr(error)))

    def _next_command(self) -> Any:
        self._watchdog.rest()
        try:
            return pickle.load(self._commands)
        except (EOFError, KeyboardInterrupt):
            self._session.exit(0)
        finally:
            self._watchdog.feed()

    def _reply(self, value: Any, error: Exception | None) -> None:
        self._is_done = None
        reply = io.BytesIO()
        _PlainPickler(reply).dump((value, error, self._session.time_s, bool(self._ending)))
        sys.stdout.flush()
        self._replies.write(reply.getvalue())
        self._replies.flush()

    def _has_started(self) -> bool:
        if self._session.picture:
            return True
        if self._ending or self._session.time_s > _MOST_S_BEFORE_A_PICTURE:
            raise AssertionError("the game showed no picture")
        return False

    def _raise_games_failure(self) -> None:
        error = self._ending
        if error and not (isinstance(error, SystemExit) and not error.code):
            at = f"{self._session.time_s:.3f} s"
            raise AssertionError(f"the game raised, at {at}:\n{games_traceback(error)}")

    def _names(self) -> dict[str, Any]:
        """The globals of the game's modules that are running, and over them the calls' locals."""
        calls = [call for call in self._calls() if _is_games(call.f_code.co_filename)]
        names = dict(vars(sys.modules["__main__"]))
        for call in calls:
            names |= call.f_globals
        for call in calls:
            if call.f_locals is not call.f_globals:
                names.update(call.f_locals)
        return names

    def _calls(self) -> Iterator[FrameType]:
        """From the outermost inwards."""
        if self._ending:
            return (call for call, _ in traceback.walk_tb(self._ending.__traceback__))
        return reversed([call for call, _ in traceback.walk_stack(sys._getframe())])


class _PlainPickler(pickle.Pickler):
    """To unpickle one of the game's own objects, the test would have to import the game."""

    def reducer_override(self, value: Any) -> Any:
        if not _is_plain(value):
            raise TypeError(f"{value!r} cannot leave the game: ask for a number or a list from it")
        return NotImplemented


def _is_plain(value: object) -> bool:
    file = getattr(sys.modules.get(getattr(value, "__module__", "")), "__file__", None)
    return file is None or not _is_games(file)


def _is_games(file: str) -> bool:
    pygames_folder = str(Path(pygame.__file__).parent) + os.sep
    return not is_installed(file) and not file.startswith(("<", _LIBRARY, pygames_folder))
