"""One run of the game: it joins the tape, the stand-ins and a driver, and ends each frame."""

import os
import platform
import sys
import time
from contextlib import suppress
from os import _exit
from pathlib import Path
from typing import Any, NoReturn, Protocol

import pygame
from pygame.event import Event

from . import hazards, recording
from .messages import BadInput, as_command
from .plan import Plan
from .recording import NO_PICTURE, About, Recording
from .stand_ins import chance, clocks, converted, files, pads, replace, sound, system
from .stand_ins.events import Events
from .stand_ins.game_time import GameTime, RealTime, TestTime
from .stand_ins.saves import Saves
from .stand_ins.screen import Picture, Screen
from .tape import Tape

_MOST_POLLS = 20  # in a frame. A loop that polls more often than this is not going to draw.
_FRAMES_TO_QUIT = 5  # A press this close to the end is taken for the one that quit the game.


class AbruptExit(SystemExit):
    """The game has called `os._exit`."""


class Driver(Protocol):
    """Who is in charge between the game's frames."""

    hurrying: bool

    def take_events(self) -> list[Event]:
        """The input since the last call. It is not called in a replay."""

    def frame_ended(self, picture: Picture | None) -> None:
        """The game goes on when this returns."""

    def game_ended(self, error: BaseException) -> NoReturn:
        """A game that ends well gives a `SystemExit`."""

    def stop(self, reason: str) -> NoReturn:
        """The run cannot go on, through no fault of the game."""


class Session:
    driver: Driver

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.recording = Recording(Path(plan.replay)) if plan.replay else None
        self.about = _about(plan, self.recording)
        self.scratch = plan.file(f"run-{time.time_ns()}")
        self.scratch.mkdir()
        self.tape = Tape(self.scratch / "frames", self.recording)
        self.real_time = RealTime()
        self.time = GameTime(self.tape, TestTime() if plan.driver == "test" else self.real_time)
        self.events = Events(self.tape, self.time, lambda: self.driver.take_events())
        self.screen = Screen(self.tape, plan.driver != "window", self._end_frame)
        self.saves = Saves(self.about, Path(plan.script).resolve().parent, self.scratch / "copies")
        self.hazards = hazards.Hazards(self.about.hazards, self.saves, self._stop)
        self.picture: Picture | None = None  # the latest
        self.difference: str | None = None  # where the replay first left the recording
        self._pid = os.getpid()
        self._polls = 0  # in this frame
        self._waits_at_poll = 0

    def install(self, driver: Driver) -> None:
        self.driver = driver
        clocks.install(self.time, self.tape, self.about)
        self.events.install(self._pump)
        self.screen.install()
        pads.install(self.tape)
        converted.install(self.tape, self.events)
        sound.install(self.tape, lambda: driver.hurrying, self._locate)
        chance.install(self.tape, self.about.seed)
        system.install(self.tape, self.saves)
        files.install(self.saves, self.tape, self.hazards.forbid)
        self.hazards.install()
        replace(os, _exit=self._exit_abruptly)

    @property
    def time_s(self) -> float:
        """The game's time at the end of the last frame."""
        return self.time.frame_start_us / 1e6

    def go_live(self) -> None:
        self.tape.replaying = False
        self.tape.live = True
        self.saves.go_live(self.tape.frame)
        self.real_time.start(self.time.now_us * 1_000)

    def save(self, path: Path, ending: BaseException | None = None) -> None:
        about, frame = self.about, self.tape.frame
        about.duration_us = self.time.frame_start_us
        about.sources = self.saves.sources
        about.crashed = isinstance(ending, Exception)
        press = self.events.last_press_frame
        has_quit = isinstance(ending, SystemExit) and press and frame - press < _FRAMES_TO_QUIT
        about.play_on_from = press if press and has_quit else frame
        with self.saves.unwatched(), self.tape.lines() as lines:
            recording.write(path, about, self.tape.checksums, lines)

    def causes(self) -> str:
        """What may explain a difference from the recording, a line each."""
        assert self.recording
        then = self.recording.about
        lines = [f"{name} has changed" for name in self.saves.changed_sources(then.sources)]
        for name, now in self.about.setup.items():
            if then.setup.get(name, now) != now:
                lines.append(f"{name}: {then.setup[name] or 'none'} then, {now or 'none'} now")
        if not lines:
            lines.append("the game's files, Python and pygame are as they were")
        lines += [f"the game {hazard}" for hazard in self.hazards.look_around()]
        return "".join(f"\n  - {line}" for line in lines)

    def exit(self, status: int) -> NoReturn:
        """End at once. The game's `finally` blocks would save a state that it was never in."""
        self.saves.flush()
        for stream in sys.stdout, sys.stderr:
            with suppress(OSError, ValueError, AttributeError):
                stream.flush()
        _exit(status)

    def _exit_abruptly(self, status: int) -> NoReturn:
        """The run must still be saved, and a check must not pass for a match."""
        if os.getpid() != self._pid:  # The game has forked.
            _exit(status)
        with self.tape.not_listening():
            self.driver.game_ended(AbruptExit(status))

    def _pump(self) -> None:
        """A loop that waits for a key without drawing has frames too, or nothing could pause it."""
        if not pygame.display.get_init():
            raise pygame.error("video system not initialized")
        if not self.tape.is_listening():
            return
        has_waited = self._polls and self.time.waits != self._waits_at_poll
        if has_waited or self._polls == _MOST_POLLS:
            self._end_frame(None)
        self._polls += 1
        self._waits_at_poll = self.time.waits
        self.events.receive()
        self.screen.follow_size()

    def _end_frame(self, picture: Picture | None) -> None:
        self._polls = 0
        self.time.end_frame(picture is not None)
        checksum = self.screen.checksum(picture) if picture else NO_PICTURE
        if picture:
            self.picture = picture
            if picture.surface is None:
                self.hazards.note(hazards.NO_SURFACE)
        if self.tape.replaying:
            self._compare(checksum)
        try:
            self.tape.end_frame(checksum)
        except BadInput as error:
            self._stop(str(error))
        with self.tape.not_listening():
            self.driver.frame_ended(picture)
        self.saves.start_frame(self.tape.frame)
        self.screen.follow_size()

    def _compare(self, checksum: int) -> None:
        assert self.recording
        frame, recorded = self.tape.frame, self.recording.checksums
        if not self.difference and frame < len(recorded) and recorded[frame] != checksum:
            self.difference = (
                f"frame {frame + 1}, at {self.time_s:.3f} s, differs from the recording"
            )

    def _stop(self, reason: str) -> NoReturn:
        with self.tape.not_listening(), self.saves.unwatched():
            self.driver.stop(reason)

    def _locate(self, file: Any) -> Any:
        with self.saves.unwatched():
            return self.saves.locate(file)


def _about(plan: Plan, replayed: Recording | None) -> About:
    about = About(plan.seed, time.time_ns(), time.perf_counter_ns())
    if plan.driver == "test":
        about.started_ns = 1_767_268_800 * 10**9  # noon on 1 January 2026, in UTC
        about.uptime_ns = 10**13
    if replayed:
        then = replayed.about
        about = About(then.seed, then.started_ns, then.uptime_ns, saves=then.saves)
    about.setup = {
        "Python": platform.python_version(),
        "pygame": f"pygame{'-ce' if getattr(pygame, 'IS_CE', False) else ''} {pygame.version.ver}",
        "the system": sys.platform,
        "the game's arguments": as_command(plan.arguments),
    }
    return about
