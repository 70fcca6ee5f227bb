"""Drawing for the HUD and menus, in units that scale with the window and land on whole pixels."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from game.actions import Action
from game.view import palette
from game.view.draw import CLEAR, Colour, Layer, Rect, Size, Text, Typeface, faded, shape
from game.view.interface.wrapping import RIGHT_TO_LEFT, is_right_to_left, split_keys

Box = tuple[float, float, float, float]
"""Left, top, width and height, in canvas units."""

Labels = Mapping[Action, str]
"""The name of the key or button that is bound to each action."""

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
SMALL_TEXT = 14  # the size of notes and captions: 7 px in a window of 640x360
SEE_THROUGH = 0.62  # the `backing` of whatever lies over play, so that it hides no hazard
_LEAST_UNITS = 1000, 720  # Every layout fits in this. Other shapes of window add space.
_LEAST_TEXT_PX = 4


class Canvas:
    """`opacity` fades all that is drawn, and `backing` only the dark of panels and key caps."""

    def __init__(
        self, size: Size, typeface: Typeface, opacity: float = 1.0, backing: float = 1.0
    ) -> None:
        self.scale = min(size[0] / _LEAST_UNITS[0], size[1] / _LEAST_UNITS[1])
        self.width = size[0] / self.scale
        self.height = size[1] / self.scale
        self.opacity = opacity
        self.backing = backing
        self.layer = Layer()
        self.size = size
        self.typeface = typeface

    def pixels(self, box: Box) -> Rect:
        left, top, width, height = (round(length * self.scale) for length in box)
        return left, top, max(width, 1), max(height, 1)

    def box(
        self, box: Box, fill: Colour, radius: float = 0.0, rim: Colour = CLEAR, angle: float = 0.0
    ) -> None:
        left, top, width, height = self.pixels(box)
        self.layer.shapes.append(
            shape(
                left + width / 2,
                top + height / 2,
                width,
                height,
                faded(fill, self.opacity),
                radius=radius * self.scale,
                rim=faded(rim, self.opacity),
                rim_width=max(round(self.scale), 1) if rim[3] else 0,
                angle=angle,
            )
        )

    def panel(self, box: Box, radius: float = 12.0, opacity: float = 1.0) -> None:
        self.box(box, faded(palette.PANEL, opacity * self.backing), radius, palette.PANEL_EDGE)

    def slider(self, left: float, y: float, width: float, level: float, colour: Colour) -> None:
        """A track along `y`, filled up to a knob at `level`, from 0 to 1."""
        filled = width * level
        self.box((left, y - 2, width, 4), faded(colour, 0.25), 2)
        self.box((left, y - 2, filled, 4), colour, 2)
        self.box((left + filled - 6, y - 6, 12, 12), colour, 6)

    def heading(self, words: str, left: float, right: float, y: float) -> None:
        """A small caption, and a rule from it to `right`."""
        end = self.text(words, left, y, 11, palette.INK_CYAN, bold=True) + 8
        self.box((end, y, right - end, 1), palette.PANEL_EDGE)

    def measure(self, words: str, size: float, bold: bool = False) -> float:
        return self.typeface.width(words, self._size_px(size), bold) / self.scale

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = palette.INK,
        *,
        bold: bool = False,
        align: float = LEFT,
    ) -> float:
        """Write one line, with `y` half way up its capitals. Returns the x of its right end."""
        width = self.measure(words, size, bold)
        left = x - width * align
        place = round(left * self.scale), round(y * self.scale)
        colour = faded(colour, self.opacity)
        self.layer.texts.append(Text(words, *place, self._size_px(size), bold, colour))
        return left + width

    def shortened(self, words: str, size: float, width: float, bold: bool = False) -> str:
        """The words, cut with an ellipsis if they would be wider than `width`."""
        words = words if len(words) <= 200 else f"{words[:200]}…"
        while len(words) > 1 and self.measure(words, size, bold) > width:
            words = words[: -2 - len(words) // 16].rstrip() + "…"
        return words

    def size_to_fit(self, words: str, size: float, width: float, bold: bool = False) -> float:
        """`size`, or less if the words need it. Sizes are whole pixels, so a small line can be a
        tenth wider in one window than in another."""
        return self._shrunk(size, lambda size: self.measure(words, size, bold) <= width)

    def prose_size_to_fit(self, words: str, size: float, width: float, labels: Labels) -> float:
        return self._shrunk(size, lambda size: self.prose_width(words, size, labels) <= width)

    def _shrunk(self, size: float, fits: Callable[[float], bool]) -> float:
        while self._size_px(size) > _LEAST_TEXT_PX and not fits(size):
            size -= 1 / self.scale
        return size

    def key_width(self, label: str, size: float) -> float:
        return max(self.measure(label, size * 0.9, bold=True) + size * 0.8, size * 1.6)

    def key(self, label: str, x: float, y: float, size: float, lit: bool = False) -> float:
        """A key cap to go with text of this size. Returns the x of its right end."""
        width = self.key_width(label, size)
        fill = palette.INK_CYAN if lit else faded(palette.KEY_CAP, self.backing)
        ink = palette.PANEL if lit else palette.INK
        self.box((x, y - size * 0.8, width, size * 1.6), fill, size * 0.35, palette.PANEL_EDGE)
        self.text(label, x + width / 2, y, size * 0.9, ink, bold=True, align=CENTRE)
        return x + width

    def prose_width(self, words: str, size: float, labels: Labels) -> float:
        return sum(
            self.key_width(part, size) if is_key else self.measure(part, size)
            for part, is_key in _prose_parts(words, labels)
        )

    def prose(
        self,
        words: str,
        x: float,
        y: float,
        size: float,
        labels: Labels,
        colour: Colour = palette.INK,
    ) -> None:
        """A line centred on x, in which "{jump}" is drawn as that action's key."""
        x -= self.prose_width(words, size, labels) / 2
        for part, is_key in _prose_parts(words, labels):
            x = self.key(part, x, y, size) if is_key else self.text(part, x, y, size, colour)

    def _size_px(self, size: float) -> int:
        return max(round(size * self.scale), _LEAST_TEXT_PX)


class Style(NamedTuple):
    """What makes a `Canvas`, as a key for caching the layer that is drawn on it."""

    size: Size
    typeface: Typeface
    opacity: float = 1.0
    backing: float = 1.0

    def canvas(self) -> Canvas:
        return Canvas(*self)

    def faded(self, opacity: float) -> "Style":
        return self._replace(opacity=self.opacity * opacity)


def _prose_parts(words: str, labels: Labels) -> list[tuple[str, bool]]:
    """The text and the keys of a line, from left to right, each with whether it is a key."""
    return [
        (labels[part], True) if isinstance(part, Action) else (part, False)
        for part in _left_to_right(words)
    ]


@lru_cache(maxsize=256)
def _left_to_right(words: str) -> list[str | Action]:
    parts = split_keys(words)
    if not is_right_to_left(words):
        return parts
    return [part if isinstance(part, Action) else RIGHT_TO_LEFT + part for part in reversed(parts)]
