//! Spans as flat slices of `f32`, which compilers turn into SIMD.
#![allow(unsafe_code)]

use oriel_core::{
    Color,
    math::{Quat, Vec2, Vec3, Vec4},
};

/// A type that is nothing but `f32`s. A component is one if its only field is.
///
/// # Safety
/// It must hold exactly `COUNT` of them, and any values of them must be valid.
#[diagnostic::on_unimplemented(
    note = "a component needs one field only: an f32, a vector, a Color or an array of them"
)]
pub unsafe trait Floats: Sized {
    /// How many.
    const COUNT: usize;
}

macro_rules! floats {
    ($($ty:ident $count:literal)*) => {$(
        // SAFETY: its fields are that many public `f32`s.
        unsafe impl Floats for $ty {
            const COUNT: usize = $count;
        }
    )*};
}
floats!(f32 1 Vec2 2 Vec3 3 Vec4 4 Quat 4 Color 4);

// SAFETY: an array is its items.
unsafe impl<T: Floats, const N: usize> Floats for [T; N] {
    const COUNT: usize = T::COUNT * N;
}

const fn count<T: Floats>(span: &[T]) -> usize {
    const { assert!(size_of::<T>() == T::COUNT * 4 && align_of::<T>() >= 4, "it must have no padding") };
    span.len() * T::COUNT
}

/// The numbers of a span, side by side.
#[inline]
pub fn floats<T: Floats>(span: &[T]) -> &[f32] {
    // SAFETY: the items are that many `f32`s, with no padding.
    unsafe { std::slice::from_raw_parts(span.as_ptr().cast(), count(span)) }
}

/// The numbers of a span, side by side, to write.
#[inline]
pub fn floats_mut<T: Floats>(span: &mut [T]) -> &mut [f32] {
    let count = count(span);
    // SAFETY: the items are that many `f32`s, with no padding, and any values are valid.
    unsafe { std::slice::from_raw_parts_mut(span.as_mut_ptr().cast(), count) }
}
