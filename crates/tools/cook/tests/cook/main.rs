//! The cooker, through its public API.

mod cache;
mod compression;
mod cookers;
mod corpus;
mod crashes;
mod evidence;
mod formats;
mod gltf;
mod gltf_extensions;
mod images;
mod ktx2;
mod looks;
mod materials;
mod moving;
mod mutation;
mod mutation_stored;
mod pack_geometry;
mod packs;
mod scenes;
mod shaders;
mod support;
mod tiled;
mod tilemaps;
