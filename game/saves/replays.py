"""Replay files: gzipped JSON, read as data and never run.

    format, version   "block-dash replay", and 1
    rules             the version of the rules that it ran under: see world/tuning.py
    seed              scatters the sparks, and nothing else. The game always writes 0
    tuning            every number of `Tuning`, by name
    level             `name`, the map's properties, `width`, `height`, `cells` (a byte each, in
                      base64), `things` (the objects) and `cameras` (absent from older files)
    steps             how many commands there are
    commands          run lengths: a command, its count, the next command, and so on
    hashes            the state's hash after every 125 steps, and then at the end

A command is the sum of: left 1, right 2, jump 4, focus 8, rewind 16, jump pressed 32 and
dash pressed 64.
"""

import base64
import gzip
import json
import zlib
from itertools import groupby
from pathlib import Path
from typing import Any

from game.errors import BadInput
from game.files import limits
from game.files.json_text import parse_json
from game.files.text import naming, quote, read_bytes
from game.files.writing import write_atomically
from game.levels.properties import plain_text
from game.world.level import STEPS_PER_SECOND, TILE, Cell, Kind, Level, LevelObject, properties
from game.world.replay import Replay
from game.world.rules import RECENT_STEPS
from game.world.state import Button
from game.world.tuning import RULES_VERSION, Tuning, added_since

FORMAT = "block-dash replay"
VERSION = 1
_FURTHEST = 2 * limits.MAX_COORDINATE_TILES * TILE
_MOST_TUNING = 20_000
_TUNING_RANGES = {  # The others run from 0.
    "full_energy": (1, _MOST_TUNING),
    "death_steps": (1, RECENT_STEPS),  # A death is drawn from its event.
    "mild_celsius": (-273, _MOST_TUNING),
}


class NewerReplay(BadInput):
    """A later release wrote it, so it is not damaged and must be left alone."""


def save_replay(path: Path, replay: Replay) -> None:
    level = replay.level
    runs = [(command, len(list(group))) for command, group in groupby(replay.commands)]
    node = {
        "format": FORMAT,
        "version": VERSION,
        "rules": RULES_VERSION,
        "seed": replay.seed,
        "tuning": replay.tuning._asdict(),
        "level": {
            "name": level.name,
            **{field: getattr(level, field) for field, _, _ in properties(Level)},
            "width": level.width,
            "height": level.height,
            "cells": base64.b64encode(level.cells).decode(),
            "things": [obj._asdict() for obj in level.objects],
            "cameras": [box._asdict() for box in level.cameras],
        },
        "steps": len(replay.commands),
        "commands": [number for run in runs for number in run],
        "hashes": replay.hashes,
    }
    write_atomically(path, gzip.compress(json.dumps(node, separators=(",", ":")).encode(), mtime=0))


def load_replay(path: Path) -> Replay:
    with naming(path):
        node = _unpack(read_bytes(path))
        if node.get("format") != FORMAT:
            raise BadInput("this is not a Block Dash replay")
        found = _integer(node, "version", 1, 10**9), _integer(node, "rules", 1, 10**9)
    if found[0] > VERSION or found[1] > RULES_VERSION:
        raise NewerReplay(
            f"{path}: the replay is from a newer Block Dash (format {found[0]}, rules {found[1]}; "
            f"this one has format {VERSION}, rules {RULES_VERSION})"
        )
    with naming(path):
        commands = _commands(node)
        hashes = _part(node, "hashes", list)
        if list(map(type, hashes)) != [str] * (len(commands) // STEPS_PER_SECOND + 1):
            raise _damaged("hashes")
        level = _level(_part(node, "level", dict))
        tuning = _tuning(_part(node, "tuning", dict) | added_since(found[1]))
        return Replay(level, tuning, _integer(node, "seed", 0, 2**63), commands, tuple(hashes))


def _unpack(data: bytes) -> dict[str, Any]:
    if not data:
        raise BadInput("the replay is empty")
    if not b"\x1f\x8b".startswith(data[:2]):
        raise BadInput("this is not a Block Dash replay")
    stream = zlib.decompressobj(wbits=31)
    try:
        text = stream.decompress(data, limits.MAX_REPLAY_BYTES + 1)
    except zlib.error as error:
        raise BadInput(f"the replay is damaged ({error})") from error
    limits.within(len(text), limits.MAX_REPLAY_BYTES, "bytes once unpacked")
    if not stream.eof:
        raise BadInput("the replay is cut short")
    return parse_json(text.decode(errors="replace"))


def _damaged(key: str) -> BadInput:
    return BadInput(f"the replay is damaged: {quote(key)} is missing or wrong")


def _part(node: object, key: str, kind: type) -> Any:
    value = node.get(key) if isinstance(node, dict) else None
    if type(value) is not kind:
        raise _damaged(key)
    return value


def _integer(node: object, key: str, least: int, most: int) -> int:
    value: int = _part(node, key, int)
    if not least <= value <= most:
        raise _damaged(key)
    return value


def _commands(node: dict[str, Any]) -> bytes:
    """The declared length is checked before anything of that length is made."""
    steps = _part(node, "steps", int)
    numbers = _part(node, "commands", list)
    limits.within(steps, limits.MAX_REPLAY_STEPS, "steps")
    commands = numbers[::2]
    counts = numbers[1::2]
    if (
        len(commands) != len(counts)
        or not all(type(number) is int and number >= 0 for number in numbers)
        or max(commands, default=0) > sum(Button)
        or sum(counts) != steps
    ):
        raise _damaged("commands")
    return b"".join(bytes([command]) * n for command, n in zip(commands, counts, strict=True))


def _tuning(node: dict[str, Any]) -> Tuning:
    ranges = dict.fromkeys(Tuning._fields, (0, _MOST_TUNING)) | _TUNING_RANGES
    return Tuning(**{name: _integer(node, name, *ranges[name]) for name in ranges})


def _level(node: dict[str, Any]) -> Level:
    width, height = (_integer(node, side, 1, limits.MAX_MAP_SIDE) for side in ("width", "height"))
    limits.within(width * height, limits.MAX_MAP_CELLS, "cells")
    try:
        cells = base64.b64decode(_part(node, "cells", str), validate=True)
    except ValueError as error:
        raise _damaged("cells") from error
    if len(cells) != width * height or max(cells) > max(Cell):
        raise _damaged("cells")
    listed = _part(node, "things", list)
    limits.within(len(listed), limits.MAX_OBJECTS + 1, "objects")
    objects = tuple(map(_object, listed))
    limits.check_costly_objects(objects)
    if not any(obj.kind is Kind.SPAWN for obj in objects):
        raise _damaged("spawn")
    name = plain_text(_part(node, "name", str))
    fields: dict[str, Any] = {"title": name} | _properties(node, Level)
    if "cameras" in node:
        boxes = _part(node, "cameras", list)
        limits.within(len(boxes), limits.MAX_CAMERAS, "cameras")
        fields["cameras"] = tuple(map(_object, boxes))
    return Level(name, width=width, height=height, cells=cells, objects=objects, **fields)


def _object(node: Any) -> LevelObject:
    kind = _choice(node, "kind", Kind)
    x, y = (_integer(node, key, -_FURTHEST, _FURTHEST) for key in ("x", "y"))
    width, height = (_integer(node, key, 0, _FURTHEST) for key in ("width", "height"))
    return LevelObject(kind, x, y, width, height, **_properties(node, LevelObject))


def _properties(node: dict[str, Any], owner: type) -> dict[str, Any]:
    """One that is absent was added after the replay was made, and keeps its default."""
    fields: dict[str, Any] = {}
    for field, type_, (_, _, least, most, scale) in properties(owner):
        if field not in node:
            continue
        if type_ is int:
            fields[field] = _integer(node, field, round(least * scale), round(most * scale))
        elif type_ is str:
            fields[field] = plain_text(_part(node, field, str))
        else:
            fields[field] = (_part if type_ is bool else _choice)(node, field, type_)
    return fields


def _choice(node: object, key: str, choices: Any) -> Any:
    if (word := _part(node, key, str)) not in set(choices):
        raise _damaged(key)
    return choices(word)
