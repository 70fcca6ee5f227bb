"""The mouse and fingers, as a pointer for menus and as touches that wipe the frost."""

from collections.abc import Callable, Iterator
from itertools import count

import pygame

from game.actions import Input, Lift, Pointer, Touch

MOUSE_FINGER = 0
STICK_FINGER = 1
_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_FINGER_EVENTS = (pygame.FINGERMOTION, pygame.FINGERDOWN, pygame.FINGERUP)
_SDL_MOUSE_TOUCH_ID = -1

_Contact = tuple[int, int] | None  # SDL's (device, finger), or _MOUSE
_MOUSE: _Contact = None


def is_mouse(event: Input) -> bool:
    """Whether the pointer has moved or clicked, or its button is being held."""
    return isinstance(event, Pointer) or (isinstance(event, Touch) and event.finger == MOUSE_FINGER)


class Pointers:
    def __init__(self, window_size: Callable[[], tuple[int, int]]) -> None:
        self._window_size = window_size
        self._down: dict[_Contact, Touch] = {}  # the latest touch of each contact
        self._sampled: set[_Contact] = set()  # the contacts that moved in this poll
        self._pointing_finger: _Contact = None  # the first finger down, which works the menus

    def handle(self, event: pygame.event.Event) -> Iterator[Input]:
        # SDL also sends touches as mouse events, and the reverse. Ignore those duplicates.
        if event.type in _MOUSE_EVENTS and not getattr(event, "touch", False):
            yield from self._mouse(event)
        elif event.type in _FINGER_EVENTS and event.touch_id != _SDL_MOUSE_TOUCH_ID:
            yield from self._finger(event)

    def resting(self) -> list[Touch]:
        """Call after each poll. Repeats the touches that did not move, since they still wipe."""
        touches = [touch for contact, touch in self._down.items() if contact not in self._sampled]
        self._sampled.clear()
        return touches

    def lift_all(self) -> Iterator[Input]:
        if _MOUSE in self._down or self._pointing_finger:
            yield Pointer(-1.0, -1.0, False)  # released outside the picture, so nothing is clicked
        yield from (Lift(touch.finger) for touch in self._down.values())
        self._down.clear()
        self._pointing_finger = None

    def _mouse(self, event: pygame.event.Event) -> Iterator[Input]:
        was_down = _MOUSE in self._down
        down = was_down
        if event.type != pygame.MOUSEMOTION:
            down = event.type == pygame.MOUSEBUTTONDOWN
            if event.button != pygame.BUTTON_LEFT or down == was_down:
                return
        # Both are in points, so their ratio holds at any pixel density.
        x, y = event.pos
        width, height = self._window_size()
        u, v = x / max(width, 1), y / max(height, 1)
        yield Pointer(u, v, down)
        if down or was_down:
            yield from self._sample(_MOUSE, Touch(MOUSE_FINGER, u, v, 1.0), down)

    def _finger(self, event: pygame.event.Event) -> Iterator[Input]:
        contact = (event.touch_id, event.finger_id)
        down = event.type != pygame.FINGERUP
        if contact in self._down:
            finger = self._down[contact].finger
        elif event.type == pygame.FINGERDOWN:
            taken = {touch.finger for touch in self._down.values()}
            finger = next(number for number in count(STICK_FINGER + 1) if number not in taken)
            if not self._down:
                self._pointing_finger = contact
        else:
            return
        if contact == self._pointing_finger:
            yield Pointer(event.x, event.y, down)
            self._pointing_finger = contact if down else None
        # A touch screen with no pressure sensor may report 0.
        pressure = min(event.pressure, 1.0) if event.pressure > 0 else 1.0
        yield from self._sample(contact, Touch(finger, event.x, event.y, pressure), down)

    def _sample(self, contact: _Contact, touch: Touch, down: bool) -> Iterator[Input]:
        if down:
            self._down[contact] = touch
            self._sampled.add(contact)
            yield touch
        else:
            yield Lift(self._down.pop(contact).finger)
