// View-space positions and normals from a depth texture. From unproject; MIT OR Apache-2.0.
//
// Include this in any stage of shader model 4 or later. Then:
//
//     UnprojectCamera camera = unproject_camera(projection, size, UNPROJECT_REVERSED_DEPTH
//         | UNPROJECT_NDC_Z_FROM_ZERO | UNPROJECT_NDC_Y_AGAINST_ROWS | UNPROJECT_FLOAT_DEPTH);
//     int2 pixel = int2(sv_position.xy); // twice this, in a pass at half resolution
//     float3 position = unproject_position(depths, camera, pixel);
//     float3 normal = unproject_star(depths, camera, pixel);
//     float3 world_position = mul(world_from_view, float4(position, 1.0)).xyz;
//     float3 world_normal = mul((float3x3)world_from_view, normal);
//
// `projection` is the matrix that drew the scene, jitter included, as in mul(projection, position);
// transpose one that is for mul(position, projection). It may be left-handed. `depths` is the depth
// buffer as it is stored, and the picture fills its first `size` pixels, or those that
// `unproject_viewport` names. A normal has unit length and faces the camera. On the sky, positions and
// normals are zero.

#ifndef UNPROJECT_HLSL
#define UNPROJECT_HLSL

// Define both first if your depth is not a plain Texture2D.
#ifndef UNPROJECT_TEXTURE
#define UNPROJECT_TEXTURE(name) Texture2D<float> name
#define UNPROJECT_LOAD(name, pixel) name.Load(int3(pixel, 0))
#endif

// ---- Conventions: join one of each group with |

static const uint UNPROJECT_STANDARD_DEPTH = 0; // near is 0, and the sky is 1
static const uint UNPROJECT_REVERSED_DEPTH = 1; // near is 1, and the sky is 0

static const uint UNPROJECT_NDC_Z_FROM_ZERO = 0; // Direct3D, Metal and Vulkan
static const uint UNPROJECT_NDC_Z_FROM_MINUS_ONE = 2; // OpenGL

static const uint UNPROJECT_NDC_Y_WITH_ROWS = 0; // row 0 is at y = -1: Vulkan and OpenGL
static const uint UNPROJECT_NDC_Y_AGAINST_ROWS = 4; // row 0 is at y = +1: Direct3D and Metal

static const uint UNPROJECT_FLOAT_DEPTH = 0;
static const uint UNPROJECT_24_BIT_DEPTH = 8;
static const uint UNPROJECT_16_BIT_DEPTH = 16;

struct UnprojectCamera
{
    float4x4 rows; // of the projection, with y along the texture's rows and z as it is stored
    int2 origin;
    int2 size;
    float sky_depth;
    float2 depth_step; // two depths near d differ by at least x + y * d
};

UnprojectCamera unproject_camera(float4x4 projection, int2 size, uint conventions)
{
    UnprojectCamera camera;
    camera.rows = projection;
    if ((conventions & UNPROJECT_NDC_Y_AGAINST_ROWS) != 0) camera.rows[1] = -projection[1];
    if ((conventions & UNPROJECT_NDC_Z_FROM_MINUS_ONE) != 0) camera.rows[2] = 0.5 * (projection[2] + projection[3]);
    camera.origin = int2(0, 0);
    camera.size = size;
    camera.sky_depth = (conventions & UNPROJECT_REVERSED_DEPTH) != 0 ? 0.0 : 1.0;
    camera.depth_step = float2(0.0, exp2(-23.0));
    if ((conventions & UNPROJECT_24_BIT_DEPTH) != 0) camera.depth_step = float2(exp2(-24.0), 0.0);
    if ((conventions & UNPROJECT_16_BIT_DEPTH) != 0) camera.depth_step = float2(exp2(-16.0), 0.0);
    return camera;
}

// The same camera, for a picture of `size` texels from the texel `origin`: a split screen or an atlas.
// A `pixel` is still a texel of the whole texture.
UnprojectCamera unproject_viewport(UnprojectCamera camera, int2 origin, int2 size)
{
    camera.origin = origin;
    camera.size = size;
    return camera;
}

// ---- Taps

// Off the picture is sky. A repeated border pixel would pass for a surface that faces the camera.
float unproject_depth(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    int2 inside = clamp(pixel, camera.origin, camera.origin + camera.size - 1);
    float depth = UNPROJECT_LOAD(depths, inside);
    return all(inside == pixel) ? depth : camera.sky_depth;
}

bool unproject_is_sky(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    return unproject_depth(depths, camera, pixel) == camera.sky_depth;
}

// The gap between two depths that the texture can hold, near this one.
float unproject_depth_step(UnprojectCamera camera, float depth)
{
    return camera.depth_step.x + camera.depth_step.y * depth;
}

// ---- From the screen to view space

// Three planes in view space: the points that share this pixel's x, its y and its depth. The normal
// of each is the gradient of that coordinate, all to one scale.
float3x4 unproject_gradients(UnprojectCamera camera, int2 pixel, float depth)
{
    float2 half_size = 0.5 * float2(camera.size), xy = float2(pixel - camera.origin) + 0.5 - half_size;
    float4x4 rows = camera.rows;
    return float3x4(
        half_size.x * rows[0] - xy.x * rows[3], half_size.y * rows[1] - xy.y * rows[3], rows[2] - depth * rows[3]);
}

// The point where those planes meet, so no inverse matrix is needed.
float3 unproject_position(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    float depth = unproject_depth(depths, camera, pixel);
    if (depth == camera.sky_depth) return 0.0;
    float3x4 planes = unproject_gradients(camera, pixel, depth);
    float4 x = planes[0], y = planes[1], z = planes[2];
    float3 ray = cross(x.xyz, y.xyz);
    return (cross(z.xyz, x.w * y.xyz - y.w * x.xyz) - z.w * ray) / dot(ray, z.xyz);
}

// Across a plane, stored depth changes by a constant `slope` for each pixel in x and in y. So
// depth - dot(slope, pixel) is constant on it, and the gradient of that is the normal.
float3 unproject_normal(UnprojectCamera camera, int2 pixel, float depth, float2 slope)
{
    if (depth == camera.sky_depth) return 0.0;
    float3 normal = mul(float3(-slope, 1.0), unproject_gradients(camera, pixel, depth)).xyz;
    // Far away, its square would underflow.
    normal /= max(max(abs(normal.x), abs(normal.y)), abs(normal.z));
    return normalize(camera.sky_depth == 0.0 ? normal : -normal);
}

// ==== The estimators, in HLSL. scripts/core copies them here from shaders/glsl/normals/core.glsl.

// The 5x5 stored depths round a pixel. Each vector is a ring: the tap at the offset that is given,
// and then its three quarter turns, from +x toward +y.
struct UnprojectTaps {
    float depth;
    float4 sides; // (1, 0)
    float4 corners; // (1, 1)
    float4 far_sides; // (2, 0)
    float4 far_corners; // (2, 2)
    float4 knights_before; // (2, -1)
    float4 knights_after; // (2, 1)
};

// The four differences between five depths in a line.
float4 unproject_rises(float depth, float2 inner, float2 outer) {
    float4 rises = float4(inner.x, depth, inner.y, outer.y) - float4(outer.x, inner.x, depth, inner.y);
    return rises;
}

// Stored depth is affine on a triangle, so three pixels in a line on one triangle have no bend.
float3 unproject_bends(float4 rises) {
    float3 bends = rises.yzw - rises.xyz;
    return abs(bends);
}

// Nor has a 2x2 cell on one triangle any twist. These are the cells toward the four corners.
float4 unproject_twists(float depth, float4 sides, float4 corners) {
    float4 lower = float4(corners.x, sides.y, depth, sides.x) - float4(sides.y, corners.y, sides.z, depth);
    float4 upper = float4(sides.x, depth, sides.w, corners.w) - float4(depth, sides.z, corners.z, sides.w);
    float4 twists = lower - upper;
    return abs(twists);
}

// ---- extrapolate: nine taps
//
// On each axis, the side whose two pixels, continued in a straight line, come closer to this one.
// After Yuwen Wu: https://atyuwen.github.io/posts/normal-reconstruction/

float unproject_straighter_side(float depth, float2 inner, float2 outer, float sky_depth) {
    float4 rises = unproject_rises(depth, inner, outer);
    float3 bends = unproject_bends(rises);
    // The sky loses to the other side, and a sliver with sky on both sides gets no slope.
    float before = inner.x == sky_depth ? 0.0 : rises.y;
    return inner.y == sky_depth || (bends.x < bends.z && inner.x != sky_depth) ? before : rises.z;
}

// A slope is the change in stored depth for one pixel along x, and for one along y.
float2 unproject_extrapolate_slope(UnprojectTaps taps, float sky_depth) {
    return float2(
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
static const float UNPROJECT_ROUNDING_DOUBT = 0.125;
// A step that runs straight through a cell leaves no twist, so a link keeps this share of its rise as doubt.
static const float UNPROJECT_STEEPNESS_DOUBT = 0.02;
// A diagonal link is longer, and so more likely to cross an edge.
static const float UNPROJECT_DIAGONAL_DOUBT = 2.0;
// The fit multiplies weights in pairs. This scale keeps those products within the range of a float, for
// every doubt from the least to 2. The least is a product, since Godot may write a smaller literal as zero.
static const float UNPROJECT_DOUBT_SCALE = 5e8;
static const float UNPROJECT_LEAST_DOUBT = 1e-6 * 1e-6 * 1e-5;

// Of the two links on a line: the sum of their weighted rises, and the sum of their weights.
float2 unproject_link_sums(float2 rises, float2 doubts, float factor, float rounding) {
    float3 scaled = float3(doubts * (factor * UNPROJECT_DOUBT_SCALE), rounding * UNPROJECT_DOUBT_SCALE);
    float2 weights = 1.0 / (scaled.xy * scaled.xy + scaled.z * scaled.z);
    return float2(dot(weights, rises), weights.x + weights.y);
}

float2 unproject_axis_sums(float4 rises, float2 twists, float rounding) {
    float3 bends = unproject_bends(rises);
    float2 doubts = min(min(bends.xy, bends.yz), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises.yz));
    return unproject_link_sums(rises.yz, doubts, 1.0, rounding);
}

float2 unproject_diagonal_sums(float4 rises, float rounding) {
    float3 bends = unproject_bends(rises);
    return unproject_link_sums(rises.yz, min(bends.xy, bends.yz), UNPROJECT_DIAGONAL_DOUBT, rounding);
}

// The slope that fits the lines along (1, 0), (0, 1), (1, 1) and (-1, 1), and in z its variance. This is
// Cramer's rule, multiplied out so that no weight meets itself: such terms would have to cancel, and one
// line may outweigh the rest by far more than a float can resolve.
float3 unproject_fit(float2 row, float2 column, float2 right, float2 left) {
    float sum = left.y * (2.0 * right.x + (row.x + column.x));
    float difference = (row.x - column.x) - 2.0 * left.x;
    float2 slope = float2(
        column.y * (row.x + (right.x - left.x)) + (sum + right.y * difference),
        row.y * (column.x + (right.x + left.x)) + (sum - right.y * difference));
    float axes = row.y + column.y;
    float scale = 1.0 / (right.y * (4.0 * left.y + axes) + (left.y * axes + row.y * column.y));
    float variance = (2.0 * (right.y + left.y) + axes) * scale;
    return float3(slope * scale, variance * (1.0 / (UNPROJECT_DOUBT_SCALE * UNPROJECT_DOUBT_SCALE)));
}

// The slope, and in z its variance. depth_step is the gap between two depths that the texture can hold.
float3 unproject_star_slope(UnprojectTaps taps, float depth_step) {
    float rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    float4 twists = unproject_twists(taps.depth, taps.sides, taps.corners);
    float4 row = unproject_rises(taps.depth, taps.sides.zx, taps.far_sides.zx);
    float4 column = unproject_rises(taps.depth, taps.sides.wy, taps.far_sides.wy);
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
static const float UNPROJECT_STRAIGHT_STEPS = 2.5;
// No miss counts for less than this many steps of depth, and this many pixel widths.
static const float UNPROJECT_ROUNDING_MISS = 0.3;
static const float UNPROJECT_LEAST_MISS = 1e-6;
// In pixel widths: no tap counts as further from the pixel than this, and the sky is this far behind.
static const float UNPROJECT_CLIFF = 1024.0;
// In pixel widths: the most of a clue that keeps its sign.
static const float UNPROJECT_SIGNED_LIMIT = 4.0;
// It keeps a weight within the range of a float.
static const float UNPROJECT_SCORE_LIMIT = 100.0;

// The slope over the straight sides of a row or a column, and in y whether it can be trusted.
float2 unproject_straight_side(float depth, float2 inner, float2 outer, float tolerance) {
    float3 bends = unproject_bends(unproject_rises(depth, inner, outer));
    bool is_before = bends.x <= tolerance;
    bool is_after = bends.z <= tolerance;
    float first = is_before ? outer.x : depth;
    float last = is_after ? outer.y : depth;
    // With both sides straight, it is the least-squares line through all five depths.
    float slope = is_before && is_after ? 0.2 * (last - first) + 0.1 * (inner.y - inner.x) : 0.5 * (last - first);
    // Two straight sides must also be one line.
    float trust = is_before != is_after || (is_before && bends.y <= tolerance) ? 1.0 : 0.0;
    return float2(slope, trust);
}

// The slope from nine taps. z is 0 if the pixel needs the fan.
float3 unproject_straight_slope(UnprojectTaps taps, float depth_step) {
    float tolerance = UNPROJECT_STRAIGHT_STEPS * depth_step;
    float2 row = unproject_straight_side(taps.depth, taps.sides.zx, taps.far_sides.zx, tolerance);
    float2 column = unproject_straight_side(taps.depth, taps.sides.wy, taps.far_sides.wy, tolerance);
    float trust = row.y != 0.0 && column.y != 0.0 ? 1.0 : 0.0;
    return float3(row.x, column.x, trust);
}

// The logarithm of a size, in pixel widths. scale.x is one over that width, and scale.y the least size.
float unproject_clue(float size, float2 scale) {
    return log2(abs(size) * scale.x + scale.y);
}

float unproject_signed_clue(float size, float2 scale) {
    return clamp(size * scale.x, -UNPROJECT_SIGNED_LIMIT, UNPROJECT_SIGNED_LIMIT);
}

// The triangle of the pixel, its east and its south-east, where east is +x and south is +y. The taps are
// rises toward the camera. It gives its slope, the logarithm of its likely error, and 1, each times its weight.
float4 unproject_triangle(UnprojectTaps taps, float2 scale) {
    float east = taps.sides.x;
    float south = taps.sides.y;
    float north = taps.sides.w;
    float corner = taps.corners.x;
    float knight = taps.knights_after.x;
    float2 slope = float2(east, corner - east);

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
    return float4(slope * scale.x, doubt, 1.0) * exp2(clamp(score, -UNPROJECT_SCORE_LIMIT, UNPROJECT_SCORE_LIMIT));
}

UnprojectTaps unproject_mirrored(UnprojectTaps taps) {
    UnprojectTaps result = {
        taps.depth, taps.sides.xwzy, taps.corners.wzyx, taps.far_sides.xwzy, taps.far_corners.wzyx,
        taps.knights_after.xwzy, taps.knights_before.xwzy };
    return result;
}

UnprojectTaps unproject_turned(UnprojectTaps taps) {
    UnprojectTaps result = {
        taps.depth, taps.sides.yzwx, taps.corners.yzwx, taps.far_sides.yzwx, taps.far_corners.yzwx,
        taps.knights_before.yzwx, taps.knights_after.yzwx };
    return result;
}

// How much nearer than the pixel a tap is. frame has the pixel's depth, the sky's, and the cliff in stored depth.
float unproject_nearness(float tap, float3 frame) {
    float rise = clamp((tap - frame.x) * (1.0 - 2.0 * frame.y), -frame.z, frame.z);
    return tap == frame.y ? -frame.z : rise;
}

float4 unproject_nearnesses(float4 ring, float3 frame) {
    return float4(
        unproject_nearness(ring.x, frame), unproject_nearness(ring.y, frame),
        unproject_nearness(ring.z, frame), unproject_nearness(ring.w, frame));
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
float3 unproject_fan_slope(UnprojectTaps taps, float sky_depth, float depth_step, float pixel_width) {
    // No triangle lies on a sliver with sky on both sides, but a line of star's may.
    float4 off_sky = abs(taps.sides - sky_depth);
    if (min(off_sky.x + off_sky.z, off_sky.y + off_sky.w) == 0.0) return unproject_star_slope(taps, depth_step);

    float width = pixel_width + UNPROJECT_LEAST_DOUBT;
    float2 scale = float2(1.0 / width, UNPROJECT_ROUNDING_MISS * depth_step / width + UNPROJECT_LEAST_MISS);
    float3 frame = float3(taps.depth, sky_depth, UNPROJECT_CLIFF * width);
    UnprojectTaps rises = {
        0.0, unproject_nearnesses(taps.sides, frame), unproject_nearnesses(taps.corners, frame),
        unproject_nearnesses(taps.far_sides, frame), unproject_nearnesses(taps.far_corners, frame),
        unproject_nearnesses(taps.knights_before, frame), unproject_nearnesses(taps.knights_after, frame) };
    float4 sums = (float4)0.0;
    for (int turn = 0; turn < 4; turn++) {
        sums += unproject_triangle(rises, scale);
        sums += unproject_triangle(unproject_mirrored(rises), scale) * float4(1.0, -1.0, 1.0, 1.0);
        // The sums turn with the taps, and after four turns both are back.
        rises = unproject_turned(rises);
        sums = float4(sums.y, -sums.x, sums.zw);
    }
    float3 mean = sums.xyz / sums.w;
    float deviation = width * exp2(mean.z);
    return float3(mean.xy * (width * (1.0 - 2.0 * sky_depth)), deviation * deviation);
}

// ==== End of the estimators

// ---- Normals

float4 unproject_ring(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel, int2 offset)
{
    int2 turned = int2(-offset.y, offset.x);
    return float4(
        unproject_depth(depths, camera, pixel + offset), unproject_depth(depths, camera, pixel + turned),
        unproject_depth(depths, camera, pixel - offset), unproject_depth(depths, camera, pixel - turned));
}

// The compiler drops the taps that an estimator never reads.
UnprojectTaps unproject_taps(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    UnprojectTaps taps;
    taps.depth = unproject_depth(depths, camera, pixel);
    taps.sides = unproject_ring(depths, camera, pixel, int2(1, 0));
    taps.corners = unproject_ring(depths, camera, pixel, int2(1, 1));
    taps.far_sides = unproject_ring(depths, camera, pixel, int2(2, 0));
    taps.far_corners = unproject_ring(depths, camera, pixel, int2(2, 2));
    taps.knights_before = unproject_ring(depths, camera, pixel, int2(2, -1));
    taps.knights_after = unproject_ring(depths, camera, pixel, int2(2, 1));
    return taps;
}

// The change in stored depth over a distance of one pixel's width.
float unproject_pixel_width(UnprojectCamera camera, int2 pixel, float depth)
{
    float3x4 gradients = unproject_gradients(camera, pixel, depth);
    return abs(gradients[2].z) / length(gradients[0].xy);
}

float3 unproject_extrapolate(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    UnprojectTaps taps = unproject_taps(depths, camera, pixel);
    return unproject_normal(camera, pixel, taps.depth, unproject_extrapolate_slope(taps, camera.sky_depth));
}

float3 unproject_star(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    UnprojectTaps taps = unproject_taps(depths, camera, pixel);
    // Depth's steps are the same everywhere, or else too fine to matter.
    float3 slope = unproject_star_slope(taps, unproject_depth_step(camera, camera.sky_depth));
    return unproject_normal(camera, pixel, taps.depth, slope.xy);
}

float3 unproject_refined(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    float depth = unproject_depth(depths, camera, pixel);
    if (depth == camera.sky_depth) return 0.0;
    float step_size = unproject_depth_step(camera, depth);
    float3 slope = unproject_straight_slope(unproject_taps(depths, camera, pixel), step_size);
    if (slope.z == 0.0)
    {
        // The taps are asked for again, so that only this branch fetches all 25.
        float pixel_width = unproject_pixel_width(camera, pixel, depth);
        slope = unproject_fan_slope(unproject_taps(depths, camera, pixel), camera.sky_depth, step_size, pixel_width);
    }
    return unproject_normal(camera, pixel, depth, slope.xy);
}

#endif
