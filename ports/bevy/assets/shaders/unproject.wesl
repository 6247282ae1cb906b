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

import bevy_pbr::render::mesh_view_bindings::{depth_prepass_texture, view};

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
    @if(MULTISAMPLED)
    let samples = textureNumSamples(depth_prepass_texture);
    @else
    let samples = 1u;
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
    var rises = vec4f(inner.x, depth, inner.y, outer.y) - vec4f(outer.x, inner.x, depth, inner.y);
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
    var rises = unproject_rises(depth, inner, outer);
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
// Most pixels have a straight side on their row and on their column, which gives their plane. For the
// rest there is a fan. The pixel and two adjacent neighbours make a triangle, and eight of those lie round
// it. Other taps bear witness: one that lies on a triangle's plane speaks for it. A fitted rule turns such
// clues into a score, and the eight planes are blended by 2^score. So a plane is exact, whatever the rule.

// Rounding alone, in the rasteriser and then to the format, bends a line by up to this many steps of depth.
const UNPROJECT_STRAIGHT_STEPS: f32 = 2.5;
// No miss counts for less than this many steps of depth, and this many pixel widths.
const UNPROJECT_ROUNDING_MISS: f32 = 0.3;
const UNPROJECT_LEAST_MISS: f32 = 1e-6;
// In pixel widths: no tap counts as further from the pixel than this, and the sky is this far behind.
const UNPROJECT_CLIFF: f32 = 1024.0;
// In pixel widths: the most of a clue that keeps its sign.
const UNPROJECT_SIGNED_LIMIT: f32 = 4.0;
// It keeps a weight within the range of a float.
const UNPROJECT_SCORE_LIMIT: f32 = 100.0;

// The slope over the straight sides of a row or a column, and in y whether it can be trusted.
fn unproject_straight_side(depth: f32, inner: vec2f, outer: vec2f, tolerance: f32) -> vec2f {
    let bends = unproject_bends(unproject_rises(depth, inner, outer));
    let is_before = bends.x <= tolerance;
    let is_after = bends.z <= tolerance;
    let first = select(depth, outer.x, is_before);
    let last = select(depth, outer.y, is_after);
    // With both sides straight, it is the least-squares line through all five depths.
    let slope = select(0.5 * (last - first), 0.2 * (last - first) + 0.1 * (inner.y - inner.x), is_before && is_after);
    // Two straight sides must also be one line.
    let trust = select(0.0, 1.0, is_before != is_after || (is_before && bends.y <= tolerance));
    return vec2f(slope, trust);
}

// The slope from nine taps. z is 0 if the pixel needs the fan.
fn unproject_straight_slope(taps: UnprojectTaps, depth_step: f32) -> vec3f {
    let tolerance = UNPROJECT_STRAIGHT_STEPS * depth_step;
    let row = unproject_straight_side(taps.depth, taps.sides.zx, taps.far_sides.zx, tolerance);
    let column = unproject_straight_side(taps.depth, taps.sides.wy, taps.far_sides.wy, tolerance);
    let trust = select(0.0, 1.0, row.y != 0.0 && column.y != 0.0);
    return vec3f(row.x, column.x, trust);
}

// The logarithm of a size, in pixel widths. scale.x is one over that width, and scale.y the least size.
fn unproject_clue(size: f32, scale: vec2f) -> f32 {
    return log2(abs(size) * scale.x + scale.y);
}

fn unproject_signed_clue(size: f32, scale: vec2f) -> f32 {
    return clamp(size * scale.x, -UNPROJECT_SIGNED_LIMIT, UNPROJECT_SIGNED_LIMIT);
}

// The triangle of the pixel, its east and its south-east, where east is +x and south is +y. The taps are
// rises toward the camera. It gives its slope, the logarithm of its likely error, and 1, each times its weight.
fn unproject_triangle(taps: UnprojectTaps, scale: vec2f) -> vec4f {
    let east = taps.sides.x;
    let south = taps.sides.y;
    let north = taps.sides.w;
    let corner = taps.corners.x;
    let knight = taps.knights_after.x;
    let slope = vec2f(east, corner - east);

    // By how much its plane misses eight witnesses.
    let miss_w = unproject_clue(taps.sides.z + east, scale);
    let miss_far_e = unproject_clue(taps.far_sides.x - 2.0 * east, scale);
    let miss_ese = unproject_clue(knight - corner - east, scale);
    let miss_far_se = unproject_clue(taps.far_corners.x - 2.0 * corner, scale);
    let miss_s = unproject_clue(south - slope.y, scale);
    let miss_n = unproject_clue(north + slope.y, scale);
    let miss_ene = unproject_clue(taps.knights_before.x + slope.y - 2.0 * east, scale);
    let miss_wnw = unproject_clue(taps.knights_after.z + corner + east, scale);
    // Whether its neighbours lie on planes of their own.
    let bend_n = unproject_clue(taps.far_sides.w - 2.0 * north, scale);
    let bend_e = unproject_clue(north + knight - 2.0 * east, scale);
    let bend_se = unproject_clue(south + knight - 2.0 * corner, scale);
    let twist_e = unproject_clue(knight - taps.far_sides.x - slope.y, scale);
    // Whether it spans a step in depth, and how small a miss can be.
    let rise_e = unproject_clue(east, scale);
    let rise_n = unproject_clue(north, scale);
    let steepness = log2((abs(slope.x) + abs(slope.y)) * scale.x + 0.5);
    let rounding = log2(scale.y);
    // What is in front of what.
    let near_e = unproject_signed_clue(east, scale);
    let near_s = unproject_signed_clue(south, scale);
    let near_far_se = unproject_signed_clue(taps.far_corners.x - 2.0 * corner, scale);
    let hollow_e = unproject_signed_clue(taps.corners.w + corner - 2.0 * east, scale);

    // Fitted by scripts/fit. Each abs is a hinge: it lets one clue count only as far as others allow.
    var score = 21.006 - 0.304 * miss_w - 0.383 * miss_far_e - 0.034 * rise_e - 0.163 * near_e - 0.146 * hollow_e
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
    let doubt = -3.200 - 0.068 * rounding + 0.002 * miss_w + 0.029 * miss_far_e - 0.040 * rise_e + 0.012 * near_e
        + 0.045 * hollow_e + 0.391 * miss_ese + 0.029 * miss_far_se + 0.118 * miss_s + 0.296 * miss_n + 0.005 * miss_ene
        + 0.025 * miss_wnw + 0.015 * bend_n - 0.277 * bend_e - 0.135 * bend_se - 0.011 * twist_e - 0.006 * rise_n
        - 0.013 * near_s + 0.012 * near_far_se + 0.615 * steepness;
    // End of the fitted lines.
    return vec4f(slope * scale.x, doubt, 1.0) * exp2(clamp(score, -UNPROJECT_SCORE_LIMIT, UNPROJECT_SCORE_LIMIT));
}

fn unproject_mirrored(taps: UnprojectTaps) -> UnprojectTaps {
    return UnprojectTaps(
        taps.depth, taps.sides.xwzy, taps.corners.wzyx, taps.far_sides.xwzy, taps.far_corners.wzyx,
        taps.knights_after.xwzy, taps.knights_before.xwzy);
}

fn unproject_turned(taps: UnprojectTaps) -> UnprojectTaps {
    return UnprojectTaps(
        taps.depth, taps.sides.yzwx, taps.corners.yzwx, taps.far_sides.yzwx, taps.far_corners.yzwx,
        taps.knights_before.yzwx, taps.knights_after.yzwx);
}

// How much nearer than the pixel a tap is. frame has the pixel's depth, the sky's, and the cliff in stored depth.
fn unproject_nearness(tap: f32, frame: vec3f) -> f32 {
    let rise = clamp((tap - frame.x) * (1.0 - 2.0 * frame.y), -frame.z, frame.z);
    return select(rise, -frame.z, tap == frame.y);
}

fn unproject_nearnesses(ring: vec4f, frame: vec3f) -> vec4f {
    return vec4f(
        unproject_nearness(ring.x, frame), unproject_nearness(ring.y, frame),
        unproject_nearness(ring.z, frame), unproject_nearness(ring.w, frame));
}

// The slope, and in z its variance. pixel_width is the change in stored depth over a distance of one pixel's width.
fn unproject_fan_slope(taps: UnprojectTaps, sky_depth: f32, depth_step: f32, pixel_width: f32) -> vec3f {
    // No triangle lies on a sliver with sky on both sides, but a line of star's may.
    let off_sky = abs(taps.sides - sky_depth);
    if min(off_sky.x + off_sky.z, off_sky.y + off_sky.w) == 0.0 { return unproject_star_slope(taps, depth_step); }

    let width = pixel_width + UNPROJECT_LEAST_DOUBT;
    let scale = vec2f(1.0 / width, UNPROJECT_ROUNDING_MISS * depth_step / width + UNPROJECT_LEAST_MISS);
    let frame = vec3f(taps.depth, sky_depth, UNPROJECT_CLIFF * width);
    var rises = UnprojectTaps(
        0.0, unproject_nearnesses(taps.sides, frame), unproject_nearnesses(taps.corners, frame),
        unproject_nearnesses(taps.far_sides, frame), unproject_nearnesses(taps.far_corners, frame),
        unproject_nearnesses(taps.knights_before, frame), unproject_nearnesses(taps.knights_after, frame));
    var sums = vec4f(0.0);
    for (var turn = 0; turn < 4; turn++) {
        sums += unproject_triangle(rises, scale);
        sums += unproject_triangle(unproject_mirrored(rises), scale) * vec4f(1.0, -1.0, 1.0, 1.0);
        // The sums turn with the taps, and after four turns both are back.
        rises = unproject_turned(rises);
        sums = vec4f(sums.y, -sums.x, sums.zw);
    }
    let mean = sums.xyz / sums.w;
    let deviation = width * exp2(mean.z);
    return vec3f(mean.xy * (width * (1.0 - 2.0 * sky_depth)), deviation * deviation);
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
    let depth = unproject_depth(pixel);
    if depth == 0.0 { return vec3f(0.0); }
    let step_size = exp2(-23.0) * depth;
    var slope = unproject_straight_slope(unproject_taps(pixel), step_size);
    if slope.z == 0.0 {
        let gradients = unproject_gradients(pixel, depth);
        // The change in stored depth over a distance of one pixel's width.
        let pixel_width = abs(gradients[2].z) / length(gradients[0].xy);
        // The taps are asked for again, so that only this branch fetches all 25.
        slope = unproject_fan_slope(unproject_taps(pixel), 0.0, step_size, pixel_width);
    }
    return unproject_normal(pixel, depth, slope.xy);
}
