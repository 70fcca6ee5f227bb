"""The events that are waiting for a step: which of them a step takes, and how to make them fewer.

One rule shares them out: **a step never sees a control turn back.** If a key went down and up
during a hitstop, or a stick went out and back, one step sees it down and the next sees it up.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from pygame.event import Event

from .controls import Control, Kind, Value, distance, is_blocked, is_games_own, with_distance

MAX_WAITING = 1_000  # events. Beyond this no step is coming for them, and they are merged.


class Input(NamedTuple):
    """An event that is waiting for its step."""

    event: Event
    control: Control | None = None
    value: Value | None = None  # the control's new value; None for motion, and for a key's repeat
    before: Value | None = None  # its value until then, if that is known
    turns: bool = False  # whether it must not share a step with the control's last change
    paused_at: float | None = None  # the real time of its frame, if it came during a pause
    made_up: bool = False  # whether it stands in for events that the steps missed

    @property
    def is_press(self) -> bool:
        """Whether a button went down, or a hat left its centre."""
        if self.control is None or self.control.is_axis:
            return False
        return self.before == self.control.at_rest and self.value not in (None, self.before)

    @property
    def is_repeat(self) -> bool:
        """Whether it says again that a button is down."""
        return self.value is None and self.before is not None

    @property
    def is_motion(self) -> bool:
        """Whether the mouse, a finger or a ball moved."""
        return self.control is not None and self.value is None and self.before is None

    @property
    def is_hidden(self) -> bool:
        """Whether we made up an event of a type that the game has blocked."""
        return self.made_up and is_blocked(self.event.type)


def share_out(waiting: list[Input], in_order: bool) -> tuple[list[Input], list[Input]]:
    """Split the queue into what the next step takes, and what waits on.

    Whatever comes after an event that must wait also waits, if `in_order`. But one axis never
    waits for another: a stick that goes round and round would fall ever further behind.
    """
    taken: list[Input] = []
    left: list[Input] = []
    changed: set[Control | None] = set()
    held_back: set[Control | None] = set()
    only_axes_left = True
    for item in waiting:
        is_axis = item.control is not None and item.control.is_axis
        may_overtake = not in_order or (is_axis and only_axes_left)
        turns_back = item.turns and item.control in changed
        if turns_back or item.control in held_back or (left and not may_overtake):
            left.append(item)
            held_back.add(item.control)
            only_axes_left &= is_axis
        else:
            taken.append(item)
            if item.value is not None:
                changed.add(item.control)
    return taken, left


def net_effect(inputs: Iterable[Input]) -> list[Input]:
    """What a game that misses these inputs must still hear of.

    That is: the last value of each control that they leave changed, one move for all the motion of
    each thing, and the game's own events.
    """
    kept: dict[Hashable, Input] = {}
    for number, item in enumerate(inputs):
        if item.control is None:
            if is_games_own(item.event):
                kept[number] = item
        elif item.is_motion:
            _merge(kept, ("motion", item.control, item.paused_at is None), item)
        elif not item.is_repeat:
            _merge(kept, ("value", item.control, item.paused_at is None), item._replace(turns=True))
            if item.control.kind is Kind.FINGER:  # its motion so far was a touch that is over
                kept.pop(("motion", item.control, item.paused_at is None), None)
    return [item for item in kept.values() if item.value is None or item.value != item.before]


def without_distance(inputs: Iterable[Input]) -> list[Input]:
    """The same inputs, but motion only says where each thing is now. So it turns no aim."""
    return [
        item._replace(event=with_distance(item.event, 0, 0)) if item.is_motion else item
        for item in inputs
    ]


def shorten(waiting: list[Input]) -> list[Input]:
    """Halve the queue. Merge the moves between one turn and the next, and then the oldest taps."""
    kept: dict[Hashable, Input] = {}
    last_turn = None
    for number, item in enumerate(waiting):
        if item.turns:
            last_turn = number
        if item.control is None or item.turns:
            kept[number] = item
        else:
            _merge(kept, (last_turn, item.control, item.paused_at is None), item)
    merged = list(kept.values())
    room = MAX_WAITING // 2
    return net_effect(item for item in merged[:-room] if item.control) + merged[-room:]


def _merge(kept: dict[Hashable, Input], key: Hashable, item: Input) -> None:
    """Keep one input under `key`, with the effect of the one that is there and then of `item`."""
    earlier = kept.get(key)
    if earlier is None:
        kept[key] = item
    elif item.is_motion:
        (x, y), (more_x, more_y) = distance(earlier.event), distance(item.event)
        kept[key] = item._replace(event=with_distance(item.event, x + more_x, y + more_y))
    else:
        kept[key] = item._replace(before=earlier.before)
