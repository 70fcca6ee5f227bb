"""`auto` quality: picks the scene's size and effects from how long frames take."""

import math
from collections import deque

from game.render.gl import Size

# How many times smaller than the window the scene is, each way. Only `auto` goes down to LEAST,
# which also leaves out the gears in the ground.
HIGH, LOW, LEAST = 1, 2, 3

# `high` must leave room in a 60 fps frame for the world, the flip and a busy moment. `low` is given
# up only when it is really missing frames.
_BUDGETS_MS = {HIGH: 11.0, LOW: 17.0, LEAST: math.inf}
_ROOM_MS = 4.0  # Frames must be this quick before a step up is tried, so that it never flickers.
_FRAMES = 32
_LEAST_ROWS = 240  # of a 16:9 scene. With fewer, the player's eyes are too small to see.


class Quality:
    """`choice` is "high", "low" or "auto". Tell `took` how long each frame took to draw."""

    def __init__(self, choice: str = "high") -> None:
        self.choice = choice
        self.auto_shrink = HIGH
        self._times_ms: deque[float] = deque(maxlen=_FRAMES)
        self._since_change = 0  # frames
        self._patience = _FRAMES  # frames to wait before trying a step up

    @property
    def shrink(self) -> int:
        return {"high": HIGH, "low": LOW}.get(self.choice, self.auto_shrink)

    @property
    def name(self) -> str:
        return {HIGH: "high", LOW: "low", LEAST: "least"}[self.shrink]

    def scene_size(self, window: Size) -> Size:
        """`auto` never shrinks the scene below its least size, however slow the frames are."""
        width, height = window
        shrink: float = self.shrink
        if self.choice == "auto":
            rows = min(height, width * 9 / 16)  # In a narrow window the width sets the scale.
            shrink = max(min(shrink, rows / _LEAST_ROWS), 1)
        return math.ceil(width / shrink), math.ceil(height / shrink)

    def took(self, frame_ms: float) -> None:
        """It goes by the upper quartile, which shows steady lateness but ignores one hitch."""
        if self.choice != "auto":
            return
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
        self.auto_shrink = shrink
        self._since_change = 0
        self._times_ms.clear()
