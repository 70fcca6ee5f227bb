"""The kinds of state of pymunk's types, which keep it in C and show it through properties."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from typing import Any

from .base import Kind, Rule
from .items import Items, Links
from .values import Values

# Each of these changes the ones after it, so they are set first.
_FIRST = "body_type", "center_of_gravity", "angle"
_NOT_STATE = {"threads", "density"}  # A shape's density follows from its mass.
_DEFAULTS = {  # what pymunk calls until a game sets these
    "velocity_func": "update_velocity",
    "position_func": "update_position",
    "force_func": "spring_force",
    "torque_func": "spring_torque",
}
_PHASES = "begin", "pre_solve", "post_solve", "separate"

Property = tuple[Callable[[Any], Any], Callable[[Any, Any], object]]  # how to get it, and to set it


def _no_handler(*_arguments: object) -> bool:
    return True


def _handlers(space: Any) -> list[Any]:
    return list(vars(space).get("_handlers", {}).values())


def _save_handlers(space: Any) -> tuple[Any, ...]:
    callbacks = (
        (each, phase, getattr(each, phase)) for each in _handlers(space) for phase in _PHASES
    )
    return tuple(row for row in callbacks if row[2] not in (None, _no_handler))


def _load_handlers(space: Any, saved: tuple[Any, ...]) -> None:
    """pymunk cannot remove a handler, so one that an undone step added is left idle."""
    for handler, phase, _ in _save_handlers(space):
        setattr(handler, phase, _no_handler)
    for handler, phase, callback in saved:
        setattr(handler, phase, callback)


@contextmanager
def _without_callbacks(space: Any) -> Iterator[None]:
    """Taking a shape out of a space calls the game's `separate` handlers."""
    saved = _save_handlers(space)
    _load_handlers(space, ())
    try:
        yield
    finally:
        _load_handlers(space, saved)


def _members(space: Any) -> list[Any]:
    return [*space.bodies, *space.shapes, *space.constraints]


def _load_members(space: Any, members: list[Any]) -> None:
    """All go out and in again, since their order decides how the next steps go."""
    base = sys.modules["pymunk"].Space
    bodies = [member for member in members if hasattr(member, "body_type")]
    masses = [_properties(body).whole(body, True) for body in bodies]  # Adding a shape resets them.
    with _without_callbacks(space):
        base.remove(space, *reversed(_members(space)))
    for member in members:
        if (other := getattr(member, "space", None)) is not None:  # It has moved to another space.
            with _without_callbacks(other):
                base.remove(other, member)
    base.add(space, *members)
    for undo in masses:
        undo.kind.undo(undo)


def _properties(thing: Any) -> Kind:
    cls: Any = type(thing)
    return _properties_of(cls)


def _property(cls: Any, name: str, member: property) -> Property | None:
    """A few are not read and set in the usual way."""
    if name in _DEFAULTS:
        default = getattr(cls, _DEFAULTS[name])
        return lambda thing: vars(thing).get(f"_{name}") or default, member.__set__
    setter = member.fset or getattr(cls, f"unsafe_set_{name}", None)
    return (member.__get__, setter) if setter else None


@cache
def _properties_of(cls: Any) -> Kind:
    """All that pymunk lets a game set."""
    found: dict[str, Property | None] = dict.fromkeys(_FIRST)
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items() if base.__module__.startswith("pymunk") else ():
            if isinstance(member, property) and name[0] != "_" and name not in _NOT_STATE:
                found[name] = _property(base, name, member)
    if hasattr(cls, "unsafe_set_endpoints"):
        found["ends"] = attrgetter("a", "b"), lambda line, ends: line.unsafe_set_endpoints(*ends)
    if hasattr(cls, "unsafe_set_vertices"):
        found["corners"] = lambda shape: tuple(shape.get_vertices()), cls.unsafe_set_vertices
    properties = {name: pair for name, pair in found.items() if pair}

    def save(thing: Any) -> tuple[Any, ...]:
        return tuple([get(thing) for get, _ in properties.values()])

    def load(thing: Any, values: tuple[Any, ...]) -> None:
        for (name, (get, put)), value in zip(properties.items(), values, strict=True):
            is_unset = name in ("mass", "moment") and value == 0 and hasattr(thing, "body_type")
            if get(thing) != value and not is_unset:  # pymunk refuses a mass of 0
                put(thing, value)
        body = getattr(thing, "body", thing)
        if hasattr(body, "body_type") and body.space is not None:
            body.space.reindex_shapes_for_body(body)  # or they are drawn where they last were

    return Values(save, load)


def _held(thing: Any) -> list[Any]:
    """What it leads to: its bodies, and the game's callbacks with their data."""
    held = [
        value for name, value in vars(thing).items() if name.endswith("_func") or name in _BODIES
    ]
    return held + [each.data for each in _handlers(thing)]


_BODIES = "_a", "_b", "_static_body"
_HELD = Links(_held, label="")
_MEMBERS = Items(_members, _load_members)
_HANDLERS = Values(_save_handlers, _load_handlers, holds_objects=True)
_BODY_PARTS = Kind(lambda body: [("space", body.space), *enumerate(body.shapes)], ".{}")
_SHAPE_PARTS = Kind(lambda shape: [("body", shape.body)], ".{}")


def _with_properties(*kinds: Kind) -> Rule:
    return lambda thing: (_properties(thing), *kinds)


RULES: dict[str, Rule] = {
    "pymunk.Space": _with_properties(_MEMBERS, _HANDLERS, _HELD),
    "pymunk.Body": _with_properties(_BODY_PARTS, _HELD),
    "pymunk.Shape": _with_properties(_SHAPE_PARTS),
    "pymunk.Constraint": _with_properties(_HELD),
}
NO_STATE = {"pymunk.SpaceDebugDrawOptions", "pymunk.Arbiter", "pymunk.CollisionHandler"}
