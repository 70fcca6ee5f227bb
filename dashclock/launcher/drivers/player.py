"""A player at a real window: live play, watching a replay, and the keys F5 to F10."""

import atexit
import math
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NoReturn

import pygame
from pygame.event import Event

from ...for_pygame.mixer_pause import MixerPause
from ...pacing import Pacer
from ..messages import games_traceback, say
from ..plan import BAD_INPUT
from ..session import AbruptExit, Session
from ..stand_ins.screen import Picture
from .captions import Captions, show_error
from .keeper import Keeper
from .keyboard import Keyboard

_HINTS = "F5 reload", "F6 back 3 s", "F7 pause", "F8 one frame", "F9 speed", "F10 save"
_NEXT_SPEED = {1: 0.3, 0.3: 0.1, 0.1: 1}
_BACK_S = 3
_NOTICE_S = 4  # how long the keys and a notice stay on the screen
_REDRAW_S = 1 / 30  # while the game stands still or hurries
_LONGEST_STEP_S = 0.1  # F8 gives up on a picture after this much of the game's time


class Player:
    def __init__(self, session: Session) -> None:
        plan = session.plan
        self.hurrying = plan.until_s is not None
        self._session = session
        self._until_s = plan.until_s or 0.0  # where the hurry ends
        self._speed = plan.speed
        self._paused = False
        self._step_until_s: float | None = None  # set while F8's frame runs
        self._keyboard = Keyboard()
        self._pacer = Pacer(None, sleep=self._sleep)
        self._paced_s = 0.0  # the game's time when it last waited
        self._captions = Captions()
        self._redraw_at = 0.0
        self._hints_until = math.inf
        self._notice = ("", 0.0)  # and when it goes
        self._told_difference = False
        self._keeper = Keeper(session)
        self._ending: BaseException | None = None
        atexit.register(self._save_at_exit)  # It runs last, after the game's own have written.
        if not session.recording:
            session.go_live()

    # --- The game's side

    def take_events(self) -> list[Event]:
        self._listen()
        return self._keyboard.inbox.take()

    def frame_ended(self, picture: Picture | None) -> None:
        session = self._session
        self._keyboard.inbox.end_frame()
        if picture and self._hints_until == math.inf:
            self._hints_until = time.monotonic() + _NOTICE_S
            if session.plan.window_place:
                with suppress(pygame.error):  # Wayland lets no window place itself.
                    pygame.display.set_window_position(session.plan.window_place)
        if self.hurrying:
            self._hurry(picture)
        else:
            self._hold_frame()
            if picture:
                self._show(picture)
            self._listen()
        if session.tape.replaying:
            self._follow_replay()
        if self._step_until_s is not None and (picture or session.time_s >= self._step_until_s):
            self._step_until_s = None
        self._obey()
        if self._is_standing_still():
            self._stand_still()

    def game_ended(self, error: BaseException) -> NoReturn:
        session = self._session
        crashed = not isinstance(error, SystemExit)
        text = games_traceback(error) if crashed else "The game ended before it had caught up."
        if crashed:
            print(text, end="", file=sys.__stderr__)
        if self.hurrying and session.plan.restart:
            self._wait_for_a_fix(text)
        status = 130 if isinstance(error, KeyboardInterrupt) else int(crashed)
        self._ending = error
        if session.tape.live and not isinstance(error, AbruptExit):
            raise SystemExit(status) if crashed else error
        self._save_at_exit()
        session.exit(error.args[0] if isinstance(error, AbruptExit) else status)

    def stop(self, reason: str) -> NoReturn:
        say(reason)
        if self.hurrying and self._session.plan.restart:
            self._wait_for_a_fix(reason)
        self._session.exit(BAD_INPUT)

    # --- Time

    def _hold_frame(self) -> None:
        """Live play at full speed keeps its own time. All else is held to the game's times."""
        session = self._session
        frame_s, self._paced_s = session.time_s - self._paced_s, session.time_s
        if self._paused or (session.tape.live and self._speed == 1):
            self._pacer.fps = None
            self._pacer.wait()
        elif frame_s > 0:
            self._pacer.fps = max(self._speed / frame_s, 0.001)
            with session.real_time.stopped():
                self._pacer.wait()

    def _sleep(self, seconds: float) -> None:
        """A frame may be held for long, and our keys must work meanwhile."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not self._keyboard.commands:
            time.sleep(min(left, _REDRAW_S))
            self._listen()

    def _is_standing_still(self) -> bool:
        return self._paused and self._step_until_s is None and not self.hurrying

    def _stand_still(self) -> None:
        sounds = MixerPause()
        sounds.pause()
        with self._session.real_time.stopped():
            while self._is_standing_still():
                if self._session.picture:
                    with suppress(pygame.error):  # The game may have closed that window since.
                        self._show(self._session.picture)
                time.sleep(_REDRAW_S)
                self._listen()
                self._obey()
        sounds.resume()
        self._pacer = Pacer(None, sleep=self._sleep)

    # --- Replays

    def _hurry(self, picture: Picture | None) -> None:
        if picture and time.monotonic() >= self._redraw_at:
            self._show(picture)
            self._listen()
            self._redraw_at = time.monotonic() + 3 * _REDRAW_S

    def _follow_replay(self) -> None:
        session, restart = self._session, self._session.plan.restart
        assert session.recording
        about = session.recording.about
        is_over = session.tape.frame >= about.play_on_from + about.crashed
        has_arrived = is_over or (session.picture and session.time_s >= self._until_s)
        if session.difference and not self._told_difference and restart != "reload":
            self._told_difference = True
            say(f"{session.difference}:{session.causes()}")
            self._tell("This run differs from the recording")
        if self.hurrying and has_arrived:
            self.hurrying = False
            self._paused = True
            self._paced_s = session.time_s
        if is_over or (restart and not self.hurrying):
            self._take_over()

    def _take_over(self) -> None:
        self._keyboard.take_over(self._session.events.controls.releases())
        self._session.go_live()
        if not self._session.plan.restart and not self._told_difference:
            self._tell("The recording ends here. Play on")

    def _start_again(self, restart: Literal["back", "reload"]) -> None:
        """Leave a plan for the command, which starts the next process."""
        session, plan = self._session, self._session.plan
        if session.hazards.forbidden:
            self._tell(f"Cannot replay: the game {session.hazards.forbidden}")
            say(f"cannot go back or reload, because the game {session.hazards.forbidden}")
            return
        with session.saves.unwatched():
            if not self.hurrying:  # A catch-up keeps the recording and the moment that it had.
                plan.replay, self._until_s = str(session.scratch / "so-far.rec"), session.time_s
                session.save(Path(plan.replay))
            plan.until_s = max(0, self._until_s - _BACK_S) if restart == "back" else self._until_s
            plan.restart = restart
            plan.speed = self._speed
            with suppress(AttributeError, pygame.error):  # Only pygame-ce can tell.
                if not self.hurrying:
                    plan.window_place = pygame.display.get_window_position()
            plan.save("next.json")
        session.exit(0)

    def _wait_for_a_fix(self, error: str) -> NoReturn:
        with self._session.saves.unwatched(), suppress(KeyboardInterrupt):
            while True:
                show_error(error)
                time.sleep(3 * _REDRAW_S)
                self._listen()
                self._obey()
        self._close()

    # --- Keys

    def _listen(self) -> None:
        live = self._session.tape.live
        if self._keyboard.listen(live=live, paused=self._paused):
            if not live:
                self._close()
            self._paused = False  # The game decides what closing its window means.

    def _obey(self) -> None:
        while self._keyboard.commands and self._step_until_s is None:
            match self._keyboard.commands.pop(0):
                case pygame.K_F5:
                    self._start_again("reload")
                case pygame.K_F6:
                    self._start_again("back")
                case _ if self.hurrying:
                    pass
                case pygame.K_F7:
                    self._paused = not self._paused
                case pygame.K_F8:
                    if self._paused:
                        self._step_until_s = self._session.time_s + _LONGEST_STEP_S
                    self._paused = True
                case pygame.K_F9:
                    self._speed = _NEXT_SPEED[self._speed]
                case pygame.K_F10:
                    with self._session.real_time.stopped():
                        path = self._keeper.save()
                    self._tell(f"Saved {path}" if path else "Could not save the recording")

    # --- What the player sees

    def _tell(self, notice: str) -> None:
        self._notice = (notice, time.monotonic() + _NOTICE_S)

    def _show(self, picture: Picture) -> None:
        session, now = self._session, time.monotonic()
        states = []
        if self.hurrying:
            states.append(f"Catching up: {session.time_s:.0f} s of {self._until_s:.0f}")
        elif self._paused:
            states.append(f"Paused at {session.time_s:.2f} s, frame {session.tape.frame}")
        elif session.tape.replaying:
            states.append("Replay")
        if self._speed != 1:
            states.append(f"Speed {self._speed:g}")
        if now < self._notice[1]:
            states.append(self._notice[0])
        hints = _HINTS if self._paused or now < self._hints_until else ()
        self._captions.show(picture, ". ".join(states), hints)

    # --- The end

    def _close(self) -> NoReturn:
        """The player has closed the window of a replay, in which the game cannot be told."""
        session = self._session
        self._keeper.bring_up_to_date()
        if self.hurrying and session.plan.restart:
            self._keeper.save(unfinished=True)
        elif session.plan.record:
            self._keeper.save()
        session.exit(0)

    def _save_at_exit(self) -> None:
        self._keeper.bring_up_to_date()
        crashed_live = isinstance(self._ending, Exception) and self._session.tape.live
        if crashed_live or self._session.plan.record:
            self._keeper.save(self._ending)
