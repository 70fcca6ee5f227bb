"""A map's objects as `LevelObject`s: pixels become sub-pixels, and seconds become world steps."""

import math
import unicodedata
from typing import Any

from game.errors import BadInput
from game.files.limits import MAX_COORDINATE_TILES, MAX_TEXT_CHARACTERS
from game.files.text import canonical, unknown
from game.files.values import flag, number
from game.levels.markup import Node
from game.levels.tiled import Map, Object
from game.world.level import TILE, Kind, LevelObject, Property, properties

_KINDS = {kind.value: kind for kind in Kind}


def make_object(tiled: Map, item: Object, warnings: list[str]) -> LevelObject | None:
    """None if the object is of no class that the game knows."""
    kind = _KINDS.get(canonical(item.class_[:50])) or _KINDS.get(canonical(item.name[:50]))
    if kind is None:
        return None
    fields = read_properties(LevelObject, kind, item.properties, f"{kind} {item.id}", warnings)
    obj = LevelObject(kind, *_box(tiled, item), **fields)
    return obj._replace(dx=-TILE) if kind is Kind.TURRET and not obj.dx and not obj.dy else obj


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


def read_properties(
    owner: type, kind: Kind | None, given: Node, label: str, warnings: list[str]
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


def _box(tiled: Map, item: Object) -> tuple[int, int, int, int]:
    """The upright box round the object as the editor draws it, in sub-pixels."""
    turn = math.radians(item.degrees % 360)
    cos, sin = round(math.cos(turn), 12), round(math.sin(turn), 12)  # the same on every machine
    xs = [(item.origin[0] + u * cos - v * sin) / tiled.tile_size[0] for u, v in item.outline]
    ys = [(item.origin[1] + u * sin + v * cos) / tiled.tile_size[1] for u, v in item.outline]
    if max(map(abs, xs + ys)) > MAX_COORDINATE_TILES:
        raise BadInput(
            f"object {item.id} is too far out: the limit is {MAX_COORDINATE_TILES:,} cells"
        )
    left, top, right, bottom = (round(at * TILE) for at in (min(xs), min(ys), max(xs), max(ys)))
    return left, top, right - left, bottom - top
