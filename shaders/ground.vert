// A box of cells that are all alike: rock or, with WALL, the masonry behind the player.
#include "frame.glsl"
#include "quad.glsl"
in vec4 in_box;    // left, top, right, bottom
in float in_open;  // a bit for each neighbour that is open air, in the order of view/scene/terrain.py

out vec2 place;
flat out vec3 base, lit_colour;
#ifdef EDGE
out vec4 to_box;        // the distance to each side: top, right, bottom, left
flat out vec4 sides;    // 0 where that side is open, and far otherwise
flat out vec4 corners;  // the same: top left, top right, bottom right, bottom left
flat out float pixels_per_tile;
flat out vec3 ledge_colour;
#endif

void main() {
    // A box that is out of view shrinks to nothing, which is cheaper than clipping it.
    vec2 offset = clamp(mix(in_box.xy, in_box.zw, corner()) - view.xy, -0.5 * view.zw, 0.5 * view.zw);
    gl_Position = to_clip(offset, view.zw);
    place = view.xy + offset;
#ifdef WALL
    base = washed(wall);
#else
    base = washed(rock);
#endif
    lit_colour = washed(topsoil);
#ifdef EDGE
    to_box = vec4(place.y - in_box.y, in_box.zw - place, place.x - in_box.x);
    ivec4 open = ivec4(in_open) >> ivec4(0, 1, 2, 3);
    sides = 9.0 * vec4(1 - (open & 1));
    corners = 9.0 * vec4(1 - (open >> 4 & 1));
    pixels_per_tile = rows / view.w;
    ledge_colour = washed(ledge) * (1.0 + 0.5 * wash.a);
#endif
}
