"""Turns SDL's events into the game's inputs. Events have no timestamps: they count when polled."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping

import pygame

from game.actions import Action, Input, Notice, Press, Release
from game.desktop.gamepads import Gamepads, HeldInput
from game.desktop.keys import DEFAULT_LABELS, Bindings, key_label, key_name, rebind, resolve
from game.desktop.pointers import Pointers

__all__ = ["DEFAULT_LABELS", "Controls"]

# Each press of these counts, even while another key for the same action is still down.
_REPEATABLE = (Action.JUMP, Action.DASH)
# In a menu these keep their usual meaning, whatever the player has bound them to.
_MENU_KEYS = {
    "Up": Action.UP,
    "Down": Action.DOWN,
    "Left": Action.LEFT,
    "Right": Action.RIGHT,
    "Keypad Enter": Action.CONFIRM,
}
# A key pressed with one of these is a shortcut of the desktop's, unless the player has bound it.
_DESKTOP_MODIFIERS = {
    "Left Alt": pygame.KMOD_LALT,
    "Right Alt": pygame.KMOD_RALT,
    "Left GUI": pygame.KMOD_LGUI,
    "Right GUI": pygame.KMOD_RGUI,
}


class Controls:
    """Each action alternates between Press and Release, however many keys or buttons hold it.

    `window_size` gives the window's size in points, and `now` real nanoseconds.
    """

    def __init__(
        self,
        window_size: Callable[[], tuple[int, int]],
        now: Callable[[], int] = time.perf_counter_ns,
    ) -> None:
        self.in_menu = False  # A menu or the replay viewer has the keys.
        self._window_size = window_size
        self._pointers = Pointers(window_size)
        self._pads = Gamepads(now)
        self._held: dict[HeldInput, Action] = {}
        self._pad_in_use: int | None = None  # None if the keyboard was used last
        self._on_key: Callable[[str | None], object] | None = None  # see `capture`
        self.bind({})

    def bind(self, overrides: Mapping[Action, tuple[str, ...]]) -> None:
        """Set the keys, by SDL's scancode names. Actions that are left out get their defaults."""
        self._bindings = resolve(overrides)
        self._actions = {name: action for action, names in self._bindings.items() for name in names}
        self._relabel()

    def keys(self, action: Action) -> tuple[str, ...]:
        return self._bindings[action]

    def rebound(self, action: Action, name: str) -> Bindings:
        """The overrides, to save and to pass to `bind`, that make `name` the action's first key.

        If another action has that key, the two swap keys. Escape and Return cannot be rebound.
        """
        return rebind(self._bindings, action, name)

    def capture(self, callback: Callable[[str | None], object]) -> None:
        """Hand the next key's name to `callback` instead of acting on it.

        Escape, a click, a pad's button or losing focus gives None.
        """
        self._on_key = callback

    @property
    def labels(self) -> Mapping[Action, str]:
        """Each action's key or button on the device last used. It is a new object if it changes."""
        return self.key_labels if self._pad_in_use is None else self._pad_labels

    def printed_keys(self, action: Action) -> list[str]:
        """The action's keys, as they are labelled in the user's keyboard layout."""
        return [key_label(name) for name in self._bindings[action]]

    def rumble(self, strength: float, seconds: float) -> None:
        """Vibrate the gamepad, if the player is using one. `strength` is from 0 to 1."""
        if self._pad_in_use is not None:
            self._pads.rumble(self._pad_in_use, strength, seconds)

    def translate(self, events: Iterable[pygame.event.Event]) -> list[Input]:
        """One poll's events as inputs, followed by a Touch for each finger or stick still held."""
        inputs = [found for event in events for found in self._handle(event)]
        return [*inputs, *self._pointers.resting(), *self._pads.wipe(self._window_size)]

    def close(self) -> None:
        self._pads.close()

    def _handle(self, event: pygame.event.Event) -> Iterator[Input]:
        match event.type:
            case pygame.QUIT:
                yield Notice.QUIT
            case pygame.WINDOWFOCUSLOST:
                self._end_capture(None)
                self._pads.centre_sticks()
                yield from self._release(*self._held)
                yield from self._pointers.lift_all()
                yield Notice.FOCUS_LOST
            case pygame.KEYDOWN:
                yield from self._key_down(event.scancode, getattr(event, "mod", 0))
            case pygame.KEYUP:
                yield from self._release(HeldInput(None, event.scancode))
            case pygame.KEYMAPCHANGED:
                self._relabel()
            case pygame.MOUSEBUTTONDOWN | pygame.FINGERDOWN if self._on_key:
                self._end_capture(None)
            case pygame.CONTROLLERDEVICEADDED:
                self._pads.plug(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                yield from self._unplug(event.instance_id)
            case _:
                yield from self._pointers.handle(event)
                yield from self._pad_event(event)

    def _key_down(self, scancode: int, modifiers: int) -> Iterator[Input]:
        held = HeldInput(None, scancode)
        name = key_name(scancode)
        if held in self._held or not name:
            return
        self._pad_in_use = None
        is_shortcut = any(
            modifiers & bit and modifier != name and modifier not in self._actions
            for modifier, bit in _DESKTOP_MODIFIERS.items()
        )
        is_enter = name == "Return" or (name == "Keypad Enter" and is_shortcut)
        if is_enter and modifiers & pygame.KMOD_ALT:
            yield from self._press(held, Action.FULLSCREEN)
        elif is_shortcut:
            return
        elif self._on_key:
            self._end_capture(None if name == "Escape" else name)
        elif self.in_menu and name in _MENU_KEYS:
            yield from self._press(held, _MENU_KEYS[name])
        elif name in self._actions:
            yield from self._press(held, self._actions[name])

    def _pad_event(self, event: pygame.event.Event) -> Iterator[Input]:
        for held, action, down in self._pads.changes(event):
            if not down:
                yield from self._release(held)
                continue
            if held.pad != self._pad_in_use:
                self._pad_in_use = held.pad
                self._relabel()
            if self._on_key:
                self._end_capture(None)
            elif action:
                yield from self._press(held, action)

    def _unplug(self, pad: int) -> Iterator[Input]:
        """Wireless pads switch off when idle, so only losing the one being played is reported."""
        self._pads.unplug(pad)
        its_inputs = [held for held in self._held if held.pad == pad]
        yield from self._release(*its_inputs)
        if its_inputs or pad == self._pad_in_use:
            yield Notice.PAD_LOST
        if pad == self._pad_in_use:
            self._pad_in_use = None

    def _press(self, held: HeldInput, action: Action) -> Iterator[Input]:
        if action not in self._held.values():
            yield Press(action)
        elif action in _REPEATABLE:
            yield from (Release(action), Press(action))
        self._held[held] = action

    def _release(self, *inputs: HeldInput) -> Iterator[Input]:
        for held in inputs:
            action = self._held.pop(held, None)
            if action and action not in self._held.values():
                yield Release(action)

    def _end_capture(self, name: str | None) -> None:
        callback = self._on_key
        self._on_key = None
        if callback:
            callback(name)

    def _relabel(self) -> None:
        # The page that rebinds keys shows these even to a player who holds a pad.
        self.key_labels: Mapping[Action, str] = {
            action: key_label(names[0]) if names else "?"
            for action, names in self._bindings.items()
        }
        self._pad_labels = {**self.key_labels, **self._pads.labels(self._pad_in_use)}
