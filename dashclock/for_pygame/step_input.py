"""Input, a step at a time: each event goes to exactly one step.

Input arrives once a frame, but a frame may have several steps or none. So events wait in a queue,
and each step takes some from its front, by the rule in waiting.py. One record for each control
holds its value at both ends of that queue: now, and as the steps have heard it. A pause, a rewind
and a lost event are all mended in one way, by telling the steps of the difference.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from pygame.event import Event

from . import controls
from .controls import TEXT_EVENTS, Control, Kind, Value, event_for
from .records import Record, Source, first_record
from .waiting import MAX_WAITING, Input, net_effect, share_out, shorten, without_distance


class SavedInput(NamedTuple):
    """The input between two steps."""

    records: tuple[Record, ...]
    waiting: tuple[Input, ...]
    posted: tuple[Event, ...]
    rewound: bool


class StepInput:
    """The queue of events, and the controls as the steps see them.

    `device` gives a control's present value, or None if it cannot tell. It reads the real devices
    or, for a child clock, what the parent's step sees. In a pause, `paused_at` is the real time.
    """

    def __init__(self, device: Callable[[Control], Value | None]) -> None:
        self._device = device
        self._records: dict[Control, Record] = {}  # in the order of their last changes
        self._waiting: list[Input] = []
        self._posted: tuple[Event, ...] = ()  # by the last step, for the next
        self._rewound = False  # the queue holds only the differences that a rewind has made
        self.taken: list[Input] | None = None  # by the present step; None between steps

    # Events arrive

    def add(self, event: Event, paused_at: float | None) -> None:
        """Queue an event."""
        control, value = controls.read(event)
        record = self._records.get(control) if control else None
        if control is None or value is None:
            is_muted_text = event.type in TEXT_EVENTS and self._typing_is_muted()
            if not is_muted_text and not (record and record.muted):
                self._queue(Input(event, control, paused_at=paused_at))
        elif record and value == record.latest and not control.is_axis:
            self._add_again(record, event, paused_at)
        else:
            is_real = self._device(control) == value or controls.hides_its_release(control)
            source = Source.DEVICE if is_real else Source.POSTED
            self._change(control, value, event, source, paused_at)

    def inherit(self, taken: list[Input], paused_at: float | None) -> None:
        """For a child clock: queue what its parent's step has taken."""
        for item in taken:
            if item.control is None:
                self._queue(item._replace(paused_at=paused_at))
            elif not item.is_hidden:
                self.add(item.event, paused_at)

    def add_posted(self, events: list[Event]) -> None:
        """A step has posted these. As in pygame, a posted KEYDOWN holds no key down."""
        self._posted += tuple(events)

    def add_missed(self, paused_at: float | None) -> None:
        """Make up the events that went elsewhere, such as to a menu with its own event loop.

        A button's press is never made up, since whoever took it has acted on it.
        """
        for record in list(self._records.values()):
            control = record.control
            if record.source is Source.POSTED or (control.is_button and not record.latest):
                continue
            value = self._device(control)
            if value is not None and value != record.latest:
                event = event_for(control, value, record.event)
                self._change(control, value, event, Source.MADE_UP, paused_at)

    def _add_again(self, record: Record, event: Event, paused_at: float | None) -> None:
        """The event changes nothing: it is a key's repeat, or we made it up before it came."""
        if record.source is Source.MADE_UP:
            self._records[record.control] = record._replace(source=Source.DEVICE)
        elif not record.muted:
            self._queue(Input(event, record.control, None, record.latest, paused_at=paused_at))

    def _change(
        self, control: Control, value: Value, event: Event, source: Source, paused_at: float | None
    ) -> None:
        old = self._records.pop(control, None)
        if old:
            record, item = old.changed(value, event, source)
        else:
            record, item = first_record(control, value, event, source)
        self._records[control] = record

        if old and old.muted:
            return
        if self._rewound and value == record.seen and self._take_back_press(control):
            return
        self._queue(item._replace(paused_at=paused_at))

    def _queue(self, item: Input) -> None:
        self._waiting.append(item)
        if len(self._waiting) > MAX_WAITING:
            self._waiting = shorten(self._waiting)

    def _typing_is_muted(self) -> bool:
        """Text does not say which key typed it. That is the last key to have gone down."""
        down = [r for r in self._records.values() if r.control.kind is Kind.KEY and r.latest]
        return bool(down) and down[-1].muted

    def drop_taps(self) -> None:
        """Forget the presses that are waiting, if they are over already, and the motion."""
        self._waiting = self._summary(self._waiting)

    def _summary(self, inputs: list[Input]) -> list[Input]:
        """What the steps must hear in place of these inputs, which were not meant for them."""
        summary = without_distance(net_effect(inputs))
        for item in summary:
            if item.control and item.control.is_axis and item.before is not None:
                record = self._records[item.control]  # To the steps, it has made just one swing.
                self._records[item.control] = record._replace(turned_at=item.before)
        return summary

    # A pause

    @property
    def heard_the_pause(self) -> bool:
        """Whether any event has arrived in this pause."""
        return any(item.paused_at is not None for item in self._waiting)

    def resume(self, real_time: float, newly_down: frozenset[Control]) -> None:
        """Input in the pause was for the menu. The steps hear only of what it has left changed.

        `newly_down` are the buttons that are held now, and were not when the pause began.
        """
        # The last press chose Resume. (One press can make two events, so take its whole frame.)
        presses = [i for i in self._waiting if i.is_press and i.paused_at is not None]
        last = {i.control: i for i in presses if i.paused_at == presses[-1].paused_at}
        self.add_missed(real_time)
        for control in filter(None, last):
            self._mute(control, real_time)

        # A menu with its own event loop gives us no events, but its button is down on the device.
        for control in newly_down:
            if control not in self._records or not self._records[control].latest:
                self._change(control, True, event_for(control, True), Source.DEVICE, real_time)
                self._mute(control, real_time)

        before = [item for item in self._waiting if item.paused_at is None]
        during = self._summary([item for item in self._waiting if item.paused_at is not None])
        self._waiting = before + [item._replace(paused_at=None) for item in during]

    def _mute(self, control: Control, paused_at: float) -> None:
        """Queue a release, which cancels the press, and then hear nothing until the real one."""
        record = self._records.get(control)
        if record and record.latest != control.at_rest:
            self._records[control] = record._replace(muted=True)
            release = record.difference(record.latest, control.at_rest)
            self._queue(release._replace(paused_at=paused_at))

    # A rewind

    def save(self) -> SavedInput:
        """All that the next step's input depends on."""
        records = tuple(self._records.values())
        return SavedInput(records, tuple(self._waiting), self._posted, self._rewound)

    def restore(self, saved: SavedInput) -> None:
        """Put everything back, to take the same step again."""
        self._records = {record.control: record for record in saved.records}
        self._waiting = list(saved.waiting)
        self._posted = saved.posted
        self._rewound = saved.rewound

    def go_back(self, saved: SavedInput) -> None:
        """What the steps have heard goes back. The controls themselves do not."""
        past = {record.control: record for record in saved.records}
        for control, record in self._records.items():
            unheard = None if control.is_axis else control.at_rest
            seen = past.pop(control).seen if control in past else unheard
            self._records[control] = record._replace(seen=seen)
        for control, record in past.items():  # These buttons have no record, so they are up.
            self._records[control] = record._replace(
                latest=False, source=Source.DEVICE, muted=False
            )
        self._posted = saved.posted
        self.catch_up()

    def catch_up(self) -> None:
        """In a rewind: queue just the differences between what the steps have heard, and now."""
        differences = [
            record.difference(record.seen, record.value_for_steps)
            for record in self._records.values()
            if record.seen != record.value_for_steps
        ]
        others = [item for item in net_effect(self._waiting) if item.value is None]
        self._waiting = self._summary(differences + others)
        self._rewound = True

    def _take_back_press(self, control: Control) -> bool:
        """What was held only in the rewind, such as the rewind key, is not for the steps."""
        its_own = [item for item in self._waiting if item.control == control]
        changes = [item for item in its_own if item.value is not None]
        if len(changes) != 1 or not (changes[0].made_up and changes[0].is_press):
            return False
        self._waiting = [item for item in self._waiting if item.control != control]
        return True

    # A step takes its share

    def begin_step(self, paused: bool) -> None:
        """A frame advance, in a pause, does not keep the order of different controls' events.

        Otherwise they would queue for ever behind the key that advances the frame.
        """
        taken, self._waiting[:] = share_out(self._waiting, in_order=not paused)
        for item in taken:
            if item.control and item.value is not None:
                self._records[item.control] = self._records[item.control]._replace(seen=item.value)
        self.taken = [*map(Input, self._posted), *taken]
        self._posted = ()
        self._rewound = False

    def end_step(self) -> None:
        """The step's events are gone now, whether it read them or not."""
        self.taken = None
        finished = [
            control
            for control, record in self._records.items()
            if record.latest is False and not record.seen and record.source is not Source.MADE_UP
        ]
        for control in finished:
            if all(item.control != control for item in self._waiting):
                del self._records[control]

    # What the game asks

    def events(self) -> list[Event]:
        """This step's events."""
        return [item.event for item in self.taken or () if not item.is_hidden]

    def value(self, control: Control) -> Value | None:
        """As this step sees it. Between steps: as it is now, but a waiting tap counts as down."""
        known = self._known_value(control)
        return self._device(control) if known is None else known

    def known_keys(self) -> dict[int, bool]:
        """Whether each key is down, for those whose state on the device is not the answer."""
        keys = [control for control in self._records if control.kind is Kind.KEY]
        known = {key.number: self._known_value(key) for key in keys}
        return {key: bool(down) for key, down in known.items() if down is not None}

    def waiting_presses(self) -> list[Control]:
        """Between steps, the presses that no step has seen yet. A step sees only its own."""
        waiting = self._waiting if self.taken is None else ()
        return [i.control for i in waiting if i.control and i.value is True and i.paused_at is None]

    def changes(self, kind: Kind, to: Value) -> list[int]:
        """The numbers of the controls of one kind that took this value in this step."""
        controls_changed = (item.control for item in self.taken or () if item.value == to)
        return [each.number for each in controls_changed if each and each.kind is kind]

    def motion(self, control: Control) -> tuple[Any, Any]:
        """How far the mouse or a ball has gone in this step."""
        moves = [controls.distance(i.event) for i in self.taken or () if i.control == control]
        return sum(x for x, _ in moves), sum(y for _, y in moves)

    def _known_value(self, control: Control) -> Value | None:
        record = self._records.get(control)
        if record is None:
            return None
        if self.taken is not None:
            return record.seen
        if control in self.waiting_presses():
            return True
        device_misleads = record.muted or record.source is Source.POSTED
        return record.value_for_steps if device_misleads else None
