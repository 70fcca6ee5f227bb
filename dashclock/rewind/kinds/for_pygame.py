"""The kinds of state of pygame's types."""

import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, islice
from operator import attrgetter
from typing import Any

from .base import Kind, Kinds, Look, Owned, Page, Parts, Rule, Undo
from .buffers import Buffers
from .items import Items
from .memory import flatten, referents
from .standard import holding
from .values import Copies, Values, Vectors

SPRITE_PREFIX = "_Sprite__"  # pygame-ce's sprites keep `rect` and `image` under longer names.
_MOST_GROUPS = 64
_CLOSED = "closed"


def _pygame() -> Any:
    return sys.modules["pygame"]


# Rects, vectors and colours


def _numbers(name: str, kind: type[Copies] = Copies) -> Rule:
    @cache
    def kinds(cls: type) -> Kinds:
        base = getattr(_pygame(), name)
        if cls is base:
            return (kind(base),)
        # A subclass may have its own `update` or `__eq__`, so only the base type's are called.
        return (Values(lambda thing: base(thing)[:], lambda thing, old: base.update(thing, *old)),)

    return lambda thing: kinds(thing.__class__)


def _settable(*names: str) -> Kinds:
    def load(thing: Any, values: Iterable[Any]) -> None:
        for name, value in zip(names, values, strict=True):
            setattr(thing, name, value)

    return (Values(attrgetter(*names), load),)


# Surfaces and masks. A window's surface raises pygame.error, a RuntimeError, once it has closed.


class _Alphas(Values):
    def read(self, things: list[Any]) -> list[Any]:
        with suppress(RuntimeError):
            return list(map(_pygame().Surface.get_alpha, things))
        return super().read(things)


def _save_alpha(surface: Any) -> object:
    try:
        return surface.get_alpha()
    except RuntimeError:
        return _CLOSED


def _load_alpha(surface: Any, alpha: object) -> None:
    if _CLOSED not in (alpha, _save_alpha(surface)):
        surface.set_alpha(alpha)


def _read_picture(surface: Any) -> tuple[Any, Any]:
    """A subsurface's pixels are its parent's."""
    try:
        palette = surface.get_palette() if surface.get_bytesize() == 1 else None
        pixels = b"" if surface.get_parent() else surface.get_buffer()
        return (surface.get_colorkey(), surface.get_clip(), palette), pixels
    except RuntimeError:
        return _CLOSED, b""


def _write_picture(surface: Any, settings: Any, data: bytearray) -> None:
    now, pixels = _read_picture(surface)
    _write_bytes(pixels, data)
    del pixels  # It locks the surface.
    if settings != now and _CLOSED not in (settings, now):
        colour_key, clip, palette = settings
        surface.set_colorkey(colour_key)
        surface.set_clip(clip)
        if palette:
            surface.set_palette(palette)


def _write_bytes(target: Any, data: bytearray) -> None:
    view = memoryview(target)
    if view.nbytes == len(data) > 0:
        view.cast("B")[:] = data


_ALPHA = _Alphas(_save_alpha, _load_alpha)
_PICTURE = Buffers(_read_picture, _write_picture, in_turn=True)
_BITS = Buffers(
    lambda mask: (None, mask), lambda mask, _, data: _write_bytes(mask, data), in_turn=True
)
_PARENT = Kind(lambda surface: [("get_abs_parent()", surface.get_abs_parent())], ".{}")


def _surface(surface: Any) -> Kinds:
    if _save_alpha(surface) == _CLOSED or surface is _pygame().display.get_surface():
        return ()  # The window is a device.
    return (_ALPHA, _PICTURE, _PARENT) if surface.get_parent() else (_ALPHA, _PICTURE)


class _Sound(Kind):
    """It is outside the world, but a sprite that has left the game may keep its samples alive."""

    def size(self, thing: Any) -> int:
        with suppress(RuntimeError, TypeError):
            return memoryview(thing).nbytes
        return 0


# Sprites and groups. Each knows the other, and the two must always agree.


class _Groups(Kind):
    """A sprite's own record of the groups that it is in. The step reaches them through `kill()`.

    Each group restores its members' records. This undoes only their joining a group, which may be
    one that the undone step has made.
    """

    changes = True
    checked = False  # The groups have the same facts.

    def parts(self, thing: Any) -> Parts:
        return enumerate(islice(_record_of(thing), _MOST_GROUPS))

    def read(self, things: list[Any]) -> Any:
        # Some games make a new group in every frame, and their sprites remember every one.
        records = tuple(
            each if len(each) <= _MOST_GROUPS else {} for each in map(_record_of, things)
        )
        return records, referents(records), list(map(len, records)), flatten(records)

    def compare(self, page: Page, look: Look, owned: Owned) -> Sequence[Any]:
        records, outline, lengths, groups = page.saved
        if referents(records).addresses == outline.addresses:
            return ()
        page.saved = self.read(page.things)
        changed = []
        joined = []
        for sprite, record, stop, length in zip(
            page.things, records, accumulate(lengths), lengths, strict=True
        ):
            was = groups.items[stop - length : stop]
            if list(record) != was:
                changed.append(sprite)
                joined += [(sprite, group) for group in record if group not in was]
        look.found += self.held(changed, look.ignored)
        if joined and look.by_step:
            sprites, new_groups = zip(*joined, strict=True)
            look.undo.append(Undo(self, sprites, None, new_groups, 16 * len(joined)))
        return changed

    def undo(self, undo: Undo) -> None:
        for sprite, group in zip(undo.things, undo.olds, strict=True):
            _relink(group, [sprite], [])


def _record_of(sprite: Any) -> Collection[Any]:
    record: Collection[Any] = vars(sprite).get("_Sprite__g", ())
    return record


def _relink(group: Any, old: Collection[Any], new: Collection[Any]) -> None:
    base = _pygame().sprite.Sprite
    for sprite in {*old}.symmetric_difference(new):
        methods: Any = base if isinstance(sprite, base) else type(sprite)
        methods.add_internal(sprite, group)  # so that removing it cannot fail
        if sprite not in new:
            methods.remove_internal(sprite, group)


def _load_members(group: Any, sprites: list[Any]) -> None:
    """`spritedict` also has the area that each sprite was last drawn in, which stays as it is."""
    areas = group.spritedict
    never_drawn = getattr(group, "_init_rect", None)
    members = {sprite: areas.get(sprite, never_drawn) for sprite in sprites}
    _relink(group, areas, members)
    group.lostsprites.extend(areas[sprite] for sprite in areas.keys() - members if areas[sprite])
    areas.clear()
    areas.update(members)


def _single(group: Any) -> list[Any]:
    sprite = vars(group).get("_GroupSingle__sprite")
    return [] if sprite is None else [sprite]


def _load_single(group: Any, sprites: list[Any]) -> None:
    _relink(group, _single(group), sprites)
    vars(group)["_GroupSingle__sprite"] = sprites[0] if sprites else None


def repaint(group: Any) -> None:
    """A LayeredDirty group draws only what it is told has changed. Make it draw all, once."""
    group._use_update = False


DIRTY_GROUP = Kind()
_MEMBERS = Items(lambda group: vars(group).get("spritedict", ()), _load_members)

RULES: dict[str, Rule] = {
    "pygame.Rect": _numbers("Rect"),
    "pygame.FRect": _numbers("FRect"),
    "pygame.Vector2": _numbers("Vector2", Vectors),
    "pygame.Vector3": _numbers("Vector3", Vectors),
    "pygame.Color": _numbers("Color"),
    "pygame.Circle": _settable("x", "y", "r"),
    "pygame.Line": _settable("a", "b"),
    "pygame.Surface": _surface,
    "pygame.Event": holding("dict"),
    "pygame.BufferProxy": holding("parent"),
    "pygame.Mask": (_BITS,),
    "pygame.Sound": (_Sound(),),
    "pygame.Sprite": (_Groups(label=".groups()[{}]"),),
    "pygame.AbstractGroup": (_MEMBERS,),
    "pygame.LayeredDirty": (_MEMBERS, DIRTY_GROUP),
    "pygame.GroupSingle": (Items(_single, _load_single),),
}
# The attributes that the kinds above look after, and those that only the drawing needs
HIDDEN = {"_Sprite__g", "spritedict", "lostsprites", "_GroupSingle__sprite", "_use_update"}
_DEVICES = """
    Font Channel Clock ScancodeWrapper Window Joystick JoystickBase Controller VidInfo Cursor
    Renderer Texture AudioDevice Camera
"""
NO_STATE = {f"pygame.{name}" for name in _DEVICES.split()} | {"builtins.Controller"}
