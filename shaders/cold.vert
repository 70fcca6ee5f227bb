// The body of one cold zone.
#include "frame.glsl"
#include "quad.glsl"
in vec4 in_zone;  // left, top, right, bottom

out vec4 to_side;  // in tiles: left, top, right, bottom
flat out float pixels_per_tile;

void main() {
    vec2 offset = clamp(mix(in_zone.xy, in_zone.zw, corner()) - view.xy, -0.5 * view.zw, 0.5 * view.zw);
    gl_Position = to_clip(offset, view.zw);
    vec2 place = view.xy + offset;
    to_side = vec4(place - in_zone.xy, in_zone.zw - place);
    pixels_per_tile = rows / view.w;
}
