// What the pages share: the scene, the cameras, and captures as capture.rs describes them.

import * as THREE from 'three';

export const OUTPUTS = /** @type {const} */ (['position', 'extrapolate', 'star', 'refined']);

export const triangles = new Float32Array(await (await fetch('/triangles')).arrayBuffer());
const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(triangles, 3));
export const scene = new THREE.Scene().add(new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ side: THREE.DoubleSide })));

/** One camera's view, and the results for it. */
export class Capture {
  /** @type {Record<string, Float32Array>} Four floats a pixel. */
  results = {};

  /**
   * @param {string} engine
   * @param {string} name It says if the camera is orthographic or off-centre, and how depth is stored.
   */
  constructor(engine, name) {
    this.engine = engine;
    /** @type {string} */
    this.name = name;
    this.width = name.includes('off-centre') ? 321 : 640;
    this.height = name.includes('off-centre') ? 181 : 360;
    this.camera = this.is('orthographic')
      ? new THREE.OrthographicCamera(-4 / 3, 4 / 3, 0.75, -0.75, 0.1, 100)
      : new THREE.PerspectiveCamera(50, 640 / 360, 0.1, 100);
    if (this.is('off-centre')) this.camera.setViewOffset(640, 360, 230, 70, this.width, this.height);
    this.camera.position.set(0.6, 0.45, 0.8).setLength(1.8);
    this.camera.lookAt(0, 0, 0);
    this.camera.updateMatrixWorld();
  }

  /** @param {string} word */
  is(word) {
    return this.name.includes(word);
  }

  /**
   * Fails unless `half` holds every other pixel of every other row of `star`.
   * @param {Float32Array} half
   */
  checkHalfResolution(half) {
    const width = this.width >> 1;
    const full = (i = 0) => 8 * (Math.floor(i / 4 / width) * this.width + ((i >> 2) % width)) + (i % 4);
    const isRight = half.every((value, i) => Math.abs(value - this.results.star[full(i)]) < 1e-4);
    if (!isRight || half.length !== 4 * width * (this.height >> 1)) throw new Error(`${this.name}: half resolution`);
  }

  /**
   * @param {boolean} isTopFirst
   * @param {(depth: number) => number} eyeDepth What a logarithmic depth stands for.
   */
  async save(isTopFirst, eyeDepth = () => NaN) {
    const { camera, results } = this;
    const projection = camera.projectionMatrix.toArray().map((x, i) => (isTopFirst && i % 4 === 1 ? -x : x));
    let options = `--depth-format ${this.is('reversed') ? 'd32' : 'd24'}`;
    if (this.is('logarithmic')) {
      results.depth = results.depth.map((depth) => (depth === 1 ? 0 : camera.near / eyeDepth(depth)));
      [projection[10], projection[14], options] = [0, camera.near, ''];
    } else if (camera.coordinateSystem === THREE.WebGLCoordinateSystem && !this.is('reversed')) {
      options += ' --ndc gl';
    }
    const description = {
      engine: this.engine,
      setting: this.name,
      size: [this.width, this.height],
      projection: projection.map(Math.fround),
      view: camera.matrixWorldInverse.elements,
      options,
      depth: this.is('logarithmic') ? 'logarithmic' : 'plain',
    };
    /** @type {(extension: string, body: BodyInit) => Promise<Response>} */
    const put = (extension, body) => fetch(`/${this.engine} ${this.name}.${extension}`, { method: 'PUT', body });
    for (const [name, values] of Object.entries(results)) {
      await put(name, new Blob([values.filter((_, i) => i % 4 < 3)]));
    }
    await put('json', JSON.stringify(description));
  }
}
