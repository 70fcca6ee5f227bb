"""Input, a step at a time: each event goes to exactly one step, in the order in which it came.

Input arrives once a frame, but a frame may have several steps or none. So events wait in a queue,
and each step takes some from its front. One rule does the rest: **a step sees a button change at
most once.** If a key went down and up during a hitstop, one step sees it down and the next sees it
up. So no press is lost or doubled, whether the game reads events or asks which keys are down.
"""

from collections.abc import Callable, Iterator, Mapping
from numbers import Integral
from typing import Any, NamedTuple

import pygame
from pygame.event import Event

_MAX_WAITING = 1_000  # events. Beyond this no step is coming for them, and the oldest are let go.
_KEY_COUNT = 512  # the length of pygame's own key states
_NAMED_KEYS = [key for name, key in vars(pygame).items() if name.startswith("K_")]
_MOUSE_BUTTONS = (1, 2, 3, 6, 7)  # in the order of pygame.mouse.get_pressed(5)
_WHEEL_BUTTONS = (4, 5)  # pygame also reports each notch of the wheel as a click of these

# One thing that a player can work, such as ("key", K_SPACE) or ("mouse button", 1).
Control = tuple[Any, ...]

# For each type of event: the kind of control, the attributes that say which one, and whether it
# went down (True), went up (False) or only moved (None).
_CONTROLS: dict[int, tuple[str, tuple[str, ...], bool | None]] = {
    pygame.KEYDOWN: ("key", ("key",), True),
    pygame.KEYUP: ("key", ("key",), False),
    pygame.MOUSEBUTTONDOWN: ("mouse button", ("button",), True),
    pygame.MOUSEBUTTONUP: ("mouse button", ("button",), False),
    pygame.MOUSEMOTION: ("mouse", (), None),
    pygame.JOYBUTTONDOWN: ("joystick button", ("instance_id", "button"), True),
    pygame.JOYBUTTONUP: ("joystick button", ("instance_id", "button"), False),
    pygame.JOYHATMOTION: ("joystick hat", ("instance_id", "hat"), True),  # up when it is centred
    pygame.JOYAXISMOTION: ("joystick axis", ("instance_id", "axis"), None),
    pygame.CONTROLLERBUTTONDOWN: ("pad button", ("instance_id", "button"), True),
    pygame.CONTROLLERBUTTONUP: ("pad button", ("instance_id", "button"), False),
    pygame.CONTROLLERAXISMOTION: ("pad axis", ("instance_id", "axis"), None),
    pygame.FINGERDOWN: ("finger", ("touch_id", "finger_id"), True),
    pygame.FINGERUP: ("finger", ("touch_id", "finger_id"), False),
    pygame.FINGERMOTION: ("finger", ("touch_id", "finger_id"), None),
}
# Input that leaves nothing held down.
_OTHER_INPUT = {
    pygame.MOUSEWHEEL,
    pygame.JOYBALLMOTION,
    pygame.MULTIGESTURE,
    pygame.TEXTEDITING,
    pygame.TEXTINPUT,
}


def is_for_steps(event: Event) -> bool:
    """Input and the game's own events are. QUIT and the window's events cannot wait for a step."""
    return event.type in _CONTROLS or event.type in _OTHER_INPUT or event.type >= pygame.USEREVENT


class Keys:
    """Read like the result of `pygame.key.get_pressed()`: `keys[pygame.K_SPACE]`."""

    def __init__(
        self,
        known: Mapping[int, bool],
        others: Any = None,
        taps: Mapping[int, Callable[[], bool]] | None = None,
    ) -> None:
        self._known = known  # the keys whose state is known from their events
        self._others = others  # the state of every other key; None if they are all up
        self._taps = taps or {}  # keys that count as down for as long as their function says so

    def __getitem__(self, key: int) -> bool:
        if key in self._taps and self._taps[key]():
            return True
        if key in self._known:
            return self._known[key]
        return self._others is not None and bool(self._others[key])

    def __len__(self) -> int:
        return _KEY_COUNT

    def __iter__(self) -> Iterator[bool]:
        """For `any(keys)`. The keys come in the order of their scancodes, as in pygame."""
        scancodes: Any = range(_KEY_COUNT)
        scancode_of = pygame.key.ScancodeWrapper(scancodes)  # it is indexed by key
        keys = (*_NAMED_KEYS, *self._known, *self._taps)
        down = {scancode_of[key] for key in keys if self[key]}
        return (scancode in down for scancode in scancodes)


class _Input(NamedTuple):
    """An event that is waiting for its step."""

    event: Event
    control: Control | None
    down: bool | None  # True for a press, False for a release, None for a move or a key's repeat
    paused_at: float | None  # the real time of its frame, if it came during a pause


def _identify(event: Event) -> tuple[Control | None, bool | None]:
    """Which control an event is about, and whether it says down, up or neither."""
    if event.type not in _CONTROLS:
        return None, None
    kind, attributes, down = _CONTROLS[event.type]
    control = (kind, *(getattr(event, name, 0) for name in attributes))
    if not all(isinstance(number, Integral) for number in control[1:]):
        raise TypeError(f"event must have a whole number as its {attributes[-1]}, not {event!r}")
    if kind == "mouse button" and control[1] in _WHEEL_BUTTONS:
        return None, None
    if kind == "joystick hat":
        down = any(getattr(event, "value", ()))
    return control, down


def _release_of(press: Event) -> Event:
    """The event that says that this press is over."""
    if press.type == pygame.JOYHATMOTION:
        return Event(press.type, press.dict | {"value": (0, 0)})
    return Event(press.type + 1, dict(press.dict))  # SDL numbers each UP just after its DOWN


def _lasting(inputs: list[_Input]) -> list[_Input]:
    """What a game that misses these inputs must still hear of, so that nothing sticks.

    That is: the release of what was down before them, the press of what is down after them, the
    last place of whatever moved, and the game's own events.
    """
    first_change: dict[Control, _Input] = {}
    last_change: dict[Control, _Input] = {}
    last_move: dict[Control, _Input] = {}
    for item in inputs:
        if item.control is None:
            continue
        if item.down is None:
            last_move[item.control] = item
        else:
            first_change.setdefault(item.control, item)
            last_change[item.control] = item
            last_move.pop(item.control, None)
    kept = {id(item) for item in first_change.values() if not item.down}
    kept |= {id(item) for item in last_change.values() if item.down}
    kept |= {id(item) for item in last_move.values()}
    return [item for item in inputs if id(item) in kept or item.event.type >= pygame.USEREVENT]


class StepInput:
    """The queue of events, and the state of the controls as the steps see it.

    The **device** is the real keyboard and mouse or, for a child clock, what its parent's step
    sees. It answers for controls that no event has told us of.
    """

    def __init__(self) -> None:
        self._parent: StepInput | None = None
        self._inherited: list[Event] = []  # the events that the parent last passed on

        # The back of the queue, where events arrive.
        self._waiting: list[_Input] = []
        self._presses: dict[Control, Event] = {}  # what is down, according to the latest events
        self._on_device: set[Control] = set()  # of those, the ones that were not merely posted
        self._released_early: set[Control] = set()  # their release has been made up already
        self._menu_presses: set[Control] = set()  # they ended a pause, so the steps never see them
        self._down_at_pause: set[Control] = set()  # on the device, when the last pause began
        self._rewind_presses: set[Control] = set()  # held in a rewind, and no step has seen them

        # The front of the queue, as the present step sees it.
        self.in_step = False
        self.events: list[Event] = []
        self.held: dict[Control, Event] = {}  # what is down, with the event that pressed it
        self._changed: dict[Control, bool] = {}  # whether each went down (True) or up in this step

    # Events arrive

    def add(self, event: Event, paused_at: float | None) -> None:
        """Queue an event. During a pause, `paused_at` is the real time."""
        control, down = _identify(event)
        if control is not None:
            is_menu_press = control in self._menu_presses
            if down and control in self._presses:
                down = None  # a key repeats, or a hat rolls from one direction to another
            elif down:
                self._note_press(control, event)
            elif down is False and not self._note_release(control):
                return
            elif down is False and control in self._rewind_presses:  # such as the rewind key
                self._rewind_presses.remove(control)
                self._waiting = [item for item in self._waiting if item.control != control]
                return
            if is_menu_press:
                return
        self._waiting.append(_Input(event, control, down, paused_at))
        if len(self._waiting) > _MAX_WAITING:
            self._make_room()

    def inherit(self, parent: "StepInput", paused_at: float | None) -> None:
        """For a child clock: queue the events of the parent's present step, once."""
        self._parent = parent
        if parent.events is not self._inherited:
            self._inherited = parent.events
            for event in parent.events:
                self.add(event, paused_at)

    def _note_press(self, control: Control, event: Event) -> None:
        self._presses[control] = event
        self._released_early.discard(control)
        if self._is_down_on_device(control):
            self._on_device.add(control)

    def _note_release(self, control: Control) -> bool:
        """Returns False if the steps have been told of this release already."""
        self._presses.pop(control, None)
        self._on_device.discard(control)
        self._menu_presses.discard(control)
        is_news = control not in self._released_early
        self._released_early.discard(control)
        return is_news

    def _add_missed_releases(self, paused_at: float | None) -> None:
        """Make up the releases that went elsewhere, such as to a menu with its own event loop."""
        for control, press in list(self._presses.items()):
            if control in self._on_device and not self._is_down_on_device(control):
                self.add(_release_of(press), paused_at)
                self._released_early.add(control)

    def _make_room(self) -> None:
        """Halve the queue. Moves that a later one replaces go first, and then the oldest taps."""
        room = _MAX_WAITING // 2
        last_moves = {item.control: item for item in self._waiting if item.down is None}
        self._waiting = [
            item
            for item in self._waiting
            if item.down is not None or item.control is None or item is last_moves[item.control]
        ]
        oldest = [item for item in self._waiting[:-room] if item.control is not None]
        self._waiting[:-room] = _lasting(oldest)

    def drop_taps(self) -> None:
        """Forget the presses that are waiting, if they are over already."""
        self._waiting = _lasting(self._waiting)

    # A pause

    def pause(self) -> None:
        """Note what is held now, to tell it from what is pressed in the menu."""
        self._down_at_pause = self._all_down_on_device()

    def resume(self, real_time: float) -> None:
        """Input in the pause was for the menu. The steps hear only of what it has left changed."""
        self._add_missed_releases(real_time)
        before = [item for item in self._waiting if item.paused_at is None]
        during = [item for item in self._waiting if item.paused_at is not None]

        # The last press chose Resume. (One press can make two events, so take its whole frame.)
        presses = [item for item in during if item.down]
        during = _lasting(during)
        for item in during:
            if item.down and item.control and item.paused_at == presses[-1].paused_at:
                self._menu_presses.add(item.control)
        during = [i for i in during if i.down is False or i.control not in self._menu_presses]
        self._waiting = before + [item._replace(paused_at=None) for item in during]

        # A menu with its own event loop gives us no events, but its key is down on the device.
        for control in self._all_down_on_device() - self._down_at_pause - self._presses.keys():
            kind = pygame.KEYDOWN if control[0] == "key" else pygame.MOUSEBUTTONDOWN
            self._note_press(control, Event(kind, key=control[1], button=control[1]))
            self._menu_presses.add(control)

    # A rewind

    def catch_up_from(self, held: dict[Control, Event]) -> None:
        """The game has gone back to when `held` were down. Queue the changes from then to now."""
        down = {c: press for c, press in self._presses.items() if c not in self._menu_presses}
        self.held = held
        self._rewind_presses = down.keys() - held.keys()
        self._waiting = [
            *(_Input(_release_of(held[c]), c, False, None) for c in held if c not in down),
            *(_Input(down[c], c, True, None) for c in down if c not in held),
            *(item for item in _lasting(self._waiting) if item.control and item.down is None),
        ]

    # A step takes its share

    def begin_step(self, paused_at: float | None) -> None:
        """Take events from the queue, up to one that would change a button for a second time.

        A frame advance, in a pause, looks past that event and takes the other buttons' events too.
        Otherwise they would queue for ever behind the key that advances the frame.
        """
        self.in_step = True
        self.events = []
        if self._on_device:
            self._add_missed_releases(paused_at)
        self._rewind_presses.clear()
        left: list[_Input] = []
        for item in self._waiting:
            changes_again = item.down is not None and item.control in self._changed
            if changes_again or (left and paused_at is None):
                left.append(item)
                continue
            self.events.append(item.event)
            if item.control is not None and item.down is not None:
                self._changed[item.control] = item.down
                if item.down:
                    self.held[item.control] = item.event
                else:
                    self.held.pop(item.control, None)
        self._waiting = left

    def end_step(self) -> None:
        """The step's events are gone now, whether it read them or not."""
        self.in_step = False
        self.events = []
        self._changed = {}

    # What the game asks

    def keys(self) -> Keys:
        """The keys that this step sees down. Between steps: those down now, and waiting taps."""
        known = {code: down for (kind, code, *_), down in self._known().items() if kind == "key"}
        # A game may keep this result for its steps. A tap must then not outlast its own step.
        taps = {
            control[1]: lambda control=control: not self.in_step or control in self.held
            for control in self._waiting_presses()
            if control[0] == "key"
        }
        return Keys(known, self._device_keys(), taps)

    def changed_keys(self, down: bool) -> Keys:
        """The keys that went down, or up, in this step."""
        changes = self._changed.items()
        return Keys({control[1]: went == down for control, went in changes if control[0] == "key"})

    def mouse_buttons(self) -> tuple[bool, ...]:
        """All five buttons, in the same way as `keys`."""
        known = self._known() | dict.fromkeys(self._waiting_presses(), True)
        buttons = zip(_MOUSE_BUTTONS, self._device_mouse_buttons(), strict=True)
        return tuple(known.get(("mouse button", number), down) for number, down in buttons)

    def mouse_position(self) -> tuple[int, int]:
        """Where this step's click was made or, with no click, where the mouse is."""
        for event in self.events:
            is_click = event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            if is_click and hasattr(event, "pos"):
                return event.pos[0], event.pos[1]
        return pygame.mouse.get_pos()

    def _known(self) -> dict[Control, bool]:
        """Whether each button is down, for those whose state on the device is not the answer."""
        if self.in_step:
            # The device is ahead of this step wherever a change is still waiting.
            waiting = [i.control for i in self._waiting if i.control and i.down is not None]
            up = {*waiting, *self._changed, *self._menu_presses}
            return dict.fromkeys(up, False) | dict.fromkeys(self.held, True)
        posted = self._presses.keys() - self._on_device
        return dict.fromkeys(posted, True) | dict.fromkeys(self._menu_presses, False)

    def _waiting_presses(self) -> list[Control]:
        """Between steps, the presses that no step has seen yet. A step sees only its own."""
        waiting = [] if self.in_step else self._waiting
        return [i.control for i in waiting if i.control and i.down and i.paused_at is None]

    # The device

    def _device_keys(self) -> Any:
        if self._parent:
            return self._parent.keys()
        return pygame.key.get_pressed() if pygame.display.get_init() else Keys({})

    def _device_mouse_buttons(self) -> tuple[bool, ...]:
        if self._parent:
            return self._parent.mouse_buttons()
        has_mouse = pygame.display.get_init()
        return tuple(pygame.mouse.get_pressed(5)) if has_mouse else (False,) * len(_MOUSE_BUTTONS)

    def _is_down_on_device(self, control: Control) -> bool:
        if control[0] == "key":
            return bool(self._device_keys()[control[1]])
        if control[0] == "mouse button" and control[1] in _MOUSE_BUTTONS:
            return self._device_mouse_buttons()[_MOUSE_BUTTONS.index(control[1])]
        return self._parent is not None and control in self._parent.held

    def _all_down_on_device(self) -> set[Control]:
        keys = self._device_keys()
        buttons = zip(_MOUSE_BUTTONS, self._device_mouse_buttons(), strict=True)
        down: set[Control] = {("key", key) for key in _NAMED_KEYS if keys[key]}
        return down | {("mouse button", number) for number, is_down in buttons if is_down}
