"""A level's hints. They stand in the world but are drawn with the HUD, so their text is sharp."""

import math
import re
import textwrap
from functools import lru_cache

from game.view.canvas import Canvas, Labels
from game.view.draw import Frustum
from game.world.level import TILE, Kind
from game.world.run import Run

_SIZE, _LINE = 16, 28
_FADE_TILES = 10.0, 14.0  # distances from the player at which the fade starts and ends
_HUD_UNITS = 82, 46  # taken by the HUD, at the top and at the bottom
_MOST_SIGNS, _MOST_LINES, _LINE_LETTERS = 6, 6, 48


def draw_signs(canvas: Canvas, run: Run, view: Frustum, player_x: float, labels: Labels) -> None:
    near = run.layout.around(run.state.player.x, run.state.player.y)[Kind.HINT]
    hints = [run.layout.objects[index] for index in near]
    hints = [h for h in hints if h.text.strip() and view.sees(h.x / TILE, h.y / TILE, margin=6)]
    opacity, (whole, gone) = canvas.opacity, _FADE_TILES
    for hint in hints[:_MOST_SIGNS]:
        nearness = (gone - abs(hint.x / TILE - player_x)) / (gone - whole)
        if nearness <= 0:
            continue
        u, v = view.uv(hint.x / TILE, hint.y / TILE)
        lines = _lines(hint.text)
        width = max(canvas.prose_width(line, _SIZE, labels) for line in lines) + 32
        height = len(lines) * _LINE + 16
        # It slides along the sides rather than be cut off, and fades before it meets the HUD.
        x = min(max(u * canvas.width, width / 2 + 8), canvas.width - width / 2 - 8)
        top = v * canvas.height - height / 2
        room = min(top - _HUD_UNITS[0], canvas.height - _HUD_UNITS[1] - top - height)
        canvas.opacity = opacity * min(nearness, room / 24, 1)
        if canvas.opacity <= 0:
            continue
        canvas.panel((x - width / 2, top, width, height), opacity=0.7)
        for number, line in enumerate(lines):
            canvas.prose(line, x, top + 8 + (number + 0.5) * _LINE, _SIZE, labels)
    canvas.opacity = opacity


@lru_cache(maxsize=64)
def _lines(text: str) -> list[str]:
    lines = []
    for part in text.splitlines():
        letters = len(re.sub(r"\{\w+\}", "key", part))  # A key is drawn about this wide.
        even = len(part) / math.ceil(letters / _LINE_LETTERS or 1)
        lines += textwrap.wrap(part, math.ceil(even) + 8)
    return lines[:_MOST_LINES]
