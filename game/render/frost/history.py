"""How much of the frost is wiped off: `h`, from 0 to 1, in two ping-pong textures. Real seconds.

    dh/dt = -decay * h + deposit * c * (1 - h)        c = pressure * max(0, 1 - d²/radius²)²

The textures store `h * exp(decay * (t - epoch))`, which is constant where nothing touches. So decay
needs no pass, and a stroke redraws only the tiles under it. Multiply a texel by `fade` to get `h`.
"""

import math
from dataclasses import dataclass

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.frost.diffusion import Diffuser, ticks_at, time_of
from game.render.frost.strokes import (
    BIN_SEGMENTS,
    FAR,
    TILE_TEXELS,
    TIME,
    Segments,
    Strokes,
    Tiles,
    cut,
    no_segments,
)
from game.render.gl import Context, Size, Target, program, set_uniforms
from game.view.glass import require_amounts, require_sample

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
    """Drawing leaves blending off and one of the history's own framebuffers bound."""

    stats: Stats
    _ceilings: NDArray[np.float64]
    _waiting: Segments  # the parts of segments that lie after the last advance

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
        require_amounts(decay=decay, deposit=deposit, radius=radius, diffusion=diffusion)
        size = _usable(size)
        self._ctx = ctx
        self._decay, self._deposit, self._radius = decay, deposit, radius
        self._diffusion = diffusion
        self._sparse = sparse
        self._time = 0.0
        self._released = False
        self._program = program(ctx, "frost/tiles.vert", "frost/wipe.frag")
        self.generation = 0
        self._allocate(size)

    @property
    def diffusion(self) -> float:
        return self._diffusion

    @diffusion.setter
    def diffusion(self, value: float) -> None:
        require_amounts(diffusion=value)
        self._diffusion = value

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
        return self._drawn.reshape(self._tiles.shape)

    @property
    def ceilings(self) -> NDArray[np.float64]:
        """For each tile, an upper bound on `h` in it and in the texels just around it."""
        return self._ceilings.reshape(self._tiles.shape)

    def touch(self, t: float, u: float, v: float, pressure: float, finger: int = 0) -> None:
        """Add one sample to a finger's stroke. `u` and `v` run from 0 to 1, from the top left."""
        require_sample(t, u, v, pressure)
        u, v = min(max(u, -FAR), FAR), min(max(v, -FAR), FAR)
        self._strokes.add(
            finger, (t, u * self.size[0] / self.size[1], 1 - v, min(pressure, MAX_PRESSURE))
        )

    def lift(self, finger: int = 0) -> None:
        """End the stroke at its last sample."""
        self._strokes.add(finger, None)

    def advance(self, t: float) -> None:
        """Bring the history up to time `t`, wiping along the lines between the samples so far."""
        require_amounts(time=t)
        if self._released:
            raise RuntimeError("this frost history has been released")
        self.stats = Stats(self.stats.bytes)
        self._drawn &= t == self._time  # a paused history goes on showing its last update
        went_back = t < self._time
        if went_back:
            self._strokes.restart(t)
        joined, stroke_went_back = self._strokes.join()
        self._ceilings = self._ceilings * math.exp(-self._decay * max(t - self._time, 0))
        self._time = t
        if went_back or stroke_went_back:
            self._clear()

        due = np.concatenate([self._waiting, joined])
        if len(due):
            due, self._waiting = cut(due, t)
            if self._decay > 0:
                _, due = cut(due, t - MEMORY / self._decay)
            due = due[np.argsort(due[:, 1, TIME], kind="stable")]
            self.stats.events = len(due)
        self._wipe(self._spread(due))

    def read(self, channel: int = 0) -> NDArray[np.float32]:
        """For tests: a channel as of the last `advance`, with row 0 at the top."""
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
        self._bins = self._ctx.buffer(reserve=12 * len(self._tiles.texels), dynamic=True)
        self._quads = self._ctx.vertex_array(
            self._program, [(self._bins, "2u 1u/i", "corner", "tile_bin")]
        )
        self._diffuser: Diffuser | None = None
        self._drawn = np.zeros(len(self._tiles.texels), bool)
        self.stats = Stats(self._front.bytes + self._back.bytes + self._bins.size)
        self.reset()

    def _free(self) -> None:
        for held in (self._front, self._back, self._quads, self._bins, self._diffuser):
            if held:
                held.release()

    def _clear(self) -> None:
        for target in (self._front, self._back):
            target.framebuffer.clear()
        self.generation += 1
        self._epoch = self._back_epoch = self._time
        self._ticks = ticks_at(self._time)
        self._ceilings = np.zeros(len(self._drawn))
        self._waiting = no_segments()
        self._stale = np.zeros_like(self._drawn)  # where the back texture differs from the front

    def _fade_since(self, t: float) -> float:
        return math.exp(-self._decay * (self._time - t))

    def _spread(self, due: Segments) -> Segments:
        """Run the diffusion ticks with the input that falls between them; return what is left."""
        # A tick waits for unfinished strokes; otherwise the result would depend on the frame rate.
        known = min(self._time, max(self._strokes.known_until, self._time - MAX_WAIT_SECONDS))
        last = ticks_at(known)
        if self._diffusion == 0:
            self._ticks = last
        first_input = ticks_at(due[:, 0, TIME].min()) if len(due) else last
        stride = max(math.ceil((last - max(first_input, self._ticks)) / MAX_SLICES), 1)
        while self._ticks < last:
            before, due = cut(due, time_of(self._ticks + 1))
            self._wipe(before)
            next_input = ticks_at(due[:, 0, TIME].min()) if len(due) else last
            reached = min(max(next_input, self._ticks + stride), last)
            if self._ceilings.max() > math.exp(-MEMORY):
                self._diffuse(reached - self._ticks)
            self._ticks = reached
        return due

    def _diffuse(self, ticks: int) -> None:
        self._diffuser = self._diffuser or Diffuser(self._ctx, self.size)
        self._ceilings[:] = self._ceilings.max()
        everywhere = np.ones_like(self._stale)
        for axis in (0, 1):
            self._bind_back()
            self._diffuser.draw(self.texture, axis, self._diffusion, ticks)
            self._swap(everywhere, everywhere, self._epoch)

    def _wipe(self, segments: Segments) -> None:
        if self._radius == 0 or self._deposit == 0:
            return
        for start in range(0, len(segments), BIN_SEGMENTS):
            batch = segments[start : start + BIN_SEGMENTS]
            touched = self._tiles.touched(batch, SMOOTH_RADIUS * self._radius)
            if touched.any():
                self._wipe_tiles(batch, touched if self._sparse else np.ones_like(touched))

    def _wipe_tiles(self, batch: Segments, touched: NDArray[np.bool_]) -> None:
        occupancy = touched.sum(axis=1)
        changed = occupancy > 0
        self.stats.bins += int(changed.sum())
        self.stats.fullest_bin = max(self.stats.fullest_bin, int(occupancy.max()))
        newest = self._fade_since(batch[:, 1, TIME].max())
        self._ceilings = np.maximum(self._ceilings, changed * newest)

        epoch = self._epoch
        if self._decay * (self._time - epoch) > MEMORY:
            epoch = self._time  # rebase, before the stored values grow large
            changed[:] = True
        # The back texture is one pass out of date, so redraw the previous pass's tiles too.
        drawn = changed | self._stale
        bits = touched[drawn] @ (1 << np.arange(len(batch)))
        self._bins.write(np.column_stack([self._tiles.corners[drawn], bits]).astype("u4").tobytes())

        # Absolute times would lose precision in float32, so the shader gets durations.
        packed = np.zeros((BIN_SEGMENTS, 2, 4), np.float32)
        packed[: len(batch)] = batch
        packed[: len(batch), 0, TIME] = self._decay * (batch[:, 0, TIME] - epoch)
        packed[: len(batch), 1, TIME] = batch[:, 1, TIME] - batch[:, 0, TIME]
        self._bind_back()
        uniforms: dict[str, object] = {
            "previous": self.texture,
            "rebase": math.exp(-self._decay * (epoch - self._epoch)),
            "ends": packed.tobytes(),
            "size": self.size,
            "tile": TILE_TEXELS,
            "decay": self._decay,
            "deposit": self._deposit,
            "radii": (self._radius, SMOOTH_RADIUS * self._radius),
        }
        set_uniforms(self._program, uniforms)
        self._quads.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(bits))
        self._swap(drawn, changed, epoch)

    def _bind_back(self) -> None:
        self._ctx.enable_only(moderngl.NOTHING)
        self._back.framebuffer.use()

    def _swap(self, drawn: NDArray[np.bool_], changed: NDArray[np.bool_], epoch: float) -> None:
        self._front, self._back = self._back, self._front
        self._back_epoch, self._epoch = self._epoch, epoch
        self._stale = changed
        self._drawn |= drawn
        self.stats.passes += 1
        self.stats.texels += int(self._tiles.texels[drawn].sum())


def _usable(size: Size) -> Size:
    """At least 1 by 1: a minimised window has size 0, which a texture cannot have."""
    require_amounts(width=size[0], height=size[1])
    return max(size[0], 1), max(size[1], 1)
