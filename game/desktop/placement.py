"""Where a window opens. Sizes and positions are in points, and leave out the title bar."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

# Desktops give a title bar's height only once the window is open. Usual ones are in this range.
_THINNEST_TITLE_BAR = 16
_THICKEST_TITLE_BAR = 40


class Placement(NamedTuple):
    """A maximised window has the size and the position that it would be restored to."""

    size: tuple[int, int]
    position: tuple[int, int]
    maximised: bool = False


def place(
    size: tuple[int, int], position: tuple[int, int] | None, screens: Sequence[Rect], fit: bool
) -> Rect:
    """Where to open a window, given each screen's usable area, with the main screen first.

    A window that is wholly in view stays at `position`. One that is partly in view is moved onto
    its screen, and any other is centred. With `fit`, one that is too large is scaled down.
    """
    window = Rect(position or (0, 0), size)
    shown = [_area(window.clip(screen)) if position else 0 for screen in screens]
    screen = screens[shown.index(max(shown))]
    if sum(shown) >= _area(window) and window.top >= screen.top + _THINNEST_TITLE_BAR:
        return window
    room = screen.clip(screen.move(0, _THICKEST_TITLE_BAR))
    if fit and (window.width > room.width or window.height > room.height):
        window.size = window.fit(room).size
    if not any(shown):
        window.center = room.center
    window.clamp_ip(room)
    window.topleft = max(window.left, room.left), max(window.top, room.top)
    return window


def _area(rect: Rect) -> int:
    return rect.width * rect.height
