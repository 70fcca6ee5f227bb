"""The lab's figures: the clock's, the frame's and the frost's. Passes take real time."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from game.actions import Action
from game.lab.layout import SOLID
from game.lab.swap import swapped
from game.play.director import FAST_FORWARD
from game.play.game import Game
from game.render.frost import Frost
from game.render.gl import Context
from game.render.renderer import Renderer
from game.scripting.report import Report, percentiles
from game.view import palette
from game.view.canvas import RIGHT, Box, Canvas
from game.view.draw import EnergyBar
from game.view.glass import Glass

Figures = list[tuple[str, str]]
"""Captions with their values. One with no value is a heading."""

TIMES = "\N{MULTIPLICATION SIGN}"
_ROW_HEIGHT, _HEADING_HEIGHT = 17, 24
_RECENT_FRAMES = 120


def clock_figures(
    game: Game, effect_time: float, speed: float, steps: int, bar: EnergyBar
) -> Figures:
    clock = game.clock
    fast = Action.FAST_FORWARD in game.director.held
    factors = {
        "slider": speed,
        "option": game.store.settings.game_speed,
        "fast": FAST_FORWARD if fast else 1,
        "hold": min((hold.scale for hold in clock.holds), default=1),
    }
    parts = [f"{name} {value:g}" for name, value in factors.items() if value != 1]
    parts += ["paused"] * clock.paused
    scale = f"{clock.effective_scale:.3g}"
    return [
        ("CLOCK", ""),
        ("Real time", f"{clock.real_time:.2f} s"),
        ("World time", f"{clock.world_time:.2f} s"),
        ("Effect time", f"{effect_time:.2f} s"),
        ("Dropped time", f"{clock.dropped_time:.2f} s"),
        ("Scale", f"{f' {TIMES} '.join(parts)} = {scale}" if parts else scale),
        ("Accumulator", f"{clock.accumulator_us} of {clock.fixed_step_us} µs"),
        ("Alpha", f"{clock.alpha:.2f}"),
        ("Steps this frame", str(steps)),
        ("Flow offset", "{:.2f}, {:.2f}".format(*bar.offset)),
    ]


def frame_figures(report: Report, fps: float, pass_ms: dict[str, float]) -> Figures:
    work = percentiles(report.frame_ms[-_RECENT_FRAMES:])
    scene, frost, output, hud = (f"{pass_ms.get(name, 0):.1f}" for name in PASSES)
    return [
        (f"FRAME, AT {fps:.0f} FPS", ""),
        ("Work p50 / p95", f"{work['p50']:.1f} / {work['p95']:.1f} ms"),
        ("Passes: scene / frost", f"{scene} / {frost} ms"),
        ("Passes: output / HUD", f"{output} / {hud} ms"),
    ]


def frost_figures(glass: Glass, frost: Frost) -> Figures:
    heading, count = "FROST: " + glass.view.replace("_", " ").upper(), frost.counters
    return [
        (heading + ", HELD" * glass.history_paused, ""),
        ("Events / texels", f"{count.events} / {count.texels}"),
        ("Bins / fullest", f"{count.bins} / {count.fullest_bin}"),
        ("Memory / traffic", f"{count.bytes / 1e6:.0f} / {count.traffic_bytes / 1e6:.0f} MB"),
    ]


def height_of(rows: int, headings: int) -> float:
    return rows * _ROW_HEIGHT + headings * _HEADING_HEIGHT + 14


def draw_figures(canvas: Canvas, panel: Box, figures: Figures) -> None:
    left, top, width, _ = panel
    canvas.panel(panel, opacity=SOLID)
    y = top - 4
    for caption, value in figures:
        y += _ROW_HEIGHT if value else _HEADING_HEIGHT
        if value:
            end = canvas.text(caption, left + 14, y, 12, palette.INK_SOFT)
            right, size = left + width - 14, 12.0
            while size > 6 and canvas.measure(value, size, bold=True) > right - end - 8:
                size -= 1
            canvas.text(value, right, y, size, bold=True, align=RIGHT)
        else:
            canvas.heading(caption, left + 14, left + width - 14, y)


PASSES = "scene", "frost", "output", "hud"


@contextmanager
def timing_passes(renderer: Renderer, ctx: Context, pass_ms: dict[str, float]) -> Iterator[None]:
    """Fill `pass_ms` from the frame drawn inside. It waits for the GL, so use it seldom."""

    def timed(name: str, draw: Callable[..., object]) -> Callable[..., object]:
        def draw_and_wait(*args: object, **options: object) -> object:
            ctx.finish()
            start, others_ms = time.perf_counter(), sum(pass_ms.values())
            result = draw(*args, **options)
            ctx.finish()
            inside_ms = sum(pass_ms.values()) - others_ms  # One pass may call another.
            pass_ms[name] += 1000 * (time.perf_counter() - start) - inside_ms
            return result

        return draw_and_wait

    pass_ms.update(dict.fromkeys(PASSES, 0.0))
    with ExitStack() as swaps:
        for name, owner, method in (
            ("scene", renderer.scenery, "draw"),
            ("frost", renderer.frost, "update"),
            ("frost", renderer.frost, "draw"),
            ("hud", renderer.layers, "draw"),
            ("output", renderer, "draw"),  # all that is left
        ):
            swaps.enter_context(swapped(owner, method, timed(name, getattr(owner, method))))
        yield
