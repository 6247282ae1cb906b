import * as THREE from 'three';
import { Pass } from 'three/addons/postprocessing/Pass.js';
export declare class DepthOutlinePass extends Pass {
    #private;
    color: THREE.Color;
    width: number;
    creaseAngle: number;
    /**
     * Each option is also a property, which may be changed between frames.
     * @param {import('./DepthNormalsPass.js').DepthNormalsPass} scenePass An earlier pass of the same composer.
     * @param {object} [options]
     * @param {THREE.ColorRepresentation} [options.color]
     * @param {number} [options.width] In pixels of the composer's buffers, from 1 to 8.
     * @param {number} [options.creaseAngle] Faces that meet at more degrees than this get a line.
     */
    constructor(scenePass: import('./DepthNormalsPass.js').DepthNormalsPass, { color, width, creaseAngle }?: {
        color?: THREE.ColorRepresentation;
        width?: number;
        creaseAngle?: number;
    });
    /** @type {Pass['render']} */
    render(renderer: THREE.WebGLRenderer, writeBuffer: THREE.WebGLRenderTarget<THREE.Texture<unknown, THREE.TextureEventMap>>, readBuffer: THREE.WebGLRenderTarget<THREE.Texture<unknown, THREE.TextureEventMap>>): void;
    dispose(): void;
}
