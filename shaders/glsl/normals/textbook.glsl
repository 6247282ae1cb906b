// textbook: extrapolate in the form that Filament and three.js ship, which is our baseline.
// Nine taps choose a neighbour on each axis; then come three positions and a cross product.

vec3 tangent(ivec2 pixel, ivec2 axis, vec3 position) {
    float c = depth_at(pixel), l = depth_at(pixel - axis), r = depth_at(pixel + axis);
    float miss_before = abs((c - l) - (l - depth_at(pixel - 2 * axis)));
    float miss_after = abs((depth_at(pixel + 2 * axis) - r) - (r - c));
    int side = miss_before < miss_after ? -1 : 1;
    float depth = side < 0 ? l : r;
    // The sky may be infinitely far.
    return float(side) * (position_at(pixel + side * axis, is_sky(depth) ? c : depth) - position);
}

vec3 estimate_normal(ivec2 pixel) {
    vec3 position = position_at(pixel, depth_at(pixel));
    return normalize(cross(tangent(pixel, DOWN, position), tangent(pixel, RIGHT, position)));
}
