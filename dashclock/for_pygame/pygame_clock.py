"""The clock with replacements for pygame's own input, timers and drawing. See docs/convert.md.

pygame's versions go by frames and real time, so they go wrong in a pause, in slow motion and at
another frame rate. These go by steps. This file joins the parts, and checks what a game passes in.
It works on pygame 2.6 and on pygame-ce.
"""

from collections.abc import Sequence
from time import perf_counter_ns
from typing import Any

import pygame
from pygame.event import Event
from pygame.sprite import AbstractGroup

from ..clock import Callback, ChildClock, Clock, Now, to_units
from .drawing import PlaceMoves, SpriteMoves
from .event_timers import EventTimers, is_from_timer
from .mixer_pause import MixerPause
from .step_input import Keys, StepInput, is_for_steps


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
        self._input = StepInput()
        self._event_timers = EventTimers()
        self._timer_events: list[Event] = []  # those of the present step
        self._sprite_moves = SpriteMoves()
        self._place_moves = PlaceMoves()
        self._mixer = MixerPause()

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves the input and the sprites behind: events and images cannot be pickled."""
        left_behind = dict.fromkeys(["_input", "_timer_events", "_sprite_moves", "_place_moves"])
        return super().__getstate__() | left_behind

    def __setstate__(self, state: dict[str, object]) -> None:
        self.__dict__.update(state)
        self._input = StepInput()
        self._timer_events = []
        self._sprite_moves = SpriteMoves()
        self._place_moves = PlaceMoves()

    def child(self) -> "PygameChildClock":
        """A clock for one object. It gets the input of this clock's steps, at its own pace."""
        return PygameChildClock(self)

    # Pause and restart

    def pause(self) -> None:
        """Pause the world, and the sounds and music that are playing."""
        if not self.paused:
            self._input.pause()
            self._pause_sound()
        super().pause()

    def _pause_sound(self) -> None:
        self._mixer.pause()

    def resume(self) -> None:
        """Resume the world and its sounds. The steps never see the press that ended the pause."""
        if self.paused:
            self._input.resume(self.real_time)
            self._mixer.resume()
        super().resume()

    def cancel_all(self) -> None:
        """Also takes back the timers' unread events, and the taps made while the world froze."""
        self._event_timers.drop_unread()
        self._timer_events = []
        if any(hold.scale == 0 and hold.remaining is None for hold in self.holds):
            self._input.drop_taps()  # they were made on a game-over screen
        super().cancel_all()

    # Input

    def handle(self, event: Event) -> None:
        """Give it every event. It keeps the input, and the game's own events, for the steps."""
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"event must be one pygame event, not {event!r}")
        if is_for_steps(event) and not is_from_timer(event):
            self._input.add(event, self._paused_at())

    def events(self, eventtype: int | Sequence[int] | None = None) -> list[Event]:
        """For `pygame.event.get`, in the step: this step's events. No other step gets them."""
        events = self._timer_events + self._input.events
        if eventtype is None:
            return events
        types = eventtype if isinstance(eventtype, Sequence) else [eventtype]
        if not all(isinstance(each, int) for each in types):
            raise TypeError(f"eventtype must be an event's type or a list, not {eventtype!r}")
        return [event for event in events if event.type in types]

    def get_pressed(self) -> Keys:
        """For `pygame.key.get_pressed`. Every tap is down for a step at least, and then up."""
        return self._input.keys()

    def get_just_pressed(self) -> Keys:
        """For `pygame.key.get_just_pressed`: the keys that went down in this step."""
        return self._input.changed_keys(down=True)

    def get_just_released(self) -> Keys:
        """For `pygame.key.get_just_released`: the keys that went up in this step."""
        return self._input.changed_keys(down=False)

    def get_mouse_pressed(self, num_buttons: int = 3) -> tuple[bool, ...]:
        """For `pygame.mouse.get_pressed`. Every click is down for a step at least, and then up."""
        if num_buttons not in (3, 5):
            raise ValueError(f"num_buttons must be 3 or 5, not {num_buttons!r}")
        return self._input.mouse_buttons()[:num_buttons]

    def get_mouse_pos(self) -> tuple[int, int]:
        """For `pygame.mouse.get_pos`. In the step that gets a click, it is where the click was."""
        return self._input.mouse_position()

    # Time

    def get_ticks(self) -> int:
        """For `pygame.time.get_ticks`: milliseconds of world time."""
        return self.world_ns // 1_000_000

    def set_timer(self, event: int | Event, millis: float, loops: int = 0) -> None:
        """For `pygame.time.set_timer`, on world time. `millis=0` stops that event's timer."""
        posted = Event(event) if isinstance(event, int) else event
        if not isinstance(posted, pygame.event.EventType):
            raise TypeError(f"event must be a pygame event or its type, not {event!r}")
        delay_us = to_units("millis", millis, 1_000)
        if to_units("loops", loops, 1) != loops:
            raise ValueError(f"loops must be a whole number, not {loops!r}")
        self._event_timers.set(self, posted, delay_us, int(loops))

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

    def take_step(self, step: Callback) -> None:
        """Give the step its input, and watch what it moves."""
        self._sprite_moves.begin_step()
        self._place_moves.begin_step(self.max_sub_steps)
        self._timer_events = self._event_timers.take_due()
        self._input.begin_step(self._paused_at())
        try:
            super().take_step(step)
        finally:
            self._input.end_step()
            self._timer_events = []
            self._sprite_moves.end_step()

    def _paused_at(self) -> float | None:
        return self.real_time if self.paused else None

    # For a driver

    def save(self) -> tuple[Any, ...]:
        """Adds what the steps know of the input, `set_timer`, and how things were moving."""
        return (
            super().save(),
            _copy_fields(vars(self._input)),
            _copy_fields(vars(self._event_timers)),
            self._sprite_moves.save(),
            self._place_moves.save(),
        )

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Going backwards, the game's idea of the keys goes back, but the keys do not."""
        clock, step_input, event_timers, sprite_moves, place_moves = saved
        super().restore(clock)
        if self.direction > 0:
            vars(self._input).update(_copy_fields(step_input))
        else:
            self._input.catch_up_from(dict(step_input["held"]))
        vars(self._event_timers).update(_copy_fields(event_timers))
        self._sprite_moves.load(*sprite_moves)
        self._place_moves.load(*place_moves)

    def set_direction(self, direction: int) -> None:
        """On turning forwards, the steps hear of what changed since the last step back."""
        if direction > 0 >= self.direction:
            self._input.catch_up_from(self._input.held)
        super().set_direction(direction)


class PygameChildClock(ChildClock, PygameClock):
    """One object's own time. It queues its parent's input for its own steps."""

    def __init__(self, parent: PygameClock) -> None:
        super().__init__(parent)
        self._parent: PygameClock = parent
        self.teleport_px = parent.teleport_px

    def handle(self, event: Event) -> None:
        """A child has no events of its own."""
        raise RuntimeError("a child gets its events from its parent: call the parent's handle")

    def _pause_sound(self) -> None:
        """One object's rest leaves the sound on."""

    def _begin_tick(self, step: Callback) -> None:
        super()._begin_tick(step)
        self._input.inherit(self._parent._input, self._paused_at())


def _copy_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """An object's fields, with copies of its own lists, dicts and sets."""
    return {
        name: value.copy() if type(value) in (list, dict, set) else value
        for name, value in fields.items()
    }
