"""A level's hints. They stand in the world but are drawn with the HUD, so their text is sharp."""

from functools import lru_cache
from typing import NamedTuple

from game.actions import Action
from game.view.canvas import Canvas, Labels, prose_parts
from game.view.draw import Frustum, Size, Typeface
from game.view.wrapping import cut, wrap
from game.world.level import TILE, Kind
from game.world.run import Run

MOST_LINES, LINE_COLUMNS = 12, 48
_SIZE, _LINE = 16, 28
_FADE_TILES = 10.0, 14.0  # distances from the player at which the fade starts and ends
_HUD_UNITS = 82, 46  # taken by the HUD, at the top and at the bottom
_MOST_SIGNS = 6


class _Sign(NamedTuple):
    width: float
    height: float
    parts: list[tuple[str, bool, float, float]]
    """Each text or key, whether it is a key, and its place from the middle of the top edge."""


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
        width, height, parts = _lay_out(hint.text, canvas.size, canvas.typeface, (*labels.items(),))
        # It slides to stay whole and clear of the HUD, and fades as its middle comes near the HUD.
        highest, lowest = _HUD_UNITS[0], canvas.height - _HUD_UNITS[1]
        x = min(max(u * canvas.width, width / 2 + 8), canvas.width - width / 2 - 8)
        y = v * canvas.height
        top = min(max(y - height / 2, highest), lowest - height)
        room = min(y - highest, lowest - y) - min(height / 2, _LINE + 8)
        canvas.opacity = opacity * min(nearness, room / 24, 1)
        if canvas.opacity <= 0:
            continue
        canvas.panel((x - width / 2, top, width, height), opacity=0.7)
        for part, is_key, across, down in parts:
            (canvas.key if is_key else canvas.text)(part, x + across, top + down, _SIZE)
    canvas.opacity = opacity


@lru_cache(maxsize=64)
def _lay_out(
    text: str, size: Size, typeface: Typeface, keys: tuple[tuple[Action, str], ...]
) -> _Sign:
    canvas, labels = Canvas(size, typeface), dict(keys)
    lines = cut(wrap(text, LINE_COLUMNS), MOST_LINES)
    widths = [canvas.prose_width(line, _SIZE, labels) for line in lines]
    parts = []
    for number, line in enumerate(lines):
        x = -widths[number] / 2
        for part, is_key in prose_parts(line, labels):
            parts.append((part, is_key, x, 8 + (number + 0.5) * _LINE))
            x += (canvas.key_width if is_key else canvas.measure)(part, _SIZE)
    return _Sign(max(widths) + 32, len(lines) * _LINE + 16, parts)
