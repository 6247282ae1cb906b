// The estimators extrapolate, star and refined, as pure functions from taps to a slope.
//
// scripts/core copies all that follows this comment into every port, and lists the few forms of GLSL
// that it can translate. `precise` keeps a compiler from reordering a difference, so that in a tuned
// kernel neighbouring pixels have it in common.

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
// A plane is fitted to each pixel's 3x3 depths. The nine planes are blended, each by how sure it is and
// by how closely it hits this pixel's depth.

const float UNPROJECT_BEND_DOUBT = 0.25;
const float UNPROJECT_MISS_WEIGHT = 300.0;
const float UNPROJECT_OWN_PLANE_DOUBT = 20.0;

vec2 unproject_local_sums(float depth, vec2 ends, vec2 twists, float rounding) {
    vec2 rises = vec2(depth - ends.x, ends.y - depth);
    float bend = UNPROJECT_BEND_DOUBT * abs(rises.y - rises.x);
    vec2 doubts = min(vec2(bend, bend), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises));
    return unproject_link_sums(rises, doubts, 1.0, rounding);
}

vec3 unproject_vote(vec3 at, vec4 sides, vec4 corners, float depth, float sky_depth, float rounding) {
    vec4 twists = unproject_twists(at.z, sides, corners);
    vec3 fitted = unproject_fit(
        unproject_local_sums(at.z, sides.zx, min(twists.yx, twists.zw), rounding),
        unproject_local_sums(at.z, sides.wy, min(twists.wx, twists.zy), rounding),
        0.5 * unproject_local_sums(at.z, corners.zx, vec2(2.0), rounding),
        0.5 * unproject_local_sums(at.z, corners.wy, vec2(2.0), rounding));
    vec2 slope = at.z == sky_depth ? vec2(0.0) : fitted.xy;
    float miss = at.z - depth - dot(slope, at.xy);
    return vec3(slope, 1.0) / (fitted.z / UNPROJECT_MISS_WEIGHT + rounding * rounding + miss * miss);
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
vec3 unproject_refined_slope(UnprojectTaps taps, float sky_depth, float depth_step, float pixel_width) {
    float rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    vec3 sums = unproject_vote(vec3(0.0, 0.0, taps.depth), taps.sides, taps.corners, taps.depth, sky_depth, rounding);
    sums /= UNPROJECT_OWN_PLANE_DOUBT;
    sums += unproject_vote(vec3(1.0, 0.0, taps.sides.x),
        vec4(taps.far_sides.x, taps.corners.x, taps.depth, taps.corners.w),
        vec4(taps.knights_after.x, taps.sides.y, taps.sides.w, taps.knights_before.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(0.0, 1.0, taps.sides.y),
        vec4(taps.corners.x, taps.far_sides.y, taps.corners.y, taps.depth),
        vec4(taps.knights_before.y, taps.knights_after.y, taps.sides.z, taps.sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(-1.0, 0.0, taps.sides.z),
        vec4(taps.depth, taps.corners.y, taps.far_sides.z, taps.corners.z),
        vec4(taps.sides.y, taps.knights_before.z, taps.knights_after.z, taps.sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(0.0, -1.0, taps.sides.w),
        vec4(taps.corners.w, taps.depth, taps.corners.z, taps.far_sides.w),
        vec4(taps.sides.x, taps.sides.z, taps.knights_before.w, taps.knights_after.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(1.0, 1.0, taps.corners.x),
        vec4(taps.knights_after.x, taps.knights_before.y, taps.sides.y, taps.sides.x),
        vec4(taps.far_corners.x, taps.far_sides.y, taps.depth, taps.far_sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(-1.0, 1.0, taps.corners.y),
        vec4(taps.sides.y, taps.knights_after.y, taps.knights_before.z, taps.sides.z),
        vec4(taps.far_sides.y, taps.far_corners.y, taps.far_sides.z, taps.depth), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(-1.0, -1.0, taps.corners.z),
        vec4(taps.sides.w, taps.sides.z, taps.knights_after.z, taps.knights_before.w),
        vec4(taps.depth, taps.far_sides.z, taps.far_corners.z, taps.far_sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3(1.0, -1.0, taps.corners.w),
        vec4(taps.knights_before.x, taps.sides.x, taps.sides.w, taps.knights_after.w),
        vec4(taps.far_sides.x, taps.depth, taps.far_sides.w, taps.far_corners.w), taps.depth, sky_depth, rounding);
    return vec3(sums.xy, UNPROJECT_MISS_WEIGHT) / sums.z;
}
