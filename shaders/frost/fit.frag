// Scales and crops the crystal sheet to cover the picture without stretching. Runs once per size.
uniform sampler2D sheet;
uniform vec2 heights;  // the picture's size in picture heights: (aspect ratio, 1)
uniform vec2 part;  // the fraction of the sheet that the picture shows

in vec2 uv;
out vec4 crystal;

void main() {
    vec2 at = 0.5 + (uv - 0.5) * part;
    vec2 pixel = vec2(dFdx(at.x), dFdy(at.y));
    vec2 spread = max(pixel - 1.0 / vec2(textureSize(sheet, 0)), 0.0) / 3.0;
    crystal = 0.25 * (texture(sheet, at + spread) + texture(sheet, at - spread)
        + texture(sheet, at + vec2(1.0, -1.0) * spread) + texture(sheet, at - vec2(1.0, -1.0) * spread));

    // The ice is whiter near the picture's edges, and lit from the top left. Neither changes, so
    // both are baked into the whiteness here, as sqrt(light / 3) to fit in 8 bits.
    vec2 inset = min(uv, 1.0 - uv) * heights;
    float frame = pow(max(1.0 - 3.2 * min(inset.x, inset.y), 1e-4), 2.0);
    float lit = 1.5 + 1.3 * frame + dot(2.0 * crystal.rg - 1.0, vec2(-0.8, 1.0));
    crystal.b = mix(crystal.b, 1.0, 0.17 * frame * frame * frame) * sqrt(max(lit, 0.0) / 3.0);
}
