// One axis of the blur: a sharp peak with long tails, so that a lamp lights the ice around it.
uniform sampler2D source;
uniform ivec2 axis;
uniform vec3 clearings[8];  // x and y from the bottom left, and radius, all in picture heights
uniform vec2 heights;

in vec2 uv;
out vec4 colour;

const int REACH = 5;
const float WEIGHT[REACH + 1] = float[](0.32, 0.19, 0.075, 0.042, 0.023, 0.010);

void main() {
    ivec2 last = textureSize(source, 0) - 1;
    vec3 sum = vec3(0.0);
    for (int n = -REACH; n <= REACH; n++) {
        ivec2 texel = clamp(ivec2(gl_FragCoord.xy) + n * axis, ivec2(0), last);
        sum += WEIGHT[abs(n)] * texelFetch(source, texel, 0).rgb;
    }

    // Alpha stores the distance to the nearest clearing, which saves the composite a texture fetch.
    float outside = 1.0;
#ifdef COLD
    for (int n = 0; n < 8; n++) {
        outside = min(outside, distance(uv * heights, clearings[n].xy) - clearings[n].z);
    }
#endif
    colour = vec4(sum, outside);
}
