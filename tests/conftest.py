"""Every test runs on OpenGL 3.3 exactly, and away from the user's own settings."""

import os
import shutil
from pathlib import Path

import pygame
import pytest

from game.desktop import fonts
from game.render.gl import headless_context
from game.resources import ASSETS
from tests import needs
from tests.live import live  # noqa: F401
from tests.pygames import each_pygame, plain_pygame  # noqa: F401
from tests.rig import play  # noqa: F401
from tests.xvfb import xvfb  # noqa: F401

# Mesa hands out 4.5 whatever is asked for, which would hide what 3.3 lacks.
os.environ["MESA_GL_VERSION_OVERRIDE"] = "3.3"
os.environ["MESA_GLSL_VERSION_OVERRIDE"] = "330"
os.environ["SDL_AUDIODRIVER"] = "dummy"


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail if a tool is missing")


def pytest_configure(config):
    needs.strict = config.getoption("--require-tools")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("BLOCK_DASH_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def fresh_fonts():
    """The game never calls `pygame.quit`, but some tests do, and that spoils its cached fonts."""
    pygame.register_quit(fonts._font.cache_clear)


@pytest.fixture
def ctx():
    needs.need_opengl()
    context = headless_context()
    yield context
    error = context.error
    context.release()
    assert error == "GL_NO_ERROR"


SAVED_FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", " \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.fixture(params=SAVED_FORMS)
def saved(request):
    """Turns text into bytes, in each of the ways that must make no difference."""
    return SAVED_FORMS[request.param]


@pytest.fixture
def samples(tmp_path):
    """A copy of the samples and the game's tileset, free to change."""
    folder = shutil.copytree(Path(__file__).with_name("samples"), tmp_path / "samples")
    for name in "tiles.tsx", "tiles.png":
        shutil.copy(ASSETS / "levels" / name, folder)
    return folder


@pytest.fixture
def write(samples):
    def write(content, name="input.txt"):
        path = samples / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
