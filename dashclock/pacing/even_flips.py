"""How long to keep a picture back, so that a frame cap spaces the pictures evenly.

A variable-refresh display shows a picture as soon as it is flipped. A cap starts frames evenly, but
their work differs, so the pictures would appear unevenly. Here each waits as long as a slow one:

    flipped at once   |work^..........|work.work^.....|work^..........|
    kept back         |work.....^.....|work.work^.....|work.....^.....|

`DisplayPacer` does the sleeping. This file only decides for how long. Times are nanoseconds.
"""

from collections import deque

_FRAMES = 240  # how many are remembered
_MOST_SHARE = 0.9  # of a frame. Keeping pictures back for longer would lower the frame rate.
_PROMPT_SHARE = 1 / 8  # of a refresh. A flip that takes less has not waited for the display.


class EvenFlips:
    """Learns the work of recent frames, and whether the display makes a flip wait."""

    def __init__(self) -> None:
        self._works_ns: deque[int] = deque(maxlen=_FRAMES)
        self._prompt: deque[bool] = deque(maxlen=_FRAMES)

    def measure(self, work_ns: int, flip_ns: int, refresh_ns: int) -> None:
        """Note a frame's work, and how long its flip took."""
        self._works_ns.append(work_ns)
        self._prompt.append(flip_ns < refresh_ns * _PROMPT_SHARE)

    def delay_ns(self, frame_ns: int) -> int:
        """How long after the start of a frame to flip its picture."""
        # Where few flips are prompt, the display has a fixed rate, and spaces the pictures itself.
        if len(self._works_ns) < 2 or sum(self._prompt) < len(self._prompt) / 4:
            return 0
        slow_ns = sorted(self._works_ns)[-2]  # not the worst, so that a lone spike adds no lag
        return slow_ns if slow_ns < frame_ns * _MOST_SHARE else 0
