"""Every way that a game has to read the time or to wait: `time`, `datetime`, asyncio and pygame."""

import asyncio
import copyreg
import datetime
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import wraps
from threading import get_ident
from types import ModuleType
from typing import Any

import pygame

from ...state import OutsideWorld
from ..recording import About
from ..tape import Tape
from . import replace
from .game_time import GameTime


def install(game_time: GameTime, tape: Tape, about: About) -> None:
    games_time = _install_time(game_time, tape, about)
    _install_datetime(games_time.time)
    _install_asyncio(games_time, tape)
    _install_pygame(game_time, games_time.sleep)


def _copy_for_the_game(module: ModuleType) -> ModuleType:
    """What is imported from now on gets a copy. `subprocess` and we ourselves keep the real one."""
    copy = sys.modules[module.__name__] = ModuleType(module.__name__)
    vars(copy).update(vars(module))
    return copy


def _install_time(game_time: GameTime, tape: Tape, about: About) -> ModuleType:
    def readers(name: str, start_ns: int) -> dict[str, Callable[[], float]]:
        real_ns = getattr(time, f"{name}_ns")

        def read_ns() -> int:
            if get_ident() != tape.loop_thread:
                return int(real_ns())
            return start_ns + game_time.read_us() * 1_000

        return {name: lambda: read_ns() / 1e9, f"{name}_ns": read_ns}

    def sleep(seconds: float) -> None:
        if tape.is_listening() and seconds > 0:
            game_time.sleep(seconds)
        else:
            time.sleep(seconds)

    def now_by_default(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda seconds=None: convert(copy.time() if seconds is None else seconds)

    copy = _copy_for_the_game(time)
    replace(copy, **readers("time", about.started_ns), **readers("process_time", 0))
    replace(copy, **readers("monotonic", about.uptime_ns))
    replace(copy, **readers("perf_counter", about.uptime_ns))
    replace(
        copy,
        sleep=sleep,
        localtime=now_by_default(time.localtime),
        gmtime=now_by_default(time.gmtime),
        ctime=now_by_default(time.ctime),
        asctime=lambda moment=None: time.asctime(moment or copy.localtime()),
        strftime=lambda form, moment=None: time.strftime(form, moment or copy.localtime()),
    )
    return copy


def _install_datetime(now: Callable[[], float]) -> None:
    """The class cannot be patched, so a front stands before it. Its instances are the real ones."""
    real = datetime.datetime

    class FrontType(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real) if cls is Front else super().__instancecheck__(value)

    class Front(datetime.datetime, metaclass=FrontType):
        __slots__ = ()

        def __new__(cls, *arguments: Any, **options: Any) -> Any:
            return real.__new__(real if cls is Front else cls, *arguments, **options)

        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(now(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.UTC).replace(tzinfo=None)

    Front.__module__ = Front.__name__ = Front.__qualname__ = "datetime"
    copyreg.pickle(real, lambda moment: (Front, moment.__reduce__()[1]))  # type: ignore[arg-type, return-value]
    replace(_copy_for_the_game(datetime), datetime=Front)


def _install_asyncio(games_time: ModuleType, tape: Tape) -> None:
    """asyncio waits in its selector, which it offers no public way to reach on every system."""
    real_run = asyncio.BaseEventLoop.run_forever

    @wraps(real_run)
    def run_forever(loop: Any) -> None:
        selector = loop._selector

        def select(timeout: float | None = None) -> Any:
            if not timeout or not tape.is_listening():
                return type(selector).select(selector, timeout)
            if not (ready := type(selector).select(selector, 0)):
                games_time.sleep(min(timeout, 0.05))  # Sockets and threads get their turn too.
            return ready

        selector.select = select
        real_run(loop)

    replace(asyncio.BaseEventLoop, run_forever=run_forever, time=games_time.monotonic)


def _install_pygame(game_time: GameTime, sleep: Callable[[float], None]) -> None:
    def get_ticks() -> int:
        return game_time.read_us() // 1_000

    def delay(milliseconds: int) -> int:
        before_ms = game_time.now_us // 1_000
        sleep(max(0, milliseconds) / 1000)
        return game_time.now_us // 1_000 - before_ms

    class Clock(OutsideWorld):
        """As `pygame.time.Clock`."""

        def __init__(self) -> None:
            self._pacer = game_time.source.pacer()
            self._pacer.wait()  # The first tick counts from here.
            self._ticked_ms = get_ticks()
            self._raw_ms = 0
            self._frames_ms: deque[int] = deque(maxlen=10)

        def tick(self, framerate: float = 0) -> int:
            self._raw_ms = game_time.now_us // 1_000 - self._ticked_ms
            if framerate > 0:
                self._pacer.fps = game_time.source.rate(framerate)
                game_time.wait(self._pacer.wait)
            self._frames_ms.append(get_ticks() - self._ticked_ms)
            self._ticked_ms += self._frames_ms[-1]
            return self._frames_ms[-1]

        tick_busy_loop = tick

        def get_time(self) -> int:
            return self._frames_ms[-1] if self._frames_ms else 0

        def get_rawtime(self) -> int:
            return self._raw_ms

        def get_fps(self) -> float:
            total_ms = sum(self._frames_ms)
            return 10_000 / total_ms if len(self._frames_ms) == 10 and total_ms else 0.0

    replace(pygame.time, get_ticks=get_ticks, delay=delay, wait=delay, Clock=Clock)
    replace(pygame.sprite, get_ticks=get_ticks)  # LayeredDirty picks a way to draw by its speed
