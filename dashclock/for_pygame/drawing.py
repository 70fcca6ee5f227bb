"""Draws things between their last two places, so that motion is smooth at any speed.

Only a move that a step made is smoothed. Whatever was put somewhere between steps, came back to
life, or went too far for one step, is drawn where it is.
"""

import math
import pickle
from collections.abc import Hashable
from contextlib import suppress
from numbers import Number, Real
from typing import Any, NamedTuple
from weakref import WeakSet

from pygame import Rect, Vector2
from pygame.sprite import AbstractGroup, LayeredDirty, Sprite

Box = tuple[float, float, float, float]  # left, top, width and height; a point has no size
Move = tuple[float, float]

_STILL: Move = (0, 0)
_NOT_DRAWN = Rect(0, 0, 0, 0)  # see _membership


def _box(place: Any) -> Box:
    """The box of a Rect, or of a point."""
    if hasattr(place, "centerx"):
        return place.x, place.y, place.w, place.h
    return float(place[0]), float(place[1]), 0, 0


def _sprite_box(sprite: Sprite) -> Box | None:
    """None if the sprite's `rect` is no Rect or point. Its group may have a way to draw it."""
    try:
        return _box(sprite.rect)
    except (AttributeError, TypeError):
        return None


def _move(before: Box, after: Box, last_move: Move, steps: int = 1) -> Move:
    """How far a thing went in one step."""
    x = after[0] - before[0]
    y = after[1] - before[1]
    if after[2] != before[2]:
        x = _resized_move(x, before[2], after[2], last_move[0] * steps)
    if after[3] != before[3]:
        y = _resized_move(y, before[3], after[3], last_move[1] * steps)
    return (x, y) if steps == 1 else (x / steps, y / steps)


def _resized_move(edge_move: float, old_size: float, new_size: float, last_move: float) -> float:
    """When a thing changes size, its two edges and its centre disagree about how far it went.

    A crouch keeps the feet in place, and a spin keeps the centre. Believe whichever comes nearest
    to standing still, or to going on as before.
    """
    growth = new_size - old_size
    # A Rect rounds its centre down, and an FRect does not.
    centre_shift = new_size // 2 - old_size // 2 if isinstance(growth, int) else growth / 2
    moves = edge_move, edge_move + centre_shift, edge_move + growth
    return min(moves, key=lambda m: (min(abs(m), abs(m - last_move)), abs(m - last_move)))


def _lag(move: Move, alpha: float, teleport_px: float) -> Move:
    """The part of the last step's move that the picture should not show yet."""
    if not math.hypot(*move) <= teleport_px:
        return _STILL
    return move[0] * (1 - alpha), move[1] * (1 - alpha)


def _shown_at(box: Box, move: Move, alpha: float, teleport_px: float) -> tuple[float, float]:
    """Where to draw a box's top left corner. A Rect would truncate it, so for one it is rounded."""
    lag_x, lag_y = _lag(move, alpha, teleport_px)
    if isinstance(box[0], int):
        return box[0] - round(lag_x), box[1] - round(lag_y)
    return box[0] - lag_x, box[1] - lag_y


def _put(sprite: Any, x: float, y: float) -> None:
    """Move a sprite, whether its `rect` is a Rect, a Vector2, a list or a tuple."""
    rect = sprite.rect
    if isinstance(rect, tuple):
        with suppress(AttributeError):  # a property that cannot be set
            sprite.rect = (x, y, *rect[2:])
    else:
        rect[0] = x
        rect[1] = y


def _membership(group: "AbstractGroup[Any]", sprite: Sprite) -> object:
    """An object that stays the same until the sprite is drawn, or leaves the group and rejoins.

    A group keeps the area that each sprite was last drawn in, and resets it when the sprite joins.
    To notice that reset before the first drawing too, we put in an empty area of our own.
    """
    areas = group.spritedict
    if not areas.get(sprite, True):
        areas[sprite] = _NOT_DRAWN
    return areas.get(sprite)


# What is remembered of one thing: its box, its move, and one more number. A rewind keeps very
# many of these, and flat tuples of numbers cost the garbage collector nothing.
_Record = tuple[Any, ...]
_BOX, _MOVE, _EXTRA = slice(0, 4), slice(4, 6), 6
_NO_RECORD: _Record = None, None, None, None, *_STILL, False


class _Before(NamedTuple):
    """One group, as a step found it."""

    group: "AbstractGroup[Any]"
    sprites: list[Sprite]
    boxes: list[Box | None]
    memberships: list[object]


def _mark_dirty_if_misplaced(group: "LayeredDirty[Any]") -> None:
    """This group redraws only the sprites that say so, and they know nothing of our moves."""
    for sprite, drawn_in in group.spritedict.items():
        if sprite.visible and not sprite.dirty:
            size = (sprite.source_rect or sprite.image.get_rect()).size
            sprite.dirty = int(drawn_in != Rect((sprite.rect[0], sprite.rect[1]), size))


class SpriteMoves:
    """Watches the sprites of some groups through each step."""

    def __init__(self) -> None:
        # Weak, so that the groups of a finished level are not kept for ever.
        self.groups: WeakSet[AbstractGroup[Any]] = WeakSet()
        # Those that the last step moved: where it left each, how far that was, and whether it took
        # the sprite out of its group and put it back.
        self._moves: dict[Sprite, _Record] = {}
        self._before: list[_Before] = []  # during a step

    def begin_step(self) -> None:
        """Note where each sprite is."""
        for group in self.groups:
            sprites = list(group)
            memberships = [_membership(group, sprite) for sprite in sprites]
            self._before.append(
                _Before(group, sprites, list(map(_sprite_box, sprites)), memberships)
            )

    def end_step(self) -> None:
        """Work out each sprite's move. Most stand still, and those are not recorded."""
        moves: dict[Sprite, _Record] = {}
        respawned: dict[Sprite, _Record] = {}
        for group, sprites, boxes, memberships in self._before:
            for sprite, before, membership in zip(sprites, boxes, memberships, strict=True):
                after = _sprite_box(sprite)
                if after == before or not (before and after and group.has_internal(sprite)):
                    continue
                last = self._moves.get(sprite, _NO_RECORD)
                rejoined = group.spritedict.get(sprite) is not membership
                if rejoined and not last[_EXTRA]:  # If it always does, the game is sorting.
                    respawned[sprite] = *after, *_STILL, rejoined
                elif rejoined or sprite not in moves:
                    moves[sprite] = *after, *_move(before, after, last[_MOVE]), rejoined
        moves.update(respawned)  # whatever its other groups say
        self._moves.clear()
        self._moves.update(moves)
        self._before.clear()

    def save(self) -> tuple[list[Sprite], bytes]:
        """For a rewind, which keeps one of these for each step. Pickled numbers are far smaller."""
        return list(self._moves), pickle.dumps(list(self._moves.values()))

    def load(self, sprites: list[Sprite], moves: bytes) -> None:
        """Go back to what `save` returned."""
        self._moves = dict(zip(sprites, pickle.loads(moves), strict=True))

    def draw(
        self,
        group: "AbstractGroup[Any]",
        alpha: float,
        teleport_px: float,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> Any:
        """Move the sprites back for a moment, so that the group's own draw() can do the work."""
        moved = {}  # with where each really is
        try:
            for sprite in group:
                last = self._moves.get(sprite)
                if last and last[_BOX] == _sprite_box(sprite):  # it is still where the step left it
                    moved[sprite] = sprite.rect[0], sprite.rect[1]
                    _put(sprite, *_shown_at(last[_BOX], last[_MOVE], alpha, teleport_px))
            if isinstance(group, LayeredDirty):
                _mark_dirty_if_misplaced(group)
            return group.draw(*args, **kwargs)
        finally:
            for sprite, (x, y) in moved.items():
                _put(sprite, x, y)


def _name(key: object) -> Hashable:
    """What a key stands for: names and numbers by their value, objects by which one they are."""
    if isinstance(key, (str, bytes, Number)):
        return key
    if isinstance(key, tuple):
        return tuple(_name(part) for part in key)
    if array := getattr(key, "__array_interface__", None):
        return "array", array["data"][0]  # `positions[i]` is a new object, at the same address
    return "object", id(key)


def _point(place: Any) -> Vector2:
    try:
        x, y = place
        return Vector2(x, y)
    except (TypeError, ValueError):
        raise TypeError(f"place must be a Rect, (x, y) or a number, not {place!r}") from None


class PlaceMoves:
    """Learns how other things move, from the places that the game draws them at."""

    def __init__(self) -> None:
        self._step = 0
        self._seen: dict[Hashable, _Record] = {}  # with the step after which each was last drawn
        self._keys: dict[Hashable, object] = {}  # kept alive, so that nothing else gets their ids

    def begin_step(self, max_sub_steps: int) -> None:
        """Count the step, and forget the things that were not drawn in the last frame."""
        oldest = self._step - max_sub_steps
        self._step += 1
        for name in [name for name, seen in self._seen.items() if seen[_EXTRA] < oldest]:
            del self._seen[name], self._keys[name]

    def save(self) -> tuple[int, list[Hashable], list[object], bytes]:
        """For a rewind, in the same way as `SpriteMoves.save`."""
        numbers = pickle.dumps(list(self._seen.values()))
        return self._step, list(self._seen), list(self._keys.values()), numbers

    def load(self, step: int, names: list[Hashable], keys: list[object], numbers: bytes) -> None:
        """Go back to what `save` returned."""
        self._step = step
        self._seen = dict(zip(names, pickle.loads(numbers), strict=True))
        self._keys = dict(zip(names, keys, strict=True))

    def interpolate(
        self, key: object, place: Any, wrap: float | None, alpha: float, teleport_px: float
    ) -> Any:
        """`place`, less the part of its last move that the picture should not show yet."""
        if isinstance(place, Real):
            number = float(place)
            move = self._learn(("number", _name(key)), key, _box((number, 0)), wrap)
            return number - _lag(move, alpha, math.inf if wrap else teleport_px)[0]
        if wrap is not None:
            raise TypeError(f"wrap must be left out unless place is a number, not {place!r}")
        is_rect = hasattr(place, "centerx")
        box = _box(place if is_rect else _point(place))
        move = self._learn(("place", _name(key)), key, box, None)
        x, y = _shown_at(box, move, alpha, teleport_px)
        return place.move(x - place.x, y - place.y) if is_rect else Vector2(x, y)

    def _learn(self, name: Hashable, key: object, box: Box, wrap: float | None) -> Move:
        """Record where a thing is, and return its move in the last step."""
        last = self._seen.get(name)
        steps = self._step - last[_EXTRA] if last else 0
        if last is None:
            move = _STILL
            self._keys[name] = key
        elif steps == 0:
            move = last[_MOVE] if box == last[_BOX] else _STILL
        elif wrap:
            turn = math.remainder(box[0] - last[0], wrap)  # the short way round
            move = turn / steps, 0
        else:
            move = _move(last[_BOX], box, last[_MOVE], steps)
        self._seen[name] = *box, *move, self._step
        return move
