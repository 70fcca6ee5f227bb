// One texel to one pixel, so text is as sharp as the font module made it.
uniform sampler2D atlas;
in vec2 texel;
flat in vec4 ink;
out vec4 colour;

void main() {
    colour = ink * texelFetch(atlas, ivec2(texel), 0).r;
}
