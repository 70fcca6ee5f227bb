"""A level's hints. They stand in the world but are drawn with the HUD, so their text is sharp."""

from collections.abc import Mapping
from functools import lru_cache

from game.actions import Action
from game.view.draw import SKY_SIZE, Layer, Scenery, Sign, Size, Typeface
from game.view.interface.canvas import SEE_THROUGH, Canvas, Labels
from game.view.interface.wrapping import cut, wrap
from game.world.level import TILE, Kind
from game.world.run import Run

MOST_LINES = 12
LINE_COLUMNS = 48
_TEXT_SIZE = 16
_LINE_HEIGHT = 28
_FADE_TILES = 10.0, 14.0  # distances from the player at which the fade starts and ends
_HUD_UNITS = 82, 46  # taken by the HUD, at the top and at the bottom
_MOST_SIGNS = 6
_APPEAR_STEPS = 50
_SLOPE = 8  # A sign that is rising or falling past the dial slides round it, and does not jump.


def signs(
    canvas: Canvas,
    run: Run,
    scenery: Scenery,
    player_x: float,
    labels: Labels,
    answers: Mapping[int, int],
    margins: tuple[float, float, float],
) -> list[Sign]:
    """The hints near the player, placed on that canvas and no more opaque than it.

    A `when_stuck` hint is left out unless `answers` has the run's timer at which it appeared.
    Hints keep out of the `margins`, at the left, the right and the bottom.
    """
    view = scenery.frustum
    hints = []
    for index in run.layout.around(run.state.player.x, run.state.player.y)[Kind.HINT]:
        hint = run.layout.objects[index]
        held_back = hint.when_stuck and index not in answers
        if not held_back and hint.text.strip() and view.sees(hint.x / TILE, hint.y / TILE, 1):
            age = run.timer_steps - answers[index] if hint.when_stuck else _APPEAR_STEPS
            hints.append((hint, age / _APPEAR_STEPS))
    whole, gone = _FADE_TILES
    left_edge, right_edge = margins[0], canvas.width - margins[1]
    shown = []
    for hint, appeared in hints[:_MOST_SIGNS]:
        nearness = (gone - abs(hint.x / TILE - player_x)) / (gone - whole)
        if nearness <= 0:
            continue
        u, v = view.uv(hint.x / TILE, hint.y / TILE)
        layer, width, height = _lay_out(hint.text, canvas.size, canvas.typeface, (*labels.items(),))
        # It slides to stay whole and clear of the dial and the HUD, and fades as it nears the HUD.
        highest = _HUD_UNITS[0]
        lowest = canvas.height - max(_HUD_UNITS[1], margins[2])
        y = v * canvas.height
        top = min(max(y - height / 2, highest), lowest - height)
        right = min(right_edge, _left_of_dial(canvas, scenery, top, top + height))
        x = max(min(u * canvas.width, right - width / 2 - 8), left_edge + width / 2 + 8)
        if margins[1] and x + width / 2 > right_edge:  # There is no room for it beside the lab.
            continue
        room = min(y - highest, lowest - y) - min(height / 2, _LINE_HEIGHT + 8)
        inside = min(u - left_edge / canvas.width, right_edge / canvas.width - u)
        in_view = 1 + view.width * inside  # It fades over the first tile beyond either side.
        if (opacity := canvas.opacity * min(nearness, room / 24, in_view, appeared, 1)) > 0:
            place = round((x - width / 2) * canvas.scale), round(top * canvas.scale)
            shown.append(Sign(layer, *place, opacity))
    return shown


def _left_of_dial(canvas: Canvas, scenery: Scenery, top: float, bottom: float) -> float:
    """How far right a sign between these heights may reach, and still miss the moon's dial."""
    units = min(canvas.width / SKY_SIZE[0], canvas.height / SKY_SIZE[1])
    x, y, radius = (length * units for length in scenery.sky.backdrop.dial)
    y += canvas.height / 2
    clearance = max(top - y - radius, y - radius - bottom, 0)
    return canvas.width / 2 + x - radius + _SLOPE * clearance


@lru_cache(maxsize=64)
def _lay_out(
    text: str, size: Size, typeface: Typeface, keys: tuple[tuple[Action, str], ...]
) -> tuple[Layer, float, float]:
    """The sign in the canvas's top left corner, and its width and height."""
    canvas = Canvas(size, typeface, backing=SEE_THROUGH)
    labels = dict(keys)
    lines = cut(wrap(text, LINE_COLUMNS), MOST_LINES)
    width = max(canvas.prose_width(line, _TEXT_SIZE, labels) for line in lines) + 32
    height = len(lines) * _LINE_HEIGHT + 16
    canvas.panel((0, 0, width, height))
    for number, line in enumerate(lines):
        canvas.prose(line, width / 2, 8 + (number + 0.5) * _LINE_HEIGHT, _TEXT_SIZE, labels)
    return canvas.layer, width, height
