// Where the ice is at this pixel, and what it does to the light behind it.
// With software GL, texture fetches are most of the cost, so only the history is filtered.
#include "frost/light.glsl"

uniform sampler2D scene;
uniform sampler2D blurred;  // alpha is the distance to the nearest clearing, in picture heights
uniform sampler2D crystals;  // slope x, slope y, lit whiteness, melt resistance
uniform sampler2D history;
uniform float fade;  // the decay that the history's texels have not had yet
uniform vec2 heights;  // the picture's size in picture heights: (aspect ratio, 1)
uniform vec2 per_height;  // 1 / heights
uniform float growth;  // how far in from the edge the pause's frost has grown, in picture heights
uniform float chill;  // the same for the frost of a cold zone

// LAG, MELTS_WEAKEST and BLUR_ROWS are defined by game/render/frost/passes.py.
const float F0 = 0.018;
const vec3 MOONLIGHT = vec3(0.52, 0.76, 1.0);
const vec3 DEEP_ICE = vec3(0.09, 0.36, 1.0);
const vec3 VEIL = vec3(0.004, 0.014, 0.042);

struct Ice {
    float grown;  // how much ice has grown here, 0 to 1
    float cover;  // how much of that is left after wiping
    float veil;  // the haze that fills in between the crystals
    float white;
    vec2 slope;
    vec2 bend;  // the refraction offset, in picture heights
    vec3 soft;  // the blurred scene at that offset
};

float ramp(float x) {
    return clamp(x, 0.0, 1.0);
}

#ifdef UNGRADED
// A pixel that can be seen takes no colour from transparent ones: it reads the blur that is weighted
// by alpha, which is the upper half of `blurred`. A transparent pixel reads the plain blur in the
// lower half, because many programs leave alpha at 0 and show their picture anyway.
vec4 blurred_at(vec2 at, vec2 uv) {
    vec4 own = texture(scene, uv);
    at.y = clamp(at.y, 0.5 / BLUR_ROWS, 1.0 - 0.5 / BLUR_ROWS);
    vec4 soft = texture(blurred, vec2(at.x, 0.5 * (at.y + sign(own.a))));
    soft += 1e-6 * vec4(to_light(own.rgb), 1.0);  // for where all around is transparent
    return soft / soft.a;
}

vec3 scene_at(vec2 at, vec2 uv) {
    vec4 own = texture(scene, uv), there = texture(scene, at);
    return to_light(there.a >= own.a ? there.rgb : mix(own.rgb, there.rgb, there.a / own.a));
}
#else
// What the pixel at `uv` sees at the place `at`.
vec4 blurred_at(vec2 at, vec2 uv) {
    return texture(blurred, at);
}

vec3 scene_at(vec2 at, vec2 uv) {
    return texture(scene, at).rgb;
}
#endif

Ice ice_at(vec2 uv) {
    Ice ice;
    vec4 crystal = texture(crystals, uv);
    ice.slope = crystal.rg * (255.0 / 127.0) - 128.0 / 127.0;
    ice.bend = 0.045 * ice.slope;
    // Jittering by one texel is cheaper than filtering, and the grain looks like frosted glass.
    vec2 jitter = fract(mat2(0.7549, 0.4142, 0.5698, 0.2361) * PIXEL) - 0.5;
#ifdef WIPED
    vec2 wiped = max(fade * texture(history, uv).rg - MELTS_WEAKEST, 0.0);
#ifdef COMPUTE
    vec2 next = uv + 1.0 / vec2(textureSize(scene, 0));
    vec2 beside = vec2(texture(history, vec2(next.x, uv.y)).g, texture(history, vec2(uv.x, next.y)).g);
    ice.bend += 0.3 * (max(fade * beside - MELTS_WEAKEST, 0.0) - wiped.y);
#else
    ice.bend += 0.3 * vec2(dFdx(wiped.y), dFdy(wiped.y));
#endif
#endif
#ifdef VIEW_NO_REFRACTION
    ice.bend = vec2(0.0);
#endif
    vec2 away = ice.bend + jitter * (1.0 / BLUR_ROWS);
    vec4 soft = blurred_at(uv + away * per_height, uv);
    ice.soft = soft.rgb;

    // Ice grows in from the edges. The higher a texel's melt resistance, the sooner it freezes.
    vec2 inset = min(uv, 1.0 - uv) * heights;
    float depth = min(inset.x, inset.y);
    float born = depth + LAG * (1.0 - crystal.a);
    float age = growth - born;
#ifdef COLD
    // The distance was sampled at an offset, so subtract the offset to stay out of the clearing.
    float outside = soft.a - abs(away.x) - abs(away.y) - 0.71 / BLUR_ROWS;
    age = max(age, min(chill - born, 1.5 * outside - 0.06 * (1.0 - crystal.b)));
#endif
    ice.grown = ramp(age * 70.0);
    ice.cover = ice.grown;
    ice.veil = ramp(age * 9.0);
    float rim = ramp(1.0 - age * 25.0);  // ice is brightest where it is forming or melting
#ifdef WIPED
    // The wide brush clears the haze and the narrow one the crystals, so spines edge a wipe.
    float holds = 0.06 + 0.3 * crystal.a * crystal.a + 0.3 * crystal.b;
    float left = 1.0 - (wiped.y + (wiped.x - wiped.y) * ramp(4.5 * crystal.b)) / holds;
    float kept = smoothstep(0.0, 0.45, left);
    ice.cover *= kept;
    ice.veil *= ramp(1.0 - 1.3 * wiped.y);
    rim = max(rim, ramp(1.6 * wiped.y) + ramp(1.0 - 1.3 * left));
#endif
    ice.bend *= ice.cover;

    ice.white = crystal.b * (crystal.b * (3.3 + 2.6 * rim) + 0.1 + 0.4 * rim);
    return ice;
}

vec3 light_through(Ice ice, vec2 uv) {
    // Refraction clamps at the picture's edges. With no bend this is the scene's own texel.
    vec3 sharp = scene_at(uv + 0.12 * ice.bend * per_height, uv);
    vec3 behind = sharp + (ice.soft + VEIL - sharp) * (0.86 * ice.veil);

    float grazing = 1.0 - inversesqrt(1.0 + 9.0 * dot(ice.slope, ice.slope));
    float fresnel = F0 + (1.0 - F0) * (grazing * grazing) * (grazing * grazing) * grazing;

    // Thin ice is deep blue and thick ice is white. A warm lamp behind it outshines the moon.
    vec3 own = DEEP_ICE + (MOONLIGHT - DEEP_ICE) * ramp(1.5 * ice.white);
    own.rg += vec2(0.10, -0.14) * (uv.x - 0.5);
    own *= clamp(1.0 - 7.0 * ice.soft.r + 5.0 * ice.soft.b, 0.25, 1.0);
    vec3 scattered = min(11.0 * ice.soft, 0.9 + 2.0 * ice.soft);
    vec3 frozen = behind * (1.0 - fresnel - 0.25 * ice.veil) + own * (ice.white + 0.12 * fresnel)
        + scattered * (ice.white * ice.veil);
    return sharp + (frozen - sharp) * ice.cover;
}
