// A solid cell that touches the air, or with RUN a row of cells that have no edge to light.
#include "quad.glsl"
in vec3 in_cell;  // column, row, then a bit for each open neighbour, or with RUN the run's length

out vec2 local;
flat out vec4 sides;    // 0 where open, and far otherwise: top, right, bottom, left
flat out vec4 corners;  // top left, top right, bottom right, bottom left
flat out float shade;

void main() {
    local = corner();
#ifdef RUN
    local.x *= in_cell.z;
#else
    ivec4 open = ivec4(in_cell.z) >> ivec4(0, 1, 2, 3);
    sides = 9.0 * vec4(1 - (open & 1));
    corners = 9.0 * vec4(1 - (open >> 4 & 1));
    shade = 0.85 + 0.3 * fract(dot(in_cell.xy, vec2(0.618034, 0.414214)));
#endif
    gl_Position = project(in_cell.xy + local);
#ifdef MASONRY
    local.x = 0.5 * (local.x + in_cell.x + mod(in_cell.y, 2.0));  // in stones, two tiles long
    shade = in_cell.y;
#endif
}
