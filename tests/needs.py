"""What a test needs beyond requirements.txt and pytest.

Call `need_program`, `need_package` or `need_opengl` in a test, in a fixture, or above a module's
imports. If the tool is missing, plain pytest skips and says why. scripts/test installs every tool
and passes --require-tools, which makes such a skip a failure.
"""

import importlib.util
import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from game.errors import BadInput
from game.render.gl import headless_context

__tracebackhide__ = True  # so that pytest reports the line of the test that is skipped
strict = False  # set by --require-tools


def need_program(*names):
    for name in names:
        need(shutil.which(name), f"the program {name}")


def need_package(*names):
    for name in names:
        need(importlib.util.find_spec(name), f"the Python package {name}")


def need_opengl():
    need(has_opengl(), "OpenGL 3.3")


@cache
def has_opengl():
    try:
        ctx = headless_context()
    except BadInput:
        return False
    ctx.__exit__(None, None, None)  # While an EGL context is current, X11 refuses a window's.
    ctx.release()
    return True


def need(present, what):
    if not present:
        if strict:
            pytest.fail(f"needs {what}", pytrace=False)
        pytest.skip(f"needs {what}", allow_module_level=True)


def trace(name):
    """The path of a real frame-time capture. Captures are not ours to ship, so may be absent."""
    folder = os.environ.get("BLOCK_DASH_TRACES")
    if not folder:
        pytest.skip("needs frame-time captures: set BLOCK_DASH_TRACES to their folder")
    return Path(folder).expanduser() / f"{name}.txt"
