// Cheap patterns. Without a GPU, one sin() or texture fetch costs more than several of these.

// From 0.5 to 0 and back, once for each unit of x.
float zigzag(float x) {
    return abs(fract(x) - 0.5);
}

// The same from 1 to 0, with its corners rounded.
float wave(float x) {
    float t = zigzag(x);
    return t * t * (12.0 - 16.0 * t);
}

// A number from 0 to 1 that looks random, for each pair of whole numbers.
float scatter(vec2 cell) {
    vec2 spread = fract(cell * vec2(0.618034, 0.414214));
    return fract(7.31 * spread.x * (spread.y + 1.7) + spread.y);
}

float ramp(float x) {
    return clamp(x, 0.0, 1.0);
}
