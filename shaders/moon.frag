// The moon is a dial. Its hand goes round once in twelve seconds of the run, so it shows world time.
uniform float dial;  // 0 to 1
uniform float radius_px;
in vec2 uv;
out vec4 colour;

const float TURN = 6.2831853;
const float DISC = 0.46;

float within(float distance_to, float limit) {
    return clamp((limit - distance_to) * radius_px + 0.5, 0.0, 1.0);
}

void main() {
    vec2 at = 2.0 * uv - 1.0;
    float reach = length(at);
    float halo = max(1.0 - reach, 0.0);

    // Fold the face into a twelfth of a turn, where it has only two marks.
    vec2 folded = vec2(max(abs(at.x), abs(at.y)), min(abs(at.x), abs(at.y)));
    float off_mark = min(folded.y, abs(dot(folded, vec2(-0.5, 0.8660254))));
    float marks = within(off_mark, 0.009) * within(abs(reach - 0.385), 0.03);
    vec2 hand = vec2(sin(TURN * dial), cos(TURN * dial));
    float off_hand = length(at - hand * clamp(dot(at, hand), -0.05, 0.31));
    float ink = max(0.6 * marks, max(within(off_hand, 0.012), within(reach, 0.03)));

    vec3 face = vec3(0.42, 0.68, 1.0) * (1.0 + 0.7 * dot(at, vec2(-0.6, 0.7)));
    face = mix(face, vec3(0.03, 0.08, 0.22), ink);
    float disc = within(reach, DISC);
    colour = vec4(mix(vec3(0.10, 0.26, 0.60) * halo * halo * halo, face, disc), disc);
}
