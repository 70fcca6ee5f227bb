"""Files in the forms that people's editors save."""

import shutil
from pathlib import Path

import pytest

from game.resources import ASSETS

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
