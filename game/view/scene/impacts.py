"""What a hitstop looks like. The world stands still, but the impact moves, on play time.

Play time runs at full speed through a hitstop or slow motion, and stops in a pause. An impact is
drawn from its age, so nothing here needs updating each frame.

The shake option removes the shake, the shudder and the zoom. The flashes option removes the white,
the rays and the dimming.
"""

import math
from collections import deque
from typing import NamedTuple

from dashclock import Clock
from game.view import palette
from game.view.draw import Frustum, Sprites, faded, glow, shape
from game.view.scene import sprites
from game.world.level import TILE
from game.world.state import Event, EventKind, Player

SECONDS = 0.32
SECONDS_BETWEEN_FLASHES = 0.35  # so that nothing flashes more than three times a second
_FULL_SECONDS = 0.08  # at full strength: as long as a kill's hitstop
_ZOOM = 0.09
_RAYS = 22


class Impact(NamedTuple):
    """A kill, a death or a press of the hitstop key, as one frame shows it."""

    event: Event | None  # None for the key, which strikes round the player
    x: float
    y: float
    age: float
    may_flash: bool

    @property
    def strength(self) -> float:
        """1 all through a kill's hitstop, and then it falls smoothly to 0."""
        return min((SECONDS - self.age) / (SECONDS - _FULL_SECONDS), 1) ** 3


class Impacts:
    """The recent impacts. The director adds them, and the scene draws them."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._recent: deque[tuple[Impact, float]] = deque(maxlen=8)  # each with when it began
        self._flashed_at = -math.inf

    def add(self, hit: Event | Player) -> None:
        may_flash = self._clock.real_time - self._flashed_at >= SECONDS_BETWEEN_FLASHES
        if may_flash:
            self._flashed_at = self._clock.real_time
        event = hit if isinstance(hit, Event) else None
        impact = Impact(event, hit.x / TILE, hit.y / TILE, 0.0, may_flash)
        self._recent.append((impact, self._clock.play_time))

    def age_by(self, seconds: float) -> None:
        """For frame advance, which takes a step while play time stands still."""
        aged = [(impact, began - seconds) for impact, began in self._recent]
        self._recent.clear()
        self._recent.extend(aged)

    def clear(self) -> None:
        self._recent.clear()

    def now(self) -> list[Impact]:
        return [
            impact._replace(age=age)
            for impact, began in self._recent
            if (age := self._clock.play_time - began) < SECONDS
        ]


def punched_in(view: Frustum, impacts: list[Impact]) -> Frustum:
    """Zoom towards each impact. The result lies inside `view`, so it shows nothing new."""
    x, y, width, height = view
    room = _ZOOM  # shared, so that many impacts at once zoom no further than one
    for impact in impacts:
        zoom = room * impact.strength * (1 - 0.6 * math.exp(-impact.age / 0.025))
        room -= zoom
        x += zoom * min(max(impact.x - x, -width / 2), width / 2)
        y += zoom * min(max(impact.y - y, -height / 2), height / 2)
        width, height = width * (1 - zoom), height * (1 - zoom)
    return Frustum(x, y, width, height)


def shudder(impact: Impact) -> float:
    """How far the victim is pushed sideways, in tiles."""
    return 0.16 * impact.strength * math.cos(150 * impact.age)


def draw(out: Sprites, impact: Impact, brightness: float) -> None:
    """The rings always show. The rays and the cut are as bright as the flash."""
    event, x, y, age, _ = impact
    killed = event is not None and event.kind is EventKind.KILL
    colour = palette.AMBER_LIGHT if killed else palette.EMBER if event else palette.CYAN_LIGHT
    spread = 1 - (1 - age / SECONDS) ** 3
    for size, weight in (1.6 + 6.0 * spread, 0.2), (1.2 + 3.0 * spread, 0.07):
        sprites.circle(out, x, y, size, faded(colour, impact.strength), weight * (1 - 0.8 * spread))
    if not brightness:
        return
    out.glows.append(glow(x, y, 2.6, faded(colour, 0.25 * brightness)))
    for ray in range(_RAYS):  # thin wedges that point at the hit and fly outwards
        chance = ray * 0.618 % 1
        angle = math.tau * (ray + 0.6 * chance) / _RAYS
        length = 3 + 5 * chance
        reach = 2.0 + 1.5 * (ray % 3) + 4 * spread + length / 2
        at = x - reach * math.sin(angle), y + reach * math.cos(angle)
        light = faded(palette.WHITE if ray % 2 else colour, 0.55 * brightness)
        out.shapes.append(shape(*at, 0.1 + 0.14 * chance, length, light, angle=angle, pointed=True))
    if event and killed:
        for tilt, length in (1.36, 2.5), (1.36 + math.pi, 2.5), (-0.3, 1.1), (math.pi - 0.3, 1.1):
            angle = event.dx * tilt
            at = x + math.sin(angle) * length / 2, y - math.cos(angle) * length / 2
            width = 0.26 * brightness
            out.shapes.append(shape(*at, width, length, palette.WHITE, angle=angle, pointed=True))
