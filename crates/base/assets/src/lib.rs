//! Cooked assets: their kinds, the catalog that lists them, and how they are loaded.
//!
//! Internal to Oriel: games use the `oriel` crate. Holds no importer, and knows nothing of the GPU, files or the
//! browser: bytes come from a [`Source`] that the host gives.

mod builtin;
mod catalog;
mod cooked;
mod deform;
mod digest;
mod kinds;
mod loader;
mod picture;
mod registry;
pub mod shading;
pub mod texels;
mod vertices;
pub mod written;

pub use builtin::BuiltinMesh;
pub use catalog::{Catalog, Delta, Location, Origin, Row};
pub use cooked::Cooked;
pub use deform::Reach;
pub use digest::Digest;
pub use kinds::*;
pub use loader::{AssetRef, Loader, Payload, Reading, Source};
pub use picture::decode_image;
pub use registry::{
    Artifact, AssetRow, Decoder, Evidence, Freshness, LoadState, Package, Progress, Registry, RowChange, RowNews,
};
pub use vertices::{Corners, MeshOutline, VertexAttribute, VertexPatch};
