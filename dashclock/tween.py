"""A number that eases from one value to another. Pass `world_dt` or `real_dt` to `advance`."""

import math
from collections.abc import Callable

from .clock import to_units
from .effects import Elapsed

_NS = 10**9  # nanoseconds in a second
_SCALE = 10**6  # scales are whole millionths


def linear(t: float) -> float:
    """Keeps one speed from start to end."""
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
        self._start = float(start)  # numpy's small numbers would overflow in `end - start`
        self._end = float(end)
        self._ease = ease  # from the share of the time that has passed to the share of the way
        self._duration_ns = to_units("seconds", seconds, _NS)
        self._scale_millionths = _SCALE
        self._elapsed = Elapsed()
        self.paused = False  # while true, `advance` adds nothing

    @property
    def duration(self) -> float:
        """The seconds it was designed to take, whatever its `time_scale`."""
        return self._duration_ns / _NS

    @property
    def time_scale(self) -> float:
        """This tween's own speed, on top of any scale that is already in dt."""
        return self._scale_millionths / _SCALE

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._scale_millionths = to_units("time_scale", scale, _SCALE)

    @property
    def done(self) -> bool:
        """Whether its time is up, so that `value` is `end`."""
        return self._elapsed.ns >= self._duration_ns

    @property
    def value(self) -> float:
        """The number as it is now."""
        if self.done:
            return self._end
        eased = self._ease(self._elapsed.share_of(self._duration_ns))
        return self._start + (self._end - self._start) * eased

    def advance(self, dt: float) -> float:
        """Move on by `dt` seconds times `time_scale`, and return `value`."""
        self._elapsed.add(dt, self._scale_millionths, paused=self.paused)
        return self.value
