// Averages the scene down to the blur's size. A bilinear tap stands for two pixels by two.
uniform sampler2D scene;
uniform vec2 size;  // of the result
uniform int taps;  // along each axis

in vec2 uv;
out vec4 colour;

void main() {
    vec3 sum = vec3(0.0);
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            sum += textureLod(scene, uv + ((vec2(x, y) + 0.5) / float(taps) - 0.5) / size, 0.0).rgb;
        }
    }
    colour = vec4(sum / float(taps * taps), 1.0);
}
