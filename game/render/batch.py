"""Instanced quads: one shader, one buffer, one draw call."""

import struct
from itertools import starmap

import moderngl

from game.render.gl import Context
from game.view.draw import Floats, Rows

Attributes = dict[str, int]
"""The name of each per-instance attribute, in row order, and how many floats it takes."""

SPRITE: Attributes = {
    "in_box": 4,
    "in_form": 4,
    "in_fill": 4,
    "in_rim": 4,
    "in_motion": 4,
    "in_material": 3,
}


def packed(rows: Rows) -> bytes:
    """Rows of equal length as float32."""
    return b"".join(starmap(struct.Struct(f"{len(rows[0])}f").pack, rows)) if rows else b""


class Batch:
    """Each row draws one quad, or `triangles` triangles. The caller releases the program."""

    def __init__(
        self, ctx: Context, shader: moderngl.Program, attributes: Attributes, triangles: int = 0
    ) -> None:
        self.floats = sum(attributes.values())
        self._buffer = ctx.buffer(reserve=4 * self.floats, dynamic=True)
        # A driver drops an attribute that goes unused, and then its floats are padding.
        used = [name for name in attributes if shader.get(name, None) is not None]
        layout = " ".join(f"{n}f" if name in used else f"{n}x4" for name, n in attributes.items())
        content = [(self._buffer, f"{layout}/i", *used)]
        mode = moderngl.TRIANGLES if triangles else moderngl.TRIANGLE_STRIP
        self._array = ctx.vertex_array(shader, content, mode=mode)
        self._array.vertices = 3 * triangles or 4
        self._source: object = None
        self._count = 0

    def draw(self, rows: Rows | Floats | bytes) -> None:
        """If `rows` is the same object as last time, it is not uploaded again."""
        if rows is not self._source:
            data = packed(rows) if isinstance(rows, list) else bytes(rows)
            self._source, self._count = rows, len(data) // (4 * self.floats)
            if self._count:
                self._buffer.orphan(len(data))
                self._buffer.write(data)
        if self._count:
            self._array.render(instances=self._count)

    def release(self) -> None:
        self._array.release()
        self._buffer.release()
