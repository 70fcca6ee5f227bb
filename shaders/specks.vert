// Stars, or with SNOW the flakes of one cold zone. Each is a function of its number and the phase.
#include "quad.glsl"
#include "random.glsl"
uniform float drift;  // 0 to 1, periodic
uniform vec4 view;    // centre, size
uniform vec4 zone;    // left, top, right, bottom

out vec2 local;
flat out vec2 core;
flat out vec3 light;

const float TURN = 6.2831853;

void main() {
    vec4 chance = random4(uint(gl_VertexID / 6));
#ifdef SNOW
    // Whole numbers of laps in a period, so that nothing jumps when the phase wraps.
    vec2 fallen = vec2(0.015 * sin(TURN * (9.0 * drift + chance.w)), drift * floor(2.0 + 4.0 * chance.z));
    vec2 place = view.xy + (fract(chance.xy + fallen - view.xy / view.zw) - 0.5) * view.zw;
    vec2 inside = min(place - zone.xy, zone.zw - place);
    float radius = (0.06 + 0.07 * chance.z) * clamp(2.0 * min(inside.x, inside.y), 0.0, 1.0);
    light = vec3(0.5, 0.75, 1.0) * (0.35 + 0.5 * chance.w);
#else
    float height = 0.42 * chance.y;
    vec2 place = view.xy + vec2(chance.x - 0.5, height - 0.5) * view.zw;
    float radius = max((0.002 + 0.003 * pow(chance.z, 5.0)) * view.w, 1.8 * pixel);
    float twinkle = 0.75 + 0.25 * sin(TURN * (drift * floor(8.0 + 20.0 * chance.w) + chance.x * 9.0));
    light = vec3(0.65, 0.8, 1.0) * (0.2 + chance.z * chance.z) * twinkle * (1.0 - 2.2 * height);
#endif
    int vertex = gl_VertexID % 6;  // of two triangles; instancing would cost a software GL more
    local = vec2(vertex == 1 || vertex >= 4 ? 1.0 : -1.0, vertex == 2 || vertex == 3 || vertex == 5 ? 1.0 : -1.0);
    core = vec2(0.1);
    gl_Position = project(place + local * radius);
}
