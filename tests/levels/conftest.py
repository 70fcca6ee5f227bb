import pytest

from game.levels.loading import load_level
from tests.levels.sketch import tmx_text


@pytest.fixture
def tmx(write):
    """A map from rows of letters, with as few attributes as the oldest Tiled wrote."""

    def tmx(*rows, objects="", layer="", extra=""):
        rows = rows or ("....", "####")
        gids = ",".join(str(".#^~<>".index(letter)) for letter in "".join(rows))
        return write(
            f'<map width="{len(rows[0])}" height="{len(rows)}" tilewidth="16" tileheight="8">'
            f'<tileset firstgid="1" source="tiles.tsx"/>{extra}'
            f'<layer {layer}><data encoding="csv">{gids}</data></layer>'
            f"<objectgroup>{objects}</objectgroup></map>",
            "my_first-cave.tmx",
        )

    return tmx


@pytest.fixture
def load(write):
    """The level of a map that is made of the layers of `tests.levels.sketch`."""
    return lambda *layers, **more: load_level(write(tmx_text(*layers, **more), "sketch.tmx"))
