"""What pygame's input events mean: which control each is about, and the value that it gives it.

A **control** is one thing that a player can work, such as a key or one axis of a stick. Most have
a **value**. The mouse has none that matters here: it has motion, which adds up.
"""

from collections.abc import Iterable
from enum import IntEnum, auto
from operator import index
from typing import Any, NamedTuple

import pygame
from pygame.event import Event

# True or False for a button, (x, y) for a hat, and SDL's whole number for an axis.
Value = bool | tuple[int, int] | int

FULL_TILT = 32_768  # the value of an axis at the end of its travel
# What a JOYAXISMOTION event has divided that value by.
_EVENT_TILT = FULL_TILT if getattr(pygame, "IS_CE", False) else FULL_TILT - 1
_WHEEL_BUTTONS = (4, 5)  # pygame also reports each notch of the wheel as a click of these


class Kind(IntEnum):
    """The kinds of control. A pad is a joystick, as seen through `pygame._sdl2.controller`."""

    KEY = auto()
    MOUSE = auto()
    MOUSE_BUTTON = auto()
    FINGER = auto()
    JOYSTICK_BUTTON = auto()
    JOYSTICK_AXIS = auto()
    HAT = auto()
    BALL = auto()
    PAD_BUTTON = auto()
    PAD_AXIS = auto()


class Control(NamedTuple):
    """Such as `Control(Kind.KEY, K_SPACE)`. `device` says which joystick or touch screen."""

    kind: Kind
    number: int = 0
    device: int = 0

    @property
    def is_axis(self) -> bool:
        """Whether it is a trigger, or one direction of a stick."""
        return self.kind in (Kind.JOYSTICK_AXIS, Kind.PAD_AXIS)

    @property
    def is_button(self) -> bool:
        """Whether it is either down or up, as a key or a finger is."""
        return self.kind in _BUTTON_EVENTS

    @property
    def at_rest(self) -> Value:
        """The value of a button or a hat that is left alone."""
        return (0, 0) if self.kind is Kind.HAT else False


# For each kind of button, the types of event that say up and down.
_BUTTON_EVENTS = {
    Kind.KEY: (pygame.KEYUP, pygame.KEYDOWN),
    Kind.MOUSE_BUTTON: (pygame.MOUSEBUTTONUP, pygame.MOUSEBUTTONDOWN),
    Kind.FINGER: (pygame.FINGERUP, pygame.FINGERDOWN),
    Kind.JOYSTICK_BUTTON: (pygame.JOYBUTTONUP, pygame.JOYBUTTONDOWN),
    Kind.PAD_BUTTON: (pygame.CONTROLLERBUTTONUP, pygame.CONTROLLERBUTTONDOWN),
}
_MOTION_EVENTS = {
    pygame.MOUSEMOTION: Kind.MOUSE,
    pygame.FINGERMOTION: Kind.FINGER,
    pygame.JOYBALLMOTION: Kind.BALL,
}
_KINDS = {
    **{event_type: kind for kind, types in _BUTTON_EVENTS.items() for event_type in types},
    **_MOTION_EVENTS,
    pygame.JOYAXISMOTION: Kind.JOYSTICK_AXIS,
    pygame.JOYHATMOTION: Kind.HAT,
    pygame.CONTROLLERAXISMOTION: Kind.PAD_AXIS,
}
# For each kind, the attributes of its events that give a control's `number` and `device`.
_ATTRIBUTES = {
    Kind.KEY: ("key",),
    Kind.MOUSE: (),
    Kind.MOUSE_BUTTON: ("button",),
    Kind.FINGER: ("finger_id", "touch_id"),
    Kind.JOYSTICK_BUTTON: ("button", "instance_id"),
    Kind.JOYSTICK_AXIS: ("axis", "instance_id"),
    Kind.HAT: ("hat", "instance_id"),
    Kind.BALL: ("ball", "instance_id"),
    Kind.PAD_BUTTON: ("button", "instance_id"),
    Kind.PAD_AXIS: ("axis", "instance_id"),
}
TEXT_EVENTS = (pygame.TEXTINPUT, pygame.TEXTEDITING)
_INPUT_EVENTS = {*_KINDS, *TEXT_EVENTS, pygame.MOUSEWHEEL, pygame.MULTIGESTURE}


def is_games_own(event: Event) -> bool:
    """Whether the game, or a library that it uses, made up this type of event."""
    return event.type >= pygame.USEREVENT


def is_for_steps(event: Event) -> bool:
    """Input and the game's own events are. QUIT and the window's events cannot wait for a step."""
    return event.type in _INPUT_EVENTS or is_games_own(event)


def read(event: Event) -> tuple[Control | None, Value | None]:
    """The control that an event is about, if any, and its new value. Motion gives no value."""
    kind = _KINDS.get(event.type)
    if kind is None:
        return None, None
    try:
        control = Control(kind, *(index(getattr(event, name, 0)) for name in _ATTRIBUTES[kind]))
        if kind is Kind.MOUSE_BUTTON and control.number in _WHEEL_BUTTONS:
            return None, None
        return control, _value(control, event)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"event must hold numbers where pygame's do, not {event!r}") from None


def _value(control: Control, event: Event) -> Value | None:
    if event.type in _MOTION_EVENTS:
        sum(distance(event))  # a bad one is refused now, and not in a step
        return None
    if control.kind is Kind.HAT:
        x, y = getattr(event, "value", (0, 0))
        return index(x), index(y)
    if control.is_axis:
        unit = _EVENT_TILT if control.kind is Kind.JOYSTICK_AXIS else 1
        return round(float(getattr(event, "value", 0)) * unit)
    return event.type == _BUTTON_EVENTS[control.kind][True]


def event_for(control: Control, value: Any, like: Event | None = None) -> Event:
    """Make up an event that gives a control this value. Its other attributes come from `like`."""
    which = zip(_ATTRIBUTES[control.kind], (control.number, control.device), strict=False)
    attributes = dict(like.dict if like else which)
    if control.is_button:
        return Event(_BUTTON_EVENTS[control.kind][value], attributes)
    if control.kind is Kind.JOYSTICK_AXIS:
        value /= _EVENT_TILT
    event_type = next(each for each, kind in _KINDS.items() if kind is control.kind)
    return Event(event_type, attributes | {"value": value})


def is_blocked(event_type: int) -> bool:
    """Whether the game has told pygame to send no events of this type."""
    return pygame.display.get_init() and pygame.event.get_blocked(event_type)


def allow(event_types: Iterable[int]) -> None:
    """A game that only polls a device may have blocked its events. The steps' answers need them."""
    for event_type in filter(is_blocked, event_types):
        pygame.event.set_allowed(event_type)


def hides_its_release(control: Control) -> bool:
    """Whether no event will say that this control has been let go."""
    return control.is_button and is_blocked(_BUTTON_EVENTS[control.kind][False])


def distance(motion: Event) -> tuple[float, float]:
    """How far the mouse, a finger or a ball went."""
    if motion.type == pygame.FINGERMOTION:
        return getattr(motion, "dx", 0), getattr(motion, "dy", 0)
    x, y = getattr(motion, "rel", (0, 0))
    return x, y


def with_distance(motion: Event, x: float, y: float) -> Event:
    """A move to the same place, from a different distance."""
    changes = {"dx": x, "dy": y} if motion.type == pygame.FINGERMOTION else {"rel": (x, y)}
    return Event(motion.type, motion.dict | changes)
