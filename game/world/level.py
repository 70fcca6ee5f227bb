"""A level as plain integers: a grid of cells and the objects placed on it. y points down.

To add a property to an object or to the map, add a field with a `Property` and a default to
`LevelObject` or `Level`. The map reader and the replay files follow from that, and a map or
replay that lacks the property gets the default.
"""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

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
    SWITCH = auto()
    DOOR = auto()
    BLADE = auto()
    CHARGER = auto()
    CAMERA = auto()  # These are kept in `Level.cameras`, where the rules never see them.


class Property(NamedTuple):
    """How a field is set in Tiled. The field is an `int`, a `bool`, a `str` or a `StrEnum`."""

    name: str
    kinds: tuple[Kind, ...] = ()  # the objects that read it; none for a property of the map
    least: float = 0  # the range of a number, in Tiled's unit; it includes the default
    most: float = 0
    scale: int = 1  # how many of the field's units make one of Tiled's


@cache
def properties(owner: type) -> list[tuple[str, Any, Property]]:
    """The name, type and `Property` of each field of `LevelObject` or `Level` that has one."""
    fields: Any = ((name, *get_args(hint)) for name, hint in owner.__annotations__.items())
    return [one for one in fields if isinstance(one[-1], Property)]


_MACHINES = (Kind.MOVER, Kind.TURRET, Kind.BLADE)
_SECONDS = 0, 3600, STEPS_PER_SECOND


class LevelObject(NamedTuple):
    """One object of a map. Its box is in sub-pixels from the top left; a point has no size."""

    kind: Kind
    x: int
    y: int
    width: int = 0
    height: int = 0
    # What a sign says. "{jump}" stands for that action's key.
    text: Annotated[str, Property("text", (Kind.HINT,))] = ""
    # The sign gives an answer away, so it waits until the player is stuck.
    when_stuck: Annotated[bool, Property("when_stuck", (Kind.HINT,))] = False
    celsius: Annotated[int, Property("celsius", (Kind.COLD,), -273, 100)] = -20
    # A flying enemy patrols its box, instead of walking on the ground.
    flying: Annotated[bool, Property("flying", (Kind.ENEMY,))] = False
    # How far a mover or a blade travels, or where a turret aims (there, only the signs count).
    dx: Annotated[int, Property("dx", _MACHINES, -10_000, 10_000, TILE)] = 0
    dy: Annotated[int, Property("dy", _MACHINES, -10_000, 10_000, TILE)] = 0
    # The trip there and back, or the time between a turret's shots; and how late it runs.
    period_steps: Annotated[int, Property("period", _MACHINES, 0.2, 3600, STEPS_PER_SECOND)] = 250
    delay_steps: Annotated[int, Property("delay", _MACHINES, *_SECONDS)] = 0
    # A switch opens the doors that have its link: for this long, or with 0, for good.
    link: Annotated[str, Property("link", (Kind.SWITCH, Kind.DOOR, Kind.GOAL))] = ""
    open_steps: Annotated[int, Property("open", (Kind.SWITCH,), *_SECONDS)] = 0
    # A rewind leaves it alone.
    timeless: Annotated[bool, Property("timeless", (Kind.SWITCH, Kind.BLADE))] = False
    # A killed enemy comes back once the player is on the ground again.
    returns: Annotated[bool, Property("returns", (Kind.ENEMY,))] = False
    # A checkpoint never replaces one with a higher order.
    order: Annotated[int, Property("order", (Kind.CHECKPOINT,), 0, 10_000)] = 0
    # The time that a respawn here gets once the deadline has passed; with 0, the whole deadline.
    retry_steps: Annotated[int, Property("retry", (Kind.CHECKPOINT,), *_SECONDS)] = 0
    # With more than 0, a goal is the hub of a clock face of this radius: see hub.py.
    clock_radius: Annotated[int, Property("clock_radius", (Kind.GOAL,), 0, 16, TILE)] = 0

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2


@dataclass(frozen=True, slots=True)
class Level:
    """Everything that a run needs from a map. `objects` holds at least one spawn."""

    name: str
    title: Annotated[str, Property("title")]
    width: int
    height: int
    cells: bytes  # one `Cell` each, row by row from the top
    objects: tuple[LevelObject, ...]
    theme: Annotated[str, Property("theme")] = ""  # chooses the look; the rules never read it
    deadline_steps: Annotated[int, Property("deadline", (), *_SECONDS)] = 0  # 0 is none
    # Boxes that the camera shows whole while the player is in them.
    cameras: tuple[LevelObject, ...] = field(default=(), compare=False)
    # For the map's author: the guesses, the mistakes and each object's name. No replay has them.
    guesses: str = field(default="", compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    labels: tuple[str, ...] = field(default=(), compare=False)

    def cell(self, column: int, row: int) -> int:
        """Beyond the map there are walls to the sides, and open air above and below."""
        if not 0 <= column < self.width:
            return Cell.SOLID
        if not 0 <= row < self.height:
            return Cell.EMPTY
        return self.cells[row * self.width + column]
