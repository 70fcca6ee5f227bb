"""Draws the library's timeline on the lab's canvas, and so with OpenGL."""

from dashclock.timeline import Timeline
from game.lab.layout import SOLID
from game.view.draw import Colour
from game.view.interface.canvas import CENTRE, Box, Canvas

_GUTTER = 74  # room for the lanes' names


class _CanvasPainter:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        self._canvas.box(box, colour, radius)

    def text(self, words: str, x: float, y: float, size: float, colour: Colour) -> None:
        self._canvas.text(words, x, y, size, colour, bold=True, align=CENTRE)

    def measure(self, words: str, size: float) -> float:
        return self._canvas.measure(words, size, bold=True)


def draw_timeline(canvas: Canvas, panel: Box, timeline: Timeline) -> None:
    canvas.panel(panel, opacity=SOLID)
    timeline.paint(_CanvasPainter(canvas), plot_in(panel))


def plot_in(panel: Box) -> Box:
    left, top, width, height = panel
    return left + _GUTTER, top + 7, width - _GUTTER - 16, height - 14
