// The sky has clouds, or with AURORA an aurora. HILLS draws the nearer ridges instead.
#include "waves.glsl"

#ifndef COMPUTE
in vec3 along;
in vec3 above;
flat in float pixels_per_unit;
#ifdef HILLS
flat in vec3 mist, middle_colour, near_colour;
#else
in vec2 from_sun;
in vec3 waves;
flat in vec3 stars;
flat in vec2 disc;
flat in vec3 top_colour, sky_colour, mist, halo_colour, cloud_colour, fringe_colour, far_colour;
#endif
#endif

// How much of this pixel is covered by something whose edge is `depth` away.
float covered(float depth) {
    return ramp(depth * pixels_per_unit + 0.5);
}

#ifdef HILLS
vec4 sky_light() {
    // Mist lies in the valleys, so each ridge is darkest at its crest.
    float middle = 1.5 * wave(0.047 * along.y) + 0.55 * wave(0.131 * along.y) - above.y;
    float near = 1.5 * wave(0.039 * along.z) + 0.6 * wave(0.103 * along.z) - above.z;
    vec3 light = mix(middle_colour, mist, ramp(0.16 * middle));
    light = mix(light, mix(near_colour, middle_colour, ramp(0.12 * near)), covered(near));
    return vec4(light, 1.0) * covered(middle);
}
#else
vec4 sky_light() {
    float low = ramp(1.0 - 0.095 * above.x);
    float haze = low * low * low;
    vec3 light = mix(mix(top_colour, sky_colour, low), mist, haze * low);

    float squared = dot(from_sun, from_sun);
    float shine = 1.0 / (1.0 + 0.09 * squared);
    light += halo_colour * (shine + 1.6 * ramp((disc.x - squared) * disc.y));

    // Some squares of a grid hold a star. A GPU skips each `if` for the pixels that it leaves out.
    vec2 square = floor(from_sun);
    float chance = scatter(square), shown = chance - 0.3 - 0.8 * low;
    if (shown > 0.0) {
        vec2 to_star = from_sun - square - 0.15 - 0.7 * fract(chance * vec2(7.0, 31.0));
        float star = ramp(1.0 - dot(to_star, to_star) * stars.z);
        light += stars.x * star * shown * (0.8 + 2.0 * zigzag(stars.y + 9.0 * chance));
    }

#ifdef AURORA
    if (above.x > 3.2) {
        float swell = wave(waves.x), ripple = wave(waves.y);
        float over_hem = above.x - 3.2 - 2.4 * swell - 0.7 * ripple;
        float fading = ramp(1.0 - 0.2 * over_hem);
        float curtain = ramp(1.5 * over_hem) * fading;
        float rays = (1.0 - 0.7 * swell) * (0.6 + zigzag(waves.z + ripple) * ripple);
        light += mix(fringe_colour, cloud_colour, fading) * (curtain * curtain * rays);
    }
#else
    // Each row of the sky has long flat clouds of its own, lit from below.
    float row = floor(0.6 * above.x), inside = 0.6 * above.x - row;
    float x = waves.x + 0.37 * row * row;
    float thickness = (1.5 * wave(x) - 0.85) * (0.6 + 0.4 * wave(5.0 * x));
    float body = ramp(14.0 * (thickness - max(inside - 0.25, 1.0 - 4.0 * inside)));
    light += cloud_colour * (body * (0.9 - inside) * (0.25 * low + shine));
#endif

    if (above.x < 3.1) {  // the far mountains' greatest height
        float crest = 4.0 * zigzag(0.052 * along.x) + 1.7 * zigzag(0.137 * along.x) + 0.4 * zigzag(0.43 * along.x);
        float depth = crest - above.x;
        light = mix(light, mix(far_colour, mist, ramp(0.11 * depth)), covered(depth));
    }
    return vec4(light, 1.0);
}
#endif

#ifndef COMPUTE
out vec4 colour;

void main() {
    colour = sky_light();
}
#endif
