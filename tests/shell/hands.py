"""Working the menus of a `Game` as each kind of player does."""

from dataclasses import replace

from game.actions import Pointer
from game.view.canvas import Canvas
from tests.world.maps import flat

SPRINT = replace(flat("S.o.G..."), name="first_steps")
"""Holding right wins it in under half a second, and it counts as the campaign's first level."""


def labels(game):
    return [item.label for item in game.stage.menus.top.items]


def shown(game):
    return [text.words for layer in game.stage.draw_list().layers for text in layer.texts]


def select(game, label):
    for _ in range((labels(game).index(label) - game.stage.menus.top.selected) % len(labels(game))):
        game.tap("down")


def by_keyboard(game, *path):
    for label in path:
        select(game, label)
        game.tap("confirm")


def by_pad(game, *path):
    for label in path:
        select(game, label)
        game.tap("jump")


def place_of(game, label, from_right=140):
    """By default, on the slider of a row that has one."""
    canvas = Canvas(game.stage.size, game.stage.typeface)
    left, top, width, height = game.stage.menus.top.row(canvas, labels(game).index(label))
    return (left + width - from_right) / canvas.width, (top + height / 2) / canvas.height


def by_mouse(game, *path):
    for label in path:
        place = place_of(game, label)
        game.send(Pointer(*place, False), Pointer(*place, True), Pointer(*place, False))


def win(game, wait=0.0):
    """Run to the goal, and on to the results card."""
    game.run(wait)
    game.press("right")
    game.run(1.6)
    game.release("right")
    assert game.reading["won"]
    return game.stage.menus.top
