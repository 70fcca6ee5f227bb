"""The stack of open menus and its fade, on real time."""

from collections.abc import Sequence

from dashclock import Tween
from game.view.draw import Layer, Size, Typeface
from game.view.interface.canvas import Canvas, Labels
from game.view.interface.key_repeat import KeyRepeat
from game.view.interface.menu import Item, Menu
from game.view.interface.wipe_fade import WipeFade

FADE_SECONDS = 0.2
_FROST_SHARE = 0.155  # of the picture's width, which is left to the frost at each side
_EDGE = 16  # between the ending's card and the edges of the picture
_NOTHING = Layer()


class MenuStack:
    def __init__(self) -> None:
        self._open: list[Menu] = []
        self._shown: Menu | None = None  # the top one, or the last while it fades out
        self._fade = Tween(0, 0, FADE_SECONDS)
        self._layer = _NOTHING
        self._look: object = None  # what `_layer` was drawn from
        self.key_repeat = KeyRepeat()
        self.wipe_fade = WipeFade()
        self.hidden = False  # frame advance hides the menus, but leaves them open
        self.side_margins = 0.0, 0.0  # what the lab's panels take, at the left and at the right

    @property
    def top(self) -> Menu | None:
        return self._open[-1] if self._open else None

    @property
    def showing(self) -> bool:
        return bool(self._open) and not self.hidden

    @property
    def pauses(self) -> bool:
        return any(menu.pauses for menu in self._open)

    @property
    def on_title(self) -> bool:
        return any(menu.banner for menu in self._open)

    @property
    def opacity(self) -> float:
        return 0.0 if self.hidden else float(self._fade.value)

    @property
    def pause_opacity(self) -> float:
        """The same, but 0 unless it is the pause that is open or is fading out."""
        return self.opacity if self.pauses or (self._shown and self._shown.pauses) else 0.0

    @property
    def faded_by_wipe(self) -> bool:
        return bool(self.top and self.top.beside_player and self.wipe_fade.opacity < 0.5)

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
        if self._open:
            self.wipe_fade = WipeFade()
        self.hidden = False

    def keep_clear_of(self, player_u: float, canvas: Canvas) -> None:
        """Put the pause card in the half of the picture that the player is not in."""
        if (menu := self.top) and menu.beside_player:
            left, right = (max(side, _FROST_SHARE * canvas.width) for side in self.side_margins)
            menu.left = left if player_u > 0.5 else canvas.width - right - menu.width

    def keep_in_corner(self, canvas: Canvas) -> None:
        """Put the ending's card at the bottom left or, if the lab is there, beside its controls."""
        assert self.top
        if lab_margin := self.side_margins[1]:
            self.top.left = canvas.width - lab_margin - self.top.width
            self.top.bottom = None
        else:
            self.top.left = _EDGE
            self.top.bottom = canvas.height - _EDGE

    def advance(self, real_dt: float) -> None:
        self.wipe_fade.advance(real_dt)
        self._fade.advance(real_dt)
        if self._shown:
            self._shown.advance(real_dt)

    def layer(self, size: Size, typeface: Typeface, labels: Labels) -> Layer:
        """The same object for as long as it looks the same, so that it is uploaded once."""
        if not (self._shown and self.opacity):
            return _NOTHING
        opacity = self.opacity * (self.wipe_fade.opacity if self._shown.beside_player else 1)
        look = self._shown, self._shown.look, opacity, size, typeface, labels
        if look != self._look:
            canvas = Canvas(size, typeface, opacity)
            self._shown.draw(canvas, labels)
            self._look = look
            self._layer = canvas.layer
        return self._layer
