"""The player's options, and their form in settings.json. It uses no time."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from itertools import islice
from typing import Any

from game.actions import Action
from game.errors import BadInput
from game.files.limits import MAX_FPS
from game.files.text import canonical, quote, unknown
from game.files.values import flag, integer, number
from game.levels.markup import Node

log = logging.getLogger(__name__)

_QUALITIES = ("auto", "high", "low")
_LEAST_CAP = 10  # Any slower, and the menu that would undo it is hard to use.


@dataclass(slots=True)
class Settings:
    music_volume: float = 0.7
    effects_volume: float = 0.8
    fullscreen: bool = False
    vsync: bool = True
    frame_cap: int = 0  # 0 follows the display
    quality: str = "auto"
    frost_diffusion: bool = False
    game_speed: float = 1.0
    hitstop: bool = True
    shake: bool = True
    flashes: bool = True
    frost: bool = True
    ghost: bool = True
    rumble: bool = True
    focus_toggle: bool = False
    keys: dict[Action, tuple[str, ...]] = field(default_factory=dict)
    """SDL scancode names, only for the actions that the player rebound."""


def _frame_cap(value: object) -> int:
    cap = integer(value, 0, MAX_FPS)
    return cap and integer(cap, _LEAST_CAP, MAX_FPS)


def _quality(value: object) -> str:
    word = value if isinstance(value, str) else quote(value)
    if canonical(word) not in _QUALITIES:
        raise unknown("quality", word, _QUALITIES)
    return canonical(word)


_CHECKS: dict[str, Callable[[object], object]] = {
    "music_volume": lambda value: number(value, 0, 1),
    "effects_volume": lambda value: number(value, 0, 1),
    "frame_cap": _frame_cap,
    "quality": _quality,
    "game_speed": lambda value: number(value, 0.5, 1),
} | {option.name: flag for option in fields(Settings) if option.type is bool}


def clean_settings(node: Node, complaints: list[str]) -> Node:
    """Known options are checked and spelt our way. The rest may be a later release's, and stay."""
    clean: Node = {}
    for key, value in node.items():
        name = canonical(key)
        try:
            if name == "keys":
                clean[name] = _clean_keys(value, complaints)
            elif name in _CHECKS:
                clean[name] = _CHECKS[name](value)
            else:
                clean[key] = value
        except BadInput as error:
            complaints.append(f"ignoring {quote(key)}: {error}")
    return clean


def _clean_keys(node: object, complaints: list[str]) -> Node:
    if not isinstance(node, dict):
        raise BadInput(f"{quote(node)} is not a table of actions")
    clean: Node = {}
    for key, value in node.items():
        names = [value] if isinstance(value, str) else value
        if canonical(key) not in set(Action):
            clean[key] = value
        elif isinstance(names, list) and all(map(_is_key_name, names)):
            clean[canonical(key)] = [" ".join(name.split()) for name in names]
        else:
            complaints.append(f"ignoring the keys of {quote(key)}: they are not a list of names")
    return clean


def _is_key_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name.strip()) <= 40


def _warn_of_slips(what: str, typed: Node, names: list[str]) -> None:
    """Only of near misses: other unknown names may be a later release's."""
    for key in islice((key for key in typed if key not in names), 100):
        name = canonical(key[:50])
        if get_close_matches(name, names, cutoff=0.85) or sorted(name) in map(sorted, names):
            log.warning("settings.json: %s", unknown(what, key, names))


def read_settings(clean: Node) -> Settings:
    options: dict[str, Any] = {name: clean[name] for name in _CHECKS if name in clean}
    bound = clean.get("keys", {})
    _warn_of_slips("option", clean, [*_CHECKS, "keys"])
    _warn_of_slips("action", bound, list(Action))
    keys = {action: tuple(bound[action]) for action in Action if action in bound}
    return Settings(**options, keys=keys)


def merge_settings(stored: Node, before: Settings, now: Settings) -> Node:
    """Only what this copy changed replaces what is stored, which may be another copy's choice."""
    mine = asdict(now)
    changed = {name: mine[name] for name in _CHECKS if mine[name] != getattr(before, name)}
    keys = dict(stored.get("keys", now.keys))
    for action in before.keys.keys() - now.keys.keys():
        keys.pop(action, None)
    keys |= {
        action: names for action, names in now.keys.items() if before.keys.get(action) != names
    }
    return mine | stored | changed | {"keys": keys}
