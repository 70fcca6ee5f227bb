// The sky has clouds, or with AURORA an aurora. HILLS draws the nearer ridges instead.
#include "frame.glsl"
#include "waves.glsl"
in vec2 place;
in vec3 along;
in vec3 above;
flat in float pixels_per_unit;
out vec4 colour;

// How much of this pixel is covered by something whose edge is `depth` away.
float covered(float depth) {
    return ramp(depth * pixels_per_unit + 0.5);
}

#ifdef HILLS
void main() {
    // Mist lies in the valleys, so each ridge is darkest at its crest.
    float middle = 1.5 * wave(0.047 * along.y) + 0.55 * wave(0.131 * along.y) - above.y;
    float near = 1.5 * wave(0.039 * along.z) + 0.6 * wave(0.103 * along.z) - above.z;
    vec3 light = mix(middle_hills, far_hills, ramp(0.16 * middle));
    light = mix(light, mix(near_hills, middle_hills, ramp(0.12 * near)), covered(near));
    colour = vec4(light, 1.0) * covered(middle);
}
#else
void main() {
    float low = ramp(1.0 - 0.095 * above.x);
    float haze = low * low * low;
    vec3 light = mix(mix(zenith, sky, low), horizon, haze * low);

    vec2 from_sun = place - sun.xy;
    float squared = dot(from_sun, from_sun);
    float shine = 1.0 / (1.0 + 0.09 * squared);
    light += halo * (shine + 1.6 * covered(0.5 * (sun.z * sun.z - squared) / (sun.z + 0.01)));

    // Whole numbers of laps per minute, so that nothing jumps when `drift` wraps.
#ifdef AURORA
    float swell = wave(0.032 * along.x + drift), ripple = wave(0.1 * along.x - 2.0 * drift);
    float over_hem = above.x - 3.2 - 2.4 * swell - 0.7 * ripple;
    float fading = ramp(1.0 - 0.2 * over_hem);
    float curtain = ramp(1.5 * over_hem) * fading;
    float rays = (1.0 - 0.7 * swell) * (0.6 + zigzag(0.65 * along.x + 6.0 * drift + ripple) * ripple);
    light += mix(cloud.gbr, cloud, fading) * (curtain * curtain * rays);
#else
    // Each row of the sky has long flat clouds of its own, lit from below.
    float row = floor(0.6 * above.x), inside = 0.6 * above.x - row;
    float x = 0.031 * along.x + 0.37 * row * row + drift;
    float thickness = (1.5 * wave(x) - 0.85) * (0.6 + 0.4 * wave(5.0 * x));
    float body = ramp(14.0 * (thickness - max(inside - 0.25, 1.0 - 4.0 * inside)));
    light += cloud * (body * (0.9 - inside) * (0.25 * low + shine));
#endif

    float crest = 4.0 * zigzag(0.052 * along.x) + 1.7 * zigzag(0.137 * along.x) + 0.4 * zigzag(0.43 * along.x);
    float depth = crest - above.x;
    colour = vec4(mix(light, mix(far_hills, horizon, ramp(0.11 * depth)), covered(depth)), 1.0);
}
#endif
