import * as THREE from 'three/webgpu';
export type Float = THREE.Node<'float'>;
export type Vec2 = THREE.Node<'vec2'>;
export type Camera = THREE.PerspectiveCamera | THREE.OrthographicCamera;
export type Taps = (x: number, y: number) => Float;
export type Depth = ReturnType<typeof describeDepth>;
/** @typedef {THREE.Node<'float'>} Float */
/** @typedef {THREE.Node<'vec2'>} Vec2 */
/** @typedef {THREE.PerspectiveCamera | THREE.OrthographicCamera} Camera */
/** @typedef {(x: number, y: number) => Float} Taps The depth at an offset from a pixel. */
/** @typedef {ReturnType<typeof describeDepth>} Depth */
declare const ESTIMATORS: {
    extrapolate: string;
    star: string;
    refined: string;
};
/**
 * @param {THREE.TextureNode} depthNode
 * @param {Camera} camera
 * @param {object} [options]
 * @param {keyof typeof ESTIMATORS | 'position'} [options.output] An estimator of normals, or 'position'.
 * @param {number} [options.resolutionScale] 0.5 gives half resolution, from depth at full resolution.
 * @param {THREE.TextureDataType} [options.type] Of the result. Positions deserve FloatType.
 */
export declare function depthNormals(depthNode: THREE.TextureNode, camera: Camera, options?: {
    output?: keyof typeof ESTIMATORS | 'position';
    resolutionScale?: number;
    type?: THREE.TextureDataType;
}): THREE.RTTNode;
/**
 * All that depends on the renderer's conventions.
 * @param {THREE.Renderer} renderer
 * @param {THREE.TextureNode} depthNode
 * @param {Camera} camera
 * @param {Float} resolutionScale
 */
declare function describeDepth(renderer: THREE.Renderer, depthNode: THREE.TextureNode, camera: Camera, resolutionScale: Float): {
    taps: Taps;
    sky: number;
    isLogarithmic: boolean;
    depthStep: (depth: Float) => THREE.Node<"float">;
    gradients: THREE.VarNode<"vec4", THREE.Node<"vec4">>[];
};
export {};
