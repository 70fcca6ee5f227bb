// composite.frag as a compute pass.
#include "compute.glsl"
#include "grade.glsl"
#include "frost/ice.glsl"

layout(rgba8) uniform writeonly image2D picture;

void main() {
    vec2 uv = PIXEL / vec2(textureSize(scene, 0));
    imageStore(picture, ivec2(PIXEL), vec4(grade(light_through(ice_at(uv), uv), uv), 1.0));
}
