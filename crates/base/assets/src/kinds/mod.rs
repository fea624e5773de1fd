//! The kinds of asset, as the running game sees them.

mod animation;
mod atlas;
mod baked_font;
pub mod feature;
pub mod graph;
mod ies;
mod layers;
pub mod material;
mod media;
mod mesh;
mod navigation;
mod pack;
mod pipeline;
mod sampler;
mod scene;
mod script;
mod texture;
mod tiles;
mod video;

use std::{any::Any, sync::Arc};

use oriel_core::{Asset, Result, lean::may_meet};

pub use self::{
    animation::*,
    atlas::*,
    baked_font::*,
    feature::FeatureProgram,
    graph::AnimationGraph,
    ies::*,
    layers::*,
    material::{AlphaMode, Material, MaterialValue, TexelChannel, TextureSlot},
    media::*,
    mesh::*,
    navigation::*,
    pack::*,
    pipeline::*,
    sampler::*,
    scene::*,
    script::*,
    texture::*,
    tiles::*,
    video::*,
};
use crate::{AssetRef, Cooked};

/// Decodes an asset and checks it. None if its kind is not one of the engine's.
pub fn check_cooked(asset: &AssetRef, bytes: &[u8]) -> Option<Result<()>> {
    decode_cooked(asset, bytes).map(|decoded| decoded.map(drop))
}

/// An asset of any kind, ready for use.
pub type Decoded = Arc<dyn Any + Send + Sync>;

/// Like [`check_cooked`], but keeps the asset.
pub(crate) fn decode_cooked(asset: &AssetRef, bytes: &[u8]) -> Option<Result<Decoded>> {
    macro_rules! kinds {
        ($($made:ty),*; $($cooked:ty),*) => {
            match asset.kind.as_str() {
                $(<$made>::KIND => Some(decode::<$made>(asset, bytes)),)*
                $(<$cooked>::KIND if const { may_meet(&[<$cooked>::KIND]) } => Some(decode::<$cooked>(asset, bytes)),)*
                _ => None,
            }
        };
    }
    // A Rust game can make the first ones as it runs. It has the others only if they were cooked for it.
    kinds!(
        Equirect, Material, Mesh, Sampler, Scene, Script, Texture;
        AnimationClip, AnimationGraph, Atlas, Audio, FeatureProgram, Font, IesProfile, MaterialLayers, NavMesh, Pack, RenderPipeline,
        Skeleton, Skin, Tilemap, Tileset, Video
    )
}

fn decode<T: Cooked>(asset: &AssetRef, bytes: &[u8]) -> Result<Decoded> {
    T::decode(bytes, &asset.name).map(|it| Arc::new(it) as Decoded)
}
