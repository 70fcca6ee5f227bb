"""The state of the world, a step's input and a step's events. All of it is integers.

A state is never changed once its step has returned it, so history and snapshots can share it.

To add a field, give it a default, and make sure that the old levels never change it. A replay is
checked against hashes of the state, and the hash leaves out a new field that has its default value.
"""

import hashlib
import json
from dataclasses import dataclass, fields
from enum import IntEnum, auto
from functools import cache
from inspect import signature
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
    """The numbers are hashed, so add a new kind at the end."""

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
    SWITCH = auto()
    DOOR_SHUT = auto()
    RETURN = auto()  # a killed enemy came back
    TIME_UP = auto()  # the level's deadline passed


class Event(NamedTuple):
    """Something that happened in step `step`, at a place, and heading (dx, dy)."""

    kind: EventKind
    step: int
    x: int
    y: int
    dx: int = 0
    dy: int = 0
    flying: bool = False  # of a kill: the enemy was a flyer


@dataclass(slots=True)
class Player:
    """(x, y) is the block's centre. Each `_steps` field counts down to 0."""

    x: int
    y: int
    vx: int = 0  # sub-pixels a step
    vy: int = 0
    facing: int = 1  # 1 is right, and -1 left
    grounded: bool = False
    riding: int = -1  # the index of the mover underfoot, or -1
    jumping: bool = False  # rising from a jump, which letting go cuts short
    can_dash: bool = True  # a dash spends this, and the ground or a kill gives it back
    dash_killed: bool = False  # whether the latest dash has killed
    coyote_steps: int = 0  # a jump still works, though the ground has been left
    jump_buffer_steps: int = 0  # an early press of jump still counts
    dash_buffer_steps: int = 0  # and one of dash
    dash_steps: int = 0  # the dash goes on
    dash_rest_steps: int = 0  # no other dash can begin
    lethal_steps: int = 0  # touching an enemy kills it
    dead_steps: int = 0  # the wait for the respawn

    def copy(self) -> "Player":
        return Player(*_player_values(self))


_player_values = attrgetter(*(field.name for field in fields(Player)))


class Actor(NamedTuple):
    """An enemy, a turret or a shot. Each lives on its own local time: see actors.py."""

    obj: int  # its index in the level; for a shot, its turret's
    born: int  # tells one turret's shots apart
    age: int  # whole steps of its own
    phase: int  # thousandths of the next one
    x: int  # the position that is drawn and collided with
    y: int


class Score(NamedTuple):
    jumps: int = 0
    kills: int = 0
    deaths: int = 0
    coins: int = 0


class Machinery(NamedTuple):
    """It stays at its default in a level that has none: see machinery.py."""

    time: int = 0  # local time, in thousandths of a step
    on: tuple[tuple[int, int], ...] = ()  # each switch that is on, and when it was last touched


class State(NamedTuple):
    step: int
    player: Player
    energy: int  # from 0 to `Tuning.full_energy`
    millicelsius: int  # the player's temperature, which drifts towards that of the air
    checkpoint: int  # the object at which the player will respawn
    enemies: tuple[Actor, ...] = ()  # only those near the player: see Layout.around
    turrets: tuple[Actor, ...] = ()
    shots: tuple[Actor, ...] = ()
    gone: frozenset[int] = frozenset()  # coins taken and enemies killed
    # Those that have given energy. Under rules 1 and 2, a rewind does not restore this.
    paid: frozenset[int] = frozenset()
    score: Score = Score()
    won_at: int = 0  # the step that reached the goal, or 0
    # Effects are drawn from the age of these, so they pause, slow and rewind with the world.
    recent: tuple[Event, ...] = ()
    machinery: Machinery = Machinery()
    timeless: Machinery = Machinery()  # never rewound
    extra_steps: int = 0  # added to the deadline by the retries after it passed
    focus_spent: int = 0  # the energy that this step spent on focus, which a rewind gives back
    refilled_at: int = 0  # the timeless time at which a timeless switch last filled the energy
    kept_switches: frozenset[int] = frozenset()  # the timeless ones that were on at the flag


_FIRST_FIELDS: dict[type, str] = {
    State: "step player energy millicelsius checkpoint enemies turrets shots gone paid score "
    "won_at recent",
    Player: "x y vx vy facing grounded riding jumping can_dash dash_killed coyote_steps "
    "jump_buffer_steps dash_buffer_steps dash_steps dash_rest_steps lethal_steps dead_steps",
    Actor: "obj born age phase x y",
    Event: "kind step x y dx dy",
    Score: "jumps kills deaths coins",
    Machinery: "time on",
}
"""Each record's fields as first released. Never edit one: players' replays were hashed with it."""


def state_hash(state: State) -> str:
    """A fingerprint of the whole state, the same on every machine and Python version.

    A field that was added later counts only when it is not at its default, so old hashes hold.
    """
    return hashlib.blake2b(json.dumps(_as_json(state)).encode(), digest_size=8).hexdigest()


def _as_json(value: object) -> object:
    if type(value) is Event and value.flying:  # Released replays hashed this as a dy of -1.
        value = value._replace(dy=-1, flying=False)
    if type(value) in _FIRST_FIELDS:
        first, later = _hashed_fields(type(value))  # type: ignore[arg-type]
        changed = {
            n: _as_json(now) for n, default in later if (now := getattr(value, n)) != default
        }
        return [_as_json(getattr(value, name)) for name in first] + ([changed] if changed else [])
    if isinstance(value, tuple):
        return [_as_json(part) for part in value]
    return sorted(value) if isinstance(value, frozenset) else value


@cache
def _hashed_fields(record: type) -> tuple[list[str], list[tuple[str, object]]]:
    """The names of its first fields, and the name and default of each later one."""
    first = _FIRST_FIELDS[record].split()
    every = sorted(signature(record).parameters.items())
    return first, [(name, field.default) for name, field in every if name not in first]
