// The snow in one cold zone. Each flake is a triangle, placed from its number and the effect clock.
#include "frame.glsl"
#include "random.glsl"
in vec4 in_zone;  // left, top, right, bottom

out vec2 local;
flat out vec3 light;

void main() {
    vec4 chance = random4(uint(gl_VertexID / 3));
    // Whole numbers of laps in a period, so that nothing jumps when the phase wraps.
    vec2 fallen = vec2(0.015 * sin(TURN * (9.0 * drift + chance.w)), drift * floor(2.0 + 4.0 * chance.z));
    const vec2 PATTERN = vec2(46.0, 20.0);  // It repeats after this many tiles.
    vec2 place = view.xy + (fract(chance.xy + fallen - view.xy / PATTERN) - 0.5) * PATTERN;
    vec2 inside = min(place - in_zone.xy, in_zone.zw - place);
    float radius = (0.035 + 0.04 * chance.z) * clamp(2.0 * min(inside.x, inside.y), 0.0, 1.0);
    light = vec3(0.5, 0.75, 1.0) * (0.35 + 0.5 * chance.w);
    int vertex = gl_VertexID % 3;
    local = vec2(1.7321 * float(vertex - 1), vertex == 1 ? 2.0 : -1.0);  // round the unit circle
    gl_Position = project(place + local * radius);
}
