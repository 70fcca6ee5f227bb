"""The replay viewer's seek bar, with marks where the player used focus or rewind."""

from itertools import groupby

from game.view import palette
from game.view.draw import Colour, faded
from game.view.interface.canvas import RIGHT, SMALL_TEXT, Box, Canvas, Labels
from game.view.interface.hud import run_time
from game.world.state import Button

_KEYS = "    {step} step    {left} {right} seek    {up} {down} speed    {pause} menu"
_SLICES = 240  # the marks are sampled at this many points along the bar


class TimelineBar:
    def __init__(self, commands: bytes) -> None:
        self._length = len(commands)
        sampled = [commands[n * len(commands) // _SLICES] for n in range(_SLICES) if commands]
        self._marks: list[tuple[float, float, float, Colour]] = []  # start, length, rise, colour
        for button, rise, colour in (
            (Button.FOCUS, -9, palette.INK_CYAN),
            (Button.REWIND, 12, palette.INK_AMBER),
        ):
            start = 0
            for held, group in groupby(command & button for command in sampled):
                length = len(list(group))
                if held:
                    self._marks.append((start / _SLICES, length / _SLICES, rise, colour))
                start += length

    def position_at(self, canvas: Canvas, x: float, y: float, dragging: bool) -> int | None:
        """The step under the pointer, or None if it is off the bar and not dragging."""
        left, top, width, _ = _track(canvas)
        if not dragging and not (abs(y - top) < 22 and left - 12 < x < left + width + 12):
            return None
        return round(min(max((x - left) / width, 0), 1) * self._length)

    def draw(self, canvas: Canvas, position: int, paused: bool, labels: Labels) -> None:
        track = _track(canvas)
        left, top, width, height = track
        done = width * position / max(self._length, 1)
        canvas.panel((left - 100, top - 24, width + 200, 82))
        canvas.box(track, faded(palette.INK_SOFT, 0.3), 3)
        canvas.box((left, top, done, height), palette.INK, 3)
        for start, length, rise, colour in self._marks:
            canvas.box((left + start * width, top + rise, length * width, 3), colour, 1)
        canvas.box((left + done - 7, top - 4, 14, 14), palette.INK, 7)
        canvas.text(run_time(position), left - 18, top + 3, 15, bold=True, align=RIGHT)
        canvas.text(run_time(self._length), left + width + 18, top + 3, 15, palette.INK_SOFT)
        verb = "watch again" if position == self._length else "play" if paused else "pause"
        canvas.prose(
            f"{{jump}} {verb}{_KEYS}",
            canvas.width / 2,
            top + 37,
            SMALL_TEXT,
            labels,
            palette.INK_SOFT,
        )


def _track(canvas: Canvas) -> Box:
    return canvas.width / 2 - 340, canvas.height - 70, 680, 6
