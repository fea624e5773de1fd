//! The components of a 3D scene, the rules that hold among them, and the frames that describe them.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of wgpu, windows or the clock.

mod assets;
pub mod columns;
mod components;
mod mobility;
mod motion;
mod propagate;
mod publish;
mod spawn;
mod tree;

use oriel_assets::Catalog;
use oriel_core::Result;
use oriel_plugin::Scope;

pub use self::{
    assets::{AssetChange, AssetEvent, AssetScope, Assets},
    components::*,
    motion::{Poses, drawn_at, interpolate, unsmoothed},
    propagate::propagate,
    publish::{CameraView, Describer, Mirror, Observer, Occupant, Outlines, Publisher, Seen, Shown, views_of},
    publish::{HeldTextures, Highlights, Slots, Watch, fit_to_pixels},
    spawn::{Origin, Spawner},
    tree::{Hierarchy, add_descendants, enabled, invalid, lineage},
};

/// Adds the scene's components and rules, and the assets of a catalog.
pub fn plugin(scope: &mut Scope, catalog: Catalog) -> Result<()> {
    scope.resource(Assets::new(catalog))?;
    // Not through the scope: a World that outlives its App keeps its entities whole.
    let world = scope.world();
    world.register::<Name>()?;
    world.register::<Transform>()?;
    world.register::<Visibility>()?;
    world.register::<Mobility>()?;
    world.register::<SceneInstance>()?;
    world.register::<Camera>()?;
    world.register::<MeshRenderer>()?;
    world.register::<Instances>()?;
    world.register::<MaterialSlots>()?;
    world.register::<MaterialVariant>()?;
    world.register::<MaterialValues>()?;
    world.register::<MaterialOverride>()?;
    world.register::<VertexOverride>()?;
    world.register::<DirectionalLight>()?;
    world.register::<PointLight>()?;
    world.register::<SpotLight>()?;
    if const { oriel_core::lean::may_meet(&["AreaLight"]) } {
        world.register::<AreaLight>()?;
    }
    if const { oriel_core::lean::may_meet(&["Shadows"]) } {
        world.register::<Shadows>()?;
    }
    if const { oriel_core::lean::may_meet(&["PixelCamera"]) } {
        world.register::<PixelCamera>()?;
    }
    world.register::<EnvironmentLight>()?;
    world.register::<Sky>()?;
    publish::register_views(world)?;
    propagate::plugin(scope)?;
    mobility::plugin(scope)
}
