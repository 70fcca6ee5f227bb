"""A menu: its rows, its key and pointer input, and its drawing. It animates on real time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dashclock import Tween, ease_out
from game.actions import Action
from game.view import palette
from game.view.draw import faded, mixed
from game.view.interface.canvas import CENTRE, RIGHT, SMALL_TEXT, Box, Canvas, Labels

RESULTS_WIDTH = 720  # of the card that ends a level with a long title
PAUSE_WIDTH = 320

_HOVER_SECONDS = 0.12
_PADDING = 24
_TITLE_SIZE = 30
_MAX_HEIGHT = 504  # 70% of the canvas: the outer 15% is left to the frost
_SLIDER_WIDTH = 130
_CLICK_SLOP = 16
_BANNER_LEFT = 40
_BANNER_WIDTH = 520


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
    subtitle: str = ""  # it may have several lines
    facts: Callable[[], Sequence[tuple[str, str]]] | None = None  # a row of (caption, value) pairs
    footer: Callable[[], str] | None = None  # a line below the rows
    width: float = 340
    pauses: bool = False  # the game is paused while it is open
    dismissable: bool = True  # the pause key closes it
    banner: bool = False  # the title screen: a logo and a panel, at the left to show the game
    beside_player: bool = False  # the pause card: it keeps clear of the player, and of a wipe
    in_corner: bool = False  # the ending's card: small, and below the sunrise
    left: float | None = None  # None centres it
    bottom: float | None = None  # likewise
    ignore_jump_seconds: float = 0.0  # counts down; the player may still be jumping
    selected: int = 0  # an index into `items`
    _highlight: Tween = field(default_factory=lambda: Tween(0, 0, _HOVER_SECONDS))
    _dragged: Slider | None = None
    _pressed_at: tuple[float, float] | None = None  # where a click began, until it becomes a drag

    def select(self, index: int) -> None:
        self.selected = index % len(self.items)
        self._highlight = Tween(self._highlight.value, self.selected, _HOVER_SECONDS, ease=ease_out)

    def advance(self, real_dt: float) -> None:
        self._highlight.advance(real_dt)
        self.ignore_jump_seconds = max(round(self.ignore_jump_seconds - real_dt, 9), 0.0)

    @property
    def look(self) -> object:
        """A cache key for the drawing: everything that can change while the menu is open."""
        values = [(i.value and i.value(), i.slider and i.slider.level()) for i in self.items]
        facts = self.facts and self.facts()
        footer = self.footer and self.footer()
        return self.left, self.bottom, self._highlight.value, facts, footer, values

    def press(self, action: Action) -> str | None:
        """Handle a key. Returns the name of the sound to play, or None if it did nothing."""
        item = self.items[self.selected]
        if action in (Action.UP, Action.DOWN):
            self.select(self.selected + (1 if action is Action.DOWN else -1))
            return "move"
        if action in (Action.LEFT, Action.RIGHT) and item.adjust:
            item.adjust(1 if action is Action.RIGHT else -1)
            return "move"
        if action is Action.CONFIRM or (action is Action.JUMP and not self.ignore_jump_seconds):
            item.choose()
            return "select"
        return None

    def repeat(self, action: Action) -> str | None:
        """Like `press`, for a key that is being held. Sliders and the list stop at their ends."""
        slider = self.items[self.selected].slider
        has_room = {
            Action.UP: self.selected > 0,
            Action.DOWN: self.selected < len(self.items) - 1,
            Action.LEFT: slider and slider.level() > 0,
            Action.RIGHT: slider and slider.level() < 1,
        }
        return self.press(action) if has_room.get(action) else None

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
        self._dragged = None
        index = int((y - top) // height)
        if not (left <= x < left + width and 0 <= index < len(self.items)):
            return None
        if held and not pressed_at:  # A wipe is passing over the menu.
            return None
        item = self.items[index]
        moved = index != self.selected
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
        return 80 + 24 * len(self.subtitle.splitlines()) + (74 if self.facts else 0)

    def _footer_height(self) -> float:
        return 50 if self.footer else 16

    def _row_height(self) -> float:
        room = _MAX_HEIGHT - self._header_height() - self._footer_height()
        return min(34 if self.in_corner else 44, room // len(self.items))

    def _panel(self, canvas: Canvas) -> Box:
        height = (
            self._header_height() + len(self.items) * self._row_height() + self._footer_height()
        )
        if self.banner:
            return _BANNER_LEFT, canvas.height / 2 - 80, self.width, height
        left = (canvas.width - self.width) / 2 if self.left is None else self.left
        top = (canvas.height - height) / 2 if self.bottom is None else self.bottom - height
        return left, top, self.width, height

    def bounds(self, canvas: Canvas) -> Box:
        """All that it covers, the logo included."""
        panel = self._panel(canvas)
        left, top, _, height = panel
        return (left, top - 150, _BANNER_WIDTH, height + 150) if self.banner else panel

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        panel = self._panel(canvas)
        left, top, width, height = panel
        middle = left + width / 2
        canvas.panel(panel, radius=18)
        if self.banner:
            self._draw_banner(canvas, left, top)
        else:
            self._draw_header(canvas, panel)
        left, y, width, row_height = self.row(canvas, self._highlight.value)
        canvas.box((left, y + 1, width, row_height - 2), palette.INK_CYAN, 9)
        for index, item in enumerate(self.items):
            lit = max(1 - abs(index - self._highlight.value), 0)
            _draw_item(canvas, item, self.row(canvas, index), lit)
        if self.footer:
            footer = self.footer()
            size = canvas.prose_size_to_fit(footer, SMALL_TEXT, self.width - 20, labels)
            canvas.prose(footer, middle, top + height - 26, size, labels, palette.INK_SOFT)

    def _draw_banner(self, canvas: Canvas, left: float, top: float) -> None:
        first, _, second = self.title.upper().partition(" ")
        x = canvas.text(first + " ", left - 4, top - 108, 80, bold=True)
        for trail, opacity in (20, 0.08), (10, 0.18), (0, 1.0):
            ink = faded(palette.INK_CYAN, opacity)
            canvas.text(second, x - trail, top - 108, 80, ink, bold=True)
        canvas.text(self.subtitle, left, top - 44, 20, palette.INK_AMBER)

    def _draw_header(self, canvas: Canvas, panel: Box) -> None:
        left, top, width, _ = panel
        middle = left + width / 2
        room = width - 2 * _PADDING
        title = fitted_title(canvas, self.title, width)
        canvas.text(title, middle, top + 42, _TITLE_SIZE, bold=True, align=CENTRE)
        for number, line in enumerate(self.subtitle.splitlines()):
            words = canvas.shortened(line, 15, room)
            y = top + 77 + 24 * number
            canvas.text(words, middle, y, 15, palette.INK_AMBER, align=CENTRE)
        y = top + self._header_height() - 66
        facts = self.facts() if self.facts else ()
        for number, (caption, figure) in enumerate(facts):
            x = left + _PADDING + room * (number + 0.5) / len(facts)
            canvas.text(
                caption.upper(), x, y + 8, SMALL_TEXT, palette.INK_SOFT, bold=True, align=CENTRE
            )
            canvas.text(figure, x, y + 34, 22, palette.INK_CYAN, bold=True, align=CENTRE)


def fitted_title(canvas: Canvas, title: str, menu_width: float) -> str:
    return canvas.shortened(title, _TITLE_SIZE, menu_width - 2 * _PADDING, bold=True)


def _slider_left(row_right: float) -> float:
    return row_right - 88 - _SLIDER_WIDTH


def _draw_item(canvas: Canvas, item: Item, row: Box, lit: float) -> None:
    left, top, width, height = row
    y = top + height / 2
    size = min(19, height * 0.52)
    ink = mixed(palette.INK, faded(palette.PANEL, 1.1), lit)
    if item.value is None:
        canvas.text(item.label, left + width / 2, y, size, ink, bold=True, align=CENTRE)
        return
    accent = mixed(palette.INK_CYAN, palette.PANEL, lit)
    canvas.text(item.label, left + 14, y, size, ink, bold=True)
    canvas.text(item.value(), left + width - 14, y, size * 0.9, accent, bold=True, align=RIGHT)
    if item.slider:
        canvas.slider(_slider_left(left + width), y, _SLIDER_WIDTH, item.slider.level(), accent)
