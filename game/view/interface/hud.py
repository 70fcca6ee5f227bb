"""The HUD: the energy bar, the game's speed, and this run's world time beside its real time.

Each part is a layer, cached on the words that it shows, so text is laid out only when it changes.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from dashclock import Clock, UvFlow
from game.actions import Action
from game.view import palette
from game.view.draw import Colour, EnergyBar, Layer, Size, Typeface, faded
from game.view.interface.canvas import CENTRE, RIGHT, SMALL_TEXT, Box, Canvas, Labels, Style
from game.view.interface.key_rows import KeyRow
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.run import Run

FLOW_DIRECTION = (3, 4)
FLOW_SPEED = 0.25
LAST_SECONDS = 10  # of a deadline, in which its countdown turns red and ticks

_MARGIN = 16
_PANEL_HEIGHT = 56
_NOTE_HEIGHT = 16  # added to the energy panel while it has something to say
_BAR: Box = (_MARGIN + 14, _MARGIN + 30, 256, 16)
_ENERGY_WIDTH = 284
_CLOCKS_WIDTH = 356
_DEADLINE_WIDTH = 170
_UNDER_LAB_NOTE = 84
# The y of each line of text.
_CAPTIONS = _MARGIN + 16
_FIGURES = _MARGIN + 38
_BELOW_BAR = _MARGIN + 59
_INK_ALARM = (1.0, 0.42, 0.32, 1.0)


class RunStatus(NamedTuple):
    """What the director knows about a run, and the world does not."""

    real_seconds: float
    focusing: bool
    races: bool  # It has a best time to beat, so its timer is shown.
    why_untimed: str  # if it can no longer set a best time


class Caption(NamedTuple):
    """In both lines, "{pause}" is drawn as the player's key for that action."""

    name: str
    detail: str


def run_time(steps: int) -> str:
    minutes, hundredths = divmod(steps * 100 // STEPS_PER_SECOND, 6000)
    return f"{minutes}:{hundredths // 100:02}.{hundredths % 100:02}"


def in_seconds(seconds: float, decimals: int = 2) -> str:
    """Rounded down, as `run_time` is. Long times lose decimals, to keep their width."""
    decimals = min(decimals, 2 if seconds < 100 else 1 if seconds < 1000 else 0)
    return f"{int(seconds * 10**decimals + 1e-6) / 10**decimals:.{decimals}f} s"


def world_seconds(run: Run) -> float:
    """The age of the run's world, up to its goal. Unlike the clock's, it falls in a rewind."""
    return (run.state.won_at or run.state.step) / STEPS_PER_SECOND


def world_speed(clock: Clock, run: Run) -> float:
    """The speed of the run's world. Unlike the clock's, it is negative in a rewind."""
    direction = run.state.step - run.previous.step if run.rewinding else 1
    return clock.effective_scale * direction or 0.0  # and never -0.0


class Hud:
    def __init__(self, typeface: Typeface) -> None:
        self.stripes = UvFlow(FLOW_DIRECTION, FLOW_SPEED)
        self.compact = False  # to leave room for the lab: no captions, and a small countdown
        self.lab_margins = 0.0, 0.0, 0.0  # what its panels take: at the left, right and bottom
        self._typeface = typeface

    def energy_bar(self, size: Size, run: Run) -> EnergyBar:
        fill = run.state.energy / run.layout.tuning.full_energy
        rect = Canvas(size, self._typeface).pixels(_BAR)
        drain = run.state.energy < run.previous.energy
        return EnergyBar(rect, fill, self.stripes.offset, drain=drain)

    def layers(self, style: Style, clock: Clock, run: Run, status: RunStatus) -> list[Layer]:
        if not style.opacity:
            return []
        state = run.state
        coins = f"{state.score.coins}/{len(run.layout.all[Kind.COIN])}"
        timer = run_time(run.timer_steps) if status.races else ""
        times = in_seconds(world_seconds(run)), in_seconds(status.real_seconds)
        percent = math.ceil(100 * state.energy / run.layout.tuning.full_energy)  # 0 only if empty
        return [
            _panels(style, coins, percent, status.why_untimed, _speed(clock, run, status)),
            _times(style, timer, bool(status.why_untimed), *times),
        ]

    def countdown(self, style: Style, run: Run) -> list[Layer]:
        left = steps_left(run.layout.level, run.state)
        if left is None or not style.opacity:
            return []
        return [_deadline(style, *_countdown(run, left), self.compact)]

    def headline(self, style: Style, row: KeyRow, labels: Labels) -> list[Layer]:
        """A row between the two panels. Far fewer hazards pass there than along the bottom."""
        if self.compact:
            return []
        canvas = style.canvas()
        room = canvas.width - _ENERGY_WIDTH - _CLOCKS_WIDTH - 3 * _MARGIN
        return [row.layer(style, labels, _between_panels(canvas), _MARGIN, room)]

    def caption(self, size: Size, caption: Caption, labels: Labels) -> Layer:
        return _caption(size, self._typeface, caption, tuple(labels.items()))


def _countdown(run: Run, left_steps: int) -> tuple[str, str, Colour]:
    """Its caption, its figure and their ink. Once stopped, it agrees with the results card."""
    if run.state.won_at:
        return "CLOCK STOPPED", in_seconds(left_steps / STEPS_PER_SECOND), palette.INK_CYAN
    name = "MIDNIGHT IN" if run.layout.hubs else "TIME LEFT"
    tenths = -(-10 * left_steps // STEPS_PER_SECOND)  # rounded up: 0.0 only once time is out
    ink = _INK_ALARM if tenths <= 10 * LAST_SECONDS else palette.INK_AMBER
    return name, f"{tenths / 10:.1f} s", ink


def _speed(clock: Clock, run: Run, status: RunStatus) -> tuple[str, float]:
    scale = clock.effective_scale
    if scale == 0 and run.state.player.dead_steps and clock.time_scale and not clock.paused:
        return "WAITING", 0
    if scale == 0:
        return "PAUSED" if clock.paused else "HITSTOP" if clock.time_scale else "FROZEN", 0
    if run.rewinding:
        return "REWIND", world_speed(clock, run)
    if status.focusing:
        return "FOCUS", scale
    return "SLOW" if scale < 1 else "FAST" if scale > 1 else "SPEED", scale


@lru_cache(maxsize=1)
def _panels(
    style: Style, coins: str, energy_percent: int, why_untimed: str, speed: tuple[str, float]
) -> Layer:
    canvas = style.canvas()
    _draw_energy_panel(canvas, coins, energy_percent, why_untimed)
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    name, scale = speed
    ink = palette.INK_CYAN if name == "FOCUS" else palette.INK if scale == 1 else palette.INK_AMBER
    canvas.panel((left, _MARGIN, _CLOCKS_WIDTH, _PANEL_HEIGHT))
    canvas.text(name, left + 60, _CAPTIONS, SMALL_TEXT, faded(ink, 0.8), bold=True, align=CENTRE)
    figure = f"{scale:.2f}\N{MULTIPLICATION SIGN}"
    canvas.text(figure, left + 60, _FIGURES, 22, ink, bold=True, align=CENTRE)
    canvas.box((left + 118, _MARGIN + 10, 1, _PANEL_HEIGHT - 20), palette.PANEL_EDGE)
    canvas.text("WORLD", left + 134, _CAPTIONS, SMALL_TEXT, palette.INK_CYAN, bold=True)
    canvas.text("REAL", left + 248, _CAPTIONS, SMALL_TEXT, faded(palette.INK, 0.8), bold=True)
    return canvas.layer


def _draw_energy_panel(canvas: Canvas, coins: str, percent: int, why_untimed: str) -> None:
    left, top, width, height = _BAR
    if percent:
        name, ink, rim = "ENERGY", faded(palette.INK, 0.8), palette.PANEL_EDGE
        note, note_ink = why_untimed, palette.INK_AMBER
    else:
        name, ink, rim = "EMPTY", _INK_ALARM, _INK_ALARM
        note, note_ink = "Coins and kills refill it", _INK_ALARM
    canvas.panel((_MARGIN, _MARGIN, _ENERGY_WIDTH, _PANEL_HEIGHT + _NOTE_HEIGHT * bool(note)))
    canvas.box((left - 2, top - 2, width + 4, height + 4), palette.PANEL, 4, rim)
    end = canvas.text(name, left, _CAPTIONS, SMALL_TEXT, ink, bold=True)
    if percent:
        canvas.text(f"{percent}%", end + 7, _CAPTIONS, SMALL_TEXT, palette.INK_CYAN, bold=True)
    canvas.box((left + 122, _CAPTIONS - 6, 12, 12), palette.INK_AMBER, 6)
    canvas.text(coins, left + 139, _CAPTIONS, SMALL_TEXT, bold=True)
    if note:
        canvas.text(note, left, _BELOW_BAR, SMALL_TEXT, note_ink)


@lru_cache(maxsize=1)
def _times(style: Style, timer: str, crossed_out: bool, world: str, real: str) -> Layer:
    canvas = style.canvas()
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    canvas.text(world, left + 134, _FIGURES, 22, palette.INK_CYAN, bold=True)
    canvas.text(real, left + 248, _FIGURES, 22, bold=True)
    if timer:
        right = _BAR[0] + _BAR[2]
        ink = faded(palette.INK, 0.6) if crossed_out else palette.INK
        canvas.text(timer, right, _CAPTIONS, SMALL_TEXT, ink, bold=True, align=RIGHT)
        if crossed_out:
            width = canvas.measure(timer, SMALL_TEXT, bold=True) + 6
            canvas.box((right + 3 - width, _CAPTIONS - 1, width, 2), palette.INK_AMBER)
    return canvas.layer


def _between_panels(canvas: Canvas) -> float:
    return (canvas.width + _ENERGY_WIDTH - _CLOCKS_WIDTH) / 2


@lru_cache(maxsize=1)
def _deadline(style: Style, name: str, figure: str, ink: Colour, compact: bool) -> Layer:
    canvas = style.canvas()
    middle = _between_panels(canvas)
    left = middle - _DEADLINE_WIDTH / 2
    if compact:  # It fits between the lab's note and the tallest menu.
        top = _UNDER_LAB_NOTE
        canvas.panel((left, top, _DEADLINE_WIDTH, 22), radius=11)
        words = f"{name} {figure}"
        text_size = canvas.size_to_fit(words, 13, _DEADLINE_WIDTH - 12, bold=True)
        canvas.text(words, middle, top + 11, text_size, ink, bold=True, align=CENTRE)
        return canvas.layer
    canvas.panel((left, _MARGIN, _DEADLINE_WIDTH, _PANEL_HEIGHT))
    canvas.text(name, middle, _CAPTIONS, SMALL_TEXT, faded(ink, 0.8), bold=True, align=CENTRE)
    canvas.text(figure, middle, _FIGURES, 26, ink, bold=True, align=CENTRE)
    return canvas.layer


@lru_cache(maxsize=1)
def _caption(
    size: Size, typeface: Typeface, caption: Caption, keys: tuple[tuple[Action, str], ...]
) -> Layer:
    """Under the action and clear of the title menu, which is at the left."""
    canvas = Canvas(size, typeface)
    labels = dict(keys)
    middle = canvas.width / 2 + 100
    top = canvas.height - 132
    width = max(canvas.prose_width(caption.detail, 16, labels) + 48, 420)
    canvas.panel((middle - width / 2, top, width, 100), radius=18)
    canvas.prose(caption.name, middle, top + 36, 28, labels, palette.INK_CYAN)
    canvas.prose(caption.detail, middle, top + 78, 16, labels)
    return canvas.layer
