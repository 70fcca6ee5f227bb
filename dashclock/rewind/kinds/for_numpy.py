"""The kinds of state of numpy's types, and of PyGLM's."""

import pickle
import sys
from functools import lru_cache
from typing import Any

from .base import CannotSeeInto, Kinds, Rule
from .buffers import Buffers
from .items import Items
from .memory import read_fields
from .standard import holding
from .values import Values

_SMALL_BYTES = 1_024


def _plain(array: Any) -> Any:
    """The same memory, without a subclass's methods. A masked array's mask is an attribute."""
    ndarray = sys.modules["numpy"].ndarray
    return array if type(array) is ndarray else ndarray.view(array, ndarray)


def _save_small(array: Any) -> tuple[Any, bytes]:
    return array.shape, _plain(array).tobytes()


def _read_large(array: Any) -> tuple[Any, Any]:
    return array.shape, _plain(array).ravel().view("u1")


def _reshape(array: Any, shape: tuple[int, ...]) -> Any:
    if array.shape != shape:
        sys.modules["numpy"].ndarray.resize(array, shape, refcheck=False)
    return _plain(array)


def _write(array: Any, shape: tuple[int, ...], data: bytes | bytearray) -> None:
    plain = _reshape(array, shape)
    was_writable = plain.flags.writeable
    if was_writable or plain.base is None:  # A read-only view goes back with its base.
        plain.flags.writeable = True
        plain[...] = sys.modules["numpy"].frombuffer(data, plain.dtype).reshape(shape)
        plain.flags.writeable = was_writable


def _load_objects(array: Any, items: list[Any]) -> None:
    flat = _reshape(array, array.shape if array.size == len(items) else (len(items),)).flat
    for number, item in enumerate(items):
        flat[number] = item


_SMALL = (Values(_save_small, lambda array, saved: _write(array, *saved)),)
_LARGE = (Buffers(_read_large, _write),)
_BASE = holding("base")  # A small view keeps the whole of its base alive.
_OBJECTS = (Items(lambda array: list(_plain(array).flat), _load_objects),)


def _array(array: Any) -> Kinds:
    if array.dtype == object:
        return _OBJECTS
    if array.dtype.hasobject:
        raise CannotSeeInto
    kinds = _SMALL if array.nbytes <= _SMALL_BYTES else _LARGE
    is_view = isinstance(array.base, sys.modules["numpy"].ndarray)
    return kinds + _BASE if is_view else kinds


def _load_bit_generator(bits: Any, saved: bytes) -> None:
    bits.state = pickle.loads(saved)


@lru_cache(maxsize=16)
def _pickled_state(rng: Any, *_fields: bytes) -> bytes:
    return pickle.dumps(rng.get_state(legacy=False))


def _save_random_state(rng: Any) -> bytes:
    """Every game has one, and `get_state` is slow. So it is asked only when its fields change."""
    both = rng, rng._bit_generator
    return _pickled_state(rng, *(read_fields(type(each), each) for each in both))


def _load_random_state(rng: Any, saved: Any) -> None:
    rng.set_state(pickle.loads(saved))


def _load_numbers(vector: Any, numbers: list[Any]) -> None:
    for index, number in enumerate(numbers):
        vector[index] = number


GLM = (Values(lambda vector: vector.to_list(), _load_numbers),)

RULES: dict[str, Rule] = {
    "numpy.ndarray": _array,
    "numpy.void": _BASE,  # a row of a structured array
    "numpy.RandomState": (Values(_save_random_state, _load_random_state),),
    "numpy.Generator": holding("bit_generator"),
    "numpy.BitGenerator": (Values(lambda bits: pickle.dumps(bits.state), _load_bit_generator),),
}
NO_STATE = {"numpy.generic", "numpy.dtype", "numpy.ufunc", "numpy._ArrayFunctionDispatcher"}
