// Four numbers from 0 to 1 for a seed. Integer arithmetic makes them the same on every driver.
vec4 random4(uint seed) {
    uvec4 bits = (seed * 4u + uvec4(1u, 2u, 3u, 4u)) * 2654435761u;
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    bits = (bits ^ (bits >> 13u)) * 3266489917u;
    return vec4(bits >> 8u) / 16777216.0;
}
