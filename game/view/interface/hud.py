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
from game.view.interface.canvas import CENTRE, RIGHT, Box, Canvas, Labels
from game.view.interface.key_strip import SMALLEST_PX, KeyStrip
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.run import Run

FLOW_DIRECTION = (3, 4)
FLOW_SPEED = 0.25
LAST_SECONDS = 10  # of a deadline, in which its countdown turns red and ticks

_MARGIN = 16
_PANEL_HEIGHT = 66
_BAR: Box = (_MARGIN + 14, _MARGIN + 28, 256, 16)
_ENERGY_WIDTH = 284
_CLOCKS_WIDTH = 356
_DEADLINE_WIDTH = 170
# The y of each line of text.
_ABOVE_BAR = _MARGIN + 15
_BELOW_BAR = _MARGIN + 55
_CAPTIONS = _MARGIN + 19
_FIGURES = _MARGIN + 44
_CHECKLIST = {
    Action.REWIND: "Rewind",
    Action.HITSTOP: "Hitstop",
    Action.SLOW_MOTION: "Slow",
    Action.PAUSE: "Pause",
}
_CHECKLIST_COLUMN = 92  # at most
_INK_ALARM = (1.0, 0.42, 0.32, 1.0)


class RunStatus(NamedTuple):
    """What the director knows about a run, and the world does not."""

    real_seconds: float
    focusing: bool
    assisted: bool
    bugged: bool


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


class Hud:
    def __init__(self, typeface: Typeface) -> None:
        self.stripes = UvFlow(FLOW_DIRECTION, FLOW_SPEED)
        self.key_strip = KeyStrip(typeface)
        self.compact = False  # to leave room for the lab: no captions, and a small countdown
        self._typeface = typeface

    def energy_bar(self, size: Size, run: Run) -> EnergyBar:
        fill = run.state.energy / run.layout.tuning.full_energy
        rect = Canvas(size, self._typeface).pixels(_BAR)
        drain = run.state.energy < run.previous.energy
        return EnergyBar(rect, fill, self.stripes.offset, drain=drain)

    def layers(self, size: Size, clock: Clock, run: Run, status: RunStatus) -> list[Layer]:
        typeface = self._typeface
        state = run.state
        why_untimed = _why_untimed(status)
        coins = f"{state.score.coins}/{len(run.layout.all[Kind.COIN])}"
        times = in_seconds(world_seconds(run)), in_seconds(status.real_seconds)
        percent = math.ceil(100 * state.energy / run.layout.tuning.full_energy)  # 0 only if empty
        layers = [
            _panels(size, typeface, coins, percent, why_untimed, _speed(clock, run, status)),
            _times(size, typeface, run_time(run.timer_steps), bool(why_untimed), *times),
        ]
        if (left := steps_left(run.layout.level, state)) is not None:
            layers.append(_deadline(size, typeface, *_countdown(run, left), self.compact))
        return layers

    def checklist(self, size: Size, tried: frozenset[Action], labels: Labels) -> Layer:
        return _checklist(size, self._typeface, tried, tuple(labels[key] for key in _CHECKLIST))

    def frame_advance(self, size: Size, labels: Labels) -> Layer:
        return _frame_advance(size, self._typeface, tuple(labels.items()))

    def caption(self, size: Size, caption: Caption, labels: Labels) -> Layer:
        return _caption(size, self._typeface, caption, tuple(labels.items()))


def _why_untimed(status: RunStatus) -> str:
    if status.bugged:
        return "No record: a lab bug was switched on"
    return "No best time: demo key used. Restart for one" if status.assisted else ""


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
        return "REWIND", scale * (run.state.step - run.previous.step)
    if status.focusing:
        return "FOCUS", scale
    return "SLOW" if scale < 1 else "FAST" if scale > 1 else "SPEED", scale


@lru_cache(maxsize=1)
def _panels(
    size: Size,
    typeface: Typeface,
    coins: str,
    energy_percent: int,
    why_untimed: str,
    speed: tuple[str, float],
) -> Layer:
    canvas = Canvas(size, typeface)
    _draw_energy_panel(canvas, coins, energy_percent, why_untimed)
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    name, scale = speed
    ink = palette.INK_CYAN if name == "FOCUS" else palette.INK if scale == 1 else palette.INK_AMBER
    canvas.panel((left, _MARGIN, _CLOCKS_WIDTH, _PANEL_HEIGHT))
    canvas.text(name, left + 60, _CAPTIONS, 12, faded(ink, 0.8), bold=True, align=CENTRE)
    figure = f"{scale:.2f}\N{MULTIPLICATION SIGN}"
    canvas.text(figure, left + 60, _FIGURES, 22, ink, bold=True, align=CENTRE)
    canvas.box((left + 118, _MARGIN + 13, 1, 40), palette.PANEL_EDGE)
    canvas.text("WORLD", left + 134, _CAPTIONS, 12, palette.INK_CYAN, bold=True)
    canvas.text("REAL", left + 248, _CAPTIONS, 12, palette.INK_SOFT, bold=True)
    return canvas.layer


def _draw_energy_panel(canvas: Canvas, coins: str, percent: int, why_untimed: str) -> None:
    empty = not percent
    left, top, width, height = _BAR
    ink, rim = (_INK_ALARM, _INK_ALARM) if empty else (palette.INK_SOFT, palette.PANEL_EDGE)
    canvas.panel((_MARGIN, _MARGIN, _ENERGY_WIDTH, _PANEL_HEIGHT))
    canvas.box((left - 2, top - 2, width + 4, height + 4), palette.PANEL, 4, rim)
    end = canvas.text("EMPTY" if empty else "ENERGY", left, _ABOVE_BAR, 12, ink, bold=True)
    if not empty:
        canvas.text(f"{percent}%", end + 7, _ABOVE_BAR, 14, palette.INK_CYAN, bold=True)
    canvas.box((left + 116, _ABOVE_BAR - 6, 12, 12), palette.INK_AMBER, 6)
    canvas.text(coins, left + 133, _ABOVE_BAR, 14, bold=True)
    if empty:
        note = "Out of energy. Coins and kills refill it"
    elif why_untimed:
        note = why_untimed
        ink = palette.INK_AMBER
    else:
        note = "Focus and Rewind spend it"
    if 11 * canvas.scale >= SMALLEST_PX - 0.5:
        canvas.text(note, left, _BELOW_BAR, canvas.size_to_fit(note, 11, width), ink)


@lru_cache(maxsize=1)
def _times(
    size: Size, typeface: Typeface, timer: str, crossed_out: bool, world: str, real: str
) -> Layer:
    canvas = Canvas(size, typeface)
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    right = _BAR[0] + _BAR[2]
    ink = faded(palette.INK_SOFT, 0.7) if crossed_out else palette.INK
    canvas.text(timer, right, _ABOVE_BAR, 14, ink, bold=True, align=RIGHT)
    if crossed_out:
        width = canvas.measure(timer, 14, bold=True) + 6
        canvas.box((right + 3 - width, _ABOVE_BAR - 1, width, 2), palette.INK_AMBER)
    canvas.text(world, left + 134, _FIGURES, 22, palette.INK_CYAN, bold=True)
    canvas.text(real, left + 248, _FIGURES, 22, bold=True)
    return canvas.layer


def _between_panels(canvas: Canvas) -> float:
    return (canvas.width + _ENERGY_WIDTH - _CLOCKS_WIDTH) / 2


@lru_cache(maxsize=1)
def _checklist(
    size: Size, typeface: Typeface, tried: frozenset[Action], caps: tuple[str, ...]
) -> Layer:
    canvas = Canvas(size, typeface)
    middle = _between_panels(canvas)
    room = canvas.width - _ENERGY_WIDTH - _CLOCKS_WIDTH - 4 * _MARGIN
    pitch = min(_CHECKLIST_COLUMN, room / len(_CHECKLIST))
    width = pitch * len(_CHECKLIST) + 16
    canvas.panel((middle - width / 2, _MARGIN, width, _PANEL_HEIGHT))
    for column, ((action, name), cap) in enumerate(zip(_CHECKLIST.items(), caps, strict=True)):
        x = middle + (column - (len(_CHECKLIST) - 1) / 2) * pitch
        done = action in tried
        words, ink = (name, palette.INK_CYAN) if done else (f"Try {name}", palette.INK_AMBER)
        canvas.text(words, x, _CAPTIONS - 2, pitch / 7, ink, bold=True, align=CENTRE)
        canvas.key(cap, x - canvas.key_width(cap, 15) / 2, _FIGURES, 15, lit=done)
    return canvas.layer


@lru_cache(maxsize=1)
def _deadline(
    size: Size, typeface: Typeface, name: str, figure: str, ink: Colour, compact: bool
) -> Layer:
    canvas = Canvas(size, typeface)
    middle = _between_panels(canvas)
    left = middle - _DEADLINE_WIDTH / 2
    if compact:  # It fits between the top row of panels and the tallest menu.
        top = _MARGIN + _PANEL_HEIGHT + 2
        canvas.panel((left, top, _DEADLINE_WIDTH, 22), radius=11)
        words = f"{name} {figure}"
        text_size = canvas.size_to_fit(words, 13, _DEADLINE_WIDTH - 12, bold=True)
        canvas.text(words, middle, top + 11, text_size, ink, bold=True, align=CENTRE)
        return canvas.layer
    canvas.panel((left, _MARGIN, _DEADLINE_WIDTH, _PANEL_HEIGHT))
    canvas.text(name, middle, _CAPTIONS, 12, faded(ink, 0.8), bold=True, align=CENTRE)
    canvas.text(figure, middle, _FIGURES, 28, ink, bold=True, align=CENTRE)
    return canvas.layer


@lru_cache(maxsize=1)
def _frame_advance(size: Size, typeface: Typeface, keys: tuple[tuple[Action, str], ...]) -> Layer:
    """With the pause menu hidden, this is all that says why the world stands still."""
    canvas = Canvas(size, typeface)
    labels = dict(keys)
    words = "Frame advance     {step} Next step     {pause} Resume"
    width = canvas.prose_width(words, 16, labels) + 44
    top = canvas.height - 100
    canvas.panel(((canvas.width - width) / 2, top, width, 42), radius=21)
    canvas.prose(words, canvas.width / 2, top + 21, 16, labels, palette.INK_AMBER)
    return canvas.layer


@lru_cache(maxsize=1)
def _caption(
    size: Size, typeface: Typeface, caption: Caption, keys: tuple[tuple[Action, str], ...]
) -> Layer:
    """Under the action and clear of the title menu, which is at the left."""
    canvas = Canvas(size, typeface)
    labels = dict(keys)
    middle = canvas.width / 2 + 100
    top = canvas.height - 166
    width = max(canvas.prose_width(caption.detail, 16, labels) + 48, 420)
    canvas.panel((middle - width / 2, top, width, 100), radius=18)
    canvas.prose(caption.name, middle, top + 36, 28, labels, palette.INK_CYAN)
    canvas.prose(caption.detail, middle, top + 78, 16, labels)
    return canvas.layer
