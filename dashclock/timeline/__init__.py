"""A scrolling picture of what a clock did in the last three seconds.

    timeline = Timeline(clock)
    timeline.draw(screen)  # once a frame, after the tick; `screen` is a pygame Surface

It only reads the clock. To draw it without pygame, call `record()` once a frame, and give `paint`
a `Painter` of your own.
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..clock import Clock, Hold

if TYPE_CHECKING:
    import pygame

Box = tuple[float, float, float, float]  # left, top, width, height
Colour = tuple[float, float, float, float]  # red, green, blue and alpha, from 0 to 1

SECONDS = 3.0  # of real time, across the plot
_MARKS_PER_SECOND = 10
_CELLS = 8  # steps that a frame's bar has room for
_LONGEST_GAP_SECONDS = 0.25  # if ticks go unrecorded for longer, the record starts afresh
_ROUNDING_SECONDS = 1e-7  # less than this is an error of floating point, and no time at all
_TIMES = "\N{MULTIPLICATION SIGN}"

PANEL: Colour = 0.020, 0.045, 0.105, 1.0
INK: Colour = 0.90, 0.95, 1.00, 1.0
INK_SOFT: Colour = 0.58, 0.68, 0.82, 1.0
_CYAN: Colour = 0.22, 0.88, 0.96, 1.0
_AMBER: Colour = 1.00, 0.74, 0.30, 1.0
_BLUE: Colour = 0.45, 0.62, 1.00, 1.0
_VIOLET: Colour = 0.78, 0.55, 1.00, 1.0
_RED: Colour = 1.00, 0.36, 0.25, 1.0


class Painter(Protocol):
    """What `Timeline.paint` draws with. `size` is the height of a line of text."""

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        """Fill a rectangle whose corners have that radius."""

    def text(self, words: str, x: float, y: float, size: float, colour: Colour) -> None:
        """Write one line, centred on (x, y)."""

    def measure(self, words: str, size: float) -> float:
        """The width of that line."""


class _Lane(NamedTuple):
    """A row of the plot, in fractions of the plot's height."""

    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


_WHOLE = _Lane(0.0, 1.0)
_SPEED = _Lane(0.0, 0.19)
_FRAMES = _Lane(0.22, 0.42)
_WORLD = _Lane(0.68, 0.15)
_REAL = _Lane(0.85, 0.15)
_LANE_NAMES = {"SPEED": _SPEED, "FRAMES": _FRAMES, "WORLD": _WORLD, "REAL": _REAL}


class _Style(NamedTuple):
    colour: Colour
    lane: _Lane | None  # None draws only the name
    ink: Colour = INK  # of the name
    name_at: float = _SPEED.middle  # how far down the plot


def _faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], opacity)


_PAUSED = _Style(_faded(INK_SOFT, 0.22), _WHOLE)
_DROPPED = _Style(_faded(_RED, 0.35), _WHOLE)
_TIME_SCALE = _Style(INK_SOFT, _SPEED, PANEL)
_SLOW = _Style(_BLUE, _SPEED, PANEL)
_REWIND = _Style(_VIOLET, _SPEED, PANEL)
_HITSTOP = _Style(_AMBER, _SPEED, _AMBER, 0.32)  # Its bar is too short, so its name goes below.
_LONG_FRAME = _Style(_AMBER, None, INK, _FRAMES.middle)


@dataclass(slots=True)
class Span:
    """A stretch of real time: a hold, a pause, dropped time, a frame, or a mark on a ruler."""

    start: float
    end: float
    name: str
    style: _Style


class Frame(NamedTuple):
    """The real length of one frame, and the steps that it took."""

    seconds: float
    steps: int  # negative in a rewind


class _Times(NamedTuple):
    """What the clock said at one instant."""

    real: float
    play: float
    world: float
    dropped: float
    paused: bool
    holds: tuple[Hold, ...]


class Timeline:
    """Records one clock, and draws the record: its speed, its frames, and two kinds of time."""

    def __init__(self, clock: Clock) -> None:
        if not isinstance(clock, Clock):
            raise TypeError(f"clock must be a Clock, not {clock!r}")
        self._clock = clock
        self._start()

    def _start(self) -> None:
        self.spans: list[Span] = []  # those with names, oldest first
        self.frames: deque[Frame] = deque(maxlen=60)  # the latest ones
        self._marks: deque[Span] = deque()  # the frames' bars and the rulers' marks
        self._growing: dict[object, Span] = {}  # the latest span of each hold, the pause and so on
        self._seen = self._read_clock()  # at the last `observe`
        self._frame_start = self._clock.real_time  # when the frame being recorded began
        self._frame_start_steps = self._clock.steps

    def draw(self, surface: "pygame.Surface", rect: "Box | pygame.Rect | None" = None) -> None:
        """Record this frame, and draw in `rect`: by default, along the bottom of the surface."""
        from .panel import Panel  # Only this needs pygame.

        panel = Panel(surface, rect)
        self.record()
        panel.draw(self, self._clock.effective_scale)

    # --- Recording

    def record(self) -> None:
        """Call once a frame, after the tick. `draw` does it for you."""
        self.observe()
        start, end = self._frame_start, self._seen.real
        if end == start:
            return
        steps = self._clock.steps - self._frame_start_steps
        self._frame_start = end
        self._frame_start_steps = self._clock.steps
        self._add_frame(start, end, steps)

        oldest = end - SECONDS
        self.spans = [span for span in self.spans if span.end > oldest]
        self._growing = {cause: span for cause, span in self._growing.items() if span.end > oldest}
        while self._marks[0].end < oldest:
            self._marks.popleft()

    def observe(self) -> None:
        """Catch up with the clock. If a frame has several ticks, call this round each of them."""
        before, now = self._seen, self._read_clock()
        self._seen = now
        if now.real - before.real > self._clock.real_dt + _LONGEST_GAP_SECONDS:
            self._start()
            return

        # The real time since then was played, dropped or paused. A stall drops the end of play.
        played = now.play - before.play
        dropped = now.dropped - before.dropped
        paused = now.real - before.real - played - dropped
        if now.paused and not before.paused:
            play_start = before.real
            self._extend("pause", now.real - paused, now.real, "paused", _PAUSED)
        else:
            play_start = before.real + paused
            self._extend("pause", before.real, play_start, "paused", _PAUSED)
        play_end = play_start + played
        if dropped:
            name = f"dropped {dropped:.2f} s"
            self.spans.append(Span(play_end, play_end + dropped, name, _DROPPED))

        if (scale := self._clock.time_scale) != 1:
            self._extend(scale, play_start, play_end, f"time_scale {scale:g}", _TIME_SCALE)
        for hold in dict.fromkeys(before.holds + now.holds):
            # A hold knows its exact start and end, in play time.
            start = max(play_start + hold._start_ns / 1e9 - before.play, play_start)
            end = min(play_start + hold._end_ns / 1e9 - before.play, play_end)
            self._extend(hold, start, end, *_describe(hold))
        if now.world < before.world or self._clock.effective_scale < 0:
            self._extend("rewind", play_start, play_end, "rewind", _REWIND)

        ink = _VIOLET if now.world < before.world else _CYAN
        self._rule(_WORLD, ink, (before.world, now.world), (play_start, play_end))
        self._rule(_REAL, INK_SOFT, (before.real, now.real), (before.real, now.real))

    def _read_clock(self) -> _Times:
        clock = self._clock
        return _Times(
            real=clock.real_time,
            play=clock.play_time,
            world=clock.world_time,
            dropped=clock.dropped_time,
            paused=clock.paused,
            holds=clock.holds,
        )

    def _extend(self, cause: object, start: float, end: float, name: str, style: _Style) -> None:
        """Lengthen the span that `cause` has, or begin another if there was a break."""
        if end - start < _ROUNDING_SECONDS:
            return
        span = self._growing.get(cause)
        if span and start - span.end < _ROUNDING_SECONDS:
            span.end = end
        else:
            self._growing[cause] = Span(start, end, name, style)
            self.spans.append(self._growing[cause])

    def _add_frame(self, start: float, end: float, steps: int) -> None:
        self.frames.append(Frame(end - start, steps))
        if steps > _CELLS:
            colour = _faded(_AMBER, 0.45)
        elif steps:
            colour = _faded(_CYAN if steps > 0 else _VIOLET, 0.8)
        else:
            colour = INK_SOFT
        cells = min(abs(steps), _CELLS) or 0.3  # A frame with no step still shows.
        height = _FRAMES.height * cells / _CELLS
        bar = _Lane(_FRAMES.top + _FRAMES.height - height, height)
        self._marks.append(Span(start, end, "", _Style(colour, bar)))
        if end - start > 0.2 and steps > _CELLS:
            self.spans.append(Span(start, end, f"{steps} steps in one frame", _LONG_FRAME))

    def _rule(
        self, lane: _Lane, ink: Colour, said: tuple[float, float], real: tuple[float, float]
    ) -> None:
        """Mark when a clock passed each tenth of a second. It `said` this at these `real` times."""
        low, high = (math.floor(seconds * _MARKS_PER_SECOND) for seconds in sorted(said))
        for mark in range(max(low, high - 200) + 1, high + 1):  # 200 bounds a very long frame
            share = (mark / _MARKS_PER_SECOND - said[0]) / (said[1] - said[0])
            at = real[0] + share * (real[1] - real[0])
            seconds, tenths = divmod(mark, _MARKS_PER_SECOND)
            if tenths:
                line = _Lane(lane.top + lane.height * 0.15, lane.height * 0.7)
                self._marks.append(Span(at, at, "", _Style(ink, line)))
            else:
                self._marks.append(
                    Span(at, at, f"{seconds} s", _Style(ink, None, ink, lane.middle))
                )

    # --- Painting

    def paint(self, painter: Painter, plot: Box) -> None:
        """Draw the record in `plot`, on a dark panel. The lanes' names go to the left of it."""
        left, top, width, height = plot
        size = min(height * _SPEED.height, max(height / 7.7, 11))  # of the text
        for name, lane in _LANE_NAMES.items():
            x = left - size - painter.measure(name, size) / 2
            ink = _CYAN if lane is _WORLD else INK_SOFT
            painter.text(name, x, top + lane.middle * height, size, ink)

        def x_of(real_time: float) -> float:
            return left + width * max(1 - (self._seen.real - real_time) / SECONDS, 0)

        labels: list[tuple[Box, Span]] = []
        for span in (*reversed(self.spans), *self._marks):  # A newer bar covers an older one.
            if not span.name:
                continue
            start, end = x_of(span.start), x_of(span.end)
            wide = painter.measure(span.name, size) + 4
            on_bar = span.style.ink == PANEL  # Dark text goes at the start of its bar.
            x = start + 3 if on_bar else (start + end - wide) / 2
            label = x, top + span.style.name_at * height - size / 2, wide, size
            fits = left < x and x + wide < (end if on_bar else left + width)
            if fits and not _touches(label, labels):
                labels.append((label, span))

        for span in (*self.spans, *self._marks):
            if row := span.style.lane:
                start, end = x_of(span.start), x_of(span.end)
                bar = start, top + row.top * height, end - start - 1, row.height * height
                if end > start or not _touches(bar, labels):  # A mark gives way to a number.
                    painter.box(bar, span.style.colour, 3 if span.name else 0)
        for cell in range(1, _CELLS):  # These lines divide each frame's bar into its steps.
            y = top + (_FRAMES.top + _FRAMES.height * cell / _CELLS) * height
            painter.box((left, y, width, 1), _faded(PANEL, 0.6), 0)
        for (x, y, wide, _), span in labels:
            overhangs = 0 < x_of(span.end) - x_of(span.start) < wide
            if overhangs or span.style is _LONG_FRAME:  # A backing keeps other bars off the text.
                painter.box((x, y - 1, wide, size + 2), _faded(PANEL, 0.9), 3)
            painter.text(span.name, x + wide / 2, y + size / 2, size, span.style.ink)


def _describe(hold: Hold) -> tuple[str, _Style]:
    scale = hold._target / 1e6  # what it eases to
    if scale == 0:
        return "hitstop", _HITSTOP
    return f"{'slow' if scale < 1 else 'fast'} {scale:g}{_TIMES}", _SLOW


def _touches(box: Box, labels: list[tuple[Box, Span]]) -> bool:
    left, top, width, height = box
    return any(
        left < x + wide and x < left + width and top < y + tall and y < top + height
        for (x, y, wide, tall), _ in labels
    )
