"""A map's objects as `LevelObject`s: by this game's classes, or else by other games' names."""

import difflib
from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from game.errors import BadInput
from game.files.text import canonical, quote
from game.levels.conventions import Guess, Role, guess
from game.levels.properties import plain_text, read_properties
from game.levels.shapes import Shape
from game.levels.tiled import Layer, Map, Object
from game.world.level import TILE, Kind, LevelObject, properties

_KINDS = {kind.value: kind for kind in Kind}
_FIRST_KINDS = list(Kind)[: list(Kind).index(Kind.MOVER) + 1]  # those of the first release
_GUESSED_KINDS = {
    Role.COIN: Kind.COIN,
    Role.ENEMY: Kind.ENEMY,
    Role.MOVER: Kind.MOVER,
    Role.CHECKPOINT: Kind.CHECKPOINT,
    Role.GOAL: Kind.GOAL,
}
_PARTNERS = {Kind.DOOR: Kind.SWITCH, Kind.SWITCH: Kind.DOOR}
_MOST_NAMES = 10


class Found(NamedTuple):
    obj: LevelObject
    label: str  # how a warning names it


class Objects:
    """Sorts a map's objects into `found`, `shapes` that become cells, and the ignored."""

    def __init__(self, tiled: Map) -> None:
        self.found: list[Found] = []
        self.shapes: defaultdict[Layer, list[tuple[Shape, Role]]] = defaultdict(list)
        self.kinds_in: defaultdict[Layer, set[str]] = defaultdict(set)
        self.reasons: defaultdict[Layer, list[str]] = defaultdict(list)  # for each guess
        self._tiled, self._warnings = tiled, tiled.warnings
        self._ignored: Counter[str] = Counter()
        self._unread: dict[tuple[Kind, str], str] = {}  # the first object that has each property
        shown = [item for layer in tiled.layers for item in layer.objects if item.visible]
        self._links = {(_kind(item), _link(item)) for item in shown}
        self.guessing = not {Kind.SPAWN, Kind.GOAL} <= {kind for kind, _ in self._links}
        self.has_own_spawn = any(map(_is_own_spawn, shown))
        # Each candidate for the player's start, after a key that sorts the likeliest first.
        self._starts: list[tuple[tuple[bool, bool, int], Layer, Object]] = []
        for layer in tiled.layers:
            if self.guessing and not layer.visible:
                self._read_hidden(layer)
            of_layer = guess(layer.properties, *layer.names) if self.guessing else None
            for item in layer.objects:
                self._sort(layer, of_layer, item)
        if self._starts and not self.has_own_spawn:
            self._make(Kind.SPAWN, *min(self._starts, key=lambda start: start[0])[1:])
        self._warn_of_unknown_names()

    def add(self, layer: Layer, found: Found) -> None:
        self.found.append(found)
        self.kinds_in[layer].add(found.obj.kind.value)

    def _read_hidden(self, layer: Layer) -> None:
        """Authors hide their collision layers and their markers, to see the art beneath."""
        if guess(layer.properties, *layer.names).role is Role.COLLISION:
            self._tiled.fill(layer)
        elif not layer.of_tiles:
            with suppress(BadInput):  # At most it holds the start, so the map can do without it.
                self._tiled.fill(layer)

    def _sort(self, layer: Layer, of_layer: Guess | None, item: Object) -> None:
        kind, shown = _kind(item), layer.visible and item.visible
        if kind in _PARTNERS and (_PARTNERS[kind], _link(item)) not in self._links:
            # Otherwise the doors of another game's map would be walls that never open.
            if shown and (_link(item) or not self.guessing):
                self._warnings.append(
                    f"{self._label(kind, item)} is left out: "
                    f"no {_PARTNERS[kind]} has the same link, {quote(_link(item))}"
                )
                return
            kind = None
        if kind and (kind is not Kind.SPAWN or not self.guessing or _is_own_spawn(item)):
            if shown:
                self._make(kind, layer, item)
        elif not (of_layer and self._guess(layer, of_layer, item, shown)) and shown:
            self._ignored[item.class_ or item.name] += 1

    def _guess(self, layer: Layer, of_layer: Guess, item: Object, shown: bool) -> bool:
        """Whether the object has a meaning."""
        name = f"{item.name[:50]} {item.class_[:50]}".strip()
        found = guess(item.properties, name, *layer.names)
        if found.role in (Role.UNKNOWN, Role.ART, Role.GROUND) and of_layer.role is Role.COLLISION:
            found = of_layer
        has_size = len(set(item.outline)) > 1
        if found.role is Role.START:
            by_layer = guess({}, name).role is not Role.START
            self._starts.append(((by_layer, not shown, found.place), layer, item))
        elif not shown and Role.COLLISION not in (found.role, of_layer.role):
            return False
        elif found.role in _GUESSED_KINDS:
            self._make(_GUESSED_KINDS[found.role], layer, item)
        elif found.role in (Role.COLLISION, Role.GROUND, Role.HAZARD) and has_size:
            self.shapes[layer].append((Shape(self._tiled, item), found.role))
        else:
            return found.role in (Role.SCENERY, Role.ART, Role.FOREGROUND)
        self.reasons[layer].append(found.why)
        return True

    def _make(self, kind: Kind, layer: Layer, item: Object) -> None:
        xs, ys = zip(*self._tiled.corners(item), strict=True)
        x, y, right, bottom = (round(at * TILE) for at in (min(xs), min(ys), max(xs), max(ys)))
        label = self._label(kind, item)
        fields = read_properties(LevelObject, kind, item.properties, label, self._warnings)
        obj = LevelObject(kind, x, y, right - x, bottom - y, **fields)
        if kind is Kind.TURRET and not obj.dx and not obj.dy:
            obj = obj._replace(dx=-TILE)
        self.add(layer, Found(obj, label))
        if len(self._unread) < 10 * _MOST_NAMES:
            self._unread = {(kind, name): label for name in item.properties} | self._unread

    def _label(self, kind: Kind, item: Object) -> str:
        label = f"{kind} {item.id}" if item.id else f"the {kind}"  # Old maps have no ids.
        return f"{label} {quote(item.name)}" if canonical(item.name) not in ("", kind) else label

    def _warn_of_unknown_names(self) -> None:
        for (kind, name), label in list(self._unread.items())[: 10 * _MOST_NAMES]:
            known = [one.name for *_, one in properties(LevelObject) if kind in one.kinds]
            if name not in known and (advice := _advice(name, known)):
                self._warnings.append(f"{label}: the property {quote(name)} is unknown ({advice})")
        names = [
            f"{quote(name) if name else 'no class'} ({count}{advice and f'; {advice}'})"
            for name, count in self._ignored.most_common(_MOST_NAMES)
            for advice in [_advice(name, list(_KINDS))]
        ]
        if names:
            self._warnings.append(f"ignoring objects of unknown class: {', '.join(names)}")


def _kind(item: Object) -> Kind | None:
    by_class, by_name = (_KINDS.get(canonical(word[:50])) for word in (item.class_, item.name))
    # Before the game had doors, a "door" named "goal" was a goal, and it must stay one.
    older = by_name in _FIRST_KINDS and by_class not in _FIRST_KINDS
    return by_name if older else by_class or by_name


def _link(item: Object) -> str:
    return plain_text(item.properties.get("link"))


def _is_own_spawn(item: Object) -> bool:
    """Ours has no properties. A `spawn` with some may be where another game makes its enemies."""
    return _kind(item) is Kind.SPAWN and not item.properties


def _advice(name: str, known: list[str]) -> str:
    word = canonical(name[:50])
    swapped = [one for one in known if sorted(one) == sorted(word)]
    near = swapped or difflib.get_close_matches(word, known, n=1, cutoff=0.8)
    return f"did you mean '{near[0]}'?" if near and word not in known else ""
