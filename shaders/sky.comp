// sky.vert and sky.frag as one compute pass over the whole picture.
#include "compute.glsl"
// With these words defined away, the vertex shader's outputs are ordinary variables.
#define flat
#define out
#include "sky.vert"
#include "sky.frag"

layout(rgba16f) uniform writeonly image2D picture;
uniform vec2 size_px;

void main() {
    describe_sky((PIXEL / size_px - 0.5) * vec2(1.0, -1.0) * sky_size());
    imageStore(picture, ivec2(PIXEL), sky_light());
}
