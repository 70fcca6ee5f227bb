#include "quad.glsl"
in vec4 in_box;    // left, top, size, in whole pixels
in vec2 in_texel;  // its top left in the atlas
in vec4 in_ink;

out vec2 texel;
flat out vec4 ink;

void main() {
    gl_Position = project(in_box.xy + corner() * in_box.zw);
    texel = in_texel + corner() * in_box.zw;
    ink = vec4(in_ink.rgb * in_ink.a, in_ink.a);
}
