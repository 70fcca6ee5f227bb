// The sky and the far mountains, or with HILLS the two nearer ridges that go in front of a landmark.
// Each covers only the rows in which it can be seen.
#include "frame.glsl"

// Lengths are in the units of the sky.
out vec3 along;  // how far along each ridge: far, middle, near
out vec3 above;  // how far above each ridge's lowest point
flat out float pixels_per_unit;
#ifdef HILLS
flat out vec3 mist, middle_colour, near_colour;
#else
out vec2 from_sun;
out vec3 waves;  // how far along each wave of the clouds or the aurora
flat out vec3 stars;  // their brightness, the phase of their twinkling, and 1 / radius squared
flat out vec2 disc;  // the sun's radius squared, and what turns a difference of squares into pixels
flat out vec3 top_colour, sky_colour, mist, halo_colour, cloud_colour, fringe_colour, far_colour;
#endif

const vec3 RIDGE_FOOT = vec3(1.7, 3.3, 5.6);
const float MIDDLE_HEIGHT = 2.1;  // at least the sum of that ridge's waves in sky.frag

vec3 ridge_feet() {
    return RIDGE_FOOT + vec3(1.6, 2.6, 4.4) * altitude();
}

// Sets the outputs for a place in the sky, which is measured from the picture's centre.
void describe_sky(vec2 place) {
    along = place.x + scroll.x * vec3(0.05, 0.15, 0.32);
    above = ridge_feet() - place.y;
    pixels_per_unit = rows / sky_size().y;
#ifdef HILLS
    mist = washed(far_hills);
    middle_colour = washed(middle_hills);
    near_colour = washed(near_hills);
#else
    from_sun = place - sun.xy;
    stars = vec3(sun.w * brightness, 20.0 * drift, pixels_per_unit / (0.04 + 0.8 / pixels_per_unit));
    disc = vec2(sun.z * sun.z, 0.5 * pixels_per_unit / max(sun.z, 0.01));
    // Whole numbers of laps per minute, so that nothing jumps when `drift` wraps.
    waves = along.x * vec3(0.032, 0.1, 0.65) + drift * vec3(1.0, -2.0, 6.0);
    top_colour = washed(zenith);
    sky_colour = washed(sky);
    mist = washed(horizon);
    halo_colour = washed(halo);
    cloud_colour = washed(cloud);
    fringe_colour = washed(cloud.gbr);
    far_colour = washed(far_hills);
#endif
}

#ifndef COMPUTE
#include "quad.glsl"
in vec4 in_gap;  // left, top, right, bottom of a part of the world that nothing hides

void main() {
    vec2 size = sky_size();
    vec2 place = size * clamp((mix(in_gap.xy, in_gap.zw, corner()) - view.xy) / view.zw, -0.5, 0.5);
#ifdef HILLS
    place.y = max(place.y, ridge_feet().y - MIDDLE_HEIGHT);
#else
    place.y = min(place.y, ridge_feet().y + 0.2);
#endif
    gl_Position = to_clip(place, size);
    describe_sky(place);
}
#endif
