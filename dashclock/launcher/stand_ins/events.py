"""`pygame.event` and `set_timer`, on a queue of our own.

Only the events from outside are recorded. The game's own posts and timers happen again by
themselves, and may carry objects that no file could hold.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame.event import Event

from ...clock import Timer
from ..tape import Tape, frozen
from . import replace
from .controls import Controls
from .game_time import GameTime, do_nothing, slow_clock

_MOST_QUEUED = 65_535  # as in SDL
_WAIT_STEP_S = 0.005  # how often `event.wait` looks
_PRESSES = pygame.QUIT, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.JOYBUTTONDOWN


class Events:
    def __init__(self, tape: Tape, game_time: GameTime, outside: Callable[[], list[Event]]) -> None:
        self.controls = Controls(tape)
        self.last_press_frame: int | None = None
        self._tape = tape
        self._game_time = game_time
        self._outside = outside
        self._queue: deque[Event] = deque(maxlen=_MOST_QUEUED)
        self._from_outside = 0  # how many such events have been queued
        self._blocks_all = False
        self._exceptions: set[int] = set()  # the types for which the opposite holds
        self._clock = slow_clock(lambda: game_time.now_us * 1_000)
        self._timers: dict[int, Timer] = {}

    def install(self, pump: Callable[[], None]) -> None:
        """`pump` is called wherever pygame would look for new events. It must call `receive`."""
        self._pump = pump
        real_quit = pygame.quit

        def quit_pygame() -> None:
            self._clock.cancel_all()
            self._queue.clear()
            real_quit()

        replace(pygame, quit=quit_pygame)
        replace(pygame.time, set_timer=self._set_timer)
        replace(
            pygame.event,
            pump=pump,
            get=self._get,
            poll=self._poll,
            wait=self._wait,
            peek=self._peek,
            clear=self._clear,
            post=self._post,
            set_blocked=partial(self._block, True),
            set_allowed=partial(self._block, False),
            get_blocked=lambda types: any(map(self._is_blocked, _listed(types))),
        )
        self.controls.install()

    def receive(self) -> None:
        """Queue the events from outside, and those of the timers that are due."""
        if self._tape.replaying:
            noted = self._tape.news("events", list) or []
            events = [Event(kind, _thawed(fields)) for kind, fields in noted]
        else:
            events = self._outside()
            self._tape.news("events", lambda: [_noted(event) for event in events] or None)
        self.controls.follow(events)
        for event in events:
            self._from_outside += self._post(event)
            if event.type in _PRESSES:
                self.last_press_frame = self._tape.frame
        if self._timers:
            self._game_time.read_us()
            self._clock.tick(do_nothing)

    def queue_length(self, posted_only: bool) -> int:
        """For `PygameClock`, which only looks at how much this grows during a step."""
        return len(self._queue) - (self._from_outside if posted_only else 0)

    def _get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        if pump:
            self._pump()
        wanted = None if eventtype is None else _listed(eventtype)
        unwanted = [] if exclude is None else _listed(exclude)
        events = []
        for _ in range(len(self._queue)):  # Another thread may post meanwhile.
            event = self._queue.popleft()
            if (wanted is None or event.type in wanted) and event.type not in unwanted:
                events.append(event)
            else:
                self._queue.append(event)
        return events

    def _clear(self, eventtype: Any = None, pump: bool = True) -> None:
        self._get(eventtype, pump)

    def _poll(self) -> Event:
        if not self._queue:
            self._pump()
        return self._queue.popleft() if self._queue else Event(pygame.NOEVENT)

    def _wait(self, timeout: int = 0) -> Event:
        end_us = self._game_time.now_us + timeout * 1_000
        while (event := self._poll()).type == pygame.NOEVENT:
            if timeout and self._game_time.now_us >= end_us:
                break
            self._game_time.sleep(_WAIT_STEP_S)
        return event

    def _peek(self, eventtype: Any = None, pump: bool = True) -> Any:
        if pump:
            self._pump()
        if eventtype is not None:
            return any(event.type in _listed(eventtype) for event in list(self._queue))
        if getattr(pygame, "IS_CE", False):
            return bool(self._queue)
        return self._queue[0] if self._queue else Event(pygame.NOEVENT)

    def _post(self, event: Event) -> bool:
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"argument 1 must be pygame.event.Event, not {type(event).__name__}")
        if self._is_blocked(event.type):
            return False
        self._queue.append(Event(event.type, event.dict))
        return True

    def _is_blocked(self, kind: int) -> bool:
        return self._blocks_all != (kind in self._exceptions)

    def _block(self, blocked: bool, types: Any) -> None:
        """SDL itself blocks nothing, or we would miss our own keys."""
        if types is None:
            self._blocks_all = blocked
            self._exceptions.clear()
        elif blocked == self._blocks_all:
            self._exceptions.difference_update(_listed(types))
        else:
            self._exceptions.update(_listed(types))
        if blocked:
            self._get(types, pump=False)

    def _set_timer(self, event: int | Event, millis: int, loops: int = 0) -> None:
        posted = Event(event) if isinstance(event, int) else event

        def fire() -> None:
            nonlocal loops
            self._post(posted)
            loops -= 1
            if loops == 0:
                self._timers.pop(posted.type).cancel()

        self._game_time.read_us()
        self._clock.tick(do_nothing)  # A timer counts from the clock's last tick.
        if posted.type in self._timers:
            self._timers.pop(posted.type).cancel()
        if millis > 0:
            self._timers[posted.type] = self._clock.schedule_real(millis / 1000, fire, repeat=True)


def _listed(types: Any) -> list[int]:
    return [types] if isinstance(types, int) else list(types)


def _noted(event: Event) -> list[Any]:
    """As JSON can hold it. An object, such as the event's window, becomes None."""
    plain = int, float, str, tuple
    fields = {
        name: value if isinstance(value, plain) else None for name, value in event.dict.items()
    }
    return [event.type, fields]


def _thawed(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: frozen(value) for name, value in fields.items()}
