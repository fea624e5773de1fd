//! A path as it is saved.
//!
//! Invariant: its [`Curve`] is no state. It follows from the component and its place, and is kept until either changes.

use std::sync::Arc;

use oriel_core::{
    Result, SortedMap, codes,
    math::{Affine3A, Vec3},
};
use oriel_ecs::{Component, Entity, Resource, World};
use oriel_scene::{GlobalTransform, Hierarchy, Transform};

use crate::Curve;

/// A line through points, which things can follow or bend along. It moves with its entity.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(requires(Transform), builders)]
#[non_exhaustive]
pub struct Path {
    /// What it passes through, in its entity's space: 2 to 10,000 of them.
    #[field(unit = "m")]
    pub points: Vec<Vec3>,
    /// Whether it curves through them. If not, it goes straight from each to the next.
    pub smooth: bool,
    /// Whether it goes on from the last point to the first.
    pub closed: bool,
    /// How far it is rolled at each point, clockwise as seen along it. Empty for none.
    #[field(unit = "rad")]
    pub twists: Vec<f32>,
    /// Which way is up where it starts, before any twist.
    pub up: Vec3,
    /// Whether that stays up all along it, as on a road. If not, it is carried round each bend, as through a loop.
    pub upright: bool,
}

impl Default for Path {
    fn default() -> Self {
        Self { points: Vec::new(), smooth: true, closed: false, twists: Vec::new(), up: Vec3::Y, upright: true }
    }
}

impl Path {
    /// A smooth, open path through these points.
    pub fn new(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self { points: points.into_iter().collect(), ..Self::default() }
    }
}

impl Curve {
    /// Measures an entity's [`Path`], where that is now. [`curve_of`] keeps the result.
    #[doc(hidden)]
    pub fn of(world: &World, entity: Entity) -> Result<Self> {
        let measured = Self::new(world.get(entity)?, &place(world, entity));
        measured.map_err(|wanted| codes::InvalidPath { entity: world.path(entity), wanted: wanted.into() }.into())
    }
}

#[derive(Default)]
struct Curves {
    kept: SortedMap<Entity, (Path, Affine3A, Arc<Curve>)>,
    /// How many were left when those of dead entities were last dropped.
    swept: usize,
}

impl Resource for Curves {}

fn place(world: &World, entity: Entity) -> Affine3A {
    world.try_get::<GlobalTransform>(entity).map_or(Affine3A::IDENTITY, GlobalTransform::matrix)
}

/// An entity's [`Path`] in the world's space. It is measured again only if it has changed or moved.
pub fn curve_of(world: &mut World, entity: Entity) -> Result<Arc<Curve>> {
    let (path, matrix) = (world.get::<Path>(entity)?, place(world, entity));
    if world.has_resource::<Curves>()
        && let Some((then, there, curve)) = world.resource::<Curves>()?.kept.get(&entity)
        && (then, there) == (path, &matrix)
    {
        return Ok(curve.clone());
    }
    let (path, curve) = (path.clone(), Arc::new(Curve::of(world, entity)?));
    let mut curves = world.remove_resource::<Curves>().unwrap_or_default();
    if curves.kept.len() > curves.swept * 2 {
        curves.kept.retain(|&entity, _| world.has::<Path>(entity));
        curves.swept = curves.kept.len();
    }
    curves.kept.insert(entity, (path, matrix, curve.clone()));
    world.try_insert_resource(curves).map(|()| curve)
}
