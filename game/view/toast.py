"""A one-line message that fades in, waits and fades out, on real time."""

from game.timing import Progress
from game.view.canvas import CENTRE, Canvas

_FADE_SECONDS = 0.25


class Toast:
    def __init__(self, words: str = "", seconds: float = 2.2) -> None:
        self.words = words
        self._seconds = seconds
        self._life = Progress(seconds)

    def advance(self, real_dt: float) -> None:
        self._life.advance(real_dt)

    def draw(self, canvas: Canvas, low: bool) -> None:
        """`low` moves it to the bottom of the window, where a tall menu does not cover it."""
        if not self.words or self._life.done:
            return
        from_an_end = min(self._life.value, 1 - self._life.value) * self._seconds
        canvas.opacity *= min(from_an_end / _FADE_SECONDS, 1)
        words = canvas.shortened(self.words, 18, canvas.width - 100, bold=True)
        width = canvas.measure(words, 18, bold=True) + 44
        top = canvas.height - 99 if low else 96
        canvas.panel(((canvas.width - width) / 2, top, width, 42), radius=21)
        canvas.text(words, canvas.width / 2, top + 21, 18, bold=True, align=CENTRE)
