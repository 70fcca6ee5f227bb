"""Key bindings, and the labels that hints show for them.

A key is a position, named as SDL names scancodes (after the US layout), so WASD keeps its shape
on a French or a Russian keyboard.
"""

import logging
from collections.abc import Mapping
from functools import cache

import pygame

from game.actions import Action
from game.desktop import sdl

Bindings = dict[Action, tuple[str, ...]]

DEFAULT_KEYS: Mapping[Action, tuple[str, ...]] = {
    Action.LEFT: ("Left", "A"),
    Action.RIGHT: ("Right", "D"),
    Action.UP: ("Up", "W"),
    Action.DOWN: ("Down", "S"),
    Action.JUMP: ("Space",),
    Action.DASH: ("X", "J"),
    Action.FOCUS: ("C", "K"),
    Action.REWIND: ("Z", "L"),
    Action.PAUSE: ("Escape", "P"),
    Action.SLOW_MOTION: ("M",),
    Action.HITSTOP: ("H",),
    Action.FAST_FORWARD: ("F",),
    Action.STEP: (".",),
    Action.RESTART: ("R",),
    Action.CONFIRM: ("Return", "Keypad Enter"),
    Action.LAB: ("Tab",),
    Action.FULLSCREEN: ("F11",),
    Action.FROST_VIEW: ("F2",),
    Action.FROST_PAUSE: ("F3",),
    Action.FROST_STEP: ("F4",),
}
# These cannot be rebound, so that no binding can lock a player out of the menus.
_RESERVED = {"Escape": Action.PAUSE, "Return": Action.CONFIRM}
_SHORT = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Escape": "Esc", "Return": "Enter"}
# SDL's names for these keys are missing or vary by system. Saved settings need fixed names.
_OWN_NAMES = {
    100: "Non-US Backslash",  # beside the left shift of European keyboards
    101: "Menu",
    135: "Ro",
    137: "Yen",
    226: "Left Alt",
    227: "Left GUI",
    230: "Right Alt",
    231: "Right GUI",
}
_SCANCODES = 512
_SCANCODE_AS_KEY = 1 << 30

_log = logging.getLogger(__name__)


def _short(name: str) -> str:
    brief = name.replace("Left ", "L ").replace("Right ", "R ").replace("Keypad ", "Num ")
    return _SHORT.get(name, brief)


DEFAULT_LABELS: Mapping[Action, str] = {
    action: _short(names[0]) for action, names in DEFAULT_KEYS.items()
}


def key_name(scancode: int) -> str:
    """A position's name, the same on every system, or "" if it has none."""
    return _OWN_NAMES.get(scancode) or _system_name(scancode)


def _system_name(scancode: int) -> str:
    return pygame.key.name(scancode | _SCANCODE_AS_KEY, use_compat=False)


@cache
def _scancodes() -> dict[str, int]:
    """Scancodes by lower-case name. If two share a name, the lower, more common one is used."""
    return {name.lower(): code for code in reversed(range(_SCANCODES)) if (name := key_name(code))}


def key_label(name: str) -> str:
    """What is printed on that key in the user's layout."""
    scancode = _scancodes()[name.lower()]
    code = sdl.layout_key(scancode)
    # Beyond Latin-1, show the US letter: such keyboards print it too, and the font has it.
    if 0 < code < 256 and chr(code).isprintable() and not chr(code).isspace():
        capital = chr(code).upper()
        return capital if len(capital) == 1 else chr(code)
    return _short(_system_name(scancode) or name)


def resolve(overrides: Mapping[Action, tuple[str, ...]]) -> Bindings:
    """The keys of every action. In a clash, reserved keys win, then overrides, then defaults."""
    chosen = {action: _known(action, names) for action, names in overrides.items()}
    owners = dict(_RESERVED)
    for action, names in chosen.items():
        for name in names:
            if owners.setdefault(name, action) is not action:
                _log.warning("The key %r for %s is taken by %s", name, action, owners[name])
    bindings: Bindings = {}
    for action, defaults in DEFAULT_KEYS.items():
        own = [name for name in chosen.get(action, ()) if owners[name] is action]
        own = own or [name for name in defaults if owners.get(name, action) is action]
        own += [name for name, owner in _RESERVED.items() if owner is action]
        if not own:
            _log.warning("No key is left for %s", action)
        bindings[action] = tuple(dict.fromkeys(own))
    return bindings


def _known(action: Action, names: tuple[str, ...]) -> list[str]:
    known = []
    for name in names:
        if name.lower() in _scancodes():
            known.append(key_name(_scancodes()[name.lower()]))
        else:
            _log.warning("There is no key named %r, so it is not bound to %s", name, action)
    return known


def rebind(bindings: Bindings, action: Action, name: str) -> Bindings:
    """The overrides that make `name` the first key of `action`, swapping if another has it."""
    own = bindings[action]
    changed = dict(bindings)
    if name in own:
        changed[action] = (name, *(key for key in own if key != name))
    elif name not in _RESERVED:
        spare = tuple(key for key in own if key not in _RESERVED)[:1]
        changed[action] = (name, *(key for key in own if key not in spare))
        for other, names in bindings.items():
            if name in names:
                at = names.index(name)
                changed[other] = names[:at] + spare + names[at + 1 :]
                if not changed[other]:  # the swap would leave it with no key
                    changed = bindings
    return {action: names for action, names in changed.items() if names != DEFAULT_KEYS[action]}
