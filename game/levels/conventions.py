"""What the authors of other platformers mean by the names of their layers, tiles and objects.

These guesses apply only to a map that was not made with our tileset. docs/levels.md explains them.

A property `type` stands in for the class of an object or a tile. After "no", "non", "not" or "un",
a word for collision or for a hazard means scenery. A single tile is scenery, a hazard or a coin if
its class has such a word, or if it has a flag such as `isLethal`, or `collides` set to false.
A tile whose class is only a word for the start, a goal, a checkpoint or an enemy marks one.
With other words, as in "enemy_patrol", it is left out of a layer whose other tiles say "collision".
"""

import re
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from game.files.text import quote
from game.levels.markup import Node, get_text
from game.levels.tiled import Layer, Object, Tile
from game.world.level import Kind


class Role(IntEnum):
    UNKNOWN = 100  # The numbers are clear of `Cell`'s, so that one array can hold both.
    SCENERY = auto()  # never solid, whatever else the name says
    ART = auto()  # not solid, unless the name also says ground
    FOREGROUND = auto()  # like art, and the first choice if a map has no other ground
    COLLISION = auto()  # solid, and then the other layers are only its art
    GROUND = auto()
    MAIN = auto()  # ground, but only as the name of a tile layer
    # The roles from here on are for what the player touches, not for what the level is built of.
    HAZARD = auto()
    COIN = auto()
    ENEMY = auto()
    MOVER = auto()
    CHECKPOINT = auto()
    GOAL = auto()
    START = auto()
    MARKER = auto()  # a tile that is about one of these, such as "enemy_patrol", but is not one


KINDS = {  # the roles that become objects
    Role.COIN: Kind.COIN,
    Role.ENEMY: Kind.ENEMY,
    Role.MOVER: Kind.MOVER,
    Role.CHECKPOINT: Kind.CHECKPOINT,
    Role.GOAL: Kind.GOAL,
    Role.START: Kind.SPAWN,
}

# A name with several of these words goes by the one that is listed first. A word matches in any
# case, in the plural, with gaps in it ("Don't Touch") and joined to another ("playerstart").
WORDS = (
    (Role.SCENERY, "passable ladder climbable backwall behind"),
    (Role.SCENERY, "background backdrop bg parallax decor decoration decorative deco scenery"),
    (Role.HAZARD, "hazard spike lava acid trap danger deadly death lethal kill killing donttouch"),
    (Role.HAZARD, "damage hurt"),
    (Role.COIN, "coin gold gem diamond fruit pickup collectible collectable item"),
    (Role.ENEMY, "enemy enemies monster mob slime"),
    (Role.MOVER, "movingplatform oneway jumpthrough semisolid"),
    (Role.COLLISION, "collision collide collider collidable solid blocked blocking impassable"),
    (Role.COLLISION, "blocker"),
    (Role.COLLISION, "colision collison colission colidable"),  # as they are often misspelt
    (Role.GROUND, "ground terrain platform floor wall block brick pipe ledge bridge"),
    (Role.GROUND, "obstacle slope stair ceiling itemblock coinblock"),
    (Role.CHECKPOINT, "checkpoint savepoint respawn"),
    (Role.GOAL, "goal exit finish"),
    (Role.START, "player mainplayer hero maincharacter maindoor"),
    (Role.START, "entrance entry enter start begin spawn"),
    (Role.GOAL, "flag end"),
    (Role.FOREGROUND, "foreground fg front"),
    (Role.ART, "back art graphic visual detail prop overlay shadow light fog sky cloud star"),
    (Role.ART, "mountain hill tree bush plant leaves foliage flower grass vine rope water"),
    (Role.MAIN, "main world level"),
)
_LISTED = [(word, role) for role, words in WORDS for word in words.split()]
_PLACES = {word: place for place, (word, _) in enumerate(_LISTED)}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These do not say what it is that starts or ends there.
_VAGUE = {"entrance", "entry", "enter", "start", "begin", "spawn", "flag", "end"}
_FILLERS = re.compile(r"\b(layer|tile|map|object|entity|point|pos|position|zone|trigger|door)s?\b")


class Guess(NamedTuple):
    place: int  # of its word in the table
    role: Role
    word: str
    why: str
    has_other_words: bool = False  # "meteor spawns" has one; "level start point" does not.

    @property
    def is_doubtful(self) -> bool:
        """It may be the start or the end of something else: a "meteor spawn", a "path end"."""
        return self.has_other_words and self.word in _VAGUE


_NO_GUESS = Guess(len(_LISTED), Role.UNKNOWN, "", "no known word is in its name")


def guess(properties: Node, *names: str) -> Guess:
    """`names` go from the object, tile or layer itself outward to the groups that hold it."""
    guesses = [by_name(name[:100]) for name in names]
    nearest = next((one for one in guesses if one is not _NO_GUESS), _NO_GUESS)
    if nearest.role > Role.MAIN:  # A coin or a player is not a wall, even if it has `collides`.
        return nearest
    if (flagged := by_properties(properties)) is not _NO_GUESS:
        return flagged
    # Here the outer names count too, so that a "wall" in the layer "Background" is scenery.
    return min((one for one in guesses if one.role <= Role.MAIN), default=_NO_GUESS)


def of_layer(layer: Layer) -> Guess:
    return by_name("solid") if layer.has_class_solid else guess(layer.properties, *layer.names)


def of_object(layer: Layer, item: Object) -> Guess:
    around = ("solid",) if layer.has_class_solid else layer.names
    return guess(item.properties, own_words(item), *around)


def own_words(item: Object) -> str:
    class_ = item.class_ or get_text(item.properties, "type")
    return f"{item.name[:50]} {class_[:50]}".strip()


def of_tile(tile: Tile) -> Guess | None:
    """What a tile is on any layer, if its class or its flags say."""
    class_ = (tile.class_ or get_text(tile.properties, "type"))[:100]
    named = by_name(class_)
    flagged = by_properties(tile.properties)
    is_marker = named.role in (Role.ENEMY, Role.CHECKPOINT, Role.GOAL, Role.START)
    if is_marker and not named.has_other_words and flagged.role in (Role.UNKNOWN, Role.SCENERY):
        return named
    # Its class counts as much as its flags, so that a tile of class "Spike" that collides kills.
    found = min(flagged, named)
    if found.role in (Role.SCENERY, Role.HAZARD, Role.COIN, Role.COLLISION):
        return found
    if is_marker and flagged is _NO_GUESS and not named.is_doubtful and not _names_ground(class_):
        return named._replace(role=Role.MARKER)
    return None


def _names_ground(name: str) -> bool:
    """Whether any of its words does, as in "slime block"."""
    roles = {by_name(word).role for word in _WORD.findall(name)}
    return bool(roles & {Role.COLLISION, Role.GROUND, Role.MOVER})


def by_properties(properties: Node) -> Guess:
    """Flags such as `collides` or `isLethal`."""
    found = _NO_GUESS
    for name, value in properties.items():
        one = by_name(name)
        if one.role not in (Role.COLLISION, Role.HAZARD, Role.SCENERY):
            continue
        word = str(value)[:10].casefold()
        bare = not word and one.word in ("blocked", "solid")  # Some games ask only if it is there.
        if bare or word in ("true", "1", "1.0", "yes", "solid", "full"):
            found = min(found, one._replace(word="", why=f"its {quote(name)} is true"))
        elif word in ("false", "0", "0.0", "no", "none") and one.role is Role.COLLISION:
            found = min(found, Guess(one.place, Role.SCENERY, "", f"its {quote(name)} is false"))
    return found


@lru_cache(maxsize=4096)
def by_name(name: str) -> Guess:
    found = _NO_GUESS
    text = " ".join(_WORD.findall(name)[:12]).lower()
    has_other_words = bool(_FILLERS.sub("", _pattern().sub("", text)).strip())
    for negation, *words in _pattern().findall(text):
        place = min(_PLACES[word.replace(" ", "")] for word in words if word)
        word, role = _LISTED[place]
        if negation and role in (Role.COLLISION, Role.HAZARD):
            return Guess(0, Role.SCENERY, "", f"{quote(name)} says that it is not '{word}'")
        found = min(found, Guess(place, role, word, f"{quote(name)} has the word '{word}'"))
        has_other_words |= role < Role.MAIN  # as in "grass end"
    return found if found is _NO_GUESS else found._replace(has_other_words=has_other_words)


@cache
def _pattern() -> re.Pattern[str]:
    """The longest words come first, so that "back ground" is not read as "ground"."""
    word = "|".join(" ?".join(word) for word in sorted(_PLACES, key=len, reverse=True))
    prefix = "(?:is|has|can)?((?:no|non|not|un) ?)?"
    suffix = "(?:e?s)?(?:layer|tile|map|object|point|pos|zone|box)?s?"
    return re.compile(rf"\b{prefix}({word})({word})?{suffix}\b")
