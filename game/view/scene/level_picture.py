"""The parts of a level's picture that are built once: its sky, its ground and its fixtures."""

import math
import zlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from game.view.draw import SKY_SIZE, Backdrop, Fixtures, Frustum, Ground, Sky, with_sky_faded
from game.view.scene import landmarks
from game.view.scene.fixtures import FixtureSet
from game.view.scene.terrain import Area, build_ground
from game.view.scene.themes import DAWN, theme_of
from game.world.layout import Layout
from game.world.level import TILE, LevelObject
from game.world.state import State

# A map with more cells, objects, or places where one kind of cell meets another, is built in parts.
_MOST_CELLS = 40_000
_MOST_OBJECTS = 600
_MOST_BORDERS = 4_000
_MARGIN_TILES = 28  # how far beyond the map the camera can usually see
_PATCH_TILES = 24
_SUNRISE = 6.0  # how far the sun climbs
_REACH_TILES = 12  # further than a gear's plot or any fixture reaches from its own place
_NEAR_HUB_TILES = 7.0, 12.0  # As the camera closes on a great clock, the one in the sky fades.


class LevelPicture:
    def __init__(self, layout: Layout) -> None:
        level = layout.level
        self._layout = layout
        self._theme = theme_of(level)
        # So that each level has mountains of its own.
        self._scroll_offset = zlib.crc32(level.name.encode(errors="replace")) % 1000
        self._colours = self._theme.packed()
        self._dawn = DAWN.packed()
        is_large = level.deadline_steps or self._theme.landmark is landmarks.clock_tower
        radius = 2.0 if is_large else 1.2
        self._backdrop = Backdrop((*landmarks.MOON, 1.25 * radius), self._theme.aurora)
        if self._theme.landmark:
            self._theme.landmark(self._backdrop)
        if level.deadline_steps:
            self._backdrop.deadline_dial = landmarks.moon(radius, counts_down=True)
        else:
            self._backdrop.shapes += landmarks.moon(radius, counts_down=False)
        self._faded_backdrop = lru_cache(maxsize=1)(self._fade_backdrop)
        self._ordinary = (
            len(level.cells) <= _MOST_CELLS
            and len(level.objects) <= _MOST_OBJECTS
            and np.count_nonzero(np.diff(np.frombuffer(level.cells, np.uint8))) <= _MOST_BORDERS
        )
        self._extents = np.array([_extent(obj) for obj in layout.objects]) / TILE
        self._built: tuple[Area, Ground, FixtureSet] | None = None

    def shows(self, layout: Layout) -> bool:
        """Whether this is the picture of that layout too, as after a restart."""
        return layout.level is self._layout.level and layout.tuning == self._layout.tuning

    def sky(self, view: Frustum, brightness: float, dawn: float) -> Sky:
        """`dawn`, from 0 to 1, fades the theme to morning."""
        level = self._layout.level
        colours = self._colours
        if dawn or brightness < 1:
            colours = colours + (self._dawn - colours) * dawn
            colours[:-2] *= brightness  # The last two rows are the ledges and the sun.
        if dawn:
            x, y, radius = DAWN.sun
            colours[-1, :3] = x, y + _SUNRISE * (1 - dawn) ** 2, radius
        scroll = view.x + self._scroll_offset, level.height - view.y - view.height / 2
        backdrop = self._faded_backdrop(self._moon_opacity(view))
        return Sky(backdrop, colours, scroll, view.x / level.width, brightness)

    def _moon_opacity(self, view: Frustum) -> float:
        """0 in front of a great clock, so that the picture has one clock and not two."""
        near, far = _NEAR_HUB_TILES
        away = far
        for hub in self._layout.hubs:
            away = min(away, max(abs(hub.x / TILE - view.x) / 4, abs(hub.y / TILE - view.y)))
        return max(away - near, 0) / (far - near)

    def _fade_backdrop(self, opacity: float) -> Backdrop:
        whole = self._backdrop
        shapes = with_sky_faded(whole.shapes, opacity)
        dial = with_sky_faded(whole.deadline_dial, opacity)
        x, y, radius = whole.dial
        x += SKY_SIZE[0] * (1 - opacity)  # Hints need not keep clear of a moon that has gone.
        return replace(whole, dial=(x, y, radius), shapes=shapes, deadline_dial=dial)

    def within(self, view: Frustum, state: State) -> tuple[Ground, Fixtures]:
        area = self._area(view)
        if self._built is None or self._built[0] != area:
            ground = build_ground(self._layout.level, area, self._theme)
            starts = self._extents[:, :2]
            ends = self._extents[:, 2:]
            inside = np.flatnonzero(((starts <= area[2:]) & (ends >= area[:2])).all(axis=1))
            self._built = area, ground, FixtureSet(self._layout, area, inside.tolist())
        return self._built[1], self._built[2].at(state)

    def _area(self, view: Frustum) -> Area:
        """The whole level if it is of an ordinary size, and otherwise the part near the camera."""
        level = self._layout.level
        margin = _MARGIN_TILES
        if self._ordinary and view.y - view.height / 2 > -margin:
            return Area(-margin, -margin, level.width + margin, level.height + 4)
        across = view.width / 2 + _REACH_TILES
        down = view.height / 2 + _REACH_TILES
        left, top = (math.floor(n / _PATCH_TILES) for n in (view.x - across, view.y - down))
        right, bottom = (math.ceil(n / _PATCH_TILES) for n in (view.x + across, view.y + down))
        return Area(*(n * _PATCH_TILES for n in (left, top, right, bottom)))


def _extent(obj: LevelObject) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of all the places that it can travel to."""
    left, top = obj.x + min(obj.dx, 0), obj.y + min(obj.dy, 0)
    return left, top, left + obj.width + abs(obj.dx), top + obj.height + abs(obj.dy)
