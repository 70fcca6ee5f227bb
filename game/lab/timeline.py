"""The last few seconds, scrolling on real time: holds, frames and their steps, and both clocks.

Each mark is made once, as a row of a table. A painting only slides the table along, with numpy.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from game.lab.layout import SOLID
from game.timing import Clock, Hold
from game.view import palette
from game.view.canvas import CENTRE, RIGHT, Box, Canvas
from game.view.draw import Colour, Floats, Rect, Rows, faded, shape

SECONDS = 3.0
LAG_SECONDS = 0.1  # It is shown this late, so that one painting can slide for this long.
_PAINTED_SECONDS = SECONDS + LAG_SECONDS
_TICKS_PER_SECOND = 10
_CELLS = 8  # steps that a frame's bar has room for
_MOST_MARKS = 4096
_GUTTER = 74
_HITSTOP = "hitstop"

_FLOATS = len(shape(0, 0, 0, 0, palette.INK))
_X, _Y, _HALF_WIDTH, _HALF_HEIGHT = range(4)  # columns of a shape

_FRAME = faded(palette.INK_CYAN, 0.8)
_LONG_FRAME = faded(palette.INK_AMBER, 0.45)
_SLOW: Colour = 0.45, 0.62, 1.0, 1.0
_DROPPED: Colour = 1.0, 0.36, 0.25, 0.35

# Lanes, as their top and height in parts of the plot's.
Lane = tuple[float, float]
_WHOLE: Lane = 0.0, 1.0
_HOLDS: Lane = 0.0, 0.19
_FRAMES: Lane = 0.22, 0.42
_WORLD: Lane = 0.68, 0.15
_REAL: Lane = 0.85, 0.15


@dataclass(slots=True)
class Span:
    """A stretch of real time that has a name: a hold, a pause, dropped time or a long frame."""

    start: float
    end: float
    name: str
    colour: Colour
    lane: Lane | None  # None: it is only a name
    ink: Colour = palette.INK
    name_at: float = _HOLDS[1] / 2  # how far down the plot


class Ruler(NamedTuple):
    numbers: deque[tuple[float, str]]  # the real instant of each whole second
    lane: Lane
    colour: Colour


class Timeline:
    """Call `before_tick` and `after_tick` round each tick, and `end_frame` once a frame."""

    def __init__(self, clock: Clock) -> None:
        self.spans: list[Span] = []
        self.frames: deque[tuple[float, int]] = deque(maxlen=30)  # seconds and steps of the latest
        self._clock = clock
        self._real = self._frame_start = clock.real_time
        self._world, self._dropped, self._steps = clock.world_time, clock.dropped_time, clock.steps
        self._live: dict[Hold | None, Span] = {}  # None is the pause
        self._left: dict[Hold | None, float | None] = {}
        self._rulers = (
            Ruler(deque(maxlen=24), _WORLD, palette.INK_CYAN),
            Ruler(deque(maxlen=4), _REAL, palette.INK_SOFT),
        )
        self._times = np.zeros((_MOST_MARKS, 2))  # start and end, kept out of float32
        self._rows = np.zeros((_MOST_MARKS, _FLOATS), np.float32)
        self._count = 0

    def before_tick(self) -> None:
        clock = self._clock
        self._left = {None: None} if clock.paused else {h: h.remaining for h in clock.holds}

    def after_tick(self) -> None:
        clock = self._clock
        real, world, dropped = clock.real_time, clock.world_time, clock.dropped_time
        running_until = real - (dropped - self._dropped)
        if self._left or self._live or clock.holds:
            self._follow_holds(real if clock.paused else running_until)
        if dropped > self._dropped:
            name = f"dropped {dropped - self._dropped:.2f} s"
            self.spans.append(Span(running_until, real, name, _DROPPED, _WHOLE))
        self._rule(self._rulers[0], self._world, world, running_until)
        self._rule(self._rulers[1], self._real, real, real)
        self._real, self._world, self._dropped = real, world, dropped

    def end_frame(self) -> None:
        start, end, steps = self._frame_start, self._real, self._clock.steps - self._steps
        if end == start:
            return
        self._frame_start, self._steps = end, self._clock.steps
        self.frames.append((end - start, steps))
        top, height = _FRAMES
        tall = height * max(min(steps, _CELLS), 0.3) / _CELLS
        colour = _LONG_FRAME if steps > _CELLS else _FRAME if steps else palette.INK_SOFT
        self._mark(start, end, (top + height - tall, tall), colour)
        if end - start > 0.2 and steps > _CELLS:
            name = f"{steps} steps in one frame"
            self.spans.append(Span(start, end, name, colour, None, name_at=top + height / 2))
        if self.spans:
            self.spans = [span for span in self.spans if span.end > end - _PAINTED_SECONDS]

    def _follow_holds(self, until: float) -> None:
        born = {} if None in self._left else dict.fromkeys(self._clock.holds)
        live = {}
        for hold, left in (born | self._left).items():
            span = live[hold] = self._live.get(hold) or self._open_span(hold)
            ran_out = hold and hold.remaining == 0 and left is not None
            span.end = min(self._real + (left or 0), until) if ran_out else until
        self._live = live

    def _open_span(self, hold: Hold | None) -> Span:
        now = self._real
        if hold is None:
            span = Span(now, now, "paused", faded(palette.INK_SOFT, 0.22), _WHOLE)
        elif hold.scale:
            name = f"slow {hold.scale:g}\N{MULTIPLICATION SIGN}"
            span = Span(now, now, name, _SLOW, _HOLDS, palette.PANEL)
        else:  # Too short to hold its name, which goes below, where no steps are taken.
            span = Span(now, now, _HITSTOP, palette.INK_AMBER, _HOLDS, palette.INK_AMBER, 0.32)
        self.spans.append(span)
        return span

    def _rule(self, ruler: Ruler, before: float, now: float, until: float) -> None:
        """Mark the real instants at which a clock passed each tenth of its own seconds."""
        numbers, lane, colour = ruler
        last = math.floor(now * _TICKS_PER_SECOND)
        for tick in range(max(math.floor(before * _TICKS_PER_SECOND), last - 200) + 1, last + 1):
            part = (tick / _TICKS_PER_SECOND - before) / (now - before)
            at = self._real + part * (until - self._real)
            if tick % _TICKS_PER_SECOND:
                self._mark(at, at, (lane[0] + lane[1] * 0.15, lane[1] * 0.7), colour)
            else:
                numbers.append((at, str(tick // _TICKS_PER_SECOND)))

    def _mark(self, start: float, end: float, lane: Lane, colour: Colour) -> None:
        if self._count == _MOST_MARKS:
            self._count = half = _MOST_MARKS // 2
            self._times[:half], self._rows[:half] = self._times[half:], self._rows[half:]
        self._times[self._count] = start, end
        self._rows[self._count] = shape(0, lane[0] + lane[1] / 2, 0, lane[1], colour)
        self._count += 1

    def draw(self, canvas: Canvas, plot: Box) -> None:
        """The part that moves, up to this instant, on a canvas of its own."""
        left, top, width, height = plot
        oldest, per_second = self._real - _PAINTED_SECONDS, width / _PAINTED_SECONDS
        size = min(11, height * 0.19)
        for span in self.spans:
            x = left + max(span.start - oldest, 0) * per_second
            wide = left + (span.end - oldest) * per_second - x
            if span.lane:
                y, tall = top + span.lane[0] * height, span.lane[1] * height
                canvas.box((x, y, wide, tall), span.colour, 3)
            room = 2 * min(x - left, left + width - x) if span.name == _HITSTOP else wide
            if canvas.measure(span.name, size, bold=True) < room:
                y = top + span.name_at * height
                canvas.text(span.name, x + wide / 2, y, size, span.ink, bold=True, align=CENTRE)
        for numbers, (y, tall), colour in self._rulers:
            later = math.inf
            for at, number in reversed(numbers):
                x = left + (at - oldest) * per_second
                if left < x < later - 8 * len(number):
                    middle, later = top + (y + tall / 2) * height, x
                    canvas.text(number, x, middle, size, colour, bold=True, align=CENTRE)

        under = np.array(canvas.layer.shapes, np.float32).reshape(-1, _FLOATS)
        rows = np.concatenate(
            [under, self._marks_in(canvas, plot), _cell_lines(canvas.pixels(plot))]
        )
        canvas.layer.shapes = cast(Rows, rows)  # The renderer takes an array as it is.

    def _marks_in(self, canvas: Canvas, plot: Box) -> Floats:
        left, top, width, height = canvas.pixels(plot)
        oldest = self._real - _PAINTED_SECONDS
        # Marks are in order to within a frame, and the few that slip through are cut to a sliver.
        first = self._times[: self._count, 1].searchsorted(oldest)
        ends = np.maximum(self._times[first : self._count] - oldest, 0) * (width / _PAINTED_SECONDS)
        rows = self._rows[first : self._count].copy()
        rows[:, _X] = (ends[:, 0] + ends[:, 1]) / 2 + left
        rows[:, _Y] = rows[:, _Y] * height + top
        rows[:, _HALF_WIDTH] = np.maximum((ends[:, 1] - ends[:, 0]) / 2 - 0.6 * canvas.scale, 0.6)
        rows[:, _HALF_HEIGHT] *= height
        return rows


def draw_frame(canvas: Canvas, panel: Box) -> None:
    """The part that stands still, under the marks."""
    left, top, _, height = plot_in(panel)
    canvas.panel(panel, opacity=SOLID)
    for name, (y, tall), colour in (
        ("HOLDS", _HOLDS, palette.INK_SOFT),
        ("FRAMES", _FRAMES, palette.INK_SOFT),
        ("WORLD", _WORLD, palette.INK_CYAN),
        ("REAL", _REAL, palette.INK_SOFT),
    ):
        y = top + (y + tall / 2) * height
        canvas.text(name, left - 14, y, min(11, height * 0.19), colour, bold=True, align=RIGHT)


@lru_cache(maxsize=1)
def _cell_lines(plot: Rect) -> Floats:
    """Lines over the marks, which cut each frame's bar into its steps."""
    left, top, width, height = plot
    ys = (top + (_FRAMES[0] + _FRAMES[1] * n / _CELLS) * height for n in range(1, _CELLS))
    ink = faded(palette.PANEL, 0.6)
    return np.array([shape(left + width / 2, y // 1 + 0.5, width, 1, ink) for y in ys], np.float32)


def plot_in(panel: Box) -> Box:
    left, top, width, height = panel
    return left + _GUTTER, top + 7, width - _GUTTER - 16, height - 14
