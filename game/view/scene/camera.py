"""A smoothed look-ahead camera. It moves once per step, so frame rate does not affect it."""

import math

from pyglm import glm

from game.view.draw import Frustum, Size
from game.world.level import TILE, Level
from game.world.state import Player

_TILES_HIGH = 17.0
_TILES_WIDE = 24.0, 46.0  # less hides dangers; more shows enemies that are not simulated
_MOST_TILES_HIGH = 40.0
_FOOTING_TILES = 1.0  # seen below the map, so that a floor on its last row clears the HUD
_LEAD_TILES = 3.0
_HEADROOM_TILES = 2.2
_FREE_TILES = -3.6, 0.6  # the block may rise and fall this far before the camera follows
_EASE = glm.dvec2(0.045, 0.05)  # the share of the distance that is closed in one step
_LEAD_EASE = 0.012


class Camera:
    def __init__(self, player: Player) -> None:
        self.cut_to(player)

    def cut_to(self, player: Player) -> None:
        """Jump there with nothing to interpolate from, as after a respawn."""
        self._lead = player.facing * _LEAD_TILES / 2
        self._floor = player.y / TILE
        self._before = self._now = self._target(player)

    def follow(self, player: Player) -> None:
        y = player.y / TILE
        if player.grounded:
            self._floor = y
        self._floor = min(max(self._floor, y - _FREE_TILES[1]), y - _FREE_TILES[0])
        if player.vx:
            self._lead += (player.facing * _LEAD_TILES - self._lead) * _LEAD_EASE
        self._before = self._now
        self._now = self._now + (self._target(player) - self._now) * _EASE

    def _target(self, player: Player) -> glm.dvec2:
        # Smoothing lags behind a running player, so aim further ahead to make up for it.
        lag = 0.5 * player.vx / TILE / _EASE.x
        return glm.dvec2(player.x / TILE + self._lead + lag, self._floor - _HEADROOM_TILES)

    def frustum(self, level: Level, size: Size, alpha: float, shake: glm.dvec2) -> Frustum:
        aspect = size[0] / size[1]
        width = min(max(_TILES_HIGH * aspect, _TILES_WIDE[0]), _TILES_WIDE[1])
        width = min(width, _MOST_TILES_HIGH * aspect)
        height = width / aspect
        centre = self._before + (self._now - self._before) * alpha
        x = level.width / 2
        if level.width > width:
            x = _at_most(-_at_most(-centre.x, -width / 2), level.width - width / 2)
        y = _at_most(centre.y, level.height + _FOOTING_TILES - height / 2)
        return Frustum(x + shake.x, y + shake.y, width, height)


def _at_most(value: float, limit: float) -> float:
    """`min`, with the corner rounded so that the camera glides to a stop at the map's edge."""
    return (value + limit - math.hypot(value - limit, 1.0)) / 2
