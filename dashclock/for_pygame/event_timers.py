"""`pygame.time.set_timer` on world time. An event goes to the next step, and to pygame's queue."""

from functools import partial
from typing import Any

import pygame
from pygame.event import Event

from ..clock import Clock, Timer


class _Posted(dict[str, Any]):
    """The attributes of a timer's event in pygame's queue. The class marks the event as ours."""


def is_from_timer(event: Event) -> bool:
    """Whether this is the copy that a timer posted to pygame. The steps have it already."""
    return isinstance(event.dict, _Posted)


class EventTimers:
    """All the state of `set_timer`, as plain data, since pygame's events cannot be pickled."""

    def __init__(self) -> None:
        self._timers: dict[int, Timer] = {}  # by event type
        self._loops_left: dict[int, int] = {}  # by event type; below 1 for ever
        self._due: list[tuple[int, dict[str, Any]]] = []  # type and attributes, for the next step

    def set(self, clock: Clock, event: Event, delay_us: int, loops: int) -> None:
        """Replace the timer for this type of event. With no delay, only stop it."""
        if event.type in self._timers:
            self._timers[event.type].cancel()
        if delay_us:
            fire = partial(self._fire, event.type, event.dict)
            self._timers[event.type] = clock.schedule_world(delay_us / 1e6, fire, repeat=True)
            self._loops_left[event.type] = loops

    def take_due(self) -> list[Event]:
        """The events that have fallen due since this was last called."""
        events = [Event(event_type, dict(attributes)) for event_type, attributes in self._due]
        self._due.clear()
        return events

    def drop_unread(self) -> None:
        """Take back the events that have fallen due, from the next step and from pygame."""
        self._due.clear()
        if self._timers and pygame.display.get_init():
            for event in pygame.event.get(list(self._timers), pump=False):
                if not is_from_timer(event):
                    pygame.event.post(event)

    def _fire(self, event_type: int, attributes: dict[str, Any]) -> None:
        self._loops_left[event_type] -= 1
        if self._loops_left[event_type] == 0:
            self._timers[event_type].cancel()
        self._due.append((event_type, attributes))
        if pygame.display.get_init():
            pygame.event.post(Event(event_type, _Posted(attributes)))
