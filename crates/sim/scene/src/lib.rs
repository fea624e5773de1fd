//! The components of a 3D scene, the rules that hold among them, and the frames that describe them.
//!
//! Internal to Oriel: games use the `oriel` crate. Knows nothing of wgpu, windows or the clock.

mod assets;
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
    assets::Assets,
    components::*,
    motion::interpolate,
    propagate::propagate,
    publish::{Mirror, Publisher, Shown},
    spawn::Spawner,
    tree::Hierarchy,
};

/// Adds the scene's components and rules, and the assets of a catalog.
pub fn plugin(scope: &mut Scope, catalog: Catalog) -> Result<()> {
    scope.resource(Assets::new(catalog))?;
    scope.component::<Name>()?;
    scope.component::<Transform>()?;
    scope.component::<Visibility>()?;
    scope.component::<Mobility>()?;
    scope.component::<SceneInstance>()?;
    scope.component::<Camera>()?;
    scope.component::<MeshRenderer>()?;
    scope.component::<Instances>()?;
    scope.component::<DirectionalLight>()?;
    scope.component::<PointLight>()?;
    scope.component::<EnvironmentLight>()?;
    scope.component::<Sky>()?;
    propagate::plugin(scope)?;
    mobility::plugin(scope)
}
