// One quad for each tile of the history that needs drawing.
uniform vec2 size;  // of the history, in texels
uniform float tile;

in uvec2 corner;
in uint tile_bin;  // bit n is set if segment n can reach this tile
flat out uint bin;

void main() {
    vec2 texel = vec2(corner) + tile * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * texel / size - 1.0, 0.0, 1.0);
    bin = tile_bin;
}
