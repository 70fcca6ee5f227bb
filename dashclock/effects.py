"""Effect clocks: small bounded values for shaders. Pass `world_dt` or `real_dt` to `advance`.

A shader should not get the running time, because float32 cannot tell 16777216.00 from 16777216.25.
These count in integers, so many small `advance` calls equal one large one, even after a week.
"""

import math

from .clock import to_units

_NS = 10**9
_UV = 10**12  # a flow's velocity is whole trillionths of a UV per second


class Elapsed:
    """A sum of dts. It is kept finer than `ns`, so that 144 frames of 1/144 make one second."""

    def __init__(self) -> None:
        self._attoseconds = 0
        self.ns = 0

    def add(self, dt: float, scale_millionths: int = 10**6, *, paused: bool) -> None:
        attoseconds = to_units("dt", dt, _NS * _NS)  # a bad dt is refused while paused, too
        if not paused:
            self._attoseconds += attoseconds * scale_millionths // 10**6
            self.ns = (self._attoseconds + _NS // 2) // _NS

    def share_of(self, duration_ns: int) -> float:
        """How much of the duration has passed, from 0 to 1."""
        return 1.0 if self.ns >= duration_ns else self.ns / duration_ns


class EffectClock:
    """The phase of something periodic: `seconds` stays in [0, period)."""

    def __init__(self, period: float) -> None:
        self._period_ns = to_units("period", period, _NS)
        if self._period_ns == 0:
            raise ValueError(f"period must be a nanosecond or more, not {period!r}")
        self._elapsed = Elapsed()
        self.paused = False

    @property
    def period(self) -> float:
        return self._period_ns / _NS

    @property
    def seconds(self) -> float:
        return self._elapsed.ns % self._period_ns / _NS

    def advance(self, dt: float) -> float:
        self._elapsed.add(dt, paused=self.paused)
        return self.seconds


def flow_offset(
    direction: tuple[float, float], speed: float, seconds: float
) -> tuple[float, float]:
    """How far a texture has moved in `seconds`, at `speed` UV a second. It is not wrapped."""
    distance = to_units("speed", speed, _UV) * to_units("seconds", seconds, _NS) / (_UV * _NS)
    u, v = direction
    length = math.hypot(u, v)
    if not math.isfinite(length):
        raise ValueError(f"direction must be finite, not {direction!r}")
    return (u / length * distance, v / length * distance) if length else (0.0, 0.0)


class UvFlow:
    """A scrolling texture's offset. Each axis wraps to [0, 1) separately, so it never jumps.

    Wrapping the time instead would make it jump, unless both offsets were whole numbers just then.
    """

    def __init__(self, direction: tuple[float, float], speed: float) -> None:
        self._velocity = [round(axis * _UV) for axis in flow_offset(direction, speed, 1)]
        self._elapsed = Elapsed()
        self.paused = False

    @property
    def offset(self) -> tuple[float, float]:
        one = _UV * _NS
        # The last % is for a value so near to 1 that the nearest float is 1.
        u, v = (axis * self._elapsed.ns % one / one % 1.0 for axis in self._velocity)
        return u, v

    def advance(self, dt: float) -> tuple[float, float]:
        self._elapsed.add(dt, paused=self.paused)
        return self.offset


class Progress:
    """Something that happens once: `value` rises from 0 to 1 in `seconds`, and stays there."""

    def __init__(self, seconds: float) -> None:
        self._duration_ns = to_units("seconds", seconds, _NS)
        self._elapsed = Elapsed()
        self.paused = False

    @property
    def value(self) -> float:
        return self._elapsed.share_of(self._duration_ns)

    @property
    def done(self) -> bool:
        return self._elapsed.ns >= self._duration_ns

    def advance(self, dt: float) -> float:
        self._elapsed.add(dt, paused=self.paused)
        return self.value
