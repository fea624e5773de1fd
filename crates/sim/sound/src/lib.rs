//! What a World wants heard.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: the World alone decides where each sound has got to, from
//! the length that the catalog gives. It never waits for a clip or hears from a host, so sound cannot change a run.

mod buses;
mod clips;
mod components;
mod conductor;
mod log;
mod playing;
mod space;

use oriel_core::Result;
use oriel_ecs::{FixedUpdate, IntoSystem, Last, Update, World};
use oriel_plugin::Scope;

use self::playing::Queries;
pub use self::{
    buses::is_bus_paused,
    components::{SoundBus, SoundCue, SoundListener, SoundSource},
    conductor::Conductor,
    log::{Played, SoundLog},
    playing::Sound,
};

/// Adds sources, buses, the listener and the `Sound` resource.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.resource(Sound::default())?;
    let world = scope.world();
    world.register::<SoundSource>()?;
    world.register::<SoundListener>()?;
    world.register::<SoundBus>()?;
    let (mut stepping, mut settling) = (Queries::new(world)?, Queries::new(world)?);
    let advance = move |world: &mut World| stepping.lend(world, Sound::advance);
    let settle = move |world: &mut World| settling.lend(world, Sound::settle);
    scope.system(FixedUpdate, advance.named("sound").in_set(Last))?;
    scope.system(Update, settle.named("sound").in_set(Last).after("oriel.propagateLast"))
}
