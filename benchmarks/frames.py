"""What the real game's frames cost, headless, against the baseline.

The baseline is the least that any HDR frame can cost: one pass into an RGBA16F texture and one that
tone-maps it. Each frame takes its turn with the baseline, so a busy machine slows both alike.
"""

import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.timing import Row
from game import gc_control
from game.actions import Action, Press, Touch
from game.app import App
from game.backends import Headless, at_rate
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.render.gl import Context, Pass, Size, Target
from game.resources import ASSETS
from game.saves.store import Store
from game.scripting.scripts import Line, TakeSample, load_script

SIZE = 1280, 720
SECOND = 10**9
BASELINE_SHADER = str(Path(__file__).absolute().with_name("baseline.frag"))


def timed_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def baseline(ctx: Context, size: Size, kind: str = "TONE_MAP") -> Callable[[], None]:
    scene = Target(ctx, size, "f2")
    picture = Target(ctx, size, "f1")
    paint = Pass(ctx, BASELINE_SHADER)
    tone_map = Pass(ctx, BASELINE_SHADER, kind)

    def draw() -> None:
        scene.framebuffer.use()
        paint.draw()
        picture.framebuffer.use()
        tone_map.draw(source=scene.texture)
        ctx.finish()

    draw()
    return draw


def winning(level: str) -> list[Line]:
    lines = load_script(ASSETS / "scripts" / f"{level}.txt")
    return [line for line in lines if not isinstance(line.what, TakeSample)]


def wiping(seconds: int) -> list[Line]:
    """A pause, and a finger that sweeps the whole glass from its third second on."""
    times = [3 + n / 30 for n in range(30 * (seconds - 3) + 1)]
    sweep = [(t, 0.5 + 0.4 * math.cos(3 * t), 0.5 + 0.3 * math.sin(5 * t)) for t in times]
    touches = [Line(round(t * SECOND), Touch(-1, u, v, 1.0)) for t, u, v in sweep]
    return [Line(0, Press(Action.PAUSE)), *touches]


@contextmanager
def playing(
    level: str, script: list[Line], size: Size = SIZE, quality: str = "high", fps: int = 60
) -> Iterator[App]:
    path = find_level(level)
    backend = Headless(size, at_rate(fps), quality)
    loaded = load_level(path)
    with closing(backend), closing(App(backend, loaded, Store(), script)) as app:
        app.game.playthrough.open(path, loaded, built_in=True)
        app.frame()
        app.renderer.warm_up()
        gc_control.freeze()
        yield app


def skip(app: App, frames: int) -> None:
    app.backend.visible = False
    for _ in range(frames):
        app.frame()
    app.backend.visible = True


def against_baseline(name: str, frames_ms: list[float], baselines_ms: list[float]) -> Row:
    baseline_ms = statistics.median(baselines_ms)
    return Row(name, statistics.median(frames_ms), baseline_ms, "the baseline", "ms")


def play_rows() -> list[Row]:
    """Every 24th frame of each level's winning run, sorted by whether it has frost."""
    frames: dict[bool, list[float]] = {False: [], True: []}
    baselines = []
    textbook = []
    for level in campaign.ALL:
        script = winning(level)
        with playing(level, script) as app:
            lean = baseline(app.backend.ctx, SIZE)
            usual = baseline(app.backend.ctx, SIZE, "TEXTBOOK")
            while app.now_ns < script[-1].at_ns:
                skip(app, 22)
                app.frame()
                frames[app.game.director.run.state.millicelsius < 0].append(timed_ms(app.frame))
                baselines.append(timed_ms(lean))
                textbook.append(timed_ms(usual))
    return [
        against_baseline("A frame of play, high", frames[False], baselines),
        against_baseline("A frame of play in the cold, high", frames[True], baselines),
        against_baseline("(The baseline with a filtered read and pow)", textbook, baselines),
    ]


def wipe_row(quality: str) -> Row:
    with playing(campaign.PLAYGROUND, wiping(7), quality=quality) as app:
        skip(app, 180)
        lean = baseline(app.backend.ctx, SIZE)
        frames, baselines = zip(
            *((timed_ms(app.frame), timed_ms(lean)) for _ in range(240)), strict=True
        )
    return against_baseline(f"A frost frame with a moving wipe, {quality}", [*frames], [*baselines])


def still_pause_row() -> Row:
    with playing(campaign.PLAYGROUND, [Line(0, Press(Action.PAUSE))]) as app:
        skip(app, 180)
        app.frame()  # draws the scene
        app.frame()  # keeps the picture
        passes = [app.frame() or app.renderer.frost.counters.passes for _ in range(60)]
    return Row("Frost passes in a second of a still pause", sum(passes), None, "", "", 0)


def rows() -> list[Row]:
    return [*play_rows(), wipe_row("high"), wipe_row("low"), still_pause_row()]
