"""A map's objects as `LevelObject`s: by this game's classes, or else by other games' names."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from game.errors import BadInput
from game.files.text import canonical, misspelling_of, quote
from game.levels.conventions import KINDS, Guess, Role, by_name, of_layer, of_object, own_words
from game.levels.ends import Candidate, likeliest_goals, likeliest_start
from game.levels.properties import plain_text, read_properties
from game.levels.shapes import Shape
from game.levels.tiled import Layer, Map, Object
from game.world.level import TILE, Kind, LevelObject, properties

_KINDS = {kind.value: kind for kind in Kind}
_BY_CLASS_ONLY = Kind.SWITCH, Kind.DOOR, Kind.BLADE, Kind.CHARGER, Kind.CAMERA
_PARTNERS = {Kind.DOOR: Kind.SWITCH, Kind.SWITCH: Kind.DOOR}
_USED_IF_HIDDEN = Role.START, Role.GOAL, Role.COLLISION
_MOST_NAMES = 10
MAY_BE_THEIRS = "it may be another game's. To keep it, set the map's property 'guess' to false"


class Found(NamedTuple):
    obj: LevelObject
    label: str  # how a warning names it


class Objects:
    """Sorts a map's objects into `found`, `shapes` that become cells, and the ignored."""

    def __init__(self, tiled: Map) -> None:
        self.found: list[Found] = []
        self.candidates: list[Candidate] = []  # for the start and the goals
        self.shapes: defaultdict[Layer, list[tuple[Shape, Guess]]] = defaultdict(list)
        self.kinds_in: defaultdict[Layer, set[str]] = defaultdict(set)
        self.reasons: defaultdict[Layer, list[str]] = defaultdict(list)  # for each guess
        self._tiled = tiled
        self._warnings = tiled.warnings
        self._ignored: Counter[str] = Counter()  # by class or name
        self._property_names: dict[tuple[Kind, str], str] = {}  # the first object that has each
        ours = [
            (kind, item)
            for layer in tiled.layers
            for item in layer.objects
            if item.visible and (kind := self._own_kind(layer, item))
        ]
        self._links = {(_kind(item.class_, ""), _link(item)) for _, item in ours}
        self._links |= {  # A switch unlocks a clock's hub as it does a door.
            (Kind.DOOR, _link(item))
            for kind, item in ours
            if kind is Kind.GOAL and item.properties.get("clock_radius")
        }
        self.has_own_spawn = any(kind is Kind.SPAWN for kind, _ in ours)
        self.has_own_goal = any(kind is Kind.GOAL for kind, _ in ours)
        if tiled.guessing:
            _fill_hidden_layers(tiled)
        for layer in tiled.layers:
            around = of_layer(layer) if tiled.guessing else None
            for item in layer.objects:
                self._sort(layer, around, item)
        self._warn_of_unknown_names()

    def count(self) -> int:
        return len(self.found) + len(self.candidates)

    def so_far(self) -> list[LevelObject]:
        return [found.obj for found in self.found] + [end.obj for end in self.guessed_ends()]

    def add(self, layer: Layer, found: Found) -> None:
        self.found.append(found)
        self.kinds_in[layer].add(found.obj.kind.value)

    def guessed_start(self) -> Candidate | None:
        return None if self.has_own_spawn else likeliest_start(self._candidates_for(Kind.SPAWN))

    def guessed_ends(self) -> list[Candidate]:
        """The map's own `spawn` overrules the guess at a start, and its own `goal` at goals."""
        goals = [] if self.has_own_goal else likeliest_goals(self._candidates_for(Kind.GOAL))
        return [*goals, start] if (start := self.guessed_start()) else goals

    def add_guessed_ends(self) -> None:
        for end in self.guessed_ends():
            self.add(end.layer, Found(end.obj, end.label))

    def _candidates_for(self, kind: Kind) -> list[Candidate]:
        return [one for one in self.candidates if one.obj.kind is kind]

    def _own_kind(self, layer: Layer, item: Object) -> Kind | None:
        """What the object is by this game's classes."""
        kind = _kind(item.class_, item.name)
        if not self._tiled.guessing:
            return kind
        if item.is_caption and kind is not Kind.HINT:
            return _kind(item.class_, "")  # One that is named "Goal" may only point the way.
        return None if kind is Kind.SPAWN and _may_spawn_enemies(layer, item) else kind

    def _sort(self, layer: Layer, around: Guess | None, item: Object) -> None:
        """`around` is the guess about its layer, or None in a map that was made for this game."""
        kind = self._own_kind(layer, item)
        shown = layer.visible and item.visible
        why_left_out = self._why_left_out(kind, item) if kind in _BY_CLASS_ONLY else ""
        is_hidden_end = around and not shown and kind in (Kind.SPAWN, Kind.GOAL)
        if kind and not why_left_out and not is_hidden_end:
            if shown:
                self.add(layer, self._make(kind, item))
            return
        if item.is_caption and around:  # It only shows words, such as "Spikes" above some spikes.
            return
        guessed = self._guess(layer, around, item, shown) if around else self._is_end(layer, item)
        if guessed or not shown:
            return
        if kind and (self.has_own_spawn or not self._tiled.guessing):  # Its author knows this game.
            self._warnings.append(f"{self._label(kind, item)} is left out: {why_left_out}")
        else:
            self._ignored[item.class_ or item.name] += 1

    def _why_left_out(self, kind: Kind, item: Object) -> str:
        """Empty if this door, switch, blade, charger or camera is plainly meant for this game.

        Other games use these words too, and so may a map from before this game had them.
        """
        if _kind(item.class_, "") is not kind:
            return f"give it the class '{kind}', and not only that name"
        if kind is Kind.CAMERA and self._tiled.guessing:
            return MAY_BE_THEIRS
        if kind in _PARTNERS and not _link(item):
            return f"give it and its {_PARTNERS[kind]} the same text as their property 'link'"
        if kind in _PARTNERS and (_PARTNERS[kind], _link(item)) not in self._links:
            return f"no {_PARTNERS[kind]} has the same link, {quote(_link(item))}"
        return ""

    def _is_end(self, layer: Layer, item: Object) -> bool:
        """Even in a map for this game, a "Player" or an "Exit" stands in for a missing end."""
        if (self.has_own_spawn and self.has_own_goal) or item.is_caption:
            return False
        found = of_object(layer, item)
        is_start = found.role is Role.START and not self.has_own_spawn
        is_goal = found.role is Role.GOAL and not self.has_own_goal and item.visible
        if is_start or is_goal:
            self._add_candidate(layer, item, found)
        return is_start or is_goal

    def _add_candidate(self, layer: Layer, item: Object, found: Guess) -> None:
        obj, label = self._make(KINDS[found.role], item)
        by_layer = by_name(own_words(item)).role is not found.role
        name = "" if by_layer else item.name or own_words(item)
        shown = layer.visible and item.visible
        self.candidates.append(Candidate(obj, label, layer, found, name, by_layer, shown))

    def _guess(self, layer: Layer, around: Guess, item: Object, shown: bool) -> bool:
        """Read the object by other games' conventions. False means that none of them fits."""
        found = of_object(layer, item)
        if found.role in (Role.UNKNOWN, Role.ART, Role.GROUND) and around.role is Role.COLLISION:
            found = around
        has_size = len(set(item.outline)) > 1
        if not shown and found.role not in _USED_IF_HIDDEN and around.role is not Role.COLLISION:
            return False
        if found.role in (Role.START, Role.GOAL):
            self._add_candidate(layer, item, found)
        elif found.role in KINDS:
            self.add(layer, self._make(KINDS[found.role], item))
        elif found.role in (Role.COLLISION, Role.GROUND, Role.HAZARD) and has_size:
            shape = Shape(self._tiled, item)
            if shape.width and shape.height:
                self.shapes[layer].append((shape, found))
        else:
            return found.role in (Role.SCENERY, Role.ART, Role.FOREGROUND)
        self.reasons[layer].append(found.why)
        return True

    def _make(self, kind: Kind, item: Object) -> Found:
        xs, ys = zip(*self._tiled.corners(item), strict=True)
        x, y, right, bottom = (round(at * TILE) for at in (min(xs), min(ys), max(xs), max(ys)))
        label = self._label(kind, item)
        fields = read_properties(LevelObject, kind, item.properties, label, self._warnings)
        obj = LevelObject(kind, x, y, right - x, bottom - y, **fields)
        if kind is Kind.TURRET and not obj.dx and not obj.dy:
            obj = obj._replace(dx=-TILE)
        for name in item.properties:
            self._property_names.setdefault((kind, name), label)
        return Found(obj, label)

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
    roles = {layer: of_layer(layer).role for layer in tiled.layers}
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
    of_class = _KINDS.get(canonical(class_[:50]))
    of_name = _KINDS.get(canonical(name[:50]))
    # Before the game had doors, a "door" named "goal" was a goal, and it must stay one.
    if of_class in _BY_CLASS_ONLY and of_name and of_name not in _BY_CLASS_ONLY:
        return of_name
    return of_class or of_name


def _link(item: Object) -> str:
    return plain_text(item.properties.get("link"))


def _may_spawn_enemies(layer: Layer, item: Object) -> bool:
    """A `spawn` with properties, or in a layer of enemies, may be where another game makes them."""
    return bool(item.properties) or by_name(layer.name[:100]).role is Role.ENEMY


def _advice(name: str, known: list[str]) -> str:
    word = canonical(name[:50])
    near = misspelling_of(word, known, cutoff=0.8)
    return f"did you mean '{near}'?" if near and word not in known else ""
