"""A map's objects as `LevelObject`s that the world can trust. Seconds become world steps here."""

import math
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from pytiled_parser import OrderedPair, Size, Tile, Tileset, tiled_object
from pytiled_parser.tiled_object import TiledObject

from game.errors import BadInput
from game.files.limits import MAX_COORDINATE_TILES, MAX_MAP_SIDE, MAX_TEXT_CHARACTERS
from game.files.text import canonical
from game.files.values import flag, number
from game.levels.tiled import Map
from game.world.level import STEPS_PER_SECOND, TILE, Kind, LevelObject

_KINDS = {kind.value: kind for kind in Kind}

# Property: the field that it sets, its least and greatest value, and field units in one of its own.
_NUMBERS = {
    "celsius": ("celsius", -273, 100, 1),
    "dx": ("dx", -MAX_MAP_SIDE, MAX_MAP_SIDE, TILE),
    "dy": ("dy", -MAX_MAP_SIDE, MAX_MAP_SIDE, TILE),
    "period": ("period_steps", 0.2, 3600, STEPS_PER_SECOND),
    "delay": ("delay_steps", 0, 3600, STEPS_PER_SECOND),
}
_READS = {
    Kind.HINT: ("text",),
    Kind.COLD: ("celsius",),
    Kind.ENEMY: ("flying",),
    Kind.MOVER: ("dx", "dy", "period", "delay"),
    Kind.TURRET: ("dx", "dy", "period", "delay"),
}


def find_tile(tiled: Map, gid: int) -> tuple[Tileset | None, Tile | None]:
    index = bisect_right(tiled.tilesets, gid, key=lambda tileset: tileset.firstgid)
    if not index:
        return None, None
    tileset = tiled.tilesets[index - 1]
    return tileset, (tileset.tiles or {}).get(gid - tileset.firstgid)


def class_of(tiled: Map, item: TiledObject) -> str:
    """As in the editor, a tile object with no class of its own takes its tile's."""
    tile = _tile_of(tiled, item)
    return item.class_ or (tile and tile.class_) or ""


def make_object(
    tiled: Map, item: TiledObject, offset: OrderedPair, warnings: list[str]
) -> LevelObject | None:
    """None if the object is of no class that the game knows."""
    names = class_of(tiled, item), item.name
    kind = next((_KINDS[key] for name in names if (key := canonical(name[:50])) in _KINDS), None)
    if kind is None:
        return None
    tile = _tile_of(tiled, item)
    properties: dict[str, object] = {**((tile and tile.properties) or {})}
    if isinstance(item, tiled_object.Text):
        properties["text"] = item.text
    properties |= item.properties
    fields = _fields(kind, properties, f"{kind} {item.id}", warnings)
    obj = LevelObject(kind, *_box(tiled, item, offset), **fields)
    if kind is Kind.TURRET and not obj.dx and not obj.dy:
        return obj._replace(dx=-TILE)
    return obj


def plain_text(value: object) -> str:
    """Text that any font call accepts: of bounded length, with no control but the line break."""
    if not isinstance(value, str | int | float):
        return ""
    text = str(value)[:MAX_TEXT_CHARACTERS].replace("\t", " ")
    return "".join(
        letter
        for letter in text
        if letter == "\n" or unicodedata.category(letter) not in ("Cc", "Cs")
    ).strip()


def _tile_of(tiled: Map, item: TiledObject) -> Tile | None:
    return find_tile(tiled, item.gid)[1] if isinstance(item, tiled_object.Tile) else None


def _fields(
    kind: Kind, properties: Mapping[str, object], label: str, warnings: list[str]
) -> dict[str, Any]:
    """A wrong value falls back alone: a map made for another game may use the same names."""
    fields: dict[str, Any] = {}
    for name in _READS.get(kind, ()):
        if name in properties:
            try:
                fields |= _field(name, properties[name])
            except BadInput as error:
                warnings.append(f"{label}: {name}: {error}; using the default")
    return fields


def _field(name: str, value: object) -> dict[str, object]:
    if name == "text":
        return {"text": plain_text(value)}
    if name == "flying":
        return {"flying": flag(value)}
    field, least, most, scale = _NUMBERS[name]
    # Tiled may write 0.1 as 0.100000001, which must not tip a half the other way.
    return {field: math.floor(round(number(value, least, most) * scale, 3) + 0.5)}


def _box(tiled: Map, item: TiledObject, offset: OrderedPair) -> tuple[int, int, int, int]:
    """The upright box round the object as the editor draws it, in sub-pixels."""
    turn = math.radians(item.rotation % 360)
    cos, sin = round(math.cos(turn), 12), round(math.sin(turn), 12)  # the same on every machine
    x, y = item.coordinates.x + offset.x, item.coordinates.y + offset.y
    points = _outline(tiled, item)
    xs = [(x + u * cos - v * sin) / tiled.tile_size.width for u, v in points]
    ys = [(y + u * sin + v * cos) / tiled.tile_size.height for u, v in points]
    if max(map(abs, xs + ys)) > MAX_COORDINATE_TILES:
        raise BadInput(
            f"object {item.id} is too far out: the limit is {MAX_COORDINATE_TILES:,} cells"
        )
    left, top, right, bottom = (round(at * TILE) for at in (min(xs), min(ys), max(xs), max(ys)))
    return left, top, right - left, bottom - top


def _outline(tiled: Map, item: TiledObject) -> list[tuple[float, float]]:
    """The corners in pixels from the object's own origin, before it is rotated."""
    if isinstance(item, tiled_object.Polygon):
        return list(item.points)
    width, height = item.size
    left = top = 0.0
    if isinstance(item, tiled_object.Tile):
        tileset, tile = find_tile(tiled, item.gid)
        image = Size(
            (tile and tile.width) or (tileset and tileset.tile_width) or tiled.tile_size.width,
            (tile and tile.height) or (tileset and tileset.tile_height) or tiled.tile_size.height,
        )
        # Old maps give a tile object no size of its own.
        width, height = width or image.width, height or image.height
        origin = (tileset and tileset.alignment) or "unspecified"
        origin = "bottomleft" if origin == "unspecified" else origin
        left = 0 if origin.endswith("left") else -width / (1 if origin.endswith("right") else 2)
        top = 0 if origin.startswith("top") else -height / (1 if origin.startswith("bottom") else 2)
        if tileset and tileset.tile_offset:  # It stretches with the image.
            left += tileset.tile_offset.x * width / image.width
            top += tileset.tile_offset.y * height / image.height
    return [(left + u, top + v) for u in (0, width) for v in (0, height)]
