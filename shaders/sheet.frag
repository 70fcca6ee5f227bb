// A piece of a painted sheet, one texel to one pixel. The sheet is premultiplied, top row last.
uniform sampler2D sheet;
uniform int last_row;
in vec2 texel;
flat in vec4 ink;
out vec4 colour;

void main() {
    colour = ink * texelFetch(sheet, ivec2(texel.x, last_row - int(texel.y)), 0);
}
