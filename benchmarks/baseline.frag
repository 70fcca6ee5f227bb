// The baseline that benchmarks/ compares frames with: one pass that writes linear light, and with
// TONE_MAP the cheapest one that can show it. TEXTBOOK makes that a filtered read and a true gamma.
uniform sampler2D source;
in vec2 uv;
out vec4 colour;

void main() {
#if defined(TEXTBOOK)
    vec3 light = texture(source, uv).rgb;
    colour = vec4(pow(light / (1.0 + light), vec3(1.0 / 2.2)), 1.0);
#elif defined(TONE_MAP)
    vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    colour = vec4(sqrt(light / (1.0 + light)), 1.0);
#else
    colour = vec4(2.0 * uv, 0.5, 1.0);
#endif
}
