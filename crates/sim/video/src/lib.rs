//! Where each video has got to.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: the World alone keeps a video's time, from the length that
//! the catalog gives. It never loads a video or hears from a decoder, so neither can change a run.

mod describer;
mod player;
mod playing;

use oriel_core::Result;
use oriel_ecs::{FixedUpdate, IntoSystem, Last, Update, World};
use oriel_plugin::Scope;
use oriel_sound::SoundSource;

use self::playing::Projector;
pub use self::{describer::Films, player::VideoPlayer};

/// Adds `VideoPlayer`. It needs the plugin of sound.
pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.world().register::<VideoPlayer>()?;
    scope.on_remove::<VideoPlayer>(|_, entity, commands| {
        commands.run(move |world| {
            if world.has::<SoundSource>(entity) && !world.has::<VideoPlayer>(entity) {
                world.get_mut::<SoundSource>(entity)?.playing = false;
            }
            Ok(())
        });
    })?;
    let (mut stepping, mut settling) = (Projector::new(scope.world())?, Projector::new(scope.world())?);
    let advance = move |world: &mut World| stepping.advance(world);
    let settle = move |world: &mut World| settling.settle(world);
    scope.system(FixedUpdate, advance.named("video").in_set(Last).before("sound"))?;
    scope.system(Update, settle.named("video").in_set(Last).before("sound"))
}
