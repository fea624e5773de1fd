//! Math that gives the same bits on every platform.
//!
//! `f32::sin` and its relatives call the platform's library, whose last bit differs between a desktop and a
//! browser. Simulation code calls the functions here instead.

pub use glam::{
    Affine3A, EulerRot, IVec2, IVec3, Mat3, Mat4, Quat, UVec2, UVec3, Vec2, Vec3, Vec4, ivec2, ivec3, uvec2, uvec3,
    vec2, vec3, vec4,
};
pub use libm::{
    acosf as acos, asinf as asin, atan2f as atan2, atanf as atan, cosf as cos, exp2f as exp2, expf as exp,
    log2f as log2, logf as ln, powf as pow, sinf as sin, tanf as tan,
};
