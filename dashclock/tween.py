"""A number that eases from one value to another. Pass `world_dt` or `real_dt` to `advance`."""

import math
from collections.abc import Callable

from .clock import to_units
from .effects import Elapsed


def linear(t: float) -> float:
    return t


def ease_out(t: float) -> float:
    """Starts fast and settles (cubic)."""
    return 1 - (1 - t) ** 3


def ease_in_out(t: float) -> float:
    """Starts and ends at rest (smoothstep)."""
    return t * t * (3 - 2 * t)


class Tween:
    """`value` goes from `start` to exactly `end` in `seconds`, and stays there."""

    def __init__(
        self, start: float, end: float, seconds: float, ease: Callable[[float], float] = linear
    ) -> None:
        for name, value in ("start", start), ("end", end):
            if not math.isfinite(value):
                raise ValueError(f"{name} must be finite, not {value!r}")
        self._start, self._end, self._ease = start, end, ease
        self._duration_ns = to_units("seconds", seconds, 10**9)
        self._scale_millionths = 10**6
        self._elapsed = Elapsed()
        self.paused = False

    @property
    def duration(self) -> float:
        """The seconds it was designed to take, whatever its `time_scale`."""
        return self._duration_ns / 10**9

    @property
    def time_scale(self) -> float:
        """This tween's own speed, on top of any scale that is already in dt."""
        return self._scale_millionths / 10**6

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._scale_millionths = to_units("time_scale", scale, 10**6)

    @property
    def done(self) -> bool:
        return self._elapsed.ns >= self._duration_ns

    @property
    def value(self) -> float:
        if self.done:
            return self._end
        eased = self._ease(self._elapsed.share_of(self._duration_ns))
        return self._start + (self._end - self._start) * eased

    def advance(self, dt: float) -> float:
        self._elapsed.add(dt, self._scale_millionths, paused=self.paused)
        return self.value
