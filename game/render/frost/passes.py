"""The frost's passes: history, blur, and the composite that is also the output transform.

It has no clock: each `GlassFrame` says what the real time is.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import moderngl
import numpy as np

from game.actions import Touch
from game.render.frost import crystals
from game.render.frost.history import FrostHistory
from game.render.frost.strokes import TILE
from game.render.frost.unbind import release_targets
from game.render.gl import Context, Pass, Size, Target
from game.view.glass import MAX_CLEARINGS, Clearing, FrostView, GlassFrame, Sample

HISTORY_SHRINK = 4
BLUR_ROWS = 90  # fixed, so that the blur is the same part of the picture at every size
BRUSH_RADIUS = 0.07
BRUSH_DEPOSIT = 120.0  # a flick still wipes through the spines
MELTS_WEAKEST = 0.04  # of history. At a decay of 0.2 the last ice is back after 16 s
FULL_GROWTH = 0.5 + crystals.LAG + 0.12  # the middle of the picture, its weakest ice, and its veil


_CONSTANTS = (f"LAG {crystals.LAG}", f"MELTS_WEAKEST {MELTS_WEAKEST}", f"BLUR_ROWS {BLUR_ROWS}.0")


@dataclass(frozen=True, slots=True)
class Counters:
    """The last `update`, and the `draw` after it."""

    events: int
    bins: int
    fullest_bin: int
    texels: int
    passes: int
    history_bytes: int
    bytes: int  # of all the frost's targets, the history's among them
    traffic_bytes: int  # the least that the passes can read and write
    pass_ms: dict[str, float] | None


class Frost:
    """Drawing leaves blending off. Shaders and targets are made when they are first needed."""

    def __init__(self, ctx: Context, size: Size) -> None:
        self.timed = False  # waits for the GL round each pass, so it slows the frame
        self._ctx = ctx
        self._size = size
        self.history = FrostHistory(
            ctx, _history_size(size), deposit=BRUSH_DEPOSIT, radius=BRUSH_RADIUS
        )
        self._shaders: dict[tuple[str, ...], Pass] = {}
        self._targets: _Targets | None = None
        self._frame = GlassFrame()
        self._look: object = None
        self._blurred_with: tuple[Clearing, ...] | None = None  # None: there is no blur to keep
        self._passes = self._traffic_bytes = 0
        self._pass_ms: dict[str, float] = {}
        crystals.sheet()

    @property
    def counters(self) -> Counters:
        stats = self.history.stats
        return Counters(
            events=stats.events,
            bins=stats.bins,
            fullest_bin=stats.fullest_bin,
            texels=stats.texels,
            passes=stats.passes + self._passes,
            history_bytes=stats.bytes,
            bytes=stats.bytes + sum(target.bytes for target in self._targets or ()),
            traffic_bytes=2 * 8 * stats.texels + self._traffic_bytes,
            pass_ms=dict(self._pass_ms) if self.timed else None,
        )

    def resize(self, size: Size) -> None:
        """Follow the scene to another size. The wipes are forgotten."""
        if size != self._size:
            self.history.resize(_history_size(size))
            self._size = size
            self._release_targets()

    def release(self) -> None:
        self.history.release()
        self._release_targets()
        while self._shaders:
            self._shaders.popitem()[1].release()

    def warm_up(self, scene: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        """Spend now, while nothing is played, what the first frost would spend on compiling.

        Drivers compile at the first draw, so this draws: over `target`, and forgetting any wipes.
        """
        stroke = tuple(Sample(t, Touch(0, 0.5, 0.5, 1.0)) for t in (0.0, 1.0))
        for t, samples in ((0.0, ()), (1.0, stroke)):
            paused = GlassFrame(t, growth=0.01, samples=samples, epoch=-1)
            self.update(paused)
            for frame in (paused, GlassFrame(t, chill=0.01, clearings=((0.5, 0.5, 0.1),))):
                self.draw(scene, target, frame, (0.0, 0.0), scene_changed=False)
        self.update(GlassFrame())

    def update(self, frame: GlassFrame) -> bool:
        """Bring the history up to `frame`, and say whether the ice now looks any different."""
        if frame == self._frame and frame.samples:
            return False
        self._passes = self._traffic_bytes = 0
        self._pass_ms = {}
        with self._timing("history"):
            if frame.epoch != self._frame.epoch:
                self.history.reset()
            self.history.diffusion = frame.diffusion
            for t, event in frame.samples:
                if isinstance(event, Touch):
                    self.history.touch(t, event.u, event.v, event.pressure, event.finger)
                else:
                    self.history.lift(event.finger)
            self.history.advance(frame.time)
        self._frame = frame
        if not frame.visible:
            self._blurred_with = None  # nobody will say so if the scene changes meanwhile

        wipes = None
        if self._wiped or frame.view is not FrostView.FINAL:
            wipes = (frame.time, self.history.generation, frame.samples)
        look = (frame.growth, frame.chill, frame.clearings, frame.view, wipes)
        before, self._look = self._look, look if frame.visible else None
        return self._look != before

    def draw(
        self,
        scene: moderngl.Texture,
        target: moderngl.Framebuffer,
        frame: GlassFrame,
        mood: tuple[float, float],
        scene_changed: bool,
    ) -> None:
        """Fill `target`, in display colours, with the linear `scene` as seen through the glass."""
        if 0 in self._size:
            return
        self._ctx.enable_only(moderngl.NOTHING)
        targets = self._targets or self._make_targets()
        if scene_changed or frame.clearings != self._blurred_with:
            self._blur(scene, targets, frame.clearings)
        uniforms: dict[str, object] = {
            "scene": scene,
            "blurred": targets.blur_y.texture,
            "crystals": targets.field.texture,
            "history": self.history.texture,
            "fade": self.history.fade,
            "heights": self._heights,
            "growth": frame.growth * FULL_GROWTH,
            "chill": frame.chill * FULL_GROWTH,
            "mood": mood,
        }
        target.use()
        with self._timing("composite"), _filtered(scene, moderngl.NEAREST):
            if frame.view is FrostView.FINAL:
                self._composite(target, frame, uniforms)
            else:
                self._show(frame.view, targets, uniforms)
        read = targets.blur_y.bytes + targets.field.bytes + 8 * math.prod(self.history.size)
        self._count(read + (8 + 4) * math.prod(self._size))

    @property
    def _heights(self) -> tuple[float, float]:
        return self._size[0] / self._size[1], 1.0

    @property
    def _wiped(self) -> bool:
        return self.history.ceiling > MELTS_WEAKEST

    def _make_targets(self) -> "_Targets":
        width, height = self._size
        small = (min(math.ceil(BLUR_ROWS * width / height), width), min(BLUR_ROWS, height))
        self._targets = _Targets(
            Target(self._ctx, self._size, "f1"), *(Target(self._ctx, small, "f4") for _ in range(2))
        )
        for target in self._targets:
            target.texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        crystals.fit(self._ctx, self._shader("fit"), self._targets.field)
        return self._targets

    def _release_targets(self) -> None:
        release_targets(self._ctx, *self._targets or ())
        self._targets = self._look = self._blurred_with = None

    def _blur(
        self, scene: moderngl.Texture, targets: "_Targets", clearings: tuple[Clearing, ...]
    ) -> None:
        """The scene is opaque, so the blur has no alpha to weigh."""
        _, blur_x, blur_y = targets
        circles = np.full((MAX_CLEARINGS, 3), -100.0, np.float32)
        for circle, (u, v, radius) in zip(circles, clearings, strict=False):
            circle[:] = (u * self._heights[0], 1 - v, radius)
        with self._timing("shrink"), _filtered(scene, moderngl.LINEAR):
            blur_y.framebuffer.use()
            taps = math.ceil(scene.height / blur_y.size[1] / 2)
            self._shader("shrink", f"TAPS {taps}").draw(scene=scene, size=blur_y.size)
            self._count(8 * math.prod(scene.size) + blur_y.bytes)
        for name, source, result, axis, defines in (
            ("blur_x", blur_y, blur_x, (1, 0), []),
            ("blur_y", blur_x, blur_y, (0, 1), ["COLD"] * bool(clearings)),
        ):
            with self._timing(name):
                result.framebuffer.use()
                self._shader("blur", *defines).draw(
                    source=source.texture,
                    axis=axis,
                    clearings=circles.tobytes(),
                    heights=self._heights,
                )
                self._count(source.bytes + result.bytes)
        self._blurred_with = clearings

    def _composite(
        self, target: moderngl.Framebuffer, frame: GlassFrame, uniforms: dict[str, object]
    ) -> None:
        """Each fetch is dear without a GPU, so no pixel pays for what it cannot show."""
        defines = ["COLD"] * (frame.chill > frame.growth) + ["WIPED"] * self._wiped
        ice = self._shader("composite", *defines)
        width, height = self._size
        band = math.ceil(max(frame.growth, frame.chill) * FULL_GROWTH * height / 2) * 2
        if 2 * band >= min(width, height):
            ice.draw(**uniforms)
            return
        middle = height - 2 * band
        for shader, box in (
            (ice, (0, 0, width, band)),
            (ice, (0, height - band, width, band)),
            (ice, (0, band, band, middle)),
            (ice, (width - band, band, band, middle)),
            (self._shader("composite", "BARE"), (band, band, width - 2 * band, middle)),
        ):
            target.scissor = box
            shader.draw(**uniforms)
        target.scissor = (0, 0, width, height)

    def _show(self, view: FrostView, targets: "_Targets", uniforms: dict[str, object]) -> None:
        tiles = self.history.dirty
        dirty = self._ctx.texture(tiles.shape[::-1], 1, (tiles * np.uint8(255)).tobytes())
        previous, previous_fade = self.history.previous
        self._shader("views", "COLD", "WIPED", f"VIEW_{view.name}").draw(
            previous=previous,
            previous_fade=previous_fade,
            blurred_x=targets.blur_x.texture,
            dirty=dirty,
            tile=TILE,
            **uniforms,
        )
        dirty.release()

    def _shader(self, name: str, *defines: str) -> Pass:
        key = (name, *defines)
        if key not in self._shaders:
            self._shaders[key] = Pass(self._ctx, f"frost/{name}.frag", *_CONSTANTS, *defines)
        return self._shaders[key]

    def _count(self, traffic_bytes: int) -> None:
        self._passes += 1
        self._traffic_bytes += traffic_bytes

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        if not self.timed:
            yield
            return
        self._ctx.finish()
        start = time.perf_counter()
        yield
        self._ctx.finish()
        self._pass_ms[name] = 1000 * (time.perf_counter() - start)


class _Targets(NamedTuple):
    field: Target
    blur_x: Target
    blur_y: Target


@contextmanager
def _filtered(texture: moderngl.Texture, kind: int) -> Iterator[None]:
    """The scene is the caller's, so it gets its own filter and wrap back."""
    before = texture.filter, texture.repeat_x, texture.repeat_y
    texture.filter, texture.repeat_x, texture.repeat_y = (kind, kind), False, False
    yield
    texture.filter, texture.repeat_x, texture.repeat_y = before


def _history_size(size: Size) -> Size:
    return math.ceil(size[0] / HISTORY_SHRINK), math.ceil(size[1] / HISTORY_SHRINK)
