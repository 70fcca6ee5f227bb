"""`pygame.key` and `pygame.mouse`. What is held follows from the events, so it is not recorded."""

from collections.abc import Mapping
from typing import Any, Self

import pygame
from pygame.event import Event
from pygame.mouse import set_pos as move_real_mouse

from ..tape import Tape
from . import replace

_SCANCODES = 512


class Keys(tuple[bool, ...]):
    """As pygame's own: a tuple in the order of the scancodes, which is indexed by key."""

    _keys: frozenset[int] = frozenset()

    @classmethod
    def of(cls, scancodes: Mapping[int, int]) -> Self:
        down = [False] * _SCANCODES
        for scancode in scancodes.values():
            down[scancode % _SCANCODES] = True
        keys = cls(down)
        keys._keys = frozenset(scancodes)
        return keys

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, slice) else key in self._keys


class Controls:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._keys: dict[int, int] = {}  # the scancode of each key that is held
        self._pressed = Keys.of({})
        self._buttons: set[int] = set()
        self._latest: list[Event] = []  # from the last poll
        self._mods = 0
        self._position = (0, 0)
        self._motion = (0, 0)  # since the game last asked

    def install(self) -> None:
        replace(
            pygame.key,
            get_pressed=lambda: self._pressed,
            get_just_pressed=lambda: self._latest_keys(pygame.KEYDOWN),
            get_just_released=lambda: self._latest_keys(pygame.KEYUP),
            get_mods=lambda: self._mods,
            set_mods=self._set_mods,
        )
        replace(
            pygame.mouse,
            get_pressed=lambda num_buttons=3, **_: _flags(self._buttons)[:num_buttons],
            get_just_pressed=lambda: self._latest_buttons(pygame.MOUSEBUTTONDOWN),
            get_just_released=lambda: self._latest_buttons(pygame.MOUSEBUTTONUP),
            get_pos=lambda *_, **__: self._position,
            get_rel=self._get_rel,
            set_pos=self._set_pos,
        )

    def follow(self, events: list[Event]) -> None:
        """Take the events of one poll. Those that the game posts hold nothing down."""
        self._latest = events
        for event in events:
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                self._keys.pop(event.key, None)
                if event.type == pygame.KEYDOWN:
                    self._keys[event.key] = event.scancode
                self._pressed = Keys.of(self._keys)
                self._mods = event.mod
            elif event.type == pygame.MOUSEBUTTONDOWN:
                self._buttons.add(event.button)
                self._position = event.pos
            elif event.type == pygame.MOUSEBUTTONUP:
                self._buttons.discard(event.button)
            elif event.type == pygame.MOUSEMOTION:
                self._position = event.pos
                self._motion = (self._motion[0] + event.rel[0], self._motion[1] + event.rel[1])

    def releases(self) -> list[Event]:
        """The events that would let go of all that is held."""
        keys = [
            Event(pygame.KEYUP, key=key, scancode=scancode, mod=0, unicode="", window=None)
            for key, scancode in self._keys.items()
        ]
        return keys + [
            Event(pygame.MOUSEBUTTONUP, button=button, pos=self._position, touch=False, window=None)
            for button in sorted(self._buttons)
        ]

    def _latest_keys(self, kind: int) -> Keys:
        return Keys.of({event.key: event.scancode for event in self._latest if event.type == kind})

    def _latest_buttons(self, kind: int) -> tuple[bool, ...]:
        return _flags({event.button for event in self._latest if event.type == kind})

    def _set_mods(self, mods: int) -> None:
        self._mods = mods

    def _get_rel(self) -> tuple[int, int]:
        motion, self._motion = self._motion, (0, 0)
        return motion

    def _set_pos(self, *position: Any) -> None:
        x, y = position if len(position) == 2 else position[0]
        self._position = (int(x), int(y))
        if self._tape.live:
            move_real_mouse(self._position)


def _flags(buttons: set[int]) -> tuple[bool, ...]:
    return tuple(button in buttons for button in (1, 2, 3, 6, 7))  # 4 and 5 are the wheel
