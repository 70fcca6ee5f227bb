// The plain passes that benchmarks/frost.py measures the frost against.
uniform sampler2D source;

in vec2 uv;
out vec4 colour;

void main() {
#if defined(SCENE)
    colour = vec4(2.0 * uv, 0.5, 1.0);
#elif defined(TONE_MAP)
    vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    colour = vec4(sqrt(light / (1.0 + light)), 1.0);
#elif defined(SCALE_UP)
    colour = texture(source, uv);
#endif
}
