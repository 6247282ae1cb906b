// taps.glsl for a thread that does a whole block of pixels. It gathers the depths around the block
// once, and pixels are counted from the block's corner. Once the loops are unrolled, every tap is
// a register, and the compiler does once what the block's pixels have in common: the differences,
// and in star the links' weights. It also drops the gathers that an estimator never reads.
//
// Before this file, the kernel defines BLOCK, the pixels of a thread, and REACH, how far its taps go
// beyond them. They are not specialisation constants, since MoltenVK cannot size an array by those.

#include "../inputs.glsl"

// Every device allows 128 threads.
layout(local_size_x = 32, local_size_y = 4) in;
const ivec2 GROUP = ivec2(gl_WorkGroupSize.xy), TILE = GROUP * BLOCK;
const int THREADS = GROUP.x * GROUP.y, BLOCK_PIXELS = BLOCK.x * BLOCK.y;

// Rounded up to whole gathers.
const ivec2 WINDOW = (BLOCK + 2 * REACH + 1) & ~1;

ivec2 corner, corner_in_tile;
float window[WINDOW.y][WINDOW.x];

void gather_window(ivec2 block_in_tile) {
    corner_in_tile = block_in_tile;
    corner = ivec2(gl_WorkGroupID.xy) * TILE + block_in_tile;
    [[unroll]] for (int y = 0; y < WINDOW.y; y += 2) {
        [[unroll]] for (int x = 0; x < WINDOW.x; x += 2) {
            vec2 between_four = vec2(corner) * uv_per_pixel + vec2(ivec2(x, y) + 1 - REACH) * uv_per_pixel;
            vec4 depths = textureGather(depth_image, between_four);
            window[y][x] = depths.w;
            window[y][x + 1] = depths.z;
            window[y + 1][x] = depths.x;
            window[y + 1][x + 1] = depths.y;
        }
    }
}

ivec2 block_pixel(int index) {
    return ivec2(index % BLOCK.x, index / BLOCK.x);
}

ivec2 image_pixel(ivec2 pixel) {
    return corner + pixel;
}

vec2 centre_of(ivec2 pixel) {
    return vec2(corner) + (vec2(pixel) + 0.5);
}

bool is_in_image(ivec2 pixel) {
    return all(lessThan(uvec2(image_pixel(pixel)), uvec2(size_in_pixels)));
}

float depth_at(ivec2 pixel) {
    return window[pixel.y + REACH][pixel.x + REACH];
}

bool is_all_sky() {
    bool is_all = true;
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) is_all = is_sky(depth_at(block_pixel(i))) && is_all;
    return is_all;
}

// Unlike the plain version, this is not of unit length.
vec3 normal_at(ivec2 pixel, float depth, vec2 slope) {
    // It is normal_from_slope, in an order that takes eleven multiply-adds.
    vec2 xy = centre_of(pixel);
    float depth_at_origin = fma(-slope.y, xy.y, fma(-slope.x, xy.x, depth));
    mat4x3 m = transpose(normal_from_plane);
    return fma(vec3(depth_at_origin), m[3], fma(vec3(slope.y), m[1], fma(vec3(slope.x), m[0], -m[2])));
}

float confidence_at(ivec2 pixel, float depth, vec2 slope, float variance) {
    return confidence_from_variance(normal_at(pixel, depth, slope), variance);
}
