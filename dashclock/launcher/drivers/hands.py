"""A test's keyboard and mouse. They make the events that real ones would."""

from typing import Any

import pygame
from pygame.event import Event

from ...for_pygame.polling import MODIFIERS
from .inbox import Inbox


class Hands:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._mods = 0
        self._position = (0, 0)

    def press(self, name: str | int) -> None:
        key = _key(name)
        self._mods |= MODIFIERS.get(key, 0)
        if (text := self._send_key(pygame.KEYDOWN, key)) and text.isprintable():
            self._send(pygame.TEXTINPUT, text=text)

    def release(self, name: str | int) -> None:
        key = _key(name)
        self._mods &= ~MODIFIERS.get(key, 0)
        self._send_key(pygame.KEYUP, key)

    def point(self, x: int, y: int) -> None:
        motion = (x - self._position[0], y - self._position[1])
        self._position = (x, y)
        self._send(pygame.MOUSEMOTION, pos=(x, y), rel=motion, buttons=(0, 0, 0), touch=False)

    def click(self, x: int, y: int, button: int) -> None:
        self.point(x, y)
        for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            self._send(kind, pos=(x, y), button=button, touch=False)

    def _send_key(self, kind: int, key: int) -> str:
        text = chr(key) if key < 0x110000 else ""  # A key that types nothing has a larger number.
        if self._mods & pygame.KMOD_SHIFT:
            text = text.upper()
        numbers: Any = range(512)
        scancodes = pygame.key.ScancodeWrapper(numbers)  # It turns a key into its scancode.
        self._send(kind, key=key, scancode=scancodes[key], mod=self._mods, unicode=text)
        return text

    def _send(self, kind: int, **fields: Any) -> None:
        self._inbox.add_between_frames(Event(kind, **fields, window=None))


def _key(name: str | int) -> int:
    """From a constant, from its name without the K_, or from what `pygame.key.name` calls it."""
    if isinstance(name, int):
        return name
    for constant in f"K_{name.lower()}", f"K_{name.upper()}":
        if hasattr(pygame, constant):
            return int(getattr(pygame, constant))
    try:
        return pygame.key.key_code(name)
    except ValueError:
        raise ValueError(f"no key is called {name!r}. Try 'a', 'left' or 'return'.") from None
