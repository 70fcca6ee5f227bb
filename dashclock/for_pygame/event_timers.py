"""`pygame.time.set_timer` on world time. An event goes to the next step, and to pygame's queue."""

from functools import partial
from typing import Any, NamedTuple

from pygame.event import Event

from ..clock import Clock, Timer
from .posting import post_copy, take_back_from_timers

_Due = tuple[int, dict[str, Any]]  # an event's type and its attributes


class SavedTimers(NamedTuple):
    """The timers between two steps."""

    timers: dict[int, Timer]
    loops_left: dict[int, int]
    due: tuple[_Due, ...]


class EventTimers:
    """All the state of `set_timer`, as plain data, since pygame's events cannot be pickled."""

    def __init__(self) -> None:
        self._timers: dict[int, Timer] = {}  # by event type
        self._loops_left: dict[int, int] = {}  # by event type; below 1 for ever
        self._due: tuple[_Due, ...] = ()  # for the next step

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
        self._due = ()
        return events

    def drop_unread(self) -> None:
        """Take back the events that have fallen due, from the next step and from pygame."""
        self._due = ()
        take_back_from_timers(list(self._timers))

    def save(self) -> SavedTimers:
        """For a rewind. The clock itself saves when each timer is due."""
        return SavedTimers(dict(self._timers), dict(self._loops_left), self._due)

    def restore(self, saved: SavedTimers) -> None:
        """Go back to what `save` returned."""
        self._timers = dict(saved.timers)
        self._loops_left = dict(saved.loops_left)
        self._due = saved.due

    def _fire(self, event_type: int, attributes: dict[str, Any]) -> None:
        self._loops_left[event_type] -= 1
        if self._loops_left[event_type] == 0:
            self._timers[event_type].cancel()
        self._due += ((event_type, attributes),)
        post_copy(Event(event_type, attributes))
