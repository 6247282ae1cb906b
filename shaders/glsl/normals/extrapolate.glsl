// extrapolate: nine taps, on the row and the column. core.glsl has the method.

#include "rings.glsl"

vec3 estimate_normal(ivec2 pixel) {
    return normal_at(pixel, depth_at(pixel), unproject_extrapolate_slope(taps_at(pixel), sky_depth));
}
