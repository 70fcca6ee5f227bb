"""Finding, loading, describing and watching levels.

An object whose centre is beside the map, below it, or more than eight tiles above it is moved to
the edge, with a warning. After ten warnings, the rest are only counted.
"""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from game.errors import BadInput
from game.files import limits
from game.files.stamps import Stamp, stamp
from game.files.text import canonical, naming, typed_path, unknown
from game.levels.ends import default_start
from game.levels.grid import Grid
from game.levels.layers import LayerReport, read_layers
from game.levels.markup import Sources
from game.levels.mistakes import mistakes
from game.levels.objects import MAY_BE_THEIRS, Found, Objects
from game.levels.properties import plain_text, read_properties
from game.levels.summary import guesses_line
from game.levels.tiled import Map
from game.resources import ASSETS
from game.world.level import TILE, Cell, Kind, Level, LevelObject

log = logging.getLogger(__name__)

_INVENTED = "default"  # As its `text`, this marks a spawn that the game added to a map with none.
_HEADROOM = 8 * TILE  # How far above the map an object may hang.
MOST_WARNINGS = 10


def find_level(name_or_file: str) -> Path:
    """A built-in level's name wins over a file's, so that it means the same in any folder."""
    built_in = {canonical(path.stem): path for path in sorted(ASSETS.glob("levels/*.tmx"))}
    if canonical(name_or_file) in built_in:
        return built_in[canonical(name_or_file)]
    path = typed_path(name_or_file)
    if path.suffix or len(path.parts) > 1 or (path.name and stamp(path)):
        return path  # If anything is wrong with it, `load_level` says what.
    raise unknown("level", name_or_file, (path.stem for path in built_in.values()))


def load_level(path: Path) -> Level:
    return read_map(path, Sources())[0]


def describe(level: Level) -> dict[str, object]:
    """The counts that `--check-level` prints."""
    kinds = Counter(
        obj.kind.value
        for obj in level.objects + level.cameras
        if (obj.kind, obj.text) != (Kind.SPAWN, _INVENTED)
    )
    return {
        "width": level.width,
        "height": level.height,
        "solid": sum(level.cells.count(cell) for cell in Cell if cell >= Cell.SOLID),
        "decor": level.cells.count(Cell.DECOR),
        "spikes": level.cells.count(Cell.SPIKES),
        "objects": dict(sorted(kinds.items())),
    }


def files_of_map(path: Path) -> dict[Path, Stamp]:
    """The map, its tilesets and its templates, each with the stamp of its last save."""
    sources = Sources()
    with suppress(BadInput):
        Objects(Map(path, sources))  # This also opens the templates of hidden layers.
    return sources.stamps


class LevelWatcher:
    """Loads a level again whenever its map, a tileset or a template has been saved."""

    def __init__(self, path: Path) -> None:
        self.error: str | None = None
        """Why the last save could not be loaded, until one can."""
        self.path = path
        self._stamps = files_of_map(path)

    def poll(self) -> Level | None:
        """The new level, if a file has changed and loads. With no change, one `stat` per file."""
        if all(stamp(path) == seen for path, seen in self._stamps.items()):
            return None
        sources = Sources()
        self._stamps = sources.stamps
        try:
            level, _ = read_map(self.path, sources)
        except BadInput as error:
            if str(error) != self.error:
                log.warning("%s (keeping the last good level)", error)
            self.error = str(error)
            return None
        self.error = None
        return level


def read_map(path: Path, sources: Sources) -> tuple[Level, list[LayerReport]]:
    """The level, and how each layer was read. Its warnings are also logged."""
    with naming(path):
        tiled = Map(path, sources)
        warnings = tiled.warnings
        objects = Objects(tiled)
        grid, reports = read_layers(tiled, objects)
        limits.check_costly_objects([found.obj for found in objects.found])
    placed = [_placed(found, grid, warnings) for found in objects.found]
    cameras = _cameras([found for found in placed if found.obj.kind is Kind.CAMERA], warnings)
    placed = [found for found in placed if found.obj.kind is not Kind.CAMERA]
    if not any(obj.kind is Kind.SPAWN for obj, _ in placed):
        placed.append(_default_spawn(grid, placed))
    if tiled.guessing and tiled.properties.pop("deadline", None):
        warnings.append(f"the deadline is left out: {MAY_BE_THEIRS}")
    fields = read_properties(Level, None, tiled.properties, "the map", warnings)
    if not fields.get("title"):
        fields["title"] = plain_text(canonical(path.stem).replace("_", " ").capitalize())
    fields["height"], fields["width"] = grid.cells.shape
    fields["objects"], fields["labels"] = zip(*placed, strict=True)
    fields["guesses"] = guesses_line(tiled.guessing, reports, objects)
    level = Level(path.stem, cells=grid.cells.tobytes(), cameras=cameras, **fields)
    warnings = [*mistakes(level), *warnings]
    if len(warnings) > MOST_WARNINGS:
        warnings[MOST_WARNINGS:] = [f"and {len(warnings) - MOST_WARNINGS} more warnings"]
    for warning in warnings:
        log.warning("%s: %s", path, warning)
    return replace(level, warnings=tuple(warnings)), reports


def _placed(found: Found, grid: Grid, warnings: list[str]) -> Found:
    """The object measured from the grid's corner, and moved inside the map if it was outside."""
    height, width = grid.cells.shape
    obj, label = found
    column, row = (at // TILE for at in obj.centre)
    label = f"{label} (column {column}, row {row})"
    obj = obj._replace(x=obj.x - grid.left * TILE, y=obj.y - grid.top * TILE)
    x, y = obj.centre
    if 0 <= x < width * TILE and -_HEADROOM <= y <= height * TILE:
        return Found(obj, label)
    warnings.append(f"{label} is outside the map; moving it to the edge")
    inside_x = min(max(x, TILE // 2), width * TILE - TILE // 2)
    inside_y = min(max(y, -_HEADROOM), height * TILE - TILE // 2)
    return Found(obj._replace(x=obj.x + inside_x - x, y=obj.y + inside_y - y), label)


def _cameras(boxes: list[Found], warnings: list[str]) -> tuple[LevelObject, ...]:
    limits.within(len(boxes), limits.MAX_CAMERAS, "cameras")
    width, height = limits.MAX_CAMERA_TILES
    kept = []
    for box, label in boxes:
        if 0 < box.width <= width * TILE and 0 < box.height <= height * TILE:
            kept.append(box)
        else:
            size = f"at most {width} tiles wide and {height} high"
            warnings.append(f"{label} is left out: draw it as a rectangle, {size}")
    return tuple(kept)


def _default_spawn(grid: Grid, placed: list[Found]) -> Found:
    column, row = default_start(grid.cells, [found.obj for found in placed])
    obj = LevelObject(Kind.SPAWN, column * TILE, row * TILE, TILE, TILE, text=_INVENTED)
    return Found(obj, "the start that the game chose")
