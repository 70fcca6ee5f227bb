"""Small maps as text: 6 x 4 cells of 16 pixels, unless a test says otherwise."""

from game.world.layout import Layout
from game.world.level import TILE, Kind
from game.world.tuning import Tuning

FULL = "1" * 24
FLOOR = "." * 18 + "1" * 6
MIDDLE = "." * 14 + "11" + "." * 8  # two tiles that stand on the floor
ONLY_FLOOR = ["......", "......", "......", "######"]
ON_FLOOR = {"y": 32, "width": 16, "height": 16}


def tag(name, attributes, inside=""):
    flags = attributes.pop("properties", {})
    listed = "".join(f'<property name="{key}" value="{value}"/>' for key, value in flags.items())
    text = " ".join(f'{key.strip("_")}="{value}"' for key, value in attributes.items())
    return f"<{name} {text}><properties>{listed}</properties>{inside}</{name}>"


def tiles(name, gids, **more):
    data = f'<data encoding="csv">{",".join(gids.replace(".", "0"))}</data>'
    return tag("layer", {"name": name} | more, data)


def objects(name, *items, **more):
    return tag("objectgroup", {"name": name} | more, "".join(items))


def obj(inside="", **attributes):
    return tag("object", attributes, inside)


def tile(gid, inside="", **attributes):
    return tag("tile", {"id": gid - 1} | attributes, inside)


OUR_TILES = "".join(
    tile(gid, type=class_)
    for gid, class_ in enumerate(("spikes", "decor", "conveyor_left", "conveyor_right"), 2)
)


def tmx_text(*layers, tileset="", **more):
    sizes = {"width": 6, "height": 4, "tilewidth": 16, "tileheight": 16}
    return tag("map", sizes | more, f'<tileset firstgid="1">{tileset}</tileset>{"".join(layers)}')


def rows(level, letters="..^#<>"):
    """Decor looks like air here, as it feels in play."""
    text = "".join(letters[cell] for cell in level.cells)
    return [text[start : start + level.width] for start in range(0, len(text), level.width)]


def start(level):
    """The cell that the player stands in."""
    layout = Layout(level, Tuning())
    spawn = layout.objects[layout.all[Kind.SPAWN][0]]
    return spawn.x // TILE, (spawn.y + spawn.height - 1) // TILE
