"""Numbers and booleans as people type them. A wrong value raises `BadInput`."""

import re
from collections.abc import Iterable
from decimal import Decimal

from game.errors import BadInput
from game.files.text import quote

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})(e[+-]?\d{1,3})?", re.I)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3}){1,9}(\.\d{0,30})?")
_THOUSANDS_WITH_POINT = re.compile(r"[+-]?[1-9]\d{0,2}\.000")
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True)
_FLAGS |= dict.fromkeys(("false", "no", "off", "0"), False)


def parse_number(word: str, *, decimal_comma: bool = False) -> Decimal:
    """A finite number, exactly, with a decimal point or a decimal comma.

    `1,500` could mean either of two numbers, so it needs `decimal_comma`.
    """
    if _THOUSANDS.fullmatch(word):
        whole = word.replace(",", "")
        if not _NUMBER.fullmatch(word):
            raise BadInput(f"{quote(word)} has commas between its thousands: write {whole}")
        if not decimal_comma:
            decimal = word.replace(",", ".").rstrip("0").rstrip(".")
            raise BadInput(f"the comma in {quote(word)} is ambiguous: write {whole} or {decimal}")
    if not _NUMBER.fullmatch(word):
        raise BadInput(f"{quote(word)} is not a number")
    return Decimal(word.replace(",", "."))


def shows_decimal_comma(words: Iterable[str]) -> bool:
    """Whether any is a number such as `0,5`, whose comma cannot be one between thousands."""
    return any(
        "," in word[:-1] and _NUMBER.fullmatch(word) and not _THOUSANDS.fullmatch(word)
        for word in words
    )


def number(value: object, least: float, most: float) -> float:
    found = float(parse_number(_word(value)))
    if not least <= found <= most:
        raise BadInput(f"{found:g} is not from {least:,} to {most:,}")
    return found


def integer(value: object, least: int, most: int) -> int:
    if _THOUSANDS_WITH_POINT.fullmatch(word := _word(value)):
        choices = f"{word.replace('.', '')} or {word.removesuffix('.000')}"
        raise BadInput(f"the point in {quote(word)} is ambiguous: write {choices}")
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
