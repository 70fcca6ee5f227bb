// A gear that fills a square from sprite.vert. It has 8 teeth, or 16 if the row is `pointed`.
#include "waves.glsl"
in vec2 local;
flat in vec4 form;
flat in vec3 slope;
flat in vec4 fill;
out vec4 colour;

// Squaring a direction as a complex number doubles its angle, without atan().
vec2 doubled(vec2 direction) {
    return vec2(direction.x * direction.x - direction.y * direction.y, 2.0 * direction.x * direction.y);
}

void main() {
    float radius = form.x, reach = length(local) + 1e-3;
    vec2 eight = doubled(doubled(doubled(local / reach)));
    bool large = slope.z > 0.5;
    float tooth = ramp(0.5 + 1.1 * (large ? doubled(eight).x : eight.x));
    float tooth_height = radius * (large ? 0.13 : 0.23);
    float body = ramp(0.7 * (radius - tooth_height * tooth - reach));

    // Four openings between the spokes, and one for the axle.
    float wheel = radius - 2.2 * tooth_height - reach;
    float opening = min(min(wheel, reach - 0.24 * radius), min(abs(local.x), abs(local.y)) - 0.06 * radius);
    float solid = ramp(-max(opening, 0.09 * radius - reach));
    colour = fill * (body * solid);
    colour.rgb *= 1.0 - 0.3 * ramp(wheel + 0.45 * tooth_height);
}
