"""Turns readings of a clock into a record of its last three seconds. Nothing here draws."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ..clock import Hold

SECONDS = 3.0  # of real time are kept
MARKS_PER_SECOND = 10
MANY_STEPS = 8  # A frame with more is catching up.

_KEPT_FRAMES = 60
_LONG_FRAME_SECONDS = 0.2
_MOST_MARKS = 200  # on one ruler in one tick, however long that was
_ROUNDING_SECONDS = 1e-7  # less than this is an error of floating point, and no time at all


class Reading(NamedTuple):
    """What a clock said at one instant. The fields are named after the clock's properties."""

    real_time: float
    play_time: float
    world_time: float
    dropped_time: float
    steps: int
    time_scale: float
    paused: bool
    rewinding: bool
    holds: Mapping[Hold, str]  # each with the name to show


class Frame(NamedTuple):
    """The real length of one frame, and the steps that it took."""

    seconds: float
    steps: int  # negative in a rewind


class Kind(Enum):
    PAUSE = auto()
    DROPPED = auto()
    TIME_SCALE = auto()
    SLOW_MOTION = auto()
    HITSTOP = auto()
    REWIND = auto()
    LONG_FRAME = auto()


@dataclass(slots=True)
class Span:
    """A stretch of real time that has a name: a hold, a pause, a rewind and so on."""

    start: float
    end: float
    name: str
    kind: Kind


class Bar(NamedTuple):
    """A frame, at its place in real time."""

    start: float
    end: float
    steps: int


class Mark(NamedTuple):
    """At the real time `at`, a ruler's time passed this many tenths of a second."""

    at: float
    tenths: int
    backwards: bool


class Record:
    """All that it keeps is in order, oldest first."""

    def __init__(self, first: Reading) -> None:
        self.latest = first
        self.spans: list[Span] = []
        self.frames: deque[Frame] = deque(maxlen=_KEPT_FRAMES)
        self.bars: deque[Bar] = deque()
        self.world_marks: deque[Mark] = deque()
        self.real_marks: deque[Mark] = deque()
        self._frame_start = first
        self._growing: dict[object, Span] = {}  # the latest span of each hold, the pause and so on

    def add(self, now: Reading) -> None:
        """Record what happened between the latest reading and this one."""
        before = self.latest
        self.latest = now

        # The real time since then was played, dropped or paused. A stall drops the end of play.
        played = now.play_time - before.play_time
        dropped = now.dropped_time - before.dropped_time
        paused = now.real_time - before.real_time - played - dropped
        if now.paused and not before.paused:
            play_start = before.real_time
            pause = now.real_time - paused, now.real_time
        else:
            play_start = before.real_time + paused
            pause = before.real_time, play_start
        play_end = play_start + played
        play = play_start, play_end

        self._extend(Kind.PAUSE, Span(*pause, "paused", Kind.PAUSE))
        if dropped:
            name = f"dropped {dropped:.2f} s"
            self.spans.append(Span(play_end, play_end + dropped, name, Kind.DROPPED))
        if now.time_scale != 1:
            name = f"time_scale {now.time_scale:g}"
            self._extend(now.time_scale, Span(*play, name, Kind.TIME_SCALE))
        for hold, name in {**before.holds, **now.holds}.items():
            # A hold knows its exact start and end, in play time.
            start = max(play_start + hold.start_time - before.play_time, play_start)
            end = min(play_start + hold.end_time - before.play_time, play_end)
            kind = Kind.SLOW_MOTION if hold.target_scale else Kind.HITSTOP
            self._extend(hold, Span(start, end, name, kind))
        if now.rewinding or now.steps < before.steps:
            self._extend(Kind.REWIND, Span(*play, "rewind", Kind.REWIND))

        real = before.real_time, now.real_time
        self.world_marks += _marks(said=(before.world_time, now.world_time), during=play)
        self.real_marks += _marks(said=real, during=real)

    def end_frame(self) -> None:
        """The readings since the last call make one frame."""
        start, end = self._frame_start.real_time, self.latest.real_time
        if end == start:
            return
        steps = self.latest.steps - self._frame_start.steps
        self._frame_start = self.latest
        self.frames.append(Frame(end - start, steps))
        self.bars.append(Bar(start, end, steps))
        if end - start > _LONG_FRAME_SECONDS and steps > MANY_STEPS:
            self.spans.append(Span(start, end, f"{steps} steps in one frame", Kind.LONG_FRAME))
        self._forget_before(end - SECONDS)

    def _extend(self, cause: object, new: Span) -> None:
        """Lengthen the span that `cause` has, or begin another if there was a break."""
        if new.end - new.start < _ROUNDING_SECONDS:
            return
        span = self._growing.get(cause)
        if span and new.start - span.end < _ROUNDING_SECONDS:
            span.end = new.end
        else:
            self._growing[cause] = new
            self.spans.append(new)

    def _forget_before(self, oldest: float) -> None:
        self.spans = [span for span in self.spans if span.end > oldest]
        self._growing = {cause: span for cause, span in self._growing.items() if span.end > oldest}
        while self.bars[0].end < oldest:
            self.bars.popleft()
        for marks in self.world_marks, self.real_marks:
            while marks and marks[0].at < oldest:
                marks.popleft()


def _marks(said: tuple[float, float], during: tuple[float, float]) -> list[Mark]:
    """A ruler's time went evenly between the two that it `said`, `during` this real time."""
    first, last = said
    start, end = during
    low, high = (math.floor(seconds * MARKS_PER_SECOND) for seconds in sorted(said))
    marks = []
    for tenths in range(max(low, high - _MOST_MARKS) + 1, high + 1):
        share = (tenths / MARKS_PER_SECOND - first) / (last - first)
        marks.append(Mark(start + share * (end - start), tenths, backwards=last < first))
    return sorted(marks)
