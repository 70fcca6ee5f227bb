"""The kinds of state of pymunk's types, which keep it in C and show it through properties."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from typing import Any

from .base import Kind, Rule
from .items import Items, Links
from .values import Values

# Each of these changes the ones after it, so they are set first.
_FIRST = "body_type", "center_of_gravity", "angle"
_CALLBACKS = "_velocity_func", "_position_func", "_force_func", "_torque_func", "_static_body"
_NOT_STATE = {"velocity_func", "position_func", "force_func", "torque_func", "threads", "density"}


@contextmanager
def _without_callbacks(space: Any) -> Iterator[None]:
    """Taking a shape out of a space calls the game's `separate` handlers."""
    callbacks = {each: each.separate for each in _handlers(space) if each.separate}
    try:
        for handler in callbacks:
            handler.separate = lambda *_: None
        yield
    finally:
        for handler, callback in callbacks.items():
            handler.separate = callback


def _handlers(space: Any) -> list[Any]:
    return list(vars(space).get("_handlers", {}).values())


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


@cache
def _properties_of(cls: type) -> Kind:
    """All the properties that pymunk lets a game set."""
    setters: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items() if base.__module__.startswith("pymunk") else ():
            if isinstance(member, property) and name[0] != "_" and name not in _NOT_STATE:
                setters[name] = member.fset or vars(base).get(f"unsafe_set_{name}")
    names = [name for name in dict.fromkeys([*_FIRST, *setters]) if setters.get(name)]
    read = attrgetter(*names)

    def load(thing: Any, values: tuple[Any, ...]) -> None:
        for name, value in zip(names, values, strict=True):
            is_derived = name in ("mass", "moment") and value == 0 and hasattr(thing, "body_type")
            if getattr(thing, name) != value and not is_derived:  # pymunk refuses a mass of 0
                setters[name](thing, value)
        body = getattr(thing, "body", thing)
        if hasattr(body, "body_type") and body.space is not None:
            body.space.reindex_shapes_for_body(
                body
            )  # Shapes are drawn from where it last put them.

    return Values(read, load)


def _held(thing: Any) -> list[Any]:
    """What it leads to: its neighbours, and the game's callbacks."""
    attributes = vars(thing)
    names = (*_CALLBACKS, "_a", "_b", "_pre_solve_func", "_post_solve_func")
    return [attributes[name] for name in names if name in attributes] + _handlers(thing)


_HELD = Links(_held, label="")
_MEMBERS = Items(_members, _load_members)
_BODY_PARTS = Kind(lambda body: [("space", body.space), *enumerate(body.shapes)], ".{}")
_SHAPE_PARTS = Kind(lambda shape: [("body", shape.body)], ".{}")
_HANDLER_PARTS = Links(
    lambda handler: [
        handler.begin,
        handler.pre_solve,
        handler.post_solve,
        handler.separate,
        handler.data,
    ],
    label="",
)


def _with_properties(*kinds: Kind) -> Rule:
    return lambda thing: (_properties(thing), *kinds)


RULES: dict[str, Rule] = {
    "pymunk.Space": _with_properties(_MEMBERS, _HELD),
    "pymunk.Body": _with_properties(_BODY_PARTS, _HELD),
    "pymunk.Shape": _with_properties(_SHAPE_PARTS),
    "pymunk.Constraint": _with_properties(_HELD),
    "pymunk.CollisionHandler": _with_properties(_HANDLER_PARTS),
}
NO_STATE = {"pymunk.SpaceDebugDrawOptions", "pymunk.Arbiter"}
