// Where the ice is at this pixel, and what it does to the light behind it.
uniform sampler2D scene;
uniform sampler2D blurred;
uniform sampler2D crystals;  // slope x, slope y, whiteness, melt resistance
uniform sampler2D history;
uniform float fade;  // the history's lazy decay
uniform vec2 size;  // of the picture, in pixels
uniform float growth;  // how far the pause's front has come, in picture heights from the edge
uniform float chill;  // the same for the cold
uniform float lag;  // how far behind its front the weakest ice forms
uniform vec2 melts_at;  // the history that melts the weakest ice, and the strongest
uniform vec3 clearings[8];  // x and y in heights from the bottom left, and 1 / radius²

const float F0 = 0.018;
const vec3 MOONLIGHT = vec3(0.50, 0.72, 1.0);
const vec3 DEEP_ICE = vec3(0.07, 0.25, 0.72);
const vec3 VEIL = vec3(0.003, 0.009, 0.024);

struct Ice {
    float grown;  // the mask before the history
    float cover;  // and after it
    float veil;  // the haze between crystals, which follows them
    float rim;  // the bright edge where ice is forming or melting
    float white;
    vec2 slope;
    vec2 bend;  // the refraction offset, in picture heights
};

float ramp(float x) {
    return clamp(x, 0.0, 1.0);
}

Ice ice_at(vec2 uv) {
    vec4 crystal = texelFetch(crystals, ivec2(gl_FragCoord.xy), 0);
    vec2 here = gl_FragCoord.xy / size.y;
    vec2 inset = min(here, vec2(size.x / size.y, 1.0) - here);
    // A crystal's resistance is also how closely it follows the front in from the edge.
    float born = min(min(inset.x, inset.y), 0.5) + lag * (1.0 - crystal.a);
    float age = growth - born;
#ifdef COLD
    float nearest = 4.0;  // the squared distance to a clearing, in its radii
    for (int n = 0; n < 8; n++) {
        vec2 away = here - clearings[n].xy;
        nearest = min(nearest, dot(away, away) * clearings[n].z);
    }
    age = max(age, min(chill - born, 0.1 * (nearest - 2.0 + crystal.a) + step(4.0, nearest)));
#endif

    Ice ice;
    ice.grown = ramp(age * 120.0);
    ice.cover = ice.grown;
    ice.veil = ramp(age * 9.0);
    ice.rim = ramp(1.0 - age * 25.0);
    ice.white = crystal.b * crystal.b;
    ice.slope = (crystal.rg * 255.0 - 128.0) / 127.0;
    vec2 tilt = vec2(0.0);
#ifdef WIPED
    vec2 wiped = max(fade * textureLod(history, uv, 0.0).rg - melts_at.x, 0.0);
    float holds = 0.08 + (melts_at.y - melts_at.x) * crystal.a * crystal.a * crystal.a;
    // The wider channel takes the veil first, so crystals stand out into the edge of a wipe.
    float left = 1.0 - mix(wiped.y, wiped.x, ramp(4.0 * crystal.b - 0.6)) / holds;
    float kept = smoothstep(0.0, 0.14, left);
    ice.cover *= kept;
    ice.veil *= kept * ramp(1.0 - wiped.x * 2.5);
    ice.rim = max(ice.rim, ramp(1.0 - left * 1.8));
    tilt = vec2(dFdx(wiped.y), dFdy(wiped.y)) * size.y * 0.001;
#endif
    ice.bend = (0.05 * ice.slope + tilt) * ice.cover;
    return ice;
}

vec3 light_through(Ice ice, vec2 uv) {
    // Refraction clamps at the picture's edges. With no bend this is the scene's own texel.
    vec2 texel = clamp(gl_FragCoord.xy + 0.12 * size.y * ice.bend, vec2(0.0), size - 1.0);
    vec3 sharp = texelFetch(scene, ivec2(texel), 0).rgb;
    vec3 soft = textureLod(blurred, uv + ice.bend * vec2(size.y / size.x, 1.0), 0.0).rgb;

    float grazing = 1.0 - inversesqrt(1.0 + 9.0 * dot(ice.slope, ice.slope));
    float fresnel = F0 + (1.0 - F0) * grazing * grazing * grazing * grazing * grazing;
    vec3 behind = mix(sharp, soft + VEIL, 0.9 * ice.veil);

    // Thin ice is deep blue and thick ice is white. A lamp behind it outshines the moon.
    float facing = 1.0 + 0.7 * dot(ice.slope, vec2(-0.6, 0.8));
    float white = ice.white * (1.5 * facing + 1.5 * ice.rim) + 0.03 * ice.rim * ice.veil;
    vec3 own = mix(DEEP_ICE, MOONLIGHT, ramp(1.6 * white));
    own += vec3(0.10, -0.07, 0.03) * (2.0 * uv.x - 1.0);
    vec3 frozen = behind * (1.0 - fresnel) + fresnel * 0.12 * DEEP_ICE
        + white * (own / (1.0 + 4.0 * soft.r) + 3.5 * soft);
    return sharp + (frozen - sharp) * ice.cover;
}
