"""Draws the world once, back to front, in linear light. Sky that is hidden is not drawn."""

import struct
from typing import NamedTuple

import moderngl

from game.render.batch import SPRITE, Attributes, Batch
from game.render.compute import ComputePass
from game.render.gl import Context, Target, flush, program
from game.view.draw import Floats, Rows, Scenery
from game.view.scene.atlas import Atlas
from game.view.scene.effects import PARTICLES_PER_BURST

_FRAME = struct.Struct("24f")  # shaders/frame.glsl, up to the theme
_FRAME_BYTES = 512  # room for all of it
_FLAKES = 200


class _Material(NamedTuple):
    shaders: tuple[str, ...]  # vertex, fragment, defines
    attributes: Attributes
    blended: bool = True
    triangles: int = 0  # for each row; 0 is one quad


_GAP: Attributes = {"in_gap": 4}
_CELLS: Attributes = {"in_box": 4, "in_open": 1}
_FLOW: Attributes = {"in_box": 4, "in_region": 4, "in_mapping": 4, "in_light": 4, "in_tileable": 1}
_BURST: Attributes = {"in_origin": 4, "in_motion": 4, "in_life": 3, "in_light": 4}
_SKY = ("sky.vert", "sky.frag")
_GROUND = ("ground.vert", "ground.frag")
_SPRITES = _Material(("sprite.vert", "sprite.frag"), SPRITE)
_GEARS = _Material(("sprite.vert", "gear.frag", "SCENERY"), SPRITE)
_ZONE: Attributes = {"in_zone": 4}
_MATERIALS = {  # one for each draw call
    "cloudy sky": _Material(_SKY, _GAP, blended=False),
    "aurora": _Material((*_SKY, "AURORA"), _GAP, blended=False),
    "far gears": _GEARS,
    "backdrop": _Material(("sprite.vert", "sprite.frag", "SCENERY"), SPRITE),
    "hills": _Material((*_SKY, "HILLS"), _GAP),
    "walls": _Material((*_GROUND, "WALL"), _CELLS, blended=False),
    "wall edges": _Material((*_GROUND, "WALL", "EDGE"), _CELLS),
    "dial": _SPRITES,
    "clock glass": _Material(("sprite.vert", "clock_face.frag", "SCENERY"), SPRITE),
    "clock gears": _GEARS,
    "clock marks": _SPRITES,
    "cold": _Material(("cold.vert", "cold.frag"), _ZONE),
    "snowflakes": _SPRITES,
    "snow": _Material(("snow.vert", "particles.frag"), _ZONE, triangles=_FLAKES),
    "rock": _Material(_GROUND, _CELLS, blended=False),
    "rock edges": _Material((*_GROUND, "EDGE"), _CELLS),
    "gears": _GEARS,
    "letterbox": _SPRITES,
    "flows": _Material(("flow.vert", "flow.frag"), _FLOW),
    "fixtures": _SPRITES,
    "sprites": _SPRITES,
    "sparks": _Material(("particles.vert", "particles.frag"), _BURST, True, PARTICLES_PER_BURST),
}


class SceneryPainter:
    """Each program is compiled when it is first needed, so that the first frame comes sooner."""

    def __init__(self, ctx: Context, atlas: Atlas) -> None:
        self._ctx = ctx
        self.computed_sky = ComputePass(ctx, "sky.comp")
        self._frame = ctx.buffer(reserve=_FRAME_BYTES, dynamic=True)
        self._atlas = ctx.texture(atlas.pixels.shape[::-1], 1, atlas.pixels.tobytes())
        self._programs: dict[tuple[str, ...], moderngl.Program] = {}
        self._batches: dict[str, Batch] = {}

    def draw(self, scenery: Scenery, target: Target, ornaments: bool = True) -> None:
        """Without `ornaments` it leaves out the gears in the ground, for slow machines."""
        backdrop = scenery.sky.backdrop
        ground = scenery.ground
        fixtures = scenery.fixtures
        view = scenery.frustum
        faces = scenery.clock_faces
        flows_seen = any(view.overlaps(x, y, x + w, y + h) for x, y, w, h, *_ in fixtures.flows)
        cold_zones = [zone for zone in fixtures.cold_zones if view.overlaps(*zone)]
        self._write_frame(scenery, target.size[1])
        # The picture is sent in two parts, so that the GPU has work while the sprites are packed.
        sky = "aurora" if backdrop.aurora else "cloudy sky"
        self._draw(
            target,
            {
                sky: [] if self._compute_sky(target, sky) else ground.gaps,
                "far gears": backdrop.gears,
                "backdrop": backdrop.shapes,
                "hills": ground.gaps,
                "walls": ground.walls,
                "wall edges": ground.wall_edges,
            },
        )
        self._draw(
            target,
            {
                "dial": backdrop.deadline_dial,
                "clock glass": faces.glass,
                "clock gears": faces.gears if ornaments else [],
                "clock marks": faces.marks,
                "cold": cold_zones,
                "snowflakes": fixtures.snowflakes if cold_zones else [],
                "rock": ground.rock,
                "gears": ground.gears if ornaments else [],
                "rock edges": ground.rock_edges,
                "snow": cold_zones,
                "letterbox": scenery.letterbox,
                "flows": fixtures.flows if flows_seen else [],
                "fixtures": fixtures.sprites,
                "sprites": scenery.glows + scenery.shapes,
                "sparks": scenery.sparks.bursts,
            },
        )

    def warm_up(self, target: Target) -> None:
        """Draw one empty row with every program. It may overwrite `target`."""
        self._draw(target, {name: [(0.0,) * self._batch(name).floats] for name in _MATERIALS})
        for sky in "aurora", "cloudy sky":
            self._compute_sky(target, sky)

    def _compute_sky(self, target: Target, material: str) -> bool:
        defines = _MATERIALS[material].shaders[2:]
        return self.computed_sky.draw(target.texture, *defines, size_px=target.size)

    def _write_frame(self, scenery: Scenery, rows: int) -> None:
        sky = scenery.sky
        drift, machine, dial, flows = scenery.phases
        camera = *scenery.frustum, *flows, *scenery.wash, *sky.scroll, sky.progress, rows
        values = drift, machine, dial, sky.brightness, scenery.sparks.seconds, 0, 0, 0
        self._frame.write(_FRAME.pack(*camera, *values) + sky.colours.tobytes())
        self._frame.bind_to_uniform_block(0)

    def _draw(self, target: Target, draws: dict[str, Rows | Floats]) -> None:
        ctx = self._ctx
        target.framebuffer.use()
        self._atlas.use(0)
        for name, rows in draws.items():
            if len(rows):
                ctx.enable_only(moderngl.BLEND if _MATERIALS[name].blended else moderngl.NOTHING)
                self._batch(name).draw(rows)
        ctx.disable(moderngl.BLEND)
        flush()

    def _batch(self, name: str) -> Batch:
        if name not in self._batches:
            shaders, attributes, _, triangles = _MATERIALS[name]
            if shaders not in self._programs:
                self._programs[shaders] = program(self._ctx, *shaders)
            self._batches[name] = Batch(self._ctx, self._programs[shaders], attributes, triangles)
        return self._batches[name]

    def release(self) -> None:
        for batch in self._batches.values():
            batch.release()
        for shader in self._programs.values():
            shader.release()
        self.computed_sky.release()
        self._frame.release()
        self._atlas.release()
