"""Joysticks and game controllers. A replay needs no pad: it has what the pad said."""

import importlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pygame

from ...state import OutsideWorld
from ..tape import Tape
from . import replace


def install(tape: Tape) -> None:
    controller: Any = importlib.import_module("pygame._sdl2.controller")
    joystick = _stand_in(tape, "joystick", pygame.joystick.Joystick)
    for name, module in ("joystick", pygame.joystick), ("controller", controller):
        replace(module, get_count=partial(tape.ask, f"{name} count", module.get_count, int))
    replace(pygame.joystick, Joystick=joystick, JoystickType=joystick)
    replace(
        controller,
        Controller=_stand_in(tape, "controller", controller.Controller),
        is_controller=partial(_ask, tape, "is_controller", controller.is_controller),
    )


def _ask(tape: Tape, name: str, real: Callable[..., Any], *arguments: Any) -> Any:
    """An error is an answer too: many games find out that there is no pad by opening one."""

    def attempt() -> Any:
        try:
            return real(*arguments)
        except pygame.error as error:
            return {"error": str(error)}

    answer = tape.ask(" ".join(map(str, (name, *arguments))), attempt, int)
    if isinstance(answer, dict) and "error" in answer:
        raise pygame.error(answer["error"])
    return answer


def _stand_in(tape: Tape, kind: str, open_real: Callable[[int], Any]) -> type:
    class Pad(OutsideWorld):
        def __init__(self, index: int) -> None:
            self._index = index
            self._real: Any = None
            if not _ask(tape, f"{kind} opens", self._open, index):
                raise pygame.error(f"Invalid {kind} device number")
            if tape.replaying:
                with suppress(pygame.error):
                    self._open(index)  # so that it sends events when the player takes over

        @classmethod
        def from_joystick(cls, joystick: Any) -> "Pad":
            return cls(joystick._index)

        def as_joystick(self) -> Any:
            return pygame.joystick.Joystick(self._index)

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            question = f"{kind} {self._index} {name}"
            if name in ("id", "name"):  # the two that are not methods
                return _ask(tape, question, lambda: getattr(self._real, name, 0))

            def call(*arguments: Any, **options: Any) -> Any:
                if self._real is None:  # The recorded pad is not here, so it rests.
                    return _ask(tape, question, lambda *_: _RESTING.get(name, 0), *arguments)
                return _ask(
                    tape, question, partial(getattr(self._real, name), **options), *arguments
                )

            return call

        def __eq__(self, other: object) -> bool:
            return isinstance(other, Pad) and other._index == self._index

        def __hash__(self) -> int:
            return self._index

        def _open(self, index: int) -> bool:
            self._real = open_real(index)
            return True

    return Pad


_RESTING = {"get_hat": (0, 0), "get_ball": (0, 0), "get_name": "", "get_guid": ""}
