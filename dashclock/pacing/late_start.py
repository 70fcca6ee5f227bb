"""How late a frame can start, and still be ready for the next refresh.

    early start   |work.........wait.........|      The input is a period old when it is shown.
    late start    |......sleep......work.wait|      It is only as old as the work and a margin.

`DisplayPacer` does the sleeping. This file only decides for how long. Times are nanoseconds.
"""

from collections import deque

_MS = 10**6
_SECOND = 10**9

# How long the worst frame is remembered. A still worse one then comes about once a minute at most.
_MEMORY_NS = 60 * _SECOND
_SETTLING_NS = _SECOND // 2  # A game's first frames are slow, and say nothing about the rest.
_WATCHING_NS = _SECOND  # how long frames are measured after that, before any starts late

_LEAST_MARGIN_NS = 5 * _MS // 2  # for the flip's own work, and a frame a bit worse than the worst
_BACK_OFF_NS = 3 * _MS  # what a missed refresh adds to the margin
_PATIENCE_NS = 60 * _SECOND  # how long the margin then stays, before it starts to shrink
_MOST_PATIENCE_NS = 16 * _PATIENCE_NS
_SHRINK_RATE = 1 / 2_000  # half a millisecond a second


class LateStart:
    """Learns the worst work from recent frames, and the margin from missed refreshes."""

    def __init__(self) -> None:
        self._steady_ns = 0  # how long vsync has set the pace, with no frame too slow for it
        self._age_ns = 0  # the length of all the frames measured so far
        self._worst: deque[tuple[int, int]] = deque()  # (age, work), with ever less work
        self._raised_margin_ns = _LEAST_MARGIN_NS  # the margin just after the last missed refresh
        self._patience_ns = _PATIENCE_NS  # doubles whenever shrinking the margin proves wrong
        self._shrinks_at_ns = 0  # the age at which the margin starts to shrink

    def delay_ns(self, frame_ns: int) -> int:
        """How long after a refresh to start a frame that is due `frame_ns` after that refresh."""
        if self._steady_ns < _SETTLING_NS + _WATCHING_NS:
            return 0
        _, worst_work_ns = self._worst[0]
        return max(frame_ns - worst_work_ns - self._margin_ns(), 0)

    def stand_down(self) -> None:
        """Start frames at once, until they have kept to the display for a while again."""
        self._steady_ns = 0

    def measure(self, frame_ns: int, work_ns: int) -> None:
        """Note a frame that needed `work_ns` of its `frame_ns`."""
        if work_ns >= frame_ns:  # No start was early enough, so there is nothing to learn.
            self.stand_down()
            return
        self._steady_ns += frame_ns
        self._age_ns += frame_ns
        if self._steady_ns > _SETTLING_NS:
            self._remember(work_ns)

    def back_off(self) -> None:
        """A picture was ready in time, but missed its refresh: the display needs it sooner."""
        margin_ns = self._margin_ns()
        if _LEAST_MARGIN_NS < margin_ns < self._raised_margin_ns:
            self._patience_ns = min(2 * self._patience_ns, _MOST_PATIENCE_NS)
        self._raised_margin_ns = margin_ns + _BACK_OFF_NS
        self._shrinks_at_ns = self._age_ns + self._patience_ns

    def _margin_ns(self) -> int:
        shrunk_ns = round(max(self._age_ns - self._shrinks_at_ns, 0) * _SHRINK_RATE)
        return max(self._raised_margin_ns - shrunk_ns, _LEAST_MARGIN_NS)

    def _remember(self, work_ns: int) -> None:
        """Keep only the frames that no later one is worse than, so that the first is the worst."""
        while self._worst and self._worst[-1][1] <= work_ns:
            self._worst.pop()
        self._worst.append((self._age_ns, work_ns))
        while self._worst[0][0] < self._age_ns - _MEMORY_NS:
            self._worst.popleft()
