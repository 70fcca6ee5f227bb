"""A map's objects as `LevelObject`s: by this game's classes, or else by other games' names."""

import difflib
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from game.errors import BadInput
from game.files.text import canonical, quote
from game.levels.conventions import Guess, Role, by_name, guess
from game.levels.markup import get_text
from game.levels.properties import plain_text, read_properties
from game.levels.shapes import Shape
from game.levels.tiled import Layer, Map, Object
from game.world.level import TILE, Kind, LevelObject, properties

_KINDS = {kind.value: kind for kind in Kind}
_BY_CLASS_ONLY = Kind.SWITCH, Kind.DOOR, Kind.BLADE, Kind.CHARGER, Kind.CAMERA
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
        self.shapes: defaultdict[Layer, list[tuple[Shape, Guess]]] = defaultdict(list)
        self.kinds_in: defaultdict[Layer, set[str]] = defaultdict(set)
        self.reasons: defaultdict[Layer, list[str]] = defaultdict(list)  # for each guess
        self._tiled, self._warnings = tiled, tiled.warnings
        self._ignored: Counter[str] = Counter()
        self._property_names: dict[tuple[Kind, str], str] = {}  # the first object that has each
        ours = [
            (kind, layer, item)
            for layer in tiled.layers
            for item in layer.objects
            if item.visible and (kind := _kind(item.class_, item.name))
        ]
        self._links = {(_kind(item.class_, ""), _link(item)) for _, _, item in ours}
        self.guessing = not {Kind.SPAWN, Kind.GOAL} <= {kind for kind, _, _ in ours}
        self._spawns = [(layer, item) for kind, layer, item in ours if kind is Kind.SPAWN]
        # Each candidate for the player's start, after a key that sorts the likeliest first.
        self._starts: list[tuple[tuple[bool, bool, int], Layer, Object]] = []
        if self.guessing:
            _fill_hidden_layers(tiled)
        for layer in tiled.layers:
            of_layer = guess(layer.properties, *layer.names) if self.guessing else None
            for item in layer.objects:
                self._sort(layer, of_layer, item)
        if self._starts and not self.has_own_spawn:
            self._make(Kind.SPAWN, *min(self._starts, key=lambda start: start[0])[1:])
        self._warn_of_unknown_names()

    @cached_property
    def has_own_spawn(self) -> bool:
        """Worked out only when needed, because the first look at a layer's name is slow."""
        return any(_is_our_spawn(layer, item) for layer, item in self._spawns)

    def add(self, layer: Layer, found: Found) -> None:
        self.found.append(found)
        self.kinds_in[layer].add(found.obj.kind.value)

    def _sort(self, layer: Layer, of_layer: Guess | None, item: Object) -> None:
        kind, shown = _kind(item.class_, item.name), layer.visible and item.visible
        if kind in _BY_CLASS_ONLY and (why := self._why_left_out(kind, item)):
            if shown and (not self.guessing or self.has_own_spawn):
                self._warnings.append(f"{self._label(kind, item)} is left out: {why}")
                return
            kind = None
        if kind is Kind.SPAWN and self.guessing and not _is_our_spawn(layer, item):
            kind = None
        if kind:
            if shown:
                self._make(kind, layer, item)
        elif not (of_layer and self._guess(layer, of_layer, item, shown)) and shown:
            self._ignored[item.class_ or item.name] += 1

    def _why_left_out(self, kind: Kind, item: Object) -> str:
        """Empty if this door, switch, blade, charger or camera is plainly meant for this game.

        Other games use these words too, and so may a map from before this game had them.
        """
        if _kind(item.class_, "") is not kind:
            return f"give it the class '{kind}', and not only that name"
        if self.guessing:
            return "it needs a map with both a spawn and a goal"
        if kind in _PARTNERS and not _link(item):
            return f"give it and its {_PARTNERS[kind]} the same text as their property 'link'"
        if kind in _PARTNERS and (_PARTNERS[kind], _link(item)) not in self._links:
            return f"no {_PARTNERS[kind]} has the same link, {quote(_link(item))}"
        return ""

    def _guess(self, layer: Layer, of_layer: Guess, item: Object, shown: bool) -> bool:
        """Read the object by other games' conventions. False means that none of them fits."""
        class_ = item.class_ or get_text(item.properties, "type")
        name = f"{item.name[:50]} {class_[:50]}".strip()
        found = guess(item.properties, name, *layer.names)
        if found.role in (Role.UNKNOWN, Role.ART, Role.GROUND) and of_layer.role is Role.COLLISION:
            found = of_layer
        has_size = len(set(item.outline)) > 1
        if found.role is Role.START:
            by_layer = by_name(name).role is not Role.START
            self._starts.append(((by_layer, not shown, found.place), layer, item))
        elif not shown and Role.COLLISION not in (found.role, of_layer.role):
            return False
        elif found.role in _GUESSED_KINDS:
            self._make(_GUESSED_KINDS[found.role], layer, item)
        elif found.role in (Role.COLLISION, Role.GROUND, Role.HAZARD) and has_size:
            shape = Shape(self._tiled, item)
            if shape.width and shape.height:
                self.shapes[layer].append((shape, found))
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
        for name in item.properties:
            self._property_names.setdefault((kind, name), label)

    def _label(self, kind: Kind, item: Object) -> str:
        label = f"{kind} {item.id}" if item.id else f"the {kind}"  # Old maps have no ids.
        return f"{label} {quote(item.name)}" if canonical(item.name) not in ("", kind) else label

    def _warn_of_unknown_names(self) -> None:
        for (kind, name), label in list(self._property_names.items())[:100]:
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


def _fill_hidden_layers(tiled: Map) -> None:
    """Authors hide their collision layers and their markers, to see the art beneath."""
    roles = {layer: guess(layer.properties, *layer.names).role for layer in tiled.layers}
    shown = {role for layer, role in roles.items() if layer.chunks}
    only_scenery = not shown & {Role.UNKNOWN, Role.COLLISION, Role.GROUND, Role.MAIN}
    for layer, role in roles.items():
        if layer.visible:
            continue
        if role is Role.COLLISION:
            tiled.fill(layer)
        elif not layer.of_tiles or (role is Role.GROUND and only_scenery):
            with suppress(BadInput):  # It may be an old draft, which must not stop the map loading.
                tiled.fill(layer)


@lru_cache(maxsize=1024)
def _kind(class_: str, name: str) -> Kind | None:
    of_class, of_name = _KINDS.get(canonical(class_[:50])), _KINDS.get(canonical(name[:50]))
    # Before the game had doors, a "door" named "goal" was a goal, and it must stay one.
    if of_class in _BY_CLASS_ONLY and of_name and of_name not in _BY_CLASS_ONLY:
        return of_name
    return of_class or of_name


def _link(item: Object) -> str:
    return plain_text(item.properties.get("link"))


def _is_our_spawn(layer: Layer, item: Object) -> bool:
    """A `spawn` with properties, or in a layer of enemies, may be where another game makes them."""
    return not item.properties and by_name(layer.name[:100]).role is not Role.ENEMY


def _advice(name: str, known: list[str]) -> str:
    word = canonical(name[:50])
    swapped = [one for one in known if sorted(one) == sorted(word)]
    near = swapped or difflib.get_close_matches(word, known, n=1, cutoff=0.8)
    return f"did you mean '{near[0]}'?" if near and word not in known else ""
