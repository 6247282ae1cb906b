#version 450
// One pass of smoothing, along the rows or the columns. A work group keeps running sums of a few
// lines in shared memory, so a window of any width costs one subtraction.
// variants: ROWS COLUMNS
// variants: - FLOATS

#extension GL_EXT_control_flow_attributes : require

#include "packed_sum.glsl"
#include "rules.glsl"

// A thread reads a run of pixels on one line. The first and last SMOOTH_REACH pixels of a line only
// lend their normals, so work groups overlap. `passes/smooth.rs` has the size of what is left.
const int LINES = 4, RUNS = 32, RUN = 8, TILE = RUNS * RUN - 2 * SMOOTH_REACH;
layout(local_size_x = LINES, local_size_y = RUNS) in;

layout(push_constant) uniform SmoothConstants {
    vec4 depth_per_pixel_width; // its dot product with (x, y, stored depth, 1)
    vec3 depth_step_terms;
    float sky_depth;
    ivec2 size;
    float crease_sine;
    int layer;
};

layout(binding = 0) uniform sampler2D depth_image;
#ifdef FLOATS
layout(binding = 1) uniform sampler2DArray normal_image;
layout(binding = 2, rgba32f) uniform writeonly image2D smooth_image;
#define Texel vec4
#define normal_in(texel) texel.rgb
#define with_normal(texel, sum) vec4(sum * (0.5 * inversesqrt(max(dot(sum, sum), 1e-12))) + 0.5, texel.a)
#else
#include "../include/packed_normal.glsl"
layout(binding = 1) uniform usampler2DArray normal_image;
layout(binding = 2, r32ui) uniform writeonly uimage2D smooth_image;
#define Texel uvec4
#define normal_in(texel) (unproject_unpack(texel.r) * 0.5 + 0.5)
#define with_normal(texel, sum) uvec4(unproject_pack(sum + vec3(0.0, 0.0, 1e-12)))
#endif

// Of the normals before each pixel of each run. The spare run spreads a warp's reads over the banks.
// Shared memory decides how many groups run at once, and so the time: that is why a sum is packed.
shared uvec2 sums[RUN][RUNS + 1][LINES];
// Bit i of x is set if there is a break after the run's pixel i, and that of y if there may be a bend.
shared uvec2 edges[RUNS][LINES];

int line, run;

ivec2 pixel_at(int place) {
#ifdef ROWS
    return ivec2(gl_WorkGroupID.xy) * ivec2(TILE, LINES) + ivec2(place - SMOOTH_REACH, line);
#else
    return ivec2(gl_WorkGroupID.xy) * ivec2(LINES, TILE) + ivec2(line, place - SMOOTH_REACH);
#endif
}

// Returns the edges of this thread's run, and the sums of its first 0 to RUN normals.
uvec2 read_run(out vec3 partial_sums[RUN + 1]) {
    // From one pixel before the run to two after it. Off the image is sky.
    float depths[RUN + 3];
    vec3 normals[RUN + 3];
    [[unroll]] for (int i = 0; i < RUN + 3; i++) {
        ivec2 pixel = pixel_at(run * RUN + i - 1), inside = clamp(pixel, ivec2(0), size - 1);
        float depth = texelFetch(depth_image, inside, 0).r;
        depths[i] = pixel == inside ? depth : sky_depth;
        normals[i] = normal_in(texelFetch(normal_image, ivec3(inside, layer), 0));
    }

    uvec2 found = uvec2(0u);
    partial_sums[0] = vec3(0.0);
    [[unroll]] for (int i = 0; i < RUN; i++) {
        vec4 four = vec4(depths[i], depths[i + 1], depths[i + 2], depths[i + 3]);
        vec3 rises = four.yzw - four.xyz;
        vec2 point = vec2(pixel_at(run * RUN)) + vec2(pixel_at(i) - pixel_at(0));
        float pixel_width = abs(dot(depth_per_pixel_width, vec4(point, four.y, 1.0)));
        float rounding = depth_step_terms.x + four.y * (depth_step_terms.y + four.y * depth_step_terms.z);
        // An estimator may blur a crease over two pixels, so the outer two are compared as well.
        bvec3 is_break = bvec3(
            is_crease(normals[i + 1], normals[i + 2], crease_sine),
            is_crease(normals[i], normals[i + 3], crease_sine),
            is_step(rises, pixel_width, rounding));
        if (any(is_break) || any(equal(four.yz, vec2(sky_depth)))) found.x |= 1u << i;
        if (may_bend(rises, pixel_width, rounding)) found.y |= 1u << i;
        partial_sums[i + 1] = partial_sums[i] + normals[i + 1];
    }
    return found;
}

// Fills `sums`, and leaves in each word of `edges` the bits of 32 pixels, from its own run on.
void sum_lines() {
    vec3 partial_sums[RUN + 1];
    uvec2 found = read_run(partial_sums);
    edges[run][line] = found;
    sums[0][run][line] = pack_sum(partial_sums[RUN]);
    barrier();

    // One thread of each line turns the runs' own sums into those before each run.
    if (run == 0) {
        uvec2 before = uvec2(0u);
        [[unroll]] for (int i = 0; i < RUNS; i++) {
            uvec2 own = sums[0][i][line];
            sums[0][i][line] = before;
            before = add_sums(before, own);
        }
    }
    [[unroll]] for (int i = 1; i < 32 / RUN; i++) found |= edges[min(run + i, RUNS - 1)][line] << (i * RUN);
    barrier();

    edges[run][line] = found;
    uvec2 before = sums[0][run][line];
    [[unroll]] for (int i = 1; i < RUN; i++) sums[i][run][line] = add_sums(before, pack_sum(partial_sums[i]));
    barrier();
}

// How many pixels lie between this one and the nearest break, and the nearest bend, up to SMOOTH_REACH.
ivec2 room_at(uint place) {
    uvec2 after = edges[place / RUN][line] >> (place % RUN);
    uvec2 before = bitfieldReverse(edges[(place - SMOOTH_REACH) / RUN][line]) >> (32 - SMOOTH_REACH - place % RUN);
    return findLSB(after | before | 1u << SMOOTH_REACH);
}

// The sum of a window's normals, from -1 to 1 each.
vec3 window_sum(uint place, int radius) {
    uint first = place - radius, end = place + radius + 1;
    vec3 sum = subtract_sums(sums[end % RUN][end / RUN][line], sums[first % RUN][first / RUN][line]);
    return sum * (2.0 / SUM_SCALE) - float(2 * radius + 1);
}

void main() {
    line = int(gl_LocalInvocationID.x), run = int(gl_LocalInvocationID.y);
    sum_lines();

    // Neighbouring threads now take neighbouring pixels, so that their stores fill whole sectors.
    [[dont_unroll]] for (int first = 0; first < TILE; first += RUNS) {
        int place = SMOOTH_REACH + first + run;
        ivec2 pixel = pixel_at(place);
        if (first + run >= TILE || any(greaterThanEqual(pixel, size))) continue;
        Texel texel = texelFetch(normal_image, ivec3(pixel, layer), 0);
        ivec2 room = room_at(place);
        int radius = room.x - 1;
        if (room.y + SMOOTH_BLUR < radius) {
            vec3 sum = window_sum(place, radius);
            float narrower = narrowed(radius, sum);
            if (narrower < float(radius)) {
                sum = mix(window_sum(place, int(narrower)), window_sum(place, int(narrower) + 1), fract(narrower));
            }
            texel = with_normal(texel, sum);
        }
        imageStore(smooth_image, pixel, texel);
    }
}
