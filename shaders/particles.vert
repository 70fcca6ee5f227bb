// Each particle is computed from its age, so a burst is uploaded once and never touched again.
// An instance is a burst; each particle is one triangle, which costs half of what a quad does.
#include "frame.glsl"
#include "random.glsl"
in vec4 in_origin;  // place, birth, seed
in vec4 in_motion;  // heading, spread, speed, gravity
in vec3 in_life;    // seconds, size, count
in vec4 in_light;

out vec2 local;
flat out vec3 light;

const float DRAG = 6.0;

void main() {
    int number = gl_VertexID / 3;
    vec4 chance = random4(uint(in_origin.w) * 64u + uint(number));
    float age = spark_seconds - in_origin.z;
    float left = 1.0 - age / (in_life.x * (0.45 + 0.55 * chance.x));
    bool alive = age >= 0.0 && left > 0.0 && float(number) < in_life.z;

    // Drag slows it from its launch, and gravity adds a fall. It starts a little way out, so
    // that the burst is already there to be seen in a hitstop.
    float angle = in_motion.x + in_motion.y * (2.0 * chance.y - 1.0);
    vec2 launch = vec2(cos(angle), sin(angle)) * in_motion.z * (0.25 + 0.75 * chance.z);
    float slowed = exp(-DRAG * (max(age, 0.0) + 0.035));
    vec2 place = in_origin.xy + launch * (1.0 - slowed) / DRAG + vec2(0.0, 0.5 * in_motion.w * age * age);
    vec2 velocity = launch * slowed + vec2(1e-4, in_motion.w * age);

    float speed = length(velocity);
    vec2 along = velocity / speed;
    float size = alive ? in_life.y * (0.6 + 0.8 * chance.w) * sqrt(left) : 0.0;
    int vertex = gl_VertexID - 3 * number;
    local = vec2(1.7321 * float(vertex - 1), vertex == 1 ? 2.0 : -1.0);  // round the unit circle
    gl_Position = project(place + size * (along * local.x * (1.0 + 0.2 * speed) + vec2(-along.y, along.x) * local.y));
    light = in_light.rgb * in_light.a;
}
