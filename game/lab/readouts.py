"""The lab's figures: the run's, the clock's, the frame's and the frost's."""

from collections.abc import Sequence

from dashclock import FrameTimes
from dashclock.timeline import Frame
from game.actions import Action
from game.backends import Backend
from game.lab.layout import SOLID, readouts_box
from game.lab.timeline import hold_name
from game.play.director import FAST_FORWARD
from game.play.game import Game
from game.render.renderer import Renderer
from game.scripting.report import percentiles
from game.view import palette
from game.view.draw import Layer
from game.view.glass import Glass
from game.view.interface.canvas import RIGHT, Box, Canvas
from game.view.interface.hud import in_seconds, world_seconds, world_speed

Figures = list[tuple[str, str]]
"""Captions with their values. One with no value is a heading."""

TIMES = "\N{MULTIPLICATION SIGN}"
_ROW_HEIGHT = 17
_HEADING_HEIGHT = 23
_WAY_BACK = "{frost_view} next frost view, or {lab} twice for the game"


def run_figures(game: Game) -> Figures:
    """The HUD's three figures, and what the speed is made of."""
    run = game.mode.run
    factors = _speed_factors(game)
    speed = f" {TIMES} ".join(f"{name} {value:g}" for name, value in factors.items())
    if len(factors) != 1:
        speed += " = " * bool(factors) + f"{world_speed(game.clock, run):.3g}"
    return [
        ("THIS RUN", ""),
        ("Real time", in_seconds(game.director.real_seconds)),
        ("World time", in_seconds(world_seconds(run))),
        ("Speed", speed),
    ]


def _speed_factors(game: Game) -> dict[str, float]:
    """Those that are not 1, by name. Of the holds, only the slowest counts."""
    run = game.mode.run
    factors = {
        "slider": game.director.extra_speed,
        "option": game.store.settings.game_speed,
        "fast": FAST_FORWARD if Action.FAST_FORWARD in game.director.held else 1,
    }
    if hold := min(game.clock.holds, key=lambda hold: hold.scale, default=None):
        factors[hold_name(run, hold)] = hold.scale
    if run.rewinding:
        factors["rewind"] = run.state.step - run.previous.step  # 0 with nothing left to undo
    if game.clock.paused:
        factors["paused"] = 0
    return {name: value for name, value in factors.items() if value != 1}


def clock_figures(game: Game, effect_time: float, frames: Sequence[Frame]) -> Figures:
    clock = game.clock
    return [
        ("CLOCK", ""),
        ("Steps this frame", str(frames[-1].steps if frames else 0)),
        ("Accumulator", f"{clock.accumulator_us} of {clock.fixed_step_us} µs"),
        ("Alpha", f"{clock.alpha:.2f}"),
        ("Dropped time", f"{clock.dropped_time:.2f} s"),
        ("Effect time", f"{effect_time:.2f} s"),
        ("Flow offset", "{:.2f}, {:.2f}".format(*game.energy_bar().offset)),
    ]


def frame_figures(
    backend: Backend, frames: Sequence[Frame], recent: Sequence[FrameTimes]
) -> Figures:
    fps = len(frames) / sum(frame.seconds for frame in frames) if frames else 0
    work = percentiles([1000 * times.work for times in recent])
    lag = percentiles([1000 * times.input_lag for times in recent])
    period = backend.pacing and backend.pacing.pacer.period
    return [
        (f"FRAME, AT {fps:.0f} FPS", ""),
        ("Work p50 / p95", f"{work['p50']:.1f} / {work['p95']:.1f} ms"),
        ("Input lag p50 / p95", f"{lag['p50']:.1f} / {lag['p95']:.1f} ms"),
        ("Display period", f"{1000 * period:.2f} ms" if period else "not locked"),
        ("Even frames", f"{_even_share(frames):.0%}"),
    ]


def graphics_figures(pass_ms: dict[str, float]) -> Figures:
    return [
        ("GRAPHICS", ""),
        _passes(pass_ms, "scene", "output"),
        _passes(pass_ms, "copy", "hud"),
    ]


def _even_share(frames: Sequence[Frame]) -> float:
    """The share of frames whose dt is within 2% of the median."""
    lengths = sorted(frame.seconds for frame in frames) or [1.0]
    median = lengths[len(lengths) // 2]
    return sum(abs(length - median) <= 0.02 * median for length in lengths) / len(lengths)


def frost_figures(glass: Glass, renderer: Renderer) -> Figures:
    heading = "FROST: " + glass.view.replace("_", " ").upper()
    count = renderer.frost.counters
    return [
        (heading + ", HELD" * glass.history_paused, ""),
        ("Events / texels", f"{count.events} / {count.texels}"),
        ("Bins / fullest", f"{count.bins} / {count.fullest_bin}"),
        ("Memory / traffic", f"{count.bytes / 1e6:.0f} / {count.traffic_bytes / 1e6:.0f} MB"),
        _passes(renderer.timer.ms, "history", "composite"),
        _passes(renderer.timer.ms, "shrink", "blur_x", "blur_y"),
    ]


def _passes(pass_ms: dict[str, float], *names: str) -> tuple[str, str]:
    caption = "/".join(names).replace("_", " ").capitalize()
    return caption, " / ".join(f"{pass_ms.get(name, 0):.1f}" for name in names) + " ms"


def frost_caption(game: Game, renderer: Renderer) -> Layer:
    """The frost's counters alone, for when the lab is closed."""
    canvas = Canvas(game.size, game.typeface)
    figures = frost_figures(game.glass, renderer)[:-2]
    draw_figures(canvas, readouts_box(height_of(figures)), figures)
    width = canvas.prose_width(_WAY_BACK, 14, game.labels) + 32
    canvas.panel(((canvas.width - width) / 2, canvas.height - 100, width, 38))
    canvas.prose(_WAY_BACK, canvas.width / 2, canvas.height - 81, 14, game.labels)
    return canvas.layer


def height_of(figures: Figures) -> float:
    return sum(_ROW_HEIGHT if value else _HEADING_HEIGHT for _, value in figures) + 14


def draw_figures(canvas: Canvas, panel: Box, figures: Figures) -> None:
    left, top, width, _ = panel
    canvas.panel(panel, opacity=SOLID)
    y = top - 4
    for caption, value in figures:
        y += _ROW_HEIGHT if value else _HEADING_HEIGHT
        if value:
            end = canvas.text(caption, left + 14, y, 12, palette.INK_SOFT)
            right = left + width - 14
            size = 12.0
            while size > 6 and canvas.measure(value, size, bold=True) > right - end - 8:
                size -= 1
            canvas.text(value, right, y, size, bold=True, align=RIGHT)
        else:
            canvas.heading(caption, left + 14, left + width - 14, y)
