"""What the lab costs the host each frame, open against closed, in the real loop.

    python benchmarks/lab.py [WIDTHxHEIGHT]

Open and closed take turns, so that a busy machine slows both alike. Host time is this thread's CPU
time. A software GL sets up its triangles on this thread too, so the driver's share is shown apart.
"""

import statistics
import sys
import time
from pathlib import Path

import moderngl

sys.path.insert(0, str(Path(__file__).parents[1]))
from game.actions import Action, Press, Release
from game.app import App
from game.files.levels import find_level, load_level
from game.files.store import Store
from game.hosts import Headless, at_rate
from game.lab.swap import swapped
from game.lab.timeline import SECONDS

FPS, ROUNDS, FRAMES = 60, 8, 60


def tap(app, action):
    app.lab.handle(Press(action))
    app.lab.handle(Release(action))


def main():
    size = tuple(map(int, (sys.argv[1:] or ["1280x720"])[0].split("x")))
    path = find_level("playground")
    level = load_level(path)
    app = App(Headless(size, at_rate(FPS), "low"), level, Store())
    app.stage.flow.open(path, level)
    render, in_driver_ms = moderngl.VertexArray.render, []

    def timed_render(*args, **options):
        start = time.thread_time()
        render(*args, **options)
        in_driver_ms.append(1000 * (time.thread_time() - start))

    taken = {"closed": [], "open": []}
    with swapped(moderngl.VertexArray, "render", timed_render):
        for _ in range(ROUNDS):
            for times in taken.values():
                app.host.visible = False  # Fill the timeline, with a hold in it, without drawing.
                tap(app, Action.SLOW_MOTION)
                for _ in range(round(SECONDS * FPS)):
                    app.frame()
                app.host.visible = True
                app.frame()
                for _ in range(FRAMES):
                    in_driver_ms.clear()
                    app.frame()
                    host_ms = app.report.host_ms[-1]
                    times.append((host_ms, host_ms - sum(in_driver_ms)))
                tap(app, Action.LAB)

    print(f"{app.report.renderer}, {size[0]}x{size[1]}, {FPS} fps; host ms a frame")
    print(f"{'':26}{'closed':>8}{'open':>8}{'extra':>8}{'ratio':>8}")
    for column, part in enumerate(("all", "outside draw calls")):
        for name, average in ("p50", statistics.median), ("mean", statistics.fmean):
            closed, opened = (average(row[column] for row in times) for times in taken.values())
            figures = closed, opened, opened - closed, opened / closed
            print(f"{part + ', ' + name:26}" + "".join(f"{figure:8.2f}" for figure in figures))
    app.close()


if __name__ == "__main__":
    main()
