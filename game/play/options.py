"""The options menus. Each change is saved at once, and `Game` applies it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from game.actions import Action
from game.desktop.controls import Controls
from game.play.stage import Stage
from game.saves.store import Store
from game.view.interface.menu import Item, Slider
from game.view.interface.toast import Toast

_CAPS = {0: "Display", 30: "30", 60: "60", 120: "120", 144: "144", 240: "240"}
_QUALITIES = {"auto": "Auto", "high": "High", "low": "Low"}
_SWITCH = {False: "Off", True: "On"}
# The menu spells these keys out, because a punctuation mark is too small to see.
_KEY_WORDS = {".": "Full stop", ",": "Comma", ":": "Colon", ";": "Semicolon", "'": "Apostrophe"}
_KEY_PAGES = {
    "Keys for play": "left right up down jump dash focus rewind restart",
    "Keys for time": "pause slow_motion hitstop fast_forward step lab confirm fullscreen",
}


class Options:
    """With no `controls` there are no keys to rebind."""

    def __init__(self, stage: Stage, store: Store, controls: Controls | None) -> None:
        self._stage = stage
        self._menu_stack = stage.menu_stack
        self._store = store
        self._controls = controls
        self._awaited: Action | None = None  # the action that the next key will be bound to
        self._moved: Action | None = None  # the action that lost its key to the last rebinding

    def open(self) -> None:
        pages = [Item("Sound and picture", self._general), Item("Accessibility", self._access)]
        if self._controls:
            pages += [Item(page, partial(self._keys, self._controls, page)) for page in _KEY_PAGES]
        self._menu_stack.push_page("Options", pages, width=340)

    def frost_is_on(self) -> bool:
        return self._store.settings.frost

    def set(self, name: str, value: object) -> None:
        if value != getattr(self._store.settings, name):  # Or a drag would save on every frame.
            setattr(self._store.settings, name, value)
            if not self._store.save_settings():
                self._stage.toast = Toast("This option could not be saved", seconds=4)

    def _general(self) -> None:
        items = [
            self._slider("Music", "music_volume", 0.0),
            self._slider("Effects", "effects_volume", 0.0),
            self._choice("Fullscreen", "fullscreen", _SWITCH),
            self._choice("Vsync", "vsync", _SWITCH),
            self._choice("Reduce input lag", "late_start", _SWITCH),
            self._choice("Frame cap", "frame_cap", _CAPS),
            self._choice("Quality", "quality", _QUALITIES),
            self._choice("Wipes spread in the frost", "frost_diffusion", _SWITCH),
            self._choice("Ghost of your best run", "ghost", _SWITCH),
        ]
        self._menu_stack.push_page("Sound and picture", items)

    def _access(self) -> None:
        items = [
            self._slider("Game speed", "game_speed", 0.5),
            self._choice("Hitstop", "hitstop", _SWITCH),
            self._choice("Screen shake", "shake", _SWITCH),
            self._choice("Flashes", "flashes", _SWITCH),
            self._choice("Frost", "frost", _SWITCH),
            self._choice("Rumble", "rumble", _SWITCH),
            self._choice("Focus", "focus_toggle", {False: "Hold", True: "Toggle"}),
        ]
        self._menu_stack.push_page("Accessibility", items)

    def _choice(self, label: str, name: str, choices: Mapping[Any, str]) -> Item:
        values = list(choices)

        def value() -> str:
            current = getattr(self._store.settings, name)
            return choices.get(current, str(current))

        def adjust(way: int) -> None:
            current = getattr(self._store.settings, name)
            index = values.index(current) if current in values else 0
            self.set(name, values[(index + way) % len(values)])

        return Item(label, partial(adjust, 1), value, adjust)

    def _slider(self, label: str, name: str, least: float) -> Item:
        """From `least` to 1, in tenths."""

        def current() -> float:
            return float(getattr(self._store.settings, name))

        def move_to(value: float) -> None:
            self.set(name, min(max(round(value, 1), least), 1.0))

        return Item(
            label,
            choose=lambda: move_to(current() + 0.1 if current() < 1 else least),
            value=lambda: f"{current():.0%}",
            adjust=lambda way: move_to(current() + way / 10),
            slider=Slider(
                lambda: (current() - least) / (1 - least),
                lambda along: move_to(least + along * (1 - least)),
            ),
        )

    def _keys(self, controls: Controls, page: str) -> None:
        def key_name(action: Action) -> str:
            if action is self._awaited:
                return "Press a key"
            keys = controls.printed_keys(action)[:2]
            return " or ".join(_KEY_WORDS.get(key, key) for key in keys) or "?"

        def await_key(action: Action) -> None:
            self._awaited = action
            self._moved = None
            controls.capture(partial(rebind, action))

        def rebind(action: Action, key: str | None) -> None:
            self._awaited = None
            if key is not None:
                self._moved = next(
                    (a for a in Action if a is not action and key in controls.keys(a)), None
                )
                self.set("keys", controls.rebound(action, key))

        def reset_all() -> None:
            self._moved = None
            self.set("keys", {})

        def remark() -> str:
            return f"{_name(self._moved)} is on {key_name(self._moved)}" if self._moved else ""

        items = [
            Item(_name(a), partial(await_key, a), partial(key_name, a))
            for a in map(Action, _KEY_PAGES[page].split())
        ]
        self._moved = None
        reset = Item("Reset all keys", reset_all)
        self._menu_stack.push_page(page, [*items, reset]).footer = remark


def _name(action: Action) -> str:
    return action.replace("_", " ").capitalize()
