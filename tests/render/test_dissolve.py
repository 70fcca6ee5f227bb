"""shaders/dissolve.glsl, pasted into a stranger's shader."""

import numpy as np

from game.resources import SHADERS

VERTEX = """#version 330 core
void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }"""
MAIN = """uniform float progress; out vec4 colour;
void main() { colour = dissolve(vec4(0, 0, 1, 1), gl_FragCoord.xy / 32, progress); }"""


def test_it_burns_from_whole_to_gone_behind_a_glowing_edge(ctx):
    source = (SHADERS / "dissolve.glsl").read_text("utf-8")
    program = ctx.program(VERTEX, f"#version 330 core\n{source}{MAIN}")
    triangle, target = ctx.vertex_array(program, []), ctx.simple_framebuffer((64, 64))
    target.use()
    pictures = []
    for program["progress"] in 0, 0.3, 0.6, 1:
        triangle.render(vertices=3)
        pictures.append(np.frombuffer(target.read(components=4), np.uint8).reshape(-1, 4))
    whole, early, late, gone = pictures
    assert (whole == (0, 0, 255, 255)).all() and not gone.any()
    assert 0 < late[:, 3].mean() < early[:, 3].mean() < 255
    assert (late[:, 3] <= early[:, 3]).all()
    assert 0.05 < (early[:, 0] == 255).mean() < 0.5
