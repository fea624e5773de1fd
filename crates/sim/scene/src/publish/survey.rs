//! What ties a picture back to the Worlds: which entity each slot is, and an eye that is not the game's.

use oriel_core::math::Vec3;
use oriel_ecs::{Entity, Resource, World};

use crate::add_descendants;

/// A camera for looking at a game. It is in no World, so it changes no hash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observer {
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at. Its clip range follows from how far that is.
    pub target: Vec3,
    /// Its full vertical angle.
    pub fov_degrees: f32,
    /// The full height that it sees, if it is orthographic.
    pub height: Option<f32>,
    /// Its exposure, if that is not the game's.
    pub ev100: Option<f32>,
    /// Whether the game's UI is left out of its pictures.
    pub hides_ui: bool,
}

/// The subtrees that tools have had outlined, each with who asked. It has no schema, so no hash or snapshot holds it.
#[derive(Default)]
pub struct Highlights(pub Vec<(u64, Entity)>);

impl Resource for Highlights {}

impl Highlights {
    /// Those of a World.
    pub fn of(world: &World) -> &[(u64, Entity)] {
        world.has_resource::<Self>().then(|| world.resource::<Self>().ok()).flatten().map_or(&[], |own| &own.0)
    }

    /// Every entity of a World's highlighted subtrees.
    pub fn members(world: &World) -> Vec<Entity> {
        let roots = Self::of(world).iter().map(|it| it.1);
        let mut members = Vec::from_iter(roots.filter(|&root| world.contains(root)));
        add_descendants(world, &mut members);
        members
    }
}

/// What is drawn in one slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occupant {
    /// Its World's place in the App.
    pub world: u32,
    /// The entity, or none for an empty slot.
    pub entity: Entity,
    /// Which row of its `Instances`, or 0.
    pub row: u32,
}
