//! Rapier's shape for a collider.
//!
//! Invariant: every number is checked before Rapier sees it, since Rapier panics on some.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use oriel_core::math::Vec3;
use serde::Serialize;

use super::{
    dim::{self, Collider, Vector, flat, parry::shape::Shape, rapier::SharedShape},
    require,
};
use crate::{ColliderShape, place::FARTHEST};

/// The most triangles, corners or heights of one collider.
pub(super) const MOST_PARTS: u64 = 1 << 22;
/// The least length, in metres.
const SHORTEST: f32 = 1e-4;

/// A shape, and where its centre is on its collider.
pub(super) type Centred = (SharedShape, Vector);

/// The shapes that meshes have given, so that a thousand crates cost one hull.
#[derive(Default)]
pub(super) struct Shared(BTreeMap<u64, (Weak<dyn Shape>, Vector)>);

impl Shared {
    pub fn get_or_make<E>(&mut self, key: u64, make: impl FnOnce() -> Result<Centred, E>) -> Result<Centred, E> {
        if let Some((shape, centre)) = self.0.get(&key).and_then(|(shape, centre)| Some((shape.upgrade()?, *centre))) {
            return Ok((SharedShape(shape), centre));
        }
        if self.0.len().is_power_of_two() {
            self.0.retain(|_, (shape, _)| shape.strong_count() > 0);
        }
        make().inspect(|(shape, centre)| _ = self.0.insert(key, (Arc::downgrade(&shape.0), *centre)))
    }
}

/// FNV-1a of a value's bytes, which are the same on every platform.
pub(super) fn key_of(value: &impl Serialize) -> u64 {
    let bytes = postcard::to_allocvec(value).expect("a key is plain data");
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |key, &byte| (key ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub(super) fn wants_meshes(collider: &Collider) -> bool {
    matches!(collider.shape, ColliderShape::Bounds | ColliderShape::Hull | ColliderShape::Mesh)
        && collider.points.is_empty()
}

/// `geometry` is that of its meshes. A `solid` one gets a hull in place of a surface.
pub(super) fn make(
    collider: &Collider,
    scale: Vec3,
    solid: bool,
    (corners, triangles): (Vec<Vec3>, Vec<[u32; 3]>),
) -> Result<Centred, &'static str> {
    let (stretch, fits) = (flat(scale).abs(), |length: &f32| (SHORTEST..=FARTHEST).contains(length));
    let size = collider.size * stretch;
    let sized = require(&[(size.to_array().iter().all(fits), "a `size` from 0.0001 to 1,000,000 m, once scaled")]);
    let widest = if collider.shape == ColliderShape::Ball { stretch } else { stretch.with_y(0.0) }.max_element();
    let (radius, height) = (collider.radius * widest, collider.height * stretch.y);
    let round = require(&[(fits(&radius), "a `radius` from 0.0001 to 1,000,000 m, once scaled")]);
    let tall = round.and(require(&[(fits(&height), "a `height` from 0.0001 to 1,000,000 m, once scaled")]));
    let shape = match collider.shape {
        ColliderShape::Cuboid => sized.map(|()| dim::cuboid(size / 2.0)),
        ColliderShape::Ball => round.map(|()| SharedShape::ball(radius)),
        ColliderShape::Capsule if height <= 2.0 * radius => tall.map(|()| SharedShape::ball(radius)),
        ColliderShape::Capsule => tall.map(|()| SharedShape::capsule_y(height / 2.0 - radius, radius)),
        ColliderShape::Cylinder | ColliderShape::Cone => {
            tall.and_then(|()| dim::lathed(collider.shape, radius, height))
        }
        ColliderShape::HeightField => {
            let sound = collider.heights.iter().all(|height| (height * size.y).abs() <= FARTHEST);
            sized?;
            require(&[
                (sound, "finite `heights`"),
                (!solid, "another `shape`, since a height field cannot be dynamic"),
            ])?;
            dim::height_field(collider, size)
        }
        ColliderShape::Bounds | ColliderShape::Hull | ColliderShape::Mesh | ColliderShape::Segments => {
            let corners = collider.points.iter().copied().chain(corners.into_iter().map(flat));
            return around(collider.shape, solid, corners.map(|corner| corner * flat(scale)).collect(), triangles);
        }
    };
    shape.map(|shape| (shape, Vector::ZERO))
}

fn around(
    shape: ColliderShape,
    solid: bool,
    corners: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
) -> Result<Centred, &'static str> {
    let (min, max) = corners.iter().fold((Vector::MAX, Vector::MIN), |(min, max), &it| (min.min(it), max.max(it)));
    require(&[
        (!corners.is_empty(), "`points`, a `mesh`, or a `MeshRenderer` at or under its entity"),
        (corners.iter().all(|it| it.abs().cmple(Vector::splat(FARTHEST)).all()), "finite corners within 1,000 km"),
        ((max - min).max_element() >= SHORTEST, "corners that are not all in one place"),
    ])?;
    match shape {
        // A flat mesh still gets a box, a thin one.
        ColliderShape::Bounds => Ok((dim::cuboid(((max - min) / 2.0).max(Vector::splat(1e-3))), (min + max) / 2.0)),
        ColliderShape::Mesh if !solid => Ok((dim::surface(corners, triangles)?, Vector::ZERO)),
        ColliderShape::Segments if !solid => Ok((dim::segments(corners)?, Vector::ZERO)),
        _ => {
            let hull = ((max - min).min_element() >= SHORTEST).then(|| SharedShape::convex_hull(&corners)).flatten();
            let hull = hull.filter(|hull| hull.mass_properties(1.0).inv_mass > 0.0);
            Ok((hull.ok_or("corners that enclose some space, for a hull")?, Vector::ZERO))
        }
    }
}
