// The glass of a great clock, which fills a square from sprite.vert. `fill` is the lamp behind it.
// The middle stays dark, so that whatever flies across it stands out.
#include "waves.glsl"
in vec2 local;
flat in vec4 form;
flat in vec4 fill;
out vec4 colour;

const vec3 NIGHT = vec3(0.006, 0.016, 0.060), BRASS = vec3(0.50, 0.33, 0.11);
const float HOURS = 0.72, BEZEL = 0.93;  // where each ring begins, in radii

void main() {
    float pixels = form.x, reach = length(local) / pixels;
    vec3 glass = NIGHT + fill.rgb * vec3(0.10, 0.13, 0.2) * (0.12 + 1.5 * reach * reach * reach);
    vec3 opal = fill.rgb * (0.35 + 0.65 * wave(3.2 * (reach - 0.82)));
    vec3 light = mix(glass, opal, ramp((reach - HOURS) * pixels));
    light = mix(light, NIGHT, ramp((reach - BEZEL) * pixels));

    float to_ring = min(min(abs(reach - HOURS), abs(reach - BEZEL)), abs(reach - 0.993));
    vec3 brass = BRASS * (1.0 - 0.4 * (local.x + local.y) / pixels);  // lit from the top left
    light = mix(light, brass, ramp((0.007 - to_ring) * pixels + 0.5));
    colour = vec4(light, 1.0) * ramp((1.0 - reach) * pixels);
}
