"""The real keyboard, mouse and joysticks, as they are at this moment.

Joysticks are read through SDL. An event gives only a joystick's id, and pygame cannot find a
joystick by its id without opening all the others.
"""

import ctypes
from collections.abc import Iterator
from functools import cache
from typing import Any

import pygame

from .. import sdl
from .controls import Control, Kind, Value

NAMED_KEYS = [key for name, key in vars(pygame).items() if name.startswith("K_")]
MOUSE_BUTTONS = (1, 2, 3, 6, 7)  # in the order of pygame.mouse.get_pressed(5)
_HAT_UP, _HAT_RIGHT, _HAT_DOWN, _HAT_LEFT = 1, 2, 4, 8  # the bits of SDL's value for a hat

# For each kind of control: SDL's name for its device, the function that reads it, and its result.
_READERS = {
    Kind.JOYSTICK_BUTTON: ("Joystick", "GetButton", ctypes.c_bool),
    Kind.JOYSTICK_AXIS: ("Joystick", "GetAxis", ctypes.c_int16),
    Kind.HAT: ("Joystick", "GetHat", ctypes.c_uint8),
    Kind.PAD_BUTTON: ("GameController", "GetButton", ctypes.c_bool),
    Kind.PAD_AXIS: ("GameController", "GetAxis", ctypes.c_int16),
}


def keys() -> Any:
    """The result of `pygame.key.get_pressed`, or None if there is no keyboard yet."""
    return pygame.key.get_pressed() if pygame.display.get_init() else None


def value(control: Control) -> Value | None:
    """None if the device cannot be asked."""
    if control.kind in _READERS:
        return joystick_value(control)
    if not pygame.display.get_init():
        return None
    if control.kind is Kind.KEY:
        return bool(pygame.key.get_pressed()[control.number])
    if control.kind is Kind.MOUSE_BUTTON and control.number in MOUSE_BUTTONS:
        return bool(pygame.mouse.get_pressed(5)[MOUSE_BUTTONS.index(control.number)])
    return None


def buttons_down() -> frozenset[Control]:
    """Every key and button that is held."""
    held_keys = keys()
    down = [Control(Kind.KEY, key) for key in NAMED_KEYS if held_keys and held_keys[key]]
    others = [*(Control(Kind.MOUSE_BUTTON, each) for each in MOUSE_BUTTONS), *joystick_buttons()]
    return frozenset([*down, *filter(value, others)])


def joystick_value(control: Control) -> Value | None:
    """None if the game has not opened that joystick."""
    device_type, getter, result_type = _READERS[control.kind]
    device = _find(device_type, control.device)
    if device is None:
        return None
    result: int = _function(device_type + getter, result_type)(device, control.number)
    if control.kind is Kind.HAT:
        x = bool(result & _HAT_RIGHT) - bool(result & _HAT_LEFT)
        y = bool(result & _HAT_UP) - bool(result & _HAT_DOWN)
        return x, y
    return result


def joystick_buttons() -> Iterator[Control]:
    """Every button of the joysticks that the game has opened."""
    if not pygame.joystick.get_init() or not sdl.library():
        return
    for position in range(_function("NumJoysticks")()):
        instance_id = _function("JoystickGetDeviceInstanceID")(position)
        if joystick := _find("Joystick", instance_id):
            for number in range(_function("JoystickNumButtons")(joystick)):
                yield Control(Kind.JOYSTICK_BUTTON, number, instance_id)
            for number in range(pygame.CONTROLLER_BUTTON_MAX):
                yield Control(Kind.PAD_BUTTON, number, instance_id)


def _find(device_type: str, instance_id: int) -> ctypes.c_void_p | None:
    """SDL's handle for a device, if the game has opened it."""
    if not pygame.joystick.get_init() or not sdl.library():
        return None
    address = _function(device_type + "FromInstanceID", ctypes.c_void_p)(instance_id)
    return ctypes.c_void_p(address) if address else None


@cache
def _function(name: str, result_type: Any = ctypes.c_int) -> Any:
    library: Any = sdl.library()
    function = library[f"SDL_{name}"]
    function.restype = result_type
    return function
