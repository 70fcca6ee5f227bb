// For instanced quads, drawn as a strip of four vertices with no vertex buffer.
uniform mat4 camera;
uniform float pixel;  // one pixel, in the units that `camera` takes

vec2 corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

vec4 project(vec2 place) {
    return camera * vec4(place, 0.0, 1.0);
}
