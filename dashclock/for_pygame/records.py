"""The record of one control: its value now, and its value as the steps have heard it."""

from enum import Enum, auto
from typing import Any, NamedTuple

from pygame.event import Event

from .controls import FULL_TILT, Control, Value, event_for
from .waiting import Input

_FLICK = FULL_TILT // 5  # an axis must go this far before it can turn back; less is a tremble
_CENTRED = FULL_TILT // 20  # this near to 0, a stick may have come to rest


class Source(Enum):
    """Where a control's latest value came from."""

    DEVICE = auto()  # an event that the device agreed with, so the device can say if it is stale
    POSTED = auto()  # an event that the game posted
    MADE_UP = auto()  # the device itself. The event went elsewhere, or is still to come


class Record(NamedTuple):
    """All that is known of one control. A button that is up, with nothing to tell, has none."""

    control: Control
    event: Event  # the last one that changed it
    latest: Value  # its value by that event
    source: Source
    seen: Value | None  # its value as the steps have heard it; None if they never have
    turned_at: Value  # for an axis, the value from which its present swing began
    muted: bool = False  # its press ended a pause, so it is at rest for the steps until let go

    @property
    def value_for_steps(self) -> Value:
        """The value that the steps will have, once they have heard everything."""
        return self.control.at_rest if self.muted else self.latest

    def changed(self, value: Value, event: Event, source: Source) -> tuple["Record", Input]:
        """The record after this event, and the input that tells the steps of it."""
        control = self.control
        turns = not control.is_axis or _turns_back(self.turned_at, self.latest, value)
        turned_at = self.latest if turns else self.turned_at
        muted = self.muted and value != control.at_rest
        record = Record(control, event, value, source, self.seen, turned_at, muted)
        made_up = source is Source.MADE_UP
        return record, Input(event, control, value, self.latest, turns, made_up=made_up)

    def difference(self, old: Value | None, new: Value) -> Input:
        """A made-up input, which takes the control from one value to another."""
        event = event_for(self.control, new, self.event)
        return Input(event, self.control, new, old, turns=True, made_up=True)


def first_record(
    control: Control, value: Value, event: Event, source: Source
) -> tuple[Record, Input]:
    """Like `Record.changed`, for a control that has no record yet."""
    seen = value if control.is_axis else control.at_rest  # An axis first reports its place at rest.
    before = None if value == seen else seen
    record = Record(control, event, value, source, seen, turned_at=value)
    return record, Input(event, control, value, before, turns=not control.is_axis)


def _turns_back(start: Any, latest: Any, new: Any) -> bool:
    """Whether an axis that has swung from `start` to `latest` begins another swing with `new`."""
    swing = latest - start
    goes_back = (new - latest) * swing < 0
    leaves_the_centre = abs(latest) <= _CENTRED < abs(new)
    return bool(abs(swing) >= _FLICK and (goes_back or leaves_the_centre))
