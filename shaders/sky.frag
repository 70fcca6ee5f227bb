// The backdrop, in two bands so that no pixel pays for both: ridges with LOW, the aurora above.
// It is all arithmetic: without a GPU, one texture fetch would cost more than the lot.
uniform vec2 picture;  // in pixels
uniform vec2 scroll;   // in tiles
uniform float variety;
uniform float drift;
out vec4 colour;

float zigzag(float x) {
    return abs(2.0 * fract(x) - 1.0);
}

float wave(float x) {
    float t = zigzag(x);
    return t * t * (3.0 - 2.0 * t);
}

float below(float ridge, float y) {
    return clamp((ridge - y) * picture.y * 0.7 + 0.5, 0.0, 1.0);
}

void main() {
    vec2 at = (gl_FragCoord.xy - vec2(0.5 * picture.x, 0.0)) / picture.y;
    float haze = 1.0 - at.y;
    haze *= haze;
    vec3 light = vec3(0.0015, 0.0035, 0.020) + haze * (vec3(0.012, 0.040, 0.150) + haze * vec3(0.03, 0.16, 0.22));
#ifdef LOW
    float rise = scroll.y / (abs(scroll.y) + 30.0);
    float x = at.x + 0.0035 * scroll.x + 9.0 * variety;
    float far = 0.36 + 0.12 * zigzag(1.13 * x) + 0.055 * zigzag(2.9 * x + 0.3) + 0.014 * zigzag(8.3 * x) - 0.06 * max(rise, 0.0);
    vec3 rock = mix(vec3(0.016, 0.058, 0.150), vec3(0.008, 0.022, 0.085), clamp(5.0 * (at.y - 0.30), 0.0, 1.0));
    light = mix(light, rock, below(far, at.y));

    x = at.x + 0.009 * scroll.x + 5.0 * variety;
    float mid = 0.26 + 0.10 * zigzag(0.83 * x) + 0.04 * zigzag(2.3 * x + 0.6) + 0.01 * zigzag(7.1 * x) - 0.14 * rise;
    rock = mix(vec3(0.010, 0.036, 0.105), vec3(0.005, 0.014, 0.056), clamp(5.0 * (at.y - 0.17), 0.0, 1.0));
    light = mix(light, rock, below(mid, at.y));

    x = at.x + 0.019 * scroll.x;
    float pines = 0.045 * zigzag(31.0 * x) * (0.35 + zigzag(4.7 * x));
    float near = 0.17 + 0.07 * wave(0.71 * x + variety) + pines - 0.26 * rise;
    light = mix(light, vec3(0.0035, 0.010, 0.038), clamp((near - at.y) * picture.y * 0.3 + 0.5, 0.0, 1.0));
#else
    float x = at.x + 0.0012 * scroll.x + 3.0 * variety;
    float hem = 0.585 + 0.13 * wave(0.55 * x + drift) + 0.04 * wave(1.7 * x - 2.0 * drift);
    float above = at.y - hem;
    float fading = max(1.0 - 3.6 * above, 0.0);
    float curtain = clamp(28.0 * above, 0.0, 1.0);
    float rays = 0.55 + 0.45 * wave(11.0 * x + 6.0 * drift) * wave(4.3 * x - 5.0 * drift);
    vec3 tint = mix(vec3(0.016, 0.008, 0.060), vec3(0.002, 0.060 + 0.03 * variety, 0.080), fading);
    light += tint * (curtain * curtain * fading * fading * rays * wave(0.31 * x + 0.35 - drift));
#endif
    colour = vec4(light, 1.0);
}
