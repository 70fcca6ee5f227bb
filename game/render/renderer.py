"""One frame's passes: the scene once in linear light, frost and the output transform, the HUD.

Drawing the same list twice changes nothing, and what has not changed is not drawn again.

Glow is drawn where it is wanted, because on software GL a bloom pass would cost more than the
whole scene. The HUD and menus go on top in display colours, and always at full size.
"""

from collections.abc import Sequence
from dataclasses import replace

import moderngl
import numpy as np
from numpy.typing import NDArray

from game.render.frost.passes import BRUSH_RADIUS, FULL_GROWTH, Frost
from game.render.gl import Context, Pass, Size, Target
from game.render.overlay import EnergyBarPainter, LayerPainter
from game.render.quality import LEAST, Quality
from game.render.scenery import SceneryPainter
from game.render.software import use_bgra
from game.view.draw import DrawList, Layer, Scenery, Typeface
from game.view.glass import PLAYER_FINGER, FrostView, GlassFrame, Sample
from game.view.scene.atlas import game_atlas


class Renderer:
    """It holds only GL objects, so a new one can carry on. `screen` is a window's framebuffer."""

    def __init__(
        self,
        ctx: Context,
        typeface: Typeface,
        size: Size,
        screen: moderngl.Framebuffer | None = None,
        quality: Quality | None = None,
    ) -> None:
        self._screen = screen
        self._quality = quality or Quality()
        self._ctx = ctx
        ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA  # All is premultiplied.
        self.scenery = SceneryPainter(ctx, game_atlas())
        self.layers = LayerPainter(ctx, typeface)
        self._bar = EnergyBarPainter(ctx)
        self._enlarge = Pass(ctx, "enlarge.frag", "QUAD")
        self._output = Pass(ctx, "output.frag")
        self._plain_output = Pass(ctx, "output.frag", "NO_GRADE")
        self.frost = Frost(ctx, size)
        self.timer = self.frost.timer
        self._targets: dict[str, Target] = {}
        self._in_scene: Scenery | None = None  # what the "scene" target holds
        self._picture_is_kept = False  # whether the "picture" target is of that scene
        self._frosted = False  # whether the last frame had frost

    def draw(
        self, frame: DrawList, overlay: Sequence[Layer] = (), *, off_screen: bool = False
    ) -> None:
        """Draw to the window. With none, or `off_screen`, draw a picture that `read` returns."""
        screen = None if off_screen else self._screen
        screen = screen or self._target("screen", frame.size, "f1").framebuffer
        # A window's viewport and scissor keep their old size when it is resized.
        screen.viewport = 0, 0, *frame.size
        screen.scissor = 0, 0, *frame.size
        size = self._quality.scene_size(frame.size)
        scene = self._target("scene", size, "f2")
        self.frost.resize(size)

        self.timer.begin_frame()
        scene_changed = frame.scenery is not self._in_scene
        if scene_changed:
            with self.timer.timing("scene"):
                self.scenery.draw(frame.scenery, scene, ornaments=self._quality.shrink < LEAST)
            self._in_scene = frame.scenery
            self._picture_is_kept = False
        ice_changed = False
        if frame.glass.visible or self._frosted:
            ice_changed = self.frost.update(_without_idle_wipes(frame.glass, size))
        self._frosted = frame.glass.visible

        by_compute = frame.glass.visible and self.frost.compute.enabled
        if scene_changed and size == frame.size and not by_compute:
            self._tone_map(frame, scene, screen, scene_changed)
        else:
            picture = self._target("picture", size, "f1")
            if ice_changed or not self._picture_is_kept:
                self._tone_map(frame, scene, picture.framebuffer, scene_changed)
                self._picture_is_kept = True
            with self.timer.timing("copy"):
                self._show(picture, screen, frame.size)

        with self.timer.timing("hud"):
            self.layers.draw(frame.signs, [*frame.layers, *overlay], frame.size)
            for bar in frame.energy_bar, *(bar for layer in overlay for bar in layer.energy_bars):
                self._bar.draw(bar, screen, frame.size)

    def read(self) -> NDArray[np.uint8]:
        """The last frame that was drawn off screen, as RGB with row 0 at the top."""
        target = self._targets["screen"]
        pixels = np.frombuffer(target.framebuffer.read(components=3), np.uint8)
        return pixels.reshape(target.size[1], target.size[0], 3)[::-1]

    def warm_up(self) -> None:
        """After the first frame: drivers compile at a shader's first draw, which is a hitch."""
        scene = self._targets["scene"]
        picture = self._target("picture", scene.size, "f1")
        self.frost.warm_up(scene.texture, picture.framebuffer)
        for output in self._output, self._plain_output:
            output.draw(scene=scene.texture)
        self.scenery.warm_up(scene)
        self._enlarge.draw(picture=picture.texture)
        self._in_scene = None

    def release(self) -> None:
        while self._targets:
            self._targets.popitem()[1].release()
        passes = self._output, self._plain_output, self._enlarge
        for part in self.scenery, self.layers, self._bar, self.frost, *passes:
            part.release()

    def _tone_map(
        self, frame: DrawList, scene: Target, target: moderngl.Framebuffer, scene_changed: bool
    ) -> None:
        """From linear light to display colours, through the frost if there is any."""
        grade = frame.scenery.colour_grade
        if frame.glass.visible:
            kept = self._picture_is_kept
            self.frost.draw(scene.texture, target, frame.glass, grade, scene_changed, kept)
        else:
            target.use()
            output = self._output if any(grade) else self._plain_output
            with self.timer.timing("output"):
                output.draw(scene=scene.texture, colour_grade=grade)

    def _show(self, picture: Target, screen: moderngl.Framebuffer, size: Size) -> None:
        if picture.size == size:
            picture.framebuffer.use()  # With a window's bound, moderngl's copy sets a GL error.
            self._ctx.copy_framebuffer(screen, picture.framebuffer)
        screen.use()
        if picture.size != size:
            self._enlarge.draw(picture=picture.texture)

    def _target(self, name: str, size: Size, dtype: str) -> Target:
        old = self._targets.get(name)
        if old is None or old.size != size:
            if old:
                old.release()
            self._targets[name] = Target(self._ctx, size, dtype)
            if dtype == "f1":
                use_bgra(self._targets[name].texture)
            self._picture_is_kept = False
            if name == "scene":
                self._targets[name].texture.filter = moderngl.NEAREST, moderngl.NEAREST
                self._in_scene = None
        return self._targets[name]


def _without_idle_wipes(glass: GlassFrame, size: Size) -> GlassFrame:
    """Lift the player's wipe wherever it cannot reach the ice, to save a pass in the cold."""
    if glass.view is not FrostView.FINAL:
        return glass
    reach = max(glass.growth, glass.chill) * FULL_GROWTH + BRUSH_RADIUS

    def is_idle(sample: Sample) -> bool:
        if sample.finger != PLAYER_FINGER or not sample.contact:
            return False
        u, v, _ = sample.contact
        return min(min(u, 1 - u) * size[0] / size[1], v, 1 - v) > reach

    samples = (each._replace(contact=None) if is_idle(each) else each for each in glass.samples)
    return replace(glass, samples=tuple(samples))
