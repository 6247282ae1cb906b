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

// The call that gives each one's slope. It reads the same in WGSL and in GLSL.
const ESTIMATORS = {
  extrapolate: 'unproject_extrapolate_slope(taps, sky_depth)',
  star: 'unproject_star_slope(taps, depth_step).xy',
  refined: 'unproject_refined_slope(taps, sky_depth, depth_step, pixel_width).xy',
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

  const fragment = Fn((/** @type {THREE.NodeBuilder} */ { renderer }) => {
    const depth = describeDepth(renderer, depthNode, camera, resolutionScale);
    const value = output === 'position' ? position(depth) : normal(depth, slope(renderer, depth, output));
    return select(depth.taps(0, 0).equal(depth.sky), vec4(0), vec4(value.toConst(), 1));
  });
  // A normal that is blended across an edge belongs to neither surface.
  const filters = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
  return rtt(fragment(), null, null, { type, resolutionScale, depthBuffer: false, ...filters });
}

/**
 * All that depends on the renderer's conventions.
 * @param {THREE.Renderer} renderer
 * @param {THREE.TextureNode} depthNode
 * @param {Camera} camera
 * @param {number} resolutionScale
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
  const body = `taps = UnprojectTaps(depth, a, b, c, d, e, f); return ${ESTIMATORS[estimator]};`;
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

// ==== End of the estimators
`;
