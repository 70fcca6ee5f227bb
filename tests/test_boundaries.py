"""The library's boundaries that import-linter cannot check. Each check also gets planted faults."""

import ast
import re
import shutil
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest

import dashclock
from tests.live import ROOT

LIBRARY = ROOT / "dashclock"
PUBLIC_MODULES = [f"dashclock{end}" for end in ("", ".audio", ".sdl", ".testing", ".timeline")]


def faults_in(check, *folders):
    files = (file for folder in folders for file in (ROOT / folder).rglob("*.py"))
    return [
        f"{file.relative_to(ROOT)}:{node.lineno}: {name}"
        for file in files
        if file != LIBRARY / "clock.py"
        for node, name in check(ast.parse(file.read_bytes()))
    ]


# No import circle


def import_circle(folder):
    """The modules of one circle, or none. Imports in functions and for type checkers count."""
    files = {
        ".".join(file.relative_to(folder.parent).with_suffix("").parts): file
        for file in folder.rglob("*.py")
    }
    imports = {name.removesuffix(".__init__"): set() for name in files}
    for name, file in files.items():
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                members = (f"{base}.{alias.name}" for alias in node.names)
                targets = {member if member in imports else base for member in members}
                imports[name.removesuffix(".__init__")] |= targets
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def test_the_library_has_no_import_circle():
    assert import_circle(LIBRARY) == set()


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("clock", "from .pacing.pacer import Pacer"),
        ("pacing.pacer", "from . import SmoothTime"),
        ("audio.mixer", "def later(): from .. import Audio"),
    ],
)
def test_a_planted_circle_is_found(module, line, tmp_path):
    copy = shutil.copytree(LIBRARY, tmp_path / "planted")
    with (copy / f"{module.replace('.', '/')}.py").open("a") as file:
        print(line, file=file)
    assert f"planted.{module}" in import_circle(copy)


# Nothing but a clock touches the private names of clock.py


def private_names_of_the_clock():
    nodes = list(ast.walk(ast.parse((LIBRARY / "clock.py").read_bytes())))
    names = {getattr(node, field, "") for node in nodes for field in ("attr", "name", "id")}
    return {name for name in names if name and re.fullmatch(r"_[^_]\w*", name)}


PRIVATE = private_names_of_the_clock()


def reaches_into_the_clock(tree):
    """By an attribute, an import or a string, or all at once by `vars` or `__dict__`."""
    for node in ast.iter_child_nodes(tree):
        match node:
            case ast.ClassDef(bases=bases) if any(map(is_clock_class, bases)):
                continue
            case ast.Attribute(value=ast.Name("self")):
                continue  # Another class may have a field of the same name.
            case ast.Attribute(attr=name) | ast.alias(name) | ast.Constant(name) if name in PRIVATE:
                yield node, name
            case ast.Call(ast.Name("vars"), [owner]) | ast.Attribute(owner, "__dict__"):
                if ast.unparse(owner).endswith("clock"):
                    yield node, ast.unparse(node)
        yield from reaches_into_the_clock(node)


def is_clock_class(base):
    return ast.unparse(base).endswith("Clock") and ast.unparse(base) != "EffectClock"


def test_only_the_clock_and_its_subclasses_touch_its_private_names():
    assert faults_in(reaches_into_the_clock, "dashclock", "game", "examples") == []


@pytest.mark.parametrize(
    "line",
    [
        "clock._steps = 0",
        "print(self.game.clock._holds)",
        "hold._scale",
        "getattr(clock, '_real_ns')",
        "lab.replace_clock_method('_update_speed', wrong)",
        "vars(self._clock).clear()",
        "clock.__dict__",
        "from .clock import _SCALE",
    ],
)
def test_a_planted_reach_into_the_clock_is_found(line):
    assert len(list(reaches_into_the_clock(ast.parse(f"class Rewind:\n {line}")))) == 1
    assert not list(reaches_into_the_clock(ast.parse(f"class Child(Clock):\n {line}")))


# The demo and the examples use the library as everyone else does


def public_names(module):
    if module not in PUBLIC_MODULES:
        return set()
    names = set(import_module(module).__all__)
    return {*names, *dashclock._OPTIONAL, "sdl", "__version__"} if module == "dashclock" else names


def private_imports(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                names = {each.name for each in aliases} - set(PUBLIC_MODULES)
            case ast.ImportFrom(str(module), aliases):
                private = {each.name for each in aliases} - public_names(module)
                names = {f"{module}.{name}" for name in private}
            case ast.Attribute(ast.Name("dashclock"), name):
                names = {f"dashclock.{name}"} if name not in public_names("dashclock") else set()
            case _:
                continue
        yield from ((node, name) for name in names if name.startswith("dashclock."))


def test_the_demo_and_the_examples_import_only_public_names():
    assert faults_in(private_imports, "game", "examples") == []


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_the_manual_describes_each_public_name(module):
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    names = {module, *public_names(module)} - {"__version__"}
    assert {name for name in names if not re.search(rf"([`.=]|from ){name}\b", manual)} == set()


@pytest.mark.parametrize(
    "line",
    [
        "from dashclock.pacing.pacer import Pacer",
        "from dashclock.sdl import AudioSpec",
        "from dashclock import Clock, state",
        "import dashclock.audio.mixer",
        "def later(): dashclock.clock.to_units",
    ],
)
def test_a_planted_private_import_is_found(line):
    assert len(list(private_imports(ast.parse(line)))) == 1
