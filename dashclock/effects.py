"""Effect clocks: small bounded values for shaders. Pass `world_dt` or `real_dt` to `advance`.

A shader should not get the running time, because float32 cannot tell 16777216.00 from 16777216.25.
These count in integers, so many small `advance` calls equal one large one, even after a week.
"""

import math

from .clock import to_units

_NS = 10**9  # nanoseconds in a second
_SCALE = 10**6  # scales are whole millionths
_UV = 10**12  # a flow's velocity is whole trillionths of a UV per second


class Elapsed:
    """A sum of dts. It is kept finer than `ns`, so that 144 frames of 1/144 make one second."""

    def __init__(self) -> None:
        self._attoseconds = 0  # the sum, in billionths of a nanosecond
        self.ns = 0  # the sum, to the nearest nanosecond

    def add(self, dt: float, scale_millionths: int = _SCALE, *, paused: bool) -> None:
        """Add `dt` seconds times the scale, unless `paused`."""
        attoseconds = to_units("dt", dt, _NS * _NS)  # a bad dt is refused while paused, too
        if not paused:
            self._attoseconds += attoseconds * scale_millionths // _SCALE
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
        self.paused = False  # while true, `advance` adds nothing

    @property
    def period(self) -> float:
        """The seconds in one cycle."""
        return self._period_ns / _NS

    @property
    def seconds(self) -> float:
        """How far into the present cycle it is."""
        return self._elapsed.ns % self._period_ns / _NS

    def advance(self, dt: float) -> float:
        """Move on by `dt` seconds, and return `seconds`."""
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
    if length == 0:
        return 0.0, 0.0
    # numpy's small numbers would overflow here, so they become Python's first.
    return float(u) / length * distance, float(v) / length * distance


class UvFlow:
    """A scrolling texture's offset. Each axis wraps to [0, 1) separately, so it never jumps.

    Wrapping the time instead would make it jump, unless both offsets were whole numbers just then.
    """

    def __init__(self, direction: tuple[float, float], speed: float) -> None:
        uv_per_second = flow_offset(direction, speed, seconds=1)
        self._velocity = [round(axis * _UV) for axis in uv_per_second]
        self._elapsed = Elapsed()
        self.paused = False  # while true, `advance` adds nothing

    @property
    def offset(self) -> tuple[float, float]:
        """How far the texture has scrolled, in texture widths and heights."""
        one_uv = _UV * _NS  # in the units of a velocity times nanoseconds
        u, v = (axis * self._elapsed.ns % one_uv / one_uv for axis in self._velocity)
        return u % 1.0, v % 1.0  # a value just under 1 may have been rounded up to 1

    def advance(self, dt: float) -> tuple[float, float]:
        """Move on by `dt` seconds, and return `offset`."""
        self._elapsed.add(dt, paused=self.paused)
        return self.offset


class Progress:
    """Something that happens once: `value` rises from 0 to 1 in `seconds`, and stays there."""

    def __init__(self, seconds: float) -> None:
        self._duration_ns = to_units("seconds", seconds, _NS)
        self._elapsed = Elapsed()
        self.paused = False  # while true, `advance` adds nothing

    @property
    def value(self) -> float:
        """How much of it has happened, from 0 to 1."""
        return self._elapsed.share_of(self._duration_ns)

    @property
    def done(self) -> bool:
        """Whether `value` has reached 1."""
        return self._elapsed.ns >= self._duration_ns

    def advance(self, dt: float) -> float:
        """Move on by `dt` seconds, and return `value`."""
        self._elapsed.add(dt, paused=self.paused)
        return self.value
