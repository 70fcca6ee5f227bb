"""A Tiled map as pytiled-parser's typed layers and tilesets. It uses no time.

pytiled-parser trusts its input: it needs attributes that old maps lack, decompresses without a
bound, and cannot mix XML and JSON templates. So each part is first checked against the limits and
completed here, and the library never opens a file itself.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pytiled_parser import Layer, Properties, Size, Tileset
from pytiled_parser.parsers.json.layer import parse as parse_layer
from pytiled_parser.parsers.json.properties import parse as parse_properties
from pytiled_parser.parsers.json.tileset import parse as parse_tileset

from game.errors import BadInput
from game.files import limits
from game.files.text import naming, quote
from game.levels.markup import (
    Node,
    Sources,
    get_flag,
    get_integer,
    get_nodes,
    get_number,
    get_points,
    get_text,
)
from game.levels.tile_data import decode_tiles

GID_MASK = 2**28 - 1
"""The bits above these say how a tile is flipped."""

_INHERITED = ("name", "class", "type", "visible", "width", "height", "rotation", "properties")
_INHERITED_SHAPES = ("polygon", "polyline", "text")


@dataclass(frozen=True, slots=True)
class Map:
    """What is visible of a map. Every tile layer holds chunks, and templates are filled in."""

    size: Size
    tile_size: Size
    infinite: bool
    properties: Properties
    tilesets: list[Tileset]  # in order of `firstgid`
    layers: list[Layer]


def open_map(path: Path, sources: Sources) -> Map:
    node = sources.read(path, "map")
    if "tilewidth" not in node and "layers" not in node:
        raise BadInput("not a Tiled map")
    orientation = get_text(node, "orientation") or "orthogonal"
    if orientation.casefold() != "orthogonal":
        raise BadInput(f"the map is {quote(orientation)}, but it must be orthogonal")
    infinite = get_flag(node, "infinite", False)
    size = Size(*(get_integer(node, key, least=0 if infinite else 1) for key in Size._fields))
    if not infinite:
        check_size(int(size.width), int(size.height))
    tile_size = Size(*(get_integer(node, f"tile{key}", least=1) for key in Size._fields))
    reader = _Reader(path.parent, sources, size)
    for entry in get_nodes(node, "tilesets"):
        first_gid = get_integer(entry, "firstgid", 1, least=1) & GID_MASK
        reader.add_tileset(entry, path.parent, first_gid)
    layers = reader.layers(node, 0)
    reader.check_spread()
    return Map(
        size,
        tile_size,
        infinite,
        parse_properties(_properties(node)),  # type: ignore[arg-type]
        sorted(reader.tilesets, key=lambda tileset: tileset.firstgid),
        [parse_layer(reader.decoded(layer), "utf-8") for layer in layers],  # type: ignore[arg-type]
    )


def check_size(width: int, height: int) -> None:
    with naming(f"the map spans at least {width:,} x {height:,} cells"):
        limits.within(max(width, height), limits.MAX_MAP_SIDE, "cells on a side")
        limits.within(width * height, limits.MAX_MAP_CELLS, "cells")


class _Reader:
    """Completes the parts of one map, and counts them against the limits as it goes."""

    def __init__(self, folder: Path, sources: Sources, size: Size) -> None:
        self.tilesets: list[Tileset] = []
        self._folder = folder
        self._sources = sources
        self._size = size
        self._templates: dict[str, Node] = {}
        self._all_chunks: list[Node] = []
        self._counts: Counter[str] = Counter()

    def _spend(self, count: int, limit: int, what: str) -> None:
        self._counts[what] += count
        limits.within(self._counts[what], limit, what)

    def add_tileset(self, node: Node, folder: Path, first_gid: int) -> None:
        self._spend(1, limits.MAX_TILESETS, "tilesets")
        source = get_text(node, "source")
        with naming(f"tileset {quote(source or get_text(node, 'name'))}"):
            # ":/" is a tileset inside the editor itself, such as the one for automapping.
            if source and not source.startswith(":/"):
                node = self._sources.read(_beside(folder, source), "tileset")
            tiles = _tiles(node)
            self._spend(len(tiles), limits.MAX_LISTED_TILES, "tiles listed in tilesets")
            complete: Node = {
                "name": get_text(node, "name"),
                "tilewidth": get_integer(node, "tilewidth", 0),
                "tileheight": get_integer(node, "tileheight", 0),
                "objectalignment": get_text(node, "objectalignment"),
                "tileoffset": {key: get_number(_table(node, "tileoffset"), key, 0) for key in "xy"},
                "tiles": [found for tile in tiles if (found := self._tile(tile))],
            } | dict.fromkeys(("tilecount", "spacing", "margin"), 0)
        self.tilesets.append(parse_tileset(complete, first_gid, "utf-8"))  # type: ignore[arg-type]

    def _tile(self, node: Node) -> Node | None:
        """None if it says nothing that the game uses. Only in a collection has a tile a size."""
        tile: Node = {"class": _class(node), "properties": self._counted_properties(node)}
        for side in Size._fields:
            tile[side] = get_integer(node, side, 0) or get_integer(node, f"image{side}", 0)
        return tile | {"id": get_integer(node, "id")} if any(tile.values()) else None

    def layers(self, parent: Node, depth: int) -> list[Node]:
        limits.within(depth, limits.MAX_NESTING, "levels of nesting")
        nodes = get_nodes(parent, "layers")
        self._spend(len(nodes), limits.MAX_LAYERS, "layers")
        return [
            self._layer(node, depth)
            for node in nodes
            if node.get("type") in ("tilelayer", "objectgroup", "group")
            and get_flag(node, "visible", True)
        ]

    def _layer(self, node: Node, depth: int) -> Node:
        name = get_text(node, "name")
        layer = {"type": node["type"], "name": name, "class": get_text(node, "class")}
        with naming(f"layer {quote(name)}"):
            layer |= {key: get_number(node, key, 0) for key in ("offsetx", "offsety")}
            if node["type"] == "tilelayer":
                layer["chunks"] = self._chunks(node)
            elif node["type"] == "objectgroup":
                objects = get_nodes(node, "objects")
                self._spend(len(objects), limits.MAX_OBJECTS, "objects")
                layer |= {"objects": [self._object(item) for item in objects], "draworder": "index"}
        if node["type"] == "group":
            layer["layers"] = self.layers(node, depth + 1)
        return layer | {"opacity": 1, "visible": True}

    def _chunks(self, layer: Node) -> list[Node]:
        if "chunks" in layer:
            nodes = get_nodes(layer, "chunks")
        else:
            # An empty layer of an infinite map has neither chunks nor tiles.
            data = layer.get("data")
            empty = not (data.strip() if isinstance(data, str) else data)
            nodes = [] if empty else [self._size._asdict() | layer]
        self._spend(len(nodes), limits.MAX_CHUNKS, "chunks")
        chunks = []
        for node in nodes:
            chunk: Node = {key: get_integer(node, key, 0) for key in ("x", "y")}
            chunk |= {key: get_integer(node, key, least=1) for key in Size._fields}
            self._spend(chunk["width"] * chunk["height"], limits.MAX_LAYER_CELLS, "cells in layers")
            form = get_text(layer, "encoding"), get_text(layer, "compression")
            chunks.append(chunk | {"data": (node.get("data"), *form)})
        self._all_chunks += chunks
        return chunks

    def check_spread(self) -> None:
        """The gap between the outermost chunks: the least that the map can span, known early."""
        width, height = (
            max((chunk[at] for chunk in self._all_chunks), default=0)
            - min((chunk[at] + chunk[size] for chunk in self._all_chunks), default=0)
            for at, size in (("x", "width"), ("y", "height"))
        )
        check_size(max(width, 1), max(height, 1))

    def decoded(self, layer: Node) -> Node:
        """Unpack the tiles last, so that a map past a limit is refused before the slow part."""
        for child in layer.get("layers", ()):
            self.decoded(child)
        with naming(f"layer {quote(layer['name'])}"):
            for chunk in layer.get("chunks", ()):
                data, encoding, compression = chunk["data"]
                count = chunk["width"] * chunk["height"]
                chunk["data"] = decode_tiles(data, encoding, compression, count)
        return layer

    def _object(self, own: Node) -> Node:
        number = get_integer(own, "id", 0)
        with naming(f"object {number}"):
            template = self._template(get_text(own, "template"))
            node = template | own
            gid = get_integer(own, "gid", 0, least=0) & GID_MASK or template.get("gid", 0)
            complete: Node = {
                "id": number,
                "gid": gid,
                "name": get_text(node, "name"),
                "class": _class(own) or _class(template),
                "visible": get_flag(node, "visible", True),
                "properties": self._counted_properties(template) | self._counted_properties(own),
            }
            for key in "x", "y", "width", "height", "rotation":
                complete[key] = get_number(node, key, 0)
            points = get_points(node, "polygon") or get_points(node, "polyline")
            self._spend(len(points), limits.MAX_PROPERTIES, "properties and points")
            complete["polygon"] = [{key: get_number(at, key) for key in "xy"} for at in points]
            if isinstance(node.get("text"), dict):
                complete["text"] = {"text": get_text(node["text"], "text")}
        return complete

    def _template(self, source: str) -> Node:
        """A template's object. As in Tiled, it cannot have a template itself, so none can loop."""
        if source and source not in self._templates:
            with naming(f"template {quote(source)}"):
                path = _beside(self._folder, source)
                template = self._sources.read(path, "template")
                node, tileset = template.get("object"), template.get("tileset")
                if not isinstance(node, dict):
                    raise BadInput("it holds no object")
                gid = get_integer(node, "gid", 0, least=0) & GID_MASK
                if gid and isinstance(tileset, dict):
                    # Its tiles are numbered apart from the map's, so move them clear of those.
                    first_gid = (len(self._templates) + 1) * (GID_MASK + 1)
                    self.add_tileset(tileset, path.parent, first_gid)
                    gid += first_gid - get_integer(tileset, "firstgid", 1, least=1)
                keys = node.keys() & (_INHERITED + _INHERITED_SHAPES)
                self._templates[source] = {key: node[key] for key in keys} | {"gid": gid}
        return self._templates.get(source, {})

    def _counted_properties(self, node: Node) -> Node:
        if isinstance(found := node.get("properties"), list | dict):
            self._spend(len(found), limits.MAX_PROPERTIES, "properties and points")
        return _properties(node)


def _beside(folder: Path, source: str) -> Path:
    return folder / source.replace("\\", "/")


def _class(node: Node) -> str:
    """Tiled 1.9 writes `class` where the versions before and after it write `type`."""
    return get_text(node, "class") or get_text(node, "type")


def _table(node: Node, key: str) -> Node:
    value = node.get(key)
    return value if isinstance(value, dict) else {}


def _tiles(tileset: Node) -> list[Node]:
    if isinstance(tileset.get("tiles"), list):
        return get_nodes(tileset, "tiles")
    # JSON before Tiled 1.2 has tiles by number, and their properties in a table of their own.
    tiles, properties = _table(tileset, "tiles"), _table(tileset, "tileproperties")
    return [
        _table(tiles, key) | {"id": key, "properties": _table(properties, key)}
        for key in tiles | properties
    ]


def _properties(node: Node) -> Node:
    """The properties that the game knows, by name."""
    found = node.get("properties")
    if not isinstance(found, dict):  # JSON before Tiled 1.2 has them by name already
        found = {get_text(one, "name"): one.get("value") for one in get_nodes(node, "properties")}
    named = {name[:50].strip().casefold(): value for name, value in found.items()}
    return {name: value for name, value in named.items() if value not in (None, "")}
