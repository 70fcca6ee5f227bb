"""What the lab costs the host each frame, open against closed, in the real loop.

Open and closed take turns, so that a busy machine slows both alike.
"""

import statistics

from benchmarks.frames import playing, skip
from benchmarks.timing import Row
from game.actions import Action, Press, Release
from game.lab.timeline import SECONDS
from game.play import campaign

FPS, ROUNDS, FRAMES = 60, 8, 60


def tap(app, action):
    app.lab.handle(Press(action))
    app.lab.handle(Release(action))


def rows() -> list[Row]:
    closed_ms, open_ms = [], []
    with playing(campaign.PLAYGROUND, []) as app:
        for _ in range(ROUNDS):
            for times_ms in closed_ms, open_ms:
                tap(app, Action.SLOW_MOTION)
                skip(app, round(SECONDS * FPS))  # Fill the timeline, with a hold in it.
                for _ in range(FRAMES + 1):
                    app.frame()
                times_ms += app.report.host_ms[-FRAMES:]
                tap(app, Action.LAB)
    extra_ms = statistics.fmean(open_ms) - statistics.fmean(closed_ms)
    return [Row("The open lab's extra host time, mean", extra_ms, None, "", "ms", 0.5)]
