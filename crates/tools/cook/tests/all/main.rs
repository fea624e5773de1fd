//! The cooker, through its public API.

mod cache;
mod corpus;
mod gltf;
mod images;
mod scenes;
mod support;
