#version 450
// View-space normals for a whole depth image, as fast as we can make them: the tuned kernel of `star`
// or, with REFINED defined, of `refined`. From unproject; MIT OR Apache-2.0.
//
// Binding 0       The depth attachment, as it is stored. Its sampler is nearest and CLAMP_TO_BORDER,
//                 with the sky for a border: black for reversed depth, and white for standard.
// Binding 1       An R32_UINT storage image of the same size. A texel is two 16-bit SNORM numbers on an
//                 unfolded octahedron, at most 0.004 degrees off; on the sky it is 0x80008000. To read one:
//                     vec2 xy = unpackSnorm2x16(texel);
//                     float z = 1.0 - abs(xy.x) - abs(xy.y);
//                     vec3 n = normalize(vec3(xy + sign(xy) * min(z, 0.0), z));
// Push constants  The projection that drew the scene: 64 bytes, by column.
// Dispatch        ceil(width / 64) by ceil(height / 16) groups.
//
// The world normal is mat3(world_from_view) * n. Or push projection * mat4(mat3(view_from_world)).

#extension GL_EXT_control_flow_attributes : require

// Your conventions: edit them here, or define all four when you compile.
#ifndef REVERSED_DEPTH
#define REVERSED_DEPTH true
#define NDC_Z_FROM_MINUS_ONE false
#define NDC_Y_AGAINST_ROWS false // true under a negative viewport height
#define DEPTH_BITS 32 // floats; or 24, or 16
#endif

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1, r32ui) uniform writeonly uimage2D normals;
layout(push_constant) uniform Camera {
    mat4 projection;
};

// ==== The estimators, in GLSL 450. scripts/core copies them here from shaders/glsl/normals/core.glsl.

// The 5x5 stored depths round a pixel. Each vector is a ring: the tap at the offset that is given,
// and then its three quarter turns, from +x toward +y.
struct UnprojectTaps {
    float depth;
    vec4 sides; // (1, 0)
    vec4 corners; // (1, 1)
    vec4 far_sides; // (2, 0)
    vec4 far_corners; // (2, 2)
    vec4 knights_before; // (2, -1)
    vec4 knights_after; // (2, 1)
};

// The four differences between five depths in a line.
vec4 unproject_rises(float depth, vec2 inner, vec2 outer) {
    precise vec4 rises = vec4(inner.x, depth, inner.y, outer.y) - vec4(outer.x, inner.x, depth, inner.y);
    return rises;
}

// Stored depth is affine on a triangle, so three pixels in a line on one triangle have no bend.
vec3 unproject_bends(vec4 rises) {
    precise vec3 bends = rises.yzw - rises.xyz;
    return abs(bends);
}

// Nor has a 2x2 cell on one triangle any twist. These are the cells toward the four corners.
vec4 unproject_twists(float depth, vec4 sides, vec4 corners) {
    precise vec4 lower = vec4(corners.x, sides.y, depth, sides.x) - vec4(sides.y, corners.y, sides.z, depth);
    precise vec4 upper = vec4(sides.x, depth, sides.w, corners.w) - vec4(depth, sides.z, corners.z, sides.w);
    precise vec4 twists = lower - upper;
    return abs(twists);
}

// ---- extrapolate: nine taps
//
// On each axis, the side whose two pixels, continued in a straight line, come closer to this one.
// After Yuwen Wu: https://atyuwen.github.io/posts/normal-reconstruction/

float unproject_straighter_side(float depth, vec2 inner, vec2 outer, float sky_depth) {
    vec4 rises = unproject_rises(depth, inner, outer);
    vec3 bends = unproject_bends(rises);
    // The sky loses to the other side, and a sliver with sky on both sides gets no slope.
    float before = inner.x == sky_depth ? 0.0 : rises.y;
    return inner.y == sky_depth || (bends.x < bends.z && inner.x != sky_depth) ? before : rises.z;
}

// A slope is the change in stored depth for one pixel along x, and for one along y.
vec2 unproject_extrapolate_slope(UnprojectTaps taps, float sky_depth) {
    return vec2(
        unproject_straighter_side(taps.depth, taps.sides.zx, taps.far_sides.zx, sky_depth),
        unproject_straighter_side(taps.depth, taps.sides.wy, taps.far_sides.wy, sky_depth));
}

// ---- star: seventeen taps, on the row, the column and both diagonals
//
// Each link from the pixel to a neighbour gives one slope, which is right if both ends lie on one
// triangle. A bend or a twist of zero that spans the link vouches for that, so a link's doubt is the
// least of those. The links are fitted by least squares, with weights of 1 / doubt^2. The sky needs no
// case of its own: nothing vouches for a link to it, and on either side of a sliver two such links cancel.

// Rounded depths can line up by chance, so every link has this doubt too, in steps of depth.
const float UNPROJECT_ROUNDING_DOUBT = 0.125;
// A step that runs straight through a cell leaves no twist, so a link keeps this share of its rise as doubt.
const float UNPROJECT_STEEPNESS_DOUBT = 0.02;
// A diagonal link is longer, and so more likely to cross an edge.
const float UNPROJECT_DIAGONAL_DOUBT = 2.0;
// The fit multiplies weights in pairs. This scale keeps those products within the range of a float, for
// every doubt from the least to 2. The least is a product, since Godot may write a smaller literal as zero.
const float UNPROJECT_DOUBT_SCALE = 5e8;
const float UNPROJECT_LEAST_DOUBT = 1e-6 * 1e-6 * 1e-5;

// Of the two links on a line: the sum of their weighted rises, and the sum of their weights.
vec2 unproject_link_sums(vec2 rises, vec2 doubts, float factor, float rounding) {
    precise vec3 scaled = vec3(doubts * (factor * UNPROJECT_DOUBT_SCALE), rounding * UNPROJECT_DOUBT_SCALE);
    vec2 weights = 1.0 / (scaled.xy * scaled.xy + scaled.z * scaled.z);
    return vec2(dot(weights, rises), weights.x + weights.y);
}

vec2 unproject_axis_sums(vec4 rises, vec2 twists, float rounding) {
    vec3 bends = unproject_bends(rises);
    vec2 doubts = min(min(bends.xy, bends.yz), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises.yz));
    return unproject_link_sums(rises.yz, doubts, 1.0, rounding);
}

vec2 unproject_diagonal_sums(vec4 rises, float rounding) {
    vec3 bends = unproject_bends(rises);
    return unproject_link_sums(rises.yz, min(bends.xy, bends.yz), UNPROJECT_DIAGONAL_DOUBT, rounding);
}

// The slope that fits the lines along (1, 0), (0, 1), (1, 1) and (-1, 1), and in z its variance. This is
// Cramer's rule, multiplied out so that no weight meets itself: such terms would have to cancel, and one
// line may outweigh the rest by far more than a float can resolve.
vec3 unproject_fit(vec2 row, vec2 column, vec2 right, vec2 left) {
    float sum = left.y * (2.0 * right.x + (row.x + column.x));
    float difference = (row.x - column.x) - 2.0 * left.x;
    vec2 slope = vec2(
        column.y * (row.x + (right.x - left.x)) + (sum + right.y * difference),
        row.y * (column.x + (right.x + left.x)) + (sum - right.y * difference));
    float axes = row.y + column.y;
    float scale = 1.0 / (right.y * (4.0 * left.y + axes) + (left.y * axes + row.y * column.y));
    float variance = (2.0 * (right.y + left.y) + axes) * scale;
    return vec3(slope * scale, variance * (1.0 / (UNPROJECT_DOUBT_SCALE * UNPROJECT_DOUBT_SCALE)));
}

// The slope, and in z its variance. depth_step is the gap between two depths that the texture can hold.
vec3 unproject_star_slope(UnprojectTaps taps, float depth_step) {
    float rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    vec4 twists = unproject_twists(taps.depth, taps.sides, taps.corners);
    vec4 row = unproject_rises(taps.depth, taps.sides.zx, taps.far_sides.zx);
    vec4 column = unproject_rises(taps.depth, taps.sides.wy, taps.far_sides.wy);
    return unproject_fit(
        unproject_axis_sums(row, min(twists.yx, twists.zw), rounding),
        unproject_axis_sums(column, min(twists.wx, twists.zy), rounding),
        unproject_diagonal_sums(unproject_rises(taps.depth, taps.corners.zx, taps.far_corners.zx), rounding),
        unproject_diagonal_sums(unproject_rises(taps.depth, taps.corners.wy, taps.far_corners.wy), rounding));
}

// ---- refined: all 25 taps
//
// Most pixels have a straight side on their row and on their column, which gives their plane. For the
// rest there is a fan. The pixel and two adjacent neighbours make a triangle, and eight of those lie round
// it. Other taps bear witness: one that lies on a triangle's plane speaks for it. A fitted rule turns such
// clues into a score, and the eight planes are blended by 2^score. So a plane is exact, whatever the rule.

// Rounding alone, in the rasteriser and then to the format, bends a line by up to this many steps of depth.
const float UNPROJECT_STRAIGHT_STEPS = 2.5;
// No miss counts for less than this many steps of depth, and this many pixel widths.
const float UNPROJECT_ROUNDING_MISS = 0.3;
const float UNPROJECT_LEAST_MISS = 1e-6;
// In pixel widths: no tap counts as further from the pixel than this, and the sky is this far behind.
const float UNPROJECT_CLIFF = 1024.0;
// In pixel widths: the most of a clue that keeps its sign.
const float UNPROJECT_SIGNED_LIMIT = 4.0;
// It keeps a weight within the range of a float.
const float UNPROJECT_SCORE_LIMIT = 100.0;

// The slope over the straight sides of a row or a column, and in y whether it can be trusted.
vec2 unproject_straight_side(float depth, vec2 inner, vec2 outer, float tolerance) {
    vec3 bends = unproject_bends(unproject_rises(depth, inner, outer));
    bool is_before = bends.x <= tolerance;
    bool is_after = bends.z <= tolerance;
    float first = is_before ? outer.x : depth;
    float last = is_after ? outer.y : depth;
    // With both sides straight, it is the least-squares line through all five depths.
    float slope = is_before && is_after ? 0.2 * (last - first) + 0.1 * (inner.y - inner.x) : 0.5 * (last - first);
    // Two straight sides must also be one line.
    float trust = is_before != is_after || (is_before && bends.y <= tolerance) ? 1.0 : 0.0;
    return vec2(slope, trust);
}

// The slope from nine taps. z is 0 if the pixel needs the fan.
vec3 unproject_straight_slope(UnprojectTaps taps, float depth_step) {
    float tolerance = UNPROJECT_STRAIGHT_STEPS * depth_step;
    vec2 row = unproject_straight_side(taps.depth, taps.sides.zx, taps.far_sides.zx, tolerance);
    vec2 column = unproject_straight_side(taps.depth, taps.sides.wy, taps.far_sides.wy, tolerance);
    float trust = row.y != 0.0 && column.y != 0.0 ? 1.0 : 0.0;
    return vec3(row.x, column.x, trust);
}

// The logarithm of a size, in pixel widths. scale.x is one over that width, and scale.y the least size.
float unproject_clue(float size, vec2 scale) {
    return log2(abs(size) * scale.x + scale.y);
}

float unproject_signed_clue(float size, vec2 scale) {
    return clamp(size * scale.x, -UNPROJECT_SIGNED_LIMIT, UNPROJECT_SIGNED_LIMIT);
}

// The triangle of the pixel, its east and its south-east, where east is +x and south is +y. The taps are
// rises toward the camera. It gives its slope, the logarithm of its likely error, and 1, each times its weight.
vec4 unproject_triangle(UnprojectTaps taps, vec2 scale) {
    float east = taps.sides.x;
    float south = taps.sides.y;
    float north = taps.sides.w;
    float corner = taps.corners.x;
    float knight = taps.knights_after.x;
    vec2 slope = vec2(east, corner - east);

    // By how much its plane misses eight witnesses.
    float miss_w = unproject_clue(taps.sides.z + east, scale);
    float miss_far_e = unproject_clue(taps.far_sides.x - 2.0 * east, scale);
    float miss_ese = unproject_clue(knight - corner - east, scale);
    float miss_far_se = unproject_clue(taps.far_corners.x - 2.0 * corner, scale);
    float miss_s = unproject_clue(south - slope.y, scale);
    float miss_n = unproject_clue(north + slope.y, scale);
    float miss_ene = unproject_clue(taps.knights_before.x + slope.y - 2.0 * east, scale);
    float miss_wnw = unproject_clue(taps.knights_after.z + corner + east, scale);
    // Whether its neighbours lie on planes of their own.
    float bend_n = unproject_clue(taps.far_sides.w - 2.0 * north, scale);
    float bend_e = unproject_clue(north + knight - 2.0 * east, scale);
    float bend_se = unproject_clue(south + knight - 2.0 * corner, scale);
    float twist_e = unproject_clue(knight - taps.far_sides.x - slope.y, scale);
    // Whether it spans a step in depth, and how small a miss can be.
    float rise_e = unproject_clue(east, scale);
    float rise_n = unproject_clue(north, scale);
    float steepness = log2((abs(slope.x) + abs(slope.y)) * scale.x + 0.5);
    float rounding = log2(scale.y);
    // What is in front of what.
    float near_e = unproject_signed_clue(east, scale);
    float near_s = unproject_signed_clue(south, scale);
    float near_far_se = unproject_signed_clue(taps.far_corners.x - 2.0 * corner, scale);
    float hollow_e = unproject_signed_clue(taps.corners.w + corner - 2.0 * east, scale);

    // Fitted by scripts/fit. Each abs is a hinge: it lets one clue count only as far as others allow.
    float score = 21.006 - 0.304 * miss_w - 0.383 * miss_far_e - 0.034 * rise_e - 0.163 * near_e - 0.146 * hollow_e
        - 0.784 * miss_ese - 0.249 * miss_far_se - 0.559 * miss_s - 0.659 * miss_n - 0.116 * miss_wnw - 0.152 * bend_n
        + 0.399 * bend_e + 0.445 * bend_se + 0.202 * twist_e - 0.169 * rise_n - 0.122 * near_s - 1.254 * steepness;
    score += abs(-0.079 - 0.051 * rise_e + 0.217 * near_e - 0.259 * hollow_e - 0.018 * miss_n - 0.091 * bend_n
        + 0.050 * bend_e - 0.017 * twist_e - 0.782 * near_s + 0.374 * near_far_se);
    score -= abs(0.964 + 0.060 * miss_ese - 0.029 * miss_ene - 0.041 * miss_wnw - 0.079 * bend_n - 0.059 * twist_e
        - 0.041 * rise_n - 0.648 * near_s + 0.478 * near_far_se);
    score += abs(1.269 - 0.117 * miss_ese - 0.036 * miss_s - 0.183 * miss_n + 0.137 * bend_e + 0.229 * rise_n
        - 0.525 * steepness);
    score += abs(0.744 + 0.308 * miss_far_se + 0.037 * miss_n - 0.067 * bend_se - 0.064 * rise_n - 0.381 * steepness);
    score -= abs(1.985 + 0.062 * rounding + 0.021 * miss_far_e + 0.024 * rise_e - 0.093 * hollow_e + 0.075 * miss_ese
        - 0.039 * miss_ene - 0.036 * bend_n - 0.036 * bend_se - 0.109 * twist_e + 0.144 * rise_n - 0.065 * near_far_se
        - 1.126 * steepness);
    score += abs(-0.746 - 0.166 * rise_e - 0.193 * near_e - 0.248 * hollow_e + 0.189 * miss_ese + 0.125 * miss_s
        + 0.150 * miss_wnw - 0.025 * bend_e - 0.091 * bend_se + 0.176 * near_s + 0.194 * steepness);
    score += abs(-0.374 - 0.156 * rounding - 0.095 * miss_w + 0.215 * miss_far_e - 0.092 * rise_e - 0.188 * hollow_e
        + 0.111 * miss_ese + 0.143 * miss_s + 0.360 * miss_n - 0.107 * miss_wnw + 0.076 * bend_n - 0.217 * bend_e
        + 0.029 * bend_se - 0.081 * twist_e + 0.131 * rise_n + 0.099 * near_s + 0.294 * steepness);
    score -= abs(-0.582 + 0.071 * rise_e - 0.068 * miss_ese - 0.059 * miss_s + 0.071 * miss_ene - 0.029 * bend_e
        + 0.139 * rise_n + 0.191 * near_far_se);
    score += abs(-0.052 - 0.295 * miss_far_e + 0.080 * rise_e + 0.107 * near_e + 0.070 * miss_n + 0.121 * bend_n
        - 0.140 * rise_n + 0.082 * steepness);
    score += abs(-0.009 - 0.078 * rounding + 0.037 * miss_far_e - 0.040 * rise_e + 0.386 * hollow_e + 0.224 * miss_ese
        + 0.035 * miss_far_se + 0.171 * miss_s - 0.066 * miss_n + 0.033 * miss_wnw - 0.278 * bend_se + 0.125 * rise_n
        - 0.379 * near_s + 0.204 * steepness);
    float doubt = -3.200 - 0.068 * rounding + 0.002 * miss_w + 0.029 * miss_far_e - 0.040 * rise_e + 0.012 * near_e
        + 0.045 * hollow_e + 0.391 * miss_ese + 0.029 * miss_far_se + 0.118 * miss_s + 0.296 * miss_n + 0.005 * miss_ene
        + 0.025 * miss_wnw + 0.015 * bend_n - 0.277 * bend_e - 0.135 * bend_se - 0.011 * twist_e - 0.006 * rise_n
        - 0.013 * near_s + 0.012 * near_far_se + 0.615 * steepness;
    // End of the fitted lines.
    return vec4(slope * scale.x, doubt, 1.0) * exp2(clamp(score, -UNPROJECT_SCORE_LIMIT, UNPROJECT_SCORE_LIMIT));
}

UnprojectTaps unproject_mirrored(UnprojectTaps taps) {
    return UnprojectTaps(
        taps.depth, taps.sides.xwzy, taps.corners.wzyx, taps.far_sides.xwzy, taps.far_corners.wzyx,
        taps.knights_after.xwzy, taps.knights_before.xwzy);
}

UnprojectTaps unproject_turned(UnprojectTaps taps) {
    return UnprojectTaps(
        taps.depth, taps.sides.yzwx, taps.corners.yzwx, taps.far_sides.yzwx, taps.far_corners.yzwx,
        taps.knights_before.yzwx, taps.knights_after.yzwx);
}

// How much nearer than the pixel a tap is. frame has the pixel's depth, the sky's, and the cliff in stored depth.
float unproject_nearness(float tap, vec3 frame) {
    float rise = clamp((tap - frame.x) * (1.0 - 2.0 * frame.y), -frame.z, frame.z);
    return tap == frame.y ? -frame.z : rise;
}

vec4 unproject_nearnesses(vec4 ring, vec3 frame) {
    return vec4(
        unproject_nearness(ring.x, frame), unproject_nearness(ring.y, frame),
        unproject_nearness(ring.z, frame), unproject_nearness(ring.w, frame));
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
vec3 unproject_fan_slope(UnprojectTaps taps, float sky_depth, float depth_step, float pixel_width) {
    // No triangle lies on a sliver with sky on both sides, but a line of star's may.
    vec4 off_sky = abs(taps.sides - sky_depth);
    if (min(off_sky.x + off_sky.z, off_sky.y + off_sky.w) == 0.0) return unproject_star_slope(taps, depth_step);

    float width = pixel_width + UNPROJECT_LEAST_DOUBT;
    vec2 scale = vec2(1.0 / width, UNPROJECT_ROUNDING_MISS * depth_step / width + UNPROJECT_LEAST_MISS);
    vec3 frame = vec3(taps.depth, sky_depth, UNPROJECT_CLIFF * width);
    UnprojectTaps rises = UnprojectTaps(
        0.0, unproject_nearnesses(taps.sides, frame), unproject_nearnesses(taps.corners, frame),
        unproject_nearnesses(taps.far_sides, frame), unproject_nearnesses(taps.far_corners, frame),
        unproject_nearnesses(taps.knights_before, frame), unproject_nearnesses(taps.knights_after, frame));
    vec4 sums = vec4(0.0);
    for (int turn = 0; turn < 4; turn++) {
        sums += unproject_triangle(rises, scale);
        sums += unproject_triangle(unproject_mirrored(rises), scale) * vec4(1.0, -1.0, 1.0, 1.0);
        // The sums turn with the taps, and after four turns both are back.
        rises = unproject_turned(rises);
        sums = vec4(sums.y, -sums.x, sums.zw);
    }
    vec3 mean = sums.xyz / sums.w;
    float deviation = width * exp2(mean.z);
    return vec3(mean.xy * (width * (1.0 - 2.0 * sky_depth)), deviation * deviation);
}

// ==== End of the estimators

// ---- Taps
//
// A thread does a block of pixels. It gathers the depths round the block once, and counts pixels from
// the block's corner. With the loops unrolled, every tap is a register, and the compiler does once
// what the block's pixels have in common. `precise` keeps those parts alike, so that it can tell.

layout(local_size_x = 32, local_size_y = 4) in;
const ivec2 GROUP = ivec2(gl_WorkGroupSize.xy), BLOCK = ivec2(2, 4), TILE = GROUP * BLOCK;
const int THREADS = GROUP.x * GROUP.y, BLOCK_PIXELS = BLOCK.x * BLOCK.y, REACH = 2;
const ivec2 WINDOW = BLOCK + 2 * REACH;
const float SKY_DEPTH = REVERSED_DEPTH ? 0.0 : 1.0;

ivec2 size, corner, corner_in_tile;
float window[WINDOW.y][WINDOW.x];

ivec2 block_pixel(int index) {
    return ivec2(index % BLOCK.x, index / BLOCK.x);
}

float depth_at(ivec2 pixel) {
    return window[pixel.y + REACH][pixel.x + REACH];
}

// The compiler drops the gathers that nothing reads.
void gather_window(ivec2 block_in_tile) {
    corner_in_tile = block_in_tile;
    corner = ivec2(gl_WorkGroupID.xy) * TILE + block_in_tile;
    vec2 uv_per_pixel = 1.0 / vec2(size);
    [[unroll]] for (int y = 0; y < WINDOW.y; y += 2) {
        [[unroll]] for (int x = 0; x < WINDOW.x; x += 2) {
            vec4 four = textureGather(depths, vec2(corner) * uv_per_pixel + vec2(ivec2(x, y) + 1 - REACH) * uv_per_pixel);
            window[y][x] = four.w, window[y][x + 1] = four.z;
            window[y + 1][x] = four.x, window[y + 1][x + 1] = four.y;
        }
    }
}

bool is_all_sky() {
    bool is_all = true;
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) is_all = depth_at(block_pixel(i)) == SKY_DEPTH && is_all;
    return is_all;
}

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

// The gap between two depths that the texture can hold, near this one.
float depth_step(float depth) {
    return DEPTH_BITS == 32 ? exp2(-23.0) * depth : exp2(-float(DEPTH_BITS));
}

// ---- From a slope to a texel

// Of the projection, to pixels from the middle and to depth as it is stored. The compiler finds them once
// for a block. The scale keeps a far normal from underflowing, and its sign turns it toward the camera.
mat4x3 projection_rows() {
    mat4x3 rows = mat4x3(transpose(projection)) * (REVERSED_DEPTH ? 1e8 : -1e8);
    rows[0] *= 0.5 * float(size.x);
    rows[1] *= (NDC_Y_AGAINST_ROWS ? -0.5 : 0.5) * float(size.y);
    if (NDC_Z_FROM_MINUS_ONE) rows[2] = 0.5 * (rows[2] + rows[3]);
    return rows;
}

vec3 normal_at(ivec2 pixel, vec2 slope) {
    mat4x3 rows = projection_rows();
    vec2 xy = (vec2(corner) - 0.5 * vec2(size)) + (vec2(pixel) + 0.5);
    float depth_at_centre = fma(-slope.y, xy.y, fma(-slope.x, xy.x, depth_at(pixel)));
    return fma(vec3(-depth_at_centre), rows[3], fma(-slope.yyy, rows[1], fma(-slope.xxx, rows[0], rows[2])));
}

const uint SKY_TEXEL = 0x80008000u;

// The normal may have any length.
uint unproject_pack(vec3 normal) {
    normal *= 1.0 / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    uvec2 fold = floatBitsToUint(normal.xy) & 0x80000000u | floatBitsToUint(clamp(-normal.z, 0.0, 1.0));
    // This is packSnorm2x16 without its conversions, which would wait for the same slow unit as the
    // reciprocals. Adding 1.5 * 2^23 leaves the nearest whole number in a float's low bits.
    uvec2 bits = floatBitsToUint(fma(normal.xy + uintBitsToFloat(fold), vec2(32767.0), vec2(12582912.0)));
    return bitfieldInsert(bits.x, bits.y, 16, 16);
}

// Stores are fast only if neighbouring threads write neighbouring pixels, so the results change hands.
// The threads then cover a patch, and step it across the tile. Padding puts its rows in different banks.
const int PATCH_WIDTH = THREADS / TILE.y;
shared uint texels[TILE.y][TILE.x + PATCH_WIDTH];

void keep_texel(ivec2 pixel, uint texel) {
    texels[corner_in_tile.y + pixel.y][corner_in_tile.x + pixel.x] = texel;
}

void keep(ivec2 pixel, vec2 slope) {
    uint texel = unproject_pack(normal_at(pixel, slope));
    keep_texel(pixel, depth_at(pixel) == SKY_DEPTH ? SKY_TEXEL : texel);
}

void store_what_was_kept() {
    barrier();
    ivec2 first = ivec2(gl_LocalInvocationIndex % uint(PATCH_WIDTH), gl_LocalInvocationIndex / uint(PATCH_WIDTH));
    ivec2 in_image = ivec2(gl_WorkGroupID.xy) * TILE + first, room = size - in_image;
    if (room.y <= 0) return;
    [[unroll]] for (int x = 0; x < TILE.x; x += PATCH_WIDTH) {
        if (x < room.x) imageStore(normals, in_image + ivec2(x, 0), uvec4(texels[first.y][first.x + x]));
    }
}

#ifndef REFINED // ---- star

void keep_block() {
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) {
        // Depth's steps are the same everywhere, or else too fine to matter.
        keep(block_pixel(i), unproject_star_slope(taps_at(block_pixel(i)), depth_step(SKY_DEPTH)).xy);
    }
}

#else // ---- refined
//
// The few pixels that need the fan lie along edges, and each would hold up its whole subgroup. So they
// wait in a queue, which the work group then takes side by side.

// An entry is a thread's index times BLOCK_PIXELS, plus the pixel's index in that thread's block.
shared uint queue[THREADS * BLOCK_PIXELS], queue_length;

void keep_block() {
    uint waiting = 0u;
    [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) {
        float depth = depth_at(block_pixel(i));
        vec3 slope = unproject_straight_slope(taps_at(block_pixel(i)), depth_step(depth));
        keep(block_pixel(i), slope.xy);
        if (slope.z == 0.0 && depth != SKY_DEPTH) waiting |= 1u << i;
    }
    if (waiting == 0u) return;
    uint place = atomicAdd(queue_length, uint(bitCount(waiting)));
    for (; waiting != 0u; waiting &= waiting - 1u) {
        queue[place++] = gl_LocalInvocationIndex * uint(BLOCK_PIXELS) + uint(findLSB(waiting));
    }
}

// The change in stored depth over a distance of one pixel's width.
float pixel_width(float depth) {
    mat4x3 rows = projection_rows();
    vec3 forward = normalize(rows[3] == vec3(0.0) ? rows[2] : rows[3]);
    return abs(dot(rows[2] - depth * rows[3], forward)) / length(cross(rows[0], forward));
}

void run_fan(uint entry) {
    uint thread = entry / uint(BLOCK_PIXELS);
    ivec2 block = ivec2(thread % uint(GROUP.x), thread / uint(GROUP.x)) * BLOCK;
    gather_window(block + block_pixel(int(entry % uint(BLOCK_PIXELS))));
    float depth = depth_at(ivec2(0));
    keep(ivec2(0), unproject_fan_slope(taps_at(ivec2(0)), SKY_DEPTH, depth_step(depth), pixel_width(depth)).xy);
}

#endif

void main() {
    size = textureSize(depths, 0);
#ifdef REFINED
    if (gl_LocalInvocationIndex == 0u) queue_length = 0u;
    barrier();
#endif
    gather_window(ivec2(gl_LocalInvocationID.xy) * BLOCK);
    if (is_all_sky()) {
        [[unroll]] for (int i = 0; i < BLOCK_PIXELS; i++) keep_texel(block_pixel(i), SKY_TEXEL);
    } else {
        keep_block();
    }
#ifdef REFINED
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < queue_length; i += uint(THREADS)) run_fan(queue[i]);
#endif
    store_what_was_kept();
}
