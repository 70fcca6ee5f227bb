#include "frame.glsl"
#include "quad.glsl"
in vec4 in_box;      // left, top, size
in vec4 in_region;   // the same, in the atlas
in vec4 in_mapping;  // repeats, and how much of each of the two flow offsets it takes
in vec4 in_light;
in float in_tileable;

out vec2 uv;
flat out vec4 region;
flat out vec3 light;
flat out float tileable;

void main() {
    gl_Position = project(in_box.xy + corner() * in_box.zw);
    uv = corner() * in_mapping.xy + flow_offsets.xy * in_mapping.z + flow_offsets.zw * in_mapping.w;
    region = in_region;
    light = in_light.rgb * in_light.a;
    tileable = in_tileable;
}
