"""The frost's part of `--check`: the real shaders against a float64 reference, on fake time.

The frost's tolerances and budgets are here. Only its time budget is in benchmarks/gpu.py.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from game.render import compute
from game.render.frost.filter import FrostFilter
from game.render.frost.history import SMOOTH_RADIUS, FrostHistory
from game.render.frost.passes import Frost
from game.render.gl import Context, Size, Target
from game.view.glass import Contact, GlassFrame, Sample

Stroke = list[tuple[float, float, float, float]]  # time, u, v, pressure
Field = NDArray[np.float64]  # channel, row from the top, column

TOLERANCE = 1e-3  # of the history, which runs from 0 to 1
DIFFUSION_TOLERANCE = 1e-2  # wider, as diffusion runs in ticks and the reference does not
COMPUTE_TOLERANCE = 0.25  # of a picture's 255 levels, on average

BUDGET_SIZE = (1280, 720)  # the picture that the budgets are for
HISTORY_BUDGET_MIB = 1
TARGETS_BUDGET_MIB = 32  # the frost's targets, the scene, the kept picture and the screen
TRAFFIC_BUDGET_MB = 48  # read and written in the costliest normal frame

SIZE = (96, 54)
DECAY = 0.2
DEPOSIT = 60.0
RADIUS = 0.06
DIFFUSION = 5e-4
RATES = (30, 60, 120, 144)
SECONDS = 1.0
# A slow drag that eases off, a flick and a rest. Their corners fall on frames at every rate.
STROKES: list[Stroke] = [
    [(0, 0.1, 0.2, 1.0), (2 / 6, 0.4, 0.5, 0.3), (3 / 6, 0.95, 0.8, 1.0)],
    [(4 / 6, 0.9, 0.1, 1.0), (5 / 6, -0.1, 0.9, 1.0)],
    [(5 / 6, 0.6, 0.85, 0.2), (1, 0.6, 0.85, 0.2)],
]
ACROSS = Sample(0.0, 0, Contact(0.0, 0.0, 1.0)), Sample(0.1, 0, Contact(1.0, 1.0, 1.0))


def frost_checks(ctx: Context) -> Iterator[tuple[str, bool]]:
    """A line on what each check measured against which limit, and whether it passed."""

    def within(name: str, error: float, limit: float = TOLERANCE) -> tuple[str, bool]:
        return f"{name}: differs by {error:.1e}, limit {limit:g}", error <= limit

    exact = reference(STROKES, SECONDS)
    plain = [wiped(ctx, rate) for rate in RATES]
    yield within("30, 60, 120 and 144 Hz agree", _between(plain))
    yield within("matches float64", _against(plain, exact))
    yield within("sparse equals full-field", _against([wiped(ctx, 60, sparse=False)], plain[1]), 0)

    spread = [wiped(ctx, rate, diffusion=DIFFUSION) for rate in RATES]
    error = _against(spread, reference(STROKES, SECONDS, DIFFUSION))
    yield within("with diffusion, the rates agree", _between(spread))
    yield within("with diffusion, matches float64", error, DIFFUSION_TOLERANCE)

    stamps = [wiped(ctx, rate, stamps=True) for rate in RATES]
    error = min(_between(stamps), _against(stamps, exact))
    found = f"differs by {error:.1e}, must exceed {TOLERANCE:g}"
    yield f"a stamp per frame fails (the control): {found}", error > TOLERANCE

    yield from _budgets(ctx)
    yield within("FrostFilter keeps pixels with no ice", _filter_error(ctx), 0)
    if compute.is_offered(ctx):
        error = _compute_error(ctx)
        yield within("the compute shader matches the fragment passes", error, COMPUTE_TOLERANCE)


def wiped(
    ctx: Context, rate: int, diffusion: float = 0.0, sparse: bool = True, stamps: bool = False
) -> Field:
    """The history after `STROKES`, sampled once a frame as a live pointer would be."""
    history = FrostHistory(ctx, SIZE, DECAY, DEPOSIT, RADIUS, diffusion, sparse=sparse)
    for frame in range(round(SECONDS * rate) + 1):
        t = frame / rate
        for finger, stroke in enumerate(STROKES):
            if stroke[0][0] <= t <= stroke[-1][0]:
                times, *columns = zip(*stroke, strict=True)
                u, v, pressure = (float(np.interp(t, times, column)) for column in columns)
                if stamps:  # the wrong way: as if the brush had stood here for the whole frame
                    history.lift(finger)
                    history.touch(max(t - 1 / rate, 0), u, v, pressure, finger)
                history.touch(t, u, v, pressure, finger)
            if t >= stroke[-1][0]:
                history.lift(finger)
        history.advance(t)
    field = np.array([history.read(0), history.read(1)], np.float64)
    history.release()
    return field


def reference(strokes: list[Stroke], until: float, diffusion: float = 0.0) -> Field:
    """The equation solved in float64, in steps so short that the brush barely moves in one."""
    width, height = SIZE
    y, x = (np.indices((height, width)) + 0.5) / height
    radii = np.array([RADIUS, SMOOTH_RADIUS * RADIUS])[:, None, None]
    h = np.zeros((2, height, width))
    for dt, (u, v, pressure) in _short_steps(strokes, until):
        distance2 = (x - u * width / height) ** 2 + (y - v) ** 2
        gain = DEPOSIT * pressure * np.maximum(1 - distance2 / radii**2, 0) ** 2
        settled = gain / (gain + DECAY)
        h = settled + (h - settled) * np.exp(-(gain + DECAY) * dt)
        if diffusion:
            wide = np.pad(h, ((0, 0), (1, 1), (1, 1)), "edge")
            around = wide[:, 2:, 1:-1] + wide[:, :-2, 1:-1] + wide[:, 1:-1, 2:] + wide[:, 1:-1, :-2]
            h += diffusion * dt * height**2 * (around - 4 * h)
    return h


def _short_steps(strokes: list[Stroke], until: float) -> Iterator[tuple[float, list[float]]]:
    """Each step's length, and the brush in the middle of it. Between strokes it has no pressure."""
    now = 0.0
    for start, end in [*(pair for stroke in strokes for pair in pairwise(stroke)), (None, None)]:
        rest = (start[0] if start else until) - now
        count = math.ceil(rest * 200)
        for _ in range(count):
            yield rest / count, [0.0, 0.0, 0.0]
        if start and end:
            count = math.ceil(400 * max(end[0] - start[0], math.dist(start[1:3], end[1:3])))
            for brush in np.linspace(start[1:], end[1:], 2 * count + 1)[1::2]:
                yield (end[0] - start[0]) / count, list(brush)
            now = end[0]


def _between(fields: list[Field]) -> float:
    return float(np.ptp(fields, axis=0).max())


def _against(fields: list[Field], exact: Field) -> float:
    return float(np.abs(np.array(fields) - exact).max())


def _filter_error(ctx: Context) -> float:
    """The most that any of the 256 levels changes: in the bare middle, and in a wiped corner."""
    frost = FrostFilter(ctx)
    picture = Target(ctx, (512, 512), "f1")
    shown = Target(ctx, (512, 512), "f1")
    levels = np.tile(np.arange(256, dtype=np.uint8).reshape(16, 16, 1), (32, 32, 4))
    picture.texture.write(levels.tobytes())
    for t in 0.0, 0.3:
        frost.draw(picture.texture, shown.framebuffer, t, pointer=(8, 504))
    pixels = np.frombuffer(shown.texture.read(), np.uint8).reshape(levels.shape)
    for owned in frost, picture, shown:
        owned.release()
    change = np.abs(pixels.astype(int) - levels)
    return float(max(change[:16, :16].max(), change[248:264, 248:264].max()))


def _compute_error(ctx: Context, size: Size = (320, 180)) -> float:
    """How far the two ways of drawing the ice differ. The game may use either."""
    frost = Frost(ctx, size)
    scene = Target(ctx, size, "f2")
    picture = Target(ctx, size, "f1")
    scene.texture.write(np.full(scene.bytes // 2, 0.05, np.float16).tobytes())
    frame = GlassFrame(time=0.1, growth=0.7, samples=ACROSS)
    frost.update(frame)
    drawn = []
    for computes in False, True:
        frost.compute.enabled = computes
        picture.texture.write(bytes(picture.bytes))
        frost.draw(scene.texture, picture.framebuffer, frame, (0.0, 0.0), scene_changed=True)
        drawn.append(np.frombuffer(picture.framebuffer.read(), np.uint8).astype(int))
    for owned in frost, scene, picture:
        owned.release()
    if not frost.compute.enabled:  # It did not compile, and the log says why.
        return math.inf
    return float(np.abs(drawn[0] - drawn[1]).mean())


def _budgets(ctx: Context) -> Iterator[tuple[str, bool]]:
    """Memory and traffic in the costliest normal frame: a new scene, and a wipe right across it."""
    frost = Frost(ctx, BUDGET_SIZE)
    scene = Target(ctx, BUDGET_SIZE, "f2")
    picture = Target(ctx, BUDGET_SIZE, "f1")
    frame = GlassFrame(time=0.1, growth=1.0, samples=ACROSS)
    frost.update(frame)
    frost.draw(scene.texture, picture.framebuffer, frame, (0.0, 0.0), scene_changed=True)
    counters = frost.counters
    for owned in frost, scene, picture:
        owned.release()

    targets_bytes = counters.bytes + scene.bytes + 2 * picture.bytes
    for name, found, unit, limit in (
        ("history's memory", counters.history_bytes / 2**20, "MiB", HISTORY_BUDGET_MIB),
        ("all targets' memory", targets_bytes / 2**20, "MiB", TARGETS_BUDGET_MIB),
        ("least traffic", (scene.bytes + counters.traffic_bytes) / 1e6, "MB", TRAFFIC_BUDGET_MB),
    ):
        size = "x".join(map(str, BUDGET_SIZE))
        yield f"{name} at {size}: {found:.1f} {unit}, limit {limit}", found <= limit
