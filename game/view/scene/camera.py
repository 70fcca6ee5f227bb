"""A smoothed look-ahead camera. It moves once per step, so frame rate does not affect it.

While the player is in one of the map's `camera` boxes, it holds still and shows that box whole.
It gets there before the player reaches a switch in the box, so that the door is seen to open.
"""

import math

from pyglm import glm

from game.view.draw import Frustum, Size
from game.world.level import TILE, Kind, Level, LevelObject
from game.world.state import Player

_TILES_HIGH = 17.0
_TILES_WIDE = 24.0, 46.0  # less hides dangers; more shows enemies that are not simulated
_MOST_TILES_HIGH = 40.0
_FOOTING_TILES = 1.0  # seen below the map, so that a floor on its last row clears the HUD
_CORNER_TILES = 1.0  # The camera slows to a stop at the map's edge, over about this distance.
_LEAD_TILES = 3.0
_HEADROOM_TILES = 1.8
_FREE_TILES = -3.6, 0.6  # the block may rise and fall this far before the camera follows
_EASE = glm.dvec2(0.045, 0.05)  # the share of the distance that is closed in one step
_LEAD_EASE = 0.012

_GLIDE_STEPS = 120  # from following the player to showing a box, or back
_MOST_HURRY = 4.0  # how many times as fast a glide may go, to be over in time for a switch
_BESIDE_BOX_TILES = 2.0  # seen to the left and to the right of a box
_HUD_SHARES = 0.12, 0.07  # of the picture's height, above and below a box
_LEAVING = TILE // 2  # how far the player must go beyond a box to leave it
_NO_SWITCH = 1000 * TILE  # the gap in a box that has none
_EDGE_TILES = 1.0  # However quickly the player leaves a box, it stays this far inside the picture.


class Camera:
    def __init__(self, level: Level, player: Player) -> None:
        self._level = level
        self._switches = [obj for obj in level.objects if obj.kind is Kind.SWITCH]
        self._gap = 0.0  # from the player to the nearest switch in its box, after the last step
        self.cut_to(player)

    def cut_to(self, player: Player) -> None:
        """Jump there with nothing to interpolate from, as after a respawn."""
        self._lead = player.facing * _LEAD_TILES / 2  # how far ahead of the player it looks
        self._floor = player.y / TILE  # the height that it follows; a small jump leaves it alone
        self._now = self._target(player)  # the centre, after the last step
        self._before = self._now  # and before it
        self._enter(self._box_around(player), player)
        # For each box in view, how many steps of the glide towards it have been made.
        self._glides: dict[LevelObject, float] = {self._box: _GLIDE_STEPS} if self._box else {}
        self._glides_before = self._glides

    def follow(self, player: Player) -> None:
        y = player.y / TILE
        if player.grounded:
            self._floor = y
        self._floor = min(max(self._floor, y - _FREE_TILES[1]), y - _FREE_TILES[0])
        if player.vx:
            self._lead += (player.facing * _LEAD_TILES - self._lead) * _LEAD_EASE
        self._before = self._now
        self._now = self._now + (self._target(player) - self._now) * _EASE
        self._glide(player)

    def frustum(self, size: Size, alpha: float, player: tuple[float, float]) -> Frustum:
        """`player` is where the player is drawn, in tiles."""
        aspect = size[0] / size[1]
        width = min(max(_TILES_HIGH * aspect, _TILES_WIDE[0]), _TILES_WIDE[1])
        width = min(width, _MOST_TILES_HIGH * aspect)
        centre = glm.mix(self._before, self._now, alpha)
        view = self._within_map(Frustum(centre.x, centre.y, width, width / aspect), _CORNER_TILES)
        if not self._glides:
            return view
        for box, steps in self._glides.items():
            before = self._glides_before.get(box, 0)
            share = glm.smoothstep(0, _GLIDE_STEPS, before + (steps - before) * alpha)
            whole = self._within_map(_showing(box, width, aspect), corner_tiles=0)
            view = Frustum(*glm.mix(glm.dvec4(view), glm.dvec4(whole), share))
        reach = view.width / 2 - _EDGE_TILES
        return view._replace(x=min(max(view.x, player[0] - reach), player[0] + reach))

    def _target(self, player: Player) -> glm.dvec2:
        # Smoothing lags behind a running player, so aim further ahead to make up for it.
        lag = 0.5 * player.vx / TILE / _EASE.x
        return glm.dvec2(player.x / TILE + self._lead + lag, self._floor - _HEADROOM_TILES)

    def _glide(self, player: Player) -> None:
        """Take one step towards the box that the player is in, and one away from any other."""
        if not (self._box and _contains(self._box, player.x, player.y, _LEAVING)):
            self._enter(self._box_around(player), player)
        before = self._glides
        self._glides_before = before
        self._glides = {box: max(steps - 1, 0) for box, steps in before.items() if steps > 0}
        if self._box:
            made = before.get(self._box, 0)
            # What is left of the glide shrinks at least as fast as the gap to a switch does.
            gap = _gap(player, self._box_switches)
            closed = 1 - gap / self._gap if self._gap else 1
            self._gap = gap
            hurry = min(max((_GLIDE_STEPS - made) * closed, 1), _MOST_HURRY)
            self._glides[self._box] = min(made + hurry, _GLIDE_STEPS)

    def _enter(self, box: LevelObject | None, player: Player) -> None:
        self._box = box
        self._box_switches = [one for one in self._switches if box and _contains(box, *one.centre)]
        self._gap = _gap(player, self._box_switches)

    def _box_around(self, player: Player) -> LevelObject | None:
        boxes = self._level.cameras
        return next((box for box in boxes if _contains(box, player.x, player.y)), None)

    def _within_map(self, view: Frustum, corner_tiles: float) -> Frustum:
        level = self._level
        half_width = view.width / 2
        x = level.width / 2
        if level.width > view.width:
            x = -_at_most(-view.x, -half_width, corner_tiles)
            x = _at_most(x, level.width - half_width, corner_tiles)
        y = _at_most(view.y, level.height + _FOOTING_TILES - view.height / 2, corner_tiles)
        return Frustum(x, y, view.width, view.height)


def _contains(box: LevelObject, x: int, y: int, margin: int = 0) -> bool:
    across = box.x - margin <= x <= box.x + box.width + margin
    return across and box.y - margin <= y <= box.y + box.height + margin


def _gap(player: Player, switches: list[LevelObject]) -> float:
    """How far the player is from touching the nearest of them, roughly."""
    distances = (math.dist((player.x, player.y), switch.centre) for switch in switches)
    return max(min(distances, default=_NO_SWITCH) - TILE, 0)


def _showing(box: LevelObject, least_width: float, aspect: float) -> Frustum:
    """The view that has the whole box clear of the HUD. It zooms out if it must, and never in."""
    above, below = _HUD_SHARES
    width = max(
        least_width,
        box.width / TILE + 2 * _BESIDE_BOX_TILES,
        box.height / TILE / (1 - above - below) * aspect,
    )
    height = width / aspect
    x, y = box.centre
    return Frustum(x / TILE, y / TILE - height * (above - below) / 2, width, height)


def _at_most(value: float, limit: float, corner: float) -> float:
    """`min`, with its corner rounded."""
    return (value + limit - math.hypot(value - limit, corner)) / 2
