// Burns a shape away, with a glowing edge. It needs no texture and no uniform, so it can be pasted
// into any fragment shader:
//
//     colour = dissolve(colour, place, progress);
//
// `colour` has premultiplied alpha. `place` is the pixel's position, in units of about four
// blotches. `progress` goes from 0 (whole) to 1 (gone): advance it on world time.

// Blotches strictly between 0 and 1, so that progress 0 and 1 are exactly whole and gone.
float dissolve_mask(vec2 place) {
    vec2 wave = abs(fract(place * 1.9) - 0.5);
    vec2 warped = abs(fract(place.yx * vec2(3.1, 2.7) + 1.7 * wave) - 0.5);
    return 0.02 + 0.96 * (0.65 * (warped.x + warped.y) + 0.35 * (wave.x + wave.y));
}

vec4 dissolve(vec4 colour, vec2 place, float progress) {
    const float EDGE = 0.14;  // how much of the mask's range glows at once
    const vec3 GLOW = vec3(3.0, 1.7, 0.5);
    float left = dissolve_mask(place) - progress;
    if (left < min(EDGE, progress)) colour.rgb = GLOW * colour.a;
    return left < 0.0 ? vec4(0.0) : colour;
}
