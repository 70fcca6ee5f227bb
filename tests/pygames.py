"""Plain pygame, for subprocesses. scripts/test installs it apart, as it overwrites pygame-ce."""

import os
import sys
from pathlib import Path

import pytest

from tests.needs import need


@pytest.fixture
def plain_pygame():
    """The folder to put first on a subprocess's PYTHONPATH."""
    if sys.version_info >= (3, 14):
        pytest.skip("plain pygame has no wheels for this Python")
    folder = os.environ.get("BLOCK_DASH_PLAIN_PYGAME", "")
    found = folder and Path(folder, "pygame").is_dir()
    need(found, "plain pygame: pip install --target DIR pygame, and set BLOCK_DASH_PLAIN_PYGAME")
    return Path(folder).resolve()


@pytest.fixture(params=["pygame-ce", "pygame"])
def each_pygame(request, monkeypatch):
    """Runs a test twice: its subprocesses get pygame-ce, and then plain pygame."""
    if request.param == "pygame":
        folder = request.getfixturevalue("plain_pygame")
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return request.param
