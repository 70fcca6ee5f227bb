"""Every level at 144 simulated fps on a GPU. The limits are for a data-centre one."""

import statistics

from benchmarks.frames import baseline, playing, skip, timed_ms, winning, wiping
from benchmarks.timing import Row
from game.play import campaign
from game.render.gl import Size


def wiped_frame_ms(size: Size, *, computes: bool) -> float:
    with playing(campaign.PLAYGROUND, wiping(7), size, fps=144) as app:
        app.renderer.frost.compute.enabled = computes
        skip(app, 144 * 3)
        return statistics.median(timed_ms(app.frame) for _ in range(500))


def compute_row(size: Size) -> Row:
    """The frost as a compute shader and as a fragment shader, in turns."""
    turns = [
        (wiped_frame_ms(size, computes=True), wiped_frame_ms(size, computes=False))
        for _ in range(3)
    ]
    compute, fragment = map(statistics.median, zip(*turns, strict=True))
    return Row(
        f"{size[0]}x{size[1]}, median: a wipe by compute", compute, fragment, "fragment", "ms"
    )


def rows() -> list[Row]:
    found = []
    for size, limit in ((1920, 1080), 2.0), ((3840, 2160), 4.2):
        runs = {level: (level, winning(level), 0) for level in campaign.ALL}
        runs["the frosted pause"] = campaign.PLAYGROUND, wiping(12), 3
        for name, (level, script, skipped_seconds) in runs.items():
            with playing(level, script, size, fps=144) as app:
                skip(app, 144 * skipped_seconds)
                frames_ms = []
                while app.now_ns < script[-1].at_ns:
                    frames_ms.append(timed_ms(app.frame))
                lean = baseline(app.backend.ctx, size)
                baseline_ms = statistics.median(timed_ms(lean) for _ in range(50))
            p99 = statistics.quantiles(frames_ms, n=100)[-1]
            work = f"{size[0]}x{size[1]}, p99: {name}"
            found.append(Row(work, p99, baseline_ms, "the baseline", "ms", limit))
        found.append(compute_row(size))
    return found
