"""How much of the frost is wiped off: `h`, from 0 to 1, in two ping-pong textures. Real seconds.

    dh/dt = -decay * h + deposit * c * (1 - h)        c = pressure * max(0, 1 - d²/radius²)²

The textures store `h * exp(decay * (t - epoch))`, which is constant where nothing touches. So decay
needs no pass, and a stroke redraws only the tiles under it. Multiply a texel by `fade` to get `h`.

`d` is the distance to the pointer in picture heights. Channel 0 melts the crystals. Channel 1 has a
wider brush, and bends the light and clears the haze. `diffusion` is in picture heights squared per
second.

The game keeps the history at a quarter of the picture's size. A jump forward in time, as after a
suspend, is caught up at once; a jump back clears the history.
"""

import math
from dataclasses import dataclass

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.frost.caller import finite, keeping_state, not_negative, require_context
from game.render.frost.diffusion import Diffuser, ticks_at, time_of
from game.render.frost.strokes import (
    BIN_SEGMENTS,
    FAR,
    TILE_TEXELS,
    Point,
    Segment,
    Strokes,
    Tiles,
    cut,
)
from game.render.gl import Context, Size, Target, program, set_uniforms

SMOOTH_RADIUS = 1.5  # the second channel's brush is this much wider than the first's
MEMORY = 16.0  # after this many times 1 / decay, a wipe is too faint for float32
MAX_PRESSURE = 1e9  # this already wipes instantly, and more could overflow float32
MAX_SLICES = 128  # one advance alternates between wiping and diffusing at most this often
MAX_WAIT_SECONDS = 1.0  # how long diffusion waits for the next sample of an unfinished stroke


@dataclass(slots=True)
class Stats:
    """The work of the last `advance`, and the memory held."""

    bytes: int
    events: int = 0  # segments applied
    passes: int = 0
    texels: int = 0
    bins: int = 0  # tiles that had a segment to apply
    fullest_bin: int = 0


class FrostHistory:
    """Times may have any origin. The bound framebuffer and the enable flags stay as they were.

    Two samples with equal times wipe nothing. The part of a segment that is later than `advance`
    waits for its time. `generation` goes up whenever the history is cleared. `sparse=False` redraws
    every tile, to check the sparse update against.
    """

    stats: Stats
    _ceilings: NDArray[np.float64]
    _waiting: list[Segment]  # the parts of segments that lie after the last advance

    def __init__(
        self,
        ctx: Context,
        size: Size,
        decay: float = 0.2,
        deposit: float = 60.0,
        radius: float = 0.06,
        diffusion: float = 0.0,
        *,
        sparse: bool = True,
    ) -> None:
        require_context(ctx)
        self._ctx = ctx
        self._decay = not_negative("decay", decay)
        self._deposit = not_negative("deposit", deposit)
        self._radius = not_negative("radius", radius)
        self.diffusion = diffusion
        size = _usable(size)
        self._sparse = sparse
        self._time = 0.0  # of the last `advance`
        self._begun = False  # whether there has been one
        self._released = False
        self._program = program(ctx, "frost/tiles.vert", "frost/wipe.frag")
        radii = self._radius, SMOOTH_RADIUS * self._radius
        set_uniforms(
            self._program, {"decay": self._decay, "deposit": self._deposit, "radii": radii}
        )
        self.generation = 0
        self._allocate(size)

    @property
    def diffusion(self) -> float:
        return self._diffusion

    @diffusion.setter
    def diffusion(self, value: float) -> None:
        self._diffusion = not_negative("diffusion", value)

    @property
    def size(self) -> Size:
        return self._front.size

    @property
    def texture(self) -> moderngl.Texture:
        """Both channels, with row 0 at the bottom. Multiply what is read by `fade`."""
        return self._front.texture

    @property
    def fade(self) -> float:
        return self._fade_since(self._epoch)

    @property
    def previous(self) -> tuple[moderngl.Texture, float]:
        """The texture that the last pass read, and the `fade` to multiply it by."""
        return self._back.texture, self._fade_since(self._back_epoch)

    @property
    def dirty(self) -> NDArray[np.bool_]:
        """The tiles that the latest `advance` redrew, with row 0 at the bottom."""
        return self._drawn

    @property
    def ceilings(self) -> NDArray[np.float64]:
        """For each tile, an upper bound on `h` in it and in the texels just around it."""
        return self._ceilings

    def touch(self, t: float, u: float, v: float, pressure: float, finger: int = 0) -> None:
        """Add one sample to a finger's stroke. `u` and `v` run from 0 to 1, from the top left."""
        t = finite("time", t)
        u, v = (min(max(finite("position", each), -FAR), FAR) for each in (u, v))
        pressure = min(not_negative("pressure", pressure), MAX_PRESSURE)
        self._strokes.add(finger, Point(t, u * self.size[0] / self.size[1], 1 - v, pressure))

    def lift(self, finger: int = 0) -> None:
        """End the stroke at its last sample."""
        self._strokes.add(finger, None)

    def advance(self, t: float) -> None:
        """Bring the history up to time `t`, wiping along the lines between the samples so far."""
        t = finite("time", t)
        if self._released:
            raise RuntimeError("this frost history has been released")
        if not self._begun:
            self._begun = True
            self._time = min(t, self._strokes.first_time)
            self._clear()
        self.stats = Stats(self.stats.bytes)
        if t != self._time:  # a paused history goes on showing its last update
            self._drawn = np.zeros(self._tiles.shape, bool)
        went_back = t < self._time
        if went_back:
            self._strokes.restart(t)
        joined, stroke_went_back = self._strokes.join()
        self._ceilings = self._ceilings * math.exp(-self._decay * max(t - self._time, 0))
        self._time = t
        if went_back or stroke_went_back:
            self._clear()

        due, self._waiting = cut(self._waiting + joined, t)
        if self._decay > 0:
            _too_old, due = cut(due, t - MEMORY / self._decay)
        due.sort(key=lambda segment: segment[1].time)
        self.stats.events = len(due)
        self._wipe(self._spread(due))

    def read(self, channel: int = 0) -> NDArray[np.float32]:
        """A channel as of the last `advance`, with row 0 at the top."""
        if channel not in (0, 1):
            raise ValueError(f"channel must be 0 or 1, not {channel!r}")
        stored = np.frombuffer(self.texture.read(), np.float32).reshape(*self.size[::-1], 2)
        return stored[::-1, :, channel] * np.float32(self.fade)

    def reset(self) -> None:
        """Forget every wipe and every stroke."""
        self._strokes = Strokes()
        self._clear()

    def resize(self, size: Size) -> None:
        """Start again, unwiped, at another size."""
        size = _usable(size)
        self._free()
        self._allocate(size)

    def release(self) -> None:
        if not self._released:
            self._released = True
            self.generation += 1
            self.stats = Stats(0)
            self._free()
            self._program.release()

    def _allocate(self, size: Size) -> None:
        self._front, self._back = (Target(self._ctx, size, "f4", 2) for _ in range(2))
        self._tiles = Tiles(size)
        self._bins = self._ctx.buffer(reserve=8 * self._tiles.texels.size, dynamic=True)
        self._quads = self._ctx.vertex_array(
            self._program, [(self._bins, "1u 1u/i", "tile_index", "tile_bin")]
        )
        set_uniforms(self._program, {"size": size, "tile": TILE_TEXELS})
        self._diffuser: Diffuser | None = None
        self._drawn = np.zeros(self._tiles.shape, bool)
        self.stats = Stats(self._front.bytes + self._back.bytes + self._bins.size)
        self.reset()

    def _free(self) -> None:
        for held in (self._front, self._back, self._quads, self._bins, self._diffuser):
            if held:
                held.release()

    def _clear(self) -> None:
        for target in (self._front, self._back):
            with keeping_state(self._ctx, target.framebuffer):  # or another's scissor would apply
                target.framebuffer.clear()
        self.generation += 1
        self._epoch = self._time  # when the front texture's values were unfaded
        self._back_epoch = self._time
        self._ticks = ticks_at(self._time)
        self._ceilings = np.zeros(self._tiles.shape)
        self._waiting = []
        self._stale = np.zeros_like(self._drawn)  # where the back texture differs from the front

    def _fade_since(self, t: float) -> float:
        return math.exp(-self._decay * (self._time - t))

    def _spread(self, due: list[Segment]) -> list[Segment]:
        """Run the diffusion ticks with the input that falls between them; return what is left."""
        # A tick waits for unfinished strokes; otherwise the result would depend on the frame rate.
        known = min(self._time, max(self._strokes.known_until, self._time - MAX_WAIT_SECONDS))
        last = ticks_at(known)
        if self._diffusion == 0:
            self._ticks = last
            return due

        def next_input() -> int:
            return ticks_at(min(start.time for start, _ in due)) if due else last

        stride = max(math.ceil((last - max(next_input(), self._ticks)) / MAX_SLICES), 1)
        while self._ticks < last:
            before, due = cut(due, time_of(self._ticks + 1))
            self._wipe(before)
            reached = min(max(next_input(), self._ticks + stride), last)
            if self._ceilings.max() > math.exp(-MEMORY):
                self._diffuse(reached - self._ticks)
            self._ticks = reached
        return due

    def _diffuse(self, ticks: int) -> None:
        self._diffuser = self._diffuser or Diffuser(self._ctx, self.size)
        self._ceilings[:] = self._ceilings.max()
        everywhere = np.ones_like(self._stale)
        for axis in (0, 1):
            with keeping_state(self._ctx, self._back.framebuffer):
                self._diffuser.draw(self.texture, axis, self._diffusion, ticks)
            self._swap(everywhere, everywhere, self._epoch)

    def _wipe(self, segments: list[Segment]) -> None:
        if self._radius == 0 or self._deposit == 0:
            return
        for first in range(0, len(segments), BIN_SEGMENTS):
            batch = segments[first : first + BIN_SEGMENTS]
            bins = self._tiles.bins(batch, SMOOTH_RADIUS * self._radius)
            if np.count_nonzero(bins):
                if not self._sparse:
                    bins[:] = 2 ** len(batch) - 1
                self._wipe_tiles(batch, bins)

    def _wipe_tiles(self, batch: list[Segment], bins: NDArray[np.uint32]) -> None:
        changed = bins > 0
        masks = bins[changed].tolist()
        self.stats.bins += len(masks)
        self.stats.fullest_bin = max(self.stats.fullest_bin, *map(int.bit_count, masks))
        newest = self._fade_since(max(end.time for _, end in batch))
        np.maximum(self._ceilings, newest, out=self._ceilings, where=changed)

        epoch = self._epoch
        if self._decay * (self._time - epoch) > MEMORY:
            epoch = self._time  # rebase, before the stored values grow large
            changed[:] = True
        # The back texture is one pass out of date, so redraw the previous pass's tiles too.
        drawn = changed | self._stale
        instances = np.array([drawn.ravel().nonzero()[0], bins[drawn]], np.uint32).T
        self._bins.write(instances.tobytes())

        # Absolute times would lose precision in float32, so the shader gets durations.
        ends = np.zeros((BIN_SEGMENTS, 8), np.float32)
        ends[: len(batch)] = [
            (self._decay * (start.time - epoch), *start[1:], end.time - start.time, *end[1:])
            for start, end in batch
        ]
        uniforms: dict[str, object] = {
            "previous": self.texture,
            "rebase": math.exp(-self._decay * (epoch - self._epoch)),
            "ends": ends.tobytes(),
        }
        set_uniforms(self._program, uniforms)
        with keeping_state(self._ctx, self._back.framebuffer):
            self._quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(instances))
        self._swap(drawn, changed, epoch)

    def _swap(self, drawn: NDArray[np.bool_], changed: NDArray[np.bool_], epoch: float) -> None:
        self._front, self._back = self._back, self._front
        self._back_epoch = self._epoch
        self._epoch = epoch
        self._stale = changed
        self._drawn |= drawn
        self.stats.passes += 1
        self.stats.texels += int(self._tiles.texels[drawn].sum())


def _usable(size: Size) -> Size:
    """At least 1 by 1: a minimised window has size 0, which a texture cannot have."""
    width = not_negative("width", size[0])
    height = not_negative("height", size[1])
    return max(math.ceil(width), 1), max(math.ceil(height), 1)
