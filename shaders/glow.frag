// Soft additive light. Drawing it where it is wanted is far cheaper than a bloom pass.
in vec2 local;
flat in vec2 core;
flat in vec3 light;
out vec4 colour;

void main() {
    float falloff = max(1.0 - length(max(abs(local) - core, 0.0)), 0.0);
    colour = vec4(light * (1.6 * falloff * falloff * falloff), 0.0);
}
