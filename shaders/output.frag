#include "grade.glsl"
uniform sampler2D scene;
in vec2 uv;
out vec4 colour;

void main() {
    colour = vec4(grade(texture(scene, uv).rgb, uv), 1.0);
}
