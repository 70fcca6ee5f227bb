// Averages the scene down to the blur's size. It takes TAPS by TAPS bilinear samples, each of
// which averages 2 by 2 pixels.
#include "frost/light.glsl"

uniform sampler2D scene;
uniform vec2 size;  // of the result

in vec2 uv;
out vec4 colour;

#ifdef BY_ALPHA
// A bilinear sample's light, times its alpha. The hardware's filter would mix in the colour of
// transparent pixels, so the four pixels are weighed here.
vec4 light_at(vec2 at) {
    ivec2 last = textureSize(scene, 0) - 1;
    vec2 place = at * vec2(last + 1) - 0.5;
    vec4 sum = vec4(0.0);
    for (int n = 0; n < 4; n++) {
        vec2 corner = floor(place) + vec2(n & 1, n >> 1);
        vec2 near = 1.0 - abs(place - corner);
        vec4 pixel = texelFetch(scene, clamp(ivec2(corner), ivec2(0), last), 0);
        sum += vec4(pixel.rgb, 1.0) * (pixel.a * near.x * near.y);
    }
    return vec4(to_light(sum.rgb / max(sum.a, 1e-9)), 1.0) * sum.a;
}
#else
vec4 light_at(vec2 at) {
    return vec4(to_light(textureLod(scene, at, 0.0).rgb), 1.0);
}
#endif

void main() {
    vec4 sum = vec4(0.0);
    for (int y = 0; y < TAPS; y++) {
        for (int x = 0; x < TAPS; x++) {
            sum += light_at(uv + ((vec2(x, y) + 0.5) / float(TAPS) - 0.5) / size);
        }
    }
    colour = sum / float(TAPS * TAPS);
}
