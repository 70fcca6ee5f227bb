// Spreads the history along one axis. The edges mirror, so nothing flows out of the picture.
uniform sampler2D source;
uniform sampler2D weights;  // from the centre outwards
uniform int taps;
uniform int axis;

out vec2 next;

vec2 at(int away) {
    ivec2 size = textureSize(source, 0);
    ivec2 texel = ivec2(gl_FragCoord.xy) + away * ivec2(1 - axis, axis);
    texel = max(texel, -1 - texel);
    return texelFetch(source, min(texel, 2 * size - 1 - texel), 0).rg;
}

void main() {
    // Adding differences keeps a flat field flat, however the weights were rounded.
    vec2 centre = at(0);
    next = centre;
    for (int n = 1; n < taps; n++) {
        next += texelFetch(weights, ivec2(n, 0), 0).r * (at(n) + at(-n) - 2.0 * centre);
    }
}
