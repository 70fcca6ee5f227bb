// Averages the scene down to the blur's size. It takes TAPS by TAPS bilinear samples, each of
// which averages 2 by 2 pixels.
#include "frost/light.glsl"

uniform sampler2D scene;
uniform vec2 size;  // of the result

in vec2 uv;
out vec4 colour;

void main() {
    vec3 sum = vec3(0.0);
    for (int y = 0; y < TAPS; y++) {
        for (int x = 0; x < TAPS; x++) {
            vec2 at = uv + ((vec2(x, y) + 0.5) / float(TAPS) - 0.5) / size;
            sum += to_light(textureLod(scene, at, 0.0).rgb);
        }
    }
    colour = vec4(sum / float(TAPS * TAPS), 1.0);
}
