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
    launcher/, testing.py     the `dashclock` command, which records and replays an unedited game
    state.py                  how a part of the library declares itself to `Rewind`
    sdl.py                    the C library under pygame, for the calls that pygame lacks
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from .clock import ChildClock, Clock, Driver, FakeTime, Hold, Timer
from .effects import EffectClock, Progress, UvFlow, flow_offset
from .pacing import DisplayPacer, FrameTimes, Pacer, SmoothTime, sleep_exactly
from .tween import Tween, ease_in_out, ease_out, linear

if TYPE_CHECKING:
    from .audio import Audio as Audio
    from .for_pygame.pygame_clock import PygameClock as PygameClock
    from .rewind import Rewind
    from .timeline import Timeline as Timeline

__version__ = "0.3.0"

# `Audio`, `PygameClock` and `Timeline` are left out, so that `import *` works without pygame.
__all__ = [
    "ChildClock",
    "Clock",
    "DisplayPacer",
    "Driver",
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
    "sleep_exactly",
]


# These are imported only when a program asks for them: each one's module, and what it needs.
_OPTIONAL = {
    "Audio": (".audio", ["pygame", "numpy"]),
    "PygameClock": (".for_pygame.pygame_clock", ["pygame"]),
    "Rewind": (".rewind", []),
    "Timeline": (".timeline", []),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _OPTIONAL:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, _ = _OPTIONAL[name]
        return getattr(import_module(module, __name__), name)

    def __dir__() -> list[str]:
        """Leave out what cannot be imported here, because `help` reads every name."""
        usable = [name for name, (_, needs) in _OPTIONAL.items() if all(map(find_spec, needs))]
        return [*globals(), *usable]
