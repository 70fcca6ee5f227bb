"""A message that fades in, waits and fades out, on real time."""

from dashclock import Progress
from game.view.interface.canvas import CENTRE, Canvas
from game.view.interface.wrapping import cut, wrap

_FADE_SECONDS = 0.25
_MOST_LINES = 4
_MOST_LOW_LINES = 2  # Two fit between the tallest menu and the row of keys.
_LINE_COLUMNS = 80
_LINE_HEIGHT = 22


class Toast:
    """`later` messages follow the first, one at a time."""

    def __init__(self, words: str = "", *later: str, seconds: float = 2.2) -> None:
        self._later = list(later)
        self._seconds = seconds
        self._show(words)

    def _show(self, words: str) -> None:
        self.words = words
        self._lines = wrap(words, _LINE_COLUMNS)
        self._life = Progress(self._seconds)

    def advance(self, real_dt: float) -> None:
        self._life.advance(real_dt)
        if self._life.done and self._later:
            self._show(self._later.pop(0))

    def draw(self, canvas: Canvas, low: bool) -> None:
        """`low` moves it to the bottom of the window, where a tall menu does not cover it."""
        if not self._lines or self._life.done:
            return
        from_an_end = min(self._life.value, 1 - self._life.value) * self._seconds
        canvas.opacity *= min(from_an_end / _FADE_SECONDS, 1)
        lines = cut(self._lines, _MOST_LOW_LINES if low else _MOST_LINES)
        lines = [canvas.shortened(line, 18, canvas.width - 100, bold=True) for line in lines]
        width = max(canvas.measure(line, 18, bold=True) for line in lines) + 44
        height = len(lines) * _LINE_HEIGHT + 20
        top = canvas.height - 78 - height / 2 if low else 96
        canvas.panel(((canvas.width - width) / 2, top, width, height), radius=21)
        for number, line in enumerate(lines):
            y = top + 10 + (number + 0.5) * _LINE_HEIGHT
            canvas.text(line, canvas.width / 2, y, 18, bold=True, align=CENTRE)
