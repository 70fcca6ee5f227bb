// A rounded box or a row of triangles, with a rim, which can flash and dissolve; or a soft glow.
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
    if (slope.z > 0.5) {
        float pitch = 2.0 * form.x / slope.z;
        float off_tip = pitch * abs(fract((local.x + form.x) / pitch) - 0.5);
        outside = max(dot(vec2(off_tip, local.y + form.y), slope.xy), outside);
    }

    colour = mix(fill, rim, clamp(outside + form.w + 0.5, 0.0, 1.0));
    if (material != vec2(0.0)) {
        colour.rgb = mix(colour.rgb, vec3(2.2) * colour.a, material.x);
        colour = dissolve(colour, place, material.y);
    }

    float falloff = clamp(-outside / (form.z + 1e-6), 0.0, 1.0);
    colour *= slope.z < 0.0 ? falloff * falloff * falloff : clamp(0.5 - outside, 0.0, 1.0);
}
