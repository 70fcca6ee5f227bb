"""Which layers of another game's map are solid, once all of them have been seen."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from game.files.text import quote
from game.levels.conventions import Role
from game.levels.grid import Grid
from game.levels.tiled import Layer
from game.world.level import Cell

_CELLS: dict[int, Cell] = {cell: cell for cell in Cell} | {  # Any other role is decor.
    Role.UNKNOWN: Cell.SOLID,
    Role.GROUND: Cell.SOLID,
    Role.COLLISION: Cell.SOLID,
    Role.HAZARD: Cell.SPIKES,
    Role.COIN: Cell.EMPTY,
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
    overruled: dict[int, Cell] = field(default_factory=dict)  # exceptions to `_CELLS`

    def __post_init__(self) -> None:
        self.counts = np.zeros(256, int)  # of each mark
        for patch in self.patches:
            self.counts += np.bincount(patch.cells.ravel(), minlength=256)
        self.plain = int(self.counts[Role.UNKNOWN])  # cells that go by the layer's role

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


def choose_ground(drafts: list[Draft], area: int, has_own_spawn: bool) -> None:
    """Keep only the best evidence of what is solid, and never leave a map with none."""

    def not_solid(draft: Draft, why: str) -> None:
        if draft.layer.of_tiles:
            draft.role, draft.why = Role.ART, why
        else:
            draft.role, draft.why = Cell.EMPTY, f"{draft.why}; but {why}"
        draft.overruled[Role.COLLISION] = Cell.DECOR

    full = _BACKDROP * area
    filled = [draft for draft in drafts if draft.plain]
    unknown = [draft for draft in filled if draft.role == Role.UNKNOWN]
    ground = [draft for draft in filled if draft.role == Role.GROUND]
    if deciding := [draft for draft in drafts if draft.has(Role.COLLISION)]:
        # Scenery often reuses the ground's tiles, and with them their properties.
        scenery = {Role.SCENERY}
        if any(draft.role in (Role.GROUND, Role.COLLISION) for draft in deciding):
            scenery |= {Role.ART, Role.FOREGROUND}
        deciding = [draft for draft in deciding if draft.role not in scenery] or deciding
        for draft in drafts:
            if draft not in deciding and (draft in unknown + ground or draft.has(Role.COLLISION)):
                not_solid(draft, f"the layer {quote(deciding[0].layer.name)} decides what is solid")
            elif draft.layer.of_tiles and draft.counts[Role.COLLISION]:
                draft.why = "its tiles have a property or a class that says which of them collide"
                if draft in unknown + ground:
                    draft.role = Role.ART
        return
    named_cells = sum(one.plain for one in ground) + sum(one.counts[Cell.SOLID] for one in drafts)
    fewest = min((draft.plain for draft in filled), default=0)
    for draft in unknown:
        # A much larger layer stays solid: it is the main one, and the named ground is only a few
        # platforms. So does every layer of a map with our own `spawn`, which is probably being
        # made for this game and should not change when it gets its goal.
        if draft.plain <= 3 * named_cells and not has_own_spawn:
            not_solid(draft, "no known word is in its name, and other layers are the ground")
        elif draft.plain >= full and (named_cells or fewest < draft.plain):
            not_solid(draft, "it fills the map")
    if not any(cell >= Cell.SOLID for draft in drafts for cell in draft.cells()):
        _make_ground(drafts, full)


def _make_ground(drafts: list[Draft], full: float) -> None:
    """Of the layers that were guessed to be decor, make the likeliest solid after all."""

    def likelihood(draft: Draft) -> tuple[bool, bool, int]:
        size = draft.plain or int(draft.counts[Role.SCENERY])
        return size < full, draft.role == Role.FOREGROUND, size

    if candidates := [draft for draft in drafts if draft.plain or draft.counts[Role.SCENERY]]:
        best = max(candidates, key=likelihood)
        best.role, best.why = Cell.SOLID, "the map has no other ground"
        if not best.plain:
            best.overruled[Role.SCENERY] = Cell.SOLID
