// The one output transform: linear light in, display colour out.
#ifdef NO_GRADE
const vec2 colour_grade = vec2(0.0);
#else
uniform vec2 colour_grade;  // how far the focus and the rewind looks have eased in, each 0 to 1
#endif
#ifndef COMPUTE
#define PIXEL gl_FragCoord.xy
#endif

vec3 grade(vec3 light, vec2 uv) {
    vec2 off_centre = uv - 0.5;
    float corner = dot(off_centre, off_centre);
    float grey = dot(light, vec3(0.3, 0.5, 0.2));

#ifndef NO_GRADE
    // In focus, rings in the energy bar's colour close in from the corners.
    float focus = colour_grade.x;
    if (focus > 0.0) {
        float ring = fract(11.0 * sqrt(corner) + focus);
        ring = min(ring * ring * ring, 24.0 * (1.0 - ring));  // It swells outwards to a sharp edge.
        float outer = max(corner - 0.09, 0.0);
        light += vec3(0.03, 0.85, 1.2) * (focus * outer * outer * (0.7 + 2.6 * ring));
    }

    // Rewind fades to an old warm tape. Timeless objects, the only bright green, keep their colour.
    if (colour_grade.y > 0.0) {
        float scanline = 0.85 + 0.6 * abs(fract(PIXEL.y / 6.0) - 0.5);
        float timeless = clamp(3.0 * (light.g - light.b - 0.3), 0.0, 1.0) * step(light.r, light.g);
        light = mix(light, grey * scanline * vec3(2.0, 1.05, 0.42), 0.9 * colour_grade.y * (1.0 - timeless));
    }
#endif
    light *= 1.0 - corner * (0.6 + 0.9 * colour_grade.y);

    // A soft shoulder, then gamma 2: a square root is far cheaper than pow() without a GPU.
    vec3 shown = sqrt(max(light / (1.0 + 0.25 * light), 0.0));
    float dither = fract(dot(PIXEL, vec2(0.7548777, 0.5698403))) - 0.5;
    return shown + dither / 255.0;
}
