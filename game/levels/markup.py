"""Tiled's XML and JSON files, both read into the dictionaries of its JSON format.

A `Node` may hold anything, and XML makes every value a string, so values are taken out through the
checking getters at the end of this file.
"""

import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import errors

from game.errors import BadInput
from game.files import limits
from game.files.json_text import parse_json
from game.files.stamps import Stamp, stamp
from game.files.text import ENCODINGS, XML_ENCODINGS, decode, quote, read_bytes

Node = dict[str, Any]

_JSON_SUFFIXES = ".json", ".tmj", ".tsj", ".tj"
_LAYER_TAGS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


class Sources:
    """The files of one map: each is read once, and the size limits apply to them together."""

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp] = {}
        self._nodes: dict[Path, Node] = {}
        self._bytes = 0  # in all the files read so far
        self._elements = 0  # likewise: see `limits.MAX_MAP_ELEMENTS`

    def read(self, path: Path, kind: str) -> Node:
        """`kind` is "map", "tileset" or "template"."""
        if path not in self._nodes:
            limits.within(len(self.stamps) + 1, limits.MAX_MAP_FILES, "files in one map")
            # Before the read, so that a save in the middle of it shows as a change.
            self.stamps[path] = stamp(path)
            self._nodes[path] = self._parse(path)
        found = self._nodes[path].get("type", kind)
        if found != kind:
            raise BadInput(f"not a Tiled {kind}, but a {quote(found)}")
        return self._nodes[path]

    def _parse(self, path: Path) -> Node:
        data = read_bytes(path)
        self._bytes += len(data)
        limits.within(self._bytes, limits.MAX_FILE_BYTES, "bytes in one map's files")
        is_json = path.suffix.lower() in _JSON_SUFFIXES
        text = decode(data, path, ENCODINGS if is_json else XML_ENCODINGS)
        opening = text.lstrip()[:1]
        if opening not in ("<", "{"):
            raise BadInput("not a file from Tiled" if opening else "the file is empty")
        self._elements += sum(map(text.count, "<=" if opening == "<" else "{[:"))
        limits.within(self._elements, limits.MAX_MAP_ELEMENTS, "elements")
        return _parse_xml(text) if opening == "<" else parse_json(text)


def _parse_xml(text: str) -> Node:
    # With either, a few bytes can expand to gigabytes. Tiled writes neither.
    if "<!ENTITY" in text or "<!ATTLIST" in text:
        raise BadInput("XML entity and attribute declarations are not allowed")
    body = text.lstrip()
    try:
        root = ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(body))
        raise BadInput(f"line {line}: broken XML: {errors.messages[error.code]}") from None
    node = _from_xml(root, 0) | {"type": root.tag}
    if root.tag == "template":
        node["object"] = next(iter(node.get("objects", ())), None)
        node["tileset"] = next(iter(node.get("tilesets", ())), None)
    return node


def _from_xml(element: ElementTree.Element, depth: int) -> Node:
    # Below the deepest group come a layer, and then its objects or chunks.
    limits.within(depth - 2, limits.MAX_NESTING, "levels of nesting")
    found: Node = {}
    for child in element:
        match tag := child.tag:
            case "layer" | "objectgroup" | "group" if element.tag != "tile":
                layer = _from_xml(child, depth + 1) | {"type": _LAYER_TAGS[tag]}
                found.setdefault("layers", []).append(layer)
            case "objectgroup":  # a tile's collision shapes
                found[tag] = {"objects": [item.attrib for item in child.findall("object")]}
            case "tile" if element.tag != "tileset":
                found.setdefault("data", []).append(child.get("gid", "0"))
            case "tileset" | "object" | "tile" | "chunk":
                found.setdefault(f"{tag}s", []).append(_from_xml(child, depth + 1))
            case "data" if element.tag == "layer":
                found |= _from_xml(child, depth)
            case "properties":
                found[tag] = [{"value": item.text or ""} | item.attrib for item in child]
            case "tileoffset":
                found[tag] = child.attrib
            case "image" if element.tag == "tile":
                found |= {f"image{side}": child.get(side, "0") for side in ("width", "height")}
            case "polygon" | "polyline":
                found[tag] = child.get("points", "")
            case "text":
                found[tag] = {"text": child.text or ""}
    if element.tag in ("data", "chunk"):
        found.setdefault("data", element.text or "")
    return element.attrib | found


def get_number(node: Node, key: str, default: float | None = None) -> float:
    if default is not None and key not in node:
        return default
    if (value := node.get(key)) is None:
        raise BadInput(f"{key} is missing")
    try:
        number = math.nan if isinstance(value, str) and len(value) > 100 else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) < 2**53:
        raise BadInput(f"{key} is {quote(value)}, which is not a usable number")
    return number


def get_integer(node: Node, key: str, default: int | None = None, least: int = -(2**53)) -> int:
    number = get_number(node, key, default)
    if number % 1:
        raise BadInput(f"{key} is {number:g}, but must be a whole number")
    if number < least:
        raise BadInput(f"{key} is {number:g}, but must be at least {least}")
    return int(number)


def get_flag(node: Node, key: str, default: bool) -> bool:
    return node.get(key, default) not in (False, "0", "false")


def get_text(node: Node, key: str) -> str:
    value = node.get(key)
    return value if isinstance(value, str) else ""


def get_table(node: Node, key: str) -> Node:
    value = node.get(key)
    return value if isinstance(value, dict) else {}


def get_nodes(node: Node, key: str) -> list[Node]:
    if not (value := node.get(key)):
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise BadInput(f"{key} is not a list of objects")
    return value


def get_points(node: Node, key: str) -> list[Node]:
    value = node.get(key)
    if not isinstance(value, str):
        return get_nodes(node, key)
    pairs = value.split(maxsplit=limits.MAX_PROPERTIES)
    return [dict(zip("xy", pair.split(",", 1), strict=False)) for pair in pairs]
