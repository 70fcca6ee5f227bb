"""A flat level for tests of the picture, and ways to find things in it."""

from game.world.level import TILE, Cell, Kind, Level, LevelObject

WIDTH, HEIGHT, FLOOR = 120, 20, 16


def obj(kind, x, y=FLOOR - 0.5, **more):
    return LevelObject(kind, round(x * TILE), round(y * TILE), **more)


def standing_enemy(x):
    return obj(Kind.ENEMY, x, flying=True)


def arena(*objects, spawn=20.5, cells=None, width=WIDTH, theme=""):
    """`cells` maps (column, row) to what should be there instead."""
    grid = bytearray(width * FLOOR) + bytes([Cell.SOLID]) * (width * (HEIGHT - FLOOR))
    for (column, row), cell in (cells or {}).items():
        grid[row * width + column] = cell
    objects = obj(Kind.SPAWN, spawn), *objects
    return Level("arena", "Arena", width, HEIGHT, bytes(grid), objects, theme=theme)


def patch(rig, x, y, tiles=0.3):
    """The pixels within that many tiles of a place in the world."""
    picture = rig.picture()
    view = rig.draw_list().scenery.frustum
    (left, top), (right, bottom) = view.uv(x - tiles, y - tiles), view.uv(x + tiles, y + tiles)
    height, width, _ = picture.shape
    rows = slice(round(top * height), round(bottom * height))
    return picture[rows, round(left * width) : round(right * width)]


def world_pixels(rig):
    """The picture without the HUD's rows, where real time is always on the move."""
    picture = rig.picture()
    return picture[len(picture) // 7 : -len(picture) // 10]
