#version 450
// The plain kernel: a pixel a thread.

#include "estimate.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_in_image(pixel)) store_texel(pixel, estimate(pixel));
}
