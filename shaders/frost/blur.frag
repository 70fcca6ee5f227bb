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
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 first = ivec2(0);
#ifdef UNGRADED
    first.y = uv.y < 0.5 ? 0 : int(BLUR_ROWS);  // The source is two pictures, one above the other.
#endif
    ivec2 last = first + ivec2(textureSize(source, 0).x, BLUR_ROWS) - 1;
    colour = vec4(0.0);
    for (int n = -REACH; n <= REACH; n++) {
        colour += WEIGHT[abs(n)] * texelFetch(source, clamp(here + n * axis, first, last), 0);
    }

#ifdef COLD
    // Alpha stores the distance to the nearest clearing, which saves the composite a texture fetch.
    colour.a = 1.0;
    for (int n = 0; n < 8; n++) {
        colour.a = min(colour.a, distance(uv * heights, clearings[n].xy) - clearings[n].z);
    }
#endif
}
