"""Events that the world posts, from a step or from `set_timer`, and pygame's own queue.

Such an event must reach the very next step. pygame's queue is read only once a frame, which is
too late if the frame has several steps. So the steps get the event directly, and the main loop
gets a marked copy, which `handle` then ignores.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import pygame
from pygame.event import Event

from .. import sdl
from .controls import is_for_steps, is_games_own

_PEEK = 1  # SDL_PEEKEVENT
_FIRST_POSTED_TYPE = 0x8000  # SDL_USEREVENT. pygame gives all that is posted a type from here up.
_LAST_TYPE = 0xFFFF


class _Copy(dict[str, Any]):
    """The attributes of an event that the steps already have. The class is the mark."""

    made: ClassVar[int] = 0  # how many there have been
    queued: ClassVar[int] = 0  # how many of those were posted, and not taken back

    def __init__(self, event: Event, sender: "StepPosts | None") -> None:
        super().__init__(event.dict)
        self.sender = sender  # None for a timer's
        self.number = _Copy.made
        _Copy.made += 1


def post_copy(event: Event, sender: "StepPosts | None" = None) -> None:
    """Give the main loop a marked copy."""
    if pygame.display.get_init() and pygame.event.post(Event(event.type, _Copy(event, sender))):
        _Copy.queued += 1


def take_back_from_timers(event_types: list[int]) -> None:
    """Remove the timers' copies that the main loop has not read yet."""
    if event_types:
        _take_back(event_types, lambda copy: copy.sender is None)


def _take_back(event_types: list[int] | None, unwanted: Callable[[_Copy], bool]) -> None:
    if not pygame.display.get_init():
        return
    for event in pygame.event.get(event_types, pump=False):
        if isinstance(event.dict, _Copy) and unwanted(event.dict):
            _Copy.queued -= 1
        else:
            pygame.event.post(event)


def queue_length(posted_only: bool) -> int:
    """The number of events in pygame's queue. pygame itself cannot count them."""
    library = sdl.library()
    first_type = _FIRST_POSTED_TYPE if posted_only else 0
    return library.SDL_PeepEvents(None, 0, _PEEK, first_type, _LAST_TYPE) if library else 0


def _count(posted_only: bool) -> int:
    """The same, but our own copies do not change it."""
    return queue_length(posted_only) - _Copy.queued


class StepPosts:
    """Finds what each step posts, by counting pygame's queue before and after it."""

    def __init__(self) -> None:
        self._events_before = 0
        self._posted_before = 0
        self._copies_before = 0

    def begin_step(self) -> None:
        """Count the queue."""
        self._events_before = _count(posted_only=False)
        self._posted_before = _count(posted_only=True)
        self._copies_before = _Copy.made

    def end_step(self) -> list[Event]:
        """Returns the events that the step has posted for the next, and leaves copies of them."""
        posted = _count(posted_only=True) - self._posted_before
        if posted <= 0 or not pygame.display.get_init():
            return []
        # The step may have pumped real input too. Then only the game's own types are surely posts.
        added = _count(posted_only=False) - self._events_before
        queue = pygame.event.get(pump=False)
        new = [event for event in queue if not isinstance(event.dict, _Copy)][-added:]
        ours = {id(event): event for event in new if added == posted or is_games_own(event)}
        for event in queue:
            if id(event) in ours:
                post_copy(event, self)
            else:
                pygame.event.post(event)
        return [event for event in ours.values() if is_for_steps(event)]

    def take_back_last_step(self) -> None:
        """Remove the copies of all that the last step posted, since it will be taken again."""
        if _Copy.made > self._copies_before:
            _take_back(None, lambda copy: copy.number >= self._copies_before)

    def is_heard_already(self, event: Event) -> bool:
        """Whether this is the main loop's copy of a timer's event, or of one from our steps."""
        return isinstance(event.dict, _Copy) and event.dict.sender in (None, self)
