"""What a death shows while the world is frozen: a ring that runs down, the rewind key, and the way
back. The ring runs on play time, so it stops in a pause."""

import math
from itertools import islice

from dashclock import ease_out
from game.actions import Action
from game.view import palette
from game.view.draw import CLEAR, ROUND, Colour, Frustum, faded, shape
from game.view.interface.canvas import CENTRE, Canvas, Labels
from game.world.deadline import steps_left
from game.world.level import TILE
from game.world.run import Run

_RADIUS = 54
_THICKNESS = 7
_SEGMENTS = 60  # short strokes, which overlap to make the ring
_OPENING = 0.25  # the part of the wait in which the ring closes in on the block
_SIGN_SIZE = 20
_SIGN_HEIGHT = 52
_TOP_MARGIN = 92  # left to the HUD
_BOTTOM_MARGIN = 56
_PATH_STEPS = 120  # how far back the dots go
_STEPS_PER_DOT = 5


def draw_offer(canvas: Canvas, run: Run, view: Frustum, left: float, labels: Labels) -> None:
    """`left` falls from 1 to 0. The key then fades as the block burns, since it still works."""
    player = run.state.player
    x, y = _place(canvas, view, player.x, player.y)
    x = min(max(x, _RADIUS + 8), canvas.width - _RADIUS - 8)  # A fall ends below the picture.
    y = min(max(y, _TOP_MARGIN + _RADIUS), canvas.height - _BOTTOM_MARGIN - _RADIUS)
    if left:
        opened = ease_out(min((1 - left) / _OPENING, 1))
        if run.can_rewind:
            _draw_way_back(canvas, run, view, opened)
        ink = palette.INK_AMBER if run.can_rewind else palette.INK_SOFT
        _draw_ring(canvas, x, y, _RADIUS * (1.6 - 0.6 * opened), left, ink)
    canvas.opacity *= min(2 * player.dead_steps / run.layout.tuning.death_steps, 1)
    _draw_sign(canvas, run, x, y, labels)


def _place(canvas: Canvas, view: Frustum, x: int, y: int) -> tuple[float, float]:
    u, v = view.uv(x / TILE, y / TILE)
    return u * canvas.width, v * canvas.height


def _draw_way_back(canvas: Canvas, run: Run, view: Frustum, opened: float) -> None:
    """Dots along the path that a rewind would take. They spread back from the block."""
    steps = round(opened * _PATH_STEPS)
    for state in islice(reversed(run.history), _STEPS_PER_DOT, steps, _STEPS_PER_DOT):
        if state.player.dead_steps:  # an earlier death, somewhere else
            break
        x, y = _place(canvas, view, state.player.x, state.player.y)
        nearness = 1 - (run.state.step - state.step) / _PATH_STEPS
        size = 4 + 6 * nearness
        ink = faded(palette.INK_CYAN, nearness**0.5)
        canvas.box((x - size / 2, y - size / 2, size, size), ink, size / 4)


def _draw_ring(canvas: Canvas, x: float, y: float, radius: float, left: float, ink: Colour) -> None:
    """It unwinds anticlockwise to twelve o'clock. Whole pixels would make it lumpy, so its shapes
    go straight into the layer."""
    scale = canvas.scale
    shapes = canvas.layer.shapes
    track = _THICKNESS + 6
    across = (2 * radius + track) * scale
    dark = faded(palette.PANEL, canvas.opacity)
    circle = x * scale, y * scale, across, across
    shapes.append(shape(*circle, CLEAR, radius=ROUND, rim=dark, rim_width=track * scale))

    strokes = math.ceil(left * _SEGMENTS)
    turn = math.tau * left / strokes
    size = (turn * radius + _THICKNESS) * scale, _THICKNESS * scale
    for number in range(strokes):
        angle = (number + 0.5) * turn
        middle = (x + radius * math.sin(angle)) * scale, (y - radius * math.cos(angle)) * scale
        shapes.append(shape(*middle, *size, faded(ink, canvas.opacity), radius=ROUND, angle=angle))


def _draw_sign(canvas: Canvas, run: Run, x: float, y: float, labels: Labels) -> None:
    """Above the ring, or below it if the HUD is in the way."""
    key = labels[Action.REWIND]
    words = "Hold to rewind" if run.can_rewind else "No energy to rewind"
    cause = "The clock struck" if steps_left(run.layout.level, run.state) == 0 else ""
    key_room = canvas.key_width(key, _SIGN_SIZE) + 10 if run.can_rewind else 0
    width = key_room + canvas.measure(words, _SIGN_SIZE, bold=True) + 32
    height = _SIGN_HEIGHT + (22 if cause else 0)
    left = min(max(x - width / 2, 8), canvas.width - width - 8)
    top = y - _RADIUS - 18 - height
    if top < _TOP_MARGIN:
        top = y + _RADIUS + 18
    canvas.panel((left, top, width, height), radius=14)
    if cause:
        canvas.text(
            cause, left + width / 2, top + 17, 16, palette.INK_AMBER, bold=True, align=CENTRE
        )
    line = top + height - _SIGN_HEIGHT / 2
    if run.can_rewind:
        canvas.key(key, left + 14, line, _SIGN_SIZE, lit=True)
    canvas.text(words, left + 16 + key_room, line, _SIGN_SIZE, bold=True)
