// The backdrop. It is all arithmetic: without a GPU, one texture fetch would cost more than the lot.
uniform float rows;
in float y;
in vec3 along;
in vec3 above;
flat in vec3 horizon;
out vec4 colour;

const vec3 PINES = vec3(0.0025, 0.009, 0.042);

// From 0 to 0.5 and back, once for each unit of x.
float zigzag(float x) {
    return abs(fract(x) - 0.5);
}

// The same from 0 to 1, with its corners rounded.
float wave(float x) {
    float t = zigzag(x);
    return t * t * (12.0 - 16.0 * t);
}

float covered(float depth, float sharpness) {
    return clamp(depth * rows * sharpness + 0.5, 0.0, 1.0);
}

void main() {
    float haze = min(1.45 - 1.45 * y, 1.0);
    haze *= haze;
    vec3 light = vec3(0.0012, 0.0035, 0.026) + haze * (vec3(0.004, 0.020, 0.130) + haze * horizon);

#if BAND == 4
    float swell = wave(along.x), ripple = wave(along.y);
    float over_hem = y - 0.57 - 0.13 * swell - 0.04 * ripple;
    float fading = max(1.0 - 3.6 * over_hem, 0.0);
    float curtain = clamp(24.0 * over_hem, 0.0, 1.0) * fading;
    float rays = (1.0 - 0.75 * swell) * (0.65 + 0.7 * zigzag(along.z + ripple) * ripple);
    light += mix(vec3(0.050, 0.004, 0.160), vec3(0.0, 0.10, 0.115), fading) * (curtain * curtain * rays);
#elif BAND > 0
    vec3 far = mix(vec3(0.010, 0.052, 0.170), vec3(0.005, 0.018, 0.085), clamp(5.0 * above.z + 0.4, 0.0, 1.0));
#if BAND == 1
    light = far;
#else
    float crest = 0.24 * zigzag(1.13 * along.z) + 0.11 * zigzag(2.9 * along.z) + 0.028 * zigzag(8.3 * along.z);
    light = mix(light, far, covered(crest - above.z, 0.7));
#endif
#if BAND <= 2
    vec3 middle = mix(vec3(0.006, 0.030, 0.110), vec3(0.003, 0.011, 0.056), clamp(5.0 * above.y + 0.45, 0.0, 1.0));
    float ridge = 0.20 * zigzag(0.83 * along.y) + 0.09 * zigzag(2.3 * along.y);
    light = mix(light, middle, covered(ridge - above.y, 0.7));
#endif
#if BAND == 1
    float trees = 0.07 * wave(0.71 * along.x) + zigzag(31.0 * along.x) * (0.032 + 0.18 * zigzag(4.7 * along.x));
    light = mix(light, PINES, covered(trees - above.x, 0.3));
#endif
#else
    light = PINES;
#endif
    colour = vec4(light, 1.0);
}
