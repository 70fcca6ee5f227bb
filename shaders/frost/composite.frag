// Draws the scene as seen through the ice, and grades it for the display, in one pass.
#include "grade.glsl"
#include "frost/ice.glsl"

in vec2 uv;
out vec4 colour;

void main() {
#ifdef BARE
    vec3 light = to_light(texture(scene, uv).rgb);
#else
    vec3 light = light_through(ice_at(uv), uv);
#endif
#ifdef UNGRADED
    colour = vec4(to_display(light), texture(scene, uv).a);
#else
    colour = vec4(grade(light, uv), 1.0);
#endif
}
