"""Behind the title menu the game plays itself, and shows each kind of time in turn.

It gives the director one command per step, as a player would, so the hitstops, the slow motion
and the rewind are the real ones, and the frame rate cannot change them.
"""

from collections.abc import Iterator
from itertools import repeat

from game.play.modes.mode import Mode
from game.play.stage import Stage
from game.resources import ASSETS
from game.view.draw import Layer
from game.view.interface.canvas import Labels, Style
from game.view.interface.hud import Caption
from game.world.level import TILE, Level
from game.world.run import Run
from game.world.state import Button, Command, Event

TITLE_MAP = ASSETS / "title.tmx"
PAUSE_SECONDS = 3.2
_PAN_TILES = -5.5  # The camera looks this far aside, so that the menu does not hide the block.

_HITSTOP = Caption("{hitstop} Hitstop", "Every kill stops the world for 80 ms")
_SLOW_MOTION = Caption(
    "{focus} Slow motion", "Focus costs energy. {slow_motion} gives you 1.5 s for free"
)
_REWIND = Caption("{rewind} Rewind", "Take back up to ten seconds, even a death")
_PAUSE = Caption("{pause} Pause", "World time stops. The frost grows on real time")


class Title(Mode):
    """Each showing of the demo ends in a pause, and then it begins again."""

    def __init__(self, stage: Stage, level: Level) -> None:
        super().__init__(stage)
        self._level = level
        self._begin_showing()

    def _begin_showing(self) -> None:
        self._caption: Caption | None = None
        self._paused = False
        self._stage.director.start(Run(self._level), self._commands(), live=True)
        self._stage.restart_view()

    def _repeat(self) -> None:
        if not self._stage.menu_stack.pauses:  # If the player has paused, the demo waits.
            self._begin_showing()

    @property
    def stopped(self) -> bool:
        return self._paused

    @property
    def pan_tiles(self) -> float:
        return _PAN_TILES

    def stepped(self, events: list[Event]) -> None:
        if self._paused:
            self._stage.after_real(PAUSE_SECONDS, self._repeat, repeat=True)
            self._stage.clock.end_tick()  # so that the pause begins at this very instant

    def layers(self, style: Style, labels: Labels) -> list[Layer]:
        hud = self._stage.hud
        menu = self._stage.menu_stack.top
        if self._caption and menu and menu.banner and not hud.compact:
            return [hud.caption(style.size, self._caption, labels)]
        return []

    def _commands(self) -> Iterator[Command]:
        yield from repeat(0, 70)
        self._caption = _HITSTOP if self._stage.director.kills_stop_time else None
        for enemy_column in 27, 36, 45:
            yield from self._run_to(enemy_column - 2.5)
            yield Button.RIGHT | Button.DASH_PRESSED

        yield from self._run_to(51)
        self._caption = _SLOW_MOTION
        yield from self._jump_to(57.4, Button.FOCUS)

        self._caption = _REWIND
        while not self.run.state.player.dead_steps:  # The jump falls short, onto the spikes.
            yield Button.RIGHT
        while self.run.state.player.x > 38 * TILE:
            yield Button.REWIND
        self._caption = None

        yield from self._run_to(42.5)
        yield Button.RIGHT | Button.DASH_PRESSED
        yield from self._run_to(51)
        yield from self._jump_to(56)
        yield Button.RIGHT | Button.DASH_PRESSED
        yield from self._run_to(61.5)
        self._caption = _PAUSE
        self._paused = True
        yield 0

    def _run_to(self, column: float, held: Command = 0) -> Iterator[Command]:
        while self.run.state.player.x < column * TILE:
            yield Button.RIGHT | held

    def _jump_to(self, column: float, held: Command = 0) -> Iterator[Command]:
        yield Button.RIGHT | Button.JUMP | Button.JUMP_PRESSED | held
        yield from self._run_to(column, Button.JUMP | held)
