"""What the game calls instead of pygame and Python. Each module's `install` puts its own in place.

The launcher itself still needs the real functions, so it imports them by name before that.
"""

from inspect import isbuiltin, isfunction
from typing import Any

import pygame

from ...state import OutsideWorld


def replace(module: object, **stand_ins: Any) -> None:
    """Replace those of the names that this version has, and short forms such as `pygame.Clock`."""
    for name, stand_in in stand_ins.items():
        real = getattr(module, name, None)
        if real is None:
            continue
        if isbuiltin(real) and isfunction(stand_in):
            stand_in = _Builtin(stand_in, real)
        if getattr(pygame, name, None) is real:
            setattr(pygame, name, stand_in)
        setattr(module, name, stand_in)


class _Builtin(staticmethod, OutsideWorld):  # type: ignore[type-arg]
    """Like a built-in function: it is pickled by name, and does not become a method in a class."""

    def __init__(self, stand_in: Any, real: Any) -> None:
        super().__init__(stand_in)
        self.__module__, self.__name__ = real.__module__, real.__name__

    def __reduce__(self) -> str:
        return self.__name__
