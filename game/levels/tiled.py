"""A Tiled map as flat lists of layers and tilesets, with its templates filled in.

Every part is counted against the limits in `files/limits.py` as it is read.

Offsets are exact for objects, and go to the nearest cell for tiles. A tile object hangs from its
bottom left, or from its tileset's Object Alignment, and moves by the tileset's Drawing Offset.
Tiles on a layer stay in their cells. The tests export maps with Tiled 1.8, which is also the form
of the built-in levels.
"""

import math
from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from game.errors import BadInput
from game.files import limits
from game.files.text import canonical, naming, quote
from game.files.values import flag
from game.levels.markup import (
    Node,
    Sources,
    get_flag,
    get_integer,
    get_nodes,
    get_number,
    get_points,
    get_table,
    get_text,
)
from game.levels.tile_data import Chunk
from game.world.level import Cell, Level, LevelObject, properties

GID_MASK = 2**28 - 1
"""A gid is a tile's number in a map. The bits above these say how the tile is flipped."""

TILE_CLASSES = {cell.name.lower(): cell for cell in Cell if cell not in (Cell.EMPTY, Cell.SOLID)}

Pair = tuple[float, float]

_SIDES = ("width", "height")
_INHERITED = ("name", "class", "type", "visible", "width", "height", "rotation", "properties")
_INHERITED_SHAPES = ("polygon", "polyline", "text")
_OUR_PROPERTIES = {one.name for owner in (Level, LevelObject) for *_, one in properties(owner)}
_MOST_OTHERS = 32  # properties kept beside ours, since every object gets a copy of its tile's


class Tile(NamedTuple):
    class_: str
    properties: Node
    node: Node

    @property
    def has_collision_shape(self) -> bool:
        return bool(get_table(self.node, "objectgroup").get("objects"))


class Tileset(NamedTuple):
    first_gid: int
    tile_size: list[int]
    alignment: str  # the point that its tile objects hang from, such as "bottomleft"
    offset: Pair  # in pixels, of its tile objects
    tiles: dict[int, Tile]  # by gid
    is_ours: bool = False


class Object(NamedTuple):
    id: int
    name: str
    class_: str
    properties: Node
    origin: Pair  # in the map's pixels
    outline: list[Pair]  # its corners, from the origin and before it is rotated
    closed: bool  # unlike a polyline
    degrees: float
    visible: bool
    is_tile: bool
    is_caption: bool  # a text object


@dataclass(eq=False)
class Layer:
    """A layer of tiles or of objects, with what it inherits from the groups that hold it."""

    node: Node
    name: str
    names: tuple[str, ...]  # its class and name, then those of each group
    properties: Node
    offset: Pair  # in pixels
    visible: bool
    chunks: list[Chunk] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)

    @property
    def of_tiles(self) -> bool:
        return self.node.get("type") == "tilelayer"

    @property
    def has_class_solid(self) -> bool:
        """On it or on a group, this overrules whatever their names suggest."""
        return any(canonical(class_[:50]) == "solid" for class_ in self.names[::2])


_PLAIN_TILE = Tile("", {}, {})
_NO_TILESET = Tileset(0, [0, 0], "", (0, 0), {})


def check_size(width: int, height: int) -> None:
    with naming(f"the map spans at least {width:,} x {height:,} cells"):
        limits.within(max(width, height), limits.MAX_MAP_SIDE, "cells on a side")
        limits.within(width * height, limits.MAX_MAP_CELLS, "cells")


class Map:
    """The map at `path`. A hidden layer stays empty unless it is given to `fill`."""

    def __init__(self, path: Path, sources: Sources) -> None:
        self._folder = path.parent
        self._sources = sources
        self.warnings: list[str] = []
        self._templates: dict[str, Node] = {}  # by file name
        self._counts: Counter[str] = Counter()  # of each thing that has a limit
        node = sources.read(path, "map")
        if "tilewidth" not in node and "layers" not in node:
            raise BadInput("not a Tiled map")
        orientation = get_text(node, "orientation") or "orthogonal"
        if orientation.casefold() != "orthogonal":
            raise BadInput(f"the map is {quote(orientation)}, but it must be orthogonal")
        self.infinite = get_flag(node, "infinite", False)
        self.size = [get_integer(node, side, least=0 if self.infinite else 1) for side in _SIDES]
        if not self.infinite:
            check_size(*self.size)
        self.tile_size = [get_integer(node, f"tile{side}", least=1) for side in _SIDES]
        self.properties = self._properties(node)
        self.tilesets = [_NO_TILESET]  # in order of `first_gid`
        for entry in get_nodes(node, "tilesets"):
            first_gid = get_integer(entry, "firstgid", 1, least=1) & GID_MASK
            self._add_tileset(entry, path.parent, first_gid)
        self.guessing = self._needs_guessing()  # whether other games' conventions apply
        self.layers = list(self._layers(node, Layer(node, "", (), {}, (0, 0), True)))
        for layer in self.layers:
            if layer.visible:
                self.fill(layer)

    def fill(self, layer: Layer) -> None:
        with naming(f"layer {quote(layer.name)}"):
            if layer.of_tiles:
                layer.chunks = list(self._chunks(layer.node))
            else:
                nodes = get_nodes(layer.node, "objects")
                self.count(len(nodes), limits.MAX_OBJECTS, "objects")
                layer.objects = [self._object(node, layer.offset) for node in nodes]

    def corners(self, item: Object) -> list[Pair]:
        """The object's outline as the editor draws it, in cells."""
        turn = math.radians(item.degrees % 360)
        # Rounded, so that they are the same on every machine.
        cos = round(math.cos(turn), 12)
        sin = round(math.sin(turn), 12)
        x, y = item.origin
        width, height = self.tile_size
        points = [
            ((x + u * cos - v * sin) / width, (y + u * sin + v * cos) / height)
            for u, v in item.outline
        ]
        if max(map(abs, chain(*points))) > (most := limits.MAX_COORDINATE_TILES):
            raise BadInput(f"object {item.id} is too far out: the limit is {most:,} cells")
        return points

    def tileset_of(self, gid: int) -> Tileset:
        return self.tilesets[bisect_right(self.tilesets, gid, key=_first_gid) - 1]

    def count(self, more: int, limit: int, what: str) -> None:
        """Add to the map's total of something, and refuse the map if that passes the limit."""
        self._counts[what] += more
        limits.within(self._counts[what], limit, what)

    def _needs_guessing(self) -> bool:
        """Only the first tileset counts, so that adding ours to a borrowed map changes nothing."""
        if "guess" in self.properties:
            try:
                return flag(self.properties["guess"])
            except BadInput as error:
                self.warnings.append(f"the map: guess: {error}; using the default")
        return len(self.tilesets) == 1 or not self.tilesets[1].is_ours

    def _add_tileset(self, node: Node, folder: Path, first_gid: int) -> None:
        self.count(1, limits.MAX_TILESETS, "tilesets")
        source = get_text(node, "source")
        with naming(f"tileset {quote(source or get_text(node, 'name'))}"):
            # ":/" is a tileset inside the editor itself, such as the one for automapping.
            if source and not source.startswith(":/"):
                node = self._sources.read(_beside(folder, source), "tileset")
            listed = _listed_tiles(node)
            self.count(len(listed), limits.MAX_LISTED_TILES, "tiles listed in tilesets")
            tiles = {
                first_gid + get_integer(one, "id"): Tile(_class(one), self._properties(one), one)
                for one in listed
                if "id" in one
            }
            size = [get_integer(node, f"tile{side}", 0) for side in _SIDES]
            offset = _pair(get_table(node, "tileoffset"))
        # Ours is known by its classes, so that it may be renamed, embedded, redrawn or added to.
        classes = {canonical(tile.class_[:50]) for tile in tiles.values()}
        is_ours = len(classes & TILE_CLASSES.keys()) >= 3
        alignment = get_text(node, "objectalignment")
        tileset = Tileset(first_gid, size, alignment, offset, tiles, is_ours)
        insort(self.tilesets, tileset, key=_first_gid)

    def _layers(self, parent: Node, group: Layer) -> Iterator[Layer]:
        limits.within(len(group.names) // 2, limits.MAX_NESTING, "levels of nesting")
        nodes = get_nodes(parent, "layers")
        self.count(len(nodes), limits.MAX_LAYERS, "layers")
        for node in nodes:
            kind = node.get("type")
            name = get_text(node, "name")
            with naming(f"layer {quote(name)}"):
                layer = Layer(
                    node,
                    name,
                    (get_text(node, "class"), name, *group.names),
                    group.properties | self._properties(node),
                    _pair(node, "offset", group.offset),
                    group.visible and get_flag(node, "visible", True),
                )
            if kind == "group":
                yield from self._layers(node, layer)
            elif kind in ("tilelayer", "objectgroup"):
                yield layer
            elif kind != "imagelayer":
                self.warnings.append(f"layer {quote(name)} is left out: its type is {quote(kind)}")

    def _chunks(self, layer: Node) -> Iterator[Chunk]:
        nodes = get_nodes(layer, "chunks")
        data = layer.get("data")
        # A finite layer is one chunk. An empty layer of an infinite map has no data.
        if "chunks" not in layer and (data.strip() if isinstance(data, str) else data):
            nodes = [dict(zip(_SIDES, self.size, strict=True)) | layer]
        self.count(len(nodes), limits.MAX_CHUNKS, "chunks")
        form = get_text(layer, "encoding"), get_text(layer, "compression")
        for node in nodes:
            x, y = (get_integer(node, key, 0) for key in "xy")
            width, height = (get_integer(node, side, least=1) for side in _SIDES)
            self.count(width * height, limits.MAX_LAYER_CELLS, "cells in layers")
            yield Chunk(x, y, width, height, node.get("data"), *form)

    def _object(self, own: Node, offset: Pair) -> Object:
        """As in Tiled, an object inherits from its template, then from its tile."""
        number = get_integer(own, "id", 0)
        with naming(f"object {number}"):
            template = self._template(get_text(own, "template"))
            node = template | own
            gid = get_integer(own, "gid", 0, least=0) & GID_MASK or template.get("gid", 0)
            tile = self.tileset_of(gid).tiles.get(gid, _PLAIN_TILE)
            text = {"text": get_text(node["text"], "text")} if get_table(node, "text") else {}
            custom = tile.properties | text | self._properties(template) | self._properties(own)
            points = get_points(node, "polygon") or get_points(node, "polyline")
            if points:
                self.count(len(points), limits.MAX_PROPERTIES, "properties and points")
            outline = [_pair(point) for point in points] or self._rectangle(node, gid, tile)
            origin = _pair(node, "", offset)
            degrees = get_number(node, "rotation", 0)
        class_ = _class(own) or _class(template) or tile.class_
        name = get_text(node, "name")
        visible = get_flag(node, "visible", True)
        closed = not node.get("polyline") or outline[0] == outline[-1]
        return Object(
            number,
            name,
            class_,
            custom,
            origin,
            outline,
            closed,
            degrees,
            visible,
            is_tile=bool(gid),
            is_caption=bool(text),
        )

    def _rectangle(self, node: Node, gid: int, tile: Tile) -> list[Pair]:
        width = get_number(node, "width", 0)
        height = get_number(node, "height", 0)
        left, top = 0.0, 0.0
        if gid:
            tileset = self.tileset_of(gid)
            image = [  # A tile has a size of its own only in a collection of images.
                get_integer(tile.node, side, 0)
                or get_integer(tile.node, f"image{side}", 0)
                or tileset.tile_size[i]
                or self.tile_size[i]
                for i, side in enumerate(_SIDES)
            ]
            # Old maps give it no size.
            width = width or image[0]
            height = height or image[1]
            at = tileset.alignment.replace("unspecified", "") or "bottomleft"
            left = 0 if at.endswith("left") else -width / (1 if at.endswith("right") else 2)
            top = 0 if at.startswith("top") else -height / (1 if at.startswith("bottom") else 2)
            left += tileset.offset[0] * width / image[0]  # The offset stretches with the image.
            top += tileset.offset[1] * height / image[1]
        return [(left + u, top + v) for u, v in ((0, 0), (width, 0), (width, height), (0, height))]

    def _template(self, source: str) -> Node:
        """A template's object. As in Tiled, it cannot use another template."""
        if source and source not in self._templates:
            with naming(f"template {quote(source)}"):
                path = _beside(self._folder, source)
                template = self._sources.read(path, "template")
                node = template.get("object")
                tileset = template.get("tileset")
                if not isinstance(node, dict):
                    raise BadInput("it holds no object")
                gid = get_integer(node, "gid", 0, least=0) & GID_MASK
                if gid and isinstance(tileset, dict):
                    # A template numbers its tiles by itself, so move them clear of the map's.
                    first_gid = (len(self._templates) + 1) * (GID_MASK + 1)
                    self._add_tileset(tileset, path.parent, first_gid)
                    gid += first_gid - get_integer(tileset, "firstgid", 1, least=1)
                keys = node.keys() & (_INHERITED + _INHERITED_SHAPES)
                self._templates[source] = {key: node[key] for key in keys} | {"gid": gid}
        return self._templates.get(source, {})

    def _properties(self, node: Node) -> Node:
        """The custom properties, by their names in lower case. An empty one of ours is left out."""
        if not node.get("properties"):
            return {}
        found = get_table(node, "properties").items() or [  # JSON before Tiled 1.2 has a table.
            (get_text(one, "name"), one.get("value")) for one in get_nodes(node, "properties")
        ]
        self.count(len(found), limits.MAX_PROPERTIES, "properties and points")
        named = {name[:50].strip().casefold(): value for name, value in found}
        return {
            name: value
            for index, (name, value) in enumerate(named.items())
            if (value not in (None, "") if name in _OUR_PROPERTIES else index < _MOST_OTHERS)
        }


def _first_gid(tileset: Tileset) -> int:
    return tileset.first_gid


def _pair(node: Node, prefix: str = "", start: Pair = (0, 0)) -> Pair:
    x = get_number(node, f"{prefix}x", 0)
    y = get_number(node, f"{prefix}y", 0)
    return start[0] + x, start[1] + y


def _beside(folder: Path, source: str) -> Path:
    return folder / source.replace("\\", "/")


def _class(node: Node) -> str:
    """Tiled 1.9 writes `class` where the versions before and after it write `type`."""
    return get_text(node, "class") or get_text(node, "type")


def _listed_tiles(tileset: Node) -> list[Node]:
    if isinstance(tileset.get("tiles"), list):
        return get_nodes(tileset, "tiles")
    # JSON before Tiled 1.2 has tiles by number, and their properties in a table of their own.
    tiles = get_table(tileset, "tiles")
    custom = get_table(tileset, "tileproperties")
    return [
        get_table(tiles, key) | {"id": key, "properties": get_table(custom, key)}
        for key in tiles | custom
    ]
