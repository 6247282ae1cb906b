// View-space normals or positions from a pass's depth, for three.js's WebGPURenderer on either backend.
// From unproject; MIT OR Apache-2.0.
//
//   const depth = pass(scene, camera, { samples: 0 }).getTextureNode('depth');
//   const normals = depthNormals(depth, camera, { output: 'star' });
//   const occlusion = ao(depth, normals, camera);
//
// The texture holds unit normals that face the camera, with an alpha of 1. The sky is all zero. The
// world normal is `uniform(camera.matrixWorld).mul(vec4(normals.xyz, 0)).xyz`.

import * as THREE from 'three/webgpu';
import { Fn, cross, dot, exp2, float, glsl, glslFn, ivec2, log2, max, reference, rtt } from 'three/tsl';
import { screenCoordinate, select, textureSize, uniform, vec2, vec4, wgsl, wgslFn } from 'three/tsl';

/** @typedef {THREE.Node<'float'>} Float */
/** @typedef {THREE.Node<'vec2'>} Vec2 */
/** @typedef {THREE.PerspectiveCamera | THREE.OrthographicCamera} Camera */
/** @typedef {(x: number, y: number) => Float} Taps The depth at an offset from a pixel. */
/** @typedef {ReturnType<typeof describeDepth>} Depth */

// The code that returns each one's slope. It reads the same in WGSL and in GLSL.
const ESTIMATORS = {
  extrapolate: 'return unproject_extrapolate_slope(taps, sky_depth);',
  star: 'return unproject_star_slope(taps, depth_step).xy;',
  refined: `
    if (unproject_straight_slope(taps, depth_step).z != 0.0) { return unproject_straight_slope(taps, depth_step).xy; }
    return unproject_fan_slope(taps, sky_depth, depth_step, pixel_width).xy;`,
};

/**
 * @param {THREE.TextureNode} depthNode
 * @param {Camera} camera
 * @param {object} [options]
 * @param {keyof typeof ESTIMATORS | 'position'} [options.output] An estimator of normals, or 'position'.
 * @param {number} [options.resolutionScale] 0.5 gives half resolution, from depth at full resolution.
 * @param {THREE.TextureDataType} [options.type] Of the result. Positions deserve FloatType.
 */
export function depthNormals(depthNode, camera, options = {}) {
  const { output = 'star', resolutionScale = 1, type = THREE.HalfFloatType } = options;
  const outputs = [...Object.keys(ESTIMATORS), 'position'];
  if (!outputs.includes(output)) throw new RangeError(`output is one of ${outputs.join(', ')}`);
  if (!(resolutionScale > 0 && resolutionScale <= 1)) throw new RangeError('resolutionScale is over 0, up to 1');

  const scale = uniform(resolutionScale);
  const fragment = Fn((/** @type {THREE.NodeBuilder} */ { renderer }) => {
    const depth = describeDepth(renderer, depthNode, camera, scale);
    const value = output === 'position' ? position(depth) : normal(depth, slope(renderer, depth, output));
    return select(depth.taps(0, 0).equal(depth.sky), vec4(0), vec4(value.toConst(), 1));
  });
  // A normal that is blended across an edge belongs to neither surface.
  const filters = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
  const result = rtt(fragment(), 1, 1, { type, resolutionScale, depthBuffer: false, ...filters });

  // Left to itself it would follow the canvas. Depth has its size only once its pass has been drawn.
  const draw = result.updateBefore.bind(result);
  result.updateBefore = (frame) => {
    if ('passNode' in depthNode) frame.updateBeforeNode(/** @type {THREE.Node} */ (depthNode.passNode));
    const { width, height } = /** @type {{ width: number, height: number }} */ (depthNode.value.image);
    scale.value = result.getResolutionScale();
    result.setSize(Math.max(width, 1 / scale.value), Math.max(height, 1 / scale.value));
    return draw(frame);
  };
  return result;
}

/**
 * All that depends on the renderer's conventions.
 * @param {THREE.Renderer} renderer
 * @param {THREE.TextureNode} depthNode
 * @param {Camera} camera
 * @param {Float} resolutionScale
 */
function describeDepth(renderer, depthNode, camera, resolutionScale) {
  const [near, far] = ['near', 'far'].map((name) => float(reference(name, 'float', camera)));
  // Logarithmic depth is turned into near / eye depth, which is affine across a plane.
  const isLogarithmic = renderer.logarithmicDepthBuffer && 'isPerspectiveCamera' in camera;
  const logRange = log2(far.div(near));
  const sky = renderer.reversedDepthBuffer || isLogarithmic ? 0 : 1;
  const size = vec2(/** @type {THREE.Node<'uvec2'>} */ (textureSize(depthNode))).toConst();
  const pixel = screenCoordinate.sub(0.25).div(resolutionScale).floor().toConst();

  /** @type {Record<string, Float>} */
  const fetched = {};
  /** @type {Taps} Off the image is sky. A repeated border would pass for a surface that faces the camera. */
  const taps = (x, y) => {
    if (fetched[`${x},${y}`]) return fetched[`${x},${y}`];
    const wanted = pixel.add(vec2(x, y));
    const inside = wanted.clamp(0, size.sub(1)).toConst();
    const stored = depthNode.load(ivec2(inside)).r.toConst();
    const depth = isLogarithmic ? select(stored.equal(1), 0, exp2(stored.mul(logRange).negate())) : stored;
    return (fetched[`${x},${y}`] = select(inside.equal(wanted).all(), depth, sky).toConst());
  };

  /** The gap between two depths that the texture can hold, near this one. @param {Float} depth */
  const depthStep = (depth) => {
    const { type } = depthNode.value;
    let step = float(type === THREE.UnsignedShortType ? 2 ** -16 : 2 ** -24).add(0);
    if (isLogarithmic) step = step.mul(depth).mul(logRange).mul(Math.LN2);
    else if (type === THREE.FloatType || renderer.reversedDepthBuffer) step = depth.mul(2 ** -23);
    return step;
  };

  // Three planes in view space: the points that share this pixel's x, its y and its depth. The normal
  // of each is the gradient of that coordinate, all to one scale. Row 0 is the top on both backends.
  const projection = uniform(camera.projectionMatrix);
  /** @param {number[]} weights */
  const row = (...weights) => projection.transpose().mul(new THREE.Vector4(...weights));
  const mapsZFromZero = renderer.coordinateSystem === THREE.WebGPUCoordinateSystem || renderer.reversedDepthBuffer;
  const depthRow = isLogarithmic ? vec4(0, 0, 0, near) : mapsZFromZero ? row(0, 0, 1, 0) : row(0, 0, 0.5, 0.5);
  const xy = pixel.add(0.5).sub(size.mul(0.5));
  const gradients = [
    row(0.5, 0, 0, 0).mul(size.x).sub(row(0, 0, 0, 1).mul(xy.x)).toConst(),
    row(0, -0.5, 0, 0).mul(size.y).sub(row(0, 0, 0, 1).mul(xy.y)).toConst(),
    depthRow.sub(row(0, 0, 0, 1).mul(taps(0, 0))).toConst(),
  ];
  return { taps, sky, isLogarithmic, depthStep, gradients };
}

/** The point where the three planes meet. @param {Depth} depth */
function position({ gradients: [x, y, z] }) {
  const ray = cross(x.xyz, y.xyz);
  return cross(z.xyz, y.xyz.mul(x.w).sub(x.xyz.mul(y.w))).sub(ray.mul(z.w)).div(dot(ray, z.xyz));
}

/**
 * Across a plane, stored depth changes by a constant `slope` for each pixel in x and in y. So
 * depth - dot(slope, pixel) is constant on it, and the gradient of that is the normal.
 * @param {Depth} depth
 * @param {Vec2} slope
 */
function normal({ gradients: [x, y, z], sky }, slope) {
  const gradient = z.xyz.sub(x.xyz.mul(slope.x)).sub(y.xyz.mul(slope.y)).toConst();
  // Far away, its square would underflow.
  const largest = max(gradient.x.abs(), gradient.y.abs(), gradient.z.abs());
  return gradient.div(sky === 0 ? largest : largest.negate()).normalize();
}

/**
 * Hands the taps to an estimator, in the backend's own language. The compiler drops those that it never reads.
 * @param {THREE.Renderer} renderer
 * @param {Depth} depth
 * @param {keyof typeof ESTIMATORS} estimator
 */
function slope(renderer, { taps, sky, isLogarithmic, depthStep, gradients: [x, , z] }, estimator) {
  const ring = (x = 0, y = 0) => vec4(taps(x, y), taps(-y, x), taps(-x, -y), taps(y, -x));
  const rings = { a: ring(1, 0), b: ring(1, 1), c: ring(2, 0), d: ring(2, 2), e: ring(2, -1), f: ring(2, 1) };
  // Unless it is logarithmic, depth's steps are the same everywhere, or else too fine to matter to star.
  const depth_step = depthStep(estimator === 'star' && !isLogarithmic ? float(sky) : taps(0, 0));
  const scalars = { depth: taps(0, 0), sky_depth: float(sky), depth_step, pixel_width: z.z.abs().div(x.xy.length()) };

  const list = (vector = '', scalar = '') => [
    ...Object.keys(rings).map((name) => vector.replace('$', name)),
    ...Object.keys(scalars).map((name) => scalar.replace('$', name)),
  ];
  const body = `taps = UnprojectTaps(depth, a, b, c, d, e, f); ${ESTIMATORS[estimator]}`;
  const call =
    renderer.coordinateSystem === THREE.WebGPUCoordinateSystem
      ? wgslFn(`fn estimate(${list('$: vec4f', '$: f32')}) -> vec2f { let ${body} }`, [wgsl(WGSL)])
      : glslFn(`vec2 estimate(${list('vec4 $', 'float $')}) { UnprojectTaps ${body} }`, [glsl(GLSL)]);
  return /** @type {Vec2} */ (call({ ...rings, ...scalars })).toConst();
}

const WGSL = /* wgsl */ `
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
`;

const GLSL = /* glsl */ `
// ==== The estimators, in GLSL. scripts/core copies them here from shaders/glsl/normals/core.glsl.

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
    vec4 rises = vec4(inner.x, depth, inner.y, outer.y) - vec4(outer.x, inner.x, depth, inner.y);
    return rises;
}

// Stored depth is affine on a triangle, so three pixels in a line on one triangle have no bend.
vec3 unproject_bends(vec4 rises) {
    vec3 bends = rises.yzw - rises.xyz;
    return abs(bends);
}

// Nor has a 2x2 cell on one triangle any twist. These are the cells toward the four corners.
vec4 unproject_twists(float depth, vec4 sides, vec4 corners) {
    vec4 lower = vec4(corners.x, sides.y, depth, sides.x) - vec4(sides.y, corners.y, sides.z, depth);
    vec4 upper = vec4(sides.x, depth, sides.w, corners.w) - vec4(depth, sides.z, corners.z, sides.w);
    vec4 twists = lower - upper;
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
    vec3 scaled = vec3(doubts * (factor * UNPROJECT_DOUBT_SCALE), rounding * UNPROJECT_DOUBT_SCALE);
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
`;
