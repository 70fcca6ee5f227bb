"""The ice pattern: a texture baked by scripts/make_crystals.py, cropped to fit the picture.

Its texels are data, not colour. R and G are the slope, B is the whiteness, and A is the melt
resistance. Resistant ice also freezes first, so feathers grow along their spines.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.gl import Context, Pass, Target
from game.resources import ASSETS

SHEET = ASSETS / "frost" / "crystals.npz"
LAG = 0.6  # how far the weakest ice trails behind the growing edge, in picture heights


@cache
def sheet() -> Future[NDArray[np.uint8]]:
    """The baked pattern. Unpacking it takes several frames, so a background thread does it."""
    worker = ThreadPoolExecutor(1, "crystals")
    unpacked = worker.submit(_unpack)
    worker.shutdown(wait=False)
    return unpacked


def _unpack() -> NDArray[np.uint8]:
    with np.load(SHEET) as planes:
        return np.dstack([planes[name] for name in ("slope_x", "slope_y", "white", "resistance")])


def upload(ctx: Context) -> moderngl.Texture:
    """Upload once and keep the texture: allocating 8 MB at every resize fragments the heap."""
    texels = sheet().result()
    texture = ctx.texture(texels.shape[1::-1], 4, texels.data)
    texture.repeat_x = False
    texture.repeat_y = False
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
