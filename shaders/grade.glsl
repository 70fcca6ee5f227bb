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

#ifndef NO_GRADE
    // Slow motion turns all but the brightest colours violet. Ripples and dark bars close in.
    float slow = colour_grade.x;
    float ripple = abs(fract(11.0 * sqrt(corner) + slow) - 0.5);
    vec3 violet = (1.45 * grey / (1.0 + 2.0 * grey)) * vec3(0.95, 0.48, 2.3) + vec3(0.30, 0.03, 0.75) * (corner * corner * (0.4 + 3.0 * ripple));
    float bright = clamp(2.0 * max(light.r, light.g) - 1.0, 0.0, 1.0);
    light = mix(light, violet, slow * (0.92 - 0.8 * bright));
    light *= 1.0 - (0.9 - 0.7 * bright) * clamp(300.0 * (abs(off_centre.y) - 0.5 + 0.07 * slow), 0.0, 1.0);

    // Rewind fades to an old warm tape. Timeless objects, the only bright green, keep their colour.
    float scanline = 0.85 + 0.6 * abs(fract(PIXEL.y / 6.0) - 0.5);
    float timeless = clamp(3.0 * (light.g - light.b - 0.3), 0.0, 1.0) * step(light.r, light.g);
    light = mix(light, grey * scanline * vec3(2.0, 1.05, 0.42), 0.9 * colour_grade.y * (1.0 - timeless));
#endif
    light *= 1.0 - corner * (0.6 + 0.9 * colour_grade.y);

    // A soft shoulder, then gamma 2: a square root is far cheaper than pow() without a GPU.
    vec3 shown = sqrt(max(light / (1.0 + 0.25 * light), 0.0));
    float dither = fract(dot(PIXEL, vec2(0.7548777, 0.5698403))) - 0.5;
    return shown + dither / 255.0;
}
