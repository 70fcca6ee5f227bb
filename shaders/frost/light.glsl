// Ice is lit in linear light. The game's scene is linear already. An UNGRADED scene is an ordinary
// 8-bit picture, so it is converted on the way in, and back by the exact inverse on the way out.
#ifdef UNGRADED
vec3 to_light(vec3 shown) {
    return shown * shown / (1.0 - 0.25 * shown * shown);
}

vec3 to_display(vec3 light) {
    return sqrt(max(light / (1.0 + 0.25 * light), 0.0));
}
#else
vec3 to_light(vec3 light) {
    return light;
}
#endif
