//! The matrix that propagation, publishing and skinning work in: twelve numbers, as a frame carries them.
//!
//! Invariant: lanes only add and multiply, in the order that scalar code would, so every host gets the same bits. All
//! of it is inlined by force, because a download is compiled for size.

use oriel_core::math::Affine3A;
use wide::f32x4;

use crate::Transform;

/// The X, Y and Z axes, then the position.
pub type Columns = [f32; 12];

/// Moves nothing.
pub const IDENTITY: Columns = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];

/// The same, for all that is not in a hot loop.
#[inline]
pub fn affine(columns: &Columns) -> Affine3A {
    Affine3A::from_cols_array(columns)
}

/// A copy by lanes, where WebAssembly that is compiled for size would call out to copy the whole.
#[inline(always)]
pub(crate) fn copied(it: &Columns) -> Columns {
    let (a, b, c) = (lanes(it, 0).to_array(), lanes(it, 4).to_array(), lanes(it, 8).to_array());
    [a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], c[0], c[1], c[2], c[3]]
}

/// Parent from local.
#[inline(always)]
pub fn compose(Transform { position, rotation, scale }: &Transform) -> Columns {
    let (x, y, z, w) = (rotation.x, rotation.y, rotation.z, rotation.w);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        (1.0 - (yy + zz)) * scale.x,
        (xy + wz) * scale.x,
        (xz - wy) * scale.x,
        (xy - wz) * scale.y,
        (1.0 - (xx + zz)) * scale.y,
        (yz + wx) * scale.y,
        (xz + wy) * scale.z,
        (yz - wx) * scale.z,
        (1.0 - (xx + yy)) * scale.z,
        position.x,
        position.y,
        position.z,
    ]
}

#[inline(always)]
fn lanes(it: &Columns, first: usize) -> f32x4 {
    f32x4::from_array([it[first], it[first + 1], it[first + 2], it[first + 3]])
}

/// The last lane means nothing.
#[inline(always)]
fn turned(by: &Columns, of: &Columns, first: usize) -> f32x4 {
    lanes(by, 0) * f32x4::splat(of[first])
        + lanes(by, 3) * f32x4::splat(of[first + 1])
        + lanes(by, 6) * f32x4::splat(of[first + 2])
}

/// `inner`, and then `outer`.
#[inline(always)]
pub fn product(outer: &Columns, inner: &Columns) -> Columns {
    let (x, y, z) =
        (turned(outer, inner, 0).to_array(), turned(outer, inner, 3).to_array(), turned(outer, inner, 6).to_array());
    let at = (turned(outer, inner, 9) + f32x4::from_array([outer[9], outer[10], outer[11], 0.0])).to_array();
    [x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2], at[0], at[1], at[2]]
}

/// Whether all of its numbers are finite, and their sum too.
#[inline(always)]
pub fn is_finite(it: &Columns) -> bool {
    let sum = (lanes(it, 0) + lanes(it, 4) + lanes(it, 8)).to_array();
    ((sum[0] + sum[1]) + (sum[2] + sum[3])).abs() < f32::INFINITY
}

/// Whether they are equal, without a branch for each number.
#[inline(always)]
pub(crate) fn same(a: &Columns, b: &Columns) -> bool {
    (lanes(a, 0).simd_eq(lanes(b, 0)) & lanes(a, 4).simd_eq(lanes(b, 4)) & lanes(a, 8).simd_eq(lanes(b, 8))).all()
}

/// The straight way between two, unless an axis moves by over a tenth of its length. Below that, it is within 0.2% of
/// turning.
#[inline(always)]
pub(crate) fn chord(from: &Columns, to: &Columns, fraction: f32) -> Option<Columns> {
    #[inline(always)]
    fn is_near(from: f32x4, to: f32x4) -> bool {
        let slack = (from * from * f32x4::splat(0.01) - (to - from) * (to - from)).to_array();
        slack[0] + slack[1] + slack[2] >= 0.0
    }
    #[inline(always)]
    fn part(from: &Columns, to: &Columns, first: usize, fraction: f32) -> [f32; 4] {
        (lanes(from, first) + (lanes(to, first) - lanes(from, first)) * f32x4::splat(fraction)).to_array()
    }
    if !(is_near(lanes(from, 0), lanes(to, 0))
        && is_near(lanes(from, 3), lanes(to, 3))
        && is_near(lanes(from, 6), lanes(to, 6)))
    {
        return None;
    }
    let (a, b, c) = (part(from, to, 0, fraction), part(from, to, 4, fraction), part(from, to, 8, fraction));
    Some([a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], c[0], c[1], c[2], c[3]])
}
