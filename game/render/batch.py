"""Rows of numbers drawn as quads: one shader, one buffer, one draw call."""

import struct

import moderngl

from game.render.gl import Context
from game.view.draw import Floats, Rows

Attributes = dict[str, int]
"""The name of each attribute, in row order, and how many floats it takes."""

SPRITE: Attributes = {
    "in_box": 4,
    "in_form": 4,
    "in_fill": 4,
    "in_rim": 4,
    "in_motion": 4,
    "in_material": 3,
}
_QUAD_VERTICES = 6


def packed(rows: Rows, copies: int = _QUAD_VERTICES) -> bytes:
    """Rows of equal length as float32, each repeated for the vertices of its quad.

    Instancing would need no copies, but it takes a software GL three times as long for each quad.
    """
    pack = struct.Struct(f"{len(rows[0]) if rows else 0}f").pack
    return b"".join([pack(*row) * copies for row in rows])


class Batch:
    """Each row is a quad, or an instance of `triangles` triangles. The caller owns the program."""

    def __init__(
        self, ctx: Context, shader: moderngl.Program, attributes: Attributes, triangles: int = 0
    ) -> None:
        self.floats = sum(attributes.values())
        self._triangles = triangles
        self._buffer = ctx.buffer(reserve=4 * self.floats, dynamic=True)
        # A driver drops an attribute that goes unused, and then its floats are padding.
        used = [name for name in attributes if shader.get(name, None) is not None]
        layout = " ".join(f"{n}f" if name in used else f"{n}x4" for name, n in attributes.items())
        content = [(self._buffer, layout + ("/i" if triangles else ""), *used)]
        self._array = ctx.vertex_array(shader, content, mode=moderngl.TRIANGLES)
        self._source: object = None  # the rows that the buffer holds
        self._count = 0  # vertices, or instances, in the buffer

    def draw(self, rows: Rows | Floats | bytes) -> None:
        """All but a list must be packed already. The same object is not uploaded a second time."""
        if rows is not self._source:
            copies = 1 if self._triangles else _QUAD_VERTICES
            data = packed(rows, copies) if isinstance(rows, list) else bytes(rows)
            self._source = rows
            self._count = len(data) // (4 * self.floats)
            if len(data) > self._buffer.size:
                self._buffer.orphan(2 * len(data))
            self._buffer.write(data)
        if self._triangles:
            self._array.render(vertices=3 * self._triangles, instances=self._count)
        else:
            self._array.render(vertices=self._count)

    def release(self) -> None:
        self._array.release()
        self._buffer.release()
