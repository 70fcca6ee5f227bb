"""What a game gets when it asks for the state of the keys or of a joystick."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import pygame

from .controls import FULL_TILT, Control, Kind, Value, allow
from .devices import NAMED_KEYS

_KEY_COUNT = 512  # the length of pygame's own key states
MODIFIERS = {
    pygame.K_LSHIFT: pygame.KMOD_LSHIFT,
    pygame.K_RSHIFT: pygame.KMOD_RSHIFT,
    pygame.K_LCTRL: pygame.KMOD_LCTRL,
    pygame.K_RCTRL: pygame.KMOD_RCTRL,
    pygame.K_LALT: pygame.KMOD_LALT,
    pygame.K_RALT: pygame.KMOD_RALT,
    pygame.K_LGUI: pygame.KMOD_LGUI,
    pygame.K_RGUI: pygame.KMOD_RGUI,
}
_PAD_EVENTS = (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP, pygame.CONTROLLERAXISMOTION)
_JOYSTICK_EVENTS = (
    *(pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP),
    *(pygame.JOYAXISMOTION, pygame.JOYHATMOTION, pygame.JOYBALLMOTION),
)


class Keys:
    """Read like the result of `pygame.key.get_pressed()`: `keys[pygame.K_SPACE]`.

    A game may get this between steps, and keep it for them. The `taps` are the keys that count as
    down only because a press is waiting for its step. They must not outlast that step, so for
    them it asks `in_step`, which gives the present step's answer, or None between steps.
    """

    def __init__(
        self,
        known: Mapping[int, bool],
        others: Any = None,
        taps: Collection[int] = (),
        in_step: Callable[[Control], Value | None] | None = None,
    ) -> None:
        self._known = known  # the keys whose state is known from their events
        self._others = others  # the state of every other key; None if they are all up
        self._taps = taps
        self._in_step = in_step

    def __getitem__(self, key: int) -> bool:
        if key in self._taps and self._in_step:
            return self._in_step(Control(Kind.KEY, key)) is not False
        if key in self._known:
            return self._known[key]
        return self._others is not None and bool(self._others[key])

    def __len__(self) -> int:
        return _KEY_COUNT

    def __iter__(self) -> Iterator[bool]:
        """For `any(keys)`. The keys come in the order of their scancodes, as in pygame."""
        scancodes: Any = range(_KEY_COUNT)
        scancode_of = pygame.key.ScancodeWrapper(scancodes)  # it is indexed by key
        keys = (*NAMED_KEYS, *self._known, *self._taps)
        down = {scancode_of[key] for key in keys if self[key]}
        return (scancode in down for scancode in scancodes)


def modifiers(mods_now: int, known_keys: Mapping[int, bool]) -> int:
    """The result of `pygame.key.get_mods()`, with Shift and the like as their events have them."""
    for key, bit in MODIFIERS.items():
        if key in known_keys:
            mods_now = mods_now | bit if known_keys[key] else mods_now & ~bit
    return mods_now


class StepJoystick:
    """A `Joystick` or a `Controller` as the present step sees it.

    Between steps, and for its other calls, the real one answers. So a menu can share it.
    """

    def __init__(
        self,
        joystick: Any,
        value: Callable[[Control], Value | None],
        motion: Callable[[Control], tuple[int, int] | None],
    ) -> None:
        if isinstance(joystick, StepJoystick):
            joystick = joystick._real
        is_joystick = isinstance(joystick, pygame.joystick.JoystickType)
        self._is_pad = not is_joystick and hasattr(joystick, "as_joystick")
        if not self._is_pad and not hasattr(joystick, "get_instance_id"):
            raise TypeError(f"joystick must be a Joystick or a Controller, not {joystick!r}")
        self._real: Any = joystick
        self._value = value
        self._motion = motion
        self._id: int = (joystick.as_joystick() if self._is_pad else joystick).get_instance_id()
        allow(_PAD_EVENTS if self._is_pad else _JOYSTICK_EVENTS)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._real, name)

    # Each of these asks the real one first, so that a bad number gets pygame's own error.

    def get_button(self, button: int) -> bool:
        """Every tap is down for a step at least, and then up."""
        now = self._real.get_button(button)
        kind = Kind.PAD_BUTTON if self._is_pad else Kind.JOYSTICK_BUTTON
        seen = self._value(Control(kind, button, self._id))
        return bool(now if seen is None else seen)

    def get_axis(self, axis: int) -> Any:
        """A step sees every flick at its farthest, and a later one sees it come back."""
        now = self._real.get_axis(axis)
        kind = Kind.PAD_AXIS if self._is_pad else Kind.JOYSTICK_AXIS
        seen: Any = self._value(Control(kind, axis, self._id))
        if seen is None:
            return now
        return seen if self._is_pad else seen / FULL_TILT

    def get_hat(self, hat: int) -> Any:
        """Each position lasts for a step at least."""
        now = self._real.get_hat(hat)
        return self._value(Control(Kind.HAT, hat, self._id)) or now

    def get_ball(self, ball: int) -> Any:
        """How far it has rolled in this step."""
        now = self._real.get_ball(ball)
        return self._motion(Control(Kind.BALL, ball, self._id)) or now
