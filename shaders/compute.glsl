// The start of a compute shader that stands in for a fragment shader. See game/render/compute.py.
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_image_load_store : require
#define COMPUTE
#define PIXEL (vec2(gl_GlobalInvocationID.xy) + 0.5)
layout(local_size_x = 16, local_size_y = 16) in;
