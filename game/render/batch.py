"""Instanced quads: one shader, one buffer, one draw call."""

from itertools import chain

import moderngl
import numpy as np

from game.render.gl import Context, set_uniforms
from game.view.draw import Floats, Rows

Attributes = dict[str, int]
"""The name of each per-instance attribute, in row order, and how many floats it takes."""

SHAPE: Attributes = {"in_box": 4, "in_form": 4, "in_fill": 4, "in_rim": 4, "in_material": 2}


class Batch:
    """Each row draws one quad, or `triangles` triangles. The caller releases the program."""

    def __init__(
        self, ctx: Context, shader: moderngl.Program, attributes: Attributes, triangles: int = 0
    ) -> None:
        self._shader = shader
        self._floats = sum(attributes.values())
        self._buffer = ctx.buffer(reserve=4 * self._floats, dynamic=True)
        # A driver drops an attribute that goes unused, and then its floats are padding.
        used = [name for name in attributes if shader.get(name, None) is not None]
        layout = " ".join(f"{n}f" if name in used else f"{n}x4" for name, n in attributes.items())
        content = [(self._buffer, f"{layout}/i", *used)]
        mode = moderngl.TRIANGLES if triangles else moderngl.TRIANGLE_STRIP
        self._array = ctx.vertex_array(shader, content, mode=mode)
        self._array.vertices = 3 * triangles or 4
        self._source: object = None
        self._count = 0

    def draw(self, rows: Rows | Floats, /, **uniforms: object) -> None:
        """If `rows` is the same object as last time, it is not uploaded again."""
        if rows is not self._source:
            self._source, self._count = rows, len(rows)
            if self._count:
                self._upload(rows)
        if self._count:
            set_uniforms(self._shader, uniforms)
            self._array.render(instances=self._count)

    def _upload(self, rows: Rows | Floats) -> None:
        if isinstance(rows, list):
            rows = np.fromiter(chain.from_iterable(rows), np.float32, len(rows) * self._floats)
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows)

    def release(self) -> None:
        self._array.release()
        self._buffer.release()
