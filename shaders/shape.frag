// A rounded box or a triangle with a rim. With MATERIALS it can also flash and dissolve.
in vec2 local;
in vec2 place;
flat in vec4 form;
flat in vec3 slope;
flat in vec4 fill;
flat in vec4 rim;
flat in vec2 material;
out vec4 colour;

#ifdef MATERIALS
const float EDGE = 0.14;  // how much of the mask's range burns at once

// Blotches between 0 and 1, fixed to the world.
float mask(vec2 at) {
    vec2 wave = abs(fract(at * 1.9) - 0.5);
    vec2 warped = abs(fract(at.yx * vec2(3.1, 2.7) + 1.7 * wave) - 0.5);
    return 0.02 + 0.96 * (0.65 * (warped.x + warped.y) + 0.35 * (wave.x + wave.y));
}
#endif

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
    float left = mask(place) - material.y;
    if (left < 0.0) discard;
    float burning = left < min(EDGE, material.y) ? 1.0 : 0.0;
    colour.rgb = mix(colour.rgb, vec3(3.0, 1.7, 0.5) * colour.a, burning);
#endif
    colour *= clamp(0.5 - outside, 0.0, 1.0);
}
