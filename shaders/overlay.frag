// A rounded box with a rim, or text. Text is one texel to one pixel, as sharp as it was rendered.
uniform sampler2D atlas;
in vec2 local;
in vec2 uv;
flat in vec4 form;
flat in vec4 fill;
flat in vec4 rim;
flat in float is_text;
out vec4 colour;

void main() {
    vec2 beyond = abs(local) - form.xy + form.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - form.z;
    float ink = texture(atlas, uv).r;
    colour = mix(fill, rim, clamp(outside + form.w + 0.5, 0.0, 1.0));
    colour *= is_text > 0.5 ? ink : clamp(0.5 - outside, 0.0, 1.0);
}
