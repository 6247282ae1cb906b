// refined: 25 taps, though most pixels need only nine. core.glsl has the method.

#include "rings.glsl"

float pixel_width_at(float depth) {
    return abs(depth_per_pixel_width.x + depth_per_pixel_width.y * depth);
}

// A straight slope's only error is rounding.
float straight_variance(float depth) {
    return depth_step(depth) * depth_step(depth) / 12.0;
}

vec3 estimate_normal(ivec2 pixel) {
    float depth = depth_at(pixel);
    vec3 slope = unproject_straight_slope(taps_at(pixel), depth_step(depth));
    // The taps are asked for again, so that only this branch fetches all 25.
    if (slope.z == 0.0) slope = unproject_fan_slope(taps_at(pixel), sky_depth, depth_step(depth), pixel_width_at(depth));
    else slope.z = straight_variance(depth);
    confidence = confidence_at(pixel, depth, slope.xy, slope.z);
    return normal_at(pixel, depth, slope.xy);
}
