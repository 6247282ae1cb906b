// A RenderPass for three.js's EffectComposer that also keeps the scene's depth, and normals from it.
// From unproject; MIT OR Apache-2.0.
//
//   const scenePass = new DepthNormalsPass(scene, camera); // in place of a RenderPass
//   composer.addPass(scenePass);
//   gtaoPass.setGBuffer(scenePass.depthTexture, scenePass.texture);
//
// A composer draws the scene into one of two buffers by turns, and later passes clear their depth. So
// this pass takes the depth at once, and hands out two textures that stay the same objects.

import * as THREE from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { DepthNormals } from './DepthNormals.js';

export class DepthNormalsPass extends RenderPass {
  #depthTarget = new THREE.WebGLRenderTarget(1, 1, {
    format: THREE.RedFormat,
    type: THREE.FloatType,
    minFilter: THREE.NearestFilter,
    magFilter: THREE.NearestFilter,
    depthBuffer: false,
  });
  #copied = new THREE.Uniform(/** @type {THREE.Texture | null} */ (null));
  #copy = new FullScreenQuad(
    new THREE.ShaderMaterial({
      uniforms: { depths: this.#copied },
      vertexShader: 'void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }',
      fragmentShader: `uniform sampler2D depths;
        void main() { gl_FragColor = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).rrrr; }`,
      precision: 'highp',
    }),
  );

  /**
   * @param {THREE.Scene} scene
   * @param {import('./DepthNormals.js').Camera} camera
   * @param {import('./DepthNormals.js').Options} [options]
   */
  constructor(scene, camera, options) {
    super(scene, camera);
    /** @readonly */
    this.normals = new DepthNormals(options);
  }

  /** As that of a DepthNormals. */
  get texture() {
    return this.normals.texture;
  }

  /** A copy of depth as it is stored, in the red channel. A shader reads it as it would a DepthTexture. */
  get depthTexture() {
    return /** @type {THREE.DepthTexture} */ (/** @type {THREE.Texture} */ (this.#depthTarget.texture));
  }

  /** @type {RenderPass['render']} */
  render(renderer, writeBuffer, readBuffer, deltaTime, maskActive) {
    if (this.renderToScreen) {
      // The canvas has no depth to read, and no later pass wants any.
      super.render(renderer, writeBuffer, readBuffer, deltaTime, maskActive);
      return;
    }
    const depthTexture = readBuffer.depthTexture ?? attachDepthTexture(renderer, readBuffer);
    super.render(renderer, writeBuffer, readBuffer, deltaTime, maskActive);
    this.normals.render(renderer, depthTexture, /** @type {import('./DepthNormals.js').Camera} */ (this.camera));

    this.#copied.value = depthTexture;
    this.#depthTarget.setSize(readBuffer.width, readBuffer.height);
    renderer.setRenderTarget(this.#depthTarget);
    this.#copy.render(renderer);
  }

  dispose() {
    this.normals.dispose();
    this.#depthTarget.dispose();
    this.#copy.material.dispose();
  }
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.WebGLRenderTarget} target
 */
function attachDepthTexture(renderer, target) {
  const depthTexture = new THREE.DepthTexture(target.width, target.height);
  if (target.stencilBuffer) {
    Object.assign(depthTexture, { format: THREE.DepthStencilFormat, type: THREE.UnsignedInt248Type });
  } else if (renderer.capabilities.reversedDepthBuffer) {
    depthTexture.type = THREE.FloatType;
  }
  // Its framebuffer is made anew when it is next drawn to.
  target.dispose();
  return (target.depthTexture = depthTexture);
}
