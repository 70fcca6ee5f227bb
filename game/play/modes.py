"""The four things that the game can be doing. Each holds what exists only while it lasts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from game.play.attract import Attract
from game.play.encore import Encore, Flight
from game.play.lessons import Lessons
from game.play.viewer import Viewer
from game.view.interface.menu import Item
from game.world.replay import Replay
from game.world.run import Run
from game.world.state import Command


class Ghost:
    """The best run so far, played again beside the player."""

    def __init__(self, best: Replay) -> None:
        self.run: Run = best.new_run()
        self._commands: Iterator[Command] = iter(best.commands)

    def step(self) -> None:
        command = next(self._commands, None)
        if command is None:
            self.run.rest()
        else:
            self.run.step(command)


@dataclass
class Title:
    """The title menu is up, and the game plays itself behind it."""

    attract: Attract


@dataclass
class Playing:
    """The player is in a level, or on its results card."""

    ghost: Ghost | None = None
    lessons: Lessons | None = None  # in the first level, until it has been won
    flight: Flight = field(default_factory=Flight)  # only noted in a level with a great clock


@dataclass
class Watching:
    """A replay is on the screen."""

    viewer: Viewer
    way_out: Item | None  # the pause menu's row for leaving it


@dataclass
class Finale:
    """A great clock has been stopped, and the flight that did it is being shown again."""

    encore: Encore
    show_results: Callable[[], None]


Mode = Title | Playing | Watching | Finale
