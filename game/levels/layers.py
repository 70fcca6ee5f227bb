"""Each layer as cells: by this game's classes, and in another game's map by its conventions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.files import limits
from game.files.text import canonical, naming, quote
from game.levels.conventions import Role, by_properties, guess
from game.levels.grid import Grid
from game.levels.ground import Draft, choose_ground
from game.levels.objects import Found, Objects
from game.levels.tiled import GID_MASK, Layer, Map, Tile, check_size
from game.world.level import TILE, Cell, Kind, LevelObject

_CLASSES = {cell.name.lower(): cell for cell in Cell if cell not in (Cell.EMPTY, Cell.SOLID)}
_MIRRORED: dict[int, int] = {
    Cell.CONVEYOR_LEFT: Cell.CONVEYOR_RIGHT,
    Cell.CONVEYOR_RIGHT: Cell.CONVEYOR_LEFT,
}
_MIRROR_BIT = 2**31


class Reading(NamedTuple):
    """How a layer was read, for `--check-level`."""

    name: str
    read_as: list[str]
    why: str


def read_layers(tiled: Map, objects: Objects) -> tuple[list[Grid], list[Reading]]:
    """The cells of every layer, and how each was read. Tiles that are coins join `objects`."""
    if chunks := [chunk for layer in tiled.layers for chunk in layer.chunks]:
        # The gap between the outermost chunks can refuse a map before the slow unpacking.
        across = max(one.x for one in chunks) - min(one.x + one.width for one in chunks)
        down = max(one.y for one in chunks) - min(one.y + one.height for one in chunks)
        check_size(max(across, 1), max(down, 1))
    tiles = _tile_marks(tiled, objects.guessing)
    drafts = []
    for layer in tiled.layers:
        with naming(f"layer {quote(layer.name)}"):
            if layer.of_tiles:
                drafts.append(_tile_draft(tiled, layer, tiles, objects.guessing))
            else:
                drafts.append(_shape_draft(layer, objects))
    if objects.guessing:
        choose_ground(drafts, math.prod(tiled.size), objects.has_own_spawn)
    patches, readings = [], []
    for draft in drafts:
        if draft.counts[Role.COIN]:
            _add_coins(draft, objects)
        if draft.role == Role.START and draft.plain == 1:
            _add_start(draft, objects)
        meanings = draft.meanings()
        patches += [patch._replace(cells=meanings[patch.cells]) for patch in draft.patches]
        cells = [Cell(cell).name.lower() for cell in sorted(draft.cells(), reverse=True)]
        kinds = sorted(objects.kinds_in[draft.layer])
        readings.append(Reading(draft.layer.name, cells + kinds, draft.why))
    return patches, readings


def _cell_named(*names: str) -> Cell | None:
    return next(filter(None, (_CLASSES.get(canonical(name[:50])) for name in names)), None)


def _tile_marks(tiled: Map, guessing: bool) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """The gids of the tiles that say what they are, in order, and the mark of each."""
    table: dict[int, int] = {0: Cell.EMPTY, _MIRROR_BIT: Cell.EMPTY}
    for tileset in tiled.tilesets:
        for gid, tile in tileset.tiles.items():
            mark = _cell_named(tile.class_) or (guessing and _tile_role(tile))
            if mark and 0 < gid <= GID_MASK and tiled.tileset_of(gid) is tileset:
                # A conveyor runs the way that its arrow points in the editor.
                table |= {gid: mark, gid | _MIRROR_BIT: _MIRRORED.get(mark, mark)}
    gids = sorted(table)
    return np.array(gids, np.int64), np.array([table[gid] for gid in gids], np.uint8)


def _tile_role(tile: Tile) -> Role | None:
    # Its class counts as much as its flags, so that a tile of class "Spike" that collides kills.
    role = min(by_properties(tile.properties), guess({}, tile.class_)).role
    return role if role in (Role.SCENERY, Role.HAZARD, Role.COIN, Role.COLLISION) else None


def _tile_draft(
    tiled: Map, layer: Layer, tiles: tuple[NDArray[np.int64], NDArray[np.uint8]], guessing: bool
) -> Draft:
    role: int = Cell.SOLID
    forced: int | None = _cell_named(*layer.names)  # what all its tiles are, whatever they say
    if not layer.visible and not layer.chunks:
        return Draft(layer, [], Cell.EMPTY, "it is hidden")
    if guessing and "solid" in (canonical(class_[:50]) for class_ in layer.names[::2]):
        why = "its class is 'solid'"
    elif forced:
        why = f"its class or name, or that of a group, is '{Cell(forced).name.lower()}'"
    elif not guessing:
        why = "the map has a spawn and a goal, so a tile is solid unless its class says otherwise"
    else:
        _, role, word, why = guess(layer.properties, *layer.names)
        if role in (Role.HAZARD, Role.COIN):
            forced = role
        elif role is Role.MOVER:
            role = Cell.SOLID
        elif role is Role.MAIN or (word == "solid" and layer.visible):
            role = Role.GROUND  # "Solids" beside "Platforms" is only a part of the ground.
    return Draft(layer, list(_patches(tiled, layer, *tiles, forced)), role, why)


def _patches(
    tiled: Map, layer: Layer, known: NDArray[np.int64], marks: NDArray[np.uint8], forced: int | None
) -> Iterator[Grid]:
    """The marks of each chunk that holds a tile, cropped to its tiles."""
    left, top = (math.floor(layer.offset[i] / tiled.tile_size[i] + 0.5) for i in (0, 1))
    for chunk in layer.chunks:
        gids = chunk.gids() & (GID_MASK | _MIRROR_BIT)
        filled = (gids & GID_MASK) > 0
        rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
        if rows.size:
            nearest = np.searchsorted(known, gids, side="right") - 1
            by_tile = np.where(known[nearest] == gids, marks[nearest], Role.UNKNOWN)
            cells = np.where(filled, forced or by_tile, Cell.EMPTY).astype(np.uint8)
            cropped = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield Grid(left + chunk.x + int(columns[0]), top + chunk.y + int(rows[0]), cropped)


def _shape_draft(layer: Layer, objects: Objects) -> Draft:
    """The cells under an object layer's walls and hazards."""
    deciding = objects.guessing and guess(layer.properties, *layer.names).role is Role.COLLISION
    # One solid crate among other objects must not stop the ground from being solid.
    marks = {Role.GROUND: Role.UNKNOWN, Role.COLLISION: Role.COLLISION if deciding else Cell.SOLID}
    patches = [
        Grid(shape.left, shape.top, shape.cells() * np.uint8(marks.get(role, role)))
        for shape, role in objects.shapes[layer]
        if shape.width and shape.height
    ]
    why = "; ".join(list(dict.fromkeys(objects.reasons[layer]))[:5])
    why = why or ("its objects go by their classes" if layer.visible else "it is hidden")
    return Draft(layer, patches, Role.GROUND, why)


def _add_coins(draft: Draft, objects: Objects) -> None:
    if len(objects.found) + draft.counts[Role.COIN] > limits.MAX_OBJECTS:
        draft.why += f", but a map may hold only {limits.MAX_OBJECTS:,} objects"
        draft.overruled[Role.COIN] = Cell.DECOR
        return
    for coin in _as_objects(draft, Role.COIN, Kind.COIN):
        objects.add(draft.layer, coin)


def _add_start(draft: Draft, objects: Objects) -> None:
    """Some maps mark the start with one tile, on a layer of its own."""
    if not any(found.obj.kind is Kind.SPAWN for found in objects.found):
        objects.add(draft.layer, *_as_objects(draft, Role.UNKNOWN, Kind.SPAWN))
        draft.role = Cell.EMPTY


def _as_objects(draft: Draft, mark: Role, kind: Kind) -> Iterator[Found]:
    for left, top, cells in draft.patches:
        for row, column in np.argwhere(cells == mark).tolist():
            obj = LevelObject(kind, (left + column) * TILE, (top + row) * TILE, TILE, TILE)
            yield Found(obj, f"the {kind} in layer {quote(draft.layer.name)}")
