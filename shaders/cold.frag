// A pane of pale blue air, with slanting glints, that thickens to rime at its edges.
#include "waves.glsl"
in vec4 to_side;
flat in float pixels_per_tile;
out vec4 colour;

void main() {
    vec2 nearest = min(to_side.xy, to_side.zw);
    float depth = min(nearest.x, nearest.y);
    float slant = to_side.x + 0.6 * to_side.y;
    float glint = ramp((zigzag(0.17 * slant) - 0.37) * 6.0 * pixels_per_tile);
    float rime = ramp(1.0 - depth * (1.1 + 1.6 * zigzag(1.9 * slant)));
    float opacity = 0.11 + 0.025 * glint + 0.45 * rime * rime * rime;
    colour = vec4(0.22, 0.72, 1.25, 1.0) * (opacity * ramp(depth * pixels_per_tile));
}
