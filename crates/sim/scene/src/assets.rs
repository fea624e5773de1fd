//! How systems name and make assets.

use oriel_assets::{Catalog, Cooked, Registry};
use oriel_core::{Asset, Handle, Result};
use oriel_ecs::Resource;

/// The assets that a World can use. Whatever a component names is loaded for it, with its dependencies.
pub struct Assets(pub(crate) Registry);

impl Resource for Assets {}

impl Assets {
    pub(crate) fn new(catalog: Catalog) -> Self {
        Self(Registry::new(catalog))
    }

    /// The asset with this path under `assets/`, such as `models/Fox.glb`, or this `builtin:` name, name given to
    /// [`Self::add`], or GUID.
    pub fn find<T: Asset>(&self, name: &str) -> Result<Handle<T>> {
        self.0.find(name)
    }

    /// Adds an asset made by code, or replaces the one of that name. Its GUID follows from `name`.
    pub fn add<T: Cooked>(&mut self, name: &str, asset: &T) -> Result<Handle<T>> {
        self.0.add(name, asset)
    }

    #[doc(hidden)]
    pub fn registry(&mut self) -> &mut Registry {
        &mut self.0
    }
}
