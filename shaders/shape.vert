#include "quad.glsl"
in vec4 in_box;       // centre, half size
in vec4 in_form;      // corner radius, angle, rim width, pointed
in vec4 in_fill;
in vec4 in_rim;
in vec2 in_material;  // flash, dissolve

out vec2 local;       // in pixels, as are the lengths below
out vec2 place;
flat out vec4 form;   // half size, corner radius, rim width
flat out vec3 slope;  // the normal of a triangle's side; pointed
flat out vec4 fill;   // premultiplied
flat out vec4 rim;
flat out vec2 material;

void main() {
    vec2 offset = (2.0 * corner() - 1.0) * (in_box.zw + pixel);
    float c = cos(in_form.y), s = sin(in_form.y);
    place = in_box.xy + mat2(c, s, -s, c) * offset;
    gl_Position = project(place);
    local = offset / pixel;
    form = vec4(in_box.zw, min(in_form.x, min(in_box.z, in_box.w)), in_form.z) / pixel;
    slope = vec3(normalize(vec2(2.0 * in_box.w + 1e-6, -in_box.z)), in_form.w);
    fill = vec4(in_fill.rgb * in_fill.a, in_fill.a);
    rim = in_form.z > 0.0 ? vec4(in_rim.rgb * in_rim.a, in_rim.a) + fill * (1.0 - in_rim.a) : fill;
    material = in_material;
}
