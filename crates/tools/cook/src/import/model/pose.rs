//! A node's place, as a `Transform` holds it.

use oriel_core::{
    Value, json,
    math::{Mat3, Mat4, Quat, Vec3, Vec4},
};

use crate::geometry::numbers;

/// A node's place in its parent.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// An axis that is scaled to nothing has no direction, so it is chosen to fit the others.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        let mirror = Vec3::new(if Mat3::from_mat4(matrix).determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let mut axes = [0, 1, 2].map(|axis| columns[axis].normalize_or_zero() * mirror[axis]);
        for axis in 0..3 {
            let (next, last) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            if axes[axis] == Vec3::ZERO {
                let across = (next + last).try_normalize().map_or(Vec3::X, |other| other.any_orthonormal_vector());
                axes[axis] = next.cross(last).normalize_or(across);
            }
        }
        let rotation = unit(Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).into());
        Self { position: matrix.w_axis.truncate(), rotation, scale: Vec3::from(columns.map(Vec3::length)) * mirror }
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    pub fn to_value(self) -> Value {
        let (position, scale) = (numbers(self.position.to_array()), numbers(self.scale.to_array()));
        json!({ "position": position, "rotation": numbers(self.rotation.to_array()), "scale": scale })
    }
}

/// The rotation nearest to four numbers.
pub fn unit(parts: [f32; 4]) -> Quat {
    Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
