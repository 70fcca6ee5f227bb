"""A scrolling picture of what a clock did in the last three seconds.

    timeline = Timeline(clock)
    timeline.draw(screen)  # once a frame, after the tick; `screen` is a pygame Surface

It only reads the clock. To draw it without pygame, call `record()` once a frame, and give `paint`
a `Painter` of your own. Each file imports only from those below it:

    panel.py      the panel on a pygame Surface. Only this needs pygame
    plot.py       draws a record with any painter
    record.py     turns readings of the clock into a record
    painter.py    `Painter`, and the colours
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..clock import Clock, Hold
from ..state import OutsideWorld
from .painter import Box, Painter
from .plot import Plot
from .record import Frame, Reading, Record, Span

if TYPE_CHECKING:
    import pygame

__all__ = ["Frame", "Painter", "Reading", "Timeline"]

_LONGEST_GAP_SECONDS = 0.25  # if ticks go unrecorded for longer, the record starts afresh


class Timeline(OutsideWorld):
    """Records one clock, and draws the record: its speed, its frames, and two kinds of time."""

    def __init__(self, clock: Clock) -> None:
        if not isinstance(clock, Clock):
            raise TypeError(f"clock must be a Clock, not {clock!r}")
        self._clock = clock
        self._record = Record(self.read())

    @property
    def frames(self) -> Sequence[Frame]:
        """The last 60 frames, oldest first."""
        return self._record.frames

    @property
    def spans(self) -> Sequence[Span]:
        """The holds, pauses, rewinds and stalls that are in the picture, oldest first."""
        return self._record.spans

    def draw(self, surface: "pygame.Surface", rect: "Box | pygame.Rect | None" = None) -> None:
        """Record this frame, and draw in `rect`: by default, along the bottom of the surface."""
        from .panel import Panel  # Only this needs pygame.

        panel = Panel(surface, rect)
        self.record()
        panel.draw(self._record, self._clock.effective_scale)

    def paint(self, painter: Painter, plot: Box) -> None:
        """Draw the record in `plot`, on a dark panel. The lanes' names go to the left of it."""
        Plot(self._record, painter, plot).draw()

    def record(self) -> None:
        """Call once a frame, after the tick. `draw` does it for you."""
        self.observe()
        self._record.end_frame()

    def observe(self) -> None:
        """Catch up with the clock. If a frame has several ticks, call this round each of them."""
        now = self.read()
        elapsed = now.real_time - self._record.latest.real_time
        if 0 <= elapsed <= self._clock.real_dt + _LONGEST_GAP_SECONDS:
            self._record.add(now)
        else:
            self._record = Record(now)

    def read(self) -> Reading:
        """What the clock says now. Override this to show times or names of your game's own."""
        clock = self._clock
        return Reading(
            real_time=clock.real_time,
            play_time=clock.play_time,
            world_time=clock.world_time,
            dropped_time=clock.dropped_time,
            steps=clock.steps,
            time_scale=clock.time_scale,
            paused=clock.paused,
            rewinding=clock.effective_scale < 0,
            holds={hold: _name(hold) for hold in clock.holds},
        )


def _name(hold: Hold) -> str:
    scale = hold.target_scale
    if scale == 0:
        return "hitstop"
    return f"{'slow' if scale < 1 else 'fast'} {scale:g}\N{MULTIPLICATION SIGN}"
