"""What a frost frame costs, against the least that any HDR frame can cost on this GL.

    python benchmarks/frost.py [WIDTHxHEIGHT]

The cases take turns frame by frame, so that a busy machine slows them all alike. The floor is one
pass into an RGBA16F texture and one that tone-maps it. Its first pass stands in for the scene.
"""

import math
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from game.actions import Touch
from game.render.frost import Frost
from game.render.gl import Pass, Target, headless_context
from game.view.glass import Glass
from game.world.cold import ColdReading

FRAMES = 120


class Case:
    """One way of drawing frames. With no `celsius` the game is paused and a finger wipes."""

    def __init__(
        self, ctx, size, shrink=1, celsius=None, scene_moves=True, kept=False, diffusion=0.0
    ):
        inner = (size[0] // shrink, size[1] // shrink)
        self.scene, self.picture = Target(ctx, inner, "f2"), Target(ctx, inner, "f1")
        self.window = Target(ctx, size, "f1") if shrink > 1 else None
        self.paint = Pass(ctx, "frost/benchmark.frag", "SCENE")
        self.scale_up = Pass(ctx, "frost/benchmark.frag", "SCALE_UP")
        self.frost, self.glass = Frost(ctx, inner), Glass()
        self.glass.diffusion = diffusion
        self.celsius, self.scene_moves, self.kept = celsius, scene_moves, kept

    def draw(self, t):
        paused = self.celsius is None
        u, v = 0.5 + 0.4 * math.cos(3 * t), 0.5 + 0.3 * math.sin(5 * t)
        if paused:
            self.glass.handle(Touch(0, u, v, 1.0), t)
        reading = None if paused else ColdReading(self.celsius, 0, 0)
        self.glass.update(t, paused, reading, 0, 0, [(u, v, 0.1)] * 8)
        frame = self.glass.frame()
        self.frost.update(frame)
        if self.scene_moves:
            self.scene.framebuffer.use()
            self.paint.draw()
        scene, picture = self.scene.texture, self.picture.framebuffer
        self.frost.draw(scene, picture, frame, (0.0, 0.0), self.scene_moves, self.kept)
        if self.window:
            self.window.framebuffer.use()
            self.scale_up.draw(source=self.picture.texture)


def main():
    size = tuple(map(int, (sys.argv[1:] or ["1280x720"])[0].split("x")))
    ctx = headless_context()
    scene, picture = Target(ctx, size, "f2"), Target(ctx, size, "f1")
    paint, tone_map = (Pass(ctx, "frost/benchmark.frag", name) for name in ("SCENE", "TONE_MAP"))

    def floor(_):
        scene.framebuffer.use()
        paint.draw()
        picture.framebuffer.use()
        tone_map.draw(source=scene.texture)

    whole = Case(ctx, size)
    cases = {
        "the floor": floor,
        "wipe, scene redrawn": whole.draw,
        "wipe, scene kept": Case(ctx, size, scene_moves=False).draw,
        "wipe, scene and picture kept": Case(ctx, size, scene_moves=False, kept=True).draw,
        "wipe, scene kept, diffusion": Case(ctx, size, scene_moves=False, diffusion=2e-4).draw,
        "cold play at -15": Case(ctx, size, celsius=-15).draw,
        "cold play at -40": Case(ctx, size, celsius=-40).draw,
        "low: wipe, scene redrawn": Case(ctx, size, shrink=2).draw,
        "low: wipe, scene kept": Case(ctx, size, shrink=2, scene_moves=False).draw,
        "low: cold play at -40": Case(ctx, size, shrink=2, celsius=-40).draw,
    }
    taken_ms = {name: [] for name in cases}
    for t in (0, 1, *(3 + frame / 60 for frame in range(FRAMES))):
        for name, draw in cases.items():
            start = time.perf_counter()
            draw(t)
            ctx.finish()
            if t > 3:
                taken_ms[name].append(1000 * (time.perf_counter() - start))

    print(f"{ctx.info['GL_RENDERER']}, {size[0]}x{size[1]}")
    print(f"{'':30}{'p50 ms':>8}{'p95 ms':>8}{'floors':>8}")
    floor_ms = statistics.median(taken_ms["the floor"])
    for name, times in taken_ms.items():
        p50, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{name:30}{p50:8.2f}{p95:8.2f}{p50 / floor_ms:8.2f}")
    whole.frost.timed = True
    whole.draw(3 + FRAMES / 60)
    print(whole.frost.counters)


if __name__ == "__main__":
    main()
