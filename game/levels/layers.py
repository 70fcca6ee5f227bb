"""Each layer as cells: by this game's classes, and in another game's map by its conventions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.files import limits
from game.files.text import canonical, naming, quote
from game.levels.conventions import KINDS, Guess, Role, of_layer, of_tile
from game.levels.ends import Candidate
from game.levels.grid import Grid, empty_grid
from game.levels.ground import Draft, choose_ground, narrowed_to_shapes
from game.levels.objects import Found, Objects
from game.levels.tiled import GID_MASK, TILE_CLASSES, Layer, Map, check_size
from game.world.level import TILE, Cell, Kind, LevelObject

_MIRRORED: dict[int, int] = {
    Cell.CONVEYOR_LEFT: Cell.CONVEYOR_RIGHT,
    Cell.CONVEYOR_RIGHT: Cell.CONVEYOR_LEFT,
}
_MIRROR_BIT = 2**31


class _TileMarks(NamedTuple):
    """The tiles whose class or flags have a meaning."""

    gids: NDArray[np.int64]  # sorted
    marks: NDArray[np.uint8]  # for each gid, a `Cell` or a `Role`
    guesses: dict[int, Guess]  # for each `Role` among them, the first guess that gave it


class LayerReport(NamedTuple):
    """How a layer was read, for `--check-level`."""

    name: str
    read_as: list[str]
    why: str


def read_layers(tiled: Map, objects: Objects) -> tuple[Grid, list[LayerReport]]:
    """The level's cells, and how each layer was read. Tiles that are objects join `objects`."""
    if chunks := [chunk for layer in tiled.layers for chunk in layer.chunks]:
        # The gap between the outermost chunks can refuse a map before the slow unpacking.
        across = max(one.x for one in chunks) - min(one.x + one.width for one in chunks)
        down = max(one.y for one in chunks) - min(one.y + one.height for one in chunks)
        check_size(max(across, 1), max(down, 1))
    gids = {layer: list(_unpack(tiled, layer)) for layer in tiled.layers}
    boxes = [patch.box for patches in gids.values() for patch in patches]
    boxes += [shape.box for shapes in objects.shapes.values() for shape, _ in shapes]
    # This checks the last of the limits, so that a refusal does not wait for the work below.
    grid = empty_grid(tiled, boxes, objects.so_far())
    tiles = _tile_marks(tiled)
    drafts = [
        _tile_draft(tiled, layer, gids[layer], tiles)
        if layer.of_tiles
        else _shape_draft(layer, objects)
        for layer in tiled.layers
    ]
    if tiled.guessing:
        choose_ground(drafts, grid, math.prod(tiled.size))
        drafts = narrowed_to_shapes(drafts, gids, _shaped_gids(tiled), grid)
    for draft in drafts:
        if tiled.guessing:
            _add_marked_objects(draft, tiles, objects)
        meanings = draft.meanings()
        for patch in draft.patches:
            # The higher `Cell` wins, so decor never hides a wall, whatever the order of the layers.
            np.maximum(grid.under(patch), meanings[patch.cells], out=grid.under(patch))
    objects.add_guessed_ends()
    reports = []
    for draft in drafts:
        if draft.of_platforms:
            _add_platforms(draft, grid, objects)
        cells = [Cell(cell).name.lower() for cell in sorted(draft.cells(), reverse=True)]
        kinds = sorted(objects.kinds_in[draft.layer])
        reports.append(LayerReport(draft.layer.name, cells + kinds, draft.why))
    return grid, reports


def _unpack(tiled: Map, layer: Layer) -> Iterator[Grid]:
    """The gids of each chunk that holds a tile, cropped to its tiles."""
    left, top = (math.floor(layer.offset[i] / tiled.tile_size[i] + 0.5) for i in (0, 1))
    for chunk in layer.chunks:
        with naming(f"layer {quote(layer.name)}"):
            gids = chunk.gids() & (GID_MASK | _MIRROR_BIT)
        filled = (gids & GID_MASK) > 0
        rows = np.flatnonzero(filled.any(axis=1))
        columns = np.flatnonzero(filled.any(axis=0))
        if rows.size:
            cropped = gids[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            yield Grid(left + chunk.x + int(columns[0]), top + chunk.y + int(rows[0]), cropped)


def _cell_named(*names: str) -> Cell | None:
    return next(filter(None, (TILE_CLASSES.get(canonical(name[:50])) for name in names)), None)


def _tile_marks(tiled: Map) -> _TileMarks:
    table: dict[int, int] = {0: Cell.EMPTY, _MIRROR_BIT: Cell.EMPTY}
    guesses: dict[int, Guess] = {}
    for tileset in tiled.tilesets:
        for gid, tile in tileset.tiles.items():
            mark: int | None = _cell_named(tile.class_)
            if not mark and tiled.guessing and (found := of_tile(tile)):
                mark = found.role
                guesses.setdefault(mark, found)
            if mark and 0 < gid <= GID_MASK and tiled.tileset_of(gid) is tileset:
                # A conveyor runs the way that its arrow points in the editor.
                table |= {gid: mark, gid | _MIRROR_BIT: _MIRRORED.get(mark, mark)}
    gids = sorted(table)
    marks = [table[gid] for gid in gids]
    return _TileMarks(np.array(gids, np.int64), np.array(marks, np.uint8), guesses)


def _shaped_gids(tiled: Map) -> list[int]:
    tiles = (entry for tileset in tiled.tilesets for entry in tileset.tiles.items())
    return [gid for gid, tile in tiles if tile.has_collision_shape]


def _tile_draft(tiled: Map, layer: Layer, gids: list[Grid], tiles: _TileMarks) -> Draft:
    role: int = Cell.SOLID
    word = ""
    forced: int | None = _cell_named(*layer.names)  # what all its tiles are, whatever they say
    if not layer.visible and not layer.chunks:
        return Draft(layer, [], Cell.EMPTY, "it is hidden")
    if tiled.guessing and layer.has_class_solid:
        why = "its class is 'solid'"
    elif forced:
        why = f"its class or name, or that of a group, is '{Cell(forced).name.lower()}'"
    elif not tiled.guessing or (layer.visible and _has_only_our_tiles(tiled, gids)):
        why = "it was made for this game, so a tile is solid unless its class says otherwise"
    else:
        _, role, word, why, _ = of_layer(layer)
        if role in (Role.HAZARD, Role.COIN):
            forced = role
        elif role is Role.MOVER:
            role = Cell.SOLID
        elif role is Role.MAIN or (word == "solid" and layer.visible):
            role = Role.GROUND  # "Solids" beside "Platforms" is only a part of the ground.
    patches = [patch._replace(cells=_marks(patch.cells, tiles, forced)) for patch in gids]
    says_collision = any((patch.cells == Role.COLLISION).any() for patch in patches)
    for patch in patches:
        patch.cells[patch.cells == Role.MARKER] = Cell.EMPTY if says_collision else Role.UNKNOWN
    surely_ground = role is Role.GROUND and canonical(layer.name[:50]) == "solid"
    return Draft(layer, patches, role, why, word == "platform", surely_ground)


def _has_only_our_tiles(tiled: Map, gids: list[Grid]) -> bool:
    if not gids:
        return False
    painted = np.concatenate([patch.cells.ravel() for patch in gids]) & GID_MASK
    painted = painted[painted > 0]
    lowest, highest = (tiled.tileset_of(int(gid)) for gid in (painted.min(), painted.max()))
    return lowest is highest and lowest.is_ours


def _marks(gids: NDArray[np.int64], tiles: _TileMarks, forced: int | None) -> NDArray[np.uint8]:
    nearest = np.searchsorted(tiles.gids, gids, side="right") - 1
    by_tile = np.where(tiles.gids[nearest] == gids, tiles.marks[nearest], Role.UNKNOWN)
    return np.where(gids & GID_MASK, forced or by_tile, Cell.EMPTY).astype(np.uint8)


def _shape_draft(layer: Layer, objects: Objects) -> Draft:
    """The cells under an object layer's walls and hazards."""
    why = "; ".join(list(dict.fromkeys(objects.reasons[layer]))[:5])
    why = why or ("its objects go by their classes" if layer.visible else "it is hidden")
    if not (shapes := objects.shapes[layer]):
        return Draft(layer, [], Role.GROUND, why)
    named = of_layer(layer)
    deciding = named.role is Role.COLLISION and not layer.has_class_solid

    def mark(found: Guess) -> int:
        if found.role is Role.COLLISION and not (deciding or found.word == "blocker"):
            return Cell.SOLID  # One solid crate must not stop the ground from being solid.
        return Role.UNKNOWN if found.role is Role.GROUND else found.role

    patches = [
        Grid(shape.left, shape.top, shape.cells() * np.uint8(mark(found)))
        for shape, found in shapes
    ]
    # A line that is named "platform" is more likely to be a path for one.
    ground = {(found.word, shape.is_box) for shape, found in shapes if found.role is Role.GROUND}
    # Unlike tiles, bare shapes cannot be seen in play. They are drawn only to be collided with.
    is_bare = not any(item.is_tile for item in layer.objects)
    surely_ground = named.role is Role.GROUND and named.word != "platform" and is_bare
    of_platforms = ground == {("platform", True)}
    return Draft(layer, patches, Role.GROUND, why, of_platforms, surely_ground)


def _add_platforms(draft: Draft, grid: Grid, objects: Objects) -> None:
    """Platforms that the collision layer leaves out are usually ones to jump through from below."""
    drawn = [(patch, patch.cells == Role.UNKNOWN) for patch in draft.patches]
    covered = sum((grid.under(patch)[cells] >= Cell.SOLID).sum() for patch, cells in drawn)
    if 2 * covered >= draft.plain:  # They are solid already, or they are the collision layer's art.
        return
    for patch, cells in drawn:
        tops = cells & (grid.under(patch) < Cell.SOLID)
        tops[1:] &= ~cells[:-1]
        runs = np.argwhere(np.diff(tops, prepend=False, append=False)).reshape(-1, 4)
        for row, first, _, end in runs[: max(limits.MAX_OBJECTS - len(objects.found), 0)].tolist():
            x, y = (patch.left + first) * TILE, (patch.top + row) * TILE
            obj = LevelObject(Kind.MOVER, x, y, (end - first) * TILE, TILE // 2)
            objects.add(draft.layer, Found(obj, f"a platform in layer {quote(draft.layer.name)}"))
    draft.why += "; it leaves these platforms out, so they can be jumped through from below"


def _add_marked_objects(draft: Draft, tiles: _TileMarks, objects: Objects) -> None:
    """Tiles that stand for coins, enemies, checkpoints, goals or the start become objects."""
    layer = draft.layer
    for role, kind in KINDS.items():
        if not draft.counts[role]:
            continue
        if objects.count() + draft.counts[role] > limits.MAX_OBJECTS:
            draft.why += f", but a map may hold only {limits.MAX_OBJECTS:,} objects"
            continue
        draft.overruled[role] = Cell.EMPTY
        for found in _as_objects(draft, role, kind):
            if role in (Role.START, Role.GOAL):
                objects.candidates.append(Candidate(*found, layer, tiles.guesses[role]))
            else:
                objects.add(layer, found)
    if draft.role == Role.START and draft.plain == 1:  # one tile, on a layer of its own
        (found,) = _as_objects(draft, Role.UNKNOWN, Kind.SPAWN)
        objects.candidates.append(Candidate(*found, layer, of_layer(layer), by_layer=True))
        draft.role = Cell.EMPTY


def _as_objects(draft: Draft, mark: Role, kind: Kind) -> Iterator[Found]:
    for left, top, cells in draft.patches:
        marked = cells == mark
        if kind in (Kind.SPAWN, Kind.CHECKPOINT, Kind.GOAL):  # A column of these tiles is one flag.
            marked[:-1] &= ~marked[1:]
        for row, column in np.argwhere(marked).tolist():
            obj = LevelObject(kind, (left + column) * TILE, (top + row) * TILE, TILE, TILE)
            yield Found(obj, f"the {kind} in layer {quote(draft.layer.name)}")
