"""JSON as programs write it, and as people type it."""

import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from game.errors import BadInput
from game.files.limits import MAX_NESTING
from game.files.values import shows_decimal_comma

Table = dict[str, Any]

# What people type but JSON forbids. JSON5 libraries do not fit: they refuse `0,7` and `True`.
# Strings are matched first, so that nothing inside one is changed.
_STRING = r'(?P<string>"(?:[^"\\]|\\.)*+"?)'
_COMMENTS = re.compile(rf"{_STRING} | //[^\n]* | /\*.*?(?:\*/|\Z)", re.VERBOSE | re.DOTALL)
_TYPOS = re.compile(
    rf"""{_STRING}
      | (?P<colon>:\s*+) (?P<number>-?\d++ (?:(?:,\d++)++(?:\.\d++)? | \.000\b))
      | (?P<word>\b(?:true|false|null)\b)
      | ,(?=\s*+[]}}])""",
    re.VERBOSE | re.IGNORECASE,
)


class Typed(NamedTuple):
    table: Table
    has_comments: bool
    repeated_keys: list[str]  # Of each, only the last value is in the table.


def parse_json(text: str, make_table: Callable[[list[Any]], Table] | None = None) -> Table:
    try:
        node = json.loads(text, object_pairs_hook=make_table)
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno}: broken JSON: {error.msg}") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise BadInput("a number in it has too many digits") from None
    if not isinstance(node, dict):
        raise BadInput("not a JSON object")
    return node


def parse_typed_json(text: str) -> Typed:
    """Also reads comments, trailing commas, `True`, and a decimal comma after a key."""
    if not text.strip():
        raise BadInput("it is empty")
    repeated_keys: list[str] = []

    def make_table(pairs: list[tuple[str, Any]]) -> Table:
        table = dict(pairs)
        if len(table) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            repeated_keys.extend(key for key in table if counts[key] > 1)
        return table

    bare = _COMMENTS.sub(_blank_out, text)
    table = parse_json(_TYPOS.sub(_correct, bare), make_table)
    _check_depth(table)
    return Typed(table, bare != text, repeated_keys)


def _blank_out(found: re.Match[str]) -> str:
    """A comment leaves its line ends, so that an error names the right line."""
    if found[0].startswith("/*") and not found[0].endswith("*/"):
        raise BadInput("a comment opens with /* and is never closed")
    return found["string"] or " " + "\n" * found[0].count("\n")


def _correct(typo: re.Match[str]) -> str:
    if (number := typo["number"]) is None:
        return typo["string"] or (typo["word"] or "").lower()
    if shows_decimal_comma([number]):
        return typo["colon"] + number.replace(",", ".")
    # As text, `10,000` or `10.000` reaches the check of its field, and is refused alone.
    return f'{typo["colon"]}"{number}"'


def _check_depth(table: Table) -> None:
    """Unknown keys are written back, and Python can read deeper nesting than it can write."""
    level: list[Table | list[object]] = [table]
    for _ in range(MAX_NESTING):
        groups = (group.values() if isinstance(group, dict) else group for group in level)
        level = [item for group in groups for item in group if isinstance(item, dict | list)]
    if level:
        raise _too_deep()


def _too_deep() -> BadInput:
    return BadInput(f"nested too deeply: the limit is {MAX_NESTING} levels")
