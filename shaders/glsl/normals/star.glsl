// star: seventeen taps, on the row, the column and both diagonals. core.glsl has the method.

#include "star_plane.glsl"

vec3 estimate_normal(ivec2 pixel) {
    Plane plane = star_plane(pixel);
    // Each tread of coarse depth is a perfect plane, so the variance of rounding is added.
    float depth = depth_at(pixel), rounding = step_near(depth) * step_near(depth) / 12.0;
    confidence = confidence_at(pixel, depth, plane.slope, plane.variance + rounding);
    return normal_at(pixel, depth, plane.slope);
}
