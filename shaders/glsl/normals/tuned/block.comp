#version 450
// The tuned compute kernel of most estimators: their own file, run on a block of pixels a thread.
// variants: $BLOCK_ESTIMATORS
// variants: - FLOATS

const ivec2 BLOCK = ivec2(2, 4);
const int REACH = 2;

#include "window.glsl"
#include "exchange.glsl"
#include <plug_in>

void main() {
    gather_window(ivec2(gl_LocalInvocationID.xy) * BLOCK);
    if (is_all_sky()) {
        [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) keep(block_pixel(i), SKY_TEXEL);
    } else {
        [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) {
            keep(block_pixel(i), texel_of(block_pixel(i), estimate_normal(block_pixel(i))));
        }
    }
    store_what_was_kept();
}
