"""FrostFilter, as a stranger's moderngl program would use it."""

import math
import os
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import moderngl
import numpy as np
import pytest

from game.render.frost import FrostFilter
from tests.xvfb import windows_lacks

ROOT = Path(__file__).parents[3]
SIZE = WIDTH, HEIGHT = 320, 180
CENTRE = np.s_[60:120, 96:224]
ON_THE_WIPE = np.s_[36:44, 32:288]  # for a stroke along y = 40


class Program:
    """Its picture has all 256 levels of each channel in every block of 128 by 2 pixels."""

    def __init__(self, ctx, size=SIZE, components=4):
        y, x = np.indices(size[::-1])
        level = x % 128 + 128 * (y % 2)
        channels = [level, 255 - level, level * 7 % 256, level * 3 % 256]
        self.pixels = np.dstack(channels[:components]).astype(np.uint8)
        self.texture = ctx.texture(size, components, self.pixels[::-1].tobytes())
        self.target = ctx.simple_framebuffer(size)
        self.frost = FrostFilter(ctx)

    def show(self, *arguments, **options):
        self.frost.draw(self.texture, self.target, *arguments, **options)
        pixels = self.target.read(components=self.texture.components)
        return np.frombuffer(pixels, np.uint8).reshape(self.pixels.shape)[::-1]

    def iced(self, *arguments, **options):
        return (self.show(*arguments, **options) != self.pixels).any(axis=2)

    def wipe(self, start):
        self.show(start, (0, 40))
        return self.iced(start + 0.5, (WIDTH, 40))


@pytest.fixture
def program(ctx):
    return Program(ctx)


@pytest.mark.parametrize("components", [3, 4])
@pytest.mark.parametrize("origin", [0, 1.8e9])
def test_pixels_with_no_ice_keep_all_256_levels_exactly(ctx, components, origin):
    program = Program(ctx, components=components)
    for part in CENTRE, ON_THE_WIPE:
        assert all(len(np.unique(plane)) == 256 for plane in program.pixels[part].T)
    assert not program.iced(origin).any()
    growing = program.iced(origin + 0.4)
    assert growing[:5].mean() > 0.9 and not growing[CENTRE].any()
    assert 0.2 < growing[25].mean() < 0.9  # between the feathers too
    assert program.iced(origin + 3).mean() > 0.99
    wiped = program.wipe(origin + 3)
    assert not wiped[ON_THE_WIPE].any() and wiped[70:].mean() > 0.99


@pytest.mark.parametrize(
    ("number", "origin"),
    [
        (float, -1e6),
        (float, -3),
        (np.float32, -64),
        (np.float64, 1.8e9),
        (np.uint8, 200),
        (np.int64, -5),
        (np.array, 2),
        (Fraction, 1),
        (Decimal, 1),
    ],
)
def test_time_and_pointer_may_be_any_kind_of_number_from_any_origin(ctx, program, number, origin):
    other = Program(ctx)
    for time, pointer in (0, None), (1, None), (2, (0, 40)), (4, (250, 40)), (9, None):
        expected = program.show(time, pointer).astype(int)
        shown = other.show(number(origin + time), pointer and [number(each) for each in pointer])
        assert np.abs(shown - expected).max() <= 1


def frozen(ctx, pixels):
    """The colours of these RGBA pixels behind fully grown ice, with a wipe to bend the light."""
    program = Program(ctx, pixels.shape[1::-1])
    program.pixels = pixels
    program.texture.write(pixels[::-1].tobytes())
    program.show(0)
    program.wipe(3)
    shown = program.show(6)
    assert (shown[..., 3] == pixels[..., 3]).all()
    return shown[..., :3].astype(int)


@pytest.mark.parametrize("size", [SIZE, (101, 57), (400, 900)])
def test_the_colour_of_transparent_pixels_never_reaches_the_others(ctx, size):
    y, x = np.indices(size[::-1])
    opaque = (x < size[0] // 3) | (y % 41 == 0) | (x % 53 == 0)  # a block, and hairlines
    plain = np.full((*opaque.shape, 4), (40, 90, 160, 255), np.uint8)
    holed = plain.copy()
    for hidden in (255, 0, 0, 0), (0, 0, 0, 0):
        holed[~opaque] = hidden
        assert np.abs(frozen(ctx, holed) - frozen(ctx, plain))[opaque].max() <= 1


@pytest.mark.parametrize("alpha", [0, 100])
def test_a_picture_whose_alpha_is_the_same_everywhere_is_blurred_as_an_opaque_one(ctx, alpha):
    pixels = Program(ctx).pixels
    pixels[..., 3] = 255
    expected = frozen(ctx, pixels)
    pixels[..., 3] = alpha
    assert np.abs(frozen(ctx, pixels) - expected).max() <= 1


def test_the_ice_grows_back_and_thaws_when_told(program):
    program.show(0)
    whole = program.show(3)
    program.wipe(3)
    assert (program.show(25) == whole).all()
    assert (program.show(26, frozen=False) == whole).all()
    assert not program.iced(26.25, frozen=False).any()


def test_a_lifted_pointer_wipes_nothing_on_its_way(program):
    for time, pointer in (0, None), (3, (0, 40)), (3.1, None), (3.2, (WIDTH, 40)):
        program.show(time, pointer)
    assert program.iced(3.3)[ON_THE_WIPE].mean() > 0.99


def test_it_follows_the_texture_to_another_size(ctx, program):
    program.show(0)
    program.show(1)
    other = Program(ctx, (101, 203))
    other.show(0)
    fresh = other.show(3)
    other.frost = program.frost
    assert (other.show(3) == fresh).all()


def test_it_fills_only_the_viewport_and_obeys_the_scissor(program):
    program.target.clear()
    program.target.viewport = 160, 0, 160, 180
    program.target.scissor = 0, 0, 320, 90
    program.show(0)
    drawn = program.show(3).any(axis=2)
    assert drawn[90:, 160:].all() and drawn.sum() == 90 * 160


def test_a_program_that_set_its_state_once_draws_the_same_afterwards(ctx, program):
    shader = ctx.program(
        "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1); }",
        "#version 330\nuniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0)); }",
    )
    triangle, own = ctx.vertex_array(shader, []), ctx.simple_framebuffer((16, 16))
    for unit in range(8):
        ctx.texture((1, 1), 4, bytes([unit + 1] * 4)).use(unit)
    own.use()
    own.viewport, own.scissor = (2, 2, 12, 12), (0, 0, 10, 16)
    ctx.enable(moderngl.BLEND | moderngl.CULL_FACE)
    ctx.blend_func = moderngl.ONE, moderngl.ONE
    program.texture.filter = moderngl.NEAREST, moderngl.LINEAR

    def draw():
        for shader["t"] in range(8):
            triangle.render(vertices=3)
        return np.frombuffer(own.read(), np.uint8)

    once = draw()
    program.show(0)
    assert not program.wipe(3)[ON_THE_WIPE].any()  # the blending did not reach the frost
    assert once.max() == 36 and (draw() == 2 * once).all()
    assert ctx.fbo is own
    assert program.texture.filter == (moderngl.NEAREST, moderngl.LINEAR)
    assert program.texture.repeat_x and program.texture.repeat_y


def test_bad_input_is_refused_by_name_and_changes_nothing(ctx, program):
    gone = ctx.texture(SIZE, 4)
    gone.release()
    good = {"texture": program.texture, "target": program.target, "time": 9, "pointer": (5, 170)}
    bad = {
        "texture": [None, program.pixels, gone, ctx.texture(SIZE, 4, dtype="u1")],
        "target": [None, program.texture, ctx.framebuffer(program.texture)],
        "time": [None, "1", 1j, math.nan, math.inf],
        "pointer": [3, (1,), (1, 2, 3), "xy", (1, None), (math.nan, 1), (1, math.inf)],
    }
    twin = Program(ctx)
    for each in program, twin:
        each.show(0)
        each.show(1, (0, 40))
    for name, values in bad.items():
        for value in values:
            with pytest.raises((TypeError, ValueError), match=f"^{name} "):
                program.frost.draw(**good | {name: value})
    assert (program.show(1.5, (WIDTH, 40)) == twin.show(1.5, (WIDTH, 40))).all()
    with pytest.raises(TypeError, match=r"^ctx "):
        FrostFilter(None)


def test_release_frees_every_gl_object(ctx, program, monkeypatch):
    made = []

    def watched(make):
        return lambda *args, **kwargs: made.append(make(*args, **kwargs)) or made[-1]

    for kind in "texture", "framebuffer", "buffer", "program", "vertex_array", "scope":
        monkeypatch.setattr(ctx, kind, watched(getattr(ctx, kind)))
    program.frost = FrostFilter(ctx)
    program.show(0)
    program.wipe(3)
    program.frost.release()
    program.frost.release()
    assert len(made) > 20
    assert all(isinstance(each.mglo, moderngl.InvalidObject) for each in made)
    with pytest.raises(RuntimeError, match="released"):
        program.show(4)


@windows_lacks("Mesa, whose version a test can lower")
@pytest.mark.parametrize("call", ["FrostFilter(ctx)", "FrostHistory(ctx, (8, 8))"])
def test_an_old_context_is_refused_with_the_cure(ctx, call):
    if sys.platform != "linux" or "Mesa" not in ctx.info["GL_VERSION"]:
        pytest.skip("only Mesa can be told to be old")
    program = f"""
import moderngl, pygame
from game.render.frost import FrostFilter, FrostHistory
pygame.display.set_mode((8, 8), pygame.OPENGL)
ctx = moderngl.get_context()
{call}
"""
    env = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1", "SDL_VIDEODRIVER": "offscreen"}
    command = [sys.executable, "-c", program]
    ran = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)
    assert "ctx is older than OpenGL 3.3. Ask for a 3.3 core" in ran.stderr


def test_importing_the_frost_loads_nothing_of_the_game_but_the_glass_and_opengl_helpers():
    program = "import sys, game.render.frost; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    ours = {name for name in loaded if name.startswith(("game.", "dashclock", "pygame"))}
    helpers = {"game.render", "game.render.compute", "game.render.gl", "game.render.pass_timer"}
    outside = {name for name in ours if not name.startswith("game.render.frost")}
    assert outside == helpers | {"game.errors", "game.resources", "game.view", "game.view.glass"}
