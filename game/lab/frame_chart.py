"""The lab's chart of recent frames: a column for each, split into its sleep, work and wait."""

from collections.abc import Sequence
from statistics import median

from dashclock import FrameTimes
from game.view import palette
from game.view.draw import faded
from game.view.interface.canvas import RIGHT, Box, Canvas

HEIGHT = 76
COLOURS = {  # in the order in which a frame goes through them
    "Sleep": faded(palette.INK_SOFT, 0.3),
    "Work": palette.INK_CYAN,
    "Wait": palette.INK_AMBER,
}

_COLUMNS = 42
_LEGEND_HEIGHT = 28
_HEADROOM = 1.25  # The plot is this much taller than the usual frame.


def draw_frame_chart(canvas: Canvas, panel: Box, recent: Sequence[FrameTimes]) -> None:
    """Draw along the bottom of `panel`. Work and wait together are the input lag."""
    left, top, width, height = panel
    left += 14
    width -= 28
    floor = top + height - _LEGEND_HEIGHT
    plot_height = HEIGHT - _LEGEND_HEIGHT + 4
    frames = list(recent)[-_COLUMNS:]
    usual_seconds = median(map(sum, frames)) if frames else 0
    if not usual_seconds:
        return

    step = width / _COLUMNS
    height_per_second = plot_height / (_HEADROOM * usual_seconds)
    for column, frame in enumerate(frames):
        y = floor
        parts = frame.sleep, frame.work, frame.hold + frame.flip
        for seconds, colour in zip(parts, COLOURS.values(), strict=True):
            tall = min(seconds * height_per_second, y - (floor - plot_height))
            y -= tall
            if tall >= 0.5:
                canvas.box((left + column * step, y, step - 2, tall), colour)

    x = left
    y = floor + 13
    for name, colour in COLOURS.items():
        canvas.box((x, y - 4, 8, 8), colour, 2)
        x = canvas.text(name, x + 12, y, 11, palette.INK_SOFT) + 10
    canvas.text(f"{1000 * usual_seconds:.1f} ms", left + width, y, 11, bold=True, align=RIGHT)
