"""The library as a package: each way to install or copy it, and its page on PyPI."""

import re
import shutil
import sys
import venv
from importlib.metadata import PathDistribution
from zipfile import Path as ZipPath

import pytest

import dashclock
import game
from tests.installs import commit_all, files_of, git, library_files, run
from tests.live import ROOT
from tests.needs import need_package
from tests.xvfb import WINDOWS

DIST_INFO = f"dashclock-{dashclock.__version__}.dist-info"


@pytest.fixture
def library(tmp_path):
    """The library in a git checkout, beside a `game`, and with a sub-package that is new."""
    checkout = tmp_path / "mes jeux préférés"
    library = shutil.copytree(ROOT / "dashclock", checkout / "dashclock")
    shutil.copy(ROOT / ".gitignore", checkout)
    for package in checkout / "game", library / "new":
        package.mkdir()
        (package / "__init__.py").write_text("answer = 42")
    commit_all(checkout)
    return library


def build(library):
    """As `python -m build` does it: an sdist, and a wheel from that."""
    need_package("build", "hatchling")
    run(sys.executable, "-m", "build", "--no-isolation", library, cwd=library.parent)
    return next(library.glob("dist/*.whl")), next(library.glob("dist/*.tar.gz"))


def install(folder, *source):
    """Into a new environment. Returns its Python and its site-packages."""
    need_package("pip")
    venv.create(folder / "env", symlinks=not WINDOWS)
    python = folder / ("env/Scripts/python.exe" if WINDOWS else "env/bin/python")
    pip = sys.executable, "-m", "pip", "--python", python
    run(*pip, "install", "--no-compile", *source, cwd=folder)
    (site,) = folder.glob("env/Lib/site-packages" if WINDOWS else "env/lib/*/site-packages")
    return python, site


@pytest.mark.parametrize("route", ["folder", "wheel", "sdist", "git URL"])
def test_it_installs_alone_and_works_beside_a_users_own_game_module(route, library, tmp_path):
    url = f"git+{library.parent.as_uri()}#subdirectory=dashclock"
    sources = {"folder": library, "git URL": url}
    if route not in sources:
        sources["wheel"], sources["sdist"] = build(library)
    python, site = install(tmp_path, sources[route])

    assert {path.name for path in site.iterdir()} == {"dashclock", DIST_INFO}
    assert files_of(site / "dashclock") == library_files(library)
    (tmp_path / "game.py").write_text("from dashclock import Clock\nprint(Clock().tick(list))")
    assert run(python, "game.py", cwd=tmp_path) == "(0, 0.0)\n"
    assert git("status", "--short", cwd=library) == ""


def test_an_editable_install_follows_edits_and_exposes_only_the_library(library, tmp_path):
    python, _ = install(tmp_path, "--editable", library)
    assert git("status", "--short", cwd=library) == ""
    (library / "new" / "__main__.py").write_text("from .. import Clock\nprint(Clock().tick(list))")
    assert run(python, "-m", "dashclock.new", cwd=tmp_path) == "(0, 0.0)\n"
    program = """
import dashclock, importlib.util
print(dashclock.__version__, *map(importlib.util.find_spec, ["game", "clock", "new"]))
"""
    assert run(python, "-c", program, cwd=tmp_path) == f"{dashclock.__version__} None None None\n"


def test_its_page_is_fit_for_pypi(library):
    need_package("twine")
    wheel, sdist = build(library)
    run(sys.executable, "-m", "twine", "check", "--strict", wheel, sdist, cwd=library)
    metadata = PathDistribution(ZipPath(wheel, f"{DIST_INFO}/")).metadata
    assert sorted(metadata.get_all("Provides-Extra")) == ["gif", "pygame", "sound"]
    assert all("extra ==" in package for package in metadata.get_all("Requires-Dist"))
    assert "](" not in metadata["Description"]  # A link to one of our files would lead nowhere.
    assert metadata["Version"] == game.__version__


def test_the_program_in_its_readme_runs():
    (program,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "dashclock/README.md").read_text())
    fake = """
import dashclock, functools
time = dashclock.FakeTime()
dashclock.Clock = functools.partial(dashclock.Clock, now=time)
dashclock.Pacer = functools.partial(dashclock.Pacer, now=time, sleep=time.advance)
"""
    last_x = float(run(sys.executable, "-c", fake + program, cwd=ROOT).split()[-1])
    world_seconds = 0.3 * (0.5 - 0.08) + 0.5
    assert last_x == pytest.approx(200 * (world_seconds - 1 / 60), abs=1.5)


def test_a_copy_works_under_any_name_and_imports_pygame_only_when_asked(tmp_path):
    shutil.copytree(ROOT / "dashclock", tmp_path / "my_time")
    program = """
import sys
from my_time import *
assert not {"pygame", "numpy"} & set(sys.modules)
from my_time import Audio, PygameClock, Timeline
assert "dashclock" not in sys.modules
print(*(each.__module__.split(".")[0] for each in (Audio, PygameClock, Timeline)))
"""
    assert run(sys.executable, "-c", program, cwd=tmp_path).endswith("my_time my_time my_time\n")


def test_help_works_with_nothing_but_the_standard_library():
    program = "import dashclock, pydoc; pydoc.help(dashclock)"
    printed = run(sys.executable, "-S", "-c", program, cwd=ROOT)
    assert "class Clock" in printed
    assert {"Audio", "PygameClock", "Timeline"} <= set(dir(dashclock))
