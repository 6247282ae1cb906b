// A normal in four bytes, at most 0.004 degrees off: two 16-bit SNORM numbers on an unfolded octahedron.

// No normal has -32768 in either half.
const uint UNPROJECT_PACKED_SKY = 0x80008000u;

// The normal may have any length.
uint unproject_pack(vec3 normal) {
    normal *= 1.0 / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    uvec2 fold = floatBitsToUint(normal.xy) & 0x80000000u | floatBitsToUint(clamp(-normal.z, 0.0, 1.0));
    // This is packSnorm2x16 without its conversions, which would wait for the same slow unit as the
    // reciprocals. Adding 1.5 * 2^23 leaves the nearest whole number in a float's low bits.
    uvec2 bits = floatBitsToUint(fma(normal.xy + uintBitsToFloat(fold), vec2(32767.0), vec2(12582912.0)));
    return bitfieldInsert(bits.x, bits.y, 16, 16);
}

// Zero for the sky.
vec3 unproject_unpack(uint texel) {
    vec2 xy = unpackSnorm2x16(texel);
    float z = 1.0 - abs(xy.x) - abs(xy.y);
    return texel == UNPROJECT_PACKED_SKY ? vec3(0.0) : normalize(vec3(xy + sign(xy) * min(z, 0.0), z));
}
