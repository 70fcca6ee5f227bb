"""The HUD: the energy bar, the game's speed, world time beside real time, and the key strip."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from game.actions import Action
from game.timing import Clock, UvFlow
from game.view import palette
from game.view.canvas import CENTRE, RIGHT, Box, Canvas, Labels
from game.view.draw import EnergyBar, Layer, Size, Typeface, faded
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.run import Run

FLOW_DIRECTION, FLOW_SPEED = (3, 4), 0.25

_MARGIN = 16
_BAR: Box = (_MARGIN + 14, _MARGIN + 36, 256, 16)
_CLOCKS_WIDTH = 356
_CAPTIONS, _FIGURES = _MARGIN + 19, _MARGIN + 44
_KEYS = (
    ("Move", Action.LEFT, Action.RIGHT),
    ("Jump", Action.JUMP),
    ("Dash", Action.DASH),
    ("Focus", Action.FOCUS),
    ("Rewind", Action.REWIND),
    ("Pause", Action.PAUSE),
    ("Slow", Action.SLOW_MOTION),
    ("Hitstop", Action.HITSTOP),
    ("Fast", Action.FAST_FORWARD),
    ("Step", Action.STEP),
    ("Lab", Action.LAB),
)
_KEY_ACTIONS = tuple(action for _, *actions in _KEYS for action in actions)


class Keys(NamedTuple):
    labels: Labels
    held: Set[Action]


def run_time(steps: int) -> str:
    minutes, hundredths = divmod(steps * 100 // STEPS_PER_SECOND, 6000)
    return f"{minutes}:{hundredths // 100:02}.{hundredths % 100:02}"


class Hud:
    def __init__(self, typeface: Typeface) -> None:
        self.stripes = UvFlow(FLOW_DIRECTION, FLOW_SPEED)
        self._typeface = typeface

    def energy_bar(self, size: Size, run: Run) -> EnergyBar:
        fill = run.state.energy / run.layout.tuning.full_energy
        return EnergyBar(Canvas(size, self._typeface).pixels(_BAR), fill, self.stripes.offset)

    def layers(
        self, size: Size, clock: Clock, run: Run, keys: Keys | None, counts: bool
    ) -> list[Layer]:
        """`counts`: the run can still set a best time. If not, its timer is struck through."""
        times = Canvas(size, self._typeface)
        _draw_times(times, clock, run, counts)
        panels = _panels(size, self._typeface, _speed(clock, run), _coins(run))
        if keys is None:
            return [panels, times.layer]
        names = tuple(keys.labels[action] for action in _KEY_ACTIONS)
        held = frozenset(keys.held).intersection(_KEY_ACTIONS)
        return [panels, times.layer, _key_strip(size, self._typeface, names, held)]


@lru_cache(maxsize=1)
def _panels(size: Size, typeface: Typeface, speed: tuple[str, float], coins: str) -> Layer:
    canvas = Canvas(size, typeface)
    left, top, width, height = _BAR
    canvas.panel((_MARGIN, _MARGIN, width + 28, 66))
    canvas.box((left - 2, top - 2, width + 4, height + 4), palette.PANEL, 4, palette.PANEL_EDGE)
    canvas.text("ENERGY", left, _CAPTIONS, 12, palette.INK_SOFT, bold=True)
    canvas.box((left + 94, _CAPTIONS - 6, 12, 12), palette.INK_AMBER, 6)
    canvas.text(coins, left + 112, _CAPTIONS, 14, bold=True)

    left, (name, scale) = canvas.width - _MARGIN - _CLOCKS_WIDTH, speed
    ink = palette.INK if scale == 1 else palette.INK_AMBER
    canvas.panel((left, _MARGIN, _CLOCKS_WIDTH, 66))
    canvas.text(name, left + 60, _CAPTIONS, 12, faded(ink, 0.8), bold=True, align=CENTRE)
    figure = f"{scale:.2f}\N{MULTIPLICATION SIGN}"
    canvas.text(figure, left + 60, _FIGURES, 22, ink, bold=True, align=CENTRE)
    canvas.box((left + 118, _MARGIN + 13, 1, 40), palette.PANEL_EDGE)
    canvas.text("WORLD", left + 134, _CAPTIONS, 12, palette.INK_CYAN, bold=True)
    canvas.text("REAL", left + 248, _CAPTIONS, 12, palette.INK_SOFT, bold=True)
    return canvas.layer


def _draw_times(canvas: Canvas, clock: Clock, run: Run, counts: bool) -> None:
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    timer, right = run_time(run.timer_steps), _BAR[0] + _BAR[2]
    ink = palette.INK if counts else faded(palette.INK_SOFT, 0.7)
    canvas.text(timer, right, _CAPTIONS, 14, ink, bold=True, align=RIGHT)
    if not counts:
        width = canvas.measure(timer, 14, bold=True) + 6
        canvas.box((right + 3 - width, _CAPTIONS - 1, width, 2), palette.INK_AMBER)
    canvas.text(_seconds(clock.world_time), left + 134, _FIGURES, 22, palette.INK_CYAN, bold=True)
    canvas.text(_seconds(clock.real_time), left + 248, _FIGURES, 22, bold=True)


def _coins(run: Run) -> str:
    return f"{run.state.score.coins}/{len(run.layout.all[Kind.COIN])}"


def _seconds(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 100 else 1 if seconds < 1000 else 0}f} s"


def _speed(clock: Clock, run: Run) -> tuple[str, float]:
    scale = clock.effective_scale
    if scale == 0:
        return "PAUSED" if clock.paused else "HITSTOP" if clock.time_scale else "FROZEN", 0
    if run.rewinding:
        return "REWIND", scale * (run.state.step - run.previous.step)
    return "SLOW" if scale < 1 else "FAST" if scale > 1 else "SPEED", scale


@lru_cache(maxsize=32)
def _key_strip(
    picture: Size, typeface: Typeface, caps: tuple[str, ...], held: Set[Action]
) -> Layer:
    canvas, cap_of = Canvas(picture, typeface), dict(zip(_KEY_ACTIONS, caps, strict=True))

    def span(size: float) -> float:
        names = sum(canvas.measure(name, size) + size * 1.2 for name, *_ in _KEYS)
        return names + sum(canvas.key_width(cap, size) + size * 0.25 for cap in caps) + size * 0.5

    size = 13.0
    while size > 6 and span(size) > canvas.width - 2 * _MARGIN:
        size -= 0.5
    x, y = (canvas.width - span(size)) / 2, canvas.height - 28
    canvas.panel((x, y - 18, span(size), 36))
    x += size * 0.7
    for name, *actions in _KEYS:
        for action in actions:
            x = canvas.key(cap_of[action], x, y, size, action in held) + size * 0.25
        x = canvas.text(name, x + size * 0.2, y, size, palette.INK_SOFT) + size
    return canvas.layer
