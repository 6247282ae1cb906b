#version 450
// The compute path's baseline: the four bytes of depth, in and out, the fastest way that we found.

const ivec2 BLOCK = ivec2(4, 4);
const int REACH = 0;

#include "window.glsl"
#include "exchange.glsl"

void main() {
    gather_window(ivec2(gl_LocalInvocationID.xy) * BLOCK);
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) {
        keep(block_pixel(i), floatBitsToUint(depth_at(block_pixel(i))));
    }
    store_what_was_kept();
}
