"""While a bug of the energy bar is on: the right bar and the broken one, large and side by side."""

from game.lab.bugs import BAR_BUGS, Switches
from game.lab.layout import SOLID
from game.view import palette
from game.view.draw import Colour, EnergyBar
from game.view.interface.canvas import RIGHT, Box, Canvas

_PADDING = 16
_GAP = 32  # between the two
_CAPTION_HEIGHT = 30
_TEXT_SIZE = 14


def draw_bar_pair(canvas: Canvas, panel: Box, switches: Switches) -> None:
    """Both go through the real shader. Only the second goes through the bugs' hook."""
    left, top, width, height = panel
    half = (width - 2 * _PADDING - _GAP) / 2
    first = left + _PADDING, top, half, height
    second = left + _PADDING + half + _GAP, top, half, height
    right = EnergyBar((0, 0, 0, 0), fill=1, offset=switches.game.hud.stripes.offset)
    bugs = " + ".join(bug.name for bug in switches.on if bug in BAR_BUGS)
    canvas.panel(panel, opacity=SOLID)
    _draw_bar(canvas, first, right, "RIGHT", "World dt, with its offset wrapped", palette.INK_CYAN)
    _draw_bar(canvas, second, switches.hooks.energy_bar(right), "BROKEN", bugs, palette.INK_AMBER)


def _draw_bar(
    canvas: Canvas, box: Box, bar: EnergyBar, verdict: str, cause: str, ink: Colour
) -> None:
    left, top, width, height = box
    y = top + _CAPTION_HEIGHT / 2
    offset = f"offset {bar.offset[0]:.3f}"
    canvas.text(offset, left + width, y, _TEXT_SIZE, palette.INK_SOFT, align=RIGHT)
    x = canvas.text(verdict, left, y, _TEXT_SIZE, ink, bold=True) + 10
    room = left + width - canvas.measure(offset, _TEXT_SIZE) - 10 - x
    canvas.text(canvas.shortened(cause, _TEXT_SIZE, room), x, y, _TEXT_SIZE)

    top += _CAPTION_HEIGHT
    height -= _CAPTION_HEIGHT + 12
    canvas.box((left - 3, top - 3, width + 6, height + 6), palette.PANEL, 5, ink)
    rect = canvas.pixels((left, top, width, height))
    canvas.layer.energy_bars.append(bar._replace(rect=rect, opacity=canvas.opacity))
