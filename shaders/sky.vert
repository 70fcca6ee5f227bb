// The sky and the far mountains, or with HILLS the two nearer ridges that go in front of a landmark.
// Each covers only the rows in which it can be seen.
#include "frame.glsl"
#include "quad.glsl"
in vec4 in_gap;  // left, top, right, bottom of a part of the world that nothing hides

out vec2 place;  // in the sky's units, as are all the lengths below
out vec3 along;  // how far along each ridge: far, middle, near
out vec3 above;  // how far above each ridge's lowest point
flat out float pixels_per_unit;

const vec3 RIDGE_FOOT = vec3(1.7, 3.3, 5.6);
const float MIDDLE_HEIGHT = 2.1;  // at least the sum of that ridge's waves in sky.frag

void main() {
    vec2 size = sky_size();
    vec3 foot = RIDGE_FOOT + vec3(1.6, 2.6, 4.4) * altitude();
    place = size * clamp((mix(in_gap.xy, in_gap.zw, corner()) - view.xy) / view.zw, -0.5, 0.5);
#ifdef HILLS
    place.y = max(place.y, foot.y - MIDDLE_HEIGHT);
#else
    place.y = min(place.y, foot.y + 0.2);
#endif
    gl_Position = to_clip(place, size);
    along = place.x + scroll.x * vec3(0.05, 0.15, 0.32) + 40.0 * sun.y;
    above = foot - place.y;
    pixels_per_unit = rows / size.y;
}
