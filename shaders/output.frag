#include "grade.glsl"
uniform sampler2D scene;
in vec2 uv;
out vec4 colour;

void main() {
    colour = vec4(grade(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb, uv), 1.0);
}
