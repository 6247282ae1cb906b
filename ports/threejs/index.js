export { DepthNormals } from './DepthNormals.js';
export { DepthNormalsPass } from './DepthNormalsPass.js';
export { DepthOutlinePass } from './DepthOutlinePass.js';
