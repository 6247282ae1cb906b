// Gives core.glsl its taps, in any kernel. The compiler drops those that an estimator never reads.

#include "core.glsl"

vec4 ring_at(ivec2 pixel, ivec2 offset) {
    ivec2 turned = ivec2(-offset.y, offset.x);
    return vec4(depth_at(pixel + offset), depth_at(pixel + turned), depth_at(pixel - offset), depth_at(pixel - turned));
}

UnprojectTaps taps_at(ivec2 pixel) {
    return UnprojectTaps(
        depth_at(pixel),
        ring_at(pixel, ivec2(1, 0)),
        ring_at(pixel, ivec2(1, 1)),
        ring_at(pixel, ivec2(2, 0)),
        ring_at(pixel, ivec2(2, 2)),
        ring_at(pixel, ivec2(2, -1)),
        ring_at(pixel, ivec2(2, 1)));
}
