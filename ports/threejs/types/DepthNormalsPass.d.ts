import * as THREE from 'three';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { DepthNormals } from './DepthNormals.js';
export declare class DepthNormalsPass extends RenderPass {
    #private;
    /** @readonly */
    readonly normals: DepthNormals;
    /**
     * @param {THREE.Scene} scene
     * @param {import('./DepthNormals.js').Camera} camera
     * @param {import('./DepthNormals.js').Options} [options]
     */
    constructor(scene: THREE.Scene, camera: import('./DepthNormals.js').Camera, options?: import('./DepthNormals.js').Options);
    /** As that of a DepthNormals. */
    get texture(): THREE.Texture<unknown, THREE.TextureEventMap>;
    /** A copy of depth as it is stored, in the red channel. A shader reads it as it would a DepthTexture. */
    get depthTexture(): THREE.DepthTexture;
    /** @type {RenderPass['render']} */
    render(renderer: THREE.WebGLRenderer, writeBuffer: THREE.WebGLRenderTarget<THREE.Texture<unknown, THREE.TextureEventMap>>, readBuffer: THREE.WebGLRenderTarget<THREE.Texture<unknown, THREE.TextureEventMap>>, deltaTime: number, maskActive: boolean): void;
    dispose(): void;
}
