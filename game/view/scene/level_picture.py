"""The parts of a level's picture that are built once: its sky, its ground and its fixtures."""

import math
import zlib

import numpy as np

from game.view.draw import Backdrop, Fixtures, Frustum, Ground, Sky
from game.view.scene import landmarks
from game.view.scene.fixtures import FixtureSet
from game.view.scene.terrain import Area, build_ground
from game.view.scene.themes import DAWN, Theme, theme_of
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


class LevelPicture:
    def __init__(self, layout: Layout) -> None:
        level = layout.level
        self._layout = layout
        self._theme = theme_of(level)
        # So that each level has mountains of its own.
        self._scroll_offset = zlib.crc32(level.name.encode(errors="replace")) % 1000
        self._colours = self._theme.packed()
        self._dawn = DAWN.packed()
        self._backdrop = _backdrop(layout, self._theme)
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
        return Sky(self._backdrop, colours, scroll, view.x / level.width, brightness)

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


def _backdrop(layout: Layout, theme: Theme) -> Backdrop:
    """The sky holds a clock, unless the level has a great clock of its own."""
    counts_down = layout.level.deadline_steps > 0
    radius = 2.0 if (counts_down or theme.has_clock_tower) and not layout.hubs else 1.2
    out = Backdrop((*landmarks.MOON, 1.25 * radius), theme.aurora)
    if theme.landmark:
        theme.landmark(out)
    if layout.hubs:
        out.shapes += landmarks.moon(radius)
        return out
    if theme.has_clock_tower:
        landmarks.clock_tower(out)
    if counts_down:
        out.deadline_dial = landmarks.moon_dial(radius, counts_down)
    else:
        out.shapes += landmarks.moon_dial(radius, counts_down)
    return out


def _extent(obj: LevelObject) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of all the places that it can travel to."""
    left, top = obj.x + min(obj.dx, 0), obj.y + min(obj.dy, 0)
    return left, top, left + obj.width + abs(obj.dx), top + obj.height + abs(obj.dy)
