//! Where things are.

use oriel_core::math::{Affine3A, Mat3, Quat, Vec3};
use oriel_ecs::Component;

use crate::columns::{self, Columns};

/// An entity's place, relative to its parent. Right-handed, with +Y up and -Z forward.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(requires(GlobalTransform), builders)]
#[non_exhaustive]
pub struct Transform {
    /// Where it is.
    #[field(unit = "m")]
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Its size along each of its own axes. A negative one mirrors it.
    pub scale: Vec3,
}

/// An entity's place in the world, worked out from its `Transform` and its ancestors' before and after each fixed
/// step, and after `Startup` and `Update`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct GlobalTransform {
    /// World from local, as columns: the X, Y and Z axes, then the position.
    #[field(derived)]
    pub(crate) matrix: Columns,
}

impl Default for GlobalTransform {
    fn default() -> Self {
        Self { matrix: columns::IDENTITY }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// At a position, neither turned nor scaled.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The same, turned so that it faces `target`.
    #[must_use]
    pub fn looking_at(mut self, target: Vec3) -> Self {
        self.look_at(target);
        self
    }

    /// Turns its -Z towards `target`, keeping +Y up. Looking straight down, the top of the picture is -Z.
    pub fn look_at(&mut self, target: Vec3) {
        let Some(back) = (self.position - target).try_normalize() else { return };
        let right = Vec3::Y.cross(back).try_normalize().unwrap_or(Vec3::X);
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// Turns it further, about its parent's axes.
    #[inline(always)]
    pub fn rotate(&mut self, turn: Quat) {
        // Written out, because in WebAssembly glam's product is a call and its square root is done in software.
        let own = self.rotation;
        let x = turn.w * own.x + turn.x * own.w + turn.y * own.z - turn.z * own.y;
        let y = turn.w * own.y - turn.x * own.z + turn.y * own.w + turn.z * own.x;
        let z = turn.w * own.z + turn.x * own.y - turn.y * own.x + turn.z * own.w;
        let w = turn.w * own.w - turn.x * own.x - turn.y * own.y - turn.z * own.z;
        // Without normalising, thousands of small turns would slowly scale it.
        let scale = 1.0 / (x * x + y * y + z * z + w * w).sqrt();
        self.rotation = Quat::from_xyzw(x * scale, y * scale, z * scale, w * scale);
    }

    /// Turns it about its parent's X axis, in radians.
    #[inline]
    pub fn rotate_x(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_x(angle));
    }

    /// Turns it about its parent's Y axis, in radians.
    #[inline]
    pub fn rotate_y(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_y(angle));
    }

    /// Turns it about its parent's Z axis, in radians.
    #[inline]
    pub fn rotate_z(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_z(angle));
    }

    /// Its -Z axis.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Its +X axis.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Its +Y axis.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Parent from local.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        columns::affine(&columns::compose(self))
    }
}

impl GlobalTransform {
    /// World from local.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        columns::affine(&self.matrix)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn columns(&self) -> &Columns {
        &self.matrix
    }

    /// Where it is in the world.
    #[inline]
    pub fn position(&self) -> Vec3 {
        Vec3::new(self.matrix[9], self.matrix[10], self.matrix[11])
    }

    /// How it is turned in the world.
    pub fn rotation(&self) -> Quat {
        rotation_of(&self.matrix())
    }

    /// Its -Z axis in the world, of unit length.
    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// Likewise its +X axis.
    pub fn right(&self) -> Vec3 {
        self.rotation() * Vec3::X
    }

    /// Likewise its +Y axis.
    pub fn up(&self) -> Vec3 {
        self.rotation() * Vec3::Y
    }
}

/// The rotation that keeps a matrix's Z axis, and its Y axis as far as it can, whatever its scale and shear.
pub(crate) fn rotation_of(matrix: &Affine3A) -> Quat {
    let back = Vec3::from(matrix.z_axis).try_normalize().unwrap_or(Vec3::Z);
    let right = Vec3::from(matrix.y_axis).cross(back).try_normalize().unwrap_or(back.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
}
