"""Draws the world once, back to front, in linear light."""

from contextlib import ExitStack

import moderngl
from pyglm import glm

from game.render.batch import SHAPE, Attributes, Batch
from game.render.gl import Context, Pass, Target, program, set_uniforms
from game.view.atlas import Atlas
from game.view.draw import Scenery
from game.view.effects import PARTICLES_PER_BURST

_GLOW: Attributes = {"in_box": 4, "in_radius": 1, "in_light": 3}
_FLOW: Attributes = {"in_box": 4, "in_region": 4, "in_mapping": 4, "in_light": 4, "in_tileable": 1}
_BURST: Attributes = {"in_origin": 4, "in_motion": 4, "in_life": 3, "in_light": 4}
_SKY_BANDS = 5
_STARS_PER_HEIGHT, _FLAKES_PER_TILE = 80, 0.3


class SceneryPainter:
    def __init__(self, ctx: Context, atlas: Atlas) -> None:
        self._ctx = ctx
        self._owned = ExitStack()
        self._shaders: list[moderngl.Program] = []
        self._sky = [
            self._batch(self._shader("sky.vert", "sky.frag", f"BAND {band}"), {"in_gap": 4})
            for band in range(_SKY_BANDS)
        ]
        self._stars = self._bare("specks.vert", "glow.frag")
        self._snow = self._bare("specks.vert", "glow.frag", "SNOW")
        self._moon = Pass(ctx, "moon.frag")
        self._atlas = ctx.texture(atlas.pixels.shape[::-1], 1, atlas.pixels.tobytes())
        self._owned.callback(self._moon.release)
        self._owned.callback(self._atlas.release)

        shapes = self._shader("shape.vert", "shape.frag", "MATERIALS")
        glows = self._shader("glow.vert", "glow.frag")
        self._spikes, self._shapes = (self._batch(shapes, SHAPE) for _ in range(2))
        self._ground_glows, self._glows = (self._batch(glows, _GLOW) for _ in range(2))
        self._edges, self._rock, self._decor = (
            self._batch(self._shader("ground.vert", "ground.frag", *defines), {"in_cell": 3})
            for defines in ((), ("RUN",), ("RUN", "MASONRY"))
        )
        self._flows = self._batch(self._shader("flow.vert", "flow.frag"), _FLOW)
        particles = self._shader("particles.vert", "particles.frag")
        self._particles = self._batch(particles, _BURST, PARTICLES_PER_BURST)

    def _shader(self, vertex: str, fragment: str, *defines: str) -> moderngl.Program:
        shader = program(self._ctx, vertex, fragment, *defines)
        self._shaders.append(shader)
        self._owned.callback(shader.release)
        return shader

    def _bare(self, vertex: str, fragment: str, *defines: str) -> moderngl.VertexArray:
        """Quads with no vertex buffer: the shader places each one from `gl_VertexID`."""
        shader = program(self._ctx, vertex, fragment, *defines)
        array = self._ctx.vertex_array(shader, [])
        self._owned.callback(shader.release)
        self._owned.callback(array.release)
        return array

    def _batch(self, shader: moderngl.Program, attributes: Attributes, triangles: int = 0) -> Batch:
        batch = Batch(self._ctx, shader, attributes, triangles)
        self._owned.callback(batch.release)
        return batch

    def draw(self, scenery: Scenery, target: Target, ornaments: bool = True) -> None:
        ctx, ground, (x, y, width, height) = self._ctx, scenery.ground, scenery.frustum
        camera = glm.ortho(x - width / 2, x + width / 2, y + height / 2, y - height / 2, -1, 1)
        shared = {"camera": camera.to_bytes(), "pixel": height / target.size[1]}
        for shader in self._shaders:
            set_uniforms(shader, shared)

        target.framebuffer.use()
        self._draw_sky(scenery, target, shared, ornaments)
        self._decor.draw(ground.decor)
        ctx.enable(moderngl.BLEND)
        for zone in scenery.snow:
            self._draw_specks(
                self._snow, round(width * height * _FLAKES_PER_TILE), scenery, zone=zone, **shared
            )
        if ornaments:
            self._ground_glows.draw(ground.glows)
        self._spikes.draw(ground.spikes)
        self._edges.draw(ground.edges)
        ctx.disable(moderngl.BLEND)
        self._rock.draw(ground.rock)
        ctx.enable(moderngl.BLEND)
        self._glows.draw(scenery.glows)
        self._flows.draw(scenery.flows, atlas=self._atlas)
        self._shapes.draw(scenery.shapes)
        self._particles.draw(scenery.sparks.bursts, seconds=scenery.sparks.seconds)
        ctx.disable(moderngl.BLEND)

    def warm_up(self, target: Target) -> None:
        """Draw with the shaders that a level's first frame may not need. It overwrites `target`."""
        target.framebuffer.use()
        self._decor.draw([(0.0,) * 3])
        self._ctx.enable(moderngl.BLEND)
        self._spikes.draw([(0.0,) * sum(SHAPE.values())])
        self._snow.render(vertices=6)
        self._flows.draw([(0.0,) * sum(_FLOW.values())], atlas=self._atlas)
        self._particles.draw([(0.0,) * sum(_BURST.values())])
        self._ctx.disable(moderngl.BLEND)

    def _draw_sky(
        self, scenery: Scenery, target: Target, camera: dict[str, object], starry: bool
    ) -> None:
        framebuffer, (width, height), sky = target.framebuffer, target.size, scenery.sky
        shared = {"aspect": width / height, "rows": height, **sky._asdict()}
        del shared["dial"]  # Only the moon shows it.
        for band in self._sky:
            band.draw(scenery.ground.gaps, **shared)

        self._ctx.enable(moderngl.BLEND)
        if starry:
            stars = round(_STARS_PER_HEIGHT * min(width / height, 4))
            self._draw_specks(self._stars, stars, scenery, **camera)
        radius = round(0.15 * height)
        left, bottom = round(0.86 * width) - radius, round(0.72 * height) - radius
        framebuffer.viewport = left, bottom, 2 * radius, 2 * radius
        self._moon.draw(dial=sky.dial, radius_px=radius)
        self._ctx.disable(moderngl.BLEND)
        framebuffer.viewport = 0, 0, width, height

    def _draw_specks(
        self, specks: moderngl.VertexArray, count: int, scenery: Scenery, **more: object
    ) -> None:
        set_uniforms(specks.program, {"drift": scenery.sky.drift, "view": scenery.frustum, **more})
        specks.render(vertices=6 * count)

    def release(self) -> None:
        self._owned.close()
