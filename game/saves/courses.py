"""A course is all that decides how a level plays. Only runs on one course are compared.

A new field of `Level` or `LevelObject` leaves every course as it was while it has its default.
If a new field or kind of object is only for show, add its name to `_FOR_SHOW`.
"""

import hashlib
import json
from dataclasses import fields

from game.world.level import Cell, Level, LevelObject
from game.world.tuning import Tuning, added_since

_FOR_SHOW = {"name", "title", "theme", "hint", "text"}
"""The fields, and kinds of object, that the rules never read."""

_RULE_FIXES = {"lifts_catch_jumps", *added_since(2)}
"""The tuning that only switches on a fix to a rule. A fix does not make a new course."""

_WITHOUT_DECOR = bytes.maketrans(bytes([Cell.DECOR]), bytes([Cell.EMPTY]))


def course_of(level: Level, tuning: Tuning) -> str:
    """A short digest. It is stored in progress.json, so what goes into it must never change."""
    level_fields = {
        field.name: getattr(level, field.name)
        for field in fields(level)
        if field.compare
        and field.name not in _FOR_SHOW
        and getattr(level, field.name) != field.default
    }
    level_fields["cells"] = level.cells.translate(_WITHOUT_DECOR).hex()
    level_fields["objects"] = [_object(obj) for obj in level.objects if obj.kind not in _FOR_SHOW]
    numbers = {name: value for name, value in tuning._asdict().items() if name not in _RULE_FIXES}
    text = json.dumps([level_fields, numbers], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _object(obj: LevelObject) -> dict[str, object]:
    return {
        name: value
        for name, value in obj._asdict().items()
        if name not in _FOR_SHOW and value != obj._field_defaults.get(name)
    }
