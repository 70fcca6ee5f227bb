"""Squash, shake and sparks, each computed from the world seconds since an event.

Nothing here is stepped or stored. So it looks the same at every frame rate, stands still in a
pause, and runs backwards in a rewind.

The world's state keeps the events of the last second. In a frame between two steps, an event's age
is (the previous step + alpha - its step) / 125 seconds. That is exactly 0 all through a hitstop
that the event started.

A burst of sparks is one row of numbers, uploaded when it begins or ends. The vertex shader places
each spark from the burst's seed and age. Times count from a recent step, so they stay small enough
for float32.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pyglm import glm

from game.view import palette
from game.view.draw import Colour, Rows, Sparks, faded
from game.world.level import STEPS_PER_SECOND, TILE
from game.world.state import Event, EventKind

PARTICLES_PER_BURST = 32


class Moment(NamedTuple):
    """The time that a frame shows, as a fractional step number, and the recent events."""

    steps: float
    recent: Sequence[Event]

    def age(self, event: Event) -> float:
        """In seconds. It is 0 all through the event's own hitstop."""
        return max(self.steps - event.step, 0.0) / STEPS_PER_SECOND

    def since(self, *kinds: EventKind) -> list[tuple[Event, float]]:
        return [(event, self.age(event)) for event in self.recent if event.kind in kinds]


def stretch(moment: Moment) -> float:
    """How much taller than wide the block is: above 1 on a jump, below on a landing or a dash."""
    amount = 0.0
    for event, age in moment.since(EventKind.JUMP, EventKind.LAND, EventKind.DASH, EventKind.SPAWN):
        match event.kind:
            case EventKind.JUMP:
                amount = 0.34 * math.exp(-7 * age)
            case EventKind.LAND:
                amount = -event.dy / 4_600 * math.exp(-13 * age) * math.cos(19 * age)
            case EventKind.DASH:
                amount = -0.36 * math.exp(-((age / 0.17) ** 4))
            case EventKind.SPAWN:
                amount = 0.7 * math.exp(-12 * age) * math.cos(20 * age)
    return math.exp(amount)


_SHAKE_TILES = {EventKind.KILL: 0.26, EventKind.DEATH: 0.30, EventKind.DASH: 0.05}


def shake(moment: Moment) -> glm.dvec2:
    """A damped oscillation, mostly in the direction of the hit."""
    total = glm.dvec2()
    for event, age in moment.since(*_SHAKE_TILES):
        size = _SHAKE_TILES[event.kind] * math.exp(-12 * age)
        total += glm.dvec2(event.dx * math.sin(52 * age), 0.3 * math.sin(71 * age)) * size
    return total


class Burst(NamedTuple):
    """How one event scatters particles. shaders/particles.vert has the motion."""

    particles: int
    colour: Colour
    speed: float  # tiles a second
    seconds: float
    size: float  # tiles
    spread: float = math.pi  # radians to each side of the heading
    gravity: float = 0.0
    heading: tuple[float, float] = (0.0, -1.0)  # x is mirrored by the event's direction
    below: float = 0.0  # tiles from the event's place

    def row(self, x: float, y: float, born: float, seed: int, way: int = 1) -> tuple[float, ...]:
        angle = math.atan2(self.heading[1], self.heading[0] * way)
        motion = angle, self.spread, self.speed, self.gravity
        life = self.seconds, self.size, self.particles
        return x, y + self.below, born, seed % 65_536, *motion, *life, *self.colour


_DUST = faded(palette.ICE, 0.5)
_BURSTS = {
    EventKind.JUMP: [Burst(7, _DUST, 4, 0.35, 0.07, 1.3, below=0.38)],
    EventKind.LAND: [
        Burst(6, _DUST, 7, 0.4, 0.08, 0.3, heading=(side, -0.3), below=0.36) for side in (-1, 1)
    ],
    EventKind.DASH: [Burst(12, palette.CYAN, 13, 0.35, 0.06, 0.5, heading=(-1, 0))],
    EventKind.KILL: [
        Burst(28, palette.AMBER_LIGHT, 30, 0.6, 0.07, 0.6, 9, heading=(1, -0.15)),
        Burst(24, palette.EMBER, 13, 0.85, 0.10, gravity=11),
    ],
    EventKind.COIN: [Burst(14, palette.AMBER_LIGHT, 8, 0.5, 0.06, gravity=-3)],
    EventKind.DEATH: [
        Burst(32, palette.CYAN, 19, 0.6, 0.11, gravity=8),
        Burst(12, palette.WHITE, 26, 0.35, 0.06),
    ],
    EventKind.SPAWN: [Burst(16, palette.CYAN_LIGHT, 8, 0.45, 0.06)],
    EventKind.CHECKPOINT: [Burst(22, palette.CYAN, 13, 0.9, 0.07, 0.5, -4, below=-0.3)],
    EventKind.SHOT: [Burst(5, palette.SHOT, 8, 0.2, 0.05, 0.6, heading=(1, 0))],
    EventKind.SHOT_ENDED: [Burst(7, palette.SHOT, 6, 0.3, 0.05, gravity=6)],
    EventKind.WIN: [
        Burst(32, palette.AMBER_LIGHT, 24, 1.0, 0.09, 1.1, 7),
        Burst(32, palette.CYAN, 17, 1.0, 0.09, gravity=4),
    ],
}


_LONGEST_SECONDS = {kind: max(b.seconds for b in bursts) for kind, bursts in _BURSTS.items()}
_EPOCH_STEPS = 4096


def sparks(moment: Moment, seed: int) -> Sparks:
    """The bursts are the same object until one begins or ends."""
    live = tuple(event for event in moment.recent if _is_bursting(event, moment.age(event)))
    # Times count from a recent step, so the shader's float32 never sees a large one.
    epoch = int(moment.steps) // _EPOCH_STEPS * _EPOCH_STEPS
    return Sparks(_bursts(live, epoch, seed), (moment.steps - epoch) / STEPS_PER_SECOND)


def _is_bursting(event: Event, age: float) -> bool:
    if event.kind is EventKind.DEATH and age == 0:
        return False  # The block stays whole while the death waits, so that its cause can be seen.
    return age < _LONGEST_SECONDS.get(event.kind, 0)


@lru_cache(maxsize=1)
def _bursts(events: tuple[Event, ...], epoch: int, seed: int) -> Rows:
    return [
        burst.row(
            event.x / TILE,
            event.y / TILE,
            (event.step - epoch) / STEPS_PER_SECOND,
            seed + event.step * 7 + event.x // TILE + number,
            event.dx or 1,
        )
        for event in events
        for number, burst in enumerate(_BURSTS[event.kind])
    ]
