// A scrolling texture. It wraps inside its own region of the atlas, or clamps if it cannot tile.
uniform sampler2D atlas;
in vec2 uv;
flat in vec4 region;
flat in vec3 light;
flat in float tileable;
out vec4 colour;

void main() {
    vec2 inside = tileable > 0.5 ? fract(uv) : clamp(uv, 0.0, 1.0);
    colour = vec4(light * textureLod(atlas, region.xy + inside * region.zw, 0.0).r, 0.0);
}
