"""The game's input. Keyboards, pads, pointers and scripts all produce these same values."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Action(StrEnum):
    """What a key or a button means. The values are the names that scripts and settings use."""

    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    JUMP = auto()
    DASH = auto()
    FOCUS = auto()
    REWIND = auto()
    PAUSE = auto()
    SLOW_MOTION = auto()
    HITSTOP = auto()
    FAST_FORWARD = auto()
    STEP = auto()
    RESTART = auto()
    CONFIRM = auto()
    LAB = auto()
    FULLSCREEN = auto()
    FROST_VIEW = auto()
    FROST_PAUSE = auto()
    FROST_STEP = auto()


@dataclass(frozen=True, slots=True)
class Press:
    action: Action


@dataclass(frozen=True, slots=True)
class Release:
    action: Action


@dataclass(frozen=True, slots=True)
class Pointer:
    """The mouse, for menus. `u` and `v` run from 0 to 1 across the picture, from the top left."""

    u: float
    v: float
    down: bool


@dataclass(frozen=True, slots=True)
class Touch:
    """Something wipes the frost: a finger, the mouse with its button down, or a pad's stick."""

    finger: int
    u: float
    v: float
    pressure: float


@dataclass(frozen=True, slots=True)
class Lift:
    finger: int


class Notice(Enum):
    """What the desktop tells the game without being asked."""

    QUIT = auto()
    FOCUS_LOST = auto()
    PAD_LOST = auto()


Input = Press | Release | Pointer | Touch | Lift | Notice
