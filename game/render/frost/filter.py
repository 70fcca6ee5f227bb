"""Frost for any moderngl program: an ordinary picture goes in, and comes out behind ice."""

from collections.abc import Sequence

import moderngl

from game.render.frost.caller import filtered, finite, keeping_state, require_context
from game.render.frost.passes import Frost
from game.render.gl import Pass, Target
from game.view.glass import Contact, Glass


class FrostFilter:
    """Call `draw` once a frame. The ice grows from the first call on, and the pointer wipes it.

    Pixels with no ice on them keep exactly their values, and no pixel's opacity changes. The bound
    framebuffer, the viewport, the scissor, moderngl's enable flags, the texture's settings and
    texture units 0 to 7 stay as they were. A call with a bad argument changes nothing.
    docs/frost.md has a whole program.
    """

    def __init__(self, ctx: moderngl.Context) -> None:
        require_context(ctx)
        self._ctx = ctx
        self._glass = Glass()
        self._frost = Frost(ctx, (1, 1), graded=False)
        self._frost.compute.enabled = False  # the compute pass would take the caller's image unit
        self._iced = Target(ctx, (1, 1), "f1")
        self._copy = Pass(ctx, "frost/copy.frag")
        self._released = False

    def draw(
        self,
        texture: moderngl.Texture,
        target: moderngl.Framebuffer,
        time: float,
        pointer: Sequence[float] | None = None,
        *,
        frozen: bool = True,
    ) -> None:
        """Fill the viewport of `target` with `texture` as seen through the ice.

        `time` is real seconds, from any origin. `pointer` is (x, y) in the texture's pixels, from
        the top left, or None while nothing wipes. With `frozen=False` the ice thaws.
        """
        if self._released:
            raise RuntimeError("this FrostFilter has been released")
        self._check(texture, target)
        time = finite("time", time)

        if pointer is None:
            self._glass.lift(time)
        else:
            self._glass.touch(time, *_contact(pointer, texture))
        self._glass.update(time, bool(frozen))
        frame = self._glass.take_frame()
        with keeping_state(self._ctx, target):
            if texture.size != self._iced.size:
                self._iced.release()
                self._iced = Target(self._ctx, texture.size, "f1")
                self._frost.resize(texture.size)
            self._frost.update(frame)
            if frame.visible:
                self._frost.draw(texture, self._iced.framebuffer, frame, (0, 0), scene_changed=True)
                texture = self._iced.texture
            target.use()
            with filtered(texture, moderngl.NEAREST):
                self._copy.draw(picture=texture)

    def release(self) -> None:
        """Free the GL objects. The texture and the target are the caller's."""
        self._released = True
        for part in self._frost, self._iced, self._copy:
            part.release()

    def _check(self, texture: moderngl.Texture, target: moderngl.Framebuffer) -> None:
        arguments = ("texture", texture, moderngl.Texture), ("target", target, moderngl.Framebuffer)
        for name, value, kind in arguments:
            if not isinstance(value, kind):
                raise TypeError(f"{name} must be a moderngl {kind.__name__}, not {value!r}")
            if isinstance(value.mglo, moderngl.InvalidObject):
                raise ValueError(f"{name} has been released")
        if texture.dtype != "f1" or texture.samples:
            raise ValueError("texture must have 8-bit colours (dtype 'f1') and no multisampling")
        if 0 in texture.size:
            raise ValueError(f"texture must not be empty, but its size is {texture.size}")
        if texture in (target.color_attachments or ()):
            raise ValueError("target draws into texture, which GL cannot read at the same time")


def _contact(pointer: Sequence[float], texture: moderngl.Texture) -> Contact:
    try:
        x, y = pointer
    except (TypeError, ValueError):
        raise TypeError(f"pointer must be two numbers or None, not {pointer!r}") from None
    x, y = finite("pointer x", x), finite("pointer y", y)
    return Contact(x / texture.width, y / texture.height, 1.0)
