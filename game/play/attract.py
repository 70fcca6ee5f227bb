"""Attract mode: behind the title the game plays itself, and shows each kind of time in turn.

It gives the director one command per step, as a player would, so the hitstops, the slow motion
and the rewind are the real ones, and the frame rate cannot change them.
"""

from collections.abc import Iterator
from itertools import repeat

from game.play.director import Director
from game.resources import ASSETS
from game.view.interface.hud import Caption
from game.world.level import TILE
from game.world.run import Run
from game.world.state import Button, Command

ATTRACT_MAP = ASSETS / "title.tmx"
PAUSE_SECONDS = 3.2
PAN_TILES = -5.5  # The camera looks this far aside, so that the menu does not hide the block.

_HITSTOP = Caption("{hitstop} Hitstop", "Every kill stops the world for 80 ms")
_SLOW_MOTION = Caption(
    "{focus} Slow motion", "Focus costs energy. {slow_motion} gives you 1.5 s for free"
)
_REWIND = Caption("{rewind} Rewind", "Take back up to ten seconds, even a death")
_PAUSE = Caption("{pause} Pause", "World time stops. The frost grows on real time")


class Attract:
    """One showing of the demo on a new run of `ATTRACT_MAP`. It ends `paused`."""

    def __init__(self, director: Director, run: Run) -> None:
        self.caption: Caption | None = None
        self.paused = False
        self._director = director
        self._run = run

    def commands(self) -> Iterator[Command]:
        yield from repeat(0, 70)
        self.caption = _HITSTOP if self._director.kills_stop_time else None
        for enemy_column in 27, 36, 45:
            yield from self._run_to(enemy_column - 2.5)
            yield Button.RIGHT | Button.DASH_PRESSED

        yield from self._run_to(51)
        self.caption = _SLOW_MOTION
        yield from self._jump_to(57.4, Button.FOCUS)

        self.caption = _REWIND
        while not self._run.state.player.dead_steps:  # The jump falls short, onto the spikes.
            yield Button.RIGHT
        while self._run.state.player.x > 38 * TILE:
            yield Button.REWIND
        self.caption = None

        yield from self._run_to(42.5)
        yield Button.RIGHT | Button.DASH_PRESSED
        yield from self._run_to(51)
        yield from self._jump_to(56)
        yield Button.RIGHT | Button.DASH_PRESSED
        yield from self._run_to(61.5)
        self.caption = _PAUSE
        self.paused = True
        yield 0

    def _run_to(self, column: float, held: Command = 0) -> Iterator[Command]:
        while self._run.state.player.x < column * TILE:
            yield Button.RIGHT | held

    def _jump_to(self, column: float, held: Command = 0) -> Iterator[Command]:
        yield Button.RIGHT | Button.JUMP | Button.JUMP_PRESSED | held
        yield from self._run_to(column, Button.JUMP | held)
