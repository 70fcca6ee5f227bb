// The HUD and menus. A row is a `shape` in pixels, or a piece of text as render/text.py writes it.
#include "quad.glsl"
uniform vec2 size_px;
uniform vec2 atlas_px;
in vec4 in_box;   // centre, half size
in vec4 in_form;  // corner radius, angle, rim width; -1 for text
in vec4 in_fill;
in vec4 in_rim;   // for text, its centre in the atlas

out vec2 local;
out vec2 uv;
flat out vec4 form;  // half size, corner radius, rim width
flat out vec4 fill;  // premultiplied
flat out vec4 rim;
flat out float is_text;

void main() {
    is_text = in_form.w < 0.0 ? 1.0 : 0.0;
    local = (2.0 * corner() - 1.0) * (in_box.zw + 1.0 - is_text);
    uv = is_text * (in_rim.xy + local) / atlas_px;
    float c = cos(in_form.y), s = sin(in_form.y);
    vec2 place = in_box.xy + mat2(c, s, -s, c) * local;
    gl_Position = vec4(vec2(2.0, -2.0) * (place / size_px - 0.5), 0.0, 1.0);
    form = vec4(in_box.zw, min(in_form.x, min(in_box.z, in_box.w)), in_form.z);
    fill = vec4(in_fill.rgb * in_fill.a, in_fill.a);
    rim = in_form.z > 0.0 ? vec4(in_rim.rgb * in_rim.a, in_rim.a) + fill * (1.0 - in_rim.a) : fill;
}
