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
// buffer as it is stored, and the picture fills its first `size` pixels. A normal has unit length and
// faces the camera. On the sky, positions and normals are zero.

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
    camera.size = size;
    camera.sky_depth = (conventions & UNPROJECT_REVERSED_DEPTH) != 0 ? 0.0 : 1.0;
    camera.depth_step = float2(0.0, exp2(-23.0));
    if ((conventions & UNPROJECT_24_BIT_DEPTH) != 0) camera.depth_step = float2(exp2(-24.0), 0.0);
    if ((conventions & UNPROJECT_16_BIT_DEPTH) != 0) camera.depth_step = float2(exp2(-16.0), 0.0);
    return camera;
}

// ---- Taps

// Off the image is sky. A repeated border pixel would pass for a surface that faces the camera.
float unproject_depth(UNPROJECT_TEXTURE(depths), UnprojectCamera camera, int2 pixel)
{
    int2 inside = clamp(pixel, 0, camera.size - 1);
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
    float2 half_size = 0.5 * float2(camera.size), xy = float2(pixel) + 0.5 - half_size;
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
// A plane is fitted to each pixel's 3x3 depths. The nine planes are blended, each by how sure it is and
// by how closely it hits this pixel's depth.

static const float UNPROJECT_BEND_DOUBT = 0.25;
static const float UNPROJECT_MISS_WEIGHT = 300.0;
static const float UNPROJECT_OWN_PLANE_DOUBT = 20.0;

float2 unproject_local_sums(float depth, float2 ends, float2 twists, float rounding) {
    float2 rises = float2(depth - ends.x, ends.y - depth);
    float bend = UNPROJECT_BEND_DOUBT * abs(rises.y - rises.x);
    float2 doubts = min(float2(bend, bend), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises));
    return unproject_link_sums(rises, doubts, 1.0, rounding);
}

float3 unproject_vote(float3 at, float4 sides, float4 corners, float depth, float sky_depth, float rounding) {
    float4 twists = unproject_twists(at.z, sides, corners);
    float3 fitted = unproject_fit(
        unproject_local_sums(at.z, sides.zx, min(twists.yx, twists.zw), rounding),
        unproject_local_sums(at.z, sides.wy, min(twists.wx, twists.zy), rounding),
        0.5 * unproject_local_sums(at.z, corners.zx, (float2)2.0, rounding),
        0.5 * unproject_local_sums(at.z, corners.wy, (float2)2.0, rounding));
    float2 slope = at.z == sky_depth ? (float2)0.0 : fitted.xy;
    float miss = at.z - depth - dot(slope, at.xy);
    return float3(slope, 1.0) / (fitted.z / UNPROJECT_MISS_WEIGHT + rounding * rounding + miss * miss);
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
float3 unproject_refined_slope(UnprojectTaps taps, float sky_depth, float depth_step, float pixel_width) {
    float rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    float3 sums = unproject_vote(float3(0.0, 0.0, taps.depth), taps.sides, taps.corners, taps.depth, sky_depth, rounding);
    sums /= UNPROJECT_OWN_PLANE_DOUBT;
    sums += unproject_vote(float3(1.0, 0.0, taps.sides.x),
        float4(taps.far_sides.x, taps.corners.x, taps.depth, taps.corners.w),
        float4(taps.knights_after.x, taps.sides.y, taps.sides.w, taps.knights_before.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(0.0, 1.0, taps.sides.y),
        float4(taps.corners.x, taps.far_sides.y, taps.corners.y, taps.depth),
        float4(taps.knights_before.y, taps.knights_after.y, taps.sides.z, taps.sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(-1.0, 0.0, taps.sides.z),
        float4(taps.depth, taps.corners.y, taps.far_sides.z, taps.corners.z),
        float4(taps.sides.y, taps.knights_before.z, taps.knights_after.z, taps.sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(0.0, -1.0, taps.sides.w),
        float4(taps.corners.w, taps.depth, taps.corners.z, taps.far_sides.w),
        float4(taps.sides.x, taps.sides.z, taps.knights_before.w, taps.knights_after.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(1.0, 1.0, taps.corners.x),
        float4(taps.knights_after.x, taps.knights_before.y, taps.sides.y, taps.sides.x),
        float4(taps.far_corners.x, taps.far_sides.y, taps.depth, taps.far_sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(-1.0, 1.0, taps.corners.y),
        float4(taps.sides.y, taps.knights_after.y, taps.knights_before.z, taps.sides.z),
        float4(taps.far_sides.y, taps.far_corners.y, taps.far_sides.z, taps.depth), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(-1.0, -1.0, taps.corners.z),
        float4(taps.sides.w, taps.sides.z, taps.knights_after.z, taps.knights_before.w),
        float4(taps.depth, taps.far_sides.z, taps.far_corners.z, taps.far_sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(float3(1.0, -1.0, taps.corners.w),
        float4(taps.knights_before.x, taps.sides.x, taps.sides.w, taps.knights_after.w),
        float4(taps.far_sides.x, taps.depth, taps.far_sides.w, taps.far_corners.w), taps.depth, sky_depth, rounding);
    return float3(sums.xy, UNPROJECT_MISS_WEIGHT) / sums.z;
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
    UnprojectTaps taps = unproject_taps(depths, camera, pixel);
    if (taps.depth == camera.sky_depth) return 0.0;
    float pixel_width = unproject_pixel_width(camera, pixel, taps.depth);
    float3 slope = unproject_refined_slope(taps, camera.sky_depth, unproject_depth_step(camera, taps.depth), pixel_width);
    return unproject_normal(camera, pixel, taps.depth, slope.xy);
}

#endif
