// refined: 25 taps, though most pixels need only nine. core.glsl has the method.

#include "rings.glsl"

float pixel_width_at(float depth) {
    return abs(depth_per_pixel_width.x + depth_per_pixel_width.y * depth);
}

vec3 estimate_normal(ivec2 pixel) {
    float depth = depth_at(pixel);
    vec3 slope = unproject_refined_slope(taps_at(pixel), sky_depth, depth_step(depth), pixel_width_at(depth));
    confidence = confidence_at(pixel, depth, slope.xy, slope.z);
    return normal_at(pixel, depth, slope.xy);
}
