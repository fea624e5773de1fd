//! The cooker, through its public API.

mod cache;
mod corpus;
mod crashes;
mod evidence;
mod formats;
mod gltf;
mod gltf_extensions;
mod images;
mod moving;
mod mutation;
mod scenes;
mod support;
mod tiled;
