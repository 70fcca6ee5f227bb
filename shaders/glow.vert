#include "quad.glsl"
in vec4 in_box;  // centre, and the half size of the part that is fully lit
in float in_radius;
in vec3 in_light;

out vec2 local;  // in radii
flat out vec2 core;
flat out vec3 light;

void main() {
    // The last tenth of the radius is too faint to be worth its pixels.
    vec2 offset = (2.0 * corner() - 1.0) * (in_box.zw + 0.92 * in_radius);
    gl_Position = project(in_box.xy + offset);
    local = offset / in_radius;
    core = in_box.zw / in_radius;
    light = in_light;
}
