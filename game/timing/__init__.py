"""Everything that measures time, with the standard library alone. docs/time.md is the manual."""

from .clock import Clock, FakeTime, Hold, Timer
from .effects import EffectClock, Progress, UvFlow, flow_offset
from .pacer import Pacer
from .smooth import SmoothTime
from .tween import Tween, ease_in_out, ease_out, linear

__all__ = [
    "Clock",
    "EffectClock",
    "FakeTime",
    "Hold",
    "Pacer",
    "Progress",
    "SmoothTime",
    "Timer",
    "Tween",
    "UvFlow",
    "ease_in_out",
    "ease_out",
    "flow_offset",
    "linear",
]
