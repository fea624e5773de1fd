//! Turns what a pack yields into assets.
//!
//! Internal to Oriel: games use the `oriel` crate. Invariant: the cooker and a running game call the same [`build`], so
//! a pack gives the same bytes in both. Knows nothing of files, the World, or how JavaScript is run.

mod arrays;
mod bounds;
mod clip;
mod contents;
mod definition;
mod material;
mod media;
mod mesh;
mod packs;
mod single;
mod snapshot;

use std::{collections::BTreeMap, rc::Rc};

use oriel_assets::{Cooked, Script, written::Node};
use oriel_core::{Error, Guid, Map, Place, Result, Value, codes, schema::Schema};

pub use self::{
    contents::{Product, build},
    definition::{Yield, from_data, from_script, is_prepared, prepared, run},
    packs::{PackEntry, Packs},
};

/// Calls a linked pack with some JSON. It gives JSON, and the bytes of its typed arrays.
pub type Engine = fn(&Script, &str) -> Result<(String, Vec<u8>)>;

/// What lies outside a pack: the project's assets, and the components that its scenes may use.
pub trait Surroundings {
    /// Components, by every name that a scene may use.
    fn schemas(&self) -> Rc<BTreeMap<String, Schema>>;

    /// The asset of this kind that `name`, written at `place`, means.
    fn asset(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid>;

    /// What the catalog says of it.
    fn facts(&mut self, name: &str, kind: &str, place: &Place) -> Result<Map<String, Value>>;
}

fn refuse(node: &Node, wanted: &str, found: String) -> Error {
    node.blame(codes::InvalidValue { field: node.key().into(), wanted: wanted.into(), found })
}

/// An asset that was read from `node`, if it is valid.
fn checked<T: Cooked>(node: &Node, asset: T) -> Result<T> {
    asset.check().map(|()| asset).map_err(|found| refuse(node, &format!("a valid {}", T::KIND), found))
}
