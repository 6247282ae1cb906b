// DepthNormalsNode.js, on the depth of three.js's WebGPURenderer.

import * as THREE from 'three/webgpu';
import { pass, vec4 } from 'three/tsl';
import { depthNormals } from '../../../ports/threejs/DepthNormalsNode.js';
import { Capture, OUTPUTS, scene } from './capture.js';

for (const name of ['perspective', 'orthographic', 'reversed', 'logarithmic', 'resolution scale', 'off-centre, on WebGL 2']) {
  const capture = new Capture('three.js, WebGPURenderer', name);
  const { camera, width, height, results } = capture;
  const renderer = await new THREE.WebGPURenderer({
    reversedDepthBuffer: capture.is('reversed'),
    logarithmicDepthBuffer: capture.is('logarithmic'),
    forceWebGL: capture.is('WebGL'),
  }).init();
  const enlargement = capture.is('resolution scale') ? 2 : 1;
  renderer.setSize(enlargement * width, enlargement * height);

  const drawn = pass(scene, camera);
  drawn.setResolutionScale(1 / enlargement);
  const depth = drawn.getTextureNode('depth');

  /** @type {(node: THREE.Node, shrink?: number) => Promise<Float32Array>} With the top row first. */
  const read = async (node, shrink = 0) => {
    const [columns, rows] = [width >> shrink, height >> shrink];
    const target = new THREE.RenderTarget(columns, rows, { type: THREE.FloatType, depthBuffer: false });
    renderer.setRenderTarget(target);
    new THREE.QuadMesh(Object.assign(new THREE.NodeMaterial(), { fragmentNode: node })).render(renderer);
    const values = await renderer.readRenderTargetPixelsAsync(target, 0, 0, columns, rows);
    const fromTop = (row = 0) => (capture.is('WebGL') ? rows - 1 - row : row);
    const at = (i = 0) => values[4 * columns * fromTop(Math.floor(i / 4 / columns)) + (i % (4 * columns))];
    return new Float32Array(values.length).map((_, i) => at(i));
  };

  for (const output of OUTPUTS) results[output] = await read(depthNormals(depth, camera, { output, type: THREE.FloatType }));
  results.depth = await read(vec4(depth.r));
  capture.checkHalfResolution(await read(depthNormals(depth, camera, { resolutionScale: 0.5, type: THREE.FloatType }), 1));
  await capture.save(true, (stored) => camera.near * (camera.far / camera.near) ** stored);
  renderer.dispose();
}
