"""What the timeline is drawn with: a `Painter`, and a few colours."""

from typing import Protocol

Box = tuple[float, float, float, float]  # left, top, width, height
Colour = tuple[float, float, float, float]  # red, green, blue and alpha, from 0 to 1

PANEL: Colour = 0.020, 0.045, 0.105, 1.0
INK: Colour = 0.90, 0.95, 1.00, 1.0
INK_SOFT: Colour = 0.58, 0.68, 0.82, 1.0
CYAN: Colour = 0.22, 0.88, 0.96, 1.0
AMBER: Colour = 1.00, 0.74, 0.30, 1.0
BLUE: Colour = 0.45, 0.62, 1.00, 1.0
VIOLET: Colour = 0.78, 0.55, 1.00, 1.0
RED: Colour = 1.00, 0.36, 0.25, 1.0


class Painter(Protocol):
    """What `Timeline.paint` draws with. `size` is the height of a line of text."""

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        """Fill a rectangle whose corners have that radius."""

    def text(self, words: str, x: float, y: float, size: float, colour: Colour) -> None:
        """Write one line, centred on (x, y)."""

    def measure(self, words: str, size: float) -> float:
        """The width of that line."""


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], opacity)
