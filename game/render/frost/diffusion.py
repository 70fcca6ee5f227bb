"""Optional diffusion, which makes a wipe spread outwards. It runs at a fixed rate of real time."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.gl import Context, Pass, Size

TICK_HZ = 120
STABLE = 1 / 8  # the most that D dt / dx² may be in one sub-step


def ticks_at(t: float) -> int:
    """The ticks due by `t`. Each falls mid-interval, so diffusion is neither early nor late."""
    return math.floor(t * TICK_HZ + 0.5)


def time_of(tick: int) -> float:
    return (tick - 0.5) / TICK_HZ


def kernel(texels: int, per_tick: float, ticks: int) -> NDArray[np.float32]:
    """Blur weights, from the centre out, that apply `ticks` ticks of diffusion along one axis.

    `per_tick` is D dt / dx² for a whole tick. One sub-step is the filter (a, 1 - 2a, a). Applying
    it n times raises its spectrum to the power n, so any number of ticks takes one pass per axis.
    """
    sub_steps = math.ceil(per_tick / STABLE)
    wave = np.sin(np.linspace(0, math.pi / 2, texels + 1)) ** 2
    spectrum = (1 - 4 * per_tick / sub_steps * wave) ** float(sub_steps * ticks)
    weights = np.fft.irfft(spectrum)[: texels + 1]
    weights[-1] /= 2  # the edges mirror, so the two furthest taps read the same texel
    return weights[: np.flatnonzero(weights > 1e-8)[-1] + 1].astype(np.float32)


class Diffuser:
    """Diffusion along one axis, drawn over the whole of the bound framebuffer."""

    def __init__(self, ctx: Context, size: Size) -> None:
        self._pass = Pass(ctx, "frost/diffuse.frag")
        self._weights = ctx.texture((max(size) + 1, 1), 1, dtype="f4")

    def draw(self, source: moderngl.Texture, axis: int, diffusion: float, ticks: int) -> None:
        weights = kernel(source.size[axis], diffusion / TICK_HZ * source.height**2, ticks)
        self._weights.write(weights.tobytes(), viewport=(0, 0, len(weights), 1))
        self._pass.draw(source=source, weights=self._weights, taps=len(weights), axis=axis)

    def release(self) -> None:
        self._pass.release()
        self._weights.release()
