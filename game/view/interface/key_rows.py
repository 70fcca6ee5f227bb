"""The lines that name keys. In play there are only a few keys on screen; the pause lists them all.

"{jump}" is drawn as the player's key for that action.
"""

from functools import lru_cache
from typing import NamedTuple

from game.actions import Action
from game.view import palette
from game.view.draw import Colour, Layer
from game.view.interface.canvas import SMALL_TEXT, Labels, Style

MOVE_AND_JUMP = "{left} {right} Move", "{jump} Jump"
DASH = "{dash} Dash"
TIME_KEYS = "{pause} Pause", "{slow_motion} Slow", "{hitstop} Hitstop"

_PADDING = 14
_HEIGHT = 2.3  # times the size of the text


class KeyRow(NamedTuple):
    entries: tuple[str, ...]
    size: float = 17  # It shrinks if it must.
    ink: Colour = palette.INK

    def layer(self, style: Style, labels: Labels, x: float, top: float, room: float) -> Layer:
        """Centred on `x`, and no wider than `room`."""
        return _layer(self, style, tuple(labels.items()), x, top, room)

    def at_bottom(self, style: Style, labels: Labels) -> Layer:
        canvas = style.canvas()
        top = canvas.height - 10 - _HEIGHT * self.size
        return self.layer(style, labels, canvas.width / 2, top, canvas.width - 16)


QUIET_TIME_KEYS = KeyRow(TIME_KEYS, SMALL_TEXT)
FRAME_ADVANCE = KeyRow(
    ("Frame advance", "{step} Next step", "{pause} Resume"), ink=palette.INK_AMBER
)
ALL_KEYS = KeyRow(
    (
        *MOVE_AND_JUMP,
        DASH,
        "{focus} Focus",
        "{rewind} Rewind",
        "{restart} Restart",
        *TIME_KEYS,
        "{fast_forward} Fast",
        "{step} Step",
        "{lab} Lab",
    )
)


@lru_cache(maxsize=8)
def _layer(
    row: KeyRow,
    style: Style,
    keys: tuple[tuple[Action, str], ...],
    x: float,
    top: float,
    room: float,
) -> Layer:
    canvas = style.canvas()
    if canvas.opacity:
        labels = dict(keys)
        for count in range(len(row.entries), 0, -1):  # In a tiny window, the last do not fit.
            words = "    ".join(row.entries[:count])
            size = canvas.prose_size_to_fit(words, row.size, room - 2 * _PADDING, labels)
            width = canvas.prose_width(words, size, labels) + 2 * _PADDING
            if width <= room:
                break
        height = _HEIGHT * row.size
        canvas.panel((x - width / 2, top, width, height))
        canvas.prose(words, x, top + height / 2, size, labels, row.ink)
    return canvas.layer
