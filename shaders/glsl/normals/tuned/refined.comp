#version 450
// The tuned compute kernel of refined. The few pixels that need the fan lie along edges, and each would
// hold up its whole subgroup. So they wait in a queue, which the work group then takes side by side.
// variants: - FLOATS

const ivec2 BLOCK = ivec2(2, 4);
const int REACH = 2;

#include "window.glsl"
#include "exchange.glsl"
#include "../refined.glsl"

// An entry is a thread's index times BLOCK_PIXELS, plus the pixel's index in that thread's block.
shared uint queue[THREADS * BLOCK_PIXELS], queue_length;

void keep_or_queue() {
    uint waiting = 0u;
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) {
        ivec2 pixel = block_pixel(i);
        float depth = depth_at(pixel);
        vec3 slope = unproject_straight_slope(taps_at(pixel), depth_step(depth));
        confidence = confidence_at(pixel, depth, slope.xy, straight_variance(depth));
        Texel texel = texel_of(pixel, normal_at(pixel, depth, slope.xy));
        if (slope.z == 0.0 && !is_sky(depth)) waiting |= 1u << i;
        else keep(pixel, texel);
    }
    if (waiting == 0u) return;
    uint place = atomicAdd(queue_length, uint(bitCount(waiting)));
    for (; waiting != 0u; waiting &= waiting - 1u) {
        queue[place++] = gl_LocalInvocationIndex * uint(BLOCK_PIXELS) + uint(findLSB(waiting));
    }
}

void run_fan(uint entry) {
    uint thread = entry / uint(BLOCK_PIXELS);
    ivec2 block = ivec2(thread % uint(GROUP.x), thread / uint(GROUP.x)) * BLOCK;
    gather_window(block + block_pixel(int(entry % uint(BLOCK_PIXELS))));
    const ivec2 PIXEL = ivec2(0);
    float depth = depth_at(PIXEL);
    vec3 slope = unproject_fan_slope(taps_at(PIXEL), sky_depth, depth_step(depth), pixel_width_at(depth));
    confidence = confidence_at(PIXEL, depth, slope.xy, slope.z);
    keep(PIXEL, texel_of(PIXEL, normal_at(PIXEL, depth, slope.xy)));
}

void main() {
    if (gl_LocalInvocationIndex == 0u) queue_length = 0u;
    barrier();
    gather_window(ivec2(gl_LocalInvocationID.xy) * BLOCK);
    if (is_all_sky()) {
        [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) keep(block_pixel(i), SKY_TEXEL);
    } else {
        keep_or_queue();
    }
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < queue_length; i += uint(THREADS)) run_fan(queue[i]);
    store_what_was_kept();
}
