"""The real window's events. Our own keys are taken out, and the rest wait for the game."""

import pygame
from pygame.event import Event
from pygame.event import get as get_real_events

from .inbox import Inbox

_OUR_KEYS = pygame.K_F5, pygame.K_F6, pygame.K_F7, pygame.K_F8, pygame.K_F9, pygame.K_F10


class Keyboard:
    def __init__(self) -> None:
        self.inbox = Inbox()  # for the game
        self.commands: list[int] = []  # our keys, not yet obeyed
        self._held: dict[int, Event] = {}  # the presses of the keys that are really down

    def listen(self, *, live: bool, paused: bool) -> bool:
        """Returns whether the window was closed. The game gets nothing unless play is `live`."""
        closed = False
        for event in get_real_events() if pygame.display.get_init() else ():
            closed |= event.type == pygame.QUIT
            key = event.key if event.type in (pygame.KEYDOWN, pygame.KEYUP) else None
            is_repeat = event.type == pygame.KEYDOWN and key in self._held
            if event.type == pygame.KEYDOWN:
                self._held[event.key] = event
            elif event.type == pygame.KEYUP:
                self._held.pop(event.key, None)

            if key in _OUR_KEYS:
                if event.type == pygame.KEYDOWN and not is_repeat:
                    self.commands.append(event.key)
            elif live and not paused:
                self.inbox.add(event)
            elif live and not is_repeat:
                self.inbox.add_between_frames(event)
        return closed

    def take_over(self, releases: list[Event]) -> None:
        """The recording's keys come up, and the player's go down."""
        presses = [event for key, event in self._held.items() if key not in _OUR_KEYS]
        for event in releases + presses:
            self.inbox.add(event)
