// Places one row made by `shape` or `glow` in view/draw.py, and animates it from the shared clocks.
// SCENERY is for rows that play no part in the game, which slow motion washes out.
#include "frame.glsl"
#include "quad.glsl"
in vec4 in_box;       // centre, half size
in vec4 in_form;      // corner radius, angle, rim width; points, or -1 for a glow
in vec4 in_fill;
in vec4 in_rim;
in vec4 in_motion;    // kind, cycles per minute, phase, arm
in vec3 in_material;  // space, flash, dissolve

out vec2 local;       // in pixels, as are the lengths below
out vec2 place;
flat out vec4 form;   // half size, corner radius, rim width
flat out vec3 slope;  // the normal of a triangle's side; points
flat out vec4 fill;   // premultiplied
flat out vec4 rim;
flat out vec2 material;

// As `Motion` and `Space` in view/draw.py.
const int SPIN = 1, SWING = 2, COIN = 3, PULSE = 4, RISE = 5, HAND = 6, COUNTDOWN = 7;
const int WORLD = 0, HORIZON = 2;

void main() {
    int motion = int(in_motion.x), space = int(in_material.x);
    float cycle = fract((motion <= SWING ? machine : drift) * in_motion.y + in_motion.z);
    float swing = sin(TURN * cycle);
    vec4 box = in_box;
    float angle = in_form.y, arm = in_motion.w, opacity = 1.0;
    if (motion == SPIN) angle += TURN * cycle;
    if (motion == SWING) angle += 0.22 * swing;
    if (motion == HAND) angle += TURN * dial;
    if (motion == PULSE) opacity = 0.75 + 0.25 * swing;
    if (motion == COUNTDOWN) opacity = in_motion.z < dial ? 0.0 : 1.0;
    if (motion == COIN) {
        box.y += 0.06 * swing;
        box.z *= 1.0 - 0.8 * swing * swing;
    }
    if (motion == RISE) {
        arm *= cycle;
        opacity = 4.0 * cycle * (1.0 - cycle);
    }

    vec2 size = space == WORLD ? view.zw : sky_size();
    vec2 origin = space == WORLD ? view.xy : vec2(0.0);
    if (space == HORIZON) origin = vec2(5.0 * progress, -2.2 * altitude());
    float pixel = size.y / rows;
    vec2 offset = (2.0 * corner() - 1.0) * (box.zw + pixel);
    float c = cos(angle), s = sin(angle);
    place = box.xy + mat2(c, s, -s, c) * (offset - vec2(0.0, arm));
    gl_Position = to_clip(place - origin, size);

    local = offset / pixel;
    form = vec4(box.zw, min(in_form.x, min(box.z, box.w)), in_form.z) / pixel;
    slope = vec3(normalize(vec2(2.0 * box.w * in_form.w + 1e-6, -box.z)), in_form.w);
#ifdef SCENERY
    vec4 tint = opacity * vec4(vec3(brightness), 1.0);
#else
    vec4 tint = opacity * vec4(vec3(space == WORLD ? 1.0 : brightness), 1.0);
#endif
    fill = vec4(in_fill.rgb * in_fill.a, in_form.w < 0.0 ? 0.0 : in_fill.a) * tint;
    rim = vec4(in_rim.rgb * in_rim.a, in_rim.a) * tint + fill * (1.0 - in_rim.a);
    rim = in_form.z > 0.0 ? rim : fill;
#ifdef SCENERY
    fill.rgb = washed(fill.rgb);
    rim.rgb = washed(rim.rgb);
#endif
    material = in_material.yz;
}
