// Scales a finished picture up to the window, at the lower qualities.
uniform sampler2D picture;
in vec2 uv;
out vec4 colour;

void main() {
    colour = texture(picture, uv);
}
