"""The frost's passes: history, blur, and the composite that is also the output transform.

It has no clock: each `GlassFrame` says what the real time is.

The game uses this directly, and not FrostFilter, so that the ice and the colour grade share a pass.
With no frost in sight no pass runs, and a still pause redraws only the wiped tiles.
"""

import math
import struct
from dataclasses import dataclass

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.compute import ComputePass
from game.render.frost import crystals, regions
from game.render.frost.caller import filtered
from game.render.frost.history import FrostHistory
from game.render.frost.strokes import TILE_TEXELS
from game.render.frost.targets import BLUR_ROWS, Targets
from game.render.gl import Context, Pass, Size
from game.render.pass_timer import PassTimer
from game.view.glass import MAX_CLEARINGS, Clearing, Contact, FrostView, GlassFrame, Sample

PASSES = "history", "shrink", "blur_x", "blur_y", "composite"
HISTORY_SHRINK = 4
BRUSH_RADIUS = 0.07
BRUSH_DEPOSIT = 120.0  # high enough for a quick flick to wipe through the thickest crystals
MELTS_WEAKEST = 0.04  # Below this history value all ice is back: 16 s after a wipe.
FULL_GROWTH = 0.5 + crystals.LAG + 0.12  # far enough to cover the centre with all its ice
_MOST_TAPS = 3  # along each side of a blur texel
_NO_CLEARING = struct.pack("3f", -100, -100, 0)

_CONSTANTS = (f"LAG {crystals.LAG}", f"MELTS_WEAKEST {MELTS_WEAKEST}", f"BLUR_ROWS {BLUR_ROWS}.0")


@dataclass(frozen=True, slots=True)
class Counters:
    """The last `update`, and the `draw` after it."""

    events: int  # segments of strokes that were applied
    bins: int  # tiles that had a segment
    fullest_bin: int  # the most segments in one tile
    texels: int  # of the history, that were drawn
    passes: int  # of every kind
    history_bytes: int  # the memory that the history holds
    bytes: int  # of all the frost's targets, the history's among them
    traffic_bytes: int  # the least that the passes can read and write
    pass_ms: dict[str, float] | None  # while the timer is enabled, which slows the frame


class Frost:
    """Drawing leaves blending off. Shaders and targets are made when they are first needed.

    `graded=False` is for FrostFilter, whose scene is in display colours and gets no colour grade.
    That scene may have transparent pixels, so it gets a second blur, which is weighted by alpha.
    """

    def __init__(self, ctx: Context, size: Size, *, graded: bool = True) -> None:
        self._graded = graded
        self._defines = _CONSTANTS if graded else (*_CONSTANTS, "UNGRADED")
        self.timer = PassTimer(ctx)
        self.compute = ComputePass(ctx, "frost/composite.comp")  # It cannot draw on a window.
        self._ctx = ctx
        self._size = size
        self.history = FrostHistory(
            ctx, _history_size(size), deposit=BRUSH_DEPOSIT, radius=BRUSH_RADIUS
        )
        self._shaders: dict[tuple[str, ...], Pass] = {}
        self._targets: Targets | None = None
        self._sheet: moderngl.Texture | None = None
        self._frame = GlassFrame()
        self._look: object = None  # all that decides how the ice looks, as of the last `update`
        # The last draw's look, and the tiles that were wiped in it.
        self._drawn: tuple[object, NDArray[np.bool_]] | None = None
        self._blurred_with: tuple[Clearing, ...] | None = None  # None: there is no blur to keep
        self._passes = 0
        self._traffic_bytes = 0
        crystals.sheet()

    @property
    def counters(self) -> Counters:
        stats = self.history.stats
        ms = self.timer.ms
        return Counters(
            events=stats.events,
            bins=stats.bins,
            fullest_bin=stats.fullest_bin,
            texels=stats.texels,
            passes=stats.passes + self._passes,
            history_bytes=stats.bytes,
            bytes=stats.bytes + sum(target.bytes for target in self._targets or ()),
            traffic_bytes=2 * 8 * stats.texels + self._traffic_bytes,
            pass_ms={name: ms[name] for name in PASSES if name in ms}
            if self.timer.enabled
            else None,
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
        self.compute.release()
        if self._sheet:
            self._sheet.release()
        self._sheet = None
        while self._shaders:
            self._shaders.popitem()[1].release()

    def warm_up(self, scene: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        """Spend now, while nothing is played, what the first frost would spend on compiling.

        Drivers compile at the first draw, so this draws: over `target`, and forgetting any wipes.
        """
        stroke = tuple(Sample(t, 0, Contact(0.0, 0.0, 1.0)) for t in (0.0, 1.0))
        for t, samples in ((0.0, ()), (1.0, stroke)):
            paused = GlassFrame(t, growth=0.01, samples=samples, generation=-1)
            self.update(paused)
            for frame in (paused, GlassFrame(t, chill=0.01, clearings=((0.5, 0.5, 0.1),))):
                for grade in (0.0, 0.0), (1.0, 0.0):
                    self.draw(scene, target, frame, grade, scene_changed=False)
        self.update(GlassFrame())

    def update(self, frame: GlassFrame) -> bool:
        """Bring the history up to `frame`, and say whether the ice now looks any different."""
        if frame == self._frame and frame.samples:
            return False
        self._passes = 0
        self._traffic_bytes = 0
        with self.timer.timing("history"):
            if frame.generation != self._frame.generation:
                self.history.reset()
            self.history.diffusion = frame.diffusion
            for t, finger, contact in frame.samples:
                if contact:
                    self.history.touch(t, *contact, finger)
                else:
                    self.history.lift(finger)
            self.history.advance(frame.time)
        self._frame = frame
        if not frame.visible:
            self._blurred_with = None  # The scene may change before the next draw.

        wipes = None
        if self.history.ceilings.max() > MELTS_WEAKEST or frame.view is not FrostView.FINAL:
            wipes = (frame.time, self.history.generation, frame.samples)
        look = (frame.growth, frame.chill, frame.clearings, frame.view, wipes)
        before = self._look
        self._look = look if frame.visible else None
        return self._look != before

    def draw(
        self,
        scene: moderngl.Texture,
        target: moderngl.Framebuffer,
        frame: GlassFrame,
        colour_grade: tuple[float, float],
        scene_changed: bool,
        target_kept: bool = False,
    ) -> None:
        """Fill `target`, in display colours, with the linear `scene` as seen through the glass.

        `colour_grade` has the strengths of the slow-motion and rewind looks, 0 to 1.
        `target_kept` promises that `target` still holds the last draw, with nothing drawn over it.
        """
        if 0 in self._size:
            return
        self._ctx.enable_only(moderngl.NOTHING)
        targets = self._targets or self._make_targets()
        if blurs := scene_changed or frame.clearings != self._blurred_with:
            self._blur(scene, targets, frame.clearings)
        uniforms: dict[str, object] = {
            "scene": scene,
            "blurred": targets.blur_y.texture,
            "crystals": targets.field.texture,
            "history": self.history.texture,
            "fade": self.history.fade,
            "heights": self._heights,
            "per_height": (1 / self._heights[0], 1.0),
            "growth": frame.growth * FULL_GROWTH,
            "chill": frame.chill * FULL_GROWTH,
            "colour_grade": colour_grade,
        }
        look = (frame.growth, frame.chill, frame.clearings, frame.view, colour_grade, target)
        wiped = self.history.ceilings > MELTS_WEAKEST  # the tiles where some ice may be missing
        before = self._drawn if target_kept and not blurs else None
        self._drawn = look, wiped

        target.use()
        everything = math.prod(self._size)
        pixels = everything  # those that this draw covers
        with self.timer.timing("composite"), filtered(scene, moderngl.NEAREST):
            if frame.view is not FrostView.FINAL:
                self._show(frame.view, targets, uniforms)
            elif self._composite_by_compute(target, uniforms):
                pass
            elif before and before[0] == look:
                # Over a still scene and grown ice, only the wipes can differ from the last picture.
                parts = {"WIPED": regions.runs(wiped | before[1], self._tile_pixels)}
                pixels = self._composite(target, frame, uniforms, parts)
            else:
                reach = max(frame.growth, frame.chill) * FULL_GROWTH
                parts = regions.parts(self._size, reach, wiped, self._tile_pixels)
                pixels = self._composite(target, frame, uniforms, parts)
        small = targets.blur_y.bytes + 8 * math.prod(self.history.size)
        self._count(small * pixels // everything + (8 + 4 + 4) * pixels)  # scene, crystals, picture

    @property
    def _heights(self) -> tuple[float, float]:
        return self._size[0] / self._size[1], 1.0

    @property
    def _tile_pixels(self) -> tuple[float, float]:
        width, height = self._size
        columns, rows = self.history.size
        return TILE_TEXELS * width / columns, TILE_TEXELS * height / rows

    def _composite_by_compute(
        self, target: moderngl.Framebuffer, uniforms: dict[str, object]
    ) -> bool:
        picture = target.color_attachments[0] if self.compute.enabled and target.glo else None
        if not isinstance(picture, moderngl.Texture):
            return False
        return self.compute.draw(picture, "COLD", "WIPED", *_CONSTANTS, **uniforms)

    def _make_targets(self) -> Targets:
        self._targets = Targets.make(self._ctx, self._size, blurs=1 if self._graded else 2)
        self._sheet = self._sheet or crystals.upload(self._ctx)
        crystals.fit(self._sheet, self._shader("fit"), self._targets.field)
        return self._targets

    def _release_targets(self) -> None:
        for target in self._targets or ():
            target.release()
        self._targets = None
        self._look = None
        self._blurred_with = None

    def _blur(
        self, scene: moderngl.Texture, targets: Targets, clearings: tuple[Clearing, ...]
    ) -> None:
        _, blur_x, blur_y = targets
        heights = self._heights
        circles = [struct.pack("3f", u * heights[0], 1 - v, radius) for u, v, radius in clearings]
        packed = b"".join([*circles, *[_NO_CLEARING] * MAX_CLEARINGS][:MAX_CLEARINGS])
        with self.timer.timing("shrink"), filtered(scene, moderngl.LINEAR):
            size = blur_y.size[0], BLUR_ROWS
            taps = f"TAPS {min(math.ceil(scene.height / BLUR_ROWS / 2), _MOST_TAPS)}"
            blur_y.framebuffer.use()
            blur_y.framebuffer.viewport = 0, 0, *size
            self._shader("shrink", taps).draw(scene=scene, size=size)
            if not self._graded:
                blur_y.framebuffer.viewport = 0, BLUR_ROWS, *size
                self._shader("shrink", taps, "BY_ALPHA").draw(scene=scene, size=size)
                blur_y.framebuffer.viewport = 0, 0, *blur_y.size
            self._count(8 * math.prod(scene.size) + blur_y.bytes)
        for name, source, result, axis, defines in (
            ("blur_x", blur_y, blur_x, (1, 0), []),
            ("blur_y", blur_x, blur_y, (0, 1), ["COLD"] * bool(clearings)),
        ):
            with self.timer.timing(name):
                result.framebuffer.use()
                blur = self._shader("blur", *defines)
                blur.draw(source=source.texture, axis=axis, clearings=packed, heights=heights)
                self._count(source.bytes + result.bytes)
        self._blurred_with = clearings

    def _composite(
        self,
        target: moderngl.Framebuffer,
        frame: GlassFrame,
        uniforms: dict[str, object],
        parts: dict[str, list[regions.PixelBox]],
    ) -> int:
        """Draw each part's boxes with its variant of the shader, and count the pixels."""
        cold = ["COLD"] * (frame.chill > frame.growth)
        plain = ["NO_GRADE"] * (uniforms["colour_grade"] == (0, 0))
        defines = {"WIPED": [*cold, "WIPED"], "ICED": cold, "BARE": ["BARE", *plain]}
        pixels = 0
        for part, boxes in parts.items():
            for number, (left, bottom, right, top) in enumerate(boxes):
                target.scissor = left, bottom, right - left, top - bottom
                self._shader("composite", *defines[part]).draw(**({} if number else uniforms))
                pixels += (right - left) * (top - bottom)
        target.scissor = (0, 0, *self._size)
        return pixels

    def _show(self, view: FrostView, targets: Targets, uniforms: dict[str, object]) -> None:
        tiles = self.history.dirty
        dirty = self._ctx.texture(tiles.shape[::-1], 1, (tiles * np.uint8(255)).tobytes())
        previous, previous_fade = self.history.previous
        self._shader("views", "COLD", "WIPED", f"VIEW_{view.name}").draw(
            previous=previous,
            previous_fade=previous_fade,
            blurred_x=targets.blur_x.texture,
            dirty=dirty,
            tile=TILE_TEXELS,
            **uniforms,
        )
        dirty.release()

    def _shader(self, name: str, *defines: str) -> Pass:
        key = (name, *defines)
        if key not in self._shaders:
            self._shaders[key] = Pass(self._ctx, f"frost/{name}.frag", *self._defines, *defines)
        return self._shaders[key]

    def _count(self, traffic_bytes: int) -> None:
        self._passes += 1
        self._traffic_bytes += traffic_bytes


def _history_size(size: Size) -> Size:
    return math.ceil(size[0] / HISTORY_SHRINK), math.ceil(size[1] / HISTORY_SHRINK)
