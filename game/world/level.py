"""A level as plain integers: a grid of cells and the things placed on it. y points down."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

TILE = 10_000
"""Sub-pixels in one tile. Every length in the world is a whole number of them."""

STEP_US = 8_000
"""One step: 125 Hz is exact in microseconds, and keeps input prompt even at 0.3x."""

STEPS_PER_SECOND = 1_000_000 // STEP_US


class Cell(IntEnum):
    EMPTY = 0
    DECOR = 1
    SPIKES = 2
    SOLID = 3  # This and all that follow can be stood on.
    CONVEYOR_LEFT = 4
    CONVEYOR_RIGHT = 5


class Kind(StrEnum):
    """The object classes of a map."""

    SPAWN = auto()
    GOAL = auto()
    COIN = auto()
    ENEMY = auto()
    TURRET = auto()
    CHECKPOINT = auto()
    COLD = auto()
    HINT = auto()
    MOVER = auto()


class LevelObject(NamedTuple):
    """One object of a map. Its box is in sub-pixels from the top left; a point has no size."""

    kind: Kind
    x: int
    y: int
    width: int = 0
    height: int = 0
    text: str = ""  # hint: what the sign says; "{jump}" stands for that action's key
    celsius: int = -20  # cold
    flying: bool = False  # enemy: patrols its box in the air, instead of walking on the ground
    dx: int = 0  # mover: how far it travels. turret: where it aims; only the signs count
    dy: int = 0
    period_steps: int = 2 * STEPS_PER_SECOND  # mover: there and back. turret: between shots
    delay_steps: int = 0  # mover, turret: how late its cycle runs

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


@dataclass(frozen=True, slots=True)
class Level:
    """Everything that a run needs from a map. `objects` holds at least one spawn."""

    name: str
    title: str
    width: int
    height: int
    cells: bytes  # one `Cell` each, row by row from the top
    objects: tuple[LevelObject, ...]

    def cell(self, column: int, row: int) -> int:
        """Beyond the map there are walls to the sides, and open air above and below."""
        if not 0 <= column < self.width:
            return Cell.SOLID
        if not 0 <= row < self.height:
            return Cell.EMPTY
        return self.cells[row * self.width + column]
