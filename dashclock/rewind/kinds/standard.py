"""The kinds of state of Python's own types, by package and class name."""

import weakref
from array import array
from ast import literal_eval
from collections import deque
from contextlib import suppress
from functools import partial
from gc import get_referents
from itertools import count
from random import Random
from typing import Any

from .base import CannotSeeInto, Kind, Kinds, Parts, Rule, is_plain
from .buffers import Buffers
from .items import Items, Links, Members
from .memory import read_fields, write_fields
from .values import Values
from .variables import CELL, OrderedVariables, Variables

# Packages whose objects are outside the world: files, locks, threads, sockets, loggers and OpenGL
OUTSIDE_LIBRARIES = {"moderngl", "OpenGL", "loguru", "structlog", "rich"}  # with their own code
OUTSIDE = {
    *("io", "_io", "tempfile", "mmap", "csv", "_csv", "gzip", "bz2", "lzma", "zipfile", "tarfile"),
    *("sqlite3", "shelve", "dbm", "_dbm", "_gdbm", "codecs", "wave", "os", "posix", "nt"),
    *("threading", "_thread", "subprocess", "multiprocessing", "concurrent", "asyncio", "_asyncio"),
    *("socket", "_socket", "ssl", "_ssl", "select", "selectors", "logging", "gettext"),
    *("mgl", "_moderngl", "glcontext", "zengl", *OUTSIDE_LIBRARIES),
}
# Packages whose objects never change
UNCHANGING = {"typing", "_abc", "re", "pathlib", "datetime", "zoneinfo", "operator", "__future__"}

GENERATOR = Kind()  # It cannot go back, so it is allowed only as the sequence of a timer.


def refuse(_thing: object) -> Kinds:
    raise CannotSeeInto


def holding(*names: str) -> Kinds:
    """The kinds of an object that never changes, and holds these attributes."""
    return (Kind(lambda thing: [(name, getattr(thing, name)) for name in names], ".{}"),)


def _by_exact_type(base: Any, make: Any) -> Rule:
    """A subclass may have its own `__iter__` or `__len__`, so it is read through the base type."""
    exact, derived = (make(None),), (make(lambda thing: list(base.__iter__(thing))),)
    return lambda thing: exact if type(thing) is base else derived


def _load_list(thing: list[Any], items: list[Any]) -> None:
    list.__setitem__(thing, slice(None), items)


def _load_deque(thing: deque[Any], items: list[Any]) -> None:
    deque.clear(thing)
    deque.extend(thing, items)


def _load_bytearray(thing: bytearray, _layout: None, data: bytearray) -> None:
    bytearray.__setitem__(thing, slice(None), data)


def _load_array(thing: "array[Any]", _layout: None, data: bytearray) -> None:
    array.__setitem__(thing, slice(None), array(thing.typecode, data))


def _frozen(base: Any) -> Kinds:
    """A tuple or a frozenset."""
    return (_Frozen(lambda thing: list(base.__iter__(thing))),)


class _Frozen(Links):
    changes = False


_TUPLE = (_Frozen(),)
_TUPLE_SUBCLASS = _frozen(tuple)


def _tuple(thing: Any) -> Kinds:
    if type(thing) is not tuple:
        return _TUPLE_SUBCLASS
    return () if is_plain(thing) else _TUPLE


def _save_count(counter: Any) -> Any:
    """Its arguments, which it shows only in its repr."""
    arguments = count.__repr__(counter).partition("(")[2].removesuffix(")")
    try:
        return literal_eval(f"({arguments},)")
    except ValueError:  # It counts in fractions or the like.
        raise CannotSeeInto from None


def _load_count(counter: Any, arguments: Any) -> None:
    """It has no way to set its state, so it swaps fields with a new one."""
    twin = count(*arguments)
    fields = read_fields(count, twin)
    write_fields(twin, read_fields(count, counter))
    write_fields(counter, fields)


def _save_stream(stream: Any) -> object:
    return None if stream.closed else (stream.getvalue(), stream.tell())


def _load_stream(stream: Any, saved: Any) -> None:
    if saved and not stream.closed:
        stream.seek(0)
        stream.truncate()
        stream.write(saved[0])
        stream.seek(saved[1])


def _cached(function: Any) -> list[Any]:
    """A cached function's code and results. Editing a limited cache's dict would break it."""
    info = function.cache_info()

    def is_private(part: Any) -> bool:
        first = next(iter(part.values()), None) if type(part) is dict else part
        return type(first).__name__ == "_lru_list_elem" or (
            type(part) is dict and not info.currsize
        )

    return [
        part for part in get_referents(function) if info.maxsize is None or not is_private(part)
    ]


def _load_cache(function: Any, size: int) -> None:
    if size == 0:  # What it made in the undone steps may have been changed there.
        function.cache_clear()


def _weakly_held(thing: Any) -> Parts:
    if type(thing) not in weakref.ProxyTypes:
        return [("", weakref.ref.__call__(thing))]
    with suppress(ReferenceError, AttributeError):
        return [("", thing.__repr__.__self__)]  # a method is bound to the object itself
    return ()


class _Weak(Kind):
    weak = True


def _referents(thing: Any) -> Parts:
    return [("", part) for part in get_referents(thing)]


# `getstate` would make 625 integers, twice in every step. The generator's fields hold no pointers.
_RANDOM = Values(partial(read_fields, Random.__base__), write_fields)
_COUNT = (Values(_save_count, _load_count),)
_BYTES = partial(Buffers, lambda thing: (None, thing))
_STREAM = (Values(_save_stream, _load_stream),)
_WEAK = (_Weak(_weakly_held),)
_VIEW = (Kind(_referents),)

RULES: dict[str, Rule] = {
    "builtins.dict": (Variables(hidden=["__builtins__", "__loader__", "__spec__"]),),
    "collections.OrderedDict": (OrderedVariables(),),
    "collections.defaultdict": (Variables(), *holding("default_factory")),
    "builtins.list": _by_exact_type(list, partial(Items, load=_load_list)),
    "collections.deque": _by_exact_type(deque, partial(Items, load=_load_deque)),
    "builtins.set": _by_exact_type(set, Members),
    "builtins.tuple": _tuple,
    "builtins.frozenset": _frozen(frozenset),
    "builtins.bytearray": (_BYTES(_load_bytearray),),
    "array.array": (_BYTES(_load_array),),
    "builtins.memoryview": holding("obj"),
    "_io.StringIO": _STREAM,
    "_io.BytesIO": _STREAM,
    "itertools.count": lambda counter: _COUNT if _save_count(counter) else (),
    "random.Random": (_RANDOM,),
    "random.SystemRandom": refuse,
    "types.SimpleNamespace": (),
    "_thread._local": holding("__dict__"),
    # Code
    "builtins.cell": (CELL,),
    "builtins.method": holding("__self__", "__func__"),
    "builtins.builtin_function_or_method": holding("__self__"),
    "builtins.method-wrapper": holding("__self__"),
    "functools.partial": holding("func", "args", "keywords"),
    "builtins.property": holding("fget", "fset", "fdel"),
    "builtins.staticmethod": holding("__func__"),
    "builtins.classmethod": holding("__func__"),
    "builtins.generator": (GENERATOR,),
    "functools._lru_cache_wrapper": (
        Links(_cached, label=""),
        Values(lambda function: function.cache_info().currsize, _load_cache),
    ),
    # Ways to reach another object
    "weakref.ReferenceType": _WEAK,
    "weakref.ProxyType": _WEAK,
    "weakref.CallableProxyType": _WEAK,
    "builtins.mappingproxy": _VIEW,
    **dict.fromkeys(["builtins.dict_keys", "builtins.dict_values", "builtins.dict_items"], _VIEW),
}
_NO_STATE = """
    builtins.code builtins.slice builtins.ellipsis builtins.NotImplementedType builtins.traceback
    builtins.getset_descriptor builtins.member_descriptor builtins.method_descriptor
    builtins.wrapper_descriptor builtins.classmethod_descriptor builtins.PyCapsule
    types.GenericAlias types.UnionType collections._tuplegetter _collections._tuplegetter
    _struct.Struct _ctypes.CFuncPtr _ctypes.CField ctypes.CField ctypes.CDLL uuid.UUID
    dataclasses._DataclassParams _frozen_importlib.ModuleSpec
"""
NO_STATE = set(_NO_STATE.split())
