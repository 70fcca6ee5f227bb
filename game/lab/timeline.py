"""The library's timeline, made to show the run that is on screen, and drawn with OpenGL."""

from dashclock import Hold
from dashclock.timeline import Reading, Timeline
from game.lab.layout import SOLID
from game.play.game import Game
from game.view.draw import Colour
from game.view.interface.canvas import CENTRE, Box, Canvas
from game.world.level import STEPS_PER_SECOND
from game.world.run import Run

_GUTTER = 88  # room for the lanes' names


class RunTimeline(Timeline):
    """The demo rewinds by taking steps that restore old states, so its clock never runs backwards.

    This reads the run's own steps instead, and counts from the run's start, as the HUD does.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        super().__init__(game.clock)

    def read(self) -> Reading:
        game = self._game
        run = game.mode.run
        before, now = run.previous.step, run.state.step
        drawn_steps = before + (now - before) * game.clock.alpha  # This is a step behind the clock.
        reading = super().read()
        return reading._replace(
            real_time=reading.real_time - game.director.attempt.started_at,
            world_time=(drawn_steps + 1) / STEPS_PER_SECOND,
            steps=now,
            rewinding=run.rewinding,
            holds={hold: _label(run, hold) for hold in reading.holds},
        )


def hold_name(run: Run, hold: Hold) -> str:
    """What the HUD calls it."""
    if hold.target_scale == 0:
        return "waiting" if run.state.player.dead_steps else "hitstop"
    return "focus" if hold.remaining is None else "slow"  # Only focus lasts until it is released.


def _label(run: Run, hold: Hold) -> str:
    name = hold_name(run, hold)
    return f"{name} {hold.target_scale:g}\N{MULTIPLICATION SIGN}" if hold.target_scale else name


class _CanvasPainter:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        self._canvas.box(box, colour, radius)

    def text(self, words: str, x: float, y: float, size: float, colour: Colour) -> None:
        self._canvas.text(words, x, y, size, colour, bold=True, align=CENTRE)

    def measure(self, words: str, size: float) -> float:
        return self._canvas.measure(words, size, bold=True)


def draw_timeline(canvas: Canvas, panel: Box, timeline: Timeline) -> None:
    canvas.panel(panel, opacity=SOLID)
    timeline.paint(_CanvasPainter(canvas), plot_in(panel))


def plot_in(panel: Box) -> Box:
    left, top, width, height = panel
    return left + _GUTTER, top + 7, width - _GUTTER - 16, height - 14
