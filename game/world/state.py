"""What the world is after one step, and what a step takes and reports. All of it is integers.

A state is never changed once its step has returned it, so history and snapshots can share it.
"""

import hashlib
import json
from dataclasses import dataclass, fields
from enum import IntEnum, auto
from operator import attrgetter
from typing import NamedTuple

Command = int
"""One step's input: `Button`s, or-ed together."""


class Button(IntEnum):
    LEFT = 1
    RIGHT = 2
    JUMP = 4
    FOCUS = 8
    REWIND = 16
    JUMP_PRESSED = 32  # since the last step
    DASH_PRESSED = 64


class EventKind(IntEnum):
    JUMP = auto()
    LAND = auto()
    DASH = auto()
    DASHING = auto()  # every few steps along a dash
    KILL = auto()
    CLEARED = auto()  # that kill was the last enemy
    COIN = auto()
    DEATH = auto()
    SPAWN = auto()
    CHECKPOINT = auto()
    SHOT = auto()
    SHOT_ENDED = auto()
    WIN = auto()


class Event(NamedTuple):
    """Something that happened in step `step`, at a place, and heading (dx, dy)."""

    kind: EventKind
    step: int
    x: int
    y: int
    dx: int = 0
    dy: int = 0


@dataclass(slots=True)
class Player:
    """(x, y) is the block's centre. Each `_steps` field counts down to 0."""

    x: int
    y: int
    vx: int = 0
    vy: int = 0
    facing: int = 1
    grounded: bool = False
    riding: int = -1  # the mover underfoot
    jumping: bool = False  # rising from a jump, which letting go cuts short
    can_dash: bool = True
    dash_killed: bool = False
    coyote_steps: int = 0
    jump_buffer_steps: int = 0
    dash_buffer_steps: int = 0
    dash_steps: int = 0
    dash_rest_steps: int = 0
    lethal_steps: int = 0
    dead_steps: int = 0

    def copy(self) -> "Player":
        return Player(*_player_values(self))


_player_values = attrgetter(*(field.name for field in fields(Player)))


class Actor(NamedTuple):
    """An enemy, a turret or a shot. Each lives on its own local time: see actors.py."""

    obj: int  # its index in the level; for a shot, its turret's
    born: int  # tells one turret's shots apart
    age: int  # whole steps of its own
    phase: int  # thousandths of the next one
    x: int  # the pose that is drawn and collided with
    y: int


class Score(NamedTuple):
    jumps: int = 0
    kills: int = 0
    deaths: int = 0
    coins: int = 0


class State(NamedTuple):
    step: int
    player: Player
    energy: int
    millicelsius: int
    checkpoint: int  # the thing at which the player will respawn
    enemies: tuple[Actor, ...] = ()  # only those near the player: see Layout.around
    turrets: tuple[Actor, ...] = ()
    shots: tuple[Actor, ...] = ()
    gone: frozenset[int] = frozenset()  # coins taken and enemies killed
    paid: frozenset[int] = frozenset()  # those that have given energy. Like it, never rewound.
    score: Score = Score()
    won_at: int = 0  # the step that reached the goal, or 0
    # Effects are drawn from how long ago these happened, so they pause, slow and rewind for free.
    recent: tuple[Event, ...] = ()


def state_hash(state: State) -> str:
    """A fingerprint of the whole state, the same on every machine and Python version."""
    text = json.dumps(state, default=_as_list)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _as_list(part: Player | frozenset[int]) -> list[int]:
    return list(_player_values(part)) if isinstance(part, Player) else sorted(part)
