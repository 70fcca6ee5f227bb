"""Gamepads: hot-plug, buttons, sticks and rumble. The right stick wipes frost, on real time."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import pygame
from pygame._sdl2 import controller

from game.actions import Action, Input, Lift, Touch
from game.desktop import sdl
from game.desktop.pad_labels import pad_labels
from game.desktop.pointers import STICK_FINGER

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: Action.LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: Action.RIGHT,
    pygame.CONTROLLER_BUTTON_DPAD_UP: Action.UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: Action.DOWN,
    pygame.CONTROLLER_BUTTON_A: Action.JUMP,
    pygame.CONTROLLER_BUTTON_X: Action.DASH,
    pygame.CONTROLLER_BUTTON_B: Action.DASH,
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: Action.FOCUS,
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: Action.REWIND,
    pygame.CONTROLLER_BUTTON_START: Action.PAUSE,
    pygame.CONTROLLER_BUTTON_BACK: Action.RESTART,
    pygame.CONTROLLER_BUTTON_Y: Action.LAB,
}
# Each direction of an axis acts as a button: (sign, threshold, action). The threshold is higher
# for up and down, so that a slightly diagonal push sideways does not also move through a menu.
_AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: ((-1, 0.4, Action.LEFT), (1, 0.4, Action.RIGHT)),
    pygame.CONTROLLER_AXIS_LEFTY: ((-1, 0.6, Action.UP), (1, 0.6, Action.DOWN)),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: ((1, 0.3, Action.FOCUS),),
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: ((1, 0.3, Action.REWIND),),
}
# A direction is released this far below its threshold, so that it does not flicker on and off.
_HYSTERESIS = 0.12
_FULL_TRAVEL = 32767
_WIPE_AXES = (pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY)
_WIPE_DEAD_ZONE = 0.25
_WIPE_HEIGHTS_PER_SECOND = 1.4
_LONGEST_WIPE_SECONDS = 0.1  # limits dt, so that a stall does not make the cursor jump

_log = logging.getLogger(__name__)


class HeldInput(NamedTuple):
    """An input that can be held: a key, a button, or an axis pushed one way."""

    pad: int | None  # None is the keyboard
    code: int
    sign: int = 0


class Gamepads:
    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self._pads: dict[int, controller.Controller] = {}  # by SDL's instance id
        self._types: dict[int | None, int] = {}  # each pad's make, as SDL numbers them
        self._pushed: set[HeldInput] = set()  # the directions of axes that count as held
        self._wipe_axes: dict[tuple[int, int], float] = {}  # right sticks, by (pad, axis)
        self._point = (0.5, 0.5)  # where the right stick's cursor is
        self._wiped_ns: int | None = None  # when it last moved; None while the stick is at rest
        try:
            controller.init()  # pads that are already plugged in now arrive as events
        except pygame.error as error:
            _log.warning("Gamepads are not available: %s", error)

    def plug(self, index: int) -> None:
        try:
            pad = controller.Controller(index)
            instance = pad.as_joystick().get_instance_id()
            self._pads[instance] = pad
            self._types[instance] = sdl.gamepad_type(index)
        except pygame.error as error:
            _log.warning("Cannot open gamepad %d: %s", index, error)

    def unplug(self, pad: int) -> None:
        if pad in self._pads:
            self._pads.pop(pad).quit()
            del self._types[pad]
        self._pushed = {held for held in self._pushed if held.pad != pad}
        for axis in _WIPE_AXES:
            self._wipe_axes.pop((pad, axis), None)

    def labels(self, pad: int | None) -> Mapping[Action, str]:
        return pad_labels(self._types.get(pad, 0))

    def changes(self, event: pygame.event.Event) -> Iterator[tuple[HeldInput, Action | None, bool]]:
        """Each input that this event pressed (True) or released (False), with its action."""
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = event.type == pygame.CONTROLLERBUTTONDOWN
            yield HeldInput(event.instance_id, event.button), _BUTTONS.get(event.button), down
        elif event.type == pygame.CONTROLLERAXISMOTION:
            travel = event.value / _FULL_TRAVEL
            if event.axis in _WIPE_AXES:
                self._wipe_axes[event.instance_id, event.axis] = travel
            # Sorted so that a flick from one side to the other gives the release first.
            ways = sorted(_AXES.get(event.axis, ()), key=lambda way: way[0] * travel)
            for sign, threshold, action in ways:
                held = HeldInput(event.instance_id, event.axis, sign)
                was_down = held in self._pushed
                down = sign * travel > threshold - _HYSTERESIS * was_down
                if down != was_down:
                    self._pushed ^= {held}
                    yield held, action, down

    def wipe(self, size: Callable[[], tuple[int, int]]) -> Iterator[Input]:
        """Move a cursor with the right stick. It wipes the frost while the stick is pushed."""
        sticks = [
            [self._wipe_axes.get((pad, axis), 0.0) for axis in _WIPE_AXES] for pad in self._pads
        ]
        x, y = max(sticks, key=lambda stick: math.hypot(*stick), default=(0.0, 0.0))
        push = math.hypot(x, y)
        if push <= _WIPE_DEAD_ZONE:
            if self._wiped_ns is not None:
                self._wiped_ns = None
                yield Lift(STICK_FINGER)
            return
        now_ns = self._now()
        if self._wiped_ns is not None:
            seconds = min((now_ns - self._wiped_ns) / 1e9, _LONGEST_WIPE_SECONDS)
            effort = (min(push, 1.0) - _WIPE_DEAD_ZONE) / (1.0 - _WIPE_DEAD_ZONE)
            heights = _WIPE_HEIGHTS_PER_SECOND * effort * seconds
            width, height = size()
            u = self._point[0] + heights * x / push * height / max(width, 1)
            v = self._point[1] + heights * y / push
            self._point = (min(max(u, 0.0), 1.0), min(max(v, 0.0), 1.0))
        self._wiped_ns = now_ns
        yield Touch(STICK_FINGER, *self._point, 1.0)

    def centre_sticks(self) -> None:
        """Treat every stick and trigger as released."""
        self._pushed.clear()
        self._wipe_axes.clear()

    def rumble(self, pad: int, strength: float, seconds: float) -> None:
        milliseconds = round(seconds * 1000)
        if pad in self._pads and milliseconds > 0:  # to SDL, 0 ms means for ever
            strength = min(max(strength, 0.0), 1.0)
            with suppress(pygame.error):  # unplugged since the last poll
                self._pads[pad].rumble(strength, strength, milliseconds)

    def close(self) -> None:
        for pad in list(self._pads):
            self.unplug(pad)
        controller.quit()
