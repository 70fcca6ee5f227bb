"""A bar whose stripes flow on world time, so that they slow and stop with the game.

    python -m examples.energy_bar

The shader is never told the time. The program advances a `UvFlow` by the world's dt, and uploads
its offset. That stays between 0 and 1, so it is as precise after a week as after a second.
"""

import argparse
from itertools import count

import moderngl
import pygame

from dashclock import Clock, Pacer, UvFlow

TITLE = "P pause   |   M slow motion   |   H hitstop   |   Enter repeat or clamp"

VERTEX_SHADER = """#version 330 core
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID % 2, gl_VertexID / 2);  // the bar's four corners
    gl_Position = vec4((uv - 0.5) * vec2(1.6, 0.4), 0.0, 1.0);
}
"""

FRAGMENT_SHADER = """#version 330 core
uniform vec2 offset;
uniform bool repeat;  // or clamp
in vec2 uv;
out vec4 colour;

const vec3 DARK = vec3(0.025, 0.10, 0.18);
const vec3 BRIGHT = vec3(0.10, 0.82, 0.92);

void main() {
    float from_middle = abs(uv.y - 0.5);
    float u = uv.x + offset.x - 0.07 * from_middle;  // The last term bends stripes into chevrons.
    u = repeat ? fract(u) : clamp(u, 0.0, 1.0);
    bool on_rim = from_middle > 0.42;
    colour = vec4(on_rim || fract(4.0 * u) >= 0.5 ? BRIGHT : DARK, 1.0);
}
"""


def open_window() -> moderngl.Context:
    pygame.display.init()
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    forward_compatible = pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG  # macOS has no other kind
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_FLAGS, forward_compatible)
    pygame.display.set_mode((900, 240), pygame.OPENGL | pygame.DOUBLEBUF)
    pygame.display.set_caption(TITLE)
    return moderngl.get_context()


def main(frames: int | None) -> None:
    ctx = open_window()
    shader = ctx.program(VERTEX_SHADER, FRAGMENT_SHADER)
    bar = ctx.vertex_array(shader, [])
    clock = Clock()
    pacer = Pacer(60)
    stripes = UvFlow(direction=(3, 4), speed=0.25)
    repeat = True

    for _ in count() if frames is None else range(frames):
        pacer.wait()
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if key == pygame.K_p and clock.paused:
                clock.resume()
            elif key == pygame.K_p:
                clock.pause()
            elif key == pygame.K_m:
                clock.slow_motion()
            elif key == pygame.K_h:
                clock.hitstop()
            elif key == pygame.K_RETURN:
                repeat = not repeat

        clock.tick(lambda: None)  # A game would move its world here.
        stripes.advance(clock.world_dt)  # With `real_dt` it would flow on through a pause.

        shader["offset"] = stripes.offset
        shader["repeat"] = repeat
        ctx.clear(0.02, 0.045, 0.105)
        bar.render(moderngl.TRIANGLE_STRIP, vertices=4)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="quit after this many")
    main(parser.parse_args().frames)
