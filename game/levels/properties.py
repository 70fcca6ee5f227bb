"""Tiled's custom properties, read as `world/level.py` declares them."""

import math
import unicodedata
from typing import Any

from game.errors import BadInput
from game.files.limits import MAX_TEXT_CHARACTERS
from game.files.text import canonical, unknown
from game.files.values import flag, number
from game.levels.markup import Node
from game.world.level import Kind, Property, properties


def plain_text(value: object) -> str:
    """Text that any font call accepts: of bounded length, with no control but the line break."""
    if not isinstance(value, str | int | float):
        return ""
    text = str(value).replace("\t", " ")
    if len(text) > MAX_TEXT_CHARACTERS:
        text = text[: MAX_TEXT_CHARACTERS - 1] + "\N{HORIZONTAL ELLIPSIS}"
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
            value = given[declared.name]
            if type_ is str and isinstance(value, str) and len(value) > MAX_TEXT_CHARACTERS:
                warnings.append(
                    f"{label}: {declared.name} is cut at {MAX_TEXT_CHARACTERS} characters"
                )
            try:
                fields[field] = _value(value, type_, declared)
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
