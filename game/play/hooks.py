"""The few places where the time lab can put a bug into the running game."""

from collections.abc import Callable

from game.view.draw import EnergyBar
from game.view.glass import GlassFrame


class BugHooks:
    """By default each hook does the right thing. game/lab/bugs.py has the wrong versions."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.menu_dt: Callable[[float], float] = lambda real_dt: real_dt
        self.alpha: Callable[[float], float] = lambda alpha: alpha
        self.energy_bar: Callable[[EnergyBar], EnergyBar] = lambda bar: bar
        self.glass: Callable[[GlassFrame], GlassFrame] = lambda frame: frame
