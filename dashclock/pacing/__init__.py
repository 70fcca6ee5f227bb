"""When frames happen: the frame limiter, an even dt under vsync, and a late start for low lag."""

from .display import DisplayPacer, FrameTimes
from .pacer import Pacer, sleep_exactly
from .smooth import SmoothTime

__all__ = ["DisplayPacer", "FrameTimes", "Pacer", "SmoothTime", "sleep_exactly"]
