// The one output transform: linear light in, display colour out.
#ifdef NO_GRADE
const vec2 colour_grade = vec2(0.0);
#else
uniform vec2 colour_grade;  // how far the slow-motion and the rewind looks have eased in, each 0 to 1
#endif
#ifndef COMPUTE
#define PIXEL gl_FragCoord.xy
#endif

vec3 grade(vec3 light, vec2 uv) {
    vec2 off_centre = uv - 0.5;
    float corner = dot(off_centre, off_centre);
    float grey = dot(light, vec3(0.3, 0.5, 0.2));

    // Slow motion drifts to violet and closes in; rewind fades to an old warm tape.
    light *= mix(vec3(1.0), vec3(1.25 + 1.6 * corner, 0.80, 1.22), colour_grade.x);
    float scanline = 0.85 + 0.6 * abs(fract(PIXEL.y / 6.0) - 0.5);
    light = mix(light, grey * scanline * vec3(2.2, 1.1, 0.45), 0.85 * colour_grade.y);
    light *= 1.0 - corner * (0.6 + 0.9 * max(colour_grade.x, colour_grade.y));

    // A soft shoulder, then gamma 2: a square root is far cheaper than pow() without a GPU.
    vec3 shown = sqrt(max(light / (1.0 + 0.25 * light), 0.0));
    float dither = fract(dot(PIXEL, vec2(0.7548777, 0.5698403))) - 0.5;
    return shown + dither / 255.0;
}
