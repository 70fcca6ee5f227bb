"""Lays a record out in four lanes, and draws it with any `Painter`."""

from typing import NamedTuple

from .painter import (
    AMBER,
    BLUE,
    CYAN,
    INK,
    INK_SOFT,
    PANEL,
    RED,
    VIOLET,
    Box,
    Colour,
    Painter,
    faded,
)
from .record import MANY_STEPS, MARKS_PER_SECOND, SECONDS, Kind, Mark, Record, Span

_CORNER = 3  # the radius of a span's bar
_PADDING = 2  # on each side of a label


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


_STYLES = {
    Kind.PAUSE: _Style(faded(INK_SOFT, 0.22), _WHOLE),
    Kind.DROPPED: _Style(faded(RED, 0.35), _WHOLE),
    Kind.TIME_SCALE: _Style(INK_SOFT, _SPEED, PANEL),
    Kind.SLOW_MOTION: _Style(BLUE, _SPEED, PANEL),
    Kind.REWIND: _Style(VIOLET, _SPEED, PANEL),
    Kind.HITSTOP: _Style(AMBER, _SPEED, AMBER, 0.32),  # Its bar is too short to hold its name.
    Kind.LONG_FRAME: _Style(AMBER, None, INK, _FRAMES.middle),
}


class _Label(NamedTuple):
    words: str
    box: Box
    ink: Colour
    backed: bool  # by a patch of the panel, which keeps other bars off the text


class Plot:
    """One picture of a record. The newest instant is at the right edge of `box`."""

    def __init__(self, record: Record, painter: Painter, box: Box) -> None:
        self._record = record
        self._painter = painter
        self._left, self._top, self._width, self._height = box
        self._text_size = min(self._height * _SPEED.height, max(self._height / 7.7, 11))
        self._labels: list[_Label] = []  # They are drawn last, over the bars.

    def draw(self) -> None:
        self._draw_lane_names()
        for span in reversed(self._record.spans):  # If two names collide, the newer one stays.
            self._name_span(span)
        for span in self._record.spans:
            style = _STYLES[span.kind]
            if style.lane:
                self._painter.box(
                    self._bar(span.start, span.end, style.lane), style.colour, _CORNER
                )
        self._draw_frames()
        self._draw_ruler(list(self._record.world_marks), _WORLD, CYAN)
        self._draw_ruler(list(self._record.real_marks), _REAL, INK_SOFT)
        self._draw_labels()

    def _x(self, real_time: float) -> float:
        age = self._record.latest.real_time - real_time
        return self._left + self._width * max(1 - age / SECONDS, 0)

    def _y(self, fraction: float) -> float:
        return self._top + fraction * self._height

    def _bar(self, start: float, end: float, lane: _Lane) -> Box:
        """The box for that stretch of real time, less a pixel that parts it from the next."""
        left = self._x(start)
        return left, self._y(lane.top), self._x(end) - left - 1, lane.height * self._height

    def _draw_lane_names(self) -> None:
        size = self._text_size
        for name, lane in _LANE_NAMES.items():
            x = self._left - size - self._painter.measure(name, size) / 2
            ink = CYAN if lane is _WORLD else INK_SOFT
            self._painter.text(name, x, self._y(lane.middle), size, ink)

    def _draw_frames(self) -> None:
        for start, end, steps in self._record.bars:
            colour, lane = _FRAME_LOOKS[min(max(steps, -MANY_STEPS), MANY_STEPS + 1)]
            self._painter.box(self._bar(start, end, lane), colour, 0)
        for cell in range(1, MANY_STEPS):  # These lines divide each frame's bar into its steps.
            y = self._y(_FRAMES.top + _FRAMES.height * cell / MANY_STEPS)
            self._painter.box((self._left, y, self._width, 1), faded(PANEL, 0.6), 0)

    def _draw_ruler(self, marks: list[Mark], lane: _Lane, ink: Colour) -> None:
        """A number at each whole second, and a line at each tenth that no number is over."""
        for mark in marks:
            seconds, tenths = divmod(mark.tenths, MARKS_PER_SECOND)
            if not tenths:
                words = f"{seconds} s"
                box = self._text_box(words, self._x(mark.at), lane.middle)
                self._add_label(_Label(words, box, VIOLET if mark.backwards else ink, False))
        line = _Lane(lane.top + lane.height * 0.15, lane.height * 0.7)
        for mark in marks:
            box = self._bar(mark.at, mark.at, line)
            if not self._touches_a_label(box):
                self._painter.box(box, VIOLET if mark.backwards else ink, 0)

    def _name_span(self, span: Span) -> None:
        style = _STYLES[span.kind]
        start, end = self._x(span.start), self._x(span.end)
        left, top, width, height = self._text_box(span.name, (start + end) / 2, style.name_at)
        if style.ink == PANEL:  # Dark text goes at the start of its bar, and must fit on it.
            left = start + _CORNER
            if left + width >= end:
                return
        backed = end - start < width or not style.lane
        self._add_label(_Label(span.name, (left, top, width, height), style.ink, backed))

    def _text_box(self, words: str, x: float, down: float) -> Box:
        """The box of a label that is centred on `x`, and that fraction of the way `down`."""
        size = self._text_size
        width = self._painter.measure(words, size) + 2 * _PADDING
        return x - width / 2, self._y(down) - size / 2, width, size

    def _add_label(self, label: _Label) -> None:
        """It is left out if it would leave the plot or touch another."""
        left, _, width, _ = label.box
        inside = self._left < left and left + width < self._left + self._width
        if inside and not self._touches_a_label(label.box):
            self._labels.append(label)

    def _touches_a_label(self, box: Box) -> bool:
        left, top, width, height = box
        return any(
            left < x + wide and x < left + width and top < y + tall and y < top + height
            for x, y, wide, tall in (label.box for label in self._labels)
        )

    def _draw_labels(self) -> None:
        for words, (left, top, width, height), ink, backed in self._labels:
            if backed:
                self._painter.box((left, top - 1, width, height + 2), faded(PANEL, 0.9), _CORNER)
            self._painter.text(words, left + width / 2, top + height / 2, self._text_size, ink)


def _frame_look(steps: int) -> tuple[Colour, _Lane]:
    """The colour of a frame's bar, and the part of the lane that it fills."""
    if steps > MANY_STEPS:
        colour = faded(AMBER, 0.45)
    elif steps:
        colour = faded(CYAN if steps > 0 else VIOLET, 0.8)
    else:
        colour = INK_SOFT
    cells = min(abs(steps), MANY_STEPS) or 0.3  # A frame with no step still shows.
    height = _FRAMES.height * cells / MANY_STEPS
    return colour, _Lane(_FRAMES.top + _FRAMES.height - height, height)


_FRAME_LOOKS = {steps: _frame_look(steps) for steps in range(-MANY_STEPS, MANY_STEPS + 2)}
