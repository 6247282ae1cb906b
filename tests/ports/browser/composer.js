// The two passes in an EffectComposer, and with GTAOPass in the releases that have it.

import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { FullScreenQuad } from 'three/addons/postprocessing/Pass.js';
import { DepthNormals, DepthNormalsPass, DepthOutlinePass } from '../../../ports/threejs/index.js';

const [WIDTH, HEIGHT] = [320, 180];
const revision = Number(THREE.REVISION);

/** @type {(isRight: boolean, fault: string) => void} */
function expect(isRight, fault) {
  if (!isRight) console.error(`r${revision}: ${fault}`);
}

/** A box on a floor. @param {THREE.WebGLRendererParameters} [parameters] */
function stage(parameters) {
  const renderer = new THREE.WebGLRenderer(parameters);
  renderer.setSize(WIDTH, HEIGHT);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(10, 10).rotateX(-Math.PI / 2));
  const box = new THREE.Mesh(new THREE.BoxGeometry().translate(0, 0.5, 0));
  const scene = new THREE.Scene().add(floor, box);
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 2000);
  camera.position.set(0, 3, 4);
  camera.lookAt(0, 0.4, 0);
  return { renderer, scene, camera, floor, box };
}

/** @type {(renderer: THREE.WebGLRenderer, texture: THREE.Texture) => Float32Array} */
function read(renderer, texture) {
  const { width, height } = /** @type {{ width: number, height: number }} */ (texture.image);
  const material = new THREE.ShaderMaterial({
    uniforms: { image: { value: texture } },
    vertexShader: 'void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }',
    fragmentShader: 'uniform sampler2D image; void main() { gl_FragColor = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }',
  });
  const [target, values] = [new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType }), new Float32Array(4 * width * height)];
  renderer.setRenderTarget(target);
  new FullScreenQuad(material).render(renderer);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, values);
  renderer.setRenderTarget(null);
  return values;
}

/** @type {(a: Float32Array, b: Float32Array) => number} In the red channel. */
const meanGap = (a, b) => a.reduce((sum, it, i) => sum + (i % 4 ? 0 : Math.abs(it - b[i])), 0) / (a.length / 4);

/** Each frame has its own depth, though the buffers swap. @param {THREE.RenderTargetOptions} [options] Of the buffers. */
function checkEveryFrame(options) {
  const { renderer, scene, camera, box } = stage();
  const composer = new EffectComposer(renderer, options && new THREE.WebGLRenderTarget(WIDTH, HEIGHT, options));
  const [scenePass, normals] = [new DepthNormalsPass(scene, camera), new DepthNormals()];
  [scenePass, new OutputPass()].forEach((pass) => composer.addPass(pass));
  for (const width of [WIDTH, WIDTH, WIDTH, 201, 201]) {
    box.rotation.y += 0.4;
    composer.setSize(width, HEIGHT);
    composer.render();
    const depthTexture = new THREE.DepthTexture(width, HEIGHT);
    const target = new THREE.WebGLRenderTarget(width, HEIGHT, { depthTexture, samples: options?.samples ?? 0 });
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    normals.render(renderer, depthTexture, camera);
    const gaps = [[scenePass.texture, normals.texture], [scenePass.depthTexture, depthTexture]].map(([a, b]) =>
      meanGap(read(renderer, a), read(renderer, b)));
    expect(gaps[0] < 1e-4 && gaps[1] < 1e-6, `buffers of ${JSON.stringify(options)} give a frame that is off by ${gaps}`);
  }
  renderer.dispose();
}

/** Our normals give the occlusion that GTAOPass gets by drawing the scene again. */
async function checkOcclusion() {
  const { GTAOPass } = await import(`three/addons/postprocessing/${'GTAOPass'}.js`);
  const { renderer, scene, camera } = stage();
  const [theirs, ours] = [false, true].map((isOurs) => {
    const [composer, scenePass] = [new EffectComposer(renderer), new DepthNormalsPass(scene, camera)];
    const gtao = new GTAOPass(scene, camera, WIDTH, HEIGHT);
    if (isOurs) gtao.setGBuffer(scenePass.depthTexture, scenePass.texture);
    [scenePass, gtao, new DepthOutlinePass(scenePass), new OutputPass()].forEach((pass) => composer.addPass(pass));
    composer.render();
    composer.render();
    return read(renderer, gtao.gtaoRenderTarget.texture);
  });
  expect(ours.some((it, i) => i % 4 === 0 && it < 0.8), 'nothing is occluded');
  expect(meanGap(ours, theirs) < 0.002, `the occlusion is off by ${meanGap(ours, theirs)}`);
  renderer.dispose();
}

/** @param {THREE.WebGLRendererParameters} [parameters] */
function checkOutlines(parameters) {
  const { renderer, scene, camera, floor, box } = stage(parameters);
  const [composer, scenePass] = [new EffectComposer(renderer), new DepthNormalsPass(scene, camera)];
  const outline = new DepthOutlinePass(scenePass, { color: 'red' });
  [scenePass, outline].forEach((pass) => composer.addPass(pass));
  composer.renderToScreen = false;
  /** For each column, the lengths of its runs of red. */
  const lines = () => {
    composer.render();
    const colors = read(renderer, composer.readBuffer.texture);
    const mark = (i = 0) => (colors[4 * i] === 1 && colors[4 * i + 1] === 0 ? '#' : ' ');
    const column = (x = 0) => Array.from({ length: HEIGHT }, (_, y) => mark(y * WIDTH + x)).join('');
    return Array.from({ length: WIDTH }, (_, x) => column(x).match(/#+/g)?.map((run) => run.length) ?? []);
  };

  // The floor's far edge, and the box's far edge, front edge and foot.
  for (const [width, creaseAngle, wanted] of /** @type {const} */ ([[1, 40, '1,1,1,1'], [5, 85, '5,5,5,5'], [2, 95, '2,2']])) {
    Object.assign(outline, { width, creaseAngle });
    const found = String(lines()[WIDTH / 2]);
    expect(found === wanted, `${JSON.stringify(parameters)} at ${creaseAngle} degrees gives the lines ${found}`);
  }
  // A plane at a grazing angle has only its horizon.
  Object.assign(outline, { width: 1, creaseAngle: 5 });
  [box.visible, camera.position.y] = [false, 0.2];
  floor.scale.setScalar(100);
  camera.lookAt(-40, 0, -200);
  const marked = lines().filter((runs) => runs.length !== 1 || runs[0] > 2);
  expect(marked.length === 0, `${JSON.stringify(parameters)} gives a plane the lines ${marked[0]}`);
  renderer.dispose();
}

for (const options of [undefined, { stencilBuffer: true }, { samples: 4 }]) checkEveryFrame(options);
if (revision <= 180) await checkOcclusion();
checkOutlines();
checkOutlines({ logarithmicDepthBuffer: true });
if (revision >= 180) checkOutlines({ reversedDepthBuffer: true });
