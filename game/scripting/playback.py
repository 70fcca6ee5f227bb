"""Feeds a script to the loop, each line at its own instant of real time."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from game.actions import Lift, Touch
from game.scripting.scripts import Line, TakeSample


class ScriptPlayback:
    def __init__(self, lines: Sequence[Line] = ()) -> None:
        self._lines = deque(lines)
        self._strokes = deque(line for line in lines if isinstance(line.what, Touch | Lift))
        self._finger: Line | None = None

    def due(self, until_ns: int) -> Iterator[Line]:
        """The lines up to that instant, plus the moves of a finger that is between two touches."""
        while self._lines and self._lines[0].at_ns <= until_ns:
            line = self._lines.popleft()
            if isinstance(line.what, TakeSample | Lift):
                yield from self._glide(line.at_ns)
            if isinstance(line.what, Touch | Lift):
                self._finger = self._strokes.popleft()
            yield line
        yield from self._glide(until_ns)

    def _glide(self, at_ns: int) -> Iterator[Line]:
        """The finger's position between two touches. It is on their line, so it wipes no more."""
        if self._finger is None or not isinstance(start := self._finger.what, Touch):
            return
        start_ns = self._finger.at_ns
        if at_ns == start_ns:
            return
        if self._strokes and isinstance(end := self._strokes[0].what, Touch):
            part = (at_ns - start_ns) / (self._strokes[0].at_ns - start_ns)
            start = replace(
                start,
                u=start.u + (end.u - start.u) * part,
                v=start.v + (end.v - start.v) * part,
                pressure=start.pressure + (end.pressure - start.pressure) * part,
            )
        yield Line(at_ns, start)
