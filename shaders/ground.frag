// Ground is dark within and lit along its edges, brightest where it can be stood on.
uniform float pixel;
in vec2 local;
flat in vec4 sides;
flat in vec4 corners;
flat in float shade;
out vec4 colour;

const vec3 DEEP = vec3(0.0014, 0.0045, 0.0200);
const float ROUND = 0.16;

void main() {
#if defined(MASONRY)
    float joint = min(0.5 - abs(local.y - 0.5), 1.0 - 2.0 * abs(fract(local.x) - 0.5));
    float stone = 0.88 + 0.24 * fract(0.618 * floor(local.x) + 0.37 * shade);
    colour = vec4(vec3(0.005, 0.017, 0.064) * stone * min(0.62 + 8.0 * joint, 1.0), 1.0);
#elif defined(RUN)
    colour = vec4(DEEP, 1.0);
#else
    vec4 to = vec4(local.y, 1.0 - local.x, 1.0 - local.y, local.x);
    vec4 to_side = to + sides;
    vec4 to_corner = to * to + to.wxyz * to.wxyz + corners;
    vec2 nearest = min(to_side.xy, to_side.zw);
    float depth = min(min(nearest.x, nearest.y), sqrt(min(min(to_corner.x, to_corner.y), min(to_corner.z, to_corner.w))));
    vec2 in_corner = max(ROUND - nearest, 0.0);
    depth = min(in_corner.x, in_corner.y) > 0.0 ? ROUND - length(in_corner) : depth;

    float lit = max(1.0 - depth, 0.0);
    float joint = clamp(min(to.y, to.w) / pixel * 0.6, 0.45, 1.0);
    vec3 light = DEEP + vec3(0.008, 0.030, 0.075) * (lit * lit * shade * joint);
    float on_top = clamp(1.6 - 8.0 * to_side.x, 0.0, 1.0);
    vec3 rim = mix(vec3(0.020, 0.105, 0.250), vec3(0.05, 0.68, 0.92), on_top);
    light = mix(light, rim, clamp((0.045 + 0.035 * on_top - depth) / pixel + 0.5, 0.0, 1.0));
    colour = vec4(light, 1.0) * clamp(depth / pixel, 0.0, 1.0);
#endif
}
