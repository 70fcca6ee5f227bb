// Cuts the crystal sheet to the picture, once for each size: it covers, and never stretches.
uniform sampler2D sheet;
uniform vec2 part;  // of the sheet that the picture shows

in vec2 uv;
out vec4 crystal;

void main() {
    vec2 at = 0.5 + (uv - 0.5) * part;
    vec2 pixel = vec2(dFdx(at.x), dFdy(at.y));
    vec2 spread = max(pixel - 1.0 / vec2(textureSize(sheet, 0)), 0.0) / 3.0;
    crystal = 0.25 * (texture(sheet, at + spread) + texture(sheet, at - spread)
        + texture(sheet, at + vec2(1.0, -1.0) * spread) + texture(sheet, at - vec2(1.0, -1.0) * spread));
}
