// View-space normals or positions from a DepthTexture, for three.js's WebGLRenderer.
// From unproject; MIT OR Apache-2.0.
//
//   const normals = new DepthNormals({ output: 'star' });
//   renderer.setRenderTarget(target); // it has a depthTexture
//   renderer.render(scene, camera);
//   normals.render(renderer, target.depthTexture, camera);
//
// `normals.texture` then holds normals that face the camera, as n * 0.5 + 0.5 like three.js's own, with an
// alpha of 1. The sky has a zero normal and an alpha of 0. In a shader, the world normal is
// `unpackRGBToNormal(texel.rgb) * mat3(viewMatrix)`, with the scene's view matrix.

import * as THREE from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';

/** @typedef {THREE.PerspectiveCamera | THREE.OrthographicCamera} Camera */

/**
 * @typedef {object} Options
 * @property {'extrapolate' | 'star' | 'refined' | 'position'} [output] An estimator of normals, or 'position'.
 * @property {number} [resolutionScale] 0.5 gives half resolution, from depth at full resolution.
 * @property {THREE.TextureDataType} [type] Of the result. Positions deserve FloatType.
 * @property {boolean} [packed] False gives normals from -1 to 1. Positions are never packed.
 */

const OUTPUTS = ['extrapolate', 'star', 'refined', 'position'];

export class DepthNormals {
  #target;
  #quad;
  /** @readonly Those of `depthShader`, for another shader that starts with it. */
  uniforms = {
    depths: new THREE.Uniform(/** @type {THREE.Texture | null} */ (null)),
    rows: new THREE.Uniform(new THREE.Matrix4()),
    sky_depth: new THREE.Uniform(0),
    depth_step: new THREE.Uniform(new THREE.Vector3()),
    log2_far: new THREE.Uniform(0),
    resolution_scale: new THREE.Uniform(1),
  };

  /** @param {Options} [options] */
  constructor({ output = 'star', resolutionScale = 1, type = THREE.HalfFloatType, packed = true } = {}) {
    if (!OUTPUTS.includes(output)) throw new RangeError(`output is one of ${OUTPUTS.join(', ')}`);
    if (!(resolutionScale > 0 && resolutionScale <= 1)) throw new RangeError('resolutionScale is over 0, up to 1');
    /** @readonly */
    this.options = Object.freeze({ output, resolutionScale, type, packed });
    this.uniforms.resolution_scale.value = resolutionScale;
    // A normal that is blended across an edge belongs to neither surface.
    const filters = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
    this.#target = new THREE.WebGLRenderTarget(1, 1, { type, depthBuffer: false, ...filters });
    this.#quad = new FullScreenQuad(
      new THREE.ShaderMaterial({
        defines: { OUTPUT: `unproject_${output}`, PACKED: packed && output !== 'position' },
        uniforms: this.uniforms,
        vertexShader: 'void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }',
        fragmentShader,
        precision: 'highp',
      }),
    );
  }

  get texture() {
    return this.#target.texture;
  }

  /**
   * Call it after the scene is drawn. It leaves the renderer's target as it was.
   * @param {THREE.WebGLRenderer} renderer
   * @param {THREE.DepthTexture} depthTexture
   * @param {Camera} camera
   */
  render(renderer, depthTexture, camera) {
    if (!depthTexture?.isDepthTexture) throw new TypeError("pass the DepthTexture of the scene's render target");
    this.#describeDepth(renderer, depthTexture, camera);
    const scaled = (side = 1) => Math.max(Math.floor(side * this.uniforms.resolution_scale.value), 1);
    this.#target.setSize(scaled(depthTexture.image.width), scaled(depthTexture.image.height));

    const previous = renderer.getRenderTarget();
    renderer.setRenderTarget(this.#target);
    this.#quad.render(renderer);
    renderer.setRenderTarget(previous);
  }

  dispose() {
    this.#target.dispose();
    this.#quad.material.dispose();
  }

  /** @type {DepthNormals['render']} */
  #describeDepth(renderer, depthTexture, camera) {
    const { depths, rows, sky_depth, depth_step, log2_far } = this.uniforms;
    const isLogarithmic = renderer.capabilities.logarithmicDepthBuffer && 'isPerspectiveCamera' in camera;
    const step = depthTexture.type === THREE.UnsignedShortType ? 2 ** -16 : 2 ** -24;
    depths.value = depthTexture;
    sky_depth.value = camera.reversedDepth || isLogarithmic ? 0 : 1;
    log2_far.value = isLogarithmic ? Math.log2(camera.far + 1) : 0;

    const { elements } = rows.value.copy(camera.projectionMatrix).transpose();
    if (isLogarithmic) {
      // The shader turns it into near / eye depth, which is affine across a plane.
      elements.splice(8, 4, 0, 0, 0, camera.near);
      depth_step.value.set(0, 1, 1 / camera.near).multiplyScalar(step * Math.log(camera.far + 1));
      return;
    }
    // Unless it is reversed, the matrix maps z to -1..1.
    for (let i = 8; i < 12 && !camera.reversedDepth; i++) elements[i] = (elements[i] + elements[i + 4]) / 2;
    if (depthTexture.type === THREE.FloatType) depth_step.value.set(0, 2 ** -23, 0);
    else depth_step.value.set(step, 0, 0);
  }
}

/** @type {string} */
export const depthShader = /* glsl */ `
uniform sampler2D depths;
uniform mat4 rows; // of the projection, with z as unproject_depth gives it
uniform float sky_depth;
uniform vec3 depth_step; // two depths near d differ by at least x + y * d + z * d * d
uniform float log2_far; // 0 unless depth is logarithmic
uniform float resolution_scale;

// Off the image is sky. A repeated border pixel would pass for a surface that faces the camera.
float unproject_depth(ivec2 pixel) {
    ivec2 inside = clamp(pixel, ivec2(0), textureSize(depths, 0) - 1);
    float depth = texelFetch(depths, inside, 0).r;
    if (log2_far > 0.0) depth = depth == 1.0 ? 0.0 : rows[2].w / (exp2(depth * log2_far) - 1.0);
    return inside == pixel ? depth : sky_depth;
}

// The gap between two depths that the texture can hold, near this one.
float unproject_depth_step(float depth) {
    return depth_step.x + depth * (depth_step.y + depth * depth_step.z);
}

// ---- From the screen to view space

// Three planes in view space: the points that share this pixel's x, its y and its depth. The normal
// of each is the gradient of that coordinate, all to one scale.
mat3x4 unproject_gradients(ivec2 pixel, float depth) {
    vec2 half_size = 0.5 * vec2(textureSize(depths, 0)), xy = vec2(pixel) + 0.5 - half_size;
    return mat3x4(
        half_size.x * rows[0] - xy.x * rows[3], half_size.y * rows[1] - xy.y * rows[3], rows[2] - depth * rows[3]);
}

// The point where those planes meet, so no inverse matrix is needed.
vec3 unproject_position(ivec2 pixel) {
    float depth = unproject_depth(pixel);
    if (depth == sky_depth) return vec3(0.0);
    mat3x4 planes = unproject_gradients(pixel, depth);
    vec4 x = planes[0], y = planes[1], z = planes[2];
    vec3 ray = cross(x.xyz, y.xyz);
    return (cross(z.xyz, x.w * y.xyz - y.w * x.xyz) - z.w * ray) / dot(ray, z.xyz);
}

// Across a plane, stored depth changes by a constant slope for each pixel in x and in y. So
// depth - dot(slope, pixel) is constant on it, and the gradient of that is the normal.
vec3 unproject_normal(ivec2 pixel, float depth, vec2 slope) {
    if (depth == sky_depth) return vec3(0.0);
    vec3 normal = (unproject_gradients(pixel, depth) * vec3(-slope, 1.0)).xyz;
    // Far away, its square would underflow.
    normal /= max(max(abs(normal.x), abs(normal.y)), abs(normal.z));
    return normalize(sky_depth == 0.0 ? normal : -normal);
}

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

// ---- Normals

vec4 unproject_ring(ivec2 pixel, ivec2 offset) {
    ivec2 turned = ivec2(-offset.y, offset.x);
    return vec4(
        unproject_depth(pixel + offset), unproject_depth(pixel + turned),
        unproject_depth(pixel - offset), unproject_depth(pixel - turned));
}

// The compiler drops the taps that an estimator never reads.
UnprojectTaps unproject_taps(ivec2 pixel) {
    return UnprojectTaps(
        unproject_depth(pixel),
        unproject_ring(pixel, ivec2(1, 0)),
        unproject_ring(pixel, ivec2(1, 1)),
        unproject_ring(pixel, ivec2(2, 0)),
        unproject_ring(pixel, ivec2(2, 2)),
        unproject_ring(pixel, ivec2(2, -1)),
        unproject_ring(pixel, ivec2(2, 1)));
}

// The change in stored depth over a distance of one pixel's width.
float unproject_pixel_width(ivec2 pixel, float depth) {
    mat3x4 gradients = unproject_gradients(pixel, depth);
    return abs(gradients[2].z) / length(gradients[0].xy);
}

vec3 unproject_extrapolate(ivec2 pixel) {
    UnprojectTaps taps = unproject_taps(pixel);
    return unproject_normal(pixel, taps.depth, unproject_extrapolate_slope(taps, sky_depth));
}

vec3 unproject_star(ivec2 pixel) {
    UnprojectTaps taps = unproject_taps(pixel);
    // Unless it is logarithmic, depth's steps are the same everywhere, or else too fine to matter.
    vec3 slope = unproject_star_slope(taps, unproject_depth_step(log2_far > 0.0 ? taps.depth : sky_depth));
    return unproject_normal(pixel, taps.depth, slope.xy);
}

vec3 unproject_refined(ivec2 pixel) {
    float depth = unproject_depth(pixel);
    if (depth == sky_depth) return vec3(0.0);
    float step_size = unproject_depth_step(depth);
    vec3 slope = unproject_straight_slope(unproject_taps(pixel), step_size);
    if (slope.z == 0.0) {
        // The taps are asked for again, so that only this branch fetches all 25.
        float pixel_width = unproject_pixel_width(pixel, depth);
        slope = unproject_fan_slope(unproject_taps(pixel), sky_depth, step_size, pixel_width);
    }
    return unproject_normal(pixel, depth, slope.xy);
}
`;

const fragmentShader = /* glsl */ `${depthShader}
void main() {
    ivec2 pixel = ivec2((gl_FragCoord.xy - 0.25) / resolution_scale);
    gl_FragColor = vec4(OUTPUT(pixel), unproject_depth(pixel) != sky_depth);
#ifdef PACKED
    gl_FragColor.rgb = gl_FragColor.rgb * 0.5 + 0.5;
#endif
}
`;
