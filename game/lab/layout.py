"""Where the lab's panels go, around the HUD, the replay bar and whatever menu is open."""

from typing import NamedTuple

from game.play.game import Game
from game.view.interface.canvas import Box, Canvas
from game.view.interface.menu import PAUSE_WIDTH

SOLID = 1.08  # Panels are a little more opaque than a menu, so that small print can be read.

_MARGIN = 16
_UNDER_HUD = 90
_HUD_WIDTHS = 284, 356  # its left and right panels
_CONTROLS_WIDTH = 308
_KEYS_HEIGHT = 38  # of the row of keys that a pause shows along the bottom
_BESIDE_PLAYER = 28, 100  # the least room between the player and a panel, and the room wanted

SIDE_MARGINS = _MARGIN + _HUD_WIDTHS[0] + 8, _MARGIN + _CONTROLS_WIDTH + 8
"""What the panels take, at the left and at the right."""
BOTTOM_MARGIN = 164
"""The same at the bottom, with or without the replay bar."""


class PanelLayout(NamedTuple):
    """A panel that would overlap the open menu is None, and is not drawn."""

    note: Box | None
    readouts: Box | None
    controls: Box | None
    bottom: Box | None  # for the timeline, or the two energy bars


def readouts_box(height: float) -> Box:
    return _MARGIN, _UNDER_HUD, _HUD_WIDTHS[0], height


def lay_out(
    canvas: Canvas, game: Game, readouts_height: float, controls_height: float, wide_bottom: bool
) -> PanelLayout:
    gap = canvas.width - 2 * _MARGIN - sum(_HUD_WIDTHS) - 16
    note_width = min(gap, 640)
    note = _MARGIN + _HUD_WIDTHS[0] + 8 + (gap - note_width) / 2, _MARGIN, note_width, 56
    controls_left = canvas.width - _MARGIN - _CONTROLS_WIDTH
    controls = controls_left, _UNDER_HUD, _CONTROLS_WIDTH, controls_height

    bottom = _bottom_box(canvas, game, widest=1400 if wide_bottom else 1000)

    boxes: list[Box] = [note, readouts_box(readouts_height), controls, bottom]
    menu = _menu_box(canvas, game)
    return PanelLayout(*(None if menu and overlap(box, menu) else box for box in boxes))


def _bottom_box(canvas: Canvas, game: Game, widest: float) -> Box:
    """It gives up its lower part to the replay bar, or to the keys that come with a menu."""
    menus = game.menu_stack
    if game.playthrough.viewer and not menus.opacity:
        rise, height = 158.0, 60.0
    else:
        keys_shown = 1 if menus.hidden else menus.opacity
        rise, height = 142.0, 126 - _KEYS_HEIGHT * keys_shown
    width = min(canvas.width - 2 * _MARGIN, widest)
    return (canvas.width - width) / 2, canvas.height - rise, width, height


def player_span(canvas: Canvas) -> tuple[float, float]:
    """The part of the width that is right of the readouts and left of the pause card."""
    least, wanted = _BESIDE_PLAYER
    right = canvas.width - SIDE_MARGINS[1] - PAUSE_WIDTH - least
    left = min(SIDE_MARGINS[0] + wanted, right)
    return left / canvas.width, right / canvas.width


def _menu_box(canvas: Canvas, game: Game) -> Box | None:
    menu = game.menu_stack.top
    return None if menu is None or game.menu_stack.hidden else menu.bounds(canvas)


def contains(box: Box, x: float, y: float) -> bool:
    return overlap(box, (x, y, 0, 0))


def overlap(one: Box, other: Box) -> bool:
    across = one[0] < other[0] + other[2] and other[0] < one[0] + one[2]
    return across and one[1] < other[1] + other[3] and other[1] < one[1] + one[3]
