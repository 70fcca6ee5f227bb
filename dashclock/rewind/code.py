"""What a step can reach through code: functions, classes and modules.

A function leads only to the globals that it names, so a global that only the main loop uses is
never looked at. The game's own code is followed, and so are libraries written in Python.
"""

import builtins
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from opcode import opmap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from .kinds.base import Kind, Kinds, Look, Parts
from .kinds.standard import OUTSIDE_LIBRARIES
from .kinds.variables import Attributes, ClassAttributes, Variables

_THIS_LIBRARY = __name__.removesuffix("rewind.code")
# Libraries whose state is in C or in a device. A frozen game has no files that would show it.
_NOT_PYTHON = {"pygame", "numpy", "pymunk", "glm", "pyglm", "pyglet", "cffi"}
_NOT_FOLLOWED = _NOT_PYTHON | OUTSIDE_LIBRARIES | {"pytest", "_pytest"}
_ANY_GLOBAL = {"globals", "eval", "exec", "modules"}  # Code that uses these may mean any variable,
_ANY_MODULE = {"import_module", "__import__"}  # and these, any of the game's modules.
# The instructions that use a global, and how many bits of their argument are not its number
_GLOBAL_SHIFTS = {opmap["LOAD_GLOBAL"]: 1, opmap["STORE_GLOBAL"]: 0, opmap["LOAD_NAME"]: 0}
_MAY_DELETE = {"delattr", "__delattr__", "__dict__", "vars", "exec"}
_PYTHONS_OWN = ("__builtins__", "__loader__", "__spec__", "__annotations__", "__warningregistry__")
_CLASS_INTERNALS = (
    *_PYTHONS_OWN,
    "__dataclass_fields__",
    "__annotate_func__",
    "__slotnames__",
    "_value2member_map_",
)


class Name(str):
    """The name of a global or a nonlocal variable. A path starts afresh from it."""

    path: str


@lru_cache(maxsize=50_000)
def _name(name: str, module: str = "") -> Name:
    variable = Name(name)
    variable.path = f"{module}.{name}".strip(".")
    return variable


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from _with_inner(constant)


@lru_cache(maxsize=10_000)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that this code uses."""
    return tuple(dict.fromkeys(name for each in _with_inner(code) for name in each.co_names))


@lru_cache(maxsize=10_000)
def _globals_in(code: CodeType) -> tuple[str, ...]:
    """Those of its names that are globals. `dis` would make a large game's first step slow."""
    names = []
    for each in _with_inner(code):
        high_bits = 0
        for instruction, low_bits in zip(each.co_code[::2], each.co_code[1::2], strict=True):
            argument = high_bits | low_bits
            high_bits = argument << 8 if instruction == opmap["EXTENDED_ARG"] else 0
            if instruction in _GLOBAL_SHIFTS:
                names.append(each.co_names[argument >> _GLOBAL_SHIFTS[instruction]])
    return tuple(dict.fromkeys(names))


@lru_cache(maxsize=10_000)
def _uses(code: CodeType, instruction: str) -> bool:
    return any(opmap[instruction] in each.co_code[::2] for each in _with_inner(code))


def private_names(cls: type) -> set[str]:
    """The private attributes that a library's own classes use, among the bases of this one."""
    members = [each for base in cls.__mro__ if is_foreign(base) for each in vars(base).values()]
    properties = [each for each in members if isinstance(each, property)]
    members += [function for each in properties for function in (each.fget, each.fset)]
    functions = [each for each in members if isinstance(each, FunctionType)]
    return {name for each in functions for name in names_in(each.__code__) if name[:1] == "_"}


@cache
def _origin(module: str, file: str | None) -> str:
    """Where a module comes from: "game", "library" (installed, and in Python) or "foreign"."""
    package = module.partition(".")[0]
    if package in _NOT_FOLLOWED or f"{module}.".startswith(_THIS_LIBRARY):
        return "foreign"
    if package in sys.stdlib_module_names and (not file or file.startswith(sys.base_prefix)):
        return "foreign"  # But a game's own platform.py is the game's.
    if not file:
        return "game"
    if file.endswith(tuple(EXTENSION_SUFFIXES)):
        return "foreign"
    path = Path(getattr(sys.modules.get(package), "__file__", None) or file)
    folder = path.parents[1] if path.stem == "__init__" and len(path.parents) > 1 else path.parent
    if package == "__main__" or not _holds_libraries(folder):
        return "game"
    files = (getattr(sys.modules[name], "__file__", None) for name in _submodules(package))
    is_compiled = any(str(each).endswith(tuple(EXTENSION_SUFFIXES)) for each in files)
    return "foreign" if is_compiled else "library"


@cache
def _holds_libraries(folder: Path) -> bool:
    return any(folder.glob("*.dist-info")) or folder.name in ("site-packages", "dist-packages")


def _submodules(package: str) -> list[str]:
    return [name for name in list(sys.modules) if name.startswith(f"{package}.")]


def _namespace(thing: Any) -> Mapping[str, Any]:
    """The variables of the module that defines a module, a function or a class."""
    if type(thing) is FunctionType:
        return thing.__globals__
    if isinstance(thing, ModuleType):
        return vars(thing)
    module = sys.modules.get(str(getattr(thing, "__module__", "")))
    variables = getattr(module, "__dict__", {})
    is_made_by_a_call = variables.get("__name__") in ("builtins", "types", "abc", "collections")
    return {} if is_made_by_a_call and thing.__name__ not in variables else variables


def origin(thing: Any) -> str:
    """Where a module, a function or a class comes from."""
    if isinstance(thing, type) and is_in_c(thing):
        return "foreign"
    variables = _namespace(thing)
    return _origin(str(variables.get("__name__", "")), variables.get("__file__"))


def is_foreign(thing: Any) -> bool:
    """Whether it belongs to Python itself, to this library, or to one that is compiled."""
    return origin(thing) == "foreign"


def is_ours(cls: type) -> bool:
    return f"{cls.__module__}.".startswith(_THIS_LIBRARY)


def package_of(thing: Any) -> str:
    return str(_namespace(thing).get("__name__", "")).partition(".")[0]


def is_in_c(cls: type) -> bool:
    heap_type = 1 << 9  # CPython's flag for a class that was made while the program ran
    immutable_type = 1 << 8  # and its flag for one whose attributes cannot be set
    made_by_python = cls.__flags__ & heap_type and not cls.__flags__ & immutable_type
    return not made_by_python or type(vars(cls).get("__new__")) is type(len)


@dataclass(eq=False, slots=True)
class Globals:
    """A module's variables, and the names of those that the step's code uses."""

    variables: dict[str, Any]
    used: set[str] = field(default_factory=set)


class AllGlobals(NamedTuple):
    """A root that stands for `globals()`."""

    variables: dict[str, Any]


class _GlobalVariables(Variables):
    """All are watched, but the functions that use them are what lead to their values."""

    def mapping(self, thing: Globals) -> Any:
        return thing.variables

    def parts(self, thing: Globals) -> Parts:
        return ()

    def value(self, thing: Globals) -> object:
        return None

    def _follow(
        self, things: Sequence[Any], keys: Sequence[Any], values: Sequence[Any], look: Look
    ) -> None:
        rows = zip(things, keys, values, strict=True)
        look.found += [
            value for thing, key, value in rows if key in thing.used or "*" in thing.used
        ]


GLOBALS = _GlobalVariables(".{}", _PYTHONS_OWN)
_CLASS = ClassAttributes(".{}", _CLASS_INTERNALS)
_FUNCTION_ATTRIBUTES = Attributes(_PYTHONS_OWN)


class Code:
    """Chooses the kinds of state of functions, classes and modules, for one game."""

    def __init__(self, ignored_modules: list[ModuleType]) -> None:
        self._ignored = tuple(f"{module.__name__}." for module in ignored_modules)
        self.deletes = False  # whether any function so far has a way to delete an attribute
        self._globals: dict[int, Globals] = {}
        self.function = Kind(self._function_parts, ".{}")
        self._wrapper = Kind(_wrapped_parts, ".{}")
        self._module = Kind(self._module_parts, ".{}")

    def is_followed(self, thing: Any) -> bool:
        name = _namespace(thing).get("__name__")
        return not is_foreign(thing) and not f"{name}.".startswith(self._ignored)

    def kinds(self, thing: Any) -> Kinds:
        if type(thing) is AllGlobals:
            return (self._module,)
        if type(thing) is FunctionType:
            if self.is_followed(thing):
                return self.function, _FUNCTION_ATTRIBUTES
            return (self._wrapper,) if hasattr(thing, "__wrapped__") else ()
        if not self.is_followed(thing):
            return ()
        return (_CLASS,) if isinstance(thing, type) else (self._module,)

    def _function_parts(self, function: FunctionType) -> Parts:
        code = function.__code__
        yield from zip(map(_name, code.co_freevars), function.__closure__ or (), strict=True)
        yield "__defaults__", function.__defaults__
        yield "__kwdefaults__", function.__kwdefaults__

        names = names_in(code)
        variables = function.__globals__
        self.deletes |= _uses(code, "DELETE_ATTR") or not _MAY_DELETE.isdisjoint(names)
        if _ANY_GLOBAL.intersection(names):
            yield from self._all_of(variables, "")
        for module in _imported_by_name(code) if _ANY_MODULE.intersection(names) else ():
            yield _name("", module.__name__), module
        if "builtins" in names or any(map(_is_added_builtin, names)):
            yield from self._named(vars(builtins), names, "builtins", set(), names)
        seen = {id(variables)}
        yield from self._named(variables, names, "", seen, _globals_in(code))
        for module in self._imported_by(function) if _uses(code, "IMPORT_NAME") else ():
            yield from self._through(module, names, seen)

    def _named(
        self,
        variables: dict[str, Any],
        names: Sequence[str],
        module: str,
        seen: set[int],
        wanted: Sequence[str],
    ) -> Iterator[tuple[str, Any]]:
        """The `wanted` variables of one module. `names` has all that the code names."""
        record = self._record(variables)
        record.used.update(wanted)
        yield _name("", module), record
        for name in wanted:
            if name in variables and name not in _PYTHONS_OWN:
                value = variables[name]
                if issubclass(type(value), ModuleType):
                    yield from self._through(value, names, seen)
                else:
                    yield _name(name, module), value

    def _through(self, module: ModuleType, names: Sequence[str], seen: set[int]) -> Parts:
        """One of the game's modules is followed whole. A library may be huge, so only by name."""
        if id(vars(module)) not in seen and self.is_followed(module):
            seen.add(id(vars(module)))
            if origin(module) == "game":
                yield _name("", module.__name__), module
            yield from self._named(vars(module), names, module.__name__, seen, names)

    def _module_parts(self, module: Any) -> Parts:
        if type(module) is AllGlobals:
            return self._all_of(module.variables, "")
        return self._all_of(vars(module), module.__name__)

    def _all_of(self, variables: dict[str, Any], module: str) -> Parts:
        record = self._record(variables)
        record.used.add("*")
        yield _name("", module), record
        for name, value in list(variables.items()):
            is_library = issubclass(type(value), ModuleType) and origin(value) != "game"
            if name not in _PYTHONS_OWN and not is_library:
                yield _name(name, module), value

    def _record(self, variables: dict[str, Any]) -> Globals:
        if id(variables) not in self._globals:
            self._globals[id(variables)] = Globals(variables)
        return self._globals[id(variables)]

    def _imported_by(self, function: FunctionType) -> list[ModuleType]:
        """The modules that an `import` inside this function may mean, if they are loaded."""
        parents = str(function.__globals__.get("__package__") or "").split(".")
        prefixes = ["", *(".".join(parents[: n + 1]) + "." for n in range(len(parents)))]
        wanted = [f"{p}{name}".strip(".") for p in prefixes for name in names_in(function.__code__)]
        return [
            module for name in wanted if isinstance(module := sys.modules.get(name), ModuleType)
        ]


def _imported_by_name(code: CodeType) -> list[ModuleType]:
    """The game's modules whose names begin as one of this code's strings does, or else all."""
    modules = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and name != "__main__" and "__file__" in vars(module)
        if origin(module) == "game"
    ]
    starts = tuple(each for each in code.co_consts if type(each) is str and each.strip("."))
    return [module for module in modules if module.__name__.startswith(starts)] or modules


def _is_added_builtin(name: str) -> bool:
    """Some games put their own objects in `builtins`, to have them in every file."""
    value = vars(builtins).get(name)
    return (
        value is not None
        and getattr(value, "__module__", None) != "builtins"
        and not name.startswith("__")
    )


def _wrapped_parts(function: Any) -> Parts:
    """A decorator from the standard library leads to the game's function inside it."""
    return [
        ("__wrapped__", function.__wrapped__),
        ("registry", getattr(function, "registry", None)),
    ]
