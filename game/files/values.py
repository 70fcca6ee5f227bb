"""Numbers and booleans as people type them. A wrong value raises `BadInput`."""

from game.errors import BadInput
from game.files.text import parse_number, quote

_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True)
_FLAGS |= dict.fromkeys(("false", "no", "off", "0"), False)


def number(value: object, least: float, most: float) -> float:
    found = float(parse_number(_word(value)))
    if not least <= found <= most:
        raise BadInput(f"{found:g} is not from {least:,} to {most:,}")
    return found


def integer(value: object, least: int, most: int) -> int:
    found = number(value, least, most)
    if not found.is_integer():
        raise BadInput(f"{found:g} is not a whole number")
    return int(found)


def flag(value: object) -> bool:
    if _word(value) not in _FLAGS:
        raise BadInput(f"{quote(value)} is neither true nor false")
    return _FLAGS[_word(value)]


def _word(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise BadInput(f"{quote(value)} is not a single value")
    return str(value)[:100].strip().casefold()
