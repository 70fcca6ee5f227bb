"""The last few seconds, scrolling on real time: holds, frames and their steps, and both clocks."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from dashclock import Clock, Hold
from game.lab.layout import SOLID, overlap
from game.view import palette
from game.view.draw import Colour, faded
from game.view.interface.canvas import CENTRE, RIGHT, Box, Canvas

SECONDS = 3.0
_MARKS_PER_SECOND = 10
_CELLS = 8  # steps that a frame's bar has room for
_GUTTER = 74

_FRAME = faded(palette.INK_CYAN, 0.8)
_LONG_FRAME = faded(palette.INK_AMBER, 0.45)
_SLOW: Colour = 0.45, 0.62, 1.0, 1.0
_DROPPED: Colour = 1.0, 0.36, 0.25, 0.35

# Each lane is its top and its height, as fractions of the plot's height.
Lane = tuple[float, float]
_WHOLE: Lane = 0.0, 1.0
_HOLDS: Lane = 0.0, 0.19
_FRAMES: Lane = 0.22, 0.42
_WORLD: Lane = 0.68, 0.15
_REAL: Lane = 0.85, 0.15


_LANE_NAMES = {"HOLDS": _HOLDS, "FRAMES": _FRAMES, "WORLD": _WORLD, "REAL": _REAL}


@dataclass(slots=True)
class Span:
    """A stretch of real time: a hold, a pause, dropped time, a frame, or a mark on a ruler."""

    start: float
    end: float
    name: str
    colour: Colour
    lane: Lane | None  # None draws only the name
    ink: Colour = palette.INK
    name_at: float = _HOLDS[1] / 2  # how far down the plot


class Frame(NamedTuple):
    seconds: float
    steps: int


class Timeline:
    """Call `before_tick` and `after_tick` around each tick, and `end_frame` once a frame."""

    def __init__(self, clock: Clock) -> None:
        self.spans: list[Span] = []
        self.frames: deque[Frame] = deque(maxlen=60)
        self._marks: deque[Span] = deque()  # the frames' bars and the rulers' marks
        self._clock = clock
        self._real = self._frame_start = clock.real_time
        self._world, self._dropped, self._steps = clock.world_time, clock.dropped_time, clock.steps
        self._live: dict[Hold | None, Span] = {}  # None is the pause
        self._left: dict[Hold | None, float | None] = {}  # seconds remaining before the tick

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
        self._rule(_WORLD, palette.INK_CYAN, self._world, world, running_until)
        self._rule(_REAL, palette.INK_SOFT, self._real, real, real)
        self._real, self._world, self._dropped = real, world, dropped

    def end_frame(self) -> None:
        start, end, steps = self._frame_start, self._real, self._clock.steps - self._steps
        if end == start:
            return
        self._frame_start, self._steps = end, self._clock.steps
        self.frames.append(Frame(end - start, steps))
        top, height = _FRAMES
        tall = height * max(min(steps, _CELLS), 0.3) / _CELLS
        colour = _LONG_FRAME if steps > _CELLS else _FRAME if steps else palette.INK_SOFT
        self._marks.append(Span(start, end, "", colour, (top + height - tall, tall)))
        if end - start > 0.2 and steps > _CELLS:
            name = f"{steps} steps in one frame"
            self.spans.append(Span(start, end, name, colour, None, name_at=top + height / 2))
        self.spans = [span for span in self.spans if span.end > end - SECONDS]
        while self._marks[0].end < end - SECONDS:
            self._marks.popleft()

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
        else:  # Its bar is too short for its name, which goes in the empty lane below.
            span = Span(now, now, "hitstop", palette.INK_AMBER, _HOLDS, palette.INK_AMBER, 0.32)
        self.spans.append(span)
        return span

    def _rule(self, lane: Lane, ink: Colour, before: float, now: float, until: float) -> None:
        """Mark the real instants at which a clock passed each tenth of its own seconds."""
        last = math.floor(now * _MARKS_PER_SECOND)
        for mark in range(max(math.floor(before * _MARKS_PER_SECOND), last - 200) + 1, last + 1):
            part = (mark / _MARKS_PER_SECOND - before) / (now - before)
            at = self._real + part * (until - self._real)
            seconds, tenths = divmod(mark, _MARKS_PER_SECOND)
            if tenths:
                self._marks.append(Span(at, at, "", ink, (lane[0] + lane[1] * 0.15, lane[1] * 0.7)))
            else:
                self._marks.append(
                    Span(at, at, str(seconds), ink, None, ink, lane[0] + lane[1] / 2)
                )

    def draw(self, canvas: Canvas, panel: Box) -> None:
        left, top, width, height = plot_in(panel)
        size = min(11, height * 0.19)
        canvas.panel(panel, opacity=SOLID)
        for name, (y, tall) in _LANE_NAMES.items():
            ink = palette.INK_CYAN if name == "WORLD" else palette.INK_SOFT
            y = top + (y + tall / 2) * height
            canvas.text(name, left - 14, y, size, ink, bold=True, align=RIGHT)

        labels: list[tuple[Box, Span]] = []
        for span in (*self.spans, *self._marks):
            start, end = (
                left + width * max(1 - (self._real - at) / SECONDS, 0)
                for at in (span.start, span.end)
            )
            if span.lane:
                y, tall = top + span.lane[0] * height, span.lane[1] * height
                canvas.box((start, y, end - start - 1, tall), span.colour, 3 * bool(span.name))
            if span.name:  # A label is left out if it would leave the plot or touch another.
                wide, y = canvas.measure(span.name, size, bold=True), top + span.name_at * height
                label = (start + end - wide) / 2 - 2, y - size / 2, wide + 4, size
                fits = span.ink != palette.PANEL or wide < end - start  # Dark text needs a bar.
                inside = left < label[0] < left + width - wide
                if fits and inside and not any(overlap(label, other) for other, _ in labels):
                    labels.append((label, span))
        for cell in range(1, _CELLS):  # These lines divide each frame's bar into its steps.
            y = top + (_FRAMES[0] + _FRAMES[1] * cell / _CELLS) * height
            canvas.box((left, y, width, 1), faded(palette.PANEL, 0.6))
        for (x, y, wide, _), span in labels:
            if span.ink != palette.PANEL:  # Light ink gets a backing, so that no bar crosses it.
                canvas.box((x, y - 1, wide, size + 2), palette.PANEL, 3)
            canvas.text(
                span.name, x + wide / 2, y + size / 2, size, span.ink, bold=True, align=CENTRE
            )


def plot_in(panel: Box) -> Box:
    left, top, width, height = panel
    return left + _GUTTER, top + 7, width - _GUTTER - 16, height - 14
