// One band of the backdrop. BAND counts up from the dark foot of the hills (0) to the aurora (4).
// Each is cut to the ridges that can reach it, so that no pixel pays for the rest.
#include "quad.glsl"
in vec4 in_gap;  // left, top, right, bottom of a part of the world that nothing solid hides

uniform float aspect;
uniform vec2 scroll;  // in tiles
uniform float variety;
uniform float drift;

out float y;       // in picture heights, as are all the lengths below
out vec3 along;    // how far along each ridge: near, middle, far. For the aurora, its waves
out vec3 above;    // how far above each ridge's lowest point
flat out vec3 horizon;

const vec3 RIDGE_FOOT = vec3(0.17, 0.26, 0.36);
const vec3 RIDGE_HEIGHT = vec3(0.135, 0.155, 0.195);  // at least the sum of its waves in sky.frag

void main() {
    vec3 foot = RIDGE_FOOT - vec3(0.26, 0.14, 0.06) * max(scroll.y, 0.0) / (abs(scroll.y) + 30.0);
    vec3 peak = foot + RIDGE_HEIGHT;
    float edges[6] = float[](-1.0, foot.x - 0.005, peak.x, peak.y, peak.z, 1.0);
    vec2 place = project(corner() * in_gap.zw + (1.0 - corner()) * in_gap.xy).xy;
    float across = clamp(place.x, -1.0, 1.0);
    y = clamp(0.5 * place.y + 0.5, edges[BAND], edges[BAND + 1]);
    gl_Position = vec4(across, 2.0 * y - 1.0, 0.0, 1.0);

    float x = 0.5 * across * aspect;
#if BAND == 4
    along = (x + 0.0012 * scroll.x + 3.0 * variety) * vec3(0.55, 1.7, 11.0) + drift * vec3(1.0, -2.0, 6.0);
#else
    along = x + scroll.x * vec3(0.019, 0.009, 0.0035) + variety * vec3(3.0, 5.0, 9.0);
#endif
    above = y - foot;
    horizon = mix(vec3(0.004, 0.110, 0.140), vec3(0.055, 0.055, 0.190), variety * variety);
}
