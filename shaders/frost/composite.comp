// composite.frag as a compute pass, for data-centre GPUs, which run graphics on few of their cores.
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_image_load_store : require
#define COMPUTE
#define PIXEL (vec2(gl_GlobalInvocationID.xy) + 0.5)
layout(local_size_x = 16, local_size_y = 16) in;
#include "grade.glsl"
#include "frost/ice.glsl"

layout(rgba8) uniform writeonly image2D picture;

void main() {
    vec2 uv = PIXEL / vec2(textureSize(scene, 0));
    imageStore(picture, ivec2(PIXEL), vec4(grade(light_through(ice_at(uv), uv), uv), 1.0));
}
