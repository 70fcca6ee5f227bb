"""The clock with replacements for pygame's own input, timers and drawing. See docs/convert.md.

pygame's versions go by frames and real time, so they go wrong in a pause, in slow motion and at
another frame rate. These go by steps. This file joins the parts, and checks what a game passes in.
It works on pygame 2.6 and on pygame-ce.
"""

import math
import time
from collections.abc import Sequence
from numbers import Real
from time import perf_counter_ns
from typing import Any

import pygame
from pygame.event import Event
from pygame.sprite import AbstractGroup

from ..clock import Callback, ChildClock, Clock, Now, to_units
from . import controls, devices
from .controls import Control, Kind, Value
from .drawing import PlaceMoves, SpriteMoves
from .event_timers import EventTimers
from .mixer_pause import MixerPause
from .polling import Keys, StepJoystick, modifiers
from .posting import StepPosts
from .step_input import StepInput


class PygameClock(Clock):
    """A `Clock` for a pygame game. Give `handle` every event, and read input in the step."""

    teleport_px: float = 64  # a longer move in one step is drawn as a jump

    def __init__(
        self,
        fixed_step_us: int = 16_667,
        max_sub_steps: int | None = None,
        now: Now = perf_counter_ns,
    ) -> None:
        super().__init__(fixed_step_us, max_sub_steps, now)
        self._time_at_start = time.time()
        self._event_timers = EventTimers()
        self._mixer = MixerPause()
        self._down_at_pause: frozenset[Control] = frozenset()
        self._start_input_and_drawing()

    def _start_input_and_drawing(self) -> None:
        self._input = StepInput(self._device_value)
        self._posts = StepPosts()
        self._timer_events: tuple[Event, ...] = ()  # those of the present step
        self._sprite_moves = SpriteMoves()
        self._place_moves = PlaceMoves()

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves the input and the sprites behind: events and images cannot be pickled."""
        left_behind = ["_input", "_posts", "_timer_events", "_sprite_moves", "_place_moves"]
        return super().__getstate__() | dict.fromkeys(left_behind)

    def __setstate__(self, state: dict[str, object]) -> None:
        self.__dict__.update(state)
        self._start_input_and_drawing()

    def child(self) -> "PygameChildClock":
        """A clock for one object. It gets the input of this clock's steps, at its own pace."""
        return PygameChildClock(self)

    # Pause and restart

    def pause(self) -> None:
        """Pause the world, and the sounds and music that are playing."""
        if not self.paused:
            self._pause_devices()
        super().pause()

    def resume(self) -> None:
        """Resume the world and its sounds. The steps never see the press that ended the pause."""
        if self.paused:
            self._input.resume(self.real_time, self._resume_devices())
        super().resume()

    def _pause_devices(self) -> None:
        self._down_at_pause = devices.buttons_down()
        self._mixer.pause()

    def _resume_devices(self) -> frozenset[Control]:
        """Returns the buttons that were pressed in the pause, and are still held."""
        self._mixer.resume()
        newly_down = devices.buttons_down() - self._down_at_pause
        if not self._input.heard_the_pause and pygame.display.get_init():
            # The game may have slept. Then the mouse's motion in the pause has yet to be read.
            for motion in pygame.event.get(pygame.MOUSEMOTION):
                self.handle(motion)
        return newly_down

    def cancel_all(self) -> None:
        """Also takes back the timers' unread events, and the taps made while the world froze."""
        self._event_timers.drop_unread()
        self._timer_events = ()
        if any(hold.scale == 0 and hold.remaining is None for hold in self.holds):
            self._input.drop_taps()  # they were made on a game-over screen
        super().cancel_all()

    # Input

    def handle(self, event: Event) -> None:
        """Give it every event. It keeps the input, and the game's own events, for the steps."""
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"event must be one pygame event, not {event!r}")
        if controls.is_for_steps(event) and not self._posts.is_heard_already(event):
            self._input.add(event, self._paused_at())

    def events(self, eventtype: int | Sequence[int] | None = None) -> list[Event]:
        """For `pygame.event.get`, in the step: this step's events. No other step gets them."""
        events = [*self._timer_events, *self._input.events()]
        if eventtype is None:
            return events
        types = eventtype if isinstance(eventtype, Sequence) else [eventtype]
        if not all(isinstance(each, int) for each in types):
            raise TypeError(f"eventtype must be an event's type or a list, not {eventtype!r}")
        return [event for event in events if event.type in types]

    def get_pressed(self) -> Keys:
        """For `pygame.key.get_pressed`. Every tap is down for a step at least, and then up."""
        taps = [each.number for each in self._input.waiting_presses() if each.kind is Kind.KEY]
        return Keys(self._input.known_keys(), self._device_keys(), taps, self._value_in_step)

    def get_just_pressed(self) -> Keys:
        """For `pygame.key.get_just_pressed`: the keys that went down in this step."""
        return Keys(dict.fromkeys(self._input.changes(Kind.KEY, to=True), True))

    def get_just_released(self) -> Keys:
        """For `pygame.key.get_just_released`: the keys that went up in this step."""
        return Keys(dict.fromkeys(self._input.changes(Kind.KEY, to=False), True))

    def get_mods(self) -> int:
        """For `pygame.key.get_mods`: Shift, Ctrl and the like, as this step sees them."""
        return modifiers(self._device_mods(), self._input.known_keys())

    def get_mouse_pressed(self, num_buttons: int = 3) -> tuple[bool, ...]:
        """For `pygame.mouse.get_pressed`. Every click is down for a step at least, and then up."""
        if num_buttons not in (3, 5):
            raise ValueError(f"num_buttons must be 3 or 5, not {num_buttons!r}")
        buttons = devices.MOUSE_BUTTONS[: int(num_buttons)]
        return tuple(bool(self._input.value(Control(Kind.MOUSE_BUTTON, each))) for each in buttons)

    def get_mouse_just_pressed(self) -> tuple[bool, ...]:
        """For `pygame.mouse.get_just_pressed`: which of five buttons went down in this step."""
        pressed = self._input.changes(Kind.MOUSE_BUTTON, to=True)
        return tuple(button in pressed for button in devices.MOUSE_BUTTONS)

    def get_mouse_just_released(self) -> tuple[bool, ...]:
        """For `pygame.mouse.get_just_released`: which of five buttons went up in this step."""
        released = self._input.changes(Kind.MOUSE_BUTTON, to=False)
        return tuple(button in released for button in devices.MOUSE_BUTTONS)

    def get_mouse_pos(self) -> tuple[int, int]:
        """For `pygame.mouse.get_pos`. In the step that gets a click, it is where the click was."""
        for click in self.events([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP]):
            if hasattr(click, "pos"):
                return click.pos[0], click.pos[1]
        return pygame.mouse.get_pos()

    def get_mouse_rel(self) -> tuple[int, int]:
        """For `pygame.mouse.get_rel`: how far the mouse has moved in this step."""
        controls.allow([pygame.MOUSEMOTION])
        return self._input.motion(Control(Kind.MOUSE))

    def joystick(self, joystick: Any) -> StepJoystick:
        """A `Joystick`, or a `Controller`, whose `get_` calls answer for the present step."""
        return StepJoystick(joystick, self._value_in_step, self._motion_in_step)

    def _value_in_step(self, control: Control) -> Value | None:
        return None if self._input.taken is None else self._input.value(control)

    def _motion_in_step(self, control: Control) -> tuple[int, int] | None:
        return None if self._input.taken is None else self._input.motion(control)

    # What answers for a control that no event has told us of

    def _device_value(self, control: Control) -> Value | None:
        return devices.value(control)

    def _device_keys(self) -> Any:
        return devices.keys()

    def _device_mods(self) -> int:
        return pygame.key.get_mods() if pygame.display.get_init() else pygame.KMOD_NONE

    # Time

    def get_ticks(self) -> int:
        """For `pygame.time.get_ticks`: milliseconds of world time."""
        return self.world_ns // 1_000_000

    def time(self) -> float:
        """For `time.time`: it starts at the wall clock, and runs on world time."""
        return self._time_at_start + self.world_time

    def set_timer(self, event: int | Event, millis: float, loops: int = 0) -> None:
        """For `pygame.time.set_timer`, on world time. `millis=0` stops that event's timer."""
        event_type = event.type if isinstance(event, pygame.event.EventType) else event
        if not isinstance(event_type, int):
            raise TypeError(f"event must be a pygame event or its type, not {event!r}")
        if not 0 <= event_type < pygame.NUMEVENTS:
            raise ValueError(f"event must have a type below pygame.NUMEVENTS, not {event!r}")
        delay_us = to_units("millis", _as_pygame_reads(millis), 1_000)
        count = to_units("loops", _as_pygame_reads(loops), 1)
        if count != _as_pygame_reads(loops):
            raise ValueError(f"loops must be a whole number, not {loops!r}")
        posted = Event(event) if isinstance(event, int) else event
        self._event_timers.set(self, posted, delay_us, count)

    # Drawing

    def track(self, group: "AbstractGroup[Any]") -> None:
        """Watch these sprites through each step, for as long as the group exists."""
        if not isinstance(group, AbstractGroup):
            raise TypeError(f"group must be a pygame.sprite group, not {group!r}")
        self._sprite_moves.groups.add(group)

    def draw(self, group: "AbstractGroup[Any]", *args: Any, **kwargs: Any) -> Any:
        """For `group.draw(surface, ...)`: draws each sprite between its last two places."""
        self.track(group)
        return self._sprite_moves.draw(group, self.alpha, self.teleport_px, args, kwargs)

    def interpolate(self, key: object, place: Any, *, wrap: float | None = None) -> Any:
        """Where to draw anything else that moves: a Rect, a point (as a Vector2) or a number.

        Call it in every frame. `key` says what is being drawn: the object itself, or a name. For
        an angle, `wrap` is a full turn, such as 360, so that from 359 to 1 is the short way round.
        """
        if wrap is not None and to_units("wrap", wrap, 10**9) == 0:
            raise ValueError(f"wrap must be above 0, not {wrap!r}")
        return self._place_moves.interpolate(key, place, wrap, self.alpha, self.teleport_px)

    # The step

    def _begin_tick(self, step: Callback) -> None:
        super()._begin_tick(step)
        self._gather_input()

    def _gather_input(self) -> None:
        self._input.add_missed(self._paused_at())
        if self.direction <= 0:
            self._input.catch_up()

    def take_step(self, step: Callback) -> None:
        """Give the step its input, and watch what it moves and what it posts."""
        self._sprite_moves.begin_step()
        self._place_moves.begin_step(self.max_sub_steps)
        self._timer_events = tuple(self._event_timers.take_due())
        self._input.begin_step(self.paused)
        try:
            self._take_step_and_its_posts(step)
        finally:
            self._input.end_step()
            self._timer_events = ()
            self._sprite_moves.end_step()

    def _take_step_and_its_posts(self, step: Callback) -> None:
        self._posts.begin_step()
        super().take_step(step)
        self._input.add_posted(self._posts.end_step())

    def _paused_at(self) -> float | None:
        return self.real_time if self.paused else None

    # For a driver

    def save(self) -> tuple[Any, ...]:
        """Adds what the steps know of the input, `set_timer`, and how things were moving."""
        return (
            super().save(),
            self._input.save(),
            self._event_timers.save(),
            self._sprite_moves.save(),
            self._place_moves.save(),
        )

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Going backwards, the game's idea of the controls goes back, but the controls do not."""
        clock, step_input, event_timers, sprite_moves, place_moves = saved
        steps_before = self.steps
        super().restore(clock)
        if self.direction <= 0:
            self._input.go_back(step_input)
        else:
            self._input.restore(step_input)
            if self.steps < steps_before:
                self._posts.take_back_last_step()
        self._event_timers.restore(event_timers)
        self._sprite_moves.load(*sprite_moves)
        self._place_moves.load(*place_moves)

    def set_direction(self, direction: int) -> None:
        """On turning forwards, the steps hear of what changed since the last step back."""
        turns_forwards = self.direction <= 0 and direction == 1
        super().set_direction(direction)
        if turns_forwards:
            self._input.catch_up()


class PygameChildClock(ChildClock, PygameClock):
    """One object's own time. Its devices are what its parent's step sees."""

    def __init__(self, parent: PygameClock) -> None:
        super().__init__(parent)
        self._parent: PygameClock = parent
        self._time_at_start = parent.time()
        self._inherited_step: int | None = None  # the last of its parent's steps that it has read
        self.teleport_px = parent.teleport_px

    def handle(self, event: Event) -> None:
        """A child has no events of its own."""
        raise RuntimeError("a child gets its events from its parent: call the parent's handle")

    def _pause_devices(self) -> None:
        """One object's rest leaves the sound on."""

    def _resume_devices(self) -> frozenset[Control]:
        return frozenset()

    def _device_value(self, control: Control) -> Value | None:
        return self._parent._input.value(control)

    def _device_keys(self) -> Any:
        return self._parent.get_pressed()

    def _device_mods(self) -> int:
        return self._parent.get_mods()

    def _gather_input(self) -> None:
        taken = self._parent._input.taken
        if taken is not None and self._inherited_step != self._parent.steps:
            self._inherited_step = self._parent.steps
            self._input.inherit(taken, self._paused_at())
        super()._gather_input()

    def _take_step_and_its_posts(self, step: Callback) -> None:
        """This is part of the parent's step, which finds what it posts."""
        Clock.take_step(self, step)


def _as_pygame_reads(number: Any) -> Any:
    """To `pygame.time.set_timer`, True is 1, and a negative number is the same as 0."""
    if isinstance(number, bool):
        return int(number)
    return 0 if isinstance(number, Real) and -math.inf < float(number) < 0 else number
