// DepthNormals.js and unproject.glsl, on the depth of three.js's WebGLRenderer.

import * as THREE from 'three';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { DepthNormals } from '../../../ports/threejs/DepthNormals.js';
import { Capture, OUTPUTS, scene } from './capture.js';

const glsl = await (await fetch('/ports/glsl/unproject.glsl')).text();

for (const name of ['perspective', 'orthographic', 'off-centre', 'reversed', 'logarithmic']) {
  const capture = new Capture('three.js, WebGLRenderer', name);
  const { camera, width, height, results } = capture;
  const renderer = new THREE.WebGLRenderer({
    reversedDepthBuffer: capture.is('reversed'),
    logarithmicDepthBuffer: capture.is('logarithmic'),
  });
  const depthTexture = new THREE.DepthTexture(width, height, capture.is('reversed') ? THREE.FloatType : undefined);
  const drawn = new THREE.WebGLRenderTarget(width, height, { depthTexture });
  renderer.setRenderTarget(drawn);
  renderer.render(scene, camera);

  const conventions = capture.is('reversed')
    ? 'UNPROJECT_REVERSED_DEPTH | UNPROJECT_NDC_Z_FROM_ZERO | UNPROJECT_FLOAT_DEPTH'
    : 'UNPROJECT_STANDARD_DEPTH | UNPROJECT_NDC_Z_FROM_MINUS_ONE | UNPROJECT_24_BIT_DEPTH';
  /** @type {(call: string, image?: THREE.Texture | null, shrink?: number) => Float32Array} */
  const read = (call, image = null, shrink = 0) => {
    const material = new THREE.RawShaderMaterial({
      glslVersion: THREE.GLSL3,
      uniforms: { depths: { value: depthTexture }, image: { value: image }, projection: { value: camera.projectionMatrix } },
      vertexShader: 'in vec3 position; void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }',
      fragmentShader: `${glsl}
        uniform sampler2D depths, image;
        uniform mat4 projection;
        out vec4 result;
        void main() {
          UnprojectCamera camera = unproject_camera(projection, ${conventions} | UNPROJECT_NDC_Y_WITH_ROWS);
          ivec2 pixel = ivec2(gl_FragCoord.xy);
          result = ${call};
        }`,
    });
    const target = new THREE.WebGLRenderTarget(width >> shrink, height >> shrink, { type: THREE.FloatType });
    const values = new Float32Array(4 * target.width * target.height);
    renderer.setRenderTarget(target);
    new FullScreenQuad(material).render(renderer);
    renderer.readRenderTargetPixels(target, 0, 0, target.width, target.height, values);
    return values;
  };
  /** @param {ConstructorParameters<typeof DepthNormals>[0]} options */
  const fromModule = (options) => {
    const normals = new DepthNormals({ type: THREE.FloatType, packed: false, ...options });
    normals.render(renderer, depthTexture, camera);
    return read('texelFetch(image, pixel, 0)', normals.texture, options?.resolutionScale ? 1 : 0);
  };

  results.depth = read('texelFetch(depths, pixel, 0).rrrr');
  for (const output of OUTPUTS) results[output] = fromModule({ output });
  capture.checkHalfResolution(fromModule({ resolutionScale: 0.5 }));
  await capture.save(false, (depth) => (camera.far + 1) ** depth - 1);

  if (name === 'perspective' || name === 'reversed') {
    capture.engine = 'WebGL 2, unproject.glsl';
    for (const output of OUTPUTS) results[output] = read(`vec4(unproject_${output}(depths, camera, pixel), 0.0)`);
    await capture.save(false);
  }
  renderer.dispose();
}
