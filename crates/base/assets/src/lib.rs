//! Cooked assets: their kinds, the catalog that lists them, and how they are loaded.
//!
//! Internal to Oriel: games use the `oriel` crate. Holds no importer, and knows nothing of the GPU, files or the
//! browser: bytes come from a [`Source`] that the host gives.

mod builtin;
mod catalog;
mod cooked;
mod kinds;
mod loader;
mod registry;
pub mod texels;
pub mod written;

pub use builtin::BuiltinMesh;
pub use catalog::{Catalog, Delta, Digest, Location, Origin, Row};
pub use cooked::Cooked;
pub use kinds::*;
pub use loader::{AssetRef, Loader, Payload, Reading, Source};
pub use registry::{LoadState, Progress, Registry};
