"""Working the menus of a `Game` as each kind of player does."""

from dataclasses import replace

from game.actions import Pointer
from game.play.modes.playing import Playing
from game.view.interface.canvas import Canvas
from tests.world.maps import flat

SPRINT = replace(flat("S.o.G..."), name="first_steps")
"""Holding right wins it in under half a second, and it counts as the campaign's first level."""


def labels(rig):
    return [item.label for item in rig.game.menu_stack.top.items]


def texts(rig):
    """All the text in the picture, with the signs' where it is drawn."""
    frame = rig.draw_list()
    on_signs = [
        text._replace(x=text.x + x, y=text.y + y)
        for layer, x, y, _ in frame.signs
        for text in layer.texts
    ]
    return on_signs + [text for layer in frame.layers for text in layer.texts]


def shown(rig):
    return [text.words.strip() for text in texts(rig)]


def opacity_of(rig, words):
    return next((text.colour[3] for text in texts(rig) if text.words.strip() == words), 0)


def show_every_hint(monkeypatch):
    """As if the player had been stuck everywhere."""
    monkeypatch.setattr(Playing, "answers", dict.fromkeys(range(1000), -1000))


def select(rig, label):
    for _ in range(
        (labels(rig).index(label) - rig.game.menu_stack.top.selected) % len(labels(rig))
    ):
        rig.tap("down")


def by_keyboard(rig, *path):
    for label in path:
        select(rig, label)
        rig.tap("confirm")


def by_pad(rig, *path):
    for label in path:
        select(rig, label)
        rig.tap("jump")


def place_of(rig, label, from_right=140):
    """By default, on the slider of a row that has one."""
    canvas = Canvas(rig.game.size, rig.game.typeface)
    left, top, width, height = rig.game.menu_stack.top.row(canvas, labels(rig).index(label))
    return (left + width - from_right) / canvas.width, (top + height / 2) / canvas.height


def by_mouse(rig, *path):
    for label in path:
        place = place_of(rig, label)
        rig.send(Pointer(*place, False), Pointer(*place, True), Pointer(*place, False))


def win(rig, wait=0.0):
    """Run to the goal, and on to the results card."""
    rig.run(wait)
    rig.press("right")
    rig.run(1.6)
    rig.release("right")
    assert rig.sample["won"]
    return rig.game.menu_stack.top
