"""The crystal field: the baked sheet, cut to the picture. It never changes, so it uses no time."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.gl import Context, Pass, Target
from game.resources import ASSETS

SHEET = ASSETS / "frost" / "crystals.npz"
LAG = 0.6  # picture heights between the front of the growth and ice with no melt resistance


@cache
def sheet() -> Future[NDArray[np.uint8]]:
    """Unpacking takes several frames' time, so it starts early and on a thread of its own."""
    worker = ThreadPoolExecutor(1, "crystals")
    unpacked = worker.submit(_unpack)
    worker.shutdown(wait=False)
    return unpacked


def _unpack() -> NDArray[np.uint8]:
    with np.load(SHEET) as planes:
        return np.dstack([planes[name] for name in ("slope_x", "slope_y", "white", "resistance")])


def upload(ctx: Context) -> moderngl.Texture:
    """Keep it: making 8 MB afresh at each resize leaves holes in the heap that stay resident."""
    texels = sheet().result()
    texture = ctx.texture(texels.shape[1::-1], 4, texels.data)
    texture.repeat_x = texture.repeat_y = False
    return texture


def fit(texture: moderngl.Texture, fitting: Pass, field: Target) -> None:
    """Fill `field` with the middle of the sheet, at the smallest scale that covers it."""
    width, height = texture.size
    scale = max(field.size[0] / width, field.size[1] / height)
    field.framebuffer.use()
    fitting.draw(
        sheet=texture,
        heights=(field.size[0] / field.size[1], 1.0),
        part=(field.size[0] / scale / width, field.size[1] / scale / height),
    )
