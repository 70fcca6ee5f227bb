import pytest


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
