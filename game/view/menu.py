"""A menu: its rows, its key and pointer input, and its drawing. It animates on real time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from game.actions import Action
from game.timing import Tween, ease_out
from game.view import palette
from game.view.canvas import CENTRE, RIGHT, Box, Canvas, Labels
from game.view.draw import faded, mixed

_HOVER_SECONDS = 0.12
_PADDING = 24
_MAX_HEIGHT = 504  # 70% of the canvas: the outer 15% is left to the frost
_SLIDER_WIDTH = 130
_CLICK_SLOP = 16


class Slider(NamedTuple):
    """Gets and sets a value from 0 to 1."""

    level: Callable[[], float]
    move_to: Callable[[float], None]


@dataclass(slots=True)
class Item:
    label: str
    choose: Callable[[], None]
    value: Callable[[], str] | None = None
    adjust: Callable[[int], None] | None = None  # called with -1 for the left key and 1 for right
    slider: Slider | None = None


@dataclass(eq=False)
class Menu:
    title: str
    items: Sequence[Item]
    subtitle: str = ""
    facts: Sequence[tuple[str, str]] = ()  # (caption, value) pairs, shown in a row above the items
    footer: Callable[[], str] = str
    width: float = 340
    pauses: bool = False  # the game is paused while it is open
    dismissable: bool = True
    banner: bool = False  # draw the title as a large logo above the panel
    deaf_seconds: float = 0.0  # ignore jump for this long, as the player may still be jumping
    selected: int = 0
    _highlight: Tween = field(default_factory=lambda: Tween(0, 0, _HOVER_SECONDS))
    _dragged: Slider | None = None
    _pressed_at: tuple[float, float] | None = None

    def select(self, index: int) -> None:
        self.selected = index % len(self.items)
        self._highlight = Tween(self._highlight.value, self.selected, _HOVER_SECONDS, ease=ease_out)

    def advance(self, real_dt: float) -> None:
        self._highlight.advance(real_dt)
        self.deaf_seconds = max(round(self.deaf_seconds - real_dt, 9), 0.0)

    @property
    def look(self) -> object:
        """A cache key for the drawing: everything that can change while the menu is open."""
        values = [(i.value and i.value(), i.slider and i.slider.level()) for i in self.items]
        return self._highlight.value, self.footer(), values

    def press(self, action: Action) -> str | None:
        """Handle a key. Returns the name of the sound to play, or None if it did nothing."""
        item = self.items[self.selected]
        if action in (Action.UP, Action.DOWN):
            self.select(self.selected + (1 if action is Action.DOWN else -1))
            return "move"
        if action in (Action.LEFT, Action.RIGHT) and item.adjust:
            item.adjust(1 if action is Action.RIGHT else -1)
            return "move"
        if action is Action.CONFIRM or (action is Action.JUMP and not self.deaf_seconds):
            item.choose()
            return "select"
        return None

    def point(self, canvas: Canvas, x: float, y: float, clicked: bool, held: bool) -> str | None:
        """Like `press`, for the pointer. A clicked slider follows it while the button is `held`.

        Other rows act on release, and only if the pointer stayed put, since a drag wipes the frost.
        """
        pressed_at = (x, y) if clicked else self._pressed_at
        if pressed_at and math.dist(pressed_at, (x, y)) > _CLICK_SLOP:
            pressed_at = None
        self._pressed_at = pressed_at if held else None
        left, top, width, height = self.row(canvas, 0)
        along = (x - _slider_left(left + width)) / _SLIDER_WIDTH
        if self._dragged and held and not clicked:
            self._dragged.move_to(along)
            return None
        self._dragged, index = None, int((y - top) // height)
        if not (left <= x < left + width and 0 <= index < len(self.items)):
            return None
        item, moved = self.items[index], index != self.selected
        if moved:
            self.select(index)
        if item.slider is None and pressed_at and not held:
            item.choose()
            return "select"
        if item.slider and clicked and -0.1 < along < 1.1:
            self._dragged = item.slider
            item.slider.move_to(along)
            return "select"
        return "move" if moved else None

    def row(self, canvas: Canvas, index: float) -> Box:
        left, top, width, _ = self._panel(canvas)
        height = self._row_height()
        return left + 16, top + self._header_height() + index * height, width - 32, height

    def _header_height(self) -> float:
        if self.banner:
            return 16
        return 80 + 24 * bool(self.subtitle) + 74 * bool(self.facts)

    def _footer_height(self) -> float:
        return 50 if self.footer is not str else 16

    def _row_height(self) -> float:
        return min(
            44, (_MAX_HEIGHT - self._header_height() - self._footer_height()) // len(self.items)
        )

    def _panel(self, canvas: Canvas) -> Box:
        height = (
            self._header_height() + len(self.items) * self._row_height() + self._footer_height()
        )
        top = canvas.height / 2 - (24 if self.banner else height / 2)
        return (canvas.width - self.width) / 2, top, self.width, height

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        _, top, _, height = panel = self._panel(canvas)
        middle = canvas.width / 2
        canvas.panel(panel, radius=18)
        if self.banner:
            self._draw_banner(canvas, middle, top)
        else:
            self._draw_header(canvas, panel)
        left, y, width, row_height = self.row(canvas, self._highlight.value)
        canvas.box((left, y + 1, width, row_height - 2), palette.INK_CYAN, 9)
        for index, item in enumerate(self.items):
            lit = max(1 - abs(index - self._highlight.value), 0)
            _draw_item(canvas, item, self.row(canvas, index), lit)
        canvas.prose(self.footer(), middle, top + height - 26, 13, labels, palette.INK_SOFT)

    def _draw_banner(self, canvas: Canvas, middle: float, top: float) -> None:
        first, _, second = self.title.upper().partition(" ")
        x = middle - canvas.measure(self.title.upper(), 92, bold=True) / 2
        x = canvas.text(first + " ", x, top - 122, 92, bold=True)
        for trail, opacity in (22, 0.08), (11, 0.18), (0, 1.0):
            canvas.text(
                second, x - trail, top - 122, 92, faded(palette.INK_CYAN, opacity), bold=True
            )
        canvas.text(self.subtitle, middle, top - 48, 20, palette.INK_AMBER, align=CENTRE)

    def _draw_header(self, canvas: Canvas, panel: Box) -> None:
        left, top, width, _ = panel
        middle, room = left + width / 2, width - 2 * _PADDING
        title = canvas.shortened(self.title, 30, room, bold=True)
        canvas.text(title, middle, top + 42, 30, bold=True, align=CENTRE)
        subtitle = canvas.shortened(self.subtitle, 15, room)
        canvas.text(subtitle, middle, top + 77, 15, palette.INK_AMBER, align=CENTRE)
        y = top + self._header_height() - 66
        for number, (caption, figure) in enumerate(self.facts):
            x = left + _PADDING + room * (number + 0.5) / len(self.facts)
            canvas.text(caption.upper(), x, y + 8, 12, palette.INK_SOFT, bold=True, align=CENTRE)
            canvas.text(figure, x, y + 34, 22, palette.INK_CYAN, bold=True, align=CENTRE)


def _slider_left(row_right: float) -> float:
    return row_right - 88 - _SLIDER_WIDTH


def _draw_item(canvas: Canvas, item: Item, row: Box, lit: float) -> None:
    left, top, width, height = row
    y, size = top + height / 2, min(19, height * 0.52)
    ink = mixed(palette.INK, faded(palette.PANEL, 1.1), lit)
    if item.value is None:
        canvas.text(item.label, left + width / 2, y, size, ink, bold=True, align=CENTRE)
        return
    accent = mixed(palette.INK_CYAN, palette.PANEL, lit)
    canvas.text(item.label, left + 14, y, size, ink, bold=True)
    canvas.text(item.value(), left + width - 14, y, size * 0.9, accent, bold=True, align=RIGHT)
    if item.slider:
        canvas.slider(_slider_left(left + width), y, _SLIDER_WIDTH, item.slider.level(), accent)
