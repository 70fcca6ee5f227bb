"""Every test runs on OpenGL 3.3 exactly, and away from the user's own settings."""

import os

import pytest

from tests.live import live  # noqa: F401
from tests.rig import play  # noqa: F401
from tests.xvfb import xvfb  # noqa: F401

# Mesa hands out 4.5 whatever is asked for, which would hide what 3.3 lacks.
os.environ["MESA_GL_VERSION_OVERRIDE"] = "3.3"
os.environ["MESA_GLSL_VERSION_OVERRIDE"] = "330"
os.environ["SDL_AUDIODRIVER"] = "dummy"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("BLOCK_DASH_HOME", str(folder))
    return folder


@pytest.fixture
def ctx():
    from game.render.gl import headless_context

    context = headless_context()
    yield context
    error = context.error
    context.release()
    assert error == "GL_NO_ERROR"
