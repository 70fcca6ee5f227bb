"""Which layers of another game's map are solid, once all of them have been seen."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from game.files.text import quote
from game.levels.conventions import Role
from game.levels.grid import Grid
from game.levels.regions import floors
from game.levels.tiled import GID_MASK, Layer
from game.world.level import Cell

_CELLS: dict[int, Cell] = {  # Any other role is decor.
    **{cell: cell for cell in Cell},
    Role.UNKNOWN: Cell.SOLID,
    Role.GROUND: Cell.SOLID,
    Role.COLLISION: Cell.SOLID,
    Role.HAZARD: Cell.SPIKES,
}
_BACKDROP = 0.9  # A layer that fills this share of the map is not its ground.


@dataclass(eq=False)
class Draft:
    """A layer before it is known what is solid.

    Each of its cells holds a mark: a `Cell` if that is already certain, or else the `Role` that was
    guessed for its tile or shape.
    """

    layer: Layer
    patches: list[Grid]
    role: int  # what the cells marked `Role.UNKNOWN` are
    why: str
    of_platforms: bool = False  # The word "platform" is what made it ground.
    surely_ground: bool = False  # It cannot be mere art, so no collision layer overrules it.
    overruled: dict[int, Cell] = field(default_factory=dict)  # exceptions to `_CELLS`

    def __post_init__(self) -> None:
        self.counts = np.zeros(256, int)  # of each mark
        for patch in self.patches:
            self.counts += np.bincount(patch.cells.ravel(), minlength=256)
        self.plain = int(self.counts[Role.UNKNOWN])  # the number of cells that take `role`

    def has(self, mark: int) -> bool:
        return bool(self.counts[mark] or (self.role == mark and self.plain))

    def meanings(self) -> NDArray[np.uint8]:
        """The `Cell` that each mark stands for."""
        meanings = np.full(256, Cell.DECOR, np.uint8)
        cells = _CELLS | self.overruled
        meanings[list(cells)] = list(cells.values())
        meanings[Role.UNKNOWN] = meanings[self.role]
        return meanings

    def cells(self) -> set[int]:
        return set(self.meanings()[self.counts > 0].tolist()) - {Cell.EMPTY}

    def is_solid(self) -> bool:
        return any(cell >= Cell.SOLID for cell in self.cells())

    def make_not_solid(self, why: str) -> None:
        if self.layer.of_tiles:
            self.role = Role.ART
            self.why = why
        else:
            self.role = Cell.EMPTY
            self.why += f"; but {why}"
        self.overruled[Role.COLLISION] = Cell.DECOR


def choose_ground(drafts: list[Draft], grid: Grid, area: int) -> None:
    """Keep only the best evidence of what is solid, and never leave a map with none."""
    full = _BACKDROP * area
    unknown = [draft for draft in drafts if draft.plain and draft.role == Role.UNKNOWN]
    ground = [draft for draft in drafts if draft.plain and draft.role == Role.GROUND]
    colliding = [draft for draft in drafts if draft.has(Role.COLLISION)]
    rivals = [draft for draft in ground or unknown if draft.plain < full]
    if colliding and not _only_add_to(colliding, rivals, grid):
        _let_collision_decide(colliding, unknown + ground)
        return
    named_cells = sum(one.plain for one in ground) + sum(one.counts[Cell.SOLID] for one in drafts)
    fewest = min((draft.plain for draft in drafts if draft.plain), default=0)
    for draft in unknown:
        # A much larger layer stays solid: it is the main one, and the named ground is only a few
        # platforms.
        if draft.plain <= 3 * named_cells:
            draft.make_not_solid("no known word is in its name, and other layers are the ground")
        elif draft.plain >= full and (named_cells or fewest < draft.plain):
            draft.make_not_solid("it fills the map")
    if not any(draft.is_solid() for draft in drafts):
        _make_ground(drafts, full)


def narrowed_to_shapes(
    drafts: list[Draft], gids: dict[Layer, list[Grid]], shaped: list[int], grid: Grid
) -> list[Draft]:
    """In layers that are solid only for want of a name, a tile with no collision shape is art."""

    def narrow(draft: Draft) -> Draft:
        patches = []
        for patch, painted in zip(draft.patches, gids[draft.layer], strict=True):
            is_art = (patch.cells == Role.UNKNOWN) & ~np.isin(painted.cells & GID_MASK, shaped)
            patches.append(patch._replace(cells=np.where(is_art, np.uint8(Role.ART), patch.cells)))
        return replace(
            draft, patches=patches, why="only its tiles with a collision shape are solid"
        )

    narrowed = {draft: narrow(draft) for draft in drafts if shaped and draft.role == Role.UNKNOWN}
    if not any(draft.plain for draft in narrowed.values()):
        return drafts
    if 3 * _columns_with_floor([*narrowed.values()], grid) < _columns_with_floor([*narrowed], grid):
        return drafts  # Some games give shapes only to the exceptions, such as slopes.
    return [narrowed.get(draft, draft) for draft in drafts]


def _only_add_to(colliding: list[Draft], rivals: list[Draft], grid: Grid) -> bool:
    """Collision layers with little to stand on, such as a fence, are not the whole ground."""
    if not rivals or any(one.layer.of_tiles and one.counts[Role.COLLISION] for one in colliding):
        return False  # Tiles that say whether they collide leave no doubt.
    return 2 * _columns_with_floor(colliding, grid) < _columns_with_floor(rivals, grid)


def _columns_with_floor(drafts: list[Draft], grid: Grid) -> int:
    solid = grid._replace(cells=np.zeros(grid.cells.shape, bool))
    for draft in drafts:
        is_solid = draft.meanings() >= Cell.SOLID
        for patch in draft.patches:
            solid.under(patch)[is_solid[patch.cells]] = True
    return int(floors(solid.cells).any(axis=0).sum())


def _let_collision_decide(colliding: list[Draft], others: list[Draft]) -> None:
    """`others` would be solid in a map with no collision layer. Here they are only its art."""
    # Scenery often reuses the ground's tiles, and with them their properties.
    scenery = {Role.SCENERY}
    if any(draft.role in (Role.GROUND, Role.COLLISION) for draft in colliding):
        scenery |= {Role.ART, Role.FOREGROUND}
    deciding = [draft for draft in colliding if draft.role not in scenery] or colliding
    for draft in dict.fromkeys(colliding + others):
        if draft.surely_ground:
            continue
        if draft not in deciding:
            draft.make_not_solid(f"the layer {quote(deciding[0].layer.name)} decides what is solid")
        elif draft.layer.of_tiles and draft.counts[Role.COLLISION]:
            draft.why = "its tiles have a property or a class that says which of them collide"
            if draft in others:
                draft.role = Role.ART


def _make_ground(drafts: list[Draft], full: float) -> None:
    """Of the layers that were guessed to be decor, make the likeliest solid after all."""

    def likelihood(draft: Draft) -> tuple[bool, bool, int]:
        size = draft.plain or int(draft.counts[Role.SCENERY])
        return size < full, draft.role == Role.FOREGROUND, size

    if candidates := [draft for draft in drafts if draft.plain or draft.counts[Role.SCENERY]]:
        best = max(candidates, key=likelihood)
        best.role = Cell.SOLID
        best.why = "the map has no other ground"
        if not best.plain:
            best.overruled[Role.SCENERY] = Cell.SOLID
