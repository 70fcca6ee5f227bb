"""Game time for Python: fixed steps, pause, slow motion, hitstop and timers.

Start with `Clock`, in clock.py. In a pygame game, use `PygameClock`. Importing this package needs
only the standard library. The manual is docs/time.md in Block Dash's repository.

    clock.py                  the clock. It needs no other file
    effects.py, tween.py      small clocks for shaders and animations
    pacing/                   the frame limiter, and `DisplayPacer` for a loop with vsync
    for_pygame/               `PygameClock`: input, timers and drawing that go by steps
    rewind/                   `Rewind`, which runs any game backwards
    timeline/                 a picture of what the clock did
    audio/                    sound that follows the clock's speed
"""

from typing import TYPE_CHECKING

from .clock import Clock, FakeTime, Hold, Timer
from .effects import EffectClock, Progress, UvFlow, flow_offset
from .pacing import DisplayPacer, FrameTimes, Pacer, SmoothTime
from .rewind import Rewind
from .tween import Tween, ease_in_out, ease_out, linear

if TYPE_CHECKING:
    from .for_pygame.pygame_clock import PygameClock as PygameClock

__version__ = "0.2.0"

# `PygameClock` is left out, so that `from dashclock import *` works without pygame.
__all__ = [
    "Clock",
    "DisplayPacer",
    "EffectClock",
    "FakeTime",
    "FrameTimes",
    "Hold",
    "Pacer",
    "Progress",
    "Rewind",
    "SmoothTime",
    "Timer",
    "Tween",
    "UvFlow",
    "ease_in_out",
    "ease_out",
    "flow_offset",
    "linear",
]


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Import pygame only when a program asks for `PygameClock`."""
        if name != "PygameClock":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .for_pygame.pygame_clock import PygameClock

        return PygameClock

    def __dir__() -> list[str]:
        return [*globals(), "PygameClock"]
