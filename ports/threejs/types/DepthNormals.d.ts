import * as THREE from 'three';
export type Camera = THREE.PerspectiveCamera | THREE.OrthographicCamera;
export type Options = {
    /**
     * An estimator of normals, or 'position'.
     */
    output?: 'extrapolate' | 'star' | 'refined' | 'position';
    /**
     * 0.5 gives half resolution, from depth at full resolution.
     */
    resolutionScale?: number;
    /**
     * Of the result. Positions deserve FloatType.
     */
    type?: THREE.TextureDataType;
    /**
     * False gives normals from -1 to 1. Positions are never packed.
     */
    packed?: boolean;
};
export declare class DepthNormals {
    #private;
    /** @readonly */
    readonly options: Readonly<{
        output: "extrapolate" | "position" | "refined" | "star";
        resolutionScale: number;
        type: THREE.TextureDataType;
        packed: boolean;
    }>;
    /** @readonly Those of `depthShader`, for another shader that starts with it. */
    readonly uniforms: {
        depths: THREE.Uniform<THREE.Texture<any, THREE.TextureEventMap> | null>;
        rows: THREE.Uniform<THREE.Matrix4>;
        sky_depth: THREE.Uniform<number>;
        depth_step: THREE.Uniform<THREE.Vector3>;
        log2_far: THREE.Uniform<number>;
        resolution_scale: THREE.Uniform<number>;
    };
    /** @param {Options} [options] */
    constructor({ output, resolutionScale, type, packed }?: Options);
    get texture(): THREE.Texture<unknown, THREE.TextureEventMap>;
    /**
     * Call it after the scene is drawn. It leaves the renderer's target as it was.
     * @param {THREE.WebGLRenderer} renderer
     * @param {THREE.DepthTexture} depthTexture
     * @param {Camera} camera
     */
    render(renderer: THREE.WebGLRenderer, depthTexture: THREE.DepthTexture, camera: Camera): void;
    dispose(): void;
}
/** @type {string} */
export declare const depthShader: string;
