// The diagnostic views. Pictures are graded as usual; data is shown as it is.
#include "grade.glsl"
#include "frost/ice.glsl"

uniform sampler2D previous;
uniform float previous_fade;
uniform sampler2D blurred_x;
uniform sampler2D dirty;
uniform float tile;

in vec2 uv;
out vec4 colour;

// The wipe is white, and the smoother channel a blue halo round it.
vec3 channels(vec2 wiped) {
    return vec3(wiped.x, 0.7 * wiped.x + 0.3 * wiped.y, wiped.y);
}

void main() {
    Ice ice = ice_at(uv);
    vec2 before = previous_fade * texture(previous, uv).rg;
    vec2 after = fade * texture(history, uv).rg;
#if defined(VIEW_PREVIOUS_HISTORY)
    vec3 shown = channels(before);
#elif defined(VIEW_DEPOSIT)
    vec3 shown = channels(sqrt(max(after - before, 0.0)));
#elif defined(VIEW_NEXT_HISTORY)
    vec3 shown = channels(after);
#elif defined(VIEW_DIRTY_REGION)
    vec2 tiles = uv * vec2(textureSize(history, 0)) / tile;
    float line = step(min(fract(tiles.x), fract(tiles.y)), 0.04);
    float drawn = texelFetch(dirty, ivec2(tiles), 0).r;
    vec3 shown = 0.4 * channels(after) + 0.12 * line + drawn * vec3(0.6, 0.3, 0.0);
#elif defined(VIEW_SCENE)
    vec3 shown = grade(texture(scene, uv).rgb, uv);
#elif defined(VIEW_BLUR_X)
    vec3 shown = grade(texture(blurred_x, uv).rgb, uv);
#elif defined(VIEW_BLUR_Y)
    vec3 shown = grade(texture(blurred, uv).rgb, uv);
#elif defined(VIEW_CRYSTALS)
    vec4 crystal = texture(crystals, uv);
    vec3 shown = vec3(crystal.rg, crystal.a) * (0.3 + 3.0 * crystal.b);
#elif defined(VIEW_MASK_BEFORE)
    vec3 shown = vec3(sqrt(ice.grown));
#elif defined(VIEW_MASK_AFTER)
    vec3 shown = vec3(sqrt(ice.cover));
#elif defined(VIEW_REFRACTION)
    vec3 shown = vec3(0.5 + 14.0 * ice.bend, 0.5);
#elif defined(VIEW_NO_REFRACTION)
    vec3 shown = grade(light_through(ice, uv), uv);
#endif
    colour = vec4(shown, 1.0);
}
