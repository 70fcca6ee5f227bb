"""Input that is waiting for the game's next poll."""

from collections import deque

import pygame
from pygame.event import Event

_PRESS_OF = {
    pygame.KEYUP: pygame.KEYDOWN,
    pygame.MOUSEBUTTONUP: pygame.MOUSEBUTTONDOWN,
}


class Inbox:
    def __init__(self) -> None:
        self._frames: deque[list[Event]] = deque([[]])  # the events for this frame and the next few

    def add(self, event: Event) -> None:
        self._frames[-1].append(event)

    def add_between_frames(self, event: Event) -> None:
        """A whole tap would be missed by `get_pressed`, so its release waits for a frame."""
        press = _PRESS_OF.get(event.type)
        if any(
            each.type == press and _control(each) == _control(event) for each in self._frames[-1]
        ):
            self._frames.append([])
        self.add(event)

    def take(self) -> list[Event]:
        events, self._frames[0] = self._frames[0], []
        return events

    def end_frame(self) -> None:
        if not self._frames[0] and len(self._frames) > 1:
            self._frames.popleft()


def _control(event: Event) -> int:
    return int(event.key if event.type in (pygame.KEYDOWN, pygame.KEYUP) else event.button)
