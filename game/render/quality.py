"""`auto` quality: picks the scene's size and effects from how long frames take."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from game.render.gl import Context

# How many times smaller than the window the scene is, each way. Only `auto` goes down to LEAST,
# which also leaves out the stars and the glow along the ground: both are lost at that size anyway.
HIGH, LOW, LEAST = 1, 2, 3

# `high` must leave room in a 60 fps frame for the world, the flip and a busy moment. `low` is given
# up only when it is really missing frames.
_BUDGETS_MS = {HIGH: 11.0, LOW: 17.0, LEAST: math.inf}
_ROOM_MS = 4.0  # Frames must be this quick before a step up is tried, so that it never flickers.
_FRAMES = 16
_FRAMES_BETWEEN_PROBES = 2


class Quality:
    """`choice` is "high", "low" or "auto". Put `measuring` round the drawing of each frame."""

    def __init__(self) -> None:
        self.shrink = HIGH
        self._times_ms: deque[float] = deque(maxlen=_FRAMES)
        self._frames = self._since_change = 0
        self._patience = _FRAMES

    @contextmanager
    def measuring(self, choice: str, ctx: Context) -> Iterator[None]:
        """Only some frames wait for the GL, and none for the flip, which vsync would pad."""
        if choice != "auto":
            self.shrink = LOW if choice == "low" else HIGH
        self._frames += 1
        start = time.perf_counter()
        yield
        if choice == "auto" and self._frames % _FRAMES_BETWEEN_PROBES == 0:
            ctx.finish()
            self.took(1000 * (time.perf_counter() - start))

    def took(self, frame_ms: float) -> None:
        """The upper quartile sees frames run late, yet ignores a hitch."""
        self._times_ms.append(frame_ms)
        self._since_change += 1
        if len(self._times_ms) < _FRAMES:
            return
        typical = sorted(self._times_ms)[_FRAMES * 3 // 4]
        if typical > _BUDGETS_MS[self.shrink]:
            self._change(self.shrink + 1)
            self._patience *= 20  # Each failure makes the next try much rarer.
        elif self.shrink > HIGH and typical < _ROOM_MS and self._since_change >= self._patience:
            self._change(self.shrink - 1)

    def _change(self, shrink: int) -> None:
        self.shrink, self._since_change = shrink, 0
        self._times_ms.clear()
