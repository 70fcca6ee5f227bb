"""The stack of open menus and its fade, on real time."""

from collections.abc import Sequence

from dashclock import Tween
from game.view.draw import Layer, Size, Typeface
from game.view.interface.canvas import Canvas, Labels
from game.view.interface.key_repeat import KeyRepeat
from game.view.interface.menu import Item, Menu

FADE_SECONDS = 0.2
_NOTHING = Layer()


class MenuStack:
    def __init__(self) -> None:
        self._open: list[Menu] = []
        self._shown: Menu | None = None  # the top one, or the last while it fades out
        self._fade = Tween(0, 0, FADE_SECONDS)
        self._layer = _NOTHING
        self._look: object = None  # what `_layer` was drawn from
        self.key_repeat = KeyRepeat()
        self.hidden = False

    @property
    def top(self) -> Menu | None:
        return self._open[-1] if self._open else None

    @property
    def pauses(self) -> bool:
        return any(menu.pauses for menu in self._open)

    @property
    def on_title(self) -> bool:
        return any(menu.banner for menu in self._open)

    @property
    def opacity(self) -> float:
        return 0.0 if self.hidden else float(self._fade.value)

    def push(self, menu: Menu) -> None:
        self._open.append(menu)
        self._changed()

    def push_page(self, title: str, items: Sequence[Item], width: float = 480) -> Menu:
        """Open a list of items with "Back" as its last row."""
        menu = Menu(title, [*items, Item("Back", self.pop)], width=width)
        self.push(menu)
        return menu

    def push_under(self, menu: Menu) -> None:
        """Open a menu behind any that the player has opened, so that it does not interrupt."""
        self._open.insert(0, menu)
        if self.top is menu:
            self._changed()

    def pop(self) -> None:
        self._open.pop()
        self._changed()

    def resume(self) -> None:
        """Close the pause, and every page that was opened from it."""
        while self.pauses:
            self.pop()

    def clear(self) -> None:
        self._open.clear()
        self._changed()

    def _changed(self) -> None:
        self._fade = Tween(self.opacity, 1 if self._open else 0, FADE_SECONDS)
        self._shown = self.top or self._shown
        self.key_repeat.stop()
        self.hidden = False

    def advance(self, real_dt: float) -> None:
        self._fade.advance(real_dt)
        if self._shown:
            self._shown.advance(real_dt)

    def layer(self, size: Size, typeface: Typeface, labels: Labels) -> Layer:
        """The same object for as long as it looks the same, so that it is uploaded once."""
        if not (self._shown and self.opacity):
            return _NOTHING
        look = self._shown, self._shown.look, self.opacity, size, typeface, labels
        if look != self._look:
            canvas = Canvas(size, typeface, self.opacity)
            self._shown.draw(canvas, labels)
            self._look = look
            self._layer = canvas.layer
        return self._layer
