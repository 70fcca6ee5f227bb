// Rock, or with WALL masonry. EDGE is for the cells that touch the air, which are blended.
// Only what can be stood on has a hard, bright top. A wall ends in ragged bricks instead.
#include "waves.glsl"
in vec2 place;
flat in vec3 base, lit_colour;
#ifdef EDGE
in vec4 to_box;
flat in vec4 sides;
flat in vec4 corners;
flat in float pixels_per_tile;
flat in vec3 ledge_colour;
#endif
out vec4 colour;

#ifdef WALL
// Each brick is a unit square in these coordinates.
vec2 in_bricks(vec2 point) {
    return vec2(point.x + 0.5 * floor(2.0 * point.y), 2.0 * point.y);
}

#ifdef EDGE
// 0 where the brick has fallen out, which is likelier the nearer its middle is to the open air.
float standing(float nudge) {
    vec2 bricks = in_bricks(place + nudge);
    vec2 to_middle = nudge - (fract(bricks) - 0.5) * vec2(1.0, 0.5);
    vec4 to_air = to_box + sides + vec4(1.0, -1.0, -1.0, 1.0) * to_middle.yxyx;
    vec2 nearest = min(to_air.xy, to_air.zw);
    return step(0.1 + 0.25 * scatter(floor(bricks)), min(nearest.x, nearest.y));
}
#endif

void main() {
    vec2 bricks = in_bricks(place);
    vec2 in_brick = fract(bricks) - 0.5;
    float chance = scatter(floor(bricks));
    float joint = ramp(7.0 - 14.0 * max(abs(in_brick.x), 0.25 + 0.5 * abs(in_brick.y)));
    float lamplight = wave(0.071 * place.x) * wave(0.11 * place.y);
    colour = vec4((base + lit_colour * (0.3 * lamplight)) * (0.72 + joint * (0.18 + 0.2 * chance)), 1.0);
#ifdef EDGE
    float nudge = 0.25 / pixels_per_tile;  // Two samples in each pixel smooth the bricks' edges.
    colour *= 0.5 * (standing(nudge) + standing(-nudge));
#endif
}
#else
const float ROUND = 0.16;

void main() {
    // Wavy strata, each with a tone of its own and a row of stones.
    float level = 0.75 * place.y + 0.45 * wave(0.083 * place.x) + 0.3 * zigzag(0.29 * place.x);
    vec2 grid = vec2(0.6 * place.x + 0.37 * floor(level), level);
    float chance = scatter(floor(grid));
    vec2 in_stone = (fract(grid) - 0.3 - 0.4 * chance) * vec2(1.0, 1.3);
    float stone = ramp(12.0 * chance - 4.0 - 200.0 * dot(in_stone, in_stone));
    float seam = fract(level);
    float tone = 0.65 + 0.5 * fract(0.618 * floor(level)) + 0.35 * min(12.0 * seam, 1.0 - seam);
    vec3 light = base * (tone + stone * (0.45 - 2.5 * in_stone.y));
#ifdef EDGE
    vec4 to_side = to_box + sides;
    vec4 to_corner = to_box * to_box + to_box.wxyz * to_box.wxyz + corners;
    vec2 nearest = min(to_side.xy, to_side.zw);
    to_corner.xy = min(to_corner.xy, to_corner.zw);
    float depth = min(min(nearest.x, nearest.y), sqrt(min(to_corner.x, to_corner.y)));
    vec2 in_corner = max(ROUND - nearest, 0.0);
    depth = min(in_corner.x, in_corner.y) > 0.0 ? ROUND - length(in_corner) : depth;

    float lit = ramp(1.0 - depth);
    float turf = ramp((0.2 + 0.14 * wave(1.3 * place.x) * wave(0.37 * place.x) - to_side.x) * pixels_per_tile);
    light += lit_colour * (0.45 * lit * lit * lit + 1.3 * turf);
    float on_top = ramp(1.6 - 8.0 * to_side.x);
    float rim = ramp((0.045 + 0.035 * on_top - depth) * pixels_per_tile + 0.5);
    light = mix(light, mix(lit_colour + 0.22 * ledge_colour, ledge_colour, on_top), rim);
    colour = vec4(light, 1.0) * ramp(depth * pixels_per_tile);
#else
    colour = vec4(light, 1.0);
#endif
}
#endif
