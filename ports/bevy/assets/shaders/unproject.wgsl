// For Bevy 0.19. scripts/core writes this file from its .wesl.
// View-space positions and normals from Bevy's depth prepass. From unproject; MIT OR Apache-2.0.
//
// Give the camera a `DepthPrepass`, and import these into a material's fragment shader:
//
//     let pixel = vec2i(in.position.xy);
//     let position = unproject_position(pixel);
//     let normal = unproject_star(pixel);
//     let world_position = (view.world_from_view * vec4f(position, 1.0)).xyz;
//     let world_normal = (view.world_from_view * vec4f(normal, 0.0)).xyz;
//
// They are those of the opaque scene at that pixel, under any `Msaa`, viewport and projection. A normal
// has unit length and faces the camera. On the sky, positions and normals are zero.

#import bevy_pbr::mesh_view_bindings::{depth_prepass_texture, view}

// ---- Taps

// Depth is reversed, so the sky is 0. So is all that lies off the viewport: the texture has the size
// of the whole target, and may hold another camera's depth there.
fn unproject_depth(pixel: vec2i) -> f32 {
    let viewport = vec4i(view.main_pass_viewport);
    let inside = clamp(pixel, viewport.xy, viewport.xy + viewport.zw - 1);
    // The last argument is the mip level or, under MSAA, the sample.
    return select(0.0, textureLoad(depth_prepass_texture, inside, 0), all(inside == pixel));
}

fn unproject_is_sky(pixel: vec2i) -> bool {
    return unproject_depth(pixel) == 0.0;
}

// Where in its pixel that depth was taken. These are the first samples of the standard patterns.
fn unproject_sample_point() -> vec2f {
#ifdef MULTISAMPLED
    let samples = textureNumSamples(depth_prepass_texture);
#else
    let samples = 1u;
#endif
    switch samples {
        case 2u: { return vec2f(0.75, 0.75); }
        case 4u: { return vec2f(0.375, 0.125); }
        case 8u: { return vec2f(0.5625, 0.3125); }
        default: { return vec2f(0.5, 0.5); }
    }
}

// ---- From the screen to view space

// Three planes in view space: the points that share this pixel's x, its y and its depth. The normal
// of each is the gradient of that coordinate, all to one scale.
fn unproject_gradients(pixel: vec2i, depth: f32) -> mat3x4f {
    let half_size = 0.5 * view.main_pass_viewport.zw;
    let xy = vec2f(pixel) - view.main_pass_viewport.xy + unproject_sample_point() - half_size;
    let rows = transpose(view.clip_from_view);
    return mat3x4f(
        half_size.x * rows[0] - xy.x * rows[3], -half_size.y * rows[1] - xy.y * rows[3], rows[2] - depth * rows[3]);
}

// The point where those planes meet.
fn unproject_position(pixel: vec2i) -> vec3f {
    let depth = unproject_depth(pixel);
    if depth == 0.0 { return vec3f(0.0); }
    let planes = unproject_gradients(pixel, depth);
    let ray = cross(planes[0].xyz, planes[1].xyz);
    let across = planes[0].w * planes[1].xyz - planes[1].w * planes[0].xyz;
    return (cross(planes[2].xyz, across) - planes[2].w * ray) / dot(ray, planes[2].xyz);
}

// Across a plane, stored depth changes by a constant `slope` for each pixel in x and in y. So
// depth - dot(slope, pixel) is constant on it, and the gradient of that is the normal.
fn unproject_normal(pixel: vec2i, depth: f32, slope: vec2f) -> vec3f {
    if depth == 0.0 { return vec3f(0.0); }
    let normal = (unproject_gradients(pixel, depth) * vec3f(-slope, 1.0)).xyz;
    // Far away, its square would underflow.
    return normalize(normal / max(max(abs(normal.x), abs(normal.y)), abs(normal.z)));
}

// ==== The estimators, in WGSL. scripts/core copies them here from shaders/glsl/normals/core.glsl.

// The 5x5 stored depths round a pixel. Each vector is a ring: the tap at the offset that is given,
// and then its three quarter turns, from +x toward +y.
struct UnprojectTaps {
    depth: f32,
    sides: vec4f, // (1, 0)
    corners: vec4f, // (1, 1)
    far_sides: vec4f, // (2, 0)
    far_corners: vec4f, // (2, 2)
    knights_before: vec4f, // (2, -1)
    knights_after: vec4f, // (2, 1)
}

// The four differences between five depths in a line.
fn unproject_rises(depth: f32, inner: vec2f, outer: vec2f) -> vec4f {
    let rises = vec4f(inner.x, depth, inner.y, outer.y) - vec4f(outer.x, inner.x, depth, inner.y);
    return rises;
}

// Stored depth is affine on a triangle, so three pixels in a line on one triangle have no bend.
fn unproject_bends(rises: vec4f) -> vec3f {
    let bends = rises.yzw - rises.xyz;
    return abs(bends);
}

// Nor has a 2x2 cell on one triangle any twist. These are the cells toward the four corners.
fn unproject_twists(depth: f32, sides: vec4f, corners: vec4f) -> vec4f {
    let lower = vec4f(corners.x, sides.y, depth, sides.x) - vec4f(sides.y, corners.y, sides.z, depth);
    let upper = vec4f(sides.x, depth, sides.w, corners.w) - vec4f(depth, sides.z, corners.z, sides.w);
    let twists = lower - upper;
    return abs(twists);
}

// ---- extrapolate: nine taps
//
// On each axis, the side whose two pixels, continued in a straight line, come closer to this one.
// After Yuwen Wu: https://atyuwen.github.io/posts/normal-reconstruction/

fn unproject_straighter_side(depth: f32, inner: vec2f, outer: vec2f, sky_depth: f32) -> f32 {
    let rises = unproject_rises(depth, inner, outer);
    let bends = unproject_bends(rises);
    // The sky loses to the other side, and a sliver with sky on both sides gets no slope.
    let before = select(rises.y, 0.0, inner.x == sky_depth);
    return select(rises.z, before, inner.y == sky_depth || (bends.x < bends.z && inner.x != sky_depth));
}

// A slope is the change in stored depth for one pixel along x, and for one along y.
fn unproject_extrapolate_slope(taps: UnprojectTaps, sky_depth: f32) -> vec2f {
    return vec2f(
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
const UNPROJECT_ROUNDING_DOUBT: f32 = 0.125;
// A step that runs straight through a cell leaves no twist, so a link keeps this share of its rise as doubt.
const UNPROJECT_STEEPNESS_DOUBT: f32 = 0.02;
// A diagonal link is longer, and so more likely to cross an edge.
const UNPROJECT_DIAGONAL_DOUBT: f32 = 2.0;
// The fit multiplies weights in pairs. This scale keeps those products within the range of a float, for
// every doubt from the least to 2. The least is a product, since Godot may write a smaller literal as zero.
const UNPROJECT_DOUBT_SCALE: f32 = 5e8;
const UNPROJECT_LEAST_DOUBT: f32 = 1e-6 * 1e-6 * 1e-5;

// Of the two links on a line: the sum of their weighted rises, and the sum of their weights.
fn unproject_link_sums(rises: vec2f, doubts: vec2f, factor: f32, rounding: f32) -> vec2f {
    let scaled = vec3f(doubts * (factor * UNPROJECT_DOUBT_SCALE), rounding * UNPROJECT_DOUBT_SCALE);
    let weights = 1.0 / (scaled.xy * scaled.xy + scaled.z * scaled.z);
    return vec2f(dot(weights, rises), weights.x + weights.y);
}

fn unproject_axis_sums(rises: vec4f, twists: vec2f, rounding: f32) -> vec2f {
    let bends = unproject_bends(rises);
    let doubts = min(min(bends.xy, bends.yz), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises.yz));
    return unproject_link_sums(rises.yz, doubts, 1.0, rounding);
}

fn unproject_diagonal_sums(rises: vec4f, rounding: f32) -> vec2f {
    let bends = unproject_bends(rises);
    return unproject_link_sums(rises.yz, min(bends.xy, bends.yz), UNPROJECT_DIAGONAL_DOUBT, rounding);
}

// The slope that fits the lines along (1, 0), (0, 1), (1, 1) and (-1, 1), and in z its variance. This is
// Cramer's rule, multiplied out so that no weight meets itself: such terms would have to cancel, and one
// line may outweigh the rest by far more than a float can resolve.
fn unproject_fit(row: vec2f, column: vec2f, right: vec2f, left: vec2f) -> vec3f {
    let sum = left.y * (2.0 * right.x + (row.x + column.x));
    let difference = (row.x - column.x) - 2.0 * left.x;
    let slope = vec2f(
        column.y * (row.x + (right.x - left.x)) + (sum + right.y * difference),
        row.y * (column.x + (right.x + left.x)) + (sum - right.y * difference));
    let axes = row.y + column.y;
    let scale = 1.0 / (right.y * (4.0 * left.y + axes) + (left.y * axes + row.y * column.y));
    let variance = (2.0 * (right.y + left.y) + axes) * scale;
    return vec3f(slope * scale, variance * (1.0 / (UNPROJECT_DOUBT_SCALE * UNPROJECT_DOUBT_SCALE)));
}

// The slope, and in z its variance. depth_step is the gap between two depths that the texture can hold.
fn unproject_star_slope(taps: UnprojectTaps, depth_step: f32) -> vec3f {
    let rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    let twists = unproject_twists(taps.depth, taps.sides, taps.corners);
    let row = unproject_rises(taps.depth, taps.sides.zx, taps.far_sides.zx);
    let column = unproject_rises(taps.depth, taps.sides.wy, taps.far_sides.wy);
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

const UNPROJECT_BEND_DOUBT: f32 = 0.25;
const UNPROJECT_MISS_WEIGHT: f32 = 300.0;
const UNPROJECT_OWN_PLANE_DOUBT: f32 = 20.0;

fn unproject_local_sums(depth: f32, ends: vec2f, twists: vec2f, rounding: f32) -> vec2f {
    let rises = vec2f(depth - ends.x, ends.y - depth);
    let bend = UNPROJECT_BEND_DOUBT * abs(rises.y - rises.x);
    let doubts = min(vec2f(bend, bend), twists + UNPROJECT_STEEPNESS_DOUBT * abs(rises));
    return unproject_link_sums(rises, doubts, 1.0, rounding);
}

fn unproject_vote(at: vec3f, sides: vec4f, corners: vec4f, depth: f32, sky_depth: f32, rounding: f32) -> vec3f {
    let twists = unproject_twists(at.z, sides, corners);
    let fitted = unproject_fit(
        unproject_local_sums(at.z, sides.zx, min(twists.yx, twists.zw), rounding),
        unproject_local_sums(at.z, sides.wy, min(twists.wx, twists.zy), rounding),
        0.5 * unproject_local_sums(at.z, corners.zx, vec2f(2.0), rounding),
        0.5 * unproject_local_sums(at.z, corners.wy, vec2f(2.0), rounding));
    let slope = select(fitted.xy, vec2f(0.0), at.z == sky_depth);
    let miss = at.z - depth - dot(slope, at.xy);
    return vec3f(slope, 1.0) / (fitted.z / UNPROJECT_MISS_WEIGHT + rounding * rounding + miss * miss);
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
fn unproject_refined_slope(taps: UnprojectTaps, sky_depth: f32, depth_step: f32, pixel_width: f32) -> vec3f {
    let rounding = UNPROJECT_ROUNDING_DOUBT * depth_step + UNPROJECT_LEAST_DOUBT;
    var sums = unproject_vote(vec3f(0.0, 0.0, taps.depth), taps.sides, taps.corners, taps.depth, sky_depth, rounding);
    sums /= UNPROJECT_OWN_PLANE_DOUBT;
    sums += unproject_vote(vec3f(1.0, 0.0, taps.sides.x),
        vec4f(taps.far_sides.x, taps.corners.x, taps.depth, taps.corners.w),
        vec4f(taps.knights_after.x, taps.sides.y, taps.sides.w, taps.knights_before.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(0.0, 1.0, taps.sides.y),
        vec4f(taps.corners.x, taps.far_sides.y, taps.corners.y, taps.depth),
        vec4f(taps.knights_before.y, taps.knights_after.y, taps.sides.z, taps.sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(-1.0, 0.0, taps.sides.z),
        vec4f(taps.depth, taps.corners.y, taps.far_sides.z, taps.corners.z),
        vec4f(taps.sides.y, taps.knights_before.z, taps.knights_after.z, taps.sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(0.0, -1.0, taps.sides.w),
        vec4f(taps.corners.w, taps.depth, taps.corners.z, taps.far_sides.w),
        vec4f(taps.sides.x, taps.sides.z, taps.knights_before.w, taps.knights_after.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(1.0, 1.0, taps.corners.x),
        vec4f(taps.knights_after.x, taps.knights_before.y, taps.sides.y, taps.sides.x),
        vec4f(taps.far_corners.x, taps.far_sides.y, taps.depth, taps.far_sides.x), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(-1.0, 1.0, taps.corners.y),
        vec4f(taps.sides.y, taps.knights_after.y, taps.knights_before.z, taps.sides.z),
        vec4f(taps.far_sides.y, taps.far_corners.y, taps.far_sides.z, taps.depth), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(-1.0, -1.0, taps.corners.z),
        vec4f(taps.sides.w, taps.sides.z, taps.knights_after.z, taps.knights_before.w),
        vec4f(taps.depth, taps.far_sides.z, taps.far_corners.z, taps.far_sides.w), taps.depth, sky_depth, rounding);
    sums += unproject_vote(vec3f(1.0, -1.0, taps.corners.w),
        vec4f(taps.knights_before.x, taps.sides.x, taps.sides.w, taps.knights_after.w),
        vec4f(taps.far_sides.x, taps.depth, taps.far_sides.w, taps.far_corners.w), taps.depth, sky_depth, rounding);
    return vec3f(sums.xy, UNPROJECT_MISS_WEIGHT) / sums.z;
}

// ==== End of the estimators

// ---- Normals

fn unproject_ring(pixel: vec2i, offset: vec2i) -> vec4f {
    let turned = vec2i(-offset.y, offset.x);
    return vec4f(
        unproject_depth(pixel + offset), unproject_depth(pixel + turned),
        unproject_depth(pixel - offset), unproject_depth(pixel - turned));
}

// The compiler drops the taps that an estimator never reads.
fn unproject_taps(pixel: vec2i) -> UnprojectTaps {
    return UnprojectTaps(
        unproject_depth(pixel),
        unproject_ring(pixel, vec2i(1, 0)),
        unproject_ring(pixel, vec2i(1, 1)),
        unproject_ring(pixel, vec2i(2, 0)),
        unproject_ring(pixel, vec2i(2, 2)),
        unproject_ring(pixel, vec2i(2, -1)),
        unproject_ring(pixel, vec2i(2, 1)));
}

fn unproject_extrapolate(pixel: vec2i) -> vec3f {
    let taps = unproject_taps(pixel);
    return unproject_normal(pixel, taps.depth, unproject_extrapolate_slope(taps, 0.0));
}

fn unproject_star(pixel: vec2i) -> vec3f {
    let taps = unproject_taps(pixel);
    // The steps of reversed floats are too fine to matter.
    return unproject_normal(pixel, taps.depth, unproject_star_slope(taps, 0.0).xy);
}

fn unproject_refined(pixel: vec2i) -> vec3f {
    let taps = unproject_taps(pixel);
    if taps.depth == 0.0 { return vec3f(0.0); }
    let gradients = unproject_gradients(pixel, taps.depth);
    // The change in stored depth over a distance of one pixel's width.
    let pixel_width = abs(gradients[2].z) / length(gradients[0].xy);
    let slope = unproject_refined_slope(taps, 0.0, exp2(-23.0) * taps.depth, pixel_width);
    return unproject_normal(pixel, taps.depth, slope.xy);
}
