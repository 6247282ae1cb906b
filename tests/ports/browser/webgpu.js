// unproject.wgsl, on plain WebGPU. Only the matrices are three.js's.

import * as THREE from 'three';
import { Capture, OUTPUTS, triangles } from './capture.js';

const wgsl = await (await fetch('/ports/wgsl/unproject.wgsl')).text();
const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
if (!device) throw new Error('this browser has no WebGPU');

const { VERTEX, COPY_DST, MAP_READ } = GPUBufferUsage;
const vertices = device.createBuffer({ size: triangles.byteLength, usage: VERTEX | COPY_DST });
device.queue.writeBuffer(vertices, 0, triangles);

for (const name of ['reversed', 'orthographic', 'reversed, in a viewport']) {
  const capture = new Capture('WebGPU, unproject.wgsl', name);
  const { camera, width, height, results } = capture;
  const isReversed = capture.is('reversed');
  Object.assign(camera, { coordinateSystem: THREE.WebGPUCoordinateSystem, _reversedDepth: isReversed });
  camera.updateProjectionMatrix();
  const conventions = isReversed ? 'UNPROJECT_REVERSED_DEPTH | UNPROJECT_FLOAT_DEPTH' : 'UNPROJECT_STANDARD_DEPTH | UNPROJECT_24_BIT_DEPTH';
  const header = `${wgsl}
    const projection = mat4x4f(${camera.projectionMatrix.elements});
    const view = mat4x4f(${camera.matrixWorldInverse.elements});`;

  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
  const [left, top] = capture.is('viewport') ? [37, 11] : [0, 0];
  const size = [width + 3 * left, height + 3 * top];
  /** @param {GPUTextureFormat} format */
  const texture = (format) => device.createTexture({ format, size, usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC });
  const depths = texture(isReversed ? 'depth32float' : 'depth24plus');

  /** @type {(code: string, isScene: boolean) => GPUTexture} */
  const draw = (code, isScene) => {
    const [module, target] = [device.createShaderModule({ code: header + code }), texture('rgba32float')];
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module, buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }] },
      fragment: { module, targets: [{ format: target.format }] },
      depthStencil: isScene ? { format: depths.format, depthWriteEnabled: true, depthCompare: isReversed ? 'greater' : 'less' } : undefined,
    });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target, loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: isScene ? { view: depths, depthClearValue: isReversed ? 0 : 1, depthLoadOp: 'clear', depthStoreOp: 'store' } : undefined,
    });
    const entries = [{ binding: 0, resource: depths }];
    if (!isScene) pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.setViewport(left, top, width, height, 0, 1);
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, vertices);
    pass.draw(isScene ? triangles.length / 3 : 3);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return target;
  };
  /** @param {string} call */
  const evaluate = (call) => {
    const code = `
      @group(0) @binding(0) var depths: texture_depth_2d;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(4.0 * vec2f(vec2u(i & 1u, i >> 1u)) - 1.0, 0.0, 1.0);
      }
      @fragment fn shade(@builtin(position) frag_coord: vec4f) -> @location(0) vec4f {
        var camera = unproject_camera(projection, ${conventions} | UNPROJECT_NDC_Z_FROM_ZERO | UNPROJECT_NDC_Y_AGAINST_ROWS);
        ${capture.is('viewport') ? `camera = unproject_viewport(camera, vec2i(${left}, ${top}), vec2i(${width}, ${height}));` : ''}
        let pixel = vec2i(frag_coord.xy);
        return ${call};
      }`;
    return draw(code, false);
  };
  /** @param {GPUTexture} texture */
  const read = async (texture) => {
    const buffer = device.createBuffer({ size: 16 * width * height, usage: COPY_DST | MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture, origin: [left, top] }, { buffer, bytesPerRow: 16 * width }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    return new Float32Array(buffer.getMappedRange());
  };

  const scene = `
    @vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f {
      return projection * view * vec4f(position, 1.0);
    }
    @fragment fn shade() -> @location(0) vec4f { return vec4f(); }`;
  draw(scene, true);
  results.depth = await read(evaluate('vec4f(textureLoad(depths, pixel, 0))'));
  for (const output of OUTPUTS) results[output] = await read(evaluate(`vec4f(unproject_${output}(depths, camera, pixel), 0.0)`));
  await capture.save(true);
}
