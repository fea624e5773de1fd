//! What a pass of a material needs its own draw for.
//!
//! Invariant: two surfaces with equal [`Style`]s differ in nothing but their rows of values.

use oriel_assets::{
    AlphaMode, Sampler, Topology,
    material::{Cull, Declaration, Dimension, Pass, PassState},
};
use oriel_core::Guid;
use oriel_gpu::Shader;

use crate::assets::{Assets, geometry::Part, materials::Look};

/// The standard material's.
const NORMAL_MAP: usize = 2;

/// A binding for each of a material's texture parameters.
pub type Maps = [Option<Map>; Declaration::MOST_TEXTURES];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Map {
    pub dimension: Dimension,
    /// None if it has no texture.
    pub pool: Option<u32>,
    pub sampler: Sampler,
}

/// When a pass is drawn, in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The nearest surface shows, whatever was drawn when. Only these may occlude, or be culled by what does.
    Opaque,
    /// What it shows depends on what was drawn before. By now that is the same with or without culling.
    Ordered,
    /// From back to front.
    Blended,
}

/// A pipeline and its textures. The order of fields is the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub stage: Stage,
    pub order: i32,
    /// Its place among its material's passes.
    pass: usize,
    /// Whether it may leave out fragments, or put them where its mesh has none.
    is_partial: bool,
    pub state: PassState,
    /// None for the standard one.
    pub shader: Option<Shader>,
    pub topology: Topology,
    pub mirrored: bool,
    colors: bool,
    normals: bool,
    tangents: bool,
    own_values: bool,
    /// Whether its instances may be posed.
    pub deformed: bool,
    pub maps: Maps,
}

impl Stage {
    fn of(state: &PassState) -> Self {
        let plain = PassState { blend: state.blend, cull: state.cull, unlit: state.unlit, ..Pass::default().state() };
        match state.blend {
            AlphaMode::Opaque | AlphaMode::Mask if *state == plain => Self::Opaque,
            AlphaMode::Opaque | AlphaMode::Mask => Self::Ordered,
            _ => Self::Blended,
        }
    }
}

impl Style {
    /// The style of each pass of a material on a part, or the asset that is missing.
    pub fn of(part: &Part, look: &Look, mirrored: bool, own_values: bool, assets: &Assets) -> Result<Vec<Self>, Guid> {
        let (triangles, all_maps) = (part.topology == Topology::Triangles, maps(look, assets)?);
        // A pass is never drawn before one that comes before it in its material.
        let (mut stage, mut order) = (Stage::Opaque, i32::MIN);
        let styles = look.resolved.passes.iter().zip(&look.shaders).enumerate().map(|(index, (pass, shader))| {
            let (mut state, mut maps) = (pass.state(), all_maps);
            (stage, order) = (stage, order).max((stage.max(Stage::of(&state)), state.order));
            if !triangles {
                (state.cull, state.depth_bias, state.unlit) = (Cull::Back, 0, state.unlit || !part.has_normals);
            }
            if state.unlit && shader.is_none() {
                maps[1..].iter_mut().flatten().for_each(|map| (map.pool, map.sampler) = Default::default());
            }
            let is_bent = shader.is_some() || maps[NORMAL_MAP].is_some_and(|map| map.pool.is_some());
            let is_free = pass.program.as_ref().is_some_and(|program| program.moves || program.discards);
            Self {
                stage,
                order,
                pass: index,
                is_partial: is_free || part.shape.is_some() || state.blend == AlphaMode::Mask,
                state,
                shader: shader.as_ref().map(|loaded| loaded.shader()),
                topology: part.topology,
                mirrored,
                colors: part.has_colors,
                normals: part.has_normals,
                tangents: part.has_tangents && is_bent,
                own_values,
                deformed: part.shape.is_some(),
                maps,
            }
        });
        Ok(styles.collect())
    }

    /// `VARIANT` in `material.wgsl`, which names these bits.
    pub fn variant(&self) -> u32 {
        let Self { state, mirrored, colors, normals, tangents, own_values, deformed, .. } = *self;
        let (mask, blend, back_faces) =
            (state.blend == AlphaMode::Mask, state.blend > AlphaMode::Mask, state.cull != Cull::Back);
        // A game's program asks a slot's rows whether it has a texture, and always has colours.
        let is_standard = self.shader.is_none();
        let maps = self.maps.iter().map(|map| is_standard && map.is_some_and(|map| map.pool.is_some()));
        let flags = [
            mask,
            blend,
            back_faces,
            mirrored,
            state.unlit,
            colors && is_standard,
            normals,
            tangents,
            own_values,
            deformed,
        ];
        maps.chain(flags).enumerate().map(|(bit, set)| u32::from(set) << bit).sum()
    }

    /// The same faces, with nothing that could leave out a fragment.
    pub fn bare(&self) -> Self {
        let state = PassState { blend: AlphaMode::Opaque, unlit: true, ..self.state };
        Self { state, shader: None, colors: false, maps: Maps::default(), ..*self }
    }

    /// Whether it reads more of a vertex than its position and normal.
    pub fn is_detailed(&self) -> bool {
        self.shader.is_some() || self.colors || self.maps.iter().flatten().any(|map| map.pool.is_some())
    }

    /// Whether it hides all that is behind its mesh.
    pub fn occludes(&self) -> bool {
        self.stage == Stage::Opaque && !self.is_partial && self.topology == Topology::Triangles
    }
}

fn maps(look: &Look, assets: &Assets) -> Result<Maps, Guid> {
    let mut maps = Maps::default();
    for (map, ((_, dimension), slot)) in maps.iter_mut().zip(look.resolved.declaration.textures().zip(look.slots())) {
        let map = map.insert(Map { dimension, pool: None, sampler: Sampler::default() });
        let (texture, sampler) = (slot.texture.guid(), slot.sampler_asset.guid());
        if !texture.is_none() {
            let layer = assets.texture(texture).ok_or(texture)?;
            map.pool = (layer.dimension == dimension).then_some(layer.pool as u32);
            map.sampler = if sampler.is_none() { slot.sampler } else { assets.sampler(sampler).ok_or(sampler)? };
        }
    }
    Ok(maps)
}
