// Which corner of its quad this vertex is. render/batch.py draws six vertices for each row.
vec2 corner() {
    int vertex = gl_VertexID % 6;
    vertex = vertex < 3 ? vertex : vertex - 2;
    return vec2(vertex & 1, vertex >> 1);
}
