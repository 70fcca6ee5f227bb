// One axis of the blur: a tight core on a long skirt, so that a lamp lights the ice around it.
uniform sampler2D source;
uniform ivec2 axis;

out vec4 colour;

const int REACH = 7;
const float WEIGHT[REACH + 1] = float[](0.22, 0.165, 0.089, 0.052, 0.036, 0.025, 0.015, 0.008);

void main() {
    ivec2 last = textureSize(source, 0) - 1;
    vec3 sum = vec3(0.0);
    for (int n = -REACH; n <= REACH; n++) {
        ivec2 texel = clamp(ivec2(gl_FragCoord.xy) + n * axis, ivec2(0), last);
        sum += WEIGHT[abs(n)] * texelFetch(source, texel, 0).rgb;
    }
    colour = vec4(sum, 1.0);
}
