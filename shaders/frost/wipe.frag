// Integrates dh/dt = -decay h + deposit c (1 - h) over the time the brush was on this texel.
// What is stored is h * exp(decay * (t - epoch)).
uniform sampler2D previous;
uniform float rebase;  // rescales stored values when the epoch changes; otherwise 1
uniform vec2 size;
uniform float decay;
uniform float deposit;
uniform vec2 radii;
// Each segment's start and end: (decay * (start - epoch), x, y, pressure), (seconds, x, y, pressure).
uniform vec4 ends[64];

flat in uint bin;
out vec2 next;

const vec3 GAUSS_AT = 0.5 + vec3(-0.3872983346, 0.0, 0.3872983346);
const vec3 GAUSS_WEIGHT = vec3(5.0, 8.0, 5.0) / 18.0;
// Treating c as constant for p seconds gives an error of about decay * deposit * p^2 / 12.
const float TOLERANCE = 1e-4;
const float MAX_PIECES = 256.0;

// (1 - exp(-x)) / x, with a series near 0, where the subtraction would lose precision.
float filled(float x) {
    return x < 0.03 ? 1.0 - x * (0.5 - x / 6.0) : (1.0 - exp(-x)) / x;
}

float wipe(float stored, vec2 here, vec4 from, vec4 to, float radius) {
    // In radii, the brush is at `offset - s * travel` from here, as s goes from 0 to 1.
    vec2 offset = (here - from.yz) / radius;
    vec2 travel = (to.yz - from.yz) / radius;
    float speed2 = max(dot(travel, travel), 1e-12);
    float nearest = dot(offset, travel) / speed2;
    vec2 miss = offset - nearest * travel;
    float half_chord = sqrt(max(1.0 - dot(miss, miss), 0.0) / speed2);
    float enter = max(nearest - half_chord, 0.0);
    float leave = min(nearest + half_chord, 1.0);
    if (!(leave > enter)) return stored;

    float strongest = deposit * max(from.w, to.w);
    float dwell = (leave - enter) * to.x;
    float pieces = clamp(ceil(dwell * sqrt(decay * strongest / (12.0 * TOLERANCE))), 1.0, MAX_PIECES);
    float span = (leave - enter) / pieces;
    float decayed = decay * dwell / pieces;
    for (float piece = 0.0; piece < pieces; piece++) {
        // c is a polynomial of degree five in s, which three Gauss points average exactly.
        vec3 s = enter + (piece + GAUSS_AT) * span;
        vec3 x = offset.x - s * travel.x;
        vec3 y = offset.y - s * travel.y;
        vec3 inside = max(1.0 - x * x - y * y, 0.0);
        float c = dot(GAUSS_WEIGHT, (from.w + s * (to.w - from.w)) * inside * inside);
        float dose = min(deposit * c * dwell / pieces, 1e30);
        float gain = exp(from.x + decay * to.x * (enter + (piece + 1.0) * span));
        stored = stored * exp(-dose) + gain * (dose * filled(dose + decayed));
    }
    return stored;
}

void main() {
    vec2 here = gl_FragCoord.xy / size.y;
    next = rebase * texelFetch(previous, ivec2(gl_FragCoord.xy), 0).rg;
    int n = 0;
    for (uint left = bin; left != 0u; left >>= 1, n += 2) {
        if ((left & 1u) == 0u) continue;
        next.x = wipe(next.x, here, ends[n], ends[n + 1], radii.x);
        next.y = wipe(next.y, here, ends[n], ends[n + 1], radii.y);
    }
}
