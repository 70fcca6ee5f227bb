"""The player's options. A field added to `Settings` is read, checked and saved: see schema.py."""

from dataclasses import dataclass, field
from typing import Annotated

from game.actions import Action
from game.errors import BadInput
from game.files.limits import MAX_FPS, MAX_WINDOW
from game.files.text import canonical, quote, unknown
from game.files.values import integer
from game.saves.schema import between

_QUALITIES = ("auto", "high", "low")
_Side = Annotated[int, between(1, MAX_WINDOW)]
_Coordinate = Annotated[int, between(-(10**6), 10**6)]


def _frame_cap(fps: int) -> int:
    # Below 10 frames a second, the menu that would undo the setting is hard to use.
    return fps and integer(fps, 10, MAX_FPS)


def _quality(word: str) -> str:
    if canonical(word) not in _QUALITIES:
        raise unknown("quality", word, _QUALITIES)
    return canonical(word)


def _key_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 40:
        raise BadInput(f"{quote(name)} is not the name of a key")
    return " ".join(name.split())


@dataclass(slots=True)
class Settings:
    music_volume: Annotated[float, between(0, 1)] = 0.7
    effects_volume: Annotated[float, between(0, 1)] = 0.8
    fullscreen: bool = False
    window_size: tuple[_Side, _Side] | None = None  # None until the player changes it
    window_position: tuple[_Coordinate, _Coordinate] | None = None
    window_maximised: bool = False
    vsync: bool = True
    late_start: bool = True  # starts each frame as late as is safe, for less input lag
    frame_cap: Annotated[int, _frame_cap] = 0  # 0 follows the display
    quality: Annotated[str, _quality] = "auto"
    frost_diffusion: bool = False
    game_speed: Annotated[float, between(0.5, 1)] = 1.0
    hitstop: bool = True
    shake: bool = True
    flashes: bool = True
    frost: bool = True
    ghost: bool = True
    rumble: bool = True
    focus_toggle: bool = False
    keys: dict[Action, tuple[Annotated[str, _key_name], ...]] = field(default_factory=dict)
    """SDL scancode names, only for the actions that the player rebound."""
