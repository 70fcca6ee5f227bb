// A rounded box or a triangle with a rim. With MATERIALS it can also flash and dissolve.
#include "dissolve.glsl"

in vec2 local;
in vec2 place;
flat in vec4 form;
flat in vec3 slope;
flat in vec4 fill;
flat in vec4 rim;
flat in vec2 material;
out vec4 colour;

void main() {
    vec2 beyond = abs(local) - form.xy + form.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - form.z;
#ifdef MATERIALS
    float side = dot(vec2(abs(local.x), local.y + form.y), slope.xy);
    outside = slope.z > 0.5 ? max(side, local.y - form.y) : outside;
#endif
    colour = mix(fill, rim, clamp(outside + form.w + 0.5, 0.0, 1.0));
#ifdef MATERIALS
    colour.rgb = mix(colour.rgb, vec3(2.2) * colour.a, material.x);
    colour = dissolve(colour, place, material.y);
#endif
    colour *= clamp(0.5 - outside, 0.0, 1.0);
}
