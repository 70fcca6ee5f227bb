// The energy bar, in display colours. It reads no time: the CPU passes in the scroll offset.
uniform vec2 offset;
uniform bool repeat;  // or clamp
uniform float fill;
uniform float drain;  // from 0 to 1: how strongly to show that energy is being spent
uniform float opacity;
uniform vec2 size_px;
in vec2 uv;
out vec4 colour;

const vec3 DARK = vec3(0.025, 0.10, 0.18);
const vec3 BRIGHT = vec3(0.10, 0.82, 0.92);
const vec3 SHADE = vec3(0.07, 0.64, 0.78);
const vec3 EMPTY = vec3(0.012, 0.025, 0.06);
const vec3 SPENT = vec3(1.0, 0.74, 0.30);

void main() {
    // The middle rows are the plain stripes. Away from them they bend into chevrons.
    float bend_px = max(abs(uv.y - 0.5) * size_px.y - max(size_px.y / 16.0, 1.0), 0.0);
    float u = uv.x + offset.x - bend_px / size_px.x;
    u = repeat ? fract(u) : clamp(u, 0.0, 1.0);
    // A dark stripe is a thin slot in a paler band, so that it cannot pass for an empty stretch.
    float off_middle = step(0.25, bend_px);
    vec3 stripes = fract(4.0 * u) < 0.5 ? mix(DARK, SHADE, off_middle) : BRIGHT;

    // A bright rim runs the filled length.
    float rim = step(0.5 * size_px.y - 1.0 - max(size_px.y / 12.0, 1.0), bend_px) * off_middle;
    vec3 bar = uv.x <= fill ? mix(stripes, BRIGHT, rim) : EMPTY;

    // While it drains, the rim turns amber and the end burns, trailing streaks behind it.
    float past_end = uv.x - fill;
    float streaks = step(0.5, fract(bend_px * 5.0 / size_px.y + 0.3)) * (0.9 - 6.0 * past_end);
    float burning = past_end <= 0.0 ? max(rim, 1.0 + 14.0 * past_end) : max(streaks, 0.0);
    colour = vec4(mix(bar, SPENT, drain * burning * off_middle), 1.0) * opacity;
}
