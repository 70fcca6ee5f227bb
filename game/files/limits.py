"""Every limit on what the game reads. Each is far above real use, and cheap to check.

Input must also be a regular file, not a pipe or a device, and XML may not declare entities.
"""

from collections.abc import Sequence

from game.errors import BadInput
from game.world.level import Kind, LevelObject
from game.world.replay import MOST_STEPS

MAX_FILE_BYTES = 8 * 2**20
"""A script, a replay, or a map together with its tilesets and templates."""

MAX_STORED_BYTES = 2**20
"""Settings or progress: room for the records of some ten thousand levels."""

MAX_CAPTURE_BYTES = 64 * 2**20
"""A frame-time file: PresentMon writes some 300 bytes for each frame."""

MAX_MAP_FILES = 500
MAX_MAP_ELEMENTS = 400_000
"""XML tags and attributes, or JSON lists, objects and keys: each costs far more than its bytes."""

MAX_MAP_SIDE = 10_000
MAX_MAP_CELLS = 2**20
MAX_LAYER_CELLS = 2**22
"""Over all visible layers. At four bytes a cell, this also bounds what is decompressed."""

MAX_LAYERS = 1_000
MAX_CHUNKS = 2**14
MAX_TILESETS = 500
MAX_LISTED_TILES = 50_000  # tiles that tilesets describe one by one
MAX_NESTING = 32  # of groups in a map, or of lists and objects in settings or progress
MAX_OBJECTS = 10_000
MAX_CLOCK_FACES = 100
MAX_COLD_ZONES = 1_000
MAX_CAMERAS = 200
MAX_CAMERA_TILES = 44, 22  # Objects further than this from the player may be asleep.
MAX_PROPERTIES = 100_000
"""Properties and polygon points over all objects: a template can repeat its own many times."""

MAX_COORDINATE_TILES = 1_000_000  # an object's distance from the origin
MAX_TEXT_CHARACTERS = 500  # of a hint or a title. A longer one is cut, not refused.

MAX_SCRIPT_LINES = 100_000
MAX_FRAME_LINES = 250_000
MAX_SECONDS = 10_000_000
"""A script's last instant, or one frame's interval: more than a hundred days."""

MAX_REPLAY_STEPS = MOST_STEPS
MAX_REPLAY_BYTES = 16 * 2**20  # once unpacked

MAX_FPS = 10_000  # a cap, or the mean rate of a frame-time file
MAX_WINDOW = 8192
"""Pixels on each side."""


def within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInput(f"too many {what}: the limit is {limit:,}")


def check_costly_objects(objects: Sequence[LevelObject]) -> None:
    """Each of these is drawn from hundreds of parts, and can fill the picture."""
    faces = sum(obj.clock_radius > 0 for obj in objects)
    within(faces, MAX_CLOCK_FACES, "goals with a clock_radius")
    within(sum(obj.kind is Kind.COLD for obj in objects), MAX_COLD_ZONES, "cold zones")
