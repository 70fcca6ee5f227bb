in vec2 local;
flat in vec3 light;
out vec4 colour;

void main() {
    colour = vec4(light * max(1.0 - dot(local, local), 0.0), 0.0);
}
