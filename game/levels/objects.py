"""A map's objects as `LevelObject`s that the world can trust. Seconds become world steps here."""

import math
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from pytiled_parser import OrderedPair, Size, Tile, Tileset, tiled_object
from pytiled_parser.tiled_object import TiledObject

from game.errors import BadInput
from game.files.limits import MAX_COORDINATE_TILES, MAX_TEXT_CHARACTERS
from game.files.text import canonical, unknown
from game.files.values import flag, number
from game.levels.tiled import Map
from game.world.level import TILE, Kind, LevelObject, Property, properties

_KINDS = {kind.value: kind for kind in Kind}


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
    given: dict[str, object] = {**((tile and tile.properties) or {})}
    if isinstance(item, tiled_object.Text):
        given["text"] = item.text
    given |= item.properties
    fields = read_properties(LevelObject, kind, given, f"{kind} {item.id}", warnings)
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


def read_properties(
    owner: type, kind: Kind | None, given: Mapping[str, object], label: str, warnings: list[str]
) -> dict[str, Any]:
    """A wrong value only warns, since a map made for another game may use the same names."""
    fields = {}
    for field, type_, declared in properties(owner):
        if declared.name in given and (kind is None or kind in declared.kinds):
            try:
                fields[field] = _value(given[declared.name], type_, declared)
            except BadInput as error:
                warnings.append(f"{label}: {declared.name}: {error}; using the default")
    return fields


def _value(value: object, type_: Any, declared: Property) -> object:
    if type_ is int:
        scaled = number(value, declared.least, declared.most) * declared.scale
        # Tiled may write 0.1 as 0.100000001, which must not tip a half the other way.
        return math.floor(round(scaled, 3) + 0.5)
    if type_ is bool:
        return flag(value)
    text = plain_text(value)
    if type_ is not str and canonical(text) not in set(type_):
        raise unknown(declared.name, text, type_)
    return text if type_ is str else type_(canonical(text))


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
