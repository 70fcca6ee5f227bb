"""Draws docs/images/timeline.svg from a run of the real clock, on fake time.

Run `python -m scripts.draw_timeline` from the repository's root.
"""

from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from dashclock import Clock, FakeTime

PICTURE = Path(__file__).parents[1] / "docs/images/timeline.svg"
END_MS = 1200
STALL_MS = (800, 1100)
WIDTH, HEIGHT = 960, 470
LEFT, RIGHT = 130, 925  # the plot's edges
NIGHT = "#0a1428"
GRID = "#1e3a68"
TEXT = "#dce8fa"
DIM = "#8ba3c9"
CYAN = "#1ad1eb"
AMBER = "#ffb347"
VIOLET = "#a394ff"
ROSE = "#ff7a90"


@dataclass
class Run:
    """All moments are real milliseconds."""

    frames: list[float] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)
    world_ms: list[float] = field(default_factory=list)  # at each real millisecond
    states: list[set[str]] = field(default_factory=list)  # likewise


def play(fps: int) -> Run:
    time = FakeTime()
    run = Run()
    clock = Clock(fixed_step_us=10_000, now=time)
    dropped = 0.0

    def step() -> None:
        run.steps.append(clock.real_time * 1000)
        if clock.steps == 16:
            clock.hitstop()

    def sample() -> None:
        nonlocal dropped
        state = {"slow motion" if hold.scale else "hitstop" for hold in clock.holds}
        state |= {"pause"} if clock.paused else set()
        state |= {"dropped"} if clock.dropped_time > dropped else set()
        dropped = clock.dropped_time
        run.states.append(state)
        run.world_ms.append(clock.world_time * 1000)

    clock.schedule_real(0.12, lambda: clock.slow_motion(0.3, seconds=0.46))
    clock.schedule_real(0.44, clock.pause)
    clock.schedule_real(0.58, clock.resume)
    clock.schedule_real(0.001, sample, repeat=True)
    sample()
    for frame in range(END_MS * fps // 1000 + 1):
        ms = frame * 1000 / fps
        if not STALL_MS[0] < ms < STALL_MS[1]:
            run.frames.append(ms)
            time.ns = round(ms * 1e6)
            clock.tick(step)
    return run


def x_of(ms: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * ms / END_MS, 1)


def text(x: float, y: float, words: str, colour: str = DIM, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}" text-anchor="{anchor}">{words}</text>'


def ticks(moments: list[float], y: int, colour: str, height: int = 16) -> str:
    path = "".join(f"M{x_of(ms):g} {y}v{height}" for ms in moments)
    return f'<path d="{path}" stroke="{colour}" stroke-width="1.5"/>'


def bars(run: Run) -> list[str]:
    """A labelled bar for each stretch of a state, with its shadow down the picture."""
    shapes = []
    lanes = [("slow motion", CYAN, 22), ("hitstop", AMBER, 50), ("pause", VIOLET, 50)]
    for name, colour, y in [*lanes, ("dropped", ROSE, 50)]:
        moments = [ms for ms, state in enumerate(run.states) if name in state]
        left, right = x_of(moments[0]), x_of(moments[-1] + 1)
        box = f'<rect x="{left:g}" y="{y}" width="{right - left:.1f}" fill="{colour}"'
        shapes += [f'{box} height="{420 - y}" opacity="0.09"/>', f'{box} height="22" rx="4"/>']
        shapes.append(text((left + right) / 2, y + 15.5, name, NIGHT))
    return shapes


def curve(run: Run) -> list[str]:
    def y_of(world_ms: float) -> float:
        return round(295 - world_ms * 0.36, 1)

    shapes = [text(LEFT - 14, 100, "world time", TEXT, "end")]
    for ms in 0, 200, 400:
        shapes.append(f'<path d="M{LEFT} {y_of(ms):g}H{RIGHT}" stroke="{GRID}"/>')
        shapes.append(text(LEFT - 14, y_of(ms) + 4, f"{ms} ms", DIM, "end"))
    corners = [0]
    ms = 0
    slopes = (round(run.world_ms[n + 1] - run.world_ms[n], 2) for n in range(END_MS))
    for slope, stretch in groupby(slopes):
        start = ms
        ms += len(list(stretch))
        corners.append(ms)
        if ms - start > 40:
            middle = (start + ms) // 2
            shapes.append(text(x_of(middle), y_of(run.world_ms[middle]) - 16, f"{slope:g}x", TEXT))
    points = " ".join(f"{x_of(ms):g},{y_of(run.world_ms[ms]):g}" for ms in corners)
    return [
        *shapes,
        f'<polyline points="{points}" fill="none" stroke="{CYAN}" stroke-width="2.5"/>',
    ]


def draw() -> str:
    slow = play(30)
    fast = play(120)
    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}" rx="10" fill="{NIGHT}"/>']
    shapes += bars(slow) + curve(slow)
    for y, fps, run in (316, 30, slow), (374, 120, fast):
        shapes += [text(LEFT - 14, y + 12, f"frames, {fps} fps", TEXT, "end")]
        shapes += [text(LEFT - 14, y + 34, "steps", CYAN, "end")]
        shapes += [ticks(run.frames, y, DIM), ticks(run.steps, y + 22, CYAN)]
    shapes.append(text(x_of(sum(STALL_MS) / 2), 328, "a stall: one long frame"))
    shapes.append(text(LEFT - 24, 446, "real time", TEXT, "end"))
    shapes += [text(x_of(ms), 446, f"{ms} ms") for ms in range(0, END_MS + 1, 200)]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
    return "\n".join([f'{head} font-family="sans-serif" font-size="13">', *shapes, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(draw(), "utf-8")
