//! What ties a picture back to the Worlds: which entity each slot is, and an eye that is not the game's.

use oriel_core::math::Vec3;
use oriel_ecs::Entity;

/// A camera for looking at a game. It is in no World, so it changes no hash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observer {
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at. Its clip range follows from how far that is.
    pub target: Vec3,
    /// Its full vertical angle.
    pub fov_degrees: f32,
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
