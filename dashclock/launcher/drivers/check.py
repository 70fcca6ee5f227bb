"""`--headless`: replays as fast as it can, and says whether every picture matched."""

import math
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

import pygame
from pygame.event import Event

from ..animation import Film
from ..hazards import NO_SURFACE as NO_SURFACE_HAZARD
from ..messages import ProgressLine, games_traceback, say
from ..plan import BAD_INPUT, DIFFERED, MATCHED
from ..recording import NO_PICTURE, NO_SURFACE
from ..session import Session
from ..stand_ins.screen import Picture
from .watchdog import Watchdog


class Check:
    hurrying = True

    def __init__(self, session: Session) -> None:
        assert session.recording
        plan = session.plan
        self._session = session
        self._recording = session.recording
        self._until_s = math.inf if plan.until_s is None else plan.until_s
        self._end_s = min(self._until_s, self._recording.about.duration_us / 1e6)
        # A crash is in the frame after the last whole one. If it has been fixed, that frame ends.
        self._frames = len(self._recording.checksums) + self._recording.about.crashed
        self._film = None if plan.film_from_s is None else Film(plan.file("film"), plan.film_from_s)
        self._progress = ProgressLine("replaying", quiet_s=2)
        self._watchdog = Watchdog(plan.timeout_s)
        if NO_SURFACE in self._recording.checksums:
            self.stop(f"the game {NO_SURFACE_HAZARD}. Replay it without --headless.")

    def take_events(self) -> list[Event]:
        return []

    def frame_ended(self, picture: Picture | None) -> None:
        session = self._session
        self._watchdog.feed()
        self._progress.show(session.time_s / (self._end_s or 1))
        if self._film and picture and picture.surface:
            pixels = partial(pygame.image.tobytes, picture.surface.copy(), "RGB")
            with session.saves.unwatched():
                self._film.add(session.time_s, picture.surface.get_size(), pixels)
        is_over = session.tape.frame >= self._frames or session.time_s >= self._until_s
        # An animation or a new recording is wanted whole, even if the game's look has changed.
        if is_over or (session.difference and not self._film and not session.plan.record):
            self._finish(None)

    def game_ended(self, error: BaseException) -> NoReturn:
        self._finish(error)

    def stop(self, reason: str) -> NoReturn:
        say(reason)
        self._session.exit(BAD_INPUT)

    def _finish(self, ending: BaseException | None) -> NoReturn:
        session = self._session
        self._watchdog.rest()
        self._progress.finish()
        with session.saves.unwatched():
            if self._film:
                self._film.finish(session.time_s)
            if session.plan.record:
                session.save(Path(session.plan.record), ending)
            session.exit(self._verdict(ending))

    def _verdict(self, ending: BaseException | None) -> int:
        session = self._session
        frame, recorded = session.tape.frame, self._recording.checksums
        where = f"in frame {frame + 1}, at {session.time_s:.3f} s"
        raised = ending is not None and not isinstance(ending, SystemExit)
        if ending and raised:
            print(games_traceback(ending), end="", file=sys.__stderr__)
        if session.difference:
            say(f"{session.difference}:{session.causes()}")
        elif raised and frame == len(recorded):
            say(f"the game raised {where}, as it did in the recording")
        elif ending and frame < len(recorded):
            say(f"the game ended {where}, before the recording does:{session.causes()}")
        elif pictures := sum(checksum != NO_PICTURE for checksum in recorded[:frame]):
            say(f"all {pictures:,} pictures matched, in {session.time_s:.2f} s of play")
            for hazard in session.hazards.look_around():
                say(f"another replay may differ: the game {hazard}")
            return MATCHED
        else:
            self.stop("there were no pictures to check")
        return DIFFERED
