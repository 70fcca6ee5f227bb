// One triangle that covers the viewport, or with QUAD two: a software GL scales those more quickly.
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
#ifndef QUAD
    uv *= 2.0;
#endif
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
