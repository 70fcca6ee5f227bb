// For instanced quads, drawn as a strip of four vertices with no vertex buffer.
vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}
