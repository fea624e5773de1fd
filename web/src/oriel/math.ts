/**
 * Vectors, rotations, matrices and colours. Invariant: they use only arithmetic that is exact by standard and the engine's own
 * functions, so every host gets the same bits. A method returns a new value, unless its name starts with `set`.
 */
export { Color } from './math/color.js';
export { Mat3, Mat4 } from './math/matrices.js';
export { Quat } from './math/quat.js';
export { clamp, Vec2, Vec3, Vec4, vec2, vec3, vec4 } from './math/vectors.js';
