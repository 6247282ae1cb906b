// Outlines for three.js's EffectComposer, from steps in depth and creases in the normals.
// From unproject; MIT OR Apache-2.0.
//
//   const scenePass = new DepthNormalsPass(scene, camera);
//   composer.addPass(scenePass);
//   composer.addPass(new DepthOutlinePass(scenePass, { color: 'navy', width: 2, creaseAngle: 40 }));
//
// An edge lies between two adjacent pixels, and a round pen draws it.

import * as THREE from 'three';
import { FullScreenQuad, Pass } from 'three/addons/postprocessing/Pass.js';
import { depthShader } from './DepthNormals.js';

const WIDEST = 8;

export class DepthOutlinePass extends Pass {
  #quad;
  #uniforms = {
    colors: new THREE.Uniform(/** @type {THREE.Texture | null} */ (null)),
    line_color: new THREE.Uniform(new THREE.Color()),
    line_width: new THREE.Uniform(0),
    crease_radians: new THREE.Uniform(0),
  };

  /**
   * Each option is also a property, which may be changed between frames.
   * @param {import('./DepthNormalsPass.js').DepthNormalsPass} scenePass An earlier pass of the same composer.
   * @param {object} [options]
   * @param {THREE.ColorRepresentation} [options.color]
   * @param {number} [options.width] In pixels of the composer's buffers, from 1 to 8.
   * @param {number} [options.creaseAngle] Faces that meet at more degrees than this get a line.
   */
  constructor(scenePass, { color = 'black', width = 2, creaseAngle = 40 } = {}) {
    super();
    if (!scenePass?.normals) throw new TypeError('pass the DepthNormalsPass that draws the scene');
    const { output, resolutionScale, packed } = scenePass.normals.options;
    if (output === 'position' || resolutionScale !== 1) throw new RangeError('outlines need normals at full resolution');
    this.color = new THREE.Color(color);
    this.width = width;
    this.creaseAngle = creaseAngle;
    this.#quad = new FullScreenQuad(
      new THREE.ShaderMaterial({
        defines: { PACKED: packed },
        uniforms: {
          ...scenePass.normals.uniforms,
          ...this.#uniforms,
          depths: new THREE.Uniform(scenePass.depthTexture),
          normals: new THREE.Uniform(scenePass.texture),
        },
        vertexShader: 'varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position.xy, 0.5, 1.0); }',
        fragmentShader,
        precision: 'highp',
        depthTest: false,
        depthWrite: false,
      }),
    );
  }

  /** @type {Pass['render']} */
  render(renderer, writeBuffer, readBuffer) {
    const { colors, line_color, line_width, crease_radians } = this.#uniforms;
    if (!(this.width >= 1 && this.width <= WIDEST)) throw new RangeError(`width is from 1 to ${WIDEST}`);
    if (!(this.creaseAngle >= 1 && this.creaseAngle <= 180)) throw new RangeError('creaseAngle is from 1 to 180');
    colors.value = readBuffer.texture;
    line_color.value.set(this.color);
    line_width.value = Math.round(this.width);
    crease_radians.value = THREE.MathUtils.degToRad(this.creaseAngle);
    renderer.setRenderTarget(this.renderToScreen ? null : writeBuffer);
    this.#quad.render(renderer);
  }

  dispose() {
    this.#quad.material.dispose();
  }
}

const fragmentShader = /* glsl */ `${depthShader}
uniform sampler2D colors, normals;
uniform vec3 line_color;
uniform int line_width;
uniform float crease_radians;
varying vec2 vUv;

vec3 load_normal(ivec2 pixel) {
    vec3 texel = texelFetch(normals, pixel, 0).xyz;
#ifdef PACKED
    texel = texel * 2.0 - 1.0;
#endif
    return normalize(texel);
}

// How far four stored depths in a row are from a straight line. On a plane that is zero, at any angle.
float bend(vec4 four) {
    vec3 rises = four.yzw - four.xyz;
    return dot(abs(rises.xz - rises.y), vec2(notEqual(four.xw, vec2(sky_depth))));
}

// At a crease, each point lies on the same side of the other's plane. At a step, one lies in front.
// The points are apart by so many pixel widths.
bool is_step(vec3 apart, vec3 first_normal, vec3 second_normal) {
    vec2 heights = vec2(dot(first_normal, apart), dot(second_normal, apart));
    // The second term forgives a normal's own error, over the long pixels of a grazing view.
    float least = 1.0 + 0.02 * length(apart);
    return min(heights.x, heights.y) > least || max(heights.x, heights.y) < -least;
}

bool is_edge(ivec2 pixel, ivec2 axis) {
    ivec2 next = pixel + axis, size = textureSize(depths, 0);
    if (any(lessThan(pixel, ivec2(0))) || any(greaterThanEqual(next, size))) return false;
    vec4 four = vec4(
        unproject_depth(pixel - axis), unproject_depth(pixel), unproject_depth(next), unproject_depth(next + axis));
    if (four.y == sky_depth || four.z == sky_depth) return four.y != four.z;
    // A crease bends depth by about its angle, in pixel widths, along at least one axis.
    float least_bend = 0.25 * crease_radians * unproject_pixel_width(pixel, four.y);
    if (bend(four) < least_bend + 8.0 * unproject_depth_step(four.y)) return false;

    vec3 position = unproject_position(pixel), first = load_normal(pixel), second = load_normal(next);
    float pixel_width = 2.0 * dot(rows[3], vec4(position, 1.0)) / (length(rows[0].xy) * float(size.x));
    vec3 apart = (unproject_position(next) - position) / pixel_width;
    return dot(first, second) < cos(crease_radians) || is_step(apart, first, second);
}

bool is_on_a_line(ivec2 pixel) {
    for (int i = 0; i < line_width * line_width; i++) {
        ivec2 in_pen = ivec2(i % line_width, i / line_width), tap = pixel + in_pen - line_width / 2;
        if (length(vec2(2 * in_pen + 1 - line_width)) > float(line_width)) continue;
        if (is_edge(tap, ivec2(1, 0)) || is_edge(tap, ivec2(0, 1))) return true;
    }
    return false;
}

void main() {
    ivec2 pixel = ivec2(vUv * vec2(textureSize(depths, 0)));
    gl_FragColor = is_on_a_line(pixel) ? vec4(line_color, 1.0) : texelFetch(colors, pixel, 0);
    // As the last pass, it draws to the canvas, which wants sRGB.
    #include <colorspace_fragment>
}
`;
