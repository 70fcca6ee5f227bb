// One quad for each tile of the history that needs drawing.
uniform vec2 size;  // of the history, in texels
uniform uint tile;  // texels a side

in uint tile_index;  // row by row, from the bottom left
in uint tile_bin;  // bit n is set if segment n can reach this tile
flat out uint bin;

void main() {
    uint columns = (uint(size.x) + tile - 1u) / tile;
    uvec2 corner = uvec2(tile_index % columns, tile_index / columns);
    vec2 texel = vec2(tile * (corner + uvec2(gl_VertexID & 1, gl_VertexID >> 1)));
    gl_Position = vec4(2.0 * texel / size - 1.0, 0.0, 1.0);
    bin = tile_bin;
}
