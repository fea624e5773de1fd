//! Sprites and tile maps: their components, animation and colliders, and the frames that describe them.
//!
//! Internal to Oriel: games use the `oriel` crate. A map is a scene, so all of it that can change is in components.

mod animate;
mod atlases;
mod colliders;
mod components;
mod describe;
mod outline;

use oriel_core::{Result, lean::may_meet};
use oriel_plugin::Scope;

pub use self::{
    atlases::{Atlases, load_named},
    components::*,
    describe::Sprites,
};

/// The set of the system that plays clips, in `FixedUpdate`.
pub const SPRITES: &str = "sprites";

/// Whether this build may meet a sprite or a tile.
pub const USED: bool = may_meet(oriel_frame::sprites::NAMES);

/// Adds the components and their systems. It comes before physics, which then has this step's tiles.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    let world = scope.world();
    world.register::<Sprite>()?;
    world.register::<Parallax>()?;
    world.register::<TileLayer>()?;
    world.register::<MapObject>()?;
    let atlases = Atlases::new(world)?;
    scope.resource(atlases)?;
    animate::plugin(scope)?;
    if const { may_meet(&["TileCollider"]) } {
        colliders::plugin(scope)?;
    }
    Ok(())
}
