"""The HUD: the energy bar on world time, both clocks side by side, the speed, and the keys."""

from collections.abc import Set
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
        self._still: tuple[object, Layer] = None, Layer()

    def energy_bar(self, size: Size, run: Run) -> EnergyBar:
        fill = run.state.energy / run.layout.tuning.full_energy
        return EnergyBar(Canvas(size, self._typeface).pixels(_BAR), fill, self.stripes.offset)

    def layers(self, size: Size, clock: Clock, run: Run, keys: Keys | None) -> list[Layer]:
        look = size, keys and (keys.labels, frozenset(keys.held))
        if self._still[0] != look:
            canvas = Canvas(size, self._typeface)
            _draw_frames(canvas)
            if keys:
                _draw_keys(canvas, keys)
            self._still = look, canvas.layer
        canvas = Canvas(size, self._typeface)
        _draw_run(canvas, run)
        _draw_clocks(canvas, clock, run)
        return [self._still[1], canvas.layer]


def _draw_frames(canvas: Canvas) -> None:
    left, top, width, height = _BAR
    canvas.panel((_MARGIN, _MARGIN, width + 28, 66), opacity=0.8)
    canvas.box((left - 2, top - 2, width + 4, height + 4), palette.PANEL, 4, palette.PANEL_EDGE)
    canvas.text("ENERGY", left, _MARGIN + 19, 12, palette.INK_SOFT, bold=True)
    canvas.box((left + 94, _MARGIN + 13, 12, 12), palette.INK_AMBER, 6)
    left = canvas.width - _MARGIN - _CLOCKS_WIDTH
    canvas.panel((left, _MARGIN, _CLOCKS_WIDTH, 66), opacity=0.8)
    canvas.box((left + 118, _MARGIN + 13, 1, 40), palette.PANEL_EDGE)
    canvas.text("WORLD", left + 134, _MARGIN + 19, 12, palette.INK_CYAN, bold=True)
    canvas.text("REAL", left + 248, _MARGIN + 19, 12, palette.INK_SOFT, bold=True)


def _draw_run(canvas: Canvas, run: Run) -> None:
    state, y = run.state, _MARGIN + 19
    coins = f"{state.tally.coins}/{len(run.layout.all[Kind.COIN])}"
    canvas.text(coins, _BAR[0] + 112, y, 14, bold=True)
    timer = run_time(run.timer_steps)
    canvas.text(timer, _BAR[0] + _BAR[2], y, 14, bold=True, align=RIGHT)


def _draw_clocks(canvas: Canvas, clock: Clock, run: Run) -> None:
    left, y, scale = canvas.width - _MARGIN - _CLOCKS_WIDTH, _MARGIN + 44, clock.effective_scale
    backwards = run.rewinding and scale > 0
    colour = palette.INK if scale == 1 and not backwards else palette.INK_AMBER
    name = "REWIND" if backwards else _speed_name(clock)
    canvas.text(name, left + 60, _MARGIN + 19, 12, faded(colour, 0.8), bold=True, align=CENTRE)
    speed = f"{-scale if backwards else scale:.2f}\N{MULTIPLICATION SIGN}"
    canvas.text(speed, left + 60, y, 22, colour, bold=True, align=CENTRE)
    canvas.text(_seconds(clock.world_time), left + 134, y, 22, palette.INK_CYAN, bold=True)
    canvas.text(_seconds(clock.real_time), left + 248, y, 22, bold=True)


def _seconds(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 1000 else f"{seconds:.0f} s"


def _speed_name(clock: Clock) -> str:
    scale = clock.effective_scale
    if clock.paused:
        return "PAUSED"
    if scale == 0:
        return "HITSTOP" if clock.time_scale else "FROZEN"
    return "SLOW" if scale < 1 else "FAST" if scale > 1 else "SPEED"


def _draw_keys(canvas: Canvas, keys: Keys) -> None:
    def span(size: float) -> float:
        caps = [keys.labels[action] for _, *actions in _KEYS for action in actions]
        names = sum(canvas.measure(name, size) + size * 1.2 for name, *_ in _KEYS)
        return names + sum(canvas.key_width(cap, size) + size * 0.25 for cap in caps) + size * 0.5

    size = 13.0
    while size > 6 and span(size) > canvas.width - 2 * _MARGIN:
        size -= 0.5
    x, y = (canvas.width - span(size)) / 2, canvas.height - 28
    canvas.panel((x, y - 18, span(size), 36), opacity=0.75)
    x += size * 0.7
    for name, *actions in _KEYS:
        for action in actions:
            x = canvas.key(keys.labels[action], x, y, size, action in keys.held) + size * 0.25
        x = canvas.text(name, x + size * 0.2, y, size, palette.INK_SOFT) + size
